//! The screen, pipes and signals.

use crate::support::Sandbox;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::fd::{FromRawFd, OwnedFd};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

const BUGGY: &str = "class A { static int f(int x) { if (x == 7) { throw new Error(\"\\u001b[2J\"); } return x; } }";

fn signal(child: &Child, signal: i32) {
    // SAFETY: `kill` takes no pointer, and the child has not been waited for, so the id is its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

/// What a run writes to a pseudo-terminal.
fn on_terminal(no_color: bool) -> String {
    let (mut screen, mut device) = (0, 0);
    let mut size = libc::winsize { ws_row: 24, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: the pointers are to live locals or null, and each new descriptor gets one owner.
    let (mut screen, device) = unsafe {
        let (no_name, no_settings) = (std::ptr::null_mut(), std::ptr::null_mut());
        assert_eq!(
            libc::openpty(&raw mut screen, &raw mut device, no_name, no_settings, &raw mut size),
            0
        );
        (File::from_raw_fd(screen), OwnedFd::from_raw_fd(device))
    };
    let sandbox = Sandbox::with("A.java", BUGGY);
    let mut command = sandbox.command(&["run", ".", "--time", "1h"]);
    command.env("TERM", "xterm").envs(no_color.then_some(("NO_COLOR", "1"))).stdout(device);
    let mut child = command.spawn().unwrap();
    let (mut text, mut chunk) = (String::new(), [0; 4096]);
    while !text.contains("features, 1 finding") {
        let length = screen.read(&mut chunk).unwrap();
        text.push_str(&String::from_utf8_lossy(&chunk[..length]));
    }
    signal(&child, libc::SIGINT);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    text
}

#[test]
fn a_terminal_gets_a_live_line_and_colour_unless_no_color_is_set() {
    let red = "\u{1b}[31m";
    let text = on_terminal(false);
    assert!(text.contains(red) && text.contains("/s, 100% valid, coverage "), "{text}");
    assert!(!on_terminal(true).contains(red));
}

#[test]
fn a_pipe_gets_plain_lines_whatever_the_program_says() {
    let run = Sandbox::with("A.java", BUGGY).fuzz(1000, &[]);
    run.expect(1, &["java.lang.Error: \\u{1b}[2J", "A.f(7);"]);
    assert!(!run.text.contains(['\u{1b}', '\r']));
}

#[test]
fn without_a_terminal_a_step_that_lasts_is_told_on_the_standard_error_alone() {
    let sandbox = Sandbox::with("A.java", "class A { static void f() { while (true) {} } }");
    let output =
        sandbox.command(&["run", ".", "-j1", "--runs=1", "--timeout=3s"]).output().unwrap();
    let [results, steps] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(steps.contains("progress: Seeing whether a slow input ends, at A.java:1"), "{steps}");
    assert!(results.contains("hang") && !results.contains("progress"), "{results}");
}

/// Starts a long run, and returns once it has reported its finding.
fn start_until_found(sandbox: &Sandbox) -> (Child, impl Iterator<Item = String> + use<>) {
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    let mut command = sandbox.command(&["run", "A.java", "--time", "1h"]);
    let mut child =
        command.env("TMPDIR", sandbox.path("tmp")).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("A.f(7);")));
    (child, lines)
}

#[test]
fn ctrl_c_stops_cleanly_and_still_reports() {
    let sandbox = Sandbox::with("A.java", BUGGY);
    let (mut child, lines) = start_until_found(&sandbox);
    signal(&child, libc::SIGINT);
    assert!(lines.last().unwrap().contains("1 finding in"));
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(sandbox.summary()["findings"][0]["java"][0], "A.f(7);");
    assert_eq!(std::fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

#[test]
fn the_two_signals_that_timeout_sends_are_one_request() {
    let sandbox = Sandbox::with("A.java", BUGGY);
    let (mut child, lines) = start_until_found(&sandbox);
    signal(&child, libc::SIGTERM);
    std::thread::sleep(Duration::from_millis(2));
    signal(&child, libc::SIGTERM);
    assert!(lines.last().unwrap().contains("1 finding in"));
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn time_spent_in_the_jdk_does_not_keep_a_finding_off_the_screen() {
    let source = "class A { static void f(long x, long y) throws InterruptedException {
        if ((x | y) == 0) return;
        Thread.sleep(500);
        if (Long.bitCount(x) + Long.bitCount(y) > 20) throw new InternalError(); } }";
    let (sandbox, started) = (Sandbox::with("A.java", source), Instant::now());
    let run = sandbox.jmlfuzz(&["run", ".", "-j", "1", "--seed", "1", "--fail-fast"]);
    run.expect(1, &["InternalError"]);
    assert!(started.elapsed() < Duration::from_mins(1));
}

#[test]
fn a_closed_pipe_loses_no_summary() {
    let sandbox = Sandbox::with("A.java", BUGGY);
    let (mut child, lines) = start_until_found(&sandbox);
    drop(lines);
    signal(&child, libc::SIGTERM);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(sandbox.summary()["findings"][0]["kind"], "exception");
}
