//! Starting jmlfuzz, and reading its result.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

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

/// Runs a command of jmlfuzz with its output in a file, and gives the seconds that it took. A
/// finding is no failure here.
pub fn timed(command: &mut Command, log: &Path) -> Result<f64> {
    let file = File::create(log)?;
    let started = Instant::now();
    let status = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).status()?;
    let seconds = started.elapsed().as_secs_f64();
    ensure!(
        matches!(status.code(), Some(0 | 1)),
        "{command:?} failed ({status}):\n{}",
        String::from_utf8_lossy(&fs::read(log)?)
    );
    Ok(seconds)
}

/// Which targets a run has called, by its `summary.json`.
#[derive(Deserialize)]
pub struct Reach {
    targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub status: String,
    valid_calls: u64,
}

impl Reach {
    pub fn of_run(output: &Path) -> Result<Self> {
        Ok(serde_json::from_str(&read_summary(output)?)?)
    }

    /// The targets without a valid call, which the skipped ones are among.
    pub fn uncalled(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| target.valid_calls == 0)
    }

    pub fn valid_calls(&self) -> u64 {
        self.targets.iter().map(|target| target.valid_calls).sum()
    }

    pub fn skipped(&self) -> usize {
        self.targets.iter().filter(|target| target.status == "skipped").count()
    }

    /// How many targets got a valid call, and how many there are.
    pub fn share(&self) -> [usize; 2] {
        [self.targets.len() - self.uncalled().count(), self.targets.len()]
    }
}
