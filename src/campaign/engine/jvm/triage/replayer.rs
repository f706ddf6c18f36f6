//! Runs chosen inputs again: to shrink a failure, and to see it in a fresh JVM.

use super::witness::{Wanted, Witness};
use super::{Shrinking, Symptom, SymptomClass, arithmetic};
use crate::campaign::STALL;
use crate::input::{CallTable, Input, Oracle, Strings, Wish, shrink};
use crate::interrupt;
use crate::project::Project;
use crate::worker::{Batch, Budget, Failure, FailureKind, Mode, Outcome, Variant, Worker, Workers};
use anyhow::Result;
use std::time::{Duration, Instant};

/// Shrinking is limited by work and not by time, so that a seed gives the same result anywhere.
const MOST_RUNS: usize = 200_000;
const MOST_STEPS: u64 = 1 << 30;

/// Most inputs that overrun are merely slow, and not worth shrinking to the last digit.
const MOST_STEPS_FOR_SLOW: u64 = 1 << 26;

/// An input that was shrunk until it just overruns the full budget ends within this budget, if it is
/// only slow.
const GENEROUS: Budget = Budget { steps_per_run: 32 * Budget::FULL.steps_per_run, ..Budget::FULL };

/// The JDK counts no steps, though it may sleep or clear a gigabyte for each candidate. So the time
/// that steps cannot account for, even on a busy machine, is limited too.
const MOST_UNCOUNTED_TIME: Duration = Duration::from_secs(5);
const MOST_TIME_PER_BATCH: Duration = Duration::from_millis(25);
const MOST_NANOS_PER_STEP: u64 = 100;

/// Each candidate that ends its JVM costs seconds, so shrinking stops after a few of those.
const MOST_LOST_WORKERS: usize = 3;

/// Loading the classes for an input takes about as long as this many steps.
const STEPS_PER_LOADING: u64 = 1 << 20;

/// Runs inputs in search of one symptom.
pub struct Replayer<'a> {
    pub project: &'a Project,
    pub workers: Workers<'a>,
    pub table: &'a CallTable,
    pub symptom: &'a Symptom,
    /// `--timeout`, for runs in a fresh JVM.
    pub timeout: Duration,
    pub shrinking: Shrinking,
}

