//! The jars that a benchmark needs.

use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{in_project, process};

/// Has Maven copy the jars that a POM names into a new folder. Their names lose the versions.
pub fn jars(pom: &str) -> Result<TempDir> {
    let maven = which::which("mvn").context("`mvn` not found: install Maven")?;
    let jars = TempDir::new()?;
    process::stdout_of(
        Command::new(maven)
            .args(["--batch-mode", "--quiet", "--file"])
            .arg(in_project(pom))
            .args(["dependency:copy-dependencies", "-Dmdep.stripVersion"])
            .arg(format!("-DoutputDirectory={}", jars.path().display())),
    )?;
    Ok(jars)
}
