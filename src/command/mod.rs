//! Runs any program on one input, for `--command`, and compares the outputs of its failures.
//!
//! No shell ever sees the command line or the input, and no process outlives its run.

mod gist;
mod memory;
mod process;

pub use gist::{Gist, telling_lines};
pub use process::Runner;

use crate::error::setup_error;
use crate::finding::CommandFailure;
use anyhow::Result;
use std::fmt::Display;
use std::time::Duration;

/// In the command line, this stands for the file that holds the input.
pub const INPUT_MARK: &str = "@@";

pub struct Command {
    /// The program and its arguments. No shell sees them.
    pub words: Vec<String>,
    pub invalid_statuses: Vec<u8>,
    pub timeout: Duration,
    /// In bytes, for all the command's processes together.
    pub memory_limit: u64,
    /// The most words by which the outputs of one failure differ.
    pub max_distance: usize,
}

/// How a run ended. The `Debug` form goes into the ids of findings, so renaming a variant that is a
/// failure would orphan stored findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Passed,
    Invalid,
    /// Ctrl-C came first.
    Interrupted,
    Status(i32),
    Signal(i32),
    OutOfTime,
    OutOfMemory,
}

#[derive(Clone)]
pub struct Run {
    pub ending: Ending,
    /// The standard error, or if that is empty the standard output. A long output loses its middle.
    pub output: String,
    pub took: Duration,
}

impl Run {
    /// What a program has printed by the time that it is stopped says little, and is left out.
    pub fn gist(&self, input: &[u8]) -> Gist {
        let was_stopped = matches!(self.ending, Ending::OutOfTime | Ending::OutOfMemory);
        Gist::new(if was_stopped { "" } else { &self.output }, input)
    }
}

impl Command {
    pub fn line(&self) -> String {
        shell_words::join(&self.words).replace("'@@'", INPUT_MARK)
    }

    /// None if the ending is no failure.
    pub fn failure(&self, ending: Ending) -> Option<CommandFailure> {
        match ending {
            Ending::Passed | Ending::Invalid | Ending::Interrupted => None,
            Ending::Status(status) => Some(CommandFailure::Status(status)),
            Ending::Signal(signal) => Some(CommandFailure::Signal(signal)),
            Ending::OutOfTime => Some(CommandFailure::Hang { timeout: self.timeout }),
            Ending::OutOfMemory => {
                Some(CommandFailure::OutOfMemory { limit_bytes: self.memory_limit })
            }
        }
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
