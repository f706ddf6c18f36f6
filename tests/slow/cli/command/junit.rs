//! `jmlfuzz junit`, with its tests run on the real JUnit.

mod quality;
mod safety;

use crate::support::junit_runner::{Verdict, Verdicts, run_tests};
use crate::support::{Run, Sandbox, files_under, repository};
use std::collections::BTreeSet;
use std::fs;

fn fuzz(sandbox: &Sandbox, sources: &str, runs: &str) -> Run {
    sandbox.jmlfuzz(&["run", sources, "-j", "1", "--seed", "1", "--timeout", "1s", "--runs", runs])
}

fn export(sandbox: &Sandbox, version: &str, arguments: &[&str]) -> Run {
    let fixed = ["junit", "--dest", "tests", "--junit", version];
    let run = sandbox.jmlfuzz(&[&fixed, arguments].concat());
    run.expect(0, &[]);
    run
}

fn with_program(class: &str) -> Sandbox {
    let source = fs::read(repository(&format!("tests/exports/{class}.java"))).unwrap();
    Sandbox::with(&format!("src/{class}.java"), source)
}

/// Of each test with a verdict, its name up to some character.
fn having(verdicts: &Verdicts, verdict: Verdict, end: char) -> BTreeSet<&str> {
    let names = verdicts.iter().filter(|(_, each)| **each == verdict).map(|(name, _)| name);
    names.map(|name| name.split(end).next().unwrap()).collect()
}

#[test]
fn the_test_of_each_planted_bug_fails_on_it_and_passes_on_its_correct_twin() {
    let (sandbox, mut classes) = (Sandbox::empty(), BTreeSet::new());
    for file in files_under(&repository("examples")) {
        let twin = file.parent().unwrap().file_name().unwrap().to_str().unwrap();
        // The leaky machines have no twins of their names, and a test of their own.
        // The optimiser's contract calls a second class, and its runs are slow.
        let is_left_out = file.iter().any(|it| it == "stack-machine" || it == "optimiser");
        if (twin == "buggy" || twin == "correct") && !is_left_out {
            let class = file.file_stem().unwrap().to_str().unwrap();
            sandbox.write(format!("{twin}/{class}.java"), fs::read(&file).unwrap());
            classes.insert(format!("{class}Test"));
        }
    }
    let grammar = repository("examples/json-flattener/json.json");
    sandbox.write("jmlfuzz.toml", format!("grammar = ['json={}']", grammar.display()));
    fuzz(&sandbox, "buggy", "300000").expect(1, &[]);
    // Its planted bug breaks the precondition of a private method, and changes no result.
    let unseen = BTreeSet::from(["ScrollingTest"]);
    let seen: BTreeSet<_> = classes.iter().map(String::as_str).collect();
    let seen = &seen - &unseen;

    export(&sandbox, "5", &["--only", "failing"]).expect(0, &["cannot be seen from outside"]);
    for (twin, expected, never) in
        [("buggy", Verdict::Failed, Verdict::Passed), ("correct", Verdict::Passed, Verdict::Failed)]
    {
        let verdicts = run_tests(&sandbox, twin, "tests", "5");
        assert_eq!(having(&verdicts, expected, '#'), seen, "{verdicts:#?}");
        assert_eq!(having(&verdicts, never, '#').len(), 0, "{verdicts:#?}");
        assert_eq!(having(&verdicts, Verdict::Skipped, '#'), unseen);
    }
    let text = sandbox.read("tests/ScrollingTest.java");
    let id = text.split("`jmlfuzz replay ").nth(1).unwrap().split('`').next().unwrap();
    sandbox.jmlfuzz(&["replay", id]).expect(1, &["low <= high"]);
    sandbox.jmlfuzz(&["replay", id, "--sources", "correct"]).expect(0, &[]);

    // No passing test has taken a wrong result for right. A relation cannot tell which one is wrong.
    export(&sandbox, "4", &[]);
    let mut verdicts = run_tests(&sandbox, "correct", "tests", "4");
    verdicts.retain(|test, _| !test.starts_with("LanderTest") || test.ends_with("meetsRelation"));
    assert_eq!(having(&verdicts, Verdict::Failed, '\n').len(), 0, "{verdicts:#?}");
    assert!(verdicts.len() > 2 * classes.len(), "{verdicts:#?}");
}

