//! How much of the effort goes to walks. They make by far the most calls, but only the other styles
//! bring new values and objects. So walks get most of the time once the others find nothing more,
//! and until then by what they find for their effort.

use crate::input::CallTable;

/// The share of walks while only the other styles find anything. Reshaping has 12.
const LEAST_SHARE: f64 = 2.0;

/// Their share once nothing is found, if the subjects take only scalars, and if each takes more. A walk
/// never resizes a string or an array.
const MOST_SHARE_FOR_SCALARS: f64 = 120.0;
const MOST_SHARE_FOR_SEQUENCES: f64 = 18.0;

/// The past counts half whenever the effort has grown by this part, or by the least half-life.
const PARTS_PER_HALF_LIFE: u64 = 4;
const LEAST_HALF_LIFE: u64 = 10_000_000;

/// The recent inputs that reached new code, and the effort that they took.
#[derive(Clone, Copy, Default)]
struct Recent {
    found: f64,
    effort: f64,
}

#[derive(Default)]
pub struct Discoveries {
    most_share: f64,
    by_walks: Recent,
    by_others: Recent,
    effort: u64,
    halved_at: u64,
}

impl Discoveries {
    /// A walk counts as one run, so with the larger share a number of runs would take many times as long.
    pub fn new(table: &CallTable, counts_runs: bool) -> Self {
        let most = |subject| {
            if table.takes_only_scalars(subject) && !counts_runs {
                MOST_SHARE_FOR_SCALARS
            } else {
                MOST_SHARE_FOR_SEQUENCES
            }
        };
        // The harmonic mean, so that the other styles get their time for each subject that needs it.
        let inverses: f64 = (0..table.subjects).map(|subject| 1.0 / most(subject)).sum();
        Self { most_share: table.subjects as f64 / inverses, ..Self::default() }
    }

    pub fn record(&mut self, is_walking: bool, found: usize, effort: u64) {
        let recent = if is_walking { &mut self.by_walks } else { &mut self.by_others };
        recent.found += found as f64;
        recent.effort += effort as f64;
        self.effort += effort;
        let half_life = (self.halved_at / PARTS_PER_HALF_LIFE).max(LEAST_HALF_LIFE);
        if self.effort >= self.halved_at + half_life {
            self.halved_at = self.effort;
            for recent in [&mut self.by_walks, &mut self.by_others] {
                *recent = Recent { found: recent.found / 2.0, effort: recent.effort / 2.0 };
            }
        }
    }

    pub fn share_of_walks(&self) -> u64 {
        let [walks, others] =
            [self.by_walks, self.by_others].map(|recent| recent.found / recent.effort.max(1.0));
        let lead_of_others = if others > walks { 1.0 - walks / others } else { 0.0 };
        let weight = lead_of_others * self.by_others.found.min(1.0);
        (self.most_share * (LEAST_SHARE / self.most_share).powf(weight)).round() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOST_SHARE: f64 = 40.0;

    #[test]
    fn walks_get_the_time_that_the_other_styles_do_not_use_better() {
        let share_after = |batches: &[(usize, usize)]| {
            let mut discoveries = Discoveries { most_share: MOST_SHARE, ..Discoveries::default() };
            for &(by_walks, by_others) in batches {
                discoveries.record(true, by_walks, LEAST_HALF_LIFE / 2);
                discoveries.record(false, by_others, LEAST_HALF_LIFE / 2);
            }
            discoveries.share_of_walks() as f64
        };
        assert!(share_after(&[(0, 9); 40]) <= LEAST_SHARE);
        assert!(share_after(&[(9, 9); 40]) >= MOST_SHARE);
        assert!(share_after(&[&[(0, 9); 4][..], &[(0, 0); 40]].concat()) >= MOST_SHARE - 1.0);
    }
}
