//! *Goals* are the comparisons whose operands have never been equal. A *climb* closes the gap of
//! one, batch by batch. That reaches a computed condition, the boundary of a branch, and the edge
//! of a postcondition.

use super::corpus::Entry;
use super::focus::Focus;
use crate::input::{CallTable, Comparisons, Gap, Input};
use crate::worker::Feedback;
use fastrand::Rng;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

/// A climb ends after this many batches that came no nearer, times the number of tries at its goal.
const FIRST_PATIENCE: u32 = 3;
const MOST_PATIENCE: u32 = 48;

/// A goal that has withstood this many climbs is likely out of reach. Its batches then count as
/// more effort, which leaves more time for the other styles.
const TRIES_PER_SURCHARGE: u32 = 16;
const MOST_SURCHARGE: u32 = 4;

/// A climb starts from one of the latest entries that made its comparison.
const MOST_STARTS: usize = 8;

/// A goal that is out of focus lets this many of its turns pass for each that it takes.
const PASSES_OUT_OF_FOCUS: u32 = 7;

#[derive(Default)]
pub struct Goals {
    by_site: HashMap<i32, Goal>,
    /// The sites of the goals that are not known to be reached, in the order of their next climbs.
    queue: VecDeque<i32>,
    current: Option<Climb>,
}

#[derive(Default)]
struct Goal {
    starts: VecDeque<Arc<Entry>>,
    tries: u32,
    /// How many turns it lets pass before each climb, and how many have passed since the last.
    passes: u32,
    passed: u32,
}

struct Climb {
    site: i32,
    best: Arc<Entry>,
    distance: u64,
    patience: u32,
    idle_batches: u32,
}

impl Goals {
    pub fn add(&mut self, entry: &Arc<Entry>, focus: &Focus) {
        for &site in &entry.unequal {
            let goal = self.by_site.entry(site).or_insert_with(|| {
                self.queue.push_front(site);
                let is_outside = usize::try_from(site).is_ok_and(|counter| !focus.holds(counter));
                Goal { passes: if is_outside { PASSES_OUT_OF_FOCUS } else { 0 }, ..Goal::default() }
            });
            goal.starts.truncate(MOST_STARTS - 1);
            goal.starts.push_front(Arc::clone(entry));
        }
    }

    pub fn has_any(&self) -> bool {
        self.current.is_some() || !self.queue.is_empty()
    }

    /// What the effort of the current climb is multiplied by.
    pub fn surcharge(&self) -> u64 {
        let tries = self.current.as_ref().map_or(0, |climb| self.by_site[&climb.site].tries);
        (1 + tries / TRIES_PER_SURCHARGE).min(MOST_SURCHARGE).into()
    }

    /// The site to climb toward, and the input to go on from.
    pub fn climb(&mut self, feedback: &Feedback, rng: &mut Rng) -> Option<(i32, &Entry)> {
        let is_reached =
            |site| usize::try_from(site).is_ok_and(|counter| feedback.has_hit(counter));
        self.current.take_if(|climb| is_reached(climb.site));
        while self.current.is_none() {
            let site = self.queue.pop_front()?;
            let mut goal = self.by_site.get_mut(&site).filter(|_| !is_reached(site));
            if let Some(passing) = goal.take_if(|goal| goal.passed < goal.passes) {
                passing.passed += 1;
                self.queue.push_back(site);
            }
            self.current = goal.map(|goal| {
                goal.passed = 0;
                goal.tries += 1;
                tracing::trace!(site, tries = goal.tries, "a climb starts");
                Climb {
                    site,
                    best: Arc::clone(&goal.starts[rng.usize(..goal.starts.len())]),
                    distance: u64::MAX,
                    patience: FIRST_PATIENCE.saturating_mul(goal.tries).min(MOST_PATIENCE),
                    idle_batches: 0,
                }
            });
        }
        self.current.as_ref().map(|climb| (climb.site, &*climb.best))
    }

    /// Takes the nearest input of a batch. Gives it back if it has reached a goal in a
    /// specification.
    pub fn advance(&mut self, table: &CallTable, nearest: Option<(Input, Gap)>) -> Option<Input> {
        let mut climb = self.current.take()?;
        climb.idle_batches += 1;
        // An input that is only as near as the best may be a way across a plateau.
        if let Some((input, gap)) = nearest.filter(|(_, gap)| gap.distance <= climb.distance) {
            if gap.distance == 0 {
                return (climb.site < 0).then_some(input);
            } else if gap.distance < climb.distance {
                climb.idle_batches = 0;
            }
            climb.distance = gap.distance;
            climb.best = Entry::new(table, input, Comparisons::only(gap.operands)).into();
        }
        if climb.idle_batches < climb.patience {
            self.current = Some(climb);
        } else {
            self.queue.push_back(climb.site);
        }
        None
    }
}
