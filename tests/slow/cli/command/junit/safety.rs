//! What `jmlfuzz junit` must never do: harm files, give settings away, or lose earlier tests.

use super::{export, fuzz, having, with_program};
use crate::support::junit_runner::{Verdict, run_tests};
use crate::support::{Run, Sandbox, files_under};
use std::collections::BTreeSet;

const NOTES: &str = "notes.txt";
const TOKEN: &str = "swordfish";

/// Runs the tests on JUnit among the user's files, which must stay as they are. Gives the methods
/// of the passing and of the disabled ones.
fn run_harmlessly(sandbox: &Sandbox) -> [Vec<String>; 2] {
    sandbox.write(NOTES, "mine");
    let before = files_under(&sandbox.path(""));
    let verdicts = run_tests(sandbox, "src", "tests", "5");
    assert_eq!(files_under(&sandbox.path("")), before);
    assert!(sandbox.read(NOTES) == "mine" && !sandbox.path("new").exists());
    [Verdict::Passed, Verdict::Skipped].map(|verdict| {
        let names = having(&verdicts, verdict, '_').into_iter();
        names.map(|name| name.split_once('#').unwrap().1.to_owned()).collect()
    })
}

#[test]
fn no_test_touches_a_file_outside_the_temporary_folder() {
    for allowance in [&[][..], &["--allow-side-effects"]] {
        let sandbox = with_program("Janitor");
        let run = ["run", "src", "-j1", "--seed=1", "--timeout=1s", "--runs=300"];
        sandbox.jmlfuzz(&[&run, allowance].concat()).expect(1, &["2 findings"]);
        export(&sandbox, "5", &[]).expect(
            0,
            &[
                "Janitor#overwrite() was left out: it would change a file outside the temporary",
                "Janitor#sweep() was left out: it looks for files outside the temporary",
                "is disabled: it would change a file",
            ],
        );
        let [passed, disabled] = run_harmlessly(&sandbox);
        assert_eq!(disabled, ["failAfterWriting", "hangAfterDeleting"]);
        assert_eq!(passed, ["stash", "twice"]);
    }
}

#[test]
fn a_driver_s_tests_may_read_the_project_s_files_and_may_not_write_them() {
    let driver = "class Main { static void fuzzerTestOneInput(byte[] bytes) throws Exception {
            if (bytes.length % 2 == 0) Notes.size(); else Notes.clear(); } }";
    let notes = r#"import java.nio.file.*; class Notes {
            static long size() throws Exception { return Files.size(Path.of("notes.txt")); }
            static void clear() throws Exception { Files.writeString(Path.of("notes.txt"), "lost"); } }"#;
    let sandbox = Sandbox::with("src/Main.java", driver);
    sandbox.write("src/Notes.java", notes);
    sandbox.write(NOTES, "mine");
    sandbox.fuzz(200, &["--driver", "Main", "--allow-side-effects"]).expect(0, &[]);
    export(&sandbox, "5", &[]).expect(0, &["Notes#clear() was left out"]);
    assert_eq!(run_harmlessly(&sandbox)[0], ["size"]);
}

