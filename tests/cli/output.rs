//! What a run leaves in its output folder.

use crate::support::{Sandbox, files_under};
use serde_json::json;
use std::fs;

const GRADES: &str = "public class Grades {
    //@ requires 40 <= score && score <= 100;
    //@ ensures \\result <==> score >= 60;
    public static boolean passed(int score) {
        return score > 60;
    }
}";

#[test]
fn summary_has_the_documented_fields() {
    let sandbox = Sandbox::with("src/Grades.java", GRADES);
    let run = sandbox.fuzz(5000, &[]);
    let (summary, finding) = (&run.summary, &run.list("findings")[0]);
    assert_eq!([&summary["format"], &summary["seed"], &summary["runs"]], [1, 1, 5000]);
    assert!(summary["seconds"].as_f64().unwrap() > 0.0);
    assert!((1..5000).contains(&summary["valid_runs"].as_u64().unwrap()));
    assert_eq!(summary["branches"], json!({"covered": 2, "total": 2}));
    let target = json!({"name": "Grades#passed(int)", "status": "fuzzed", "calls": 5000, "valid_calls": summary["valid_runs"]});
    assert_eq!(summary["targets"], json!([target]));
    let saved = finding["input"].as_str().unwrap();
    let expected = json!({
        "id": finding["id"], "kind": "postcondition", "target": "Grades#passed(int)",
        "file": "src/Grades.java", "line": 3, "message": "postcondition failed: \\result <==> score >= 60",
        "java": ["Grades.passed(60);"],
        "values": [{"expression": "\\result", "value": "false"}, {"expression": "score", "value": "60"}],
        "input": saved,
    });
    assert_eq!(*finding, expected);
    assert_eq!(
        fs::read(sandbox.path("fuzzer-out").join(saved)).unwrap()[4..],
        60_i32.to_le_bytes()
    );
}

#[test]
fn the_queue_holds_only_valid_inputs() {
    let sandbox = Sandbox::with("Grades.java", GRADES);
    sandbox.fuzz(50_000, &[]);
    let scores: Vec<_> = sandbox
        .saved("queue")
        .iter()
        .map(|input| i32::from_le_bytes(input[4..].try_into().unwrap()))
        .collect();
    assert!(
        scores.len() >= 3 && scores.iter().all(|score| (40..=100).contains(score)),
        "{scores:?}"
    );
}

#[test]
fn an_invalid_call_is_dropped_from_what_is_saved() {
    let source = "class Safe { Safe(byte code) {}\n//@ requires false;\nvoid open(long key) { throw new Error(); } }";
    let sandbox = Sandbox::with("Safe.java", source);
    sandbox
        .fuzz(5000, &[])
        .expect(0, &["NO VALID INPUT: Safe#open(long)", "`false` (Safe.java:2)"]);
    let queue = sandbox.saved("queue");
    let constructor = &queue[0][..4];
    for input in &queue {
        // Once or more: a signature and a byte, after a header of ten bytes if it is repeated.
        let mut rest = &input[..];
        while !rest.is_empty() {
            let call = rest.strip_prefix(&[1, 0, 0, 0]).map_or(rest, |repeat| &repeat[6..]);
            assert_eq!(&call[..4], constructor, "{input:?}");
            rest = &call[5..];
        }
    }
}

#[test]
fn a_starved_target_names_the_conjunct_that_blocked_it() {
    let source = "class A {\n//@ requires a.length == 3 && a[0] > a[1];\n//@ requires a[1] > a[0];\nstatic void f(int[] a) {} }";
    let run = Sandbox::with("A.java", source).fuzz(50_000, &[]);
    run.expect(3, &["got past `a[1] > a[0]` (A.java:3)", "Nothing was tested"]);
    assert_eq!(run.list("targets")[0]["status"], "no-valid-input");
}

#[test]
fn a_seed_repeats_a_run() {
    let source = "class A { static int f(int[] a, String s) { int n = 0; for (int x : a) { if (x > s.length()) n++; } return 9 / (n - 5); }
        int g(long x) { return x % 7 == 3 ? 1 : 0; } }";
    let [first, second] = [(); 2].map(|()| {
        let sandbox = Sandbox::with("A.java", source);
        let mut summary = sandbox.fuzz(100_000, &[]).summary;
        summary["seconds"].take();
        (summary, sandbox.saved("queue"))
    });
    assert!(first.1.len() > 10);
    assert_eq!(first, second);
}

#[test]
fn a_second_run_resumes_and_deletes_nothing() {
    let sandbox = Sandbox::with("Grades.java", GRADES);
    sandbox.write("fuzzer-out/mine.txt", "keep");
    sandbox.fuzz(50_000, &[]);
    let before = files_under(&sandbox.path("fuzzer-out"));
    let saved = u32::try_from(sandbox.saved("queue").len() + 1).unwrap();
    let run = sandbox.fuzz(saved, &[]);
    assert_eq!(run.java(), ["Grades.passed(60);"]);
    assert_eq!(run.summary["branches"]["covered"], 2);
    assert!(before.iter().all(|file| file.exists()));
    assert_eq!(sandbox.saved("crashes").len(), 1);
}

#[test]
fn seeds_come_from_another_folder() {
    let sandbox = Sandbox::with("Grades.java", GRADES);
    let run = sandbox.fuzz(5000, &[]);
    let saved = sandbox.path("fuzzer-out").join(run.list("findings")[0]["input"].as_str().unwrap());
    sandbox.write("seeds/one", fs::read(saved).unwrap());
    sandbox.fuzz(1, &["-i", "seeds", "-o", "elsewhere"]).expect(1, &["Grades.passed(60);"]);
    sandbox.write("seeds/one", "something else");
    sandbox.fuzz(1, &["-i", "seeds"]).expect(2, &["no file in seeds is an input"]);
}

#[test]
fn stats_hold_nothing_that_a_shell_would_run() {
    let sandbox =
        Sandbox::with("A.java", "class A { static class B$c { static void $f(int x) {} } }");
    sandbox.fuzz(100, &[]);
    let files = files_under(&sandbox.path("fuzzer-out"));
    let stats =
        fs::read_to_string(files.iter().find(|file| file.ends_with("main/fuzzer_stats")).unwrap())
            .unwrap();
    assert!(stats.contains("execs_done        : 100\n"), "{stats}");
    assert!(stats.chars().all(|c| c.is_ascii_alphanumeric() || " \n:_.%-".contains(c)), "{stats}");
}
