//! The command line of the benchmarks that take the datasets.

use std::path::PathBuf;

use anyhow::Result;

use super::family::{self, Family};
use super::program;
use crate::common::options::RunOptions;

#[derive(clap::Args)]
pub struct Options {
    /// A checkout of Java-JML: one folder for each verified program
    verified: Option<PathBuf>,

    /// A checkout of the mutants, or its folder that holds PROGRAM/bugN/
    mutants: Option<PathBuf>,

    #[command(flatten)]
    pub run: RunOptions,
}

impl Options {
    /// The selected programs with their mutants, or None if no dataset is given.
    pub fn families(&self) -> Result<Option<Vec<Family>>> {
        let Some(verified) = &self.verified else { return Ok(None) };
        let mutants = self.mutants.as_deref().map(program::mutants).transpose()?;
        family::select(program::verified(verified)?, mutants.unwrap_or_default(), &self.run.only)
            .map(Some)
    }
}
