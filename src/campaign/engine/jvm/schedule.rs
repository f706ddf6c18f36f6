//! Which unit a lane searches next, and when no unit is worth more search.
//!
//! The currency is *effort*: steps of the program, about a nanosecond each. Unlike time it is the same
//! on every machine, so with `--runs` and one worker a seed repeats a run.

use crate::campaign::Settings;
use crate::java::MethodId;
use crate::project::Unit;
use crate::search::Search;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};
use tracing::{debug, trace};

/// The effort of a turn: about ten milliseconds. A unit's first turns are shorter, so that every unit
/// starts soon.
const LONGEST_TURN: u64 = 10_000_000;

/// Without a limit, a unit is *dry* and gets no more turns once it has spent its share of this effort
/// without progress. For all units together that is a second or two.
const QUIET_EFFORT: u64 = 2_000_000_000;
const LEAST_QUIET_EFFORT_PER_UNIT: u64 = 200_000_000;

/// A unit with a conjunct that has never held gets this many times the effort before it is dry.
const STARVED_FACTOR: u64 = 2;

/// A unit of pairs gets this many times the effort, since it also checks the contract of each call.
const PAIRS_FACTOR: u64 = 4;

/// A unit that reaches no change is charged this many times its effort.
const ASIDE_FACTOR: u64 = 32;
/// A unit may have one more worker at once for each 150 ms that it has been searched. So a short run
/// starts no JVMs in vain.
const TIME_PER_WORKER: Duration = Duration::from_millis(150);

/// A unit's statistics are written, and other nodes' inputs imported, this often. That is
/// rarer where there are many units.
const CHORES_PERIOD: Duration = Duration::from_secs(2);
const CHORES_PERIOD_PER_UNIT: Duration = Duration::from_millis(20);

/// Until when a unit gets turns.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    Limit,
    Dry,
    /// Until the inputs that it was given have run.
    Replayed,
}

/// One unit in the schedule. It has a search for each lane that has ever worked on it at once.
pub struct Slot<'a> {
    /// A search that never runs, from which the others are forked.
    prototype: Search<'a>,
    /// The searches that no lane holds.
    pub idle: Vec<Search<'a>>,
    /// How many lanes are searching the unit now.
    lanes_at_work: u32,
    /// The lane whose JVM has compiled the unit's code.
    home: usize,
    pub tally: Tally,
    chores_done_at: Option<Instant>,
}

/// What a unit's searches have done so far.
#[derive(Clone, Default)]
pub struct Tally {
    pub runs: u64,
    pub effort: u64,
    pub effort_since_progress: u64,
    pub time: Duration,
    pub time_since_progress: Duration,
    /// How many entries of the coverage map have been hit, and the effort and time at the latest.
    pub entries_seen: usize,
    pub at_last_entry: (u64, Duration),
    /// Whether the unit's first inputs have all run. Before that, a second search would only find
    /// their coverage again.
    pub is_seeded: bool,
    /// Set once the unit's class has turned out to be unusable.
    pub is_retired: bool,
    /// The methods for whose calls some class could not be loaded or initialised.
    pub unlinked: BTreeSet<MethodId>,
}

impl<'a> Slot<'a> {
    pub fn new(mut search: Search<'a>) -> Self {
        let (prototype, tally) = (search.fork(), Tally::default());
        Self {
            prototype,
            idle: vec![search],
            lanes_at_work: 0,
            home: 0,
            tally,
            chores_done_at: None,
        }
    }

