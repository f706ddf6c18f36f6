//! Any program as the target. The scripts here only match their input against patterns.

use crate::checking::grammars::ids;
use crate::support::{Run, Sandbox};
use std::fs;

const LISTS: &str = r#"{
    "<start>": ["<item>"],
    "<item>": ["x", "y", "z", "w", "[<items>]"],
    "<items>": ["", "<item><items>"]
}"#;

fn with_script(cases: &str) -> Sandbox {
    let sandbox = Sandbox::with("lists.json", LISTS);
    sandbox.write(
        "check.sh",
        format!("read -r text <\"${{1:-/dev/stdin}}\"\ncase $text in\n{cases}\nesac\n"),
    );
    sandbox
}

fn fuzz(sandbox: &Sandbox, command: &str, options: &[&str]) -> Run {
    let fixed = ["run", "--command", command, "--grammar", "lists.json", "--seed", "3"];
    sandbox.jmlfuzz(&[&fixed, options].concat())
}

fn messages(run: &Run) -> Vec<&str> {
    let mut all: Vec<_> =
        run.list("findings").iter().map(|it| it["message"].as_str().unwrap()).collect();
    all.sort_unstable();
    all
}

#[test]
fn failures_are_grouped_reduced_explained_and_marked_once_mended() {
    let sandbox = with_script(
        r#"w) exit 7;;
        *\[\[\]\]*) echo "$$ $(date +%T.%N): too empty in $1: $text" >&2; exit 1;;
        *\[xy\]*) echo "$$: bad order" >&2; exit 1;;
        *\[zzz*) kill -SEGV $$;;"#,
    );
    let options = ["--invalid-status", "7", "-j", "2", "--runs", "1500"];
    let run = fuzz(&sandbox, "sh check.sh @@", &options);
    let mut inputs = run.expect(1, &["too empty in @@", "ended by SIGSEGV"]).java();
    inputs.sort();
    assert_eq!(inputs, [r#""[[]]""#, r#""[xy]""#, r#""[zzz]""#]);
    assert_eq!(run.summary["runs"], 1500);
    assert!((1000..1400).contains(&run.summary["valid_runs"].as_u64().unwrap()));

    let crash = run.list("findings").iter().find(|it| it["message"] == "ended by SIGSEGV").unwrap();
    let (id, origin) =
        (crash["id"].as_str().unwrap(), crash["values"][0]["value"].as_str().unwrap());
    let index = origin.strip_prefix("input ").unwrap().strip_suffix(" of seed 3").unwrap();
    let first =
        sandbox.jmlfuzz(&["grammar", "generate", "lists.json", "--seed", "3", "--index", index]);
    sandbox.write("first", &first.expect(0, &["[zzz"]).text);
    sandbox.jmlfuzz(&["reduce", "first"]).expect(1, &[r#""[zzz]""#, id]);
    sandbox.jmlfuzz(&["replay"]).expect(1, &["3 valid inputs, 3 findings"]);
    sandbox.jmlfuzz(&["explain", id]).expect(0, &[": [zzz<items>]\n", "100% of 200"]);
    sandbox.jmlfuzz(&["report"]).expect(0, &[]);
    assert!(sandbox.read("fuzzer-out/report.html").contains("[zzz&lt;items&gt;]"));
    sandbox.jmlfuzz(&["junit"]).expect(2, &["the run is of a --command"]);

    let avoiding = format!("not {id} and not [[]] and not [xy]");
    fuzz(&sandbox, "sh check.sh @@", &[&options[..], &["--pattern", &avoiding]].concat())
        .expect(0, &[]);
    sandbox.write("check.sh", sandbox.read("check.sh").replace("kill -SEGV $$", ""));
    let again = fuzz(&sandbox, "sh check.sh @@", &["--invalid-status", "7", "--runs", "10"]);
    assert_eq!(again.list("fixed")[0]["id"], id);
    assert_eq!(ids(&again), ids(&run).into_iter().filter(|&other| other != id).collect::<Vec<_>>());
}

#[test]
fn max_distance_joins_outputs_that_differ_in_a_word() {
    let cases = "x) echo 'bad left side'; exit 1;; y) echo 'bad right side'; exit 1;;";
    for (distance, groups) in [("0", 2), ("1", 1)] {
        let run =
            fuzz(&with_script(cases), "sh check.sh", &["--runs", "60", "--max-distance", distance]);
        assert_eq!(run.expect(1, &[]).list("findings").len(), groups, "{}", run.text);
    }
}

#[test]
fn a_run_has_limits_and_leaves_no_process_behind() {
    let sandbox = with_script(
        "x) sleep 600 & echo $! >>children; wait;;
        y) head -c 1G /dev/zero | tail -c 1G >/dev/null;;
        z) sleep 600 & echo $! >>children;;
        w) test -e seen || { touch seen; exit 1; };;",
    );
    let limits = ["--runs", "25", "-j", "1", "--timeout", "2s", "--memory-limit", "30M"];
    let run = fuzz(&sandbox, "sh check.sh @@", &limits);
    run.expect(1, &["flaky: this did not happen a second time: exit status 1"]);
    assert_eq!(messages(&run), ["hang: it does not end within 2s", "it takes more than 30 MiB"]);
    for child in sandbox.read("children").lines() {
        let status = fs::read_to_string(format!("/proc/{child}/stat")).unwrap_or_default();
        assert!(!status.contains("(sleep) S"), "{status}");
    }
}

#[test]
fn a_command_that_tests_nothing_says_so() {
    let sandbox = with_script("*) exit 4;;");
    fuzz(&sandbox, "no-such-program @@", &[]).expect(2, &["cannot start no-such-program"]);
    fuzz(&sandbox, "sh check.sh < @@", &[]).expect(2, &["no shell reads it"]);
    sandbox.jmlfuzz(&["run", "--command", "true"]).expect(2, &["--grammar"]);
    let invalid = fuzz(&sandbox, "sh check.sh", &["--runs", "5", "--invalid-status", "4"]);
    invalid.expect(3, &["it called all 5 inputs invalid"]);
    fuzz(&sandbox, "sh check.sh", &["--runs", "5"]).expect(1, &["no input has passed"]);
}

#[test]
fn a_finding_that_has_become_flaky_stays_open_beside_other_findings() {
    let sandbox = with_script("x) echo left; exit 1;; y) echo right; exit 1;;");
    let options = ["--runs", "60", "-j", "1"];
    fuzz(&sandbox, "sh check.sh", &options).expect(1, &["2 findings"]);
    let every_other_time = "rm mark 2>&- || { touch mark; exit 1; }";
    sandbox.write(
        "check.sh",
        sandbox.read("check.sh").replace("echo right; exit 1", every_other_time),
    );
    let run = fuzz(&sandbox, "sh check.sh", &options);
    assert_eq!(run.expect(1, &["1 finding", "not judged to the end"]).list("unsettled").len(), 1);
    sandbox.jmlfuzz(&["status"]).expect(0, &["2 findings open"]);
}
