//! The built-in engine, driving Kelinci servers.

use crate::support::Sandbox;
use crate::support::background::{Background, command_line, signal, wait_until};

const DRIVER: &str = "public class Door { public static void main(String[] args) throws Exception {
    byte[] key = java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(args[0]));
    if (key.length > 1 && key[0] == 7) { if (key[1] > 100) { throw new IllegalStateException(); } } } }";

fn instrument(sandbox: &Sandbox, source: &str) {
    sandbox.write("Door.java", source);
    sandbox.javac(&["-d", "bin", "Door.java"]);
    sandbox.jmlfuzz(&["instrument", "-i", "bin", "-o", "bin-instr"]).expect(0, &[]);
}

/// Waits until so many servers have said where they listen.
pub fn ports_of(servers: &mut Background<'_>, count: usize) -> Vec<String> {
    servers.await_text("listening");
    let ports = || -> Vec<_> {
        let text = servers.text();
        let ports =
            text.split("listening on port ").skip(1).filter_map(|rest| rest.split_once(' '));
        ports.map(|(port, _)| port.to_owned()).collect()
    };
    wait_until(|| ports().len() >= count);
    ports()
}

#[test]
fn a_crash_on_a_server_is_shrunk_and_later_marked_as_fixed() {
    let sandbox = Sandbox::empty();
    instrument(&sandbox, DRIVER);
    let mut server = sandbox.start(&["serve", "-p", "0", "Door", "@@"]);
    let port = ports_of(&mut server, 1).remove(0);
    let address = format!("127.0.0.1:{port}");
    let arguments = ["run", "--connect", &address, "--seed", "1", "--fail-fast", "--runs"];
    let run = |runs| sandbox.jmlfuzz(&[&arguments[..], &[runs]].concat());
    run("200000").expect(1, &["the server reports a crash", "new byte[] {7, 101}", "unchecked"]);
    assert_eq!(sandbox.saved("crashes"), [[7, 101]]);
    server.end_with(libc::SIGTERM);
    crate::command::report::assert_a_server_is_reported(&sandbox);
    run("1").expect(2, &["no Kelinci server answers"]);

    instrument(&sandbox, &DRIVER.replace("throw new IllegalStateException()", "return"));
    let mut server = sandbox.start(&["serve", "-p", &port, "Door", "@@"]);
    ports_of(&mut server, 1);
    assert_eq!(run("100").expect(0, &["fixed: the server reports a crash"]).summary["runs"], 100);
    server.end_with(libc::SIGTERM);
}

#[test]
fn a_server_that_dies_or_freezes_is_tried_again_while_the_other_goes_on() {
    let sandbox = Sandbox::empty();
    instrument(&sandbox, &DRIVER.replace("throw new IllegalStateException()", "return"));
    let mut servers = sandbox.start(&["serve", "-j", "2", "-p", "0", "Door", "@@"]);
    let ports = ports_of(&mut servers, 2);
    let jvm_on = |port: &String| {
        servers.children().into_iter().find(|&jvm| command_line(jvm).contains(port)).unwrap()
    };
    let list = format!("127.0.0.1:{},127.0.0.1:{}", ports[0], ports[1]);
    let mut campaign = sandbox.start(&["run", "--connect", &list, "--time=1h", "--timeout=3s"]);
    campaign.await_text("with 2 workers");
    wait_until(|| sandbox.path("fuzzer-out/afl/plot_data").exists());

    signal(jvm_on(&ports[0]), libc::SIGKILL);
    campaign.await_text(&format!("{} is back", ports[0]));
    signal(jvm_on(&ports[1]), libc::SIGSTOP);
    campaign.await_text(&format!("{} has stopped answering", ports[1]));
    signal(jvm_on(&ports[1]), libc::SIGCONT);
    campaign.await_text(&format!("{} is back", ports[1]));
    campaign.end_with(libc::SIGTERM).expect(143, &["it will be tried again", "0 findings"]);

    let taken = sandbox.jmlfuzz(&["serve", "-p", &format!("0,{}", ports[0]), "Door", "@@"]);
    taken.expect(2, &["did not start"]);
    let mut deserted = sandbox.start(&["run", "--connect", &list, "--time=5s"]);
    deserted.await_text("with 2 workers");
    servers.end_with(libc::SIGTERM).expect(0, &["is started again"]);
    deserted.wait().expect(2, &["0 findings", "error: no Kelinci server answers"]);
}
