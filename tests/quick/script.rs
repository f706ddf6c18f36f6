//! `./test`, on a machine whose installers and `cargo` are stand-ins that this test sets up.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};
use tempfile::TempDir;

const CARGO: (&str, &str) = ("cargo", r#"echo "cargo $*""#);
const MAVEN: (&str, &str) = ("mvn", "");

/// Runs a copy of the script with only some programs on PATH, each a name and its shell commands.
/// Gives the exit status and all that was printed.
fn run_with(programs: &[(&str, &str)], arguments: &[&str]) -> (i32, String) {
    let machine = TempDir::new().unwrap();
    let (bin, script) = (machine.path().join("bin"), machine.path().join("test"));
    fs::create_dir(&bin).unwrap();
    symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/test"), &script).unwrap();
    for name in ["bash", "cp", "dirname", "env", "ln", "mkdir", "sed"] {
        symlink(which::which(name).unwrap(), bin.join(name)).unwrap();
    }
    for (name, commands) in programs {
        fs::write(bin.join(name), format!("#!/bin/sh\n{commands}\n")).unwrap();
        fs::set_permissions(bin.join(name), Permissions::from_mode(0o700)).unwrap();
    }
    let mut command = Command::new(script);
    let output = command.args(arguments).env("PATH", bin).stdin(Stdio::null()).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

// One test does it all, since a process that another thread starts would keep these scripts busy.
#[test]
fn missing_programs_are_installed_or_else_named() {
    let apt = "for package; do case $package in
        git | z3 | chromium) cp bin/mvn bin/$package ;;
        afl++) cp bin/mvn bin/afl-fuzz ;;
        gnuplot-nox) cp bin/mvn bin/gnuplot ;;
    esac; done";
    let conda = r#"mkdir -p "$5/bin" && cp bin/packaged "$5/bin/${5##*/}""#;
    let installers = [
        ("apt-get", apt),
        ("sudo", r#"shift; exec "$@""#),
        ("micromamba", conda),
        ("packaged", "echo Gradle 9.3.1"),
        ("gradle", "echo Gradle 4.4.1"),
        ("unshare", ""),
    ];
    let (status, text) =
        run_with(&[&[CARGO, MAVEN], &installers[..]].concat(), &["--all", "--lib"]);
    assert!(status == 0 && text.starts_with("cargo test --locked --lib --\n"), "{text}");
    assert!(text.contains("Installing gradle"), "{text}");

    let (status, text) = run_with(&[CARGO, MAVEN], &[]);
    assert!(status == 2 && text.contains("need z3") && !text.contains("cargo test"), "{text}");

    let (status, text) = run_with(&[CARGO, MAVEN], &["--quick", "name"]);
    assert!(status == 0 && text.ends_with("--test quick -- --skip slow_tests:: name\n"), "{text}");

    let failing = [("cargo", r#"echo "cargo $*"; exit 101"#), MAVEN, ("z3", "")];
    let (status, text) = run_with(&failing, &["--", "name"]);
    assert!(status == 101 && text.contains("-- name --skip afl::"), "{text}");
    assert!(text.contains("Not tested, for lack of gradle"), "{text}");
    let (status, text) = run_with(&failing, &["--all"]);
    assert!(status == 2 && text.contains("help: install AFL++"), "{text}");
}
