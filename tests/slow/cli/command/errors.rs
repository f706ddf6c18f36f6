//! A wrong command or set-up gives status 2, with the cause and the remedy.

use crate::support::Sandbox;
use std::os::unix::fs::PermissionsExt;

const LEDGER: &str =
    "public class Ledger { public static int withdraw(int amount) { return -amount; } }";

fn ledger() -> Sandbox {
    Sandbox::with("Ledger.java", LEDGER)
}

#[test]
fn no_jdk() {
    let sandbox = ledger();
    for arguments in [&["run", "."][..], &["doctor"]] {
        let mut command = sandbox.command(arguments);
        sandbox
            .finish(command.env_remove("JAVA_HOME").env("PATH", ""))
            .expect(2, &["no JDK found", "help: install a JDK"]);
    }
}

#[test]
fn a_runtime_without_javac_or_too_old_a_jdk() {
    let sandbox = ledger();
    let run = || {
        sandbox
            .finish(sandbox.command(&["run", "Ledger.java"]).env("JAVA_HOME", sandbox.path("jdk")))
    };
    run().expect(2, &["JAVA_HOME is", "no working Java"]);
    sandbox.write("jdk/bin/java", "");
    sandbox.write("jdk/release", "JAVA_VERSION=\"1.8.0_402\"\n");
    run().expect(2, &["a runtime without javac"]);
    sandbox.write("jdk/bin/javac", "");
    run().expect(2, &["it is version 1.8.0_402", "17 or later"]);
    sandbox.write("jdk/release", "JAVA_VERSION=\"21\"\n");
    std::fs::set_permissions(sandbox.path("jdk/bin/java"), PermissionsExt::from_mode(0o644))
        .unwrap();
    run().expect(2, &["cannot start", "help:"]);
}

#[test]
fn no_sources() {
    let sandbox = Sandbox::with("notes.txt", "");
    sandbox.jmlfuzz(&["run", "."]).expect(2, &["no Java sources in .", "help:"]);
    sandbox.jmlfuzz(&["run", "absent"]).expect(2, &["cannot read absent", "help:"]);
    sandbox.jmlfuzz(&["run", "notes.txt"]).expect(2, &["not a Java source file"]);
    assert!(!sandbox.path("fuzzer-out").exists());
}

#[test]
fn a_target_that_matches_nothing_gets_near_names() {
    ledger()
        .jmlfuzz(&["run", ".", "--target", "Ledger#withdrew"])
        .expect(2, &["matches no target", "did you mean Ledger#withdraw(int)?"]);
}

#[test]
fn an_unwritable_output_folder() {
    let sandbox = ledger();
    sandbox
        .jmlfuzz(&["run", ".", "-o", "Ledger.java/out"])
        .expect(2, &["cannot write to the output folder", "help: choose another with -o"]);
    assert_eq!(std::fs::read_to_string(sandbox.path("Ledger.java")).unwrap(), LEDGER);
}

#[test]
fn a_jvm_argument_that_the_jvm_refuses() {
    ledger()
        .fuzz(10, &["--jvm-arg", "-XX:+NoSuchOption"])
        .expect(2, &["NoSuchOption", "help: check --jvm-arg"]);
}

#[test]
fn two_classes_of_one_name() {
    let sandbox = ledger();
    sandbox.write("copy/Ledger.java", LEDGER);
    sandbox.fuzz(10, &[]).expect(2, &["duplicate class", "--exclude"]);
    sandbox.fuzz(10, &["--exclude", "copy"]).expect(0, &["1 method"]);
}

#[test]
fn malformed_values_name_the_right_form() {
    let sandbox = ledger();
    sandbox.jmlfuzz(&["run", ".", "--time", "30"]).expect(2, &["a number and a unit"]);
    sandbox.jmlfuzz(&["run", ".", "--encoding", "klingon"]).expect(2, &["unknown encoding"]);
    sandbox
        .jmlfuzz(&["run", ".", "--classpath", "absent.jar"])
        .expect(2, &["absent.jar", "--classpath"]);
}

#[test]
fn strict_refuses_wrong_jml_and_tolerates_unsupported_jml() {
    let source = |clause: &str| format!("class A {{\n//@ {clause};\nstatic void f(int x) {{}} }}");
    Sandbox::with("A.java", source("requires x >"))
        .fuzz(10, &["--strict"])
        .expect(2, &["A.java:2", "^", "--strict"]);
    Sandbox::with("A.java", source("ensures (* done *)"))
        .fuzz(10, &["--strict"])
        .expect(0, &["unchecked"]);
}
