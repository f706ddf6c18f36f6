//! Branches as JaCoCo's own agent and command line count them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::jdk::{Jdk, QUICK_START};
use super::process::stdout_of;

/// How many branches of the classes in `program` a run covers, and how many there are. `complete`
/// gets a `java` command with JaCoCo's agent, and adds the arguments that say what to run.
pub fn branches(
    jdk: &Jdk,
    jars: &Path,
    program: &Path,
    complete: impl FnOnce(Command) -> Result<Command>,
) -> Result<[usize; 2]> {
    let folder = TempDir::new()?;
    let [data, table] = ["jacoco.exec", "jacoco.csv"].map(|name| folder.path().join(name));
    let (mut java, agent) = (jdk.java(), jars.join("org.jacoco.agent-runtime.jar"));
    java.arg(QUICK_START).arg(format!(
        "-javaagent:{}=destfile={}",
        agent.display(),
        data.display()
    ));
    stdout_of(&mut complete(java)?)?;
    let mut report = jdk.java();
    report
        .args([QUICK_START, "-jar"])
        .arg(jars.join("org.jacoco.cli-nodeps.jar"))
        .arg("report")
        .arg(&data);
    stdout_of(report.arg("--classfiles").arg(program).arg("--csv").arg(&table))?;
    let text = fs::read_to_string(table)?;
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let titles = rows.next().context("JaCoCo wrote no table")?;
    let sum = |title| -> Result<usize> {
        let column = titles.iter().position(|each| *each == title).context(title)?;
        rows.clone().map(|row| Ok(row[column].parse::<usize>()?)).sum()
    };
    let covered = sum("BRANCH_COVERED")?;
    Ok([covered, covered + sum("BRANCH_MISSED")?])
}
