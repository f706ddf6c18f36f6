//! A second run, after the sources or the stored files have changed.

use crate::support::{Run, Sandbox, files_under, repository};
use std::fs;
use std::process::Command;

/// As `tests/stored` has it, with the output of an earlier jmlfuzz.
fn stored(format: &str) -> Sandbox {
    Sandbox::copy_of(&repository("tests/stored").join(format))
}

fn edit(sandbox: &Sandbox, old: &str, new: &str) {
    let source = sandbox.read("Gauge.java");
    assert!(source.contains(old));
    sandbox.write("Gauge.java", source.replace(old, new));
}

fn kinds(run: &Run, list: &str) -> Vec<String> {
    run.list(list).iter().map(|each| each["kind"].as_str().unwrap().to_owned()).collect()
}

fn contents(sandbox: &Sandbox) -> Vec<Vec<u8>> {
    files_under(&sandbox.path("fuzzer-out")).iter().map(|file| fs::read(file).unwrap()).collect()
}

#[test]
fn format_1_opens_whole() {
    let sandbox = stored("format-1");
    let (then, queue) = (sandbox.summary(), sandbox.saved("queue"));
    sandbox.jmlfuzz(&["status"]).expect(0, &["finished", "2 findings open"]);
    sandbox.jmlfuzz(&["report"]).expect(0, &[]);
    let replay = sandbox.jmlfuzz(&["replay"]);
    assert!(!replay.expect(1, &["2 findings"]).text.contains("fitting no target"));
    let merged = sandbox.jmlfuzz(&["merge"]);
    for field in ["runs", "branches", "targets", "notes"] {
        assert_eq!(merged.summary[field], then[field]);
    }
    let resumed = sandbox.fuzz(1, &[]);
    assert_eq!(
        [&resumed.summary["findings"], &resumed.summary["fixed"]],
        [&then["findings"], &then["fixed"]]
    );
    assert!(queue.iter().all(|input| sandbox.saved("queue").contains(input)));
}

#[test]
fn a_fixed_finding_is_marked_once_and_comes_back_with_its_bug() {
    let sandbox = stored("format-1");
    edit(&sandbox, "> 60", ">= 60");
    // The other finding moves down a line, and is not fixed by that.
    edit(&sandbox, "public class", "\npublic class");
    let run = sandbox.fuzz(2000, &[]);
    run.expect(1, &["fixed: postcondition failed", "1 fixed, 1 finding"]);
    assert_eq!([kinds(&run, "fixed"), kinds(&run, "findings")], [["postcondition"], ["exception"]]);
    sandbox.jmlfuzz(&["status"]).expect(0, &["1 finding open, 1 fixed"]);
    assert!(sandbox.fuzz(2000, &[]).list("fixed").is_empty());

    edit(&sandbox, ">= 60;\n    }", "> 60;\n    }");
    edit(&sandbox, "\npublic class", "public class");
    sandbox.fuzz(2000, &[]).expect(1, &["Gauge.passed(60);"]);
    sandbox.jmlfuzz(&["status"]).expect(0, &["2 findings open, 0 fixed"]);
}

#[test]
fn a_finding_that_is_no_longer_checked_is_not_called_fixed() {
    let sandbox = stored("format-1");
    let unchecked = sandbox.fuzz(100, &["--checker", "none"]);
    assert!(unchecked.expect(1, &["not those that it was found with"]).list("fixed").is_empty());
    edit(&sandbox, "<==>", "<=?>");
    let misspelt = sandbox.fuzz(100, &[]);
    assert!(misspelt.expect(1, &["some JML of its file is wrong"]).list("fixed").is_empty());
}

#[test]
fn inputs_that_no_longer_fit_are_set_aside_until_they_fit_again() {
    let sandbox = stored("format-1");
    let (original, queue) = (sandbox.read("Gauge.java"), sandbox.saved("queue"));
    edit(&sandbox, "passed(int", "passed(long");
    edit(&sandbox, "add(int", "add(short");
    let run = sandbox.fuzz(2000, &[]);
    run.expect(1, &["is set aside until it fits again", "cannot be replayed"]);
    assert!(run.list("fixed").is_empty());
    let (aside, now) = (sandbox.saved("aside"), sandbox.saved("queue"));
    assert!(queue.iter().all(|input| aside.contains(input) != now.contains(input)));
    assert!(aside.len() > 3 && queue.iter().any(|input| now.contains(input)));
    assert!(sandbox.fuzz(2000, &[]).list("notes").is_empty());

    sandbox.write("Gauge.java", original);
    sandbox.fuzz(2000, &[]).expect(1, &[]);
    assert!(queue.iter().all(|input| sandbox.saved("queue").contains(input)));
}

#[test]
fn a_newer_format_is_refused_and_left_as_it_is() {
    for file in ["format.json", "summary.json"] {
        let sandbox = stored("format-1");
        sandbox.write(format!("fuzzer-out/{file}"), r#"{"format": 2}"#);
        sandbox.write("fuzzer-out/options.toml", "from-the-future = true");
        let before = contents(&sandbox);
        for command in [&["run", "."][..], &["replay"], &["status"], &["merge"], &["report"]] {
            sandbox.jmlfuzz(command).expect(2, &["the newer format 2", "help: upgrade"]);
        }
        assert_eq!(contents(&sandbox), before);
    }
}

#[test]
fn torn_and_foreign_files_are_skipped_with_a_note() {
    let sandbox = stored("format-1");
    let files = files_under(&sandbox.path("fuzzer-out"));
    let input = files.iter().find(|file| file.parent().unwrap().ends_with("queue")).unwrap();
    let (queue, bytes) = (input.parent().unwrap(), fs::read(input).unwrap());
    let peer = queue.join("../../peer/queue");
    sandbox.write(queue.join("id:000900,+cov"), &bytes[..3]);
    sandbox.write(queue.join("holiday.txt"), "mine");
    sandbox.write("fuzzer-out/nodes/main/findings/torn.json", "{\"id\": ");
    sandbox.write("fuzzer-out/nodes/main/status.json", "{");
    sandbox.write(peer.join("id:000000,huge"), "");
    fs::File::create(peer.join("id:000000,huge")).unwrap().set_len(1 << 40).unwrap();
    assert!(Command::new("mkfifo").arg(peer.join("id:000001,pipe")).status().unwrap().success());

    sandbox.jmlfuzz(&["status"]).expect(0, &["torn.json: skipped"]);
    let run = sandbox.fuzz(2000, &[]);
    let said = [
        "aside/id:000900,+cov: skipped",
        "holiday.txt: skipped",
        "torn.json: skipped",
        "huge: skipped",
        "1 more",
    ];
    assert_eq!(kinds(run.expect(1, &said), "findings").len(), 2);
    assert_eq!(fs::read(queue.join("holiday.txt")).unwrap(), b"mine");
    sandbox.jmlfuzz(&["replay"]).expect(1, &["fitting no target"]);
}
