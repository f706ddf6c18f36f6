//! The jars that a benchmark needs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{common, process};

/// Has Maven copy the jars that a POM names, without their versions, into a folder under `target/`.
pub fn jars(pom: &str, folder: &str) -> Result<PathBuf> {
    let maven = which::which("mvn").context("`mvn` not found: install Maven")?;
    let jars = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    // The jars of an earlier version would share the class path with the new ones.
    if jars.exists() {
        fs::remove_dir_all(&jars)?;
    }
    process::stdout_of(
        Command::new(maven)
            .args(["--batch-mode", "--quiet", "--file"])
            .arg(common::in_project(pom))
            .args(["dependency:copy-dependencies", "-Dmdep.stripVersion"])
            .arg(format!("-DoutputDirectory={}", jars.display())),
    )?;
    Ok(jars)
}
