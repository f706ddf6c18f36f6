//! The built-in engine, driving a Kelinci server.

use crate::support::{Sandbox, jdk_tool};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

const DRIVER: &str = "public class Door { public static void main(String[] args) throws Exception {
    byte[] key = java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(args[0]));
    if (key.length > 1 && key[0] == 7) { if (key[1] > 100) { throw new IllegalStateException(); } } } }";

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_crash_on_a_server_is_shrunk_and_a_dead_server_is_an_error() {
    let sandbox = Sandbox::with("Door.java", DRIVER);
    sandbox
        .finish(jdk_tool("javac").args(["-d", "bin", "Door.java"]).current_dir(sandbox.path("")))
        .expect(0, &[]);
    sandbox.jmlfuzz(&["instrument", "-i", "bin", "-o", "bin-instr"]).expect(0, &[]);
    let mut java = jdk_tool("java");
    java.args([
        "-cp",
        "bin-instr",
        "edu.cmu.sv.kelinci.Kelinci",
        "-p",
        "0",
        "-v",
        "1",
        "Door",
        "@@",
    ])
    .current_dir(sandbox.path(""));
    let mut server = Server(java.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut output = BufReader::new(server.0.stdout.take().unwrap()).lines();
    let greeting = output.next().unwrap().unwrap();
    let port: u16 = greeting.split(' ').find_map(|word| word.parse().ok()).unwrap();

    let address = format!("127.0.0.1:{port}");
    let arguments =
        ["run", "--connect", &address, "--seed", "1", "--runs", "200000", "--fail-fast"];
    sandbox
        .jmlfuzz(&arguments)
        .expect(1, &["the server reports a crash", "new byte[] {7, 101}", "unchecked"]);
    assert_eq!(sandbox.saved("crashes"), [[7, 101]]);
    drop(server);
    crate::report::assert_a_server_is_reported(&sandbox);
    sandbox.jmlfuzz(&arguments).expect(2, &["no Kelinci server answers"]);
}
