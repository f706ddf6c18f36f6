//! Which unit is searched next, and when the campaign is over.

use crate::java::MethodId;
use crate::search::Search;
use std::collections::BTreeSet;
use std::time::Instant;

/// A turn is worth about ten milliseconds; the first ones less, so that every unit starts soon.
const LONGEST_TURN: u64 = 10_000_000;

/// Without a limit, the campaign ends when all units together have gone this long without
/// progress: a second or two.
const QUIET_EFFORT: u64 = 2_000_000_000;
const LEAST_QUIET_EFFORT_PER_UNIT: u64 = 200_000_000;

/// A unit with a conjunct that has never held gets this much more before it is given up.
const STARVED_FACTOR: u64 = 2;

/// A unit's search, and what it has done so far.
pub struct Slot<'a> {
    pub search: Search<'a>,
    pub tally: Tally,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub runs: u64,
    pub effort: u64,
    pub effort_since_progress: u64,
    /// Set once its class has turned out to be unusable.
    pub is_retired: bool,
    /// The methods for whose calls some class could not be loaded or initialised.
    pub unlinked: BTreeSet<MethodId>,
    pub stats_written_at: Option<Instant>,
}

impl Slot<'_> {
    pub fn turn_length(&self) -> u64 {
        self.tally.effort.clamp(1, LONGEST_TURN)
    }

    /// Lower goes first. A large class is owed an input for each target, however long loading it
    /// took. After that, a unit that keeps yielding gets up to four times the effort of a dry one.
    fn priority(&self) -> (bool, u64) {
        let effort = self.tally.effort + 3 * self.tally.effort_since_progress;
        (self.tally.runs >= self.search.unit.menu.subjects as u64, effort)
    }

    fn is_dry(&self, units: usize) -> bool {
        let quiet = (QUIET_EFFORT / units as u64).max(LEAST_QUIET_EFFORT_PER_UNIT);
        let quiet = if self.search.has_near_misses() { STARVED_FACTOR * quiet } else { quiet };
        // What took long to find suggests that more may take as long again.
        let Tally { effort, effort_since_progress: idle, .. } = self.tally;
        idle > quiet.max(effort - idle) && !self.search.has_waiting_inputs()
    }
}

/// The units that no worker holds at the moment.
pub struct Pool<'a> {
    pub idle: Vec<Slot<'a>>,
    units: usize,
    stops_when_dry: bool,
}

impl<'a> Pool<'a> {
    pub fn new(idle: Vec<Slot<'a>>, stops_when_dry: bool) -> Self {
        Self { units: idle.len(), idle, stops_when_dry }
    }

    /// None if no idle unit is worth a turn.
    pub fn take(&mut self) -> Option<Slot<'a>> {
        let is_worthwhile = |slot: &Slot<'_>| {
            !(slot.tally.is_retired || (self.stops_when_dry && slot.is_dry(self.units)))
        };
        let worthwhile = self.idle.iter().enumerate().filter(|(_, slot)| is_worthwhile(slot));
        let (index, _) = worthwhile.min_by_key(|(_, slot)| slot.priority())?;
        Some(self.idle.swap_remove(index))
    }
}
