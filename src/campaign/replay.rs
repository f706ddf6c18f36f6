//! Runs chosen inputs again: to shrink a failure, and to see it in a fresh JVM.

use super::symptom::Symptom;
use crate::interrupt;
use crate::project::Project;
use crate::value::{Input, Menu, Oracle, shrink};
use crate::worker::{Batch, Budget, Failure, Mode, Outcome, Variant, Worker};
use anyhow::Result;
use std::time::Duration;

/// Shrinking is limited by work and not by time, so that a seed gives the same result anywhere.
const MOST_RUNS: usize = 200_000;
const MOST_STEPS: u64 = 1 << 30;

/// An input that costs a JVM also costs seconds, so only a few are tried.
const MOST_LOST_WORKERS: usize = 3;

/// An input that made only valid calls, and how it failed.
#[derive(Clone)]
pub struct Witness {
    pub input: Input,
    pub failure: Failure,
}

impl Witness {
    /// Drops the invalid calls, and those after the failure. None if no call had begun.
    pub fn new(input: &Input, made: &[usize], failure: &Failure) -> Option<Self> {
        let kept = &made[..made.partition_point(|&call| call <= failure.call)];
        let call = kept.len().checked_sub(1)?;
        Some(Self { input: input.keeping(kept), failure: Failure { call, ..failure.clone() } })
    }
}

pub struct Replayer<'a> {
    pub project: &'a Project,
    pub menu: &'a Menu,
    pub symptom: &'a Symptom,
}

impl Replayer<'_> {
    fn witness(&self, input: &Input, outcome: &Outcome) -> Option<Witness> {
        let mut failures = outcome.failures.iter();
        let failure = failures.find(|failure| {
            Symptom::of(self.project, self.menu, input, failure) == *self.symptom
        })?;
        Witness::new(input, &outcome.made, failure)
    }

    pub fn shrink(&self, worker: &mut Worker<'_>, witness: Witness) -> Result<Witness> {
        let input = witness.input.clone();
        let mut oracle = StillFails {
            replayer: self,
            worker,
            best: witness,
            runs: 0,
            steps: 0,
            lost_workers: 0,
        };
        shrink(self.menu, input, &mut oracle)?;
        Ok(oracle.best)
    }

    /// The same symptom in a fresh JVM, with the values of the failed clause.
    pub fn confirm(&self, input: &Input, patience: Duration) -> Result<Option<Witness>> {
        let outcome = self.run_fresh(input, Variant::Explaining, patience)?;
        Ok(self.witness(input, &outcome))
    }

    pub fn run_fresh(
        &self,
        input: &Input,
        variant: Variant,
        patience: Duration,
    ) -> Result<Outcome> {
        let mut worker = Worker::start(&self.project.image, variant, patience)?;
        let result = worker.run(
            &Batch::of(self.menu, std::slice::from_ref(input)),
            Mode::Judge,
            Budget::FULL,
            None,
        )?;
        Ok(result.outcomes.into_iter().next().unwrap_or_default())
    }
}

struct StillFails<'a, 'w> {
    replayer: &'a Replayer<'a>,
    worker: &'a mut Worker<'w>,
    best: Witness,
    runs: usize,
    steps: u64,
    lost_workers: usize,
}

impl Oracle for StillFails<'_, '_> {
    fn first_failing(&mut self, mut candidates: &[Input]) -> Result<Option<Input>> {
        while !candidates.is_empty() && self.has_patience() {
            let result = self.worker.run(
                &Batch::of(self.replayer.menu, candidates),
                Mode::Judge,
                Budget::FULL,
                None,
            )?;
            self.runs += result.executed;
            self.steps += result.steps;
            self.lost_workers += usize::from(result.is_lost);
            let mut outcomes = result.outcomes.iter();
            if let Some(found) = outcomes
                .find_map(|outcome| self.replayer.witness(&candidates[outcome.index], outcome))
            {
                self.best = found;
                return Ok(Some(self.best.input.clone()));
            }
            candidates = &candidates[result.executed.max(1)..];
        }
        Ok(None)
    }

    fn has_patience(&self) -> bool {
        self.runs < MOST_RUNS
            && self.steps < MOST_STEPS
            && self.lost_workers < MOST_LOST_WORKERS
            && !interrupt::requested()
    }
}