    pub fn unit(&self) -> &'a Unit {
        self.prototype.unit
    }

    pub fn has_waiting_inputs(&self) -> bool {
        self.idle.iter().any(Search::has_waiting_inputs)
    }

    /// The unit with the lowest value goes next.
    ///
    /// However long its classes took to load, a unit comes first until it has had a run for each
    /// target, and next while some target has had no valid call and few tries.
    /// After that, a unit that keeps reaching new branches gets up to 4 times the effort of one
    /// that has stopped, and 16 times that of one that stopped long ago. Another lane's unit must be
    /// well behind, since this lane's JIT would have to compile its code anew.
    fn priority(&self, lane: usize) -> (bool, bool, u64) {
        let Tally { runs, effort, effort_since_progress: fruitless, .. } = self.tally;
        let stale = fruitless.saturating_sub((4 * (effort - fruitless)).max(QUIET_EFFORT));
        let promised = u64::from(self.lanes_at_work) * LONGEST_TURN;
        let share = if self.unit().table.pairing.is_some() { PAIRS_FACTOR } else { 1 };
        // Fruitless effort counts 1 + 3 times, and the stale part of it 1 + 3 + 12 times.
        let charged = (effort + promised + 3 * fruitless + 12 * stale) / share;
        let handicap = if lane == self.home { 0 } else { charged / 2 + 3 * LONGEST_TURN };
        if self.unit().is_aside {
            return (true, true, ASIDE_FACTOR * charged + handicap);
        }
        let has_debuts = self.idle.iter().any(Search::has_urgent_debuts);
        (runs >= self.unit().table.subjects as u64, !has_debuts, charged + handicap)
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
            || (self.tally.is_seeded && self.tally.time >= self.lanes_at_work * TIME_PER_WORKER)
    }
}

pub struct Turn<'a> {
    pub slot: usize,
    pub search: Search<'a>,
    /// The effort after which the turn ends.
    pub length: u64,
    /// Whether it is time to write the unit's statistics, and to look for other nodes' finds.
    pub has_chores: bool,
}

pub enum Offer<'a> {
    Turn(Box<Turn<'a>>),
    /// Other lanes have all that there is to do at the moment.
    Later,
    Done,
}

pub struct Schedule<'a> {
    pub slots: Vec<Slot<'a>>,
    until: Until,
}

impl<'a> Schedule<'a> {
    /// Units that are neighbours share code, so each lane starts with a block of adjacent units.
    pub fn new(mut slots: Vec<Slot<'a>>, settings: &Settings) -> Self {
        let units = slots.len();
        for (index, slot) in slots.iter_mut().enumerate() {
            slot.home = index * settings.workers / units;
        }
        let until = if settings.has_limit() { Until::Limit } else { Until::Dry };
        Self { slots, until: if settings.only_replays { Until::Replayed } else { until } }
    }

    pub fn take(&mut self, lane: usize) -> Offer<'a> {
        let (units, until) = (self.slots.len(), self.until);
        let is_worthwhile = |slot: &Slot<'_>| match until {
            _ if slot.tally.is_retired || !slot.has_room() => false,
            Until::Limit => true,
            Until::Dry => !slot.is_dry(units),
            Until::Replayed => slot.has_waiting_inputs(),
        };
        let worthwhile = self.slots.iter().enumerate().filter(|(_, slot)| is_worthwhile(slot));
        let Some((index, _)) = worthwhile.min_by_key(|(_, slot)| slot.priority(lane)) else {
            let is_busy = self.slots.iter().any(|slot| slot.lanes_at_work > 0);
            return if is_busy { Offer::Later } else { Offer::Done };
        };
        let slot = &mut self.slots[index];
        let (unit, Tally { runs, effort, .. }) = (&slot.unit().name, &slot.tally);
        // A turn is some milliseconds, so only a unit's first turn in a lane is worth `debug`.
        if slot.chores_done_at.is_none() || (slot.lanes_at_work == 0 && slot.home != lane) {
            debug!(lane, unit, runs, effort, "a unit is scheduled in a new lane");
        } else {
            trace!(lane, unit, runs, effort, "a unit is scheduled");
        }
        if slot.lanes_at_work == 0 {
            slot.home = lane;
        }
        slot.lanes_at_work += 1;
        slot.idle.sort_by_key(Search::has_waiting_inputs);
        let period = CHORES_PERIOD + CHORES_PERIOD_PER_UNIT * units as u32;
        let has_chores = slot.chores_done_at.is_none_or(|at| at.elapsed() >= period);
        if has_chores {
            slot.chores_done_at = Some(Instant::now());
        }
        Offer::Turn(Box::new(Turn {
            slot: index,
            search: slot.idle.pop().unwrap_or_else(|| slot.prototype.fork()),
            length: slot.tally.effort.clamp(1, LONGEST_TURN),
            has_chores,
        }))
    }

    pub fn give_back(&mut self, turn: Turn<'a>) {
        let slot = &mut self.slots[turn.slot];
        slot.lanes_at_work -= 1;
        slot.idle.push(turn.search);
    }
}
