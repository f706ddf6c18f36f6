//! The options of the benchmarks that fuzz many programs, each for a fixed time.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use wildmatch::WildMatch;

use super::jmlfuzz;

#[derive(clap::Args)]
pub struct RunOptions {
    /// The jmlfuzz to score
    #[arg(long, default_value = jmlfuzz::BUILT_BINARY)]
    binary: PathBuf,

    /// Only the programs whose name matches, such as Time or 'Stack*/bug1?'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub only: Vec<String>,

    /// The seed of each run
    #[arg(long, default_value_t = 1)]
    pub seed: u64,

    /// How long each program is fuzzed
    #[arg(long, default_value = "5s", value_parser = humantime::parse_duration)]
    pub time: Duration,

    /// How many programs run at once, each with one worker
    #[arg(short, long, default_value = "1")]
    pub jobs: NonZeroUsize,

    /// A new or empty folder that keeps each run's sources, log and output
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,

    /// `cargo bench` passes this flag to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

impl RunOptions {
    /// Whether `--only` leaves a name in.
    pub fn selects(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|only| WildMatch::new(only).matches(name))
    }

    pub fn binary(&self) -> Result<PathBuf> {
        let found = which::which(&self.binary)
            .with_context(|| format!("--binary {} is not a program", self.binary.display()))?;
        Ok(std::path::absolute(found)?)
    }

    /// An empty folder for the runs.
    pub fn folder(&self, temporary: &TempDir) -> Result<PathBuf> {
        let folder = self.keep.as_deref().unwrap_or(temporary.path());
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        ensure!(
            fs::read_dir(folder)?.next().is_none(),
            "{} is not empty, and runs would start from the inputs in it; give --keep a new folder",
            folder.display()
        );
        Ok(std::path::absolute(folder)?)
    }

    /// `jmlfuzz run PROGRAM -o out`, with one worker and the seed and the time of these options.
    pub fn run_command(&self, program: &Path) -> Result<Command> {
        let mut run = jmlfuzz::run_command(&self.binary()?, program, Path::new("out"));
        run.args(["-j", "1", "--seed", &self.seed.to_string()]);
        run.args(["--time", &format!("{}ms", self.time.as_millis())]);
        Ok(run)
    }
}
