//! Clauses about two calls, from the search to the exported test.

use crate::support::junit_runner::{Verdict, run_tests};
use crate::support::{Sandbox, files_under, repository};
use std::fs;

fn with_sources(folder: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    for file in files_under(&repository(folder)) {
        let name = file.file_name().unwrap().to_str().unwrap();
        if file.extension().is_some_and(|ending| ending == "java") {
            sandbox.write(format!("src/{name}"), fs::read(&file).unwrap());
        }
    }
    sandbox
}

#[test]
fn a_pair_is_shown_side_by_side_counted_and_replayed() {
    let sandbox = with_sources("tests/cases/relations/more-fuel-never-hurts");
    let run = sandbox.fuzz(20_000, &[]);
    let calls = ["Lander.landsSafely(0, 32767);", "Lander.landsSafely(0, 32768);"];
    run.expect(1, &[&calls.join(" ! "), r"\other(\result) = false", "pairs compared"]);
    let finding = &run.list("findings")[0];
    assert_eq!(finding["sides"], serde_json::json!([[calls[0]], [calls[1]]]));
    let pairs = run.list("relations")[0]["pairs"].as_u64().unwrap();
    assert!((1000..20_000).contains(&pairs), "{pairs}");

    sandbox.jmlfuzz(&["report"]).expect(0, &[]);
    let page = sandbox.read("fuzzer-out/report.html");
    let (one, other) = page.split_once("<h4>The other</h4>").unwrap();
    assert!(one.contains(calls[0]) && other.contains(calls[1]));

    let merged = sandbox.jmlfuzz(&["merge"]);
    assert_eq!(merged.expect(1, &[]).list("relations")[0]["pairs"], pairs);

    let id = finding["id"].as_str().unwrap();
    sandbox.jmlfuzz(&["replay", id]).expect(1, &["relation failed"]);
    sandbox.write("src/Lander.java", sandbox.read("src/Lander.java").replace("short", "int"));
    sandbox.jmlfuzz(&["replay", id]).expect(0, &["1 valid input"]);
}

#[test]
fn each_leak_becomes_a_short_program_and_a_test_that_passes_once_it_is_mended() {
    let sandbox = with_sources("examples/stack-machine/buggy");
    let run = sandbox.fuzz(1_000_000, &["--target", "StackMachine"]);
    assert_eq!(run.expect(1, &[]).list("findings").len(), 6, "{}", run.text);
    for finding in run.list("findings") {
        let call = finding["sides"][0].as_array().unwrap().last().unwrap().as_str().unwrap();
        let instructions =
            call.matches("new Instruction(").count() + call.matches("instruction").count();
        assert!((1..=10).contains(&instructions), "{finding}");
    }

    sandbox.jmlfuzz(&["junit", "--dest", "tests", "--only", "failing"]).expect(0, &["6 failing"]);
    assert_eq!(sandbox.read("tests/StackMachineTest.java").matches("assertTrue(").count(), 6);
    let verdicts = || run_tests(&sandbox, "src", "tests", "5").into_values().collect::<Vec<_>>();
    assert_eq!(verdicts(), [Verdict::Failed; 6]);
    let mended =
        sandbox.read("src/StackMachine.java").replace("this.leak = leak", "this.leak = null");
    sandbox.write("src/StackMachine.java", mended);
    assert_eq!(verdicts(), [Verdict::Passed; 6]);
}

#[test]
fn a_counter_is_no_leak_and_static_state_is_said_to_be_unchecked() {
    let source = r"public class Tickets {
        private static int issued;
        //@ determines \result \by seat;
        public static int issue(int seat, int secret) { return ++issued; }
        //@ determines issued \by seat;
        public static void cancel(int seat) {}
    }";
    let words = [
        "Tickets.java:3: flaky: the same calls give different results",
        "Tickets.java:3: unchecked: static fields are the same for both calls",
        "Tickets.java:5: unchecked: both calls share the static state behind `issued`",
    ];
    Sandbox::with("Tickets.java", source).fuzz(5000, &[]).expect(0, &words);
}

/// The clause stands on a method that changes a static field.
#[track_caller]
fn assert_one_note(clause: &str, start: &str) {
    let source = format!(
        "public class P {{
            static int last;
            private static int last() {{ return last; }}
            private static boolean holds(java.util.function.BooleanSupplier it) {{ return it.getAsBoolean(); }}
            //@ {clause}
            public static int keep(int x) {{ return last = x; }}
        }}"
    );
    let run = Sandbox::with("P.java", source).fuzz(10, &[]);
    let notes = run.expect(0, &[]).list("notes");
    let is_expected = |message: Option<&str>| message.is_some_and(|it| it.starts_with(start));
    assert!(matches!(notes, [only] if is_expected(only["message"].as_str())), "{notes:?}");
}

#[test]
fn the_second_call_is_refused_in_a_lambda_even_for_a_static_member() {
    assert_one_note(
        r"relates holds(() -> x != \other(P.last())) \given x != \other(x);",
        "in a lambda, JML's operators",
    );
}

#[test]
fn a_two_run_clause_may_not_read_static_state_in_a_lambda() {
    assert_one_note(
        r"relates holds(() -> \result == last) \given x != \other(x);",
        "both calls share the static state behind `last`",
    );
}

#[test]
fn a_mistake_in_a_two_run_clause_gives_one_note() {
    assert_one_note(
        r"relates \result == \other(\result) \given nosuch == \other(x);",
        "cannot find symbol",
    );
}
