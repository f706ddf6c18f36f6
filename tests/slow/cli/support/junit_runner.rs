//! Compiles exported tests, and runs them on the real JUnit.

use crate::support::jars::fetch;
use crate::support::{Sandbox, files_under, jdk_tool};
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use tempfile::TempDir;

/// The launcher also holds JUnit 5 and an engine for JUnit 4.
const LAUNCHER: &str = "org.junit.platform:junit-platform-console-standalone:1.14.5";
const JUNIT_4: &str = "junit:junit:4.13.2";

static JARS: LazyLock<[PathBuf; 2]> = LazyLock::new(|| [LAUNCHER, JUNIT_4].map(fetch));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    Skipped,
}

/// By `Class#method`.
pub type Verdicts = BTreeMap<String, Verdict>;

/// Runs the tests in one folder against the program in another, in a random order and with the
/// sandbox as their working folder. The tests must compile without a warning, as ASCII.
pub fn run_tests(sandbox: &Sandbox, program: &str, tests: &str, version: &str) -> Verdicts {
    let ([launcher, junit_4], built) = (&*JARS, TempDir::new().unwrap());
    let files = [program, tests].into_iter().flat_map(|folder| files_under(&sandbox.path(folder)));
    let mut javac = jdk_tool("javac");
    javac.args(["-J-XX:TieredStopAtLevel=1", "-Xlint:all,-path,-classfile", "-Werror"]);
    javac.args(["-encoding", "US-ASCII", "-d"]).arg(built.path());
    javac.arg("-cp").arg(if version == "4" { junit_4 } else { launcher });
    sandbox.finish(javac.args(files)).expect(0, &[]);

    let mut java = jdk_tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-jar"]).arg(launcher).current_dir(sandbox.path(""));
    java.args(["execute", "--scan-class-path", "-cp"]).arg(built.path());
    java.arg("--reports-dir").arg(built.path());
    java.arg("--config=junit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random");
    java.arg("--config=junit.jupiter.execution.order.random.seed=1");
    let printed = sandbox.finish(&mut java).text;
    let engine = if version == "4" { "vintage" } else { "jupiter" };
    let report = fs::read_to_string(built.path().join(format!("TEST-junit-{engine}.xml")));
    verdicts(&report.expect(&printed))
}

fn verdicts(report: &str) -> Verdicts {
    let document = roxmltree::Document::parse(report).unwrap();
    let verdict = |case: roxmltree::Node<'_, '_>| {
        let [class, method] = ["classname", "name"].map(|key| case.attribute(key).unwrap());
        let verdict = case.children().find_map(|child| match child.tag_name().name() {
            "failure" | "error" => Some(Verdict::Failed),
            "skipped" => Some(Verdict::Skipped),
            _ => None,
        });
        (format!("{class}#{}", method.trim_end_matches("()")), verdict.unwrap_or(Verdict::Passed))
    };
    document.descendants().filter(|node| node.has_tag_name("testcase")).map(verdict).collect()
}
