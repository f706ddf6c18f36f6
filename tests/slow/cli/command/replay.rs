//! `replay` and `reduce`

use crate::support::{Sandbox, files_under, jdk_tool, repository};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Duration;

/// The third line is the precondition, and the sixth the body.
fn fee(requires: &str, body: &str) -> String {
    format!(
        "class Fee {{
    static int other() {{ return 0; }}
    //@ requires {requires};
    //@ ensures \\result >= 0;
    static int of(int hours) {{
        {body}
    }}
}}"
    )
}

const PROMPT: &str = "main[1]";
const BUGGY: &str = "return hours > 50 ? 50 - hours : hours;";
const FIXED: &str = "return hours > 50 ? 50 : hours;";

/// With the id of its one finding.
fn after_a_run() -> (Sandbox, String) {
    let sandbox = Sandbox::with("Fee.java", fee("hours >= 0", BUGGY));
    let run = sandbox.fuzz(5000, &[]);
    assert_eq!(run.java(), ["Fee.of(51);"]);
    let id = run.list("findings")[0]["id"].as_str().unwrap().to_owned();
    (sandbox, id)
}

#[test]
fn a_finding_fails_until_it_is_fixed_and_nothing_is_written() {
    let (sandbox, id) = after_a_run();
    let before = (files_under(&sandbox.path("")), sandbox.summary());
    let replay = || sandbox.jmlfuzz(&["replay", &id]);
    replay().expect(1, &["Fee.of(51);", r"\result = -1", &format!("finding {id}\n")]);
    sandbox.write("Fee.java", fee("hours >= 0", FIXED));
    replay().expect(0, &["Fee.of(51);", "1 valid input, 0 findings"]);
    sandbox.write("Fee.java", fee("0 <= hours <= 50", BUGGY));
    replay().expect(3, &["1 outside the preconditions"]);
    sandbox.write("Fee.java", fee("true", "return 0;").replace("int hours", "long hours"));
    replay().expect(2, &["fits no target"]);
    sandbox
        .jmlfuzz(&["replay"])
        .expect(1, &["1 valid input,", "fitting no target", "Fee#of(long) was not tested", &id]);
    assert_eq!((files_under(&sandbox.path("")), sandbox.summary()), before);
}

#[test]
fn all_that_is_saved_guards_against_regressions() {
    let sandbox = Sandbox::with("Fee.java", fee("hours >= 0", FIXED));
    sandbox.fuzz(5000, &[]).expect(0, &[]);
    // A later run hands on its options.
    sandbox.fuzz(10, &["--allow-exception", "ArithmeticException"]).expect(0, &[]);
    sandbox.write("Fee.java", fee("hours >= 0", "return 1 / (hours - hours);"));
    sandbox.jmlfuzz(&["replay"]).expect(0, &["0 findings"]);
    sandbox.jmlfuzz(&["replay", "--sources", "."]).expect(1, &["ArithmeticException"]);
    sandbox.write("Fee.java", fee("hours >= 0", BUGGY));
    sandbox.jmlfuzz(&["replay"]).expect(1, &["Fee.of(51);", "saved as fuzzer-out/Fee.of-"]);
    sandbox.jmlfuzz(&["report", "--format=sarif", "--dest=-"]).expect(0, &["postcondition failed"]);
    sandbox.write("Fee.java", fee("hours >= 0", "while (hours > 50) {} return 0;"));
    sandbox.jmlfuzz(&["replay", "--timeout", "1s"]).expect(1, &["Fee.java:6: hang", "within 1s"]);
}

#[test]
fn later_commands_keep_to_the_targets_of_the_run_and_name_what_is_open_elsewhere() {
    let (sandbox, id) = after_a_run();
    sandbox.write("Idle.java", "class Idle { static int one() { return 1; } }");
    let left_out = format!("finding {id} of Fee#of(int) lies outside these targets");
    sandbox.fuzz(10, &["--target", "Idle"]).expect(0, &[&left_out]);
    sandbox.jmlfuzz(&["replay"]).expect(0, &["Keeping to Idle", &left_out, "1 note"]);
    let junit = sandbox.jmlfuzz(&["junit"]);
    assert!(!junit.expect(0, &["Wrote", &left_out]).text.contains("junit/Fee"), "{}", junit.text);
    sandbox.jmlfuzz(&["replay", &id]).expect(1, &["Fee.of(51);"]);
    sandbox.jmlfuzz(&["replay", "--target", "*"]).expect(1, &["Fee.of(51);"]);
}

