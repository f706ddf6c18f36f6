//! Gives the Java that is shown for findings to the real javac and java.

use super::sandbox::statements;
use crate::support::{Run, Sandbox, jdk_tool, repository};
use serde_json::Value;
use std::fmt::Write;
use std::fs;
use std::process::{Command, Stdio};

/// The Java of a finding names the classes of these packages by their simple names.
const IMPORTS: &str = "import java.io.*; import java.math.*; import java.nio.*; \
    import java.nio.charset.*; import java.time.*; import java.util.*; \
    import java.util.concurrent.*; import java.util.stream.*;";

/// All of it must compile, and that of an exception must throw it on the finding's line, unless
/// that line of the source says that it is caught.
pub fn expect_reproducible(sandbox: &Sandbox, run: &Run, source: &str) {
    let mut shown = format!("{IMPORTS} public class Shown {{");
    for (index, java) in run.list("findings").iter().map(statements).enumerate() {
        write!(shown, "public static void finding{index}() throws Throwable {{ {java} }}").unwrap();
    }
    sandbox.write("Shown.java", shown + "}");
    let entries = fs::read_dir(sandbox.path("")).unwrap().map(|entry| entry.unwrap().path());
    let sources = entries.filter(|file| file.extension().is_some_and(|ending| ending == "java"));
    let replayer = repository("tests/slow/cli/support/ReplayShown.java");
    succeed(sandbox, jdk_tool("javac").args(["-d", "classes"]).args(sources).arg(replayer));

    let findings = run.list("findings").iter().enumerate();
    let escapes = |finding: &Value| {
        let line = || source.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap();
        finding["kind"] == "exception" && !line().contains("caught by its caller")
    };
    let thrown: Vec<_> = findings.filter(|(_, finding)| escapes(finding)).collect();
    let methods = thrown.iter().map(|(index, _)| format!("finding{index}"));
    let output =
        succeed(sandbox, jdk_tool("java").args(["-cp", "classes", "ReplayShown"]).args(methods));
    assert_eq!(output.lines().count(), thrown.len(), "{output}");
    for ((_, finding), seen) in thrown.iter().zip(output.lines()) {
        let (class, line) = seen.split_once(' ').unwrap();
        let is_named = finding["message"].as_str().unwrap().contains(class);
        assert!(is_named && finding["line"].as_u64() == line.parse().ok(), "{seen} for {finding}");
    }
}

fn succeed(sandbox: &Sandbox, command: &mut Command) -> String {
    let output = command.current_dir(sandbox.path("")).stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
