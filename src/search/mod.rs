//! The search in one unit: its corpus, its near misses, and the batches made from them.

mod board;
mod corpus;
mod digest;
mod fill;
mod goals;
mod pace;
mod remote;
mod trim;
mod vocabulary;

pub use remote::{RemoteSearch, SeenMap};

use crate::input::{Input, Made};
use crate::jvm::MOST_STARTS;
use crate::project::Unit;
use crate::sync::lock;
use crate::worker::{Batch, Budget, Failure, FailureKind, Feedback, Mode, Worker};
use anyhow::Result;
use board::{Board, News};
use corpus::Corpus;
use fastrand::Rng;
use goals::Goals;
use pace::{Pace, Style};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;
use vocabulary::Vocabulary;

/// Effort is counted in steps, about a nanosecond each. This stands for the work around them.
const EFFORT_PER_BATCH: u64 = 30_000;

/// After this many batches without progress, a near miss gives way to its best neighbour, even a
/// worse one, so that the search can cross a plateau. More rarely once valid inputs are at hand.
const DRIFT_WHEN_STARVED: u32 = 3;
const DRIFT_WHEN_FED: u32 = 48;

/// Chaining static methods gets this much less time while their state has only been read.
const FUTILE_FACTOR: u64 = 32;

pub struct Search<'a> {
    pub unit: &'a Unit,
    board: Arc<Mutex<Board>>,
    /// How much of the board's news it has taken in.
    news_known: usize,
    seed: u64,
    rng: Rng,
    feedback: Feedback,
    corpus: Corpus,
    goals: Goals,
    pace: Pace,
    vocabulary: Vocabulary,
    /// Inputs to run as they are, before any mutation.
    waiting: VecDeque<Input>,
    /// The simplest input that a short budget cut off since the last full one.
    cut_short: Option<Input>,
    batches_since_progress: u32,
    kills_in_a_row: u32,
}

/// What one batch gave.
#[derive(Default)]
pub struct Yield {
    pub runs: u64,
    pub valid_runs: u64,
    pub effort: u64,
    /// Whether it covered something new, or met a conjunct for the first time.
    pub is_progress: bool,
    pub new_features: usize,
    /// Valid inputs that joined the corpus.
    pub kept: Vec<Input>,
    pub failing: Vec<Failing>,
}

/// An input with the calls that it made, and what went wrong.
pub struct Failing {
    /// In its batch.
    pub index: usize,
    pub input: Input,
    pub made: Vec<Made>,
    pub failures: Vec<Failure>,
}

impl Failing {
    /// Those of a call whose class could not be loaded, or never finished its initialiser.
    pub fn unusable(&self) -> impl Iterator<Item = &Failure> {
        self.failures.iter().filter(|failure| {
            failure.kind == FailureKind::Linkage
                || (failure.kind.is_fatal() && self.made.is_empty())
        })
    }
}

impl<'a> Search<'a> {
    pub fn new(unit: &'a Unit, seed: u64, first_inputs: Vec<Input>) -> Self {
        Self {
            unit,
            board: Arc::default(),
            news_known: 0,
            seed,
            rng: Rng::with_seed(seed),
            feedback: Feedback::default(),
            corpus: Corpus::default(),
            goals: Goals::default(),
            pace: Pace::new(&unit.table),
            vocabulary: Vocabulary::default(),
            waiting: first_inputs.into(),
            cut_short: None,
            batches_since_progress: 0,
            kills_in_a_row: 0,
        }
    }

    /// Another search of the unit, which shares its finds with this one and makes other choices.
    pub fn fork(&mut self) -> Self {
        self.seed = Rng::with_seed(!self.seed).u64(..);
        Self { board: Arc::clone(&self.board), ..Self::new(self.unit, self.seed, Vec::new()) }
    }

    /// Takes in what any search of the unit has found.
    pub fn catch_up(&mut self) {
        let news = lock(&self.board).since(self.news_known);
        self.news_known += news.len();
        for each in news {
            match each {
                News::Feature { entry, bucket } => {
                    *self.feedback.seen.entry(entry).or_default() |= bucket;
                    self.vocabulary.reach(entry / 2);
                }
                News::Met { site } => {
                    self.feedback.distances.insert(site, 0);
                    self.corpus.near_misses.remove(&site);
                }
                News::Kept(entry, worth) => {
                    self.goals.add(&entry);
                    self.corpus.add(entry, worth);
                }
            }
        }
    }

