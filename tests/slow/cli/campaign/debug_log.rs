//! `JMLFUZZ_LOG`, whose output users attach to bug reports.

use crate::support::{Sandbox, without_progress};

/// It fails with a message that holds the value of a `--jvm-arg`.
const LEAKY: &str = r#"class A { static void f(int n) {
    if (n == 3) { throw new Error(System.getProperty("password")); } } }"#;

#[test]
fn the_log_tells_the_campaigns_decisions_and_no_jvm_argument_and_only_when_asked() {
    let sandbox = Sandbox::with("A.java", LEAKY);
    let run = |level: &str| {
        let arguments =
            ["run", ".", "-j1", "--seed=1", "--runs=5000", "--jvm-arg=-Dpassword=swordfish"];
        let mut command = sandbox.command(&arguments);
        command
            .env_remove("JMLFUZZ_LOG")
            .envs((!level.is_empty()).then_some(("JMLFUZZ_LOG", level)));
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        without_progress(&String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run(""), "");
    let log = run("debug");
    for event in [
        "an earlier finding was replayed",
        "a failure is triaged",
        "a failure is a new finding",
        "a unit is scheduled",
        "OutOfRuns",
    ] {
        assert!(log.contains(event), "no {event:?} in:\n{log}");
    }
    assert!(!log.contains("swordfish"), "{log}");
}
