//! The command line of the benchmarks that take the datasets.

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::family::{self, Family};
use super::program;
use crate::common::jmlfuzz;

#[derive(clap::Args)]
pub struct Options {
    /// A checkout of Java-JML: one folder for each verified program
    verified: Option<PathBuf>,

    /// A checkout of the mutants, or its folder that holds PROGRAM/bugN/
    mutants: Option<PathBuf>,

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

impl Options {
    /// The selected programs with their mutants, or None if no dataset is given.
    pub fn families(&self) -> Result<Option<Vec<Family>>> {
        let Some(verified) = &self.verified else { return Ok(None) };
        let mutants = self.mutants.as_deref().map(program::mutants).transpose()?;
        family::select(program::verified(verified)?, mutants.unwrap_or_default(), &self.only)
            .map(Some)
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
}
