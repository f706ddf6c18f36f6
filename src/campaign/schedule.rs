//! Which unit a worker searches next, and when the campaign is over.

use crate::java::MethodId;
use crate::project::Unit;
use crate::search::Search;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// A turn is worth about ten milliseconds; the first ones less, so that every unit starts soon.
const LONGEST_TURN: u64 = 10_000_000;

/// Without a limit, the campaign ends when all units together have gone this long without
/// progress: a second or two.
const QUIET_EFFORT: u64 = 2_000_000_000;
const LEAST_QUIET_EFFORT_PER_UNIT: u64 = 200_000_000;

/// A unit with a conjunct that has never held gets this much more before it is given up.
const STARVED_FACTOR: u64 = 2;

/// Pairs get this much more than single calls, since they check the contract of each call too.
const PAIRS_FACTOR: u64 = 4;

/// A unit gets one more worker at once for each such time that it has been searched, so that a
/// short run starts no JVMs in vain.
const TIME_PER_WORKER: Duration = Duration::from_millis(150);

/// Statistics and imports take their turn this often, and more rarely where there are many units.
const CHORES_PERIOD: Duration = Duration::from_secs(2);
const CHORES_PERIOD_PER_UNIT: Duration = Duration::from_millis(20);

/// How long a unit is worth a turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    Limit,
    Dry,
    /// Its given inputs have run.
    Replayed,
}

/// A unit's searches, and what they have done so far.
pub struct Slot<'a> {
    /// A search that never runs, from which the others are made.
    stem: Search<'a>,
    /// Those that no worker holds.
    pub idle: Vec<Search<'a>>,
    held: u32,
    /// The worker whose JVM has compiled its code.
    home: usize,
    pub tally: Tally,
    chores_done_at: Option<Instant>,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub runs: u64,
    pub effort: u64,
    pub effort_since_progress: u64,
    pub time: Duration,
    /// Whether its first inputs have all run. Before that, a second search would find them again.
    pub is_seeded: bool,
    /// Set once its class has turned out to be unusable.
    pub is_retired: bool,
    /// The methods for whose calls some class could not be loaded or initialised.
    pub unlinked: BTreeSet<MethodId>,
}

impl<'a> Slot<'a> {
    pub fn new(mut search: Search<'a>) -> Self {
        let (stem, tally) = (search.fork(), Tally::default());
        Self { stem, idle: vec![search], held: 0, home: 0, tally, chores_done_at: None }
    }

    pub fn unit(&self) -> &'a Unit {
        self.stem.unit
    }

    pub fn has_waiting_inputs(&self) -> bool {
        self.idle.iter().any(Search::has_waiting_inputs)
    }

    /// Lower goes first. A large class is owed an input for each target, however long loading it
    /// took. After that, a unit that keeps yielding gets up to four times the effort of a dry one,
    /// and sixteen times that of one which has long been dry.
    /// Another worker's unit must be well behind, since a JIT takes long to catch up.
    fn priority(&self, worker: usize) -> (bool, u64) {
        let Tally { runs, effort, effort_since_progress: idle, .. } = self.tally;
        let stale = idle.saturating_sub((4 * (effort - idle)).max(QUIET_EFFORT));
        let promised = u64::from(self.held) * LONGEST_TURN;
        let share = if self.unit().table.pairing.is_some() { PAIRS_FACTOR } else { 1 };
        let had = (effort + promised + 3 * idle + 12 * stale) / share;
        let handicap = if worker == self.home { 0 } else { had / 2 + 3 * LONGEST_TURN };
        (runs >= self.unit().table.subjects as u64, had + handicap)
    }

    fn is_dry(&self, units: usize) -> bool {
        let quiet = (QUIET_EFFORT / units as u64).max(LEAST_QUIET_EFFORT_PER_UNIT);
        let is_starved = self.idle.iter().any(Search::has_near_misses);
        let quiet = if is_starved { STARVED_FACTOR * quiet } else { quiet };
        // What took long to find suggests that more may take as long again.
        let Tally { effort, effort_since_progress: idle, .. } = self.tally;
        idle > quiet.max(effort - idle) && !self.has_waiting_inputs()
    }

    fn has_room(&self) -> bool {
        !self.idle.is_empty()
            || (self.tally.is_seeded && self.tally.time >= self.held * TIME_PER_WORKER)
    }
}

pub struct Turn<'a> {
    pub slot: usize,
    pub search: Search<'a>,
    /// In effort.
    pub length: u64,
    /// Whether it is time to write the unit's statistics, and to look for other nodes' finds.
    pub has_chores: bool,
}

pub enum Offer<'a> {
    Turn(Box<Turn<'a>>),
    /// Other workers have all that there is to do at the moment.
    Later,
    Done,
}

pub struct Pool<'a> {
    pub slots: Vec<Slot<'a>>,
    until: Until,
}

impl<'a> Pool<'a> {
    /// Neighbours share code, and so a worker.
    pub fn new(mut slots: Vec<Slot<'a>>, workers: usize, until: Until) -> Self {
        let units = slots.len();
        for (index, slot) in slots.iter_mut().enumerate() {
            slot.home = index * workers / units;
        }
        Self { slots, until }
    }

    pub fn take(&mut self, worker: usize) -> Offer<'a> {
        let (units, until) = (self.slots.len(), self.until);
        let is_worthwhile = |slot: &Slot<'_>| match until {
            _ if slot.tally.is_retired || !slot.has_room() => false,
            Until::Limit => true,
            Until::Dry => !slot.is_dry(units),
            Until::Replayed => slot.has_waiting_inputs(),
        };
        let worthwhile = self.slots.iter().enumerate().filter(|(_, slot)| is_worthwhile(slot));
        let Some((index, _)) = worthwhile.min_by_key(|(_, slot)| slot.priority(worker)) else {
            let is_busy = self.slots.iter().any(|slot| slot.held > 0);
            return if is_busy { Offer::Later } else { Offer::Done };
        };
        let slot = &mut self.slots[index];
        if slot.held == 0 {
            slot.home = worker;
        }
        slot.held += 1;
        slot.idle.sort_by_key(Search::has_waiting_inputs);
        let period = CHORES_PERIOD + CHORES_PERIOD_PER_UNIT * units as u32;
        let has_chores = slot.chores_done_at.is_none_or(|at| at.elapsed() >= period);
        if has_chores {
            slot.chores_done_at = Some(Instant::now());
        }
        Offer::Turn(Box::new(Turn {
            slot: index,
            search: slot.idle.pop().unwrap_or_else(|| slot.stem.fork()),
            length: slot.tally.effort.clamp(1, LONGEST_TURN),
            has_chores,
        }))
    }

    pub fn give_back(&mut self, turn: Turn<'a>) {
        let slot = &mut self.slots[turn.slot];
        slot.held -= 1;
        slot.idle.push(turn.search);
    }
}
