//! Starting jmlfuzz, and reading its result.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

/// The jmlfuzz that cargo has built along with the benchmark.
pub const BUILT_BINARY: &str = env!("CARGO_BIN_EXE_jmlfuzz");

/// `jmlfuzz run SOURCES -o OUTPUT`.
pub fn run_command(binary: &Path, sources: &Path, output: &Path) -> Command {
    let mut command = Command::new(binary);
    command.arg("run").arg(sources).arg("-o").arg(output).stdin(Stdio::null());
    // No cache can be made under /dev/null, so each run compiles the sources as a first run does.
    command.env("XDG_CACHE_HOME", "/dev/null");
    command
}

/// The text of `summary.json` in an output folder.
pub fn read_summary(output: &Path) -> Result<String> {
    fs::read_to_string(output.join("summary.json")).context("jmlfuzz left no summary.json")
}