#[test]
fn an_earlier_file_goes_once_all_of_its_tests_would_do_harm() {
    let class =
        |body: &str| format!("class Log {{ private Log() {{}} static void reset() {{ {body} }} }}");
    let sandbox = Sandbox::with("src/Log.java", class(""));
    fuzz(&sandbox, "src", "10").expect(0, &[]);
    export(&sandbox, "5", &[]).expect(0, &["Wrote tests/LogTest.java"]);
    sandbox.write("src/Log.java", class(r#"new java.io.File("log").delete();"#));
    export(&sandbox, "5", &[]).expect(0, &["Removed tests/LogTest.java"]);
    assert!(!sandbox.path("tests/LogTest.java").exists());
}

fn with_token(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    sandbox.finish(sandbox.command(arguments).env("TENANT_TOKEN", TOKEN).env_remove("TENANT_STAGE"))
}

#[test]
fn no_test_asserts_or_holds_a_value_from_the_environment() {
    let sandbox = with_program("Tenant");
    let properties = ["--jvm-arg=-Dtenant.region=atlantis", "--jvm-arg=-Dtenant.pin=4711"];
    let run = ["run", "src", "-j1", "--seed=1", "--runs=60000"];
    with_token(&sandbox, &[&run[..], &properties].concat())
        .expect(1, &["refused swordfish", "Tenant.unlock(1004711);"]);
    let is_token = |input: &Vec<u8>| {
        let letters: Vec<_> = input.iter().copied().filter(|&byte| byte != 0).collect();
        String::from_utf8_lossy(&letters).contains(TOKEN)
    };
    assert!(sandbox.saved("queue").iter().any(is_token), "the search has not learnt the token");

    let run = with_token(&sandbox, &["junit", "--dest", "tests"]);
    run.expect(
        0,
        &["Tenant#token() was left out", "may be derived from them", "would hold the value"],
    );
    let text = sandbox.read("tests/TenantTest.java");
    let notes =
        run.text.lines().filter(|line| line.contains("skipped:") || line.contains("flaky:"));
    let shared = notes.chain([&*text]).collect::<String>().to_lowercase();
    for private in [TOKEN, "atlantis", "4711"] {
        assert!(!shared.contains(private), "{private} in:\n{text}\n{}", run.text);
    }
    let asserted = text.lines().filter(|line| line.trim_start().starts_with("assert"));
    let asserted = asserted.filter(|line| !line.contains("assertDoesNotThrow"));
    let is_constant = |line: &&str| line.contains("Tenant.rent(") || line.contains("tenant.rooms");
    let (constant, others): (Vec<_>, Vec<_>) = asserted.partition(is_constant);
    assert!(constant.len() >= 3 && others.is_empty(), "{text}");
    let verdicts = run_tests(&sandbox, "src", "tests", "5");
    assert_eq!(having(&verdicts, Verdict::Failed, '_'), BTreeSet::from(["TenantTest#complain"]));
}

#[test]
fn no_comment_quotes_the_message_of_an_exception() {
    let source = r#"class Door {
        //@ signals (IllegalStateException e) false;
        static void open() { throw new IllegalStateException(System.getenv("TENANT_TOKEN")); }
        static void close() { assert false : System.getenv("TENANT_TOKEN"); } }"#;
    let sandbox = Sandbox::with("src/Door.java", source);
    with_token(&sandbox, &["run", "src", "-j1", "--runs=20"]).expect(1, &[TOKEN]);
    with_token(&sandbox, &["junit", "--dest", "tests"]).expect(0, &["(2 failing)"]);
    let text = sandbox.read("tests/DoorTest.java");
    assert!(text.contains("signals clause failed") && !text.contains(TOKEN), "{text}");
}

#[test]
fn a_value_that_a_driver_takes_from_the_environment_is_no_argument_in_a_test() {
    let driver = r#"class Main { static void fuzzerTestOneInput(byte[] bytes) {
        Door.open(String.valueOf(System.getenv("TENANT_TOKEN")).hashCode()); } }"#;
    let sandbox = Sandbox::with("src/Main.java", driver);
    sandbox.write("src/Door.java", "class Door { static int open(int code) { return code; } }");
    with_token(&sandbox, &["run", "src", "--driver=Main", "-j1", "--runs=20"]).expect(0, &[]);
    with_token(&sandbox, &["junit", "--dest", "tests"]).expect(0, &["(1 passing)"]);
    assert!(sandbox.read("tests/MainTest.java").contains("Main.fuzzerTestOneInput("));
    assert!(!sandbox.path("tests/DoorTest.java").exists());
}

#[test]
fn an_export_of_one_kind_or_one_method_keeps_the_other_tests() {
    let source = r"package shop; import java.math.BigInteger; import java.util.*;
        public class Till {
            public static BigInteger widen(int n) { return BigInteger.valueOf(n); }
            public static Map<String, Integer> prices() { return Collections.singletonMap(String.valueOf(1), 2); }
            //@ ensures \result >= 0;
            public static int magnitude(int n) { return n < 0 ? -n : n; } }";
    let (sandbox, file) = (Sandbox::with("src/shop/Till.java", source), "tests/shop/TillTest.java");
    fuzz(&sandbox, "src", "10000").expect(1, &[]);
    export(&sandbox, "5", &[]);
    let whole = sandbox.read(file);
    assert!(whole.contains("import java.math.BigInteger;") && whole.contains("map("), "{whole}");
    for only in ["failing", "passing"] {
        export(&sandbox, "5", &["--only", only]).expect(0, &["written earlier"]);
        assert_eq!(sandbox.read(file), whole);
    }
    sandbox
        .jmlfuzz(&["junit", "--dest=tests", "--only=failing", "--junit=4"])
        .expect(2, &["give --junit 5"]);
    assert_eq!(sandbox.read(file), whole);

    export(&sandbox, "5", &["--target", "Till#widen"]).expect(0, &["written earlier"]);
    let sorted = |text: &str| text.lines().skip(1).map(str::to_owned).collect::<BTreeSet<_>>();
    assert_eq!(sorted(&sandbox.read(file)), sorted(&whole));
}
