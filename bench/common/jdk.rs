//! The JDK that runs the other fuzzers, JUnit and JaCoCo.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::process;

/// For JVMs that end before the optimising compiler would pay.
pub const QUICK_START: &str = "-XX:TieredStopAtLevel=1";

pub struct Jdk {
    java: PathBuf,
    javac: PathBuf,
}

impl Jdk {
    /// Looks in `JAVA_HOME` if that is set, and on `PATH` otherwise.
    pub fn find() -> Result<Self> {
        Ok(Self { java: find_tool("java")?, javac: find_tool("javac")? })
    }

    pub fn java(&self) -> Command {
        Command::new(&self.java)
    }

    pub fn javac(&self) -> Command {
        Command::new(&self.javac)
    }

    pub fn version(&self) -> Result<String> {
        let banner = process::stdout_of(self.java().arg("--version"))?;
        Ok(banner.lines().next().unwrap_or("unknown").to_owned())
    }
}

fn find_tool(name: &str) -> Result<PathBuf> {
    match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => which::which(PathBuf::from(home).join("bin").join(name)),
        None => which::which(name),
    }
    .with_context(|| format!("`{name}` not found: install a JDK, 17 or later, or set JAVA_HOME"))
}