impl Replayer<'_> {
    /// Gets a worker ready to shrink an input that it has not run yet. Shrinking limits the time
    /// that its runs take, and would spend that on starting the JVM and loading the classes.
    pub fn warm_up(
        worker: &mut Worker<'_>,
        table: &CallTable,
        symptom: &Symptom,
        input: &Input,
    ) -> Result<()> {
        // The run of any other input is as costly as the loading, or loses the JVM again.
        if let SymptomClass::Violation(_) = symptom.class {
            worker.run_alone(table, input, Mode::Judge)?;
        }
        worker.wake()
    }

    pub fn shows_symptom(&self, input: &Input, failure: &Failure) -> bool {
        Symptom::of(self.project, self.table, input, failure) == *self.symptom
    }

    pub fn shrink(&self, worker: &mut Worker<'_>, witness: Witness) -> Result<Witness> {
        self.shrink_while(worker, witness, Mode::Judge, MOST_STEPS, &|input, failure| {
            self.shows_symptom(input, failure)
        })
    }

    /// Like [`Self::shrink`] with less work, for a failure whose every run is costly.
    pub fn shrink_roughly(&self, worker: &mut Worker<'_>, witness: Witness) -> Result<Witness> {
        self.shrink_while(worker, witness, Mode::Judge, MOST_STEPS_FOR_SLOW, &|input, failure| {
            self.shows_symptom(input, failure)
        })
    }

    /// Like [`Self::shrink`], with the classes loaded anew for each candidate. This is for a failure
    /// that depends on static state which a worker cannot restore.
    pub fn shrink_afresh(&self, worker: &mut Worker<'_>, witness: Witness) -> Result<Witness> {
        // Each candidate costs a loading, so less than the most work would hardly shrink at all.
        let thorough = Replayer { shrinking: Shrinking::THOROUGH, ..*self };
        thorough.shrink_while(worker, witness, Mode::Afresh, MOST_STEPS, &|input, failure| {
            self.shows_symptom(input, failure)
        })
    }

    /// Shrinks an input that ran out of steps. Also tells whether the shrunk input ends when it is
    /// given many more steps. An input that may be a hang is always shrunk thoroughly, since a large
    /// input can outlast the timeout in a loop that does end.
    pub fn shrink_overrun(
        &self,
        worker: &mut Worker<'_>,
        mut witness: Witness,
    ) -> Result<(Witness, bool)> {
        worker.wake()?;
        if self.shrinking != Shrinking::THOROUGH {
            if witness.failure.kind != FailureKind::Stalled {
                witness = self.shrink_roughly(worker, witness)?;
                if self.later_overrun(worker, &witness.input)?.is_none() {
                    return Ok((witness, true));
                }
            }
            // Shrinking could take longer than a short search did, only to end in the same note.
            let plain = self.run_fresh(&witness.input, Variant::Plain, self.timeout.min(STALL))?;
            if plain.failures.is_empty() {
                return Ok((witness, true));
            }
        }
        Replayer { shrinking: Shrinking::THOROUGH, ..*self }.shrink_fully(worker, witness)
    }

    fn shrink_fully(&self, worker: &mut Worker<'_>, witness: Witness) -> Result<(Witness, bool)> {
        let here = |input: &Input, failure: &Failure| self.shows_symptom(input, failure);
        let anywhere = |_: &Input, failure: &Failure| failure.kind.is_overrun();
        let mut shrunk = self.shrink_roughly(worker, witness)?;
        if shrunk.failure.kind == FailureKind::Stalled {
            return Ok((shrunk, false));
        }
        // A slow input is done with as soon as it ends, so the work grows in rounds.
        for most_steps in [MOST_STEPS_FOR_SLOW, MOST_STEPS / 4, MOST_STEPS] {
            let Some(later) = self.later_overrun(worker, &shrunk.input)? else {
                return Ok((shrunk, true));
            };
            // If with more steps the input overruns in another place, any place will do. The smallest
            // input that overruns while it fills an array may still be far too large for a quadratic
            // loop that follows, and that would be no hang.
            let is_wanted: Wanted<'_> = if here(&shrunk.input, &later) { &here } else { &anywhere };
            shrunk = self.shrink_while(worker, shrunk, Mode::Judge, most_steps, is_wanted)?;
        }
        let ends = self.later_overrun(worker, &shrunk.input)?.is_none();
        Ok((shrunk, ends))
    }

    /// Where an input overruns even the generous budget, if it does.
    fn later_overrun(&self, worker: &mut Worker<'_>, input: &Input) -> Result<Option<Failure>> {
        let result = worker.run(
            &Batch::of(self.table, std::slice::from_ref(input)),
            Mode::Judge,
            GENEROUS,
            None,
        )?;
        let mut failures = result.outcomes.into_iter().flat_map(|outcome| outcome.failures);
        Ok(failures.find(|failure| failure.kind.is_overrun()))
    }

    fn shrink_while(
        &self,
        worker: &mut Worker<'_>,
        witness: Witness,
        mode: Mode,
        most_steps: u64,
        is_wanted: Wanted<'_>,
    ) -> Result<Witness> {
        if self.shrinking == Shrinking::OFF {
            return Ok(witness);
        }
        let input = witness.input.clone();
        let mut oracle = StillFails {
            table: self.table,
            is_wanted,
            worker,
            mode,
            best: witness,
            granted: Vec::new(),
            runs: 0,
            steps_left: self.shrinking.of_steps(most_steps),
            time_left: self.shrinking.of_time(MOST_UNCOUNTED_TIME),
            lost_workers: 0,
        };
        shrink(self.table, input, &mut oracle)?;
        let StillFails { runs, steps_left, time_left, .. } = oracle;
        tracing::debug!(runs, steps_left, ?time_left, "shrinking has ended");
        Ok(oracle.best)
    }

    /// Looks for the symptom in a fresh JVM, which also records the values in the failed clause.
    /// Strings are tried as literals first and then as new objects, since `==` tells them apart.
    pub fn confirm(&self, input: &Input) -> Result<Option<Witness>> {
        match self.confirm_with(input, Strings::Literals)? {
            None if self.table.printer().has_strings(input) => {
                self.confirm_with(input, Strings::Fresh)
            }
            seen => Ok(seen),
        }
    }

    pub fn confirm_with(&self, input: &Input, strings: Strings) -> Result<Option<Witness>> {
        let mut worker = self.workers.start(Variant::Explaining(strings), self.timeout)?;
        let mut outcome = worker.run_alone(self.table, input, Mode::Judge)?;
        if outcome.failures.iter().any(|failure| failure.kind == FailureKind::Linkage) {
            worker = self.workers.start(Variant::ExplainingApart(strings), self.timeout)?;
            outcome = worker.run_alone(self.table, input, Mode::Judge)?;
        }
        let is_wanted = |input: &Input, failure: &Failure| self.shows_symptom(input, failure);
        let Some(witness) = Witness::find(self.table, input, &outcome, &is_wanted) else {
            return Ok(None);
        };
        let remarks = arithmetic::remarks(self, &mut worker, &witness)?;
        Ok(Some(Witness { strings, remarks, ..witness }))
    }

    pub fn run_fresh(
        &self,
        input: &Input,
        variant: Variant,
        patience: Duration,
    ) -> Result<Outcome> {
        self.workers.start(variant, patience)?.run_alone(self.table, input, Mode::Judge)
    }
}

