//! Runs the agent's JUnit tests, so that `cargo test` runs everything.

use std::process::Command;

#[test]
fn the_agents_own_tests_pass() {
    let mut maven = Command::new("mvn");
    maven
        .args(["--batch-mode", "test"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/java-agent"));
    let output = maven.output().unwrap();
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && log.contains("Tests run:"), "{log}");
}
