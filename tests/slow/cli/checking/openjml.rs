//! `--checker openjml`, with the real OpenJML where the environment names one.

use crate::campaign::drivers::bill_project;
use crate::support::{Run, Sandbox};

fn installations() -> [String; 2] {
    ["JMLFUZZ_OPENJML_OLD", "JMLFUZZ_OPENJML_NEW"].map(|name| std::env::var(name).expect(name))
}

fn disagreements(run: &Run) -> Vec<&str> {
    let notes = run.list("notes").iter().filter(|note| note["kind"] == "disagreement");
    notes.map(|note| note["message"].as_str().unwrap()).collect()
}

#[test]
fn a_broken_set_up_is_an_error_and_no_invalid_input() {
    let sandbox = bill_project();
    sandbox
        .fuzz(10, &["--checker", "openjml", "--openjml", "src"])
        .expect(2, &["OpenJML", "help:"]);
    sandbox.fuzz(10, &["--rac-per-input"]).expect(2, &["add --checker openjml"]);
}

#[test]
#[ignore = "needs JMLFUZZ_OPENJML_OLD and JMLFUZZ_OPENJML_NEW"]
fn openjml_guards_a_project() {
    for openjml in installations() {
        let options = ["--checker", "openjml", "--openjml", &openjml];
        let run = bill_project().fuzz(3000, &options);
        assert_eq!(run.expect(1, &["Bill.java:4"]).list("notes").len(), 0, "{}", run.text);
        let run = bill_project().fuzz(1, &[&options[..], &["--rac-per-input"]].concat());
        assert_eq!(run.expect(0, &[]).summary["valid_runs"], 1);
    }
}

#[test]
#[ignore = "needs JMLFUZZ_OPENJML_OLD and JMLFUZZ_OPENJML_NEW"]
fn openjml_decides_and_a_disagreement_shows_its_input_and_clause() {
    let source = "public class A {
        //@ requires (\\forall int i; 0 <= i < a.length; a[i] > 0);
        public static void chained(int[] a) {}
        //@ requires x > 5;
        //@ ensures \\result > 6;
        public static int plain(int x) { return x; } }";
    for openjml in installations() {
        let run = Sandbox::with("A.java", source)
            .fuzz(3000, &["--checker", "openjml", "--openjml", &openjml]);
        run.expect(1, &["A.plain(6);", "A.java:2: unchecked", "A.chained(new int[] {"]);
        let [only] = disagreements(&run)[..] else { panic!("{}", run.text) };
        assert!(only.starts_with("OpenJML rejects") && only.contains("0 <= i < a.length"));
        assert_eq!(run.list("targets")[0]["status"], "no-valid-input");
    }
}
