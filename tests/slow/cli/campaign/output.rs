//! What a run leaves in its output folder.

use crate::support::{Sandbox, files_under};
use serde_json::json;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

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

#[test]
fn a_file_that_jmlfuzz_did_not_write_is_never_replaced() {
    let sandbox = Sandbox::with("Grades.java", GRADES);
    let mine = [
        ("summary.json", r#"{"format": 1, "passed": 7}"#),
        ("details.json", "[]"),
        ("format.json", r#"{"format": 1, "indent": 4}"#),
        ("options.toml", "paths = [\".\"]\n"),
        ("nodes/main/status.json", r#"{"up": true}"#),
    ];
    for (number, (name, content)) in mine.into_iter().enumerate() {
        let (folder, file) = (number.to_string(), format!("{number}/{name}"));
        sandbox.write(&file, content);
        sandbox.fuzz(1, &["-o", &folder]).expect(2, &[&format!("{file} is in the way")]);
        assert_eq!(sandbox.read(&file), content);
        assert_eq!(files_under(&sandbox.path(&folder)).len(), 1);
    }
    sandbox.write("fuzzer-out/afl-out/main/queue/id:000000", "AFL's");
    sandbox.fuzz(100, &[]);
    assert_eq!(sandbox.read("fuzzer-out/afl-out/main/queue/id:000000"), "AFL's");
    sandbox.write("fuzzer-out/options.toml", "colour = \"blue\"\n");
    sandbox.jmlfuzz(&["merge", "--sources", "."]).expect(2, &["options.toml is in the way"]);

    for _ in 0..2 {
        sandbox.jmlfuzz(&["man", "pages"]).expect(0, &[]);
    }
    sandbox.write("pages/jmlfuzz-run.1", "mine");
    sandbox.jmlfuzz(&["man", "pages"]).expect(2, &["jmlfuzz-run.1 is in the way"]);
}

/// Some file holds a secret, and none that another user could read.
pub fn assert_is_private(sandbox: &Sandbox, secret: &str) {
    let files =
        [sandbox.path("fuzzer-out"), sandbox.cache.path().to_owned()].map(|it| files_under(&it));
    let holds = |file: &&std::path::PathBuf| {
        String::from_utf8_lossy(&fs::read(file).unwrap()).contains(secret)
    };
    let holding: Vec<_> = files.iter().flatten().filter(holds).collect();
    assert_eq!(holding, [&sandbox.path("fuzzer-out/.jmlfuzz-private.toml")]);
    assert_eq!(holding[0].metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn jvm_arguments_are_taken_over_and_kept_from_other_users() {
    let source = r#"class Login { static void open(int n) { String password = System.getProperty("password");
        if (password != null && n == 0) throw new Error("refused " + password); } }"#;
    let sandbox = Sandbox::with("Login.java", source);
    sandbox.fuzz(100, &["--jvm-arg=-Dpassword=swordfish"]).expect(1, &["refused ${password}"]);
    sandbox.jmlfuzz(&["replay"]).expect(1, &["refused"]);
    for format in ["html", "sarif", "junit"] {
        sandbox.jmlfuzz(&["report", "--format", format]).expect(0, &[]);
    }
    assert_is_private(&sandbox, "swordfish");
    fs::remove_file(sandbox.path("fuzzer-out/.jmlfuzz-private.toml")).unwrap();
    sandbox.jmlfuzz(&["replay"]).expect(2, &["give --jvm-arg again"]);
    sandbox.write("Login.java", source.replace("n == 0", "false"));
    sandbox
        .fuzz(1, &["--jvm-arg=-Dpassword=other"])
        .expect(0, &["not those that it was found with"]);
    sandbox.fuzz(1, &["--jvm-arg=-Dpassword=swordfish"]).expect(0, &["1 fixed"]);
}

#[test]
fn seeds_come_from_subfolders_and_from_the_inputs_of_other_fuzzers() {
    let source = r#"class Echo { public static void fuzzerTestOneInput(byte[] data) {
        switch (new String(data)) {
            case "deep": throw new IllegalStateException();
            case "queued": throw new ArithmeticException();
            case "linked": throw new ArrayStoreException();
            case "no seed": throw new SecurityException();
            default: } } }"#;
    let sandbox = Sandbox::with("Echo.java", source);
    sandbox.write("seeds/a/b/c", "deep");
    sandbox.write("seeds/afl/default/queue/id:000000", "queued");
    sandbox.write("elsewhere/one", "linked");
    for name in
        [".git/HEAD", "a/.hidden", "afl/default/fuzzer_stats", "afl/default/crashes/README.txt"]
    {
        sandbox.write(format!("seeds/{name}"), "no seed");
    }
    for (link, to) in [("a/loop", ".."), ("more", "../elsewhere"), ("broken", "gone")] {
        symlink(to, sandbox.path("seeds").join(link)).unwrap();
    }
    // An earlier AFL campaign has used this node's folder.
    let figures = "afl_banner : mine\nafl_version : ++4\n";
    sandbox.write("fuzzer-out/afl/fuzzer_stats", figures);
    // Only seeds are run, and the empty input.
    let run = sandbox.fuzz(4, &["--driver", "Echo", "-i", "seeds"]);
    assert!(!run.expect(1, &["3 findings"]).text.contains("Security"), "{}", run.text);
    assert_eq!(sandbox.read("fuzzer-out/afl/fuzzer_stats.1"), figures);
    sandbox.write("fuzzer-out/a-note", "no seed");
    let run = sandbox.fuzz(10, &["--driver", "Echo", "-i", "fuzzer-out", "-o", "second"]);
    assert!(!run.expect(1, &["3 findings"]).text.contains("Security"), "{}", run.text);
}
