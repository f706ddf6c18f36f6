//! What a reviewer would ask of exported tests.

use super::{export, having, with_program};
use crate::support::junit_runner::{Verdict, run_tests};
use crate::support::{Sandbox, repository};
use std::fs;

/// The name and the body of each test, in the order of the file.
fn tests_in(text: &str) -> Vec<(&str, &str)> {
    let tests = text.split("    @Test\n").skip(1).map(|test| test.split("\n    }").next().unwrap());
    tests.map(|test| test.split_once("void ").unwrap().1.split_once('(').unwrap()).collect()
}

#[test]
fn tests_use_the_public_api_and_assert_what_each_call_does() {
    let sandbox = with_program("Crate");
    sandbox.write("src/Tariff.java", fs::read(repository("tests/exports/Tariff.java")).unwrap());
    sandbox.fuzz(30_000, &["--target", "Crate"]).expect(0, &[]);
    for version in ["4", "5"] {
        export(&sandbox, version, &[]);
        let verdicts = run_tests(&sandbox, "src", "tests", version);
        assert_eq!(having(&verdicts, Verdict::Passed, '\n').len(), verdicts.len(), "{verdicts:#?}");
    }
    let text = sandbox.read("tests/CrateTest.java");
    let tests = tests_in(&text);
    let of = |method: &str| -> Vec<_> {
        tests.iter().filter(|(name, _)| name.split('_').next() == Some(method)).collect()
    };
    let body = |method: &str| of(method)[0].1;
    assert!(tests.iter().all(|(_, body)| body.contains("assert")), "{text}");

    // The call that succeeds comes first, and the names tell of the fourth argument.
    let names: Vec<_> = of("add").iter().map(|(name, _)| *name).collect();
    assert!(names[0].ends_with("_leaves1Element"), "{text}");
    for weight in ["zero", "negative"] {
        let name = format!("add_{weight}Weight_throwsIllegalArgumentException");
        assert!(names.contains(&&*name), "{name} in:\n{text}");
    }
    assert!(body("add").contains("toList(crate.iterator())"), "{text}");
    assert!(
        body("seal").contains(r#"assertEquals("seal 3", Crate.seal(3).toString());"#),
        "{text}"
    );
    assert!(body("inspect").contains("assertDoesNotThrow("), "{text}");

    // Only a method that nothing public reaches is called directly.
    assert_eq!((of("checked").len(), of("unused").len()), (0, 1), "{text}");
    assert_eq!(text.matches(".getCount()").count(), of("getCount").len(), "{text}");
    assert_eq!(of("postage").len(), 3, "{text}");
}

#[test]
fn stubs_lambdas_and_files_are_written_as_java_and_no_identity_hash_is_asserted() {
    let sandbox = with_program("Tolls");
    sandbox.fuzz(10_000, &[]).expect(0, &[]);
    for (version, folder) in [("4", "TemporaryFolder"), ("5", "@TempDir")] {
        export(&sandbox, version, &[]);
        let verdicts = run_tests(&sandbox, "src", "tests", version);
        assert_eq!(having(&verdicts, Verdict::Passed, '\n').len(), verdicts.len(), "{verdicts:#?}");
        let text = sandbox.read("tests/TollsTest.java");
        for wanted in ["new Tolls.Rates() {", "assertEquals(\"left\"", "_removesLog(", folder] {
            assert!(text.contains(wanted), "{wanted} in:\n{text}");
        }
        assert!(
            text.contains("Tolls.clear(log);\n        assertFalse(Files.exists(log));"),
            "{text}"
        );
        assert!(text.contains("assertDoesNotThrow(() -> Tolls.northFirst())"), "{text}");
    }
}

#[test]
fn a_program_that_reads_its_own_resources_leaves_the_later_trials_their_classes() {
    let reader = "package shop; public class Logo {
        public static boolean exists() throws java.io.IOException {
            try (var in = Logo.class.getResourceAsStream(\"Logo.class\")) { return in != null; }
        }
        public static int width(int scale) { return shop.art.Canvas.SIDE[0] + scale % 2; }
    }";
    let sandbox = Sandbox::with("src/shop/Logo.java", reader);
    let canvas = "package shop.art; public class Canvas { public static final int[] SIDE = {40}; }";
    sandbox.write("src/shop/art/Canvas.java", canvas);
    sandbox.fuzz(1000, &[]).expect(0, &[]);
    export(&sandbox, "5", &[]).expect(0, &["2 tests (2 passing)"]);
    let verdicts = run_tests(&sandbox, "src", "tests", "5");
    assert_eq!(having(&verdicts, Verdict::Passed, '\n').len(), 2, "{verdicts:#?}");
}

#[test]
fn a_test_compares_the_sequences_of_arrays() {
    let source = r"public class Pair {
        //@ requires a.length == 2;
        //@ ensures \dl_seqPerm(\dl_array2seq(a), \old(\dl_array2seq(a)));
        public static void swap(int[] a) { a[0] = a[1]; }
        //@ ensures \old(\dl_array2seq(a)) == \dl_array2seq(a);
        public static void keep(long[] a) { java.util.Arrays.sort(a); }
    }";
    let sandbox = Sandbox::with("src/Pair.java", source);
    sandbox.fuzz(5000, &[]).expect(1, &["2 findings"]);
    export(&sandbox, "5", &[]);
    let verdicts = run_tests(&sandbox, "src", "tests", "5");
    assert_eq!(having(&verdicts, Verdict::Failed, '\n').len(), 2, "{verdicts:#?}");
    let text = sandbox.read("tests/PairTest.java");
    for wanted in ["Arrays.equals(oldA, a)", "Arrays.stream(oldA).sorted().toArray()"] {
        assert!(text.contains(wanted), "{wanted} in:\n{text}");
    }
}
