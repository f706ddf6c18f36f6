//! The jars that a benchmark needs.

use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::{common, process};

/// Has Maven copy the jars that a POM names, without their versions, into a new folder.
pub fn jars(pom: &str) -> Result<TempDir> {
    let maven = which::which("mvn").context("`mvn` not found: install Maven")?;
    let jars = TempDir::new()?;
    process::stdout_of(
        Command::new(maven)
            .args(["--batch-mode", "--quiet", "--file"])
            .arg(common::in_project(pom))
            .args(["dependency:copy-dependencies", "-Dmdep.stripVersion"])
            .arg(format!("-DoutputDirectory={}", jars.path().display())),
    )?;
    Ok(jars)
}