#[test]
fn awkward_values_are_written_exactly() {
    let sandbox = with_program("Awkward");
    fuzz(&sandbox, "src", "60000").expect(1, &[]);
    let mut changed = sandbox.read("src/Awkward.java");
    for (old, new) in [
        ("x + 1", "1"),
        ("x * 2", "x * -2"),
        ("-n;", "~n;"),
        ("c + \"!\"", "\"?!\""),
        ("'\\\\' + \"u000a */\"", "\"\\n */\""),
        ("i * 7", "i == 19_999 ? 139_994 : i * 7"),
        ("i * i", "i == 19_999 ? 0 : i * i"),
        ("throw new", "new"),
    ] {
        assert!(changed.contains(old), "{old}");
        changed = changed.replace(old, new);
    }
    sandbox.write("changed/Awkward.java", changed);

    for version in ["4", "5"] {
        export(&sandbox, version, &[]).expect(0, &["8 tests (7 passing, 1 failing)"]);
        let [before, after] =
            ["src", "changed"].map(|program| run_tests(&sandbox, program, "tests", version));
        let hostile = BTreeSet::from(["AwkwardTest#hostileMessage"]);
        assert_eq!(having(&before, Verdict::Failed, '_'), hostile, "{before:#?}");
        assert_eq!(having(&after, Verdict::Passed, '_'), hostile, "{after:#?}");
        assert_eq!((before.len(), after.len()), (8, 8));
    }
}

#[test]
fn unsteady_values_are_left_out_and_an_edited_file_is_kept() {
    let sandbox = with_program("Moody");
    fuzz(&sandbox, "src", "20000").expect(1, &[]);
    export(&sandbox, "5", &[]).expect(0, &["Moody#price() leave out values that differ"]);
    let first = sandbox.read("tests/MoodyTest.java");
    assert!(first.contains("moody.size);"), "{first}");
    for unsteady in ["born", "1.50", "1,50", ", Moody.nextTicket())"] {
        assert!(!first.contains(unsteady), "{unsteady} in:\n{first}");
    }
    let verdicts = run_tests(&sandbox, "src", "tests", "5");
    let failed = BTreeSet::from(["MoodyTest#magnitude_nMin_meetsPostcondition"]);
    assert_eq!(having(&verdicts, Verdict::Failed, '\n'), failed, "{verdicts:#?}");

    let edited = format!("{first}// Mine.\n");
    sandbox.write("tests/MoodyTest.java", &edited);
    export(&sandbox, "5", &[]).expect(0, &["Kept tests/MoodyTest.java"]);
    assert_eq!(sandbox.read("tests/MoodyTest.java"), edited);
    let body = |text: &str| text.split_once("Test {").unwrap().1.to_owned();
    assert_eq!(body(&sandbox.read("tests/MoodyFuzzTest.java")), body(&first));
}

#[test]
fn only_a_clause_that_no_result_could_define_leaves_its_method_a_passing_test() {
    let sandbox = with_program("Shelf");
    fuzz(&sandbox, "src", "5000").expect(1, &["2 findings"]);
    let run = export(&sandbox, "5", &["--only", "passing"]);
    run.expect(0, &["Shelf#first(int[]) rest on its other clauses"]);
    let text = sandbox.read("tests/ShelfTest.java");
    assert!(text.contains("Shelf.first(") && !text.contains("lastIndex"), "{text}");
}

#[test]
fn each_way_out_of_a_switch_has_a_test_though_the_cases_fall_through() {
    let sandbox = with_program("Fare");
    fuzz(&sandbox, "src", "5000").expect(0, &[]);
    export(&sandbox, "5", &[]).expect(0, &["3 tests (3 passing)"]);
    let text = sandbox.read("tests/FareTest.java");
    for cents in [125, 25, 5] {
        assert!(text.contains(&format!("assertEquals({cents}, ")), "{cents} in:\n{text}");
    }
}

#[test]
fn an_inner_class_of_a_generic_one_is_read_by_its_own_members() {
    let sandbox = with_program("Pile");
    fuzz(&sandbox, "src", "5000").expect(0, &[]);
    let run = export(&sandbox, "5", &[]);
    assert!(!run.text.contains("left out"), "{}", run.text);
    let text = sandbox.read("tests/PileTest.java");
    assert!(text.contains("cursor.position);") && !text.contains("cursor.height"), "{text}");
}

