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
    assert!(misspelt.expect(1, &["a check that it needs no longer runs"]).list("fixed").is_empty());
}

const UNBOUNDED: &str = r"(\forall long i; i * i != score)";

fn ids(run: &Run, list: &str) -> Vec<String> {
    run.list(list).iter().map(|each| each["id"].as_str().unwrap().to_owned()).collect()
}

/// Leaves one finding, 3d99eb in the postcondition of `passed`.
fn with_one_bug() -> Sandbox {
    let sandbox = stored("format-1");
    edit(&sandbox, "length() - 2", "length() + 2");
    sandbox
}

#[test]
fn a_finding_whose_check_does_not_run_stays_open_and_fails_each_command() {
    let sandbox = with_one_bug();
    let original = sandbox.read("Gauge.java");
    edit(&sandbox, "score >= 60;", &format!("(score >= 60 && {UNBOUNDED});"));
    let run = sandbox.fuzz(100, &[]);
    run.expect(1, &["finding 3d99eb of Gauge#passed(int) does not show", "0 findings"]);
    assert_eq!([ids(&run, "unsettled"), ids(&run, "fixed")], [["3d99eb"], ["a09e66"]]);
    sandbox.jmlfuzz(&["report", "--format=junit", "--dest=-"]).expect(0, &["<failure", "3d99eb"]);
    sandbox.jmlfuzz(&["replay", "3d99eb"]).expect(1, &["Still open, and not judged: 3d99eb"]);

    // The call now ends in a blocked side effect, before the postcondition.
    sandbox.write("Gauge.java", &original);
    edit(&sandbox, "return score", r#"new java.io.File("/no/such/file").delete(); return score"#);
    sandbox.fuzz(100, &[]).expect(1, &["its input was not judged to the end"]);

    // Another clause that is unchecked does not keep a fix from counting.
    sandbox.write("Gauge.java", original.replace("> 60", ">= 60"));
    edit(&sandbox, ">= 60;\n    public", &format!(">= 60; ensures {UNBOUNDED};\n    public"));
    assert_eq!(ids(sandbox.fuzz(100, &[]).expect(0, &["unchecked"]), "fixed"), ["3d99eb"]);
}

#[test]
fn a_finding_whose_check_has_moved_to_another_thread_stays_open() {
    let source = r"class Job {
        //@ ensures \result > 0;
        private static int size() { return 0; }
        static void start() throws Exception { size(); } }";
    let sandbox = Sandbox::with("Job.java", source);
    sandbox.fuzz(1, &[]).expect(1, &["postcondition failed"]);
    let apart = "Thread thread = new Thread(Job::size); thread.start(); thread.join();";
    sandbox.write("Job.java", source.replace("size();", apart));
    assert_eq!(sandbox.fuzz(1, &[]).expect(1, &["0 findings"]).list("unsettled").len(), 1);
}

#[test]
fn a_clause_of_the_same_text_in_the_target_does_not_stand_in_for_that_of_a_callee() {
    let source = r"class Job {
        //@ ensures \result > 0;
        static int start() throws Exception { size(); return 1; }
        //@ ensures \result > 0;
        private static int size() { return 0; } }";
    let apart = "Thread thread = new Thread(Job::size); thread.start(); thread.join();";
    let sandbox = Sandbox::with("Job.java", source);
    sandbox.fuzz(1, &[]).expect(1, &["Job.java:4: postcondition failed"]);
    for (old, new) in [("size();", apart), ("private", "private /*@ skiprac @*/")] {
        sandbox.write("Job.java", source.replace(old, new));
        assert_eq!(sandbox.fuzz(1, &[]).expect(1, &["0 findings"]).list("unsettled").len(), 1);
    }
    sandbox.write("Job.java", source.replace("return 0", "return 1"));
    assert_eq!(sandbox.fuzz(1, &[]).expect(0, &[]).list("fixed").len(), 1);
}

#[test]
fn a_finding_of_a_renamed_method_stays_open_until_it_is_dismissed() {
    let sandbox = with_one_bug();
    edit(&sandbox, "passed(int", "hasPassed(int");
    edit(&sandbox, "> 60", ">= 60");
    let said = ["3d99eb of Gauge#passed(int) cannot be replayed", "`jmlfuzz dismiss 3d99eb`"];
    sandbox.fuzz(100, &[]).expect(1, &said);
    for command in ["replay", "merge"] {
        sandbox.jmlfuzz(&[command]).expect(1, &said);
    }
    sandbox.jmlfuzz(&["dismiss", "3d99eb", "abc123"]).expect(2, &["abc123 is not the id"]);
    sandbox.jmlfuzz(&["status"]).expect(0, &["no longer fits", "1 finding open"]);
    sandbox.jmlfuzz(&["dismiss", "3d99eb"]).expect(0, &["Dismissed 3d99eb"]);
    sandbox.jmlfuzz(&["replay"]).expect(0, &[]);
}

