//! Running a program whose failure ends the benchmark.

use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

/// Runs the command to its end and returns what it printed.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure_success(command, &output)?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn ensure_success(command: &Command, output: &Output) -> Result<()> {
    ensure!(
        output.status.success(),
        "{command:?} failed ({}):\n{}{}",
        output.status,
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    Ok(())
}