#[test]
fn tests_of_the_user_for_the_other_junit_are_pointed_out() {
    let sandbox = with_program("Fare");
    sandbox.write("tests/old/OwnTest.java", "import org.junit.Test;\nclass OwnTest {}\n");
    fuzz(&sandbox, "src", "100").expect(0, &[]);
    export(&sandbox, "5", &[]).expect(0, &["in tests use JUnit 4", "with --junit 4"]);
    let run = export(&sandbox, "4", &[]);
    assert!(!run.text.contains("--junit"), "{}", run.text);
}

#[test]
fn the_tests_of_a_harness_set_it_up_once_and_tear_it_down() {
    let source = r#"import java.nio.file.*;
        public class Harness {
            static Path table;
            public static void fuzzerInitialize() throws Exception {
                assert table == null;
                table = Files.createTempFile("table", null);
            }
            public static void fuzzerTestOneInput(byte[] bytes) throws Exception {
                if (Files.size(table) + bytes.length == 3) throw new IllegalStateException();
            }
            public static void fuzzerTearDown() throws Exception { Files.delete(table); } }"#;
    let sandbox = Sandbox::with("src/Harness.java", source);
    sandbox.fuzz(2000, &["--driver", "Harness"]).expect(1, &["IllegalStateException"]);
    for version in ["4", "5"] {
        export(&sandbox, version, &[]).expect(0, &["2 tests (1 passing, 1 failing)"]);
        assert!(sandbox.read("tests/HarnessTest.java").contains("Harness.fuzzerTearDown();"));
        let verdicts = run_tests(&sandbox, "src", "tests", version);
        assert_eq!((having(&verdicts, Verdict::Passed, '\n').len(), verdicts.len()), (1, 2));
    }
}

#[test]
fn a_test_on_trial_finds_the_services_of_a_named_module() {
    let source = "package tax; public class Till { private Till() {}
        public interface Rate { int percent(); }
        public static class Vat implements Rate { public int percent() { return 19; } }
        public static int rate() { return java.util.ServiceLoader.load(Rate.class).findFirst().get().percent(); } }";
    let sandbox = Sandbox::with("src/tax/Till.java", source);
    let module = "module tax { uses tax.Till.Rate; provides tax.Till.Rate with tax.Till.Vat; }";
    sandbox.write("src/module-info.java", module);
    fuzz(&sandbox, "src", "100").expect(0, &[]);
    export(&sandbox, "5", &[]);
    assert!(sandbox.read("tests/tax/TillTest.java").contains("assertEquals(19, Till.rate());"));
}

#[test]
fn a_queue_of_afl_becomes_the_calls_that_the_driver_makes_for_its_valid_inputs() {
    let sandbox = Sandbox::copy_of(&repository("examples/projects/jmlkelinci"));
    for (name, numbers) in [
        ("queue/id:000000,orig:seed", [900, 4, 1]),
        ("queue/id:000001,src:000000,op:flip1,+cov", [900, 41, 41]),
        ("crashes/id:000000,sig:06,src:000000,op:havoc", [900, 2, 2]),
    ] {
        sandbox.write(format!("fuzzer-out/{name}"), numbers.map(i32::to_be_bytes).concat());
    }
    let run = export(&sandbox, "4", &["--sources", "."]);
    run.expect(0, &["1 outside the preconditions", "2 tests (1 passing, 1 failing)"]);
    let text = sandbox.read("tests/BillTest.java");
    assert!(text.contains("Bill.share(0, 1, 1)") && !text.contains("Driver"), "{text}");

    let buggy = sandbox.read("src/Bill.java");
    sandbox.write("buggy/Bill.java", &buggy);
    sandbox.write("fixed/Bill.java", buggy.replace("return", "return guests == children ? 0 :"));
    for (program, failures) in [("buggy", 1), ("fixed", 0)] {
        let verdicts = run_tests(&sandbox, program, "tests", "4");
        let failed = having(&verdicts, Verdict::Failed, '\n');
        assert_eq!((failed.len(), verdicts.len()), (failures, 2), "{verdicts:#?}");
    }
}
