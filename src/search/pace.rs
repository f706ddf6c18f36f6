//! How large the next batch is, how many steps its runs get, and how long its inputs may grow.

use super::Yield;
use crate::worker::Budget;

const SMALLEST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 8192;

/// Where inputs take many steps, most batches get this one, or little would be run.
const SHORT: Budget = Budget { steps_per_run: 1 << 12, ..Budget::FULL };

/// So many follow a costly batch, and more until they have had as much effort as that one.
const SHORT_BATCHES: u32 = 6;

const FIRST_REACH: usize = 8;

/// The reach doubles after this many batches without progress.
const BATCHES_PER_DOUBLING: u32 = 8;

pub struct Pace {
    batch_size: usize,
    short_batches_left: u32,
    short_effort_left: u64,
    reach: usize,
    max_len: usize,
    idle_batches: u32,
}

impl Pace {
    pub fn new(max_len: usize) -> Self {
        Self {
            batch_size: SMALLEST_BATCH,
            short_batches_left: 0,
            short_effort_left: 0,
            reach: FIRST_REACH.min(max_len),
            max_len,
            idle_batches: 0,
        }
    }

    pub fn batch_size(&self) -> usize {
        self.batch_size
    }

    pub fn budget(&self) -> Budget {
        if self.short_batches_left > 0 || self.short_effort_left > 0 { SHORT } else { Budget::FULL }
    }

    pub fn reach(&self) -> usize {
        self.reach
    }

    /// Whether a batch's average run would not have fitted the short budget.
    pub fn is_costly(steps: u64, executed: usize) -> bool {
        steps > executed as u64 * u64::from(SHORT.steps_per_run)
    }

    pub fn record(&mut self, sent: usize, gain: &Yield, is_costly: bool) {
        let (executed, is_progress) = (gain.runs as usize, gain.is_progress);
        let size = match (executed < sent, is_progress) {
            // Whatever did not fit the budget was made in vain.
            (true, _) => executed + executed / 2,
            // What was just learnt should be used soon.
            (false, true) => self.batch_size,
            (false, false) => 2 * self.batch_size,
        };
        self.batch_size = size.clamp(SMALLEST_BATCH, LARGEST_BATCH);

        if self.budget() == SHORT {
            self.short_batches_left = self.short_batches_left.saturating_sub(1);
            self.short_effort_left = self.short_effort_left.saturating_sub(gain.effort);
        } else if is_costly {
            (self.short_batches_left, self.short_effort_left) = (SHORT_BATCHES, gain.effort);
        }

        self.idle_batches = if is_progress { 0 } else { self.idle_batches + 1 };
        if self.idle_batches == BATCHES_PER_DOUBLING {
            self.idle_batches = 0;
            self.reach = (2 * self.reach).min(self.max_len);
        }
    }
}
