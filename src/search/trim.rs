//! Cuts a new input down to the calls, elements or bytes that made it new. The rest would slow all
//! its offspring, and draw most of their mutations.

use super::effort;
use crate::input::{CallTable, Input, Oracle, Wish, trim, trim_bytes};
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

/// What made an input new.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Novelty {
    Code,
    /// Only hit counts, or only code that is out of focus.
    Minor,
    /// Code that a walk has reached. How often it did so does not matter.
    OfWalk,
}

/// The worker must hold feedback that still lacks the outcome's features.
pub fn trimmed(
    worker: &mut Worker<'_>,
    table: &CallTable,
    input: Input,
    Outcome { features, steps, .. }: &Outcome,
    novelty: Novelty,
) -> Result<Trimmed> {
    let most_effort = if novelty == Novelty::Minor { MOST_EFFORT_FOR_COUNTS } else { MOST_EFFORT };
    let allowed = (LEEWAY * steps).clamp(LEAST_STEPS, Budget::FULL.steps_per_run.into());
    let budget = Budget { steps_per_run: allowed as u32, ..Budget::FULL };
    let mut oracle = StillCovers {
        worker,
        table,
        features,
        minds_counts: novelty != Novelty::OfWalk,
        keeps_difference: input.has_difference(),
        budget,
        granted: Vec::new(),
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
    minds_counts: bool,
    /// Whether a pair's sides must still differ. Equal sides would cover the same, but few
    /// mutations make them differ usefully again.
    keeps_difference: bool,
    budget: Budget,
    granted: Vec<Input>,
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
        let granted = result.outcomes.iter().filter_map(|outcome| {
            Wish::grant_all(&outcome.wishes, self.table, &candidates[outcome.index])
        });
        self.granted = granted.collect();
        // Without its counts, a counter's entry for runs that ended well is as good as its other one.
        let is_as_good = |own: &(usize, u8), wanted: &(usize, u8)| {
            own == wanted || (!self.minds_counts && [wanted.0, wanted.0 & !1].contains(&own.0))
        };
        let covering = result.outcomes.iter().find(|Outcome { features, .. }| {
            self.features.iter().all(|wanted| features.iter().any(|own| is_as_good(own, wanted)))
        });
        Ok(covering.map(|outcome| {
            self.steps = Some(outcome.steps);
            self.table.pruner().keeping(&candidates[outcome.index], &outcome.made)
        }))
    }

    fn take_granted(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.granted)
    }

    fn has_patience(&self) -> bool {
        self.effort < self.most_effort
    }
}