    /// They run next, as they are.
    pub fn offer(&mut self, inputs: Vec<Input>) {
        self.waiting.extend(inputs);
        self.choose_style();
    }

    pub fn feedback(&self) -> &Feedback {
        &self.feedback
    }

    pub fn kept_inputs(&self) -> impl Iterator<Item = &Input> + Clone {
        self.corpus.valid()
    }

    /// Whether some conjunct has been tried and has never held.
    pub fn has_near_misses(&self) -> bool {
        !self.corpus.near_misses.is_empty()
    }

    /// Each such conjunct, with the input that came nearest.
    pub fn near_misses(&self) -> impl Iterator<Item = (usize, &Input)> {
        self.corpus.near_misses.iter().map(|(&site, entry)| (site, &entry.input))
    }

    pub fn has_waiting_inputs(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn waiting_inputs(&self) -> usize {
        self.waiting.len()
    }

    pub fn batch_size(&self) -> usize {
        self.pace.batch_size()
    }

    /// Runs one batch of at most so many inputs. The worker must hold this search's feedback.
    pub fn step(
        &mut self,
        worker: &mut Worker<'_>,
        batch: &mut Batch,
        size: usize,
        stop_at: Option<Instant>,
    ) -> Result<Yield> {
        self.drift(worker);
        self.vocabulary.widen(self.unit, worker.dependencies());
        let budget = if self.waiting.is_empty() { self.pace.budget() } else { Budget::FULL };
        let (unchanged, making) = self.fill(batch, size, budget);
        let result = worker.run_inputs(&self.unit.table, batch, Mode::Search, budget, stop_at)?;
        self.waiting.drain(..if result.is_lost { 0 } else { unchanged.min(result.executed) });
        self.kills_in_a_row = if result.was_killed() { self.kills_in_a_row + 1 } else { 0 };
        let gets_another_try = (1..MOST_STARTS).contains(&self.kills_in_a_row);
        if result.is_lost && result.executed <= unchanged && !gets_another_try {
            self.waiting.remove(result.executed - 1);
        }
        let (executed, is_lost) = (result.executed, result.is_lost);
        let is_exhausted = result
            .outcomes
            .iter()
            .flat_map(|outcome| &outcome.failures)
            .any(|failure| failure.kind.is_exhaustion());
        let is_costly = is_exhausted || Pace::is_costly(result.steps, executed);
        let is_futile = self.unit.only_shares_state && !result.has_state;
        let nearest = result.nearest.map(|(at, gap)| (batch.input(&self.unit.table, at), gap));
        let mut gain = self.digest(worker, batch, result, budget, unchanged)?;
        let surcharge = batch.goal.map_or(1, |_| self.goals.surcharge());
        if batch.goal.is_some() {
            self.climb(worker, nearest, &mut gain.effort)?;
        }
        gain.effort += making;
        gain.effort *= if is_futile { FUTILE_FACTOR } else { 1 };
        self.catch_up();
        if is_lost {
            worker.load(&self.feedback);
        }
        self.batches_since_progress += u32::from(self.pace.style() == Style::Reshaping);
        self.pace.record(batch.len(), &gain, surcharge, is_costly);
        self.choose_style();
        Ok(gain)
    }

    fn choose_style(&mut self) {
        let is_free = self.waiting.is_empty() && self.corpus.valid().len() > 0;
        self.pace.choose_style(|style| match style {
            Style::Reshaping => true,
            Style::Patching => is_free,
            Style::Climbing => is_free && self.goals.has_any(),
        });
    }

    fn drift(&mut self, worker: &mut Worker<'_>) {
        let period = if self.corpus.valid().len() < self.unit.table.subjects {
            DRIFT_WHEN_STARVED
        } else {
            DRIFT_WHEN_FED
        };
        if self.batches_since_progress >= period {
            self.batches_since_progress = 0;
            for &site in self.corpus.near_misses.keys() {
                worker.forget_distance(site);
            }
        }
    }
}