struct StillFails<'a, 'w> {
    table: &'a CallTable,
    is_wanted: Wanted<'a>,
    worker: &'a mut Worker<'w>,
    mode: Mode,
    best: Witness,
    granted: Vec<Input>,
    runs: usize,
    steps_left: u64,
    time_left: Duration,
    lost_workers: usize,
}

impl Oracle for StillFails<'_, '_> {
    fn first_accepted(&mut self, mut candidates: &[Input]) -> Result<Option<Input>> {
        let (at_once, overhead) =
            if self.mode == Mode::Afresh { (1, STEPS_PER_LOADING) } else { (usize::MAX, 0) };
        self.granted.clear();
        while !candidates.is_empty() && self.has_patience() {
            let started = Instant::now();
            let result = self.worker.run_inputs(
                self.table,
                &Batch::of(self.table, &candidates[..at_once.min(candidates.len())]),
                self.mode,
                Budget::FULL,
                Some(started + self.time_left),
            )?;
            if !result.is_lost {
                let counted = Duration::from_nanos((result.steps + overhead) * MOST_NANOS_PER_STEP);
                let uncounted = started.elapsed().saturating_sub(counted + MOST_TIME_PER_BATCH);
                self.time_left = self.time_left.saturating_sub(uncounted);
            }
            self.runs += result.executed;
            self.steps_left = self.steps_left.saturating_sub(result.steps + overhead);
            self.lost_workers += usize::from(result.is_lost);
            let mut outcomes = result.outcomes.iter();
            if let Some(found) = outcomes.find_map(|outcome| {
                Witness::find(self.table, &candidates[outcome.index], outcome, self.is_wanted)
            }) {
                self.best = found;
                return Ok(Some(self.best.input.clone()));
            }
            self.granted.extend(result.outcomes.iter().filter_map(|outcome| {
                Wish::grant_all(&outcome.wishes, self.table, &candidates[outcome.index])
            }));
            candidates = &candidates[result.executed.max(1)..];
        }
        Ok(None)
    }

    fn take_granted(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.granted)
    }

    fn has_patience(&self) -> bool {
        self.runs < MOST_RUNS
            && self.steps_left > 0
            && !self.time_left.is_zero()
            && self.lost_workers < MOST_LOST_WORKERS
            && !interrupt::requested()
    }
}
