//! Concolic solving for a unit whose search has stalled: it records the paths of some inputs in a
//! JVM of its own, and asks for inputs that leave them where no run has.
//!
//! `sitting` does the work. `agenda` says what comes next, `credit` whether there is time for it, and
//! `asking` which solver is asked. `outcomes` keeps what was tried, for the report.
//!
//! Invariant: an answer is only an input for the search, which runs and judges it like any other.

mod agenda;
mod asking;
mod credit;
mod outcomes;
mod sitting;

use super::schedule::Tally;
use crate::campaign::meter::Meter;
use crate::campaign::{Results, Settings};
use crate::search::Search;
use crate::solver::Z3;
use crate::sync::lock;
use crate::worker::{Worker, Workers};
use agenda::Agenda;
use credit::{Credit, Stall};
use fastrand::Rng;
use outcomes::Outcomes;
use rustc_hash::{FxHashMap, FxHashSet};
use sitting::Sitting;
use std::sync::Mutex;
use std::time::Duration;

/// A unit has stalled once it has gone without a new branch for this long.
const LEAST_FRUITLESS_EFFORT: u64 = 50_000_000;

pub struct Concolic<'a> {
    workers: Workers<'a>,
    z3: Option<Z3>,
    is_wanted: bool,
    /// False if a seed must repeat the run. Costs are then counted in effort, and not by the clock.
    reads_clock: bool,
    credit: Mutex<Credit>,
    /// One lane at a time solves.
    desk: Mutex<Desk<'a>>,
}

struct Desk<'a> {
    recorder: Option<Worker<'a>>,
    /// By the name of the unit.
    agendas: FxHashMap<&'a str, Agenda>,
    /// The fingerprints of the questions that were asked.
    asked: FxHashSet<u64>,
    outcomes: Outcomes,
    rng: Rng,
}

impl<'a> Concolic<'a> {
    pub fn new(workers: Workers<'a>, settings: &Settings) -> Self {
        let is_wanted = settings.uses_solver && !settings.only_replays;
        let desk = Desk {
            recorder: None,
            agendas: FxHashMap::default(),
            asked: FxHashSet::default(),
            outcomes: Outcomes::default(),
            rng: Rng::with_seed(settings.seed),
        };
        Self {
            workers,
            z3: is_wanted.then(Z3::find).flatten(),
            is_wanted,
            reads_clock: settings.runs.is_none(),
            credit: Mutex::default(),
            desk: desk.into(),
        }
    }

    /// For a batch that has just been added to its unit's tally.
    pub fn earn(&self, tally: &Tally, effort: u64, elapsed: Duration) {
        let long = LEAST_FRUITLESS_EFFORT.max(self.cost(tally.effort, tally.time) / 2);
        let stall = if self.cost(tally.effort_since_progress, tally.time_since_progress) >= long {
            Stall::Full
        } else if self.fruitless(tally) >= long {
            Stall::OfBranches
        } else {
            Stall::None
        };
        lock(&self.credit).earn(self.cost(effort, elapsed), stall);
    }

    /// What a unit has taken since its last new branch.
    fn fruitless(&self, tally: &Tally) -> u64 {
        let (effort, time) = tally.at_last_entry;
        self.cost(tally.effort - effort, tally.time.saturating_sub(time))
    }

    fn cost(&self, effort: u64, elapsed: Duration) -> u64 {
        if self.reads_clock { elapsed.as_nanos() as u64 } else { effort }
    }

    /// Works for a unit until the search has a new input to run, or the credit is used up.
    pub fn attempt(&self, search: &mut Search<'a>, tally: &Tally, meter: &Meter<'_>) {
        // A text from a grammar would not stay one.
        if !self.is_wanted || search.has_waiting_inputs() || search.unit.table.has_grammar {
            return;
        }
        let Ok(mut desk) = self.desk.try_lock() else { return };
        let (name, desk) = (search.unit.name.as_str(), &mut *desk);
        let follows_up = desk.agendas.get(name).is_some_and(|it| !it.proposals.is_empty());
        if self.fruitless(tally) < LEAST_FRUITLESS_EFFORT && !follows_up {
            return;
        }
        let agenda = desk.agendas.remove(name).unwrap_or_default();
        let mut sitting = Sitting { concolic: self, desk, agenda, search, meter };
        sitting.hold(tally.effort);
        let Sitting { agenda, .. } = sitting;
        desk.agendas.insert(name, agenda);
    }

    /// Says for each line with a missed branch what was tried, and notes if Z3 could help.
    pub fn complete(&self, results: &mut Results, searches: &[&Search<'_>]) {
        let desk = &mut *lock(&self.desk);
        desk.recorder = None;
        desk.outcomes.complete(results, searches, self.is_wanted);
    }
}