#[test]
fn a_foreign_input_is_replayed_as_it_is_and_reduced_on_request() {
    let sandbox = Sandbox::copy_of(&repository("examples/projects/kelinci"));
    sandbox.write("crash", b"RLE1\x02a\x03b\xf7c\x01d");
    sandbox.jmlfuzz(&["replay", "crash"]).expect(2, &["no run in fuzzer-out names the sources"]);
    sandbox.jmlfuzz(&["replay", "crash", "--sources", "."]).expect(1, &["RunLength.java:9", "-9"]);
    assert!(!sandbox.path("fuzzer-out").exists());
    sandbox.jmlfuzz(&["reduce", "crash", "--sources", "."]).expect(1, &["saved as fuzzer-out/afl"]);
    assert_eq!(sandbox.saved("crashes"), [b"RLE1\x80\0"]);
    assert_eq!(std::fs::read(sandbox.path("crash")).unwrap().len(), 12);
}

#[test]
fn what_cannot_be_replayed_is_explained() {
    let sandbox = Sandbox::with("Fee.java", fee("true", FIXED));
    sandbox.jmlfuzz(&["replay"]).expect(2, &["no input is saved in fuzzer-out"]);
    sandbox.jmlfuzz(&["replay", "abc123"]).expect(2, &["abc123 is neither a file nor the id"]);
    sandbox.jmlfuzz(&["reduce", "."]).expect(2, &["cannot read ."]);
    sandbox
        .jmlfuzz(&["replay", "Fee.java", "--sources", "gone"])
        .expect(2, &["gone are not there"]);
}

#[test]
fn a_debugger_stops_in_the_source_and_sees_the_input() {
    let (sandbox, id) = after_a_run();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut replay = sandbox.command(&["replay", &id, &format!("--debug={port}")]);
    let mut replay = replay.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(replay.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("Waiting for a debugger")));

    // The JVM opens its port a moment after that line.
    let attach = |_| {
        std::thread::sleep(Duration::from_millis(200));
        let mut jdb = Command::new("timeout");
        jdb.arg("60").arg(jdk_tool("jdb").get_program());
        jdb.args(["-attach", &format!("127.0.0.1:{port}")]).current_dir(sandbox.path(""));
        let piped = jdb.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut jdb = piped.spawn().unwrap();
        let is_attached = reads(jdb.stdout.as_mut().unwrap(), &["VM Started", PROMPT]);
        if !is_attached {
            jdb.wait().unwrap();
        }
        is_attached.then_some(jdb)
    };
    let mut jdb = (0..50).find_map(attach).unwrap();
    let dialogue: [(&str, &[&str]); 5] = [
        ("stop at Fee:6", &["Deferring", PROMPT]),
        ("cont", &["Breakpoint hit", PROMPT]),
        ("where", &["Fee.of (Fee.java:6)", PROMPT]),
        ("print hours", &["hours = 51", PROMPT]),
        ("cont", &["The application"]),
    ];
    for (command, answer) in dialogue {
        writeln!(jdb.stdin.as_mut().unwrap(), "{command}").unwrap();
        assert!(reads(jdb.stdout.as_mut().unwrap(), answer), "no {answer:?} after {command}");
    }
    drop(jdb.stdin.take());
    jdb.wait().unwrap();
    assert_eq!(replay.wait().unwrap().code(), Some(1));
}

/// Whether some texts come, in their order, before the end. jdb's prompt has no line break.
fn reads(output: &mut impl Read, texts: &[&str]) -> bool {
    texts.iter().all(|wanted| {
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(wanted.as_bytes()) && output.read_exact(&mut byte).is_ok() {
            seen.push(byte[0]);
        }
        seen.ends_with(wanted.as_bytes())
    })
}
