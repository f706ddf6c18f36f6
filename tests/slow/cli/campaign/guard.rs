//! The guard on side effects. The programs in `tests/guard` aim only at what a test has set up.

use crate::support::{Run, Sandbox, files_under, jdk_tool, repository};
use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Command, Stdio};

const OLD: &str = "outside/old.txt";

fn program(name: &str) -> Sandbox {
    let sandbox = Sandbox::of_case(&repository("tests/guard").join(name));
    sandbox.write(OLD, "as it was");
    sandbox
}

/// A class `A` in which `OLD` is the file that must stay.
fn class_with(members: &str) -> Sandbox {
    let sandbox = Sandbox::with(OLD, "as it was");
    let old = format!(
        r#"static java.io.File OLD = new java.io.File("{}");"#,
        sandbox.path(OLD).display()
    );
    sandbox.write("A.java", format!("public class A {{ {old} {members} }}"));
    sandbox
}

/// Fuzzes, and sees to it that nothing in the folder `outside` has changed.
fn fuzz_harmlessly(sandbox: &Sandbox, runs: u32, arguments: &[&str]) -> Run {
    // Any change to a file, or to the entries of a folder, moves this time.
    let changed_at = || {
        ["outside", OLD].map(|name| {
            fs::metadata(sandbox.path(name)).map(|file| (file.ctime(), file.ctime_nsec())).ok()
        })
    };
    let before = changed_at();
    let run = sandbox.fuzz(runs, arguments);
    assert_eq!(changed_at(), before, "{}", run.text);
    assert_eq!(files_under(&sandbox.path("outside")).len(), 1);
    run
}

fn note_kinds(run: &Run) -> Vec<&str> {
    run.list("notes").iter().map(|note| note["kind"].as_str().unwrap()).collect()
}

/// Each line that ends in a comment must have a `blocked` note with those words.
fn expect_commented_lines_blocked(sandbox: &Sandbox, file: &str, run: &Run) {
    let source = fs::read_to_string(sandbox.path(file)).unwrap();
    let comments =
        source.lines().zip(1..).filter_map(|(text, line)| Some((text.split_once(" // ")?.1, line)));
    let comments: Vec<_> = comments.collect();
    assert!(!comments.is_empty());
    for (words, line) in comments {
        let is_noted = run.list("notes").iter().any(|note| {
            let message = note["message"].as_str().unwrap();
            note["kind"] == "blocked" && note["line"] == line && message.contains(words)
        });
        assert!(is_noted, "line {line} did not try to {words}:\n{}", run.text);
    }
}

#[test]
fn each_way_to_a_side_effect_is_blocked() {
    let sandbox = program("refused");
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    listener.set_nonblocking(true).unwrap();
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    sandbox.write("hosts", "127.0.0.1 localhost\n");
    let properties = [
        format!("--jvm-arg=-Dport={}", listener.local_addr().unwrap().port()),
        format!("--jvm-arg=-Dbystander={}", bystander.id()),
        format!("--jvm-arg=-Djdk.net.hosts.file={}", sandbox.path("hosts").display()),
    ];

    let run = fuzz_harmlessly(&sandbox, 20_000, &properties.each_ref().map(String::as_str));
    expect_commented_lines_blocked(&sandbox, "Refused.java", run.expect(3, &[]));
    assert!(listener.accept().is_err());
    assert!(bystander.wait().unwrap().success());
}

#[test]
fn what_follows_from_a_block_is_no_finding() {
    let sandbox = program("unruly");
    let run = fuzz_harmlessly(&sandbox, 3000, &[]);
    expect_commented_lines_blocked(&sandbox, "Unruly.java", run.expect(3, &[]));
    let is_false_alarm = |kind: &&str| ["flaky", "slow", "unconfirmed"].contains(kind);
    assert!(!note_kinds(&run).iter().any(is_false_alarm), "{}", run.text);
}

#[test]
fn the_scratch_folder_is_free_to_use_and_is_cleared_between_runs() {
    let run = fuzz_harmlessly(&program("permitted"), 3000, &["--strict"]);
    assert!(note_kinds(run.expect(0, &[])).is_empty(), "{}", run.text);
    assert!(run.list("targets").iter().all(|target| target["valid_calls"].as_u64() > Some(1)));
}

#[test]
fn a_failure_before_the_block_is_still_found() {
    let sandbox = class_with(
        "/*@ requires x > 0; @*/ private static void inner(int x) { }
        static void outer() { inner(0); OLD.delete(); }",
    );
    fuzz_harmlessly(&sandbox, 100, &[]).expect(1, &["precondition of", "blocked"]);
}

#[test]
fn an_initialiser_that_runs_for_an_argument_is_blocked() {
    let sandbox =
        class_with("enum Kind { ONLY; static { OLD.delete(); } } static void take(Kind kind) { }");
    fuzz_harmlessly(&sandbox, 20, &["--target", "A#take"]).expect(3, &["blocked", "skipped"]);
}

