//! Several workers, and several campaigns, on one machine.

use crate::support::Sandbox;
use crate::support::background::{command_line, wait_until};
use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;

const TALLY: &str = "class Tally { static int above(byte[] values) {
    int count = 0; for (byte value : values) { if (value > 9) count++; } return count; } }";

/// The first of two neighbours, below the ports that the system hands out by itself.
fn free_ports() -> u16 {
    let is_free = |port| TcpListener::bind(("127.0.0.1", port)).is_ok();
    let mut ports = std::iter::repeat_with(|| fastrand::u16(20_000..30_000));
    ports.find(|&port| is_free(port) && is_free(port + 1)).unwrap()
}

#[test]
fn one_unit_gets_a_worker_on_each_port_and_nobody_else_gets_in() {
    let (sandbox, first) = (Sandbox::with("Tally.java", TALLY), free_ports());
    fs::create_dir(sandbox.path("tmp")).unwrap();
    let base = format!("--base-port={first}");
    let mut command = sandbox.command(&["run", "Tally.java", "-j", "2", "--time", "1h", &base]);
    let campaign = sandbox.start_command(command.env("TMPDIR", sandbox.path("tmp")));
    let mut strangers = Vec::new();
    for port in [first, first + 1] {
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).map(|it| strangers.push(it)).is_ok());
    }
    strangers[0].write_all(&[0xff; 64]).unwrap();
    let wanted = BTreeSet::from([first, first + 1].map(|port| port.to_string()));
    let ports =
        || campaign.children().into_iter().filter_map(|jvm| command_line(jvm).pop()).collect();
    wait_until(|| wanted == ports());
    for folder in fs::read_dir(sandbox.path("tmp")).unwrap() {
        assert_eq!(folder.unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }

    let other = ["run", "Tally.java", "--runs", "1000"];
    sandbox.jmlfuzz(&other).expect(2, &["another campaign is running as node `main`", "--node"]);
    sandbox
        .jmlfuzz(&[&other[..], &["-o", "b", &base]].concat())
        .expect(2, &["cannot listen on port"]);
    sandbox.jmlfuzz(&[&other[..], &["-o", "b"]].concat()).expect(0, &[]);
    sandbox.jmlfuzz(&["status"]).expect(0, &["main  running", "1 node (1 running)"]);
    let mut watch = sandbox.start(&["status", "--watch"]);
    watch.await_text("(1 running)");
    campaign.end_with(libc::SIGTERM).expect(143, &["with 2 workers", "4/4 branches"]);
    watch.wait().expect(0, &["stopped", "4/4", "(0 running)"]);

    // Five outcomes of comparisons and the entry, each in at most eight classes of hit counts.
    let queue = sandbox.saved("queue");
    assert!(queue.len() <= 6 * 8, "{}", queue.len());
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

#[test]
fn workers_share_the_runs_exactly() {
    let run =
        Sandbox::with("Tally.java", TALLY).jmlfuzz(&["run", ".", "-j", "3", "--runs", "3000001"]);
    assert_eq!(run.expect(0, &[]).summary["runs"], 3_000_001);
    assert_eq!(run.list("targets")[0]["calls"], 3_000_001);
}

#[test]
fn threads_that_the_program_leaves_behind_do_not_pile_up() {
    let source = "class Litter { static void drop(int n) {
        assert Thread.activeCount() < 1200;
        new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }).start(); } }";
    let run = Sandbox::with("Litter.java", source).fuzz(3000, &[]);
    assert!(run.expect(0, &["3.0k runs"]).list("notes").is_empty(), "{}", run.text);
}
