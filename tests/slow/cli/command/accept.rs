//! Ids that last, accepted findings, the order of findings, and the recipe for CI.

use crate::support::{Run, Sandbox, repository};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;

const ACCEPTED: &str = "jmlfuzz-accepted.txt";

const FEES: &str = r"public class Fees {
    public static int parse(String text) {
        return Integer.parseInt(text);
    }

    public static int share(int people) {
        return 100 / people;
    }

    public static long share(long people) {
        return 100 / people;
    }

    //@ ensures \result >= 0;
    public static int size(int n) {
        return Math.abs(n);
    }
}";

fn field(run: &Run, list: &str, name: &str) -> Vec<String> {
    run.list(list).iter().map(|it| it[name].as_str().unwrap().to_owned()).collect()
}

fn sarif_results(text: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(text).unwrap()["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn an_accepted_finding_fails_nothing_in_any_checkout_until_it_is_gone() {
    let sandbox = Sandbox::with("Fees.java", FEES);
    let first = sandbox.fuzz(4000, &[]);
    first.expect(1, &["in order of worth", "(and 1 overload) ArithmeticException"]);
    let ids = field(&first, "findings", "id");
    assert_eq!(field(&first, "findings", "kind"), ["postcondition", "exception", "exception"]);
    assert_eq!(field(&first, "findings", "target")[2], "Fees#parse(String)");

    sandbox.jmlfuzz(&["accept", &ids[1], "abc123"]).expect(2, &["abc123 is not the id"]);
    assert!(!sandbox.path(ACCEPTED).exists());
    sandbox.jmlfuzz(&["accept", &ids[1], "--why", "never\nzero"]).expect(0, &["1 finding"]);
    let results = sarif_results(&sandbox.jmlfuzz(&["report", "--format=sarif", "--dest=-"]).text);
    let reasons = results.iter().map(|it| it["suppressions"][0]["justification"].as_str());
    assert_eq!(reasons.collect::<Vec<_>>(), [None, None, Some(r"never\nzero")]);
    sandbox.jmlfuzz(&["report", "--dest=-"]).expect(0, &["Accepted findings", "2 findings"]);
    sandbox.jmlfuzz(&["accept", "--all"]).expect(0, &["2 findings"]);
    assert!(sandbox.read(ACCEPTED).lines().skip(2).is_sorted());
    sandbox.jmlfuzz(&["replay"]).expect(0, &["3 accepted, 0 findings"]);
    sandbox.jmlfuzz(&["status"]).expect(0, &["accepted: ", "0 findings open"]);
    sandbox.jmlfuzz(&["junit", "--only=failing"]).expect(0, &["(3 disabled)"]);

    // Another checkout has the file in another folder, with moved lines, a fix and a new bug.
    let added = "Fees {\n\n  static int first(int[] all) { return all[0]; }\n";
    let edited = FEES.replace("Fees {", added).replace("abs(n)", "max(n, 0)").replace("    ", "\t");
    let other = Sandbox::with("src/Fees.java", edited);
    other.write(ACCEPTED, sandbox.read(ACCEPTED).replace('\n', "\r\n"));
    let stopped = other.fuzz(4000, &["--fail-fast"]);
    assert_eq!(field(&stopped, "findings", "target"), ["Fees#first(int[])"]);
    let rest = other.fuzz(4000, &["--exclude", "Fees#first"]);
    rest.expect(0, &["no longer seen", &ids[0]]);
    assert_eq!(field(&rest, "accepted", "id"), ids[1..]);
    assert_eq!(field(&rest, "accepted", "why"), [r"never\nzero", ""]);
    assert_eq!(field(&rest, "accepted_not_seen", "id"), ids[..1]);
}

#[test]
fn a_finding_of_format_1_keeps_its_id_as_its_line_moves() {
    let sandbox = Sandbox::copy_of(&repository("tests/stored/format-1"));
    for _ in 0..2 {
        sandbox.write("Gauge.java", format!("\n{}", sandbox.read("Gauge.java")));
        assert_eq!(field(&sandbox.fuzz(100, &[]), "findings", "id"), ["3d99eb", "a09e66"]);
    }
    sandbox.jmlfuzz(&["accept", "3d99eb", "a09e66"]).expect(0, &[]);
    fs::remove_dir_all(sandbox.path("fuzzer-out")).unwrap();
    sandbox.fuzz(5000, &[]).expect(0, &["2 accepted"]);
}

#[test]
fn the_recipe_for_ci_searches_past_open_findings_and_leaves_no_stale_report() {
    let page = fs::read_to_string(repository("docs/guides/ci.md")).unwrap();
    let recipe = page.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let class =
        |more: &str| format!("class A {{\nstatic int f(int n) {{ return 1 / n; }}\n{more}}}");
    let sandbox = Sandbox::with("jmlfuzz.toml", "paths = ['src']\nruns = 2000\nworkers = 1");
    let build = |source: String| {
        sandbox.write("src/A.java", source);
        let bin = Path::new(env!("CARGO_BIN_EXE_jmlfuzz")).parent().unwrap().display();
        let mut shell = Command::new("sh");
        shell.args(["-e", "-c", recipe]).current_dir(sandbox.path(""));
        shell.env("PATH", format!("{bin}:{}", std::env::var("PATH").unwrap()));
        let status = sandbox.finish(shell.env("XDG_CACHE_HOME", sandbox.cache.path())).status;
        let report = fs::read_to_string(sandbox.path("fuzzer-out/report.sarif"));
        (status, report.ok().map(|text| sarif_results(&text).len()))
    };
    assert_eq!(build(class("")), (1, Some(1)));
    assert_eq!(build(class("static int g(int[] a) { return a[0]; }")), (1, Some(2)));
    assert_eq!(build(class("does not compile")), (2, None));
}