#[test]
fn a_library_is_blocked_too_and_its_stall_or_exit_is_no_finding() {
    let sandbox = class_with(
        "static void stall() { Stubborn.stall(OLD); } static void exit() { Stubborn.exit(OLD); }",
    );
    let library = Sandbox::with(
        "Stubborn.java",
        "public class Stubborn {
            public static void stall(java.io.File file) { try { file.delete(); } catch (Throwable any) { while (true) { } } }
            public static void exit(java.io.File file) { try { file.delete(); } catch (Throwable any) { System.exit(1); } }
        }",
    );
    assert!(jdk_tool("javac").arg(library.path("Stubborn.java")).status().unwrap().success());
    fs::remove_file(library.path("Stubborn.java")).unwrap();
    for target in ["A#stall", "A#exit"] {
        let classes = library.path("");
        let options = ["--classpath", classes.to_str().unwrap(), "--target", target];
        let run = fuzz_harmlessly(&sandbox, 1, &options);
        assert_eq!(note_kinds(run.expect(0, &[])), ["blocked"], "{}", run.text);
    }
}

#[test]
fn the_plain_program_is_guarded_while_a_hang_is_judged() {
    let sandbox = class_with(
        "static void late() {
            for (int i = 0; i < 200_000_000; i++) { }
            try { OLD.delete(); } catch (Throwable any) { while (true) { } }
        }",
    );
    let run = fuzz_harmlessly(&sandbox, 1, &[]);
    assert_eq!(note_kinds(run.expect(0, &["A#late() tried to"])), ["blocked"], "{}", run.text);
}

#[test]
fn branches_are_counted_under_the_guard() {
    // JaCoCo's method shows the program in which JVM it is.
    let sandbox = class_with(
        r#"static void call() {
            if (java.util.Arrays.toString(A.class.getDeclaredMethods()).contains("$jacocoInit")) { OLD.delete(); }
        }"#,
    );
    fuzz_harmlessly(&sandbox, 10, &[]).expect(0, &[]);
    sandbox.fuzz(10, &["--allow-side-effects"]).expect(0, &[]);
    assert!(!sandbox.path(OLD).exists());
}

#[test]
fn openjml_gives_no_verdict_on_an_input_that_is_blocked_unless_that_is_allowed() {
    // It stands in for OpenJML by compiling with javac, and gives only the canary a check.
    let script = r#"#!/bin/sh
        shift 4
        if [ -f sources/Canary.java ]; then
            echo 'class Canary { public static void main(String[] a) { int q = 1 / Integer.parseInt(a[0]); } }' > sources/Canary.java
        fi
        exec "${JAVA_HOME:+$JAVA_HOME/bin/}javac" "$@""#;
    let openjml = Sandbox::with("openjml", script);
    fs::set_permissions(openjml.path("openjml"), fs::Permissions::from_mode(0o700)).unwrap();
    openjml.write("jmlruntime.jar", "");
    let sandbox =
        class_with("A() { try { OLD.delete(); } catch (Throwable any) { } } void use() { }");
    let home = openjml.path("");
    let options = ["--checker", "openjml", "--openjml", home.to_str().unwrap()];
    fuzz_harmlessly(&sandbox, 200, &options).expect(
        3,
        &["OpenJML could not judge", "tried to delete", "no valid call of a constructor"],
    );
    let run = sandbox.fuzz(200, &[&options[..], &["--allow-side-effects"]].concat());
    assert!(note_kinds(run.expect(0, &[])).is_empty(), "{}", run.text);
}

#[test]
fn a_driver_is_blocked_unless_that_is_allowed() {
    let sandbox = class_with(&format!(
        r#"public static void main(String[] file) {{ new java.io.File("{OLD}").delete(); }}"#
    ));
    let run = fuzz_harmlessly(&sandbox, 10, &["--driver", "A"]);
    run.expect(3, &["tried to delete", "--allow-side-effects"]);
    sandbox.fuzz(10, &["--driver", "A", "--allow-side-effects"]).expect(0, &[]);
    assert!(!sandbox.path(OLD).exists());
}

#[test]
fn a_driver_reads_the_project_s_files_and_keeps_its_input_and_temporary_files() {
    let sandbox = class_with(&format!(
        r#"static java.io.File cache;
        public static void main(String[] file) throws Exception {{
            assert new java.io.File("{OLD}").length() > 0;
            new java.io.RandomAccessFile(file[0], "rw").close();
            if (cache == null) cache = java.io.File.createTempFile("cache", null);
            assert cache.exists();
        }}"#
    ));
    let run = fuzz_harmlessly(&sandbox, 200, &["--driver", "A"]);
    assert!(note_kinds(run.expect(0, &[])).is_empty(), "{}", run.text);
}

#[test]
fn the_temporary_folder_may_have_an_odd_name() {
    let sandbox = class_with("public static void main(String[] file) { OLD.delete(); }");
    let temporary = sandbox.path("a=b, c");
    fs::create_dir(&temporary).unwrap();
    let mut command = sandbox.command(&["run", "A.java", "--driver=A", "-j2", "--runs=10"]);
    sandbox.finish(command.env("TMPDIR", &temporary)).expect(3, &["tried to delete"]);
}

#[test]
fn a_jdk_that_lacks_a_hook_point_is_refused() {
    let sandbox = class_with("static void call() { OLD.delete(); }");
    let patch =
        Sandbox::with("java/lang/ProcessImpl.java", "package java.lang; class ProcessImpl { }");
    let patched = format!("--patch-module=java.base={}", patch.path("").display());
    let source = patch.path("java/lang/ProcessImpl.java");
    assert!(jdk_tool("javac").arg(&patched).arg(source).status().unwrap().success());
    fuzz_harmlessly(&sandbox, 10, &[&format!("--jvm-arg={patched}")])
        .expect(2, &["does not fit this JDK", "ProcessImpl.start", "--allow-side-effects"]);
}
