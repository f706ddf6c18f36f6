fn main() -> std::process::ExitCode {
    jmlfuzz::main()
}