#[test]
fn a_smaller_limit_hides_no_open_finding() {
    let sandbox = stored("format-1");
    edit(&sandbox, "> 60", ">= 60");
    let said = ["a09e66 of Gauge#share(String) cannot be replayed", "--max-len"];
    sandbox.fuzz(100, &["--max-len", "1"]).expect(1, &said);
    sandbox.jmlfuzz(&["replay"]).expect(1, &said);
    assert_eq!(ids(&sandbox.fuzz(1, &[]), "findings"), ["a09e66"]);
}

#[test]
fn the_findings_of_other_sources_are_named_and_fail_nothing() {
    let sandbox = stored("format-1");
    sandbox.write("Other.java", "class Other { static void f(int x) {} }");
    let run = sandbox.jmlfuzz(&["run", "Other.java", "-j1", "--runs=10"]);
    run.expect(0, &["3d99eb of Gauge#passed(int) lies outside these targets"]);
}

#[test]
fn the_plot_goes_on_where_the_run_before_left_off() {
    let (sandbox, plot) = (stored("format-1"), "fuzzer-out/Gauge.passed-49a1ab51/main/plot_data");
    let before = sandbox.read(plot) + "5000, 0, 0, 3, 0, 0, 1.00%, 1, 0, 0, 1.00, 7000, 3\n";
    sandbox.write(plot, &before);
    sandbox.fuzz(100, &["--target", "Gauge#passed"]);
    let after = sandbox.read(plot);
    let last: Vec<_> =
        after.strip_prefix(&before).unwrap().lines().last().unwrap().split(", ").collect();
    assert!(last[0].parse::<u64>().unwrap() >= 5000 && last[11] == "7100", "{after}");
}

#[test]
fn jvm_arguments_that_the_first_version_stored_still_compare_and_are_removed() {
    let (sandbox, argument) = (with_one_bug(), "--jvm-arg=-Dpassword=swordfish");
    edit(&sandbox, "> 60", ">= 60");
    sandbox.write(
        "fuzzer-out/options.toml",
        "jvm-arg = [\"-Dpassword=swordfish\"]\npaths = [\".\"]\n",
    );
    for (id, checks) in [("3d99eb", argument), ("a09e66", "--jvm-arg=-Dpassword=swordfish2")] {
        let record = format!("fuzzer-out/nodes/main/findings/{id}.json");
        let text =
            sandbox.read(&record).replace(r#""checks": """#, &format!(r#""checks": "{checks}""#));
        sandbox.write(record, text);
    }
    let run = sandbox.fuzz(100, &[argument]);
    assert_eq!(
        ids(run.expect(0, &["a09e66 of Gauge#share(String) is not judged"]), "fixed"),
        ["3d99eb"]
    );
    crate::campaign::output::assert_is_private(&sandbox, "swordfish");
}

#[test]
fn inputs_that_no_longer_fit_are_set_aside_until_they_fit_again() {
    let sandbox = stored("format-1");
    let (original, queue) = (sandbox.read("Gauge.java"), sandbox.saved("queue"));
    edit(&sandbox, "passed(int", "passed(long");
    edit(&sandbox, "add(int", "add(short");
    let run = sandbox.fuzz(2000, &[]);
    run.expect(1, &["is set aside until it fits again", "2 findings"]);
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

#[test]
fn a_commands_finding_stays_open_when_the_grammar_no_longer_has_its_input() {
    let sandbox = Sandbox::with("words.json", r#"{"<start>": ["good", "bad"]}"#);
    let run = ["run", "--command", "grep -q good", "--grammar", "words.json", "--runs=20", "-j1"];
    sandbox.jmlfuzz(&run).expect(1, &["exit status 1"]);
    sandbox.write("words.json", r#"{"<start>": ["good"]}"#);
    assert_eq!(sandbox.jmlfuzz(&run).expect(1, &["cannot be replayed"]).list("unsettled").len(), 1);
    sandbox.jmlfuzz(&["status"]).expect(0, &["open, but no longer fits"]);
}
