//! What all benchmarks need.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

/// The jmlfuzz that cargo has built along with the benchmark.
pub const BUILT_BINARY: &str = env!("CARGO_BIN_EXE_jmlfuzz");

/// `jmlfuzz run SOURCES -o OUTPUT`.
pub fn run_command(binary: &Path, sources: &Path, output: &Path) -> Command {
    let mut command = Command::new(binary);
    command.arg("run").arg(sources).arg("-o").arg(output).stdin(Stdio::null());
    // No cache can be made there, so each run compiles as a first one does.
    command.env("XDG_CACHE_HOME", "/dev/null");
    command
}

pub fn read_summary(output: &Path) -> Result<String> {
    fs::read_to_string(output.join("summary.json")).context("jmlfuzz left no summary.json")
}

/// A label column, then right-aligned columns of figures.
pub fn print_header(titles: &[&str]) {
    println!("| {} |", titles.join(" | "));
    println!("|---|{}", "--:|".repeat(titles.len() - 1));
}

pub fn in_project(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}
