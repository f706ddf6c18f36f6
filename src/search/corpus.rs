//! The inputs worth mutating, and the choice among them.

use crate::value::{Hints, Input};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How often a new entry is chosen ahead of the others. Its comparisons are still unexplored.
const FIRST_TURNS: u64 = 24;

/// A costly entry gets fewer, so that they take at most this many steps.
const STEPS_FOR_FIRST_TURNS: u64 = 1 << 20;

/// The share of the choices that a near miss gets: at first, and after it has stopped improving.
const EAGER_ODDS: u32 = 2;
const WEARY_ODDS: u32 = 12;
const EAGER_CHOICES: u32 = 2048;

/// One choice in this many is no parent at all, for a wholly new input.
const FRESH_ODDS: u32 = 24;

/// Invalid inputs are cheap, and sequences that only differ in their counts are many. Either would
/// otherwise take most of the turns.
const PENALTY: u64 = 8;

/// What decides how often an entry is chosen.
#[derive(Clone, Copy)]
pub struct Worth {
    pub cost: u64,
    pub is_valid: bool,
    /// Whether it is a sequence that only reached known places a new number of times.
    pub only_counts: bool,
}

pub struct Entry {
    pub input: Input,
    pub hints: Hints,
}

#[derive(Default)]
pub struct Corpus {
    /// Each covered something new. An invalid one shows the way through a driver's decoding.
    entries: Vec<Arc<Entry>>,
    /// The indices of those that hold only valid calls.
    valid: Vec<usize>,
    /// For each conjunct that has never held, the input that came nearest. Never saved.
    pub near_misses: BTreeMap<usize, Entry>,
    /// The running total of the entries' weights.
    weights: Vec<f64>,
    /// New entries, with the turns that each has left.
    newcomers: Vec<(usize, u64)>,
    eager_choices: u32,
}

impl Corpus {
    pub fn valid(&self) -> impl ExactSizeIterator<Item = &Input> + Clone {
        self.valid.iter().map(|&index| &self.entries[index].input)
    }

    pub fn add(&mut self, entry: Arc<Entry>, Worth { cost, is_valid, only_counts }: Worth) {
        let cost = if is_valid && !only_counts { cost } else { PENALTY * cost };
        self.valid.extend(is_valid.then_some(self.entries.len()));
        let turns = (STEPS_FOR_FIRST_TURNS / cost).clamp(1, FIRST_TURNS);
        self.newcomers.extend((!only_counts).then_some((self.entries.len(), turns)));
        self.entries.push(entry);
        // Every entry gets about the same time, so a cheap one gets more runs.
        self.weights.push(self.weights.last().unwrap_or(&0.0) + 1.0 / cost as f64);
    }

    pub fn add_near_miss(&mut self, site: usize, entry: Entry) {
        if self.near_misses.insert(site, entry).is_none() {
            self.eager_choices = EAGER_CHOICES;
        }
    }

    pub fn any_input(&self, rng: &mut Rng) -> Option<&Input> {
        rng.choice(&self.entries).map(|entry| &entry.input)
    }

    pub fn choose(&mut self, rng: &mut Rng) -> Option<&Entry> {
        if rng.u32(..FRESH_ODDS) == 0 {
            return None;
        }
        self.eager_choices = self.eager_choices.saturating_sub(1);
        let odds = if self.eager_choices > 0 { EAGER_ODDS } else { WEARY_ODDS };
        if !self.near_misses.is_empty() && (self.entries.is_empty() || rng.u32(..odds) == 0) {
            return self.near_misses.values().nth(rng.usize(..self.near_misses.len()));
        }
        if let Some((index, turns)) = self.newcomers.last_mut().filter(|_| rng.bool()) {
            let index = *index;
            *turns -= 1;
            self.newcomers.retain(|&(_, turns)| turns > 0);
            return self.entries.get(index).map(Arc::as_ref);
        }
        let point = rng.f64() * self.weights.last()?;
        self.entries.get(self.weights.partition_point(|&total| total <= point)).map(Arc::as_ref)
    }
}
