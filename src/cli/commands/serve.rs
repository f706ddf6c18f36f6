//! `jmlfuzz serve`

use crate::cli::Exit;
use crate::cli::exit::handle_signals;
use crate::error::setup_error;
use crate::jvm::{Jdk, OPTION_VARIABLES, serial_collector};
use crate::kelinci::{DEFAULT_PORT, LAUNCHER_CLASS, holds_server, keep_serving};
use crate::report::print_warning;
use anyhow::Result;
use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// Kelinci's and Java's long flags have one dash, which clap does not accept.
const SPELLINGS: [(&str, &str); 6] = [
    ("-port", "--port"),
    ("-verbosity", "--verbosity"),
    ("-timeout", "--timeout"),
    ("-bind", "--bind"),
    ("-cp", "--class-path"),
    ("-classpath", "--class-path"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// What `jmlfuzz instrument` wrote, and any libraries, separated by colons
    #[arg(long, value_name = "PATHS", default_value = "bin-instr")]
    class_path: OsString,
    /// The port to listen on, or a list with one for each server; 0 takes a free one
    #[arg(short, long, value_delimiter = ',', default_values_t = [DEFAULT_PORT])]
    port: Vec<u16>,
    /// How many servers to start, from that port on. Of several, one that dies is started again
    #[arg(short = 'j', value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    servers: Option<u16>,
    /// The address to listen on. Whoever reaches it can run the program [default: loopback]
    #[arg(short, long, value_name = "ADDRESS")]
    bind: Option<String>,
    /// 0: silent; 1: the program's output; 2: each new crash too; 3: each result too [default: 2]
    #[arg(short, long, value_name = "LEVEL")]
    verbosity: Option<u8>,
    /// When to stop a run that the client still waits for [default: 300000]
    #[arg(short, long, value_name = "MILLISECONDS")]
    timeout: Option<u64>,
    /// An option for the JVM, such as -Xmx2g
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    jvm_arg: Vec<String>,
    /// The main class and its arguments, with @@ for the input file
    #[arg(value_name = "MAIN ARGS", required = true, trailing_var_arg = true)]
    program: Vec<OsString>,
}

/// Gives the flags before the main class their second dash. The program's own stay as they are.
pub fn respell_flags(words: &mut [OsString]) {
    let mut words = words.iter_mut();
    while let Some(flag) = words.next().filter(|word| word.as_encoded_bytes().starts_with(b"-")) {
        if let Some((_, ours)) = SPELLINGS.iter().find(|(theirs, _)| flag == theirs) {
            *flag = ours.into();
        }
        let text = flag.to_string_lossy();
        if text.len() == 2 || (text.starts_with("--") && !text.contains('=')) {
            words.next();
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let class_path = &arguments.class_path;
    if !env::split_paths(class_path).any(|entry| entry.ends_with("*") || holds_server(&entry)) {
        return Err(setup_error(
            format!("the class path {} holds no instrumented classes", class_path.display()),
            "run `jmlfuzz instrument -i bin -o bin-instr`, and give its output to --class-path",
        ));
    }
    let java = Jdk::find()?.java();
    let command = |port| arguments.command(&java, port);
    let ports = arguments.ports()?;
    let [port] = ports[..] else {
        handle_signals()?;
        return keep_serving(&ports, command, print_warning).map(|()| Exit::Clean);
    };
    // This process becomes the JVM, so that signals and the exit status are the server's own.
    let error = command(port).exec();
    Err(setup_error(format!("cannot start {}: {error}", java.display()), "run `jmlfuzz doctor`"))
}

impl Arguments {
    fn ports(&self) -> Result<Vec<u16>> {
        let count = self.servers.map_or(self.port.len(), usize::from);
        let ports = match self.port[..] {
            [0] => vec![0; count],
            [first] => (first..=u16::MAX).take(count).collect(),
            _ => self.port.clone(),
        };
        if ports.len() != count {
            let cause = format!("--port leaves {} ports for {count} servers", ports.len());
            return Err(setup_error(cause, "give a lower first port, or a list without -j"));
        }
        Ok(ports)
    }

    fn command(&self, java: &Path, port: u16) -> Command {
        let flags = [
            ("-p", Some(port.to_string())),
            ("-b", self.bind.clone()),
            ("-v", self.verbosity.map(|level| level.to_string())),
            ("-t", self.timeout.map(|milliseconds| milliseconds.to_string())),
        ];
        // Unlike a worker, this JVM inherits `JAVA_TOOL_OPTIONS` and the like, as if the user had typed
        // `java`. The collector that we add must not clash with one of those.
        let inherited = OPTION_VARIABLES.iter().filter_map(|name| env::var(name).ok());
        let options: Vec<_> = inherited.chain(self.jvm_arg.iter().cloned()).collect();
        let mut command = Command::new(java);
        crate::jvm::avoid_ascii_locale(&mut command);
        command.args(serial_collector(&options)).args(&self.jvm_arg);
        command.arg("-cp").arg(&self.class_path).arg(LAUNCHER_CLASS);
        for (flag, value) in flags {
            if let Some(value) = value {
                command.args([flag, &value]);
            }
        }
        command.args(&self.program);
        command
    }
}
