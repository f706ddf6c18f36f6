//! A subject's *debut* is its first valid call. Until then it gets fresh tries of its own, since its
//! simplest input may need an object that some factory refuses, such as a date in month 0.

use crate::input::CallTable;
use crate::random::Draw;
use fastrand::Rng;

/// Debuts are urgent until a unit has gone this many runs without one, for each subject that waits.
const RUNS_PER_SUBJECT: u64 = 128;
const MOST_URGENT_RUNS: u64 = 1000;

/// One family in this many is a fresh try: while debuts are urgent, and afterwards. The other
/// families find out how to build the objects.
const URGENT_ODDS: usize = 2;
const PATIENT_ODDS: usize = 32;

pub struct Debuts {
    /// The subjects without a valid call, in ascending order.
    waiting: Vec<usize>,
    runs_since_last: u64,
    turns: usize,
}

impl Debuts {
    pub fn new(table: &CallTable) -> Self {
        let subjects =
            if table.is_driver() || table.pairing.is_some() { 0 } else { table.subjects };
        Self { waiting: (0..subjects).collect(), runs_since_last: 0, turns: 0 }
    }

    pub fn mark_called(&mut self, callable: usize) {
        if let Ok(at) = self.waiting.binary_search(&callable) {
            self.waiting.remove(at);
            self.runs_since_last = 0;
        }
    }

    pub fn count_runs(&mut self, runs: u64) {
        self.runs_since_last += runs;
    }

    pub fn are_urgent(&self) -> bool {
        self.runs_since_last < (RUNS_PER_SUBJECT * self.waiting.len() as u64).min(MOST_URGENT_RUNS)
    }

    /// The subject that the next family is to try, if it is for one. They take turns.
    pub fn choose(&mut self, rng: &mut Rng) -> Option<usize> {
        let odds = if self.are_urgent() { URGENT_ODDS } else { PATIENT_ODDS };
        (!self.waiting.is_empty() && rng.one_in(odds)).then(|| {
            self.turns += 1;
            self.waiting[self.turns % self.waiting.len()]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::samples::{EVERY_TYPE, table};

    #[test]
    fn only_uncalled_subjects_get_tries_and_a_hopeless_one_stops_being_urgent() {
        let (mut debuts, mut rng) = (Debuts::new(&table(&EVERY_TYPE, false)), Rng::with_seed(1));
        for subject in [0, 1, 3, 5] {
            debuts.mark_called(subject);
        }
        let tried: Vec<_> = (0..100).filter_map(|_| debuts.choose(&mut rng)).collect();
        assert!(tried.len() > 30 && tried.chunks_exact(2).all(|two| two == [4, 2]), "{tried:?}");
        debuts.count_runs(2 * RUNS_PER_SUBJECT);
        assert!(!debuts.are_urgent());
        debuts.mark_called(2);
        assert!(debuts.are_urgent());
        debuts.mark_called(4);
        assert!(!debuts.are_urgent() && (0..100).all(|_| debuts.choose(&mut rng).is_none()));
    }
}
