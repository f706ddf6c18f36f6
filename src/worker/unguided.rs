//! Probes can make a dependency's tight loop ten times as slow. An input that the watchdog has cut
//! off therefore gets a second try, in a JVM whose dependencies have none.

use super::{Batch, BatchResult, Budget, Mode, Variant, Worker};
use crate::interrupt;
use crate::jvm::Jvm;
use anyhow::Result;
use std::collections::HashMap;
use std::time::Instant;

/// One input that needs a second try says little about the others.
const LEAST_RESCUES: usize = 2;

#[derive(Default)]
pub struct Unguided {
    /// Started when it is first needed. It shares the memory with the usual JVM, and they take turns.
    pub(super) jvm: Option<Jvm>,
    by_unit: HashMap<usize, Record>,
}

#[derive(Default)]
struct Record {
    runs: usize,
    /// Those that ended only in the second try.
    rescued: usize,
    /// Whether a second try has been in vain. Each further hang would then cost twice the time.
    is_hopeless: bool,
}

impl Record {
    /// Whether the unit is better off without probes in its dependencies.
    fn is_heavy(&self) -> bool {
        self.rescued >= LEAST_RESCUES && 2 * self.rescued >= self.runs
    }
}

impl Worker<'_> {
    pub(super) fn run_with_second_try(
        &mut self,
        batch: &Batch,
        mode: Mode,
        budget: Budget,
        stop_at: Option<Instant>,
    ) -> Result<BatchResult> {
        if self.unguided.by_unit.get(&batch.unit).is_some_and(Record::is_heavy) {
            return self.run_unguided(batch, mode, budget, stop_at);
        }
        let mut result = self.run_once(batch, mode, budget, stop_at)?;
        if self.variant != Variant::Checked || self.memory.loadings() == 0 {
            return Ok(result);
        }
        let record = self.unguided.by_unit.entry(batch.unit).or_default();
        record.runs += result.executed;
        let may_try = !record.is_hopeless && !interrupt::requested();
        let Some(place) = self.cut_off(&result).filter(|_| may_try) else { return Ok(result) };
        let index = result.outcomes[place].index;
        let mut again = self.run_unguided(&batch.only(index), mode, budget, None)?;
        let is_rescued = self.cut_off(&again).is_none() && !again.is_lost;
        let record = self.unguided.by_unit.entry(batch.unit).or_default();
        record.is_hopeless = !is_rescued;
        record.rescued += usize::from(is_rescued);
        if record.is_heavy() {
            let executable = self.workers.executable;
            executable.dependencies.give_up_on(&executable.callables[batch.first_callable()].owner);
        }
        if is_rescued {
            for outcome in &mut again.outcomes {
                outcome.index = index;
            }
            result.outcomes.splice(place..=place, again.outcomes);
        }
        Ok(result)
    }

    /// The place among the outcomes of an input that has failed because the watchdog gave it up.
    fn cut_off(&self, result: &BatchResult) -> Option<usize> {
        let abandoned = self.memory.abandoned()?;
        result.outcomes.iter().position(|outcome| {
            let mut kinds = outcome.failures.iter().map(|failure| failure.kind);
            outcome.index == abandoned
                && kinds.any(|kind| kind.is_overrun() || kind.is_exhaustion())
        })
    }

    fn run_unguided(
        &mut self,
        batch: &Batch,
        mode: Mode,
        budget: Budget,
        stop_at: Option<Instant>,
    ) -> Result<BatchResult> {
        std::mem::swap(&mut self.jvm, &mut self.unguided.jvm);
        self.variant = Variant::Unguided;
        let result = self.run_once(batch, mode, budget, stop_at);
        self.variant = Variant::Checked;
        std::mem::swap(&mut self.jvm, &mut self.unguided.jvm);
        result
    }
}
