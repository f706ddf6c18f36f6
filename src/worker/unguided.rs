//! Probes can make a dependency's tight loop ten times as slow. An input that the watchdog has cut
//! off therefore gets a second try in an *unguided* JVM, whose dependencies have no probes. This
//! decides, for each unit, when such tries are worth their time.

use crate::interrupt;
use std::collections::HashMap;

/// One input that needs a second try says little about the others.
const LEAST_RESCUES: usize = 2;

#[derive(Default)]
pub struct SecondTries {
    by_unit: HashMap<usize, Tally>,
}

#[derive(Default)]
struct Tally {
    runs: usize,
    /// The runs that ended only in their second try.
    rescued: usize,
    /// Whether a second try has been in vain. Each further hang would then cost twice the time.
    is_hopeless: bool,
}

impl SecondTries {
    /// Whether half of the unit's runs need a second try, so that all should go there at once.
    pub fn is_better_unguided(&self, unit: usize) -> bool {
        let is_heavy = |it: &Tally| it.rescued >= LEAST_RESCUES && 2 * it.rescued >= it.runs;
        self.by_unit.get(&unit).is_some_and(is_heavy)
    }

    /// Counts runs with probes, and tells whether one of them may have a second try.
    pub fn count_runs(&mut self, unit: usize, runs: usize) -> bool {
        let tally = self.by_unit.entry(unit).or_default();
        tally.runs += runs;
        !tally.is_hopeless && !interrupt::requested()
    }

    pub fn count_try(&mut self, unit: usize, has_ended: bool) {
        let tally = self.by_unit.entry(unit).or_default();
        tally.is_hopeless = !has_ended;
        tally.rescued += usize::from(has_ended);
    }
}
