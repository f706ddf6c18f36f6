//! Any program as the target: one process for each input, and no coverage.

mod gist;
mod memory;
mod process;

pub use gist::{Gist, telling_lines};
pub use process::Runner;

use crate::error::setup_error;
use anyhow::Result;
use std::fmt::Display;
use std::time::Duration;

/// It stands for the file that holds the input.
pub const INPUT_MARK: &str = "@@";

pub struct Command {
    /// The program and its arguments. No shell sees them.
    pub words: Vec<String>,
    pub invalid_statuses: Vec<u8>,
    pub timeout: Duration,
    /// In bytes, for all its processes together.
    pub memory_limit: u64,
    /// The most words by which the outputs of one failure differ.
    pub max_distance: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Passed,
    Invalid,
    /// The user has ended the run.
    Interrupted,
    Status(i32),
    Signal(i32),
    OutOfTime,
    OutOfMemory,
}

#[derive(Clone)]
pub struct Run {
    pub ending: Ending,
    /// The standard error, or if that is empty the standard output. Only the ends of a long one.
    pub output: String,
    pub took: Duration,
}

impl Ending {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Invalid | Self::Interrupted)
    }
}

impl Command {
    pub fn line(&self) -> String {
        shell_words::join(&self.words).replace("'@@'", INPUT_MARK)
    }

    /// The options that decide what counts as a failure.
    pub fn checks(&self) -> String {
        format!("--command={} {:?} {}", self.line(), self.invalid_statuses, self.memory_limit)
    }

    pub fn check_program(&self) -> Result<()> {
        which::which(&self.words[0])
            .map(drop)
            .map_err(|_| self.cannot_start("no such program is executable"))
    }

    fn cannot_start(&self, reason: impl Display) -> anyhow::Error {
        setup_error(
            format!("cannot start {}: {reason}", self.words[0]),
            "--command takes a program on PATH, or its path, and its arguments; no shell reads it",
        )
    }
}
