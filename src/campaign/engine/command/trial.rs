//! Runs the variants of a command's failing input, for the shrinker and for `explain`.

use super::triage::Group;
use crate::command::{Ending, Run, Runner};
use crate::explain::{Judge, SampleOutcome};
use crate::input::{Input, Oracle};
use crate::interrupt;
use crate::sync::lock;
use anyhow::Result;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const MOST_RUNS_TO_SHRINK: usize = 3000;
const LONGEST_SHRINKING: Duration = Duration::from_mins(1);

const SAMPLES: usize = 200;
const LONGEST_SAMPLING: Duration = Duration::from_mins(2);

/// A short timeout is this many times as long as the longest run that has ended by itself.
const SHORT_TIMEOUT_FACTOR: u32 = 5;
const SHORTEST_TIMEOUT: Duration = Duration::from_millis(200);

/// Learns how long the command takes. Waiting for the whole of `--timeout` on each of many inputs
/// that hang would use up the campaign.
#[derive(Default)]
pub struct Stopwatch {
    longest_run: Mutex<Duration>,
}

impl Stopwatch {
    pub fn run(&self, runner: &Runner<'_>, text: &[u8], timeout: Duration) -> Result<Run> {
        let run = runner.run(text, timeout)?;
        if run.ending != Ending::OutOfTime {
            let mut longest = lock(&self.longest_run);
            *longest = run.took.max(*longest);
        }
        Ok(run)
    }

    pub fn short_timeout(&self, runner: &Runner<'_>) -> Duration {
        let timeout = SHORT_TIMEOUT_FACTOR * *lock(&self.longest_run);
        timeout.max(SHORTEST_TIMEOUT).min(runner.command.timeout)
    }
}

pub struct Trial<'a> {
    runner: &'a Runner<'a>,
    stopwatch: &'a Stopwatch,
    /// The failure that a variant should keep.
    group: &'a Group,
    runs: usize,
    started: Instant,
}

impl<'a> Trial<'a> {
    pub fn new(runner: &'a Runner<'a>, stopwatch: &'a Stopwatch, group: &'a Group) -> Self {
        Self { runner, stopwatch, group, runs: 0, started: Instant::now() }
    }

    fn outcome(&mut self, input: &Input) -> Result<SampleOutcome> {
        let (text, timeout) =
            (input.bytes().collect::<Vec<_>>(), self.stopwatch.short_timeout(self.runner));
        let run = self.stopwatch.run(self.runner, &text, timeout)?;
        self.runs += 1;
        Ok(match run.ending {
            ending if self.group.has(ending, &run.gist(&text)) => SampleOutcome::Same,
            Ending::Passed => SampleOutcome::Passed,
            Ending::Invalid | Ending::Interrupted | Ending::OutOfTime => SampleOutcome::Unknown,
            Ending::Status(_) | Ending::Signal(_) | Ending::OutOfMemory => SampleOutcome::Other,
        })
    }
}

impl Oracle for Trial<'_> {
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        for candidate in candidates {
            if Oracle::has_patience(self) && self.outcome(candidate)? == SampleOutcome::Same {
                return Ok(Some(candidate.clone()));
            }
        }
        Ok(None)
    }

    fn has_patience(&self) -> bool {
        self.runs < MOST_RUNS_TO_SHRINK
            && self.started.elapsed() < LONGEST_SHRINKING
            && !interrupt::requested()
    }
}

impl Judge for Trial<'_> {
    fn judge(&mut self, inputs: &[Input]) -> Result<Vec<SampleOutcome>> {
        inputs.iter().map(|input| self.outcome(input)).collect()
    }

    fn samples(&self) -> usize {
        SAMPLES
    }

    fn has_patience(&self) -> bool {
        self.started.elapsed() < LONGEST_SAMPLING && !interrupt::requested()
    }
}
