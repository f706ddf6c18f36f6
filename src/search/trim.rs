//! Cuts a new input down to the calls, elements or bytes that made it new. Idle ones would slow all its offspring,
//! and draw most of their changes.

use crate::input::{CallTable, Input, Oracle, trim};
use crate::worker::{Batch, Budget, Mode, Outcome, Worker};
use anyhow::Result;

/// The work that one input's trimming may take, in steps; less if only its hit counts are new.
const MOST_EFFORT: u64 = 2_000_000;
const MOST_EFFORT_FOR_COUNTS: u64 = 200_000;

/// Without one of its calls a sequence may run far longer, and is then no gain. It gets this many
/// times the steps of the whole.
const LEEWAY: u64 = 4;
const LEAST_STEPS: u64 = 1 << 12;

const MOST_PIECES: usize = 16;

pub struct Trimmed {
    pub input: Input,
    /// What its run takes, if it has changed.
    pub steps: Option<u64>,
    pub effort: u64,
}

/// The worker must hold feedback that lacks the features.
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

/// Drops each half that is not needed, then each quarter, and so on.
fn trim_bytes(input: &Input, oracle: &mut impl Oracle) -> Result<Input> {
    let mut bytes: Vec<_> = input.bytes().collect();
    let mut size = bytes.len();
    while size > 1 && size * MOST_PIECES > bytes.len() {
        size = size.div_ceil(2);
        for start in (0..bytes.len()).step_by(size).rev() {
            let rest = [&bytes[..start], bytes.get(start + size..).unwrap_or_default()].concat();
            if oracle.has_patience() && oracle.first_failing(&[Input::of_bytes(&rest)])?.is_some() {
                bytes = rest;
            }
        }
    }
    Ok(Input::of_bytes(&bytes))
}

struct StillCovers<'a, 'w> {
    worker: &'a mut Worker<'w>,
    table: &'a CallTable,
    features: &'a [(usize, u8)],
    /// Equal sides would cover the same, but few changes make a pair of them again.
    keeps_difference: bool,
    budget: Budget,
    steps: Option<u64>,
    effort: u64,
    most_effort: u64,
}

impl Oracle for StillCovers<'_, '_> {
    fn first_failing(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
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
        self.effort +=
            if result.is_lost { MOST_EFFORT } else { result.steps + super::EFFORT_PER_BATCH };
        self.effort += batch.bytes().len() as u64;
        let covering = result
            .outcomes
            .iter()
            .find(|outcome| self.features.iter().all(|feature| outcome.features.contains(feature)));
        Ok(covering.map(|outcome| {
            self.steps = Some(outcome.steps);
            self.table.keeping(&candidates[outcome.index], &outcome.made)
        }))
    }

    fn has_patience(&self) -> bool {
        self.effort < self.most_effort
    }
}
