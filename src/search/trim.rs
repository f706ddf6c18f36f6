//! Cuts a new input down to the calls, elements or bytes that made it new. The rest would slow all
//! its offspring, and draw most of their mutations.

use super::effort;
use crate::input::{CallTable, Input, Oracle, trim, trim_bytes};
use crate::worker::{Batch, Budget, Mode, Outcome, Worker};
use anyhow::Result;

/// The effort that trimming one input may take, and the same if only its hit counts are new.
const MOST_EFFORT: u64 = 2_000_000;
const MOST_EFFORT_FOR_COUNTS: u64 = 200_000;

/// A candidate gets this many times the steps of the whole input. Without one of its calls a
/// sequence may run far longer, and is then no gain.
const LEEWAY: u64 = 4;
const LEAST_STEPS: u64 = 1 << 12;

pub struct Trimmed {
    pub input: Input,
    /// The steps of the trimmed input's run. None if nothing was trimmed.
    pub steps: Option<u64>,
    pub effort: u64,
}

/// The worker must hold feedback that still lacks the outcome's features.
pub fn trimmed(
    worker: &mut Worker<'_>,
    table: &CallTable,
    input: Input,
    Outcome { features, steps, .. }: &Outcome,
    only_counts: bool,
) -> Result<Trimmed> {
    let most_effort = if only_counts { MOST_EFFORT_FOR_COUNTS } else { MOST_EFFORT };
    let allowed = (LEEWAY * steps).clamp(LEAST_STEPS, Budget::FULL.steps_per_run.into());
    let budget = Budget { steps_per_run: allowed as u32, ..Budget::FULL };
    let mut oracle = StillCovers {
        worker,
        table,
        features,
        keeps_difference: input.has_difference(),
        budget,
        steps: None,
        effort: 0,
        most_effort,
    };
    let input = if table.takes_any_bytes() {
        trim_bytes(&input, &mut oracle)?
    } else {
        trim(table, input, &mut oracle)?
    };
    Ok(Trimmed { input, steps: oracle.steps, effort: oracle.effort })
}

/// Accepts the candidates that reach all of some features.
struct StillCovers<'a, 'w> {
    worker: &'a mut Worker<'w>,
    table: &'a CallTable,
    features: &'a [(usize, u8)],
    /// Whether a pair's sides must still differ. Equal sides would cover the same, but few
    /// mutations make them differ usefully again.
    keeps_difference: bool,
    budget: Budget,
    steps: Option<u64>,
    effort: u64,
    most_effort: u64,
}

impl Oracle for StillCovers<'_, '_> {
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        let differing: Vec<_>;
        let candidates = if self.keeps_difference {
            differing = candidates.iter().filter(|it| it.has_difference()).cloned().collect();
            &differing
        } else {
            candidates
        };
        if candidates.is_empty() {
            return Ok(None);
        }
        let batch = Batch::of(self.table, candidates);
        let result = self.worker.run(&batch, Mode::Measure, self.budget, None)?;
        self.effort += if result.is_lost { MOST_EFFORT } else { result.steps + effort::PER_BATCH };
        self.effort += batch.bytes().len() as u64;
        let covering = result
            .outcomes
            .iter()
            .find(|outcome| self.features.iter().all(|feature| outcome.features.contains(feature)));
        Ok(covering.map(|outcome| {
            self.steps = Some(outcome.steps);
            self.table.pruner().keeping(&candidates[outcome.index], &outcome.made)
        }))
    }

    fn has_patience(&self) -> bool {
        self.effort < self.most_effort
    }
}
