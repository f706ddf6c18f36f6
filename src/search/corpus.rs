//! The inputs worth mutating, and the choice among them.

use super::focus::Focus;
use crate::input::{CallTable, Comparisons, Hints, Input, Template, Trail};
use fastrand::Rng;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

/// How often a new entry is chosen ahead of the others. Its comparisons are still unexplored.
const FIRST_TURNS: u64 = 24;

/// A costly entry gets fewer first turns, so that they take at most this many steps.
const STEPS_FOR_FIRST_TURNS: u64 = 1 << 20;

/// After a new conjunct has been missed, a near miss is the parent one time in `EAGER_ODDS` for the
/// next `EAGER_CHOICES` choices, and from then on one time in `WEARY_ODDS`.
const EAGER_ODDS: u32 = 2;
const WEARY_ODDS: u32 = 12;
const EAGER_CHOICES: u32 = 2048;

/// One choice in this many is no parent at all, for a wholly new input.
const FRESH_ODDS: u32 = 24;

/// One family of call sequences in this many gets the calls of a second parent.
const MATING_ODDS: u32 = 16;

/// An invalid or a minor entry counts as this many times as costly. Invalid inputs are cheap and
/// minor ones are many, so either would otherwise take most of the turns.
const PENALTY: u64 = 8;

/// The share that even an entry gets whose counters all have faster entries: a bug need not show in
/// coverage.
const LEAST_SHARE: f64 = 0.03;

/// What a counter that is out of focus is worth, beside one in focus.
const SHARE_OUT_OF_FOCUS: f64 = 1.0 / 32.0;

/// How many of the last entries count as recent.
const RECENT: usize = 6;

/// What decides how often an entry is chosen.
#[derive(Clone, Copy)]
pub struct Worth {
    pub cost: u64,
    pub is_valid: bool,
    /// Whether the entry is a call sequence or a parser's input that only reached known counters a
    /// new number of times, or a single call among pairs, or is new only out of focus.
    pub is_minor: bool,
}

/// An input, with what its traced run has shown.
pub struct Entry {
    pub input: Input,
    /// The input's bytes, if it is for a driver without a grammar.
    pub bytes: Vec<u8>,
    pub hints: Hints,
    /// The counters that its run hit.
    pub counters: Vec<u32>,
    /// For each call, whether it was made and ended normally. Empty if that is not known.
    pub returned: Vec<bool>,
    /// The sites of the comparisons whose operands differed in its run, and may never have been
    /// equal.
    pub unequal: Vec<i32>,
    /// Made when the entry is first patched.
    pub template: OnceLock<Template>,
    /// Made when the entry is first used in a walk.
    pub trail: OnceLock<Trail>,
    /// The steps of its run.
    pub steps: u64,
}

impl Entry {
    pub fn new(table: &CallTable, input: Input, compared: Comparisons) -> Self {
        let unequal = compared.unequal.iter().filter(|gap| gap.distance > 0).map(|gap| gap.site);
        Self {
            unequal: unequal.collect(),
            hints: Hints::new(table, &input, compared),
            bytes: if table.takes_any_bytes() { input.bytes().collect() } else { Vec::new() },
            input,
            counters: Vec::new(),
            returned: Vec::new(),
            template: OnceLock::new(),
            trail: OnceLock::new(),
            steps: 0,
        }
    }
}

#[derive(Default)]
pub struct Corpus {
    /// Each covered something new. An invalid entry is kept if it got further through a driver's
    /// decoding.
    entries: Vec<Arc<Entry>>,
    /// The indices of the entries that hold only valid calls.
    valid: Vec<usize>,
    /// For each conjunct that has never held, the input that came nearest. Never saved.
    pub near_misses: BTreeMap<usize, Entry>,
    costs: Vec<u64>,
    /// For each counter, the sum of the speeds of the entries that hit it.
    holders: HashMap<u32, f64>,
    /// The running total of the entries' weights.
    weights: Vec<f64>,
    /// How many entries there were when all were last weighed.
    weighed: usize,
    /// New entries, with the turns that each has left.
    newcomers: Vec<(usize, u64)>,
    eager_choices: u32,
    pub focus: Focus,
}

impl Corpus {
    pub fn valid(&self) -> impl ExactSizeIterator<Item = &Input> + Clone {
        self.valid.iter().map(|&index| &self.entries[index].input)
    }

    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    pub fn add(&mut self, entry: Arc<Entry>, Worth { cost, is_valid, is_minor }: Worth) {
        let cost = if is_valid && !is_minor { cost } else { PENALTY * cost };
        self.valid.extend(is_valid.then_some(self.entries.len()));
        let turns = (STEPS_FOR_FIRST_TURNS / cost).clamp(1, FIRST_TURNS);
        self.newcomers.extend((!is_minor).then_some((self.entries.len(), turns)));
        for &counter in &entry.counters {
            *self.holders.entry(counter).or_default() += 1.0 / cost as f64;
        }
        self.entries.push(entry);
        self.costs.push(cost);
        if self.entries.len() > self.weighed + self.weighed / 8 {
            self.weighed = self.entries.len();
            self.weights.clear();
        }
        for index in self.weights.len()..self.entries.len() {
            self.weights.push(self.weights.last().unwrap_or(&0.0) + self.weight(index));
        }
    }

    /// Each counter is shared among the entries that hit it, and the fast ones get most. So the
    /// only entry that reaches a rare branch has a whole share, and a slow way to common branches
    /// has next to none. The cap of one share keeps a long new stretch of code from taking all the
    /// time.
    fn weight(&self, index: usize) -> f64 {
        let speed = 1.0 / self.costs[index] as f64;
        let counters = self.entries[index].counters.iter();
        let worth = |&counter: &u32| {
            if self.focus.holds(counter as usize) { 1.0 } else { SHARE_OUT_OF_FOCUS }
        };
        let shares: f64 =
            counters.map(|counter| worth(counter) * speed / self.holders[counter]).sum();
        speed * (LEAST_SHARE + shares.min(1.0))
    }

    pub fn add_near_miss(&mut self, conjunct: usize, entry: Entry) {
        if self.near_misses.insert(conjunct, entry).is_none() {
            self.eager_choices = EAGER_CHOICES;
        }
    }

    pub fn any_entry(&self, rng: &mut Rng) -> Option<&Arc<Entry>> {
        rng.choice(&self.entries)
    }

    pub fn recent_entry(&self, rng: &mut Rng) -> Option<&Entry> {
        rng.choice(&self.entries[self.entries.len().saturating_sub(RECENT)..]).map(Arc::as_ref)
    }

    /// A second parent, if this family is to have one.
    pub fn choose_mate(&self, table: &CallTable, rng: &mut Rng) -> Option<&Arc<Entry>> {
        if table.pairing.is_some() {
            // A long mate would mostly break the pair, and slowly.
            self.by_weight(rng)
        } else if table.takes_any_bytes() || (table.is_chained && rng.u32(..MATING_ODDS) == 0) {
            self.any_entry(rng)
        } else {
            None
        }
    }

    /// The parent of the next family. None asks for a wholly new input.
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
        self.choose_entry(rng)
    }

    /// Chooses by weight alone, with no favour for near misses or new entries.
    pub fn choose_entry(&self, rng: &mut Rng) -> Option<&Entry> {
        self.by_weight(rng).map(Arc::as_ref)
    }

    fn by_weight(&self, rng: &mut Rng) -> Option<&Arc<Entry>> {
        let point = rng.f64() * self.weights.last()?;
        self.entries.get(self.weights.partition_point(|&total| total <= point))
    }
}
