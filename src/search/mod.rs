//! The search in one unit. Each step fills a batch, has a worker run it, and learns from the
//! result.
//!
//! [`pace`] chooses the style and size of a batch, [`fill`] makes its inputs, and [`knowledge`]
//! keeps what the runs have shown: the [`corpus`], the [`goals`] to climb and the [`vocabulary`].
//! [`debuts`] and [`solos`] see to it that each subject is called and returns, [`rests`] that no slow
//! one takes all the time, and [`focus`] keeps the effort on the targets' own code.
//!
//! Invariant: nothing here reads a clock, so with `--runs` and one worker a seed repeats a run. Several workers each have a search of their own, and share only the [`board`].

mod board;
mod corpus;
mod debuts;
mod discoveries;
mod effort;
mod fill;
mod focus;
mod goals;
mod knowledge;
mod pace;
mod remote;
mod rests;
mod solos;
mod trim;
mod vocabulary;

pub use focus::Focus;
pub use remote::RemoteSearch;

use crate::input::{CallTable, Input, Made, call_others_first};
use crate::jvm::MOST_STARTS;
use crate::project::Unit;
use crate::worker::{Batch, Budget, Failure, FailureKind, Feedback, Mode, Outcome, Worker};
use anyhow::Result;
use fastrand::Rng;
use knowledge::Knowledge;
use pace::{Pace, Style};
use solos::Solos;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// A unit that only chains static methods is charged this many times its effort, and so is
/// scheduled less, as long as those methods have not written their state.
const FUTILE_FACTOR: u64 = 32;

/// The most follow-ups that wait for a later batch.
const MOST_FOLLOW_UPS: usize = 8192;

pub struct Search<'a> {
    pub unit: &'a Unit,
    seed: u64,
    rng: Rng,
    knowledge: Knowledge<'a>,
    solos: Solos<'a>,
    pace: Pace,
    counts_runs: bool,
    /// Inputs to run as they are, before any mutation.
    waiting: VecDeque<Input>,
    /// Inputs that run after those, with a short budget.
    openers: VecDeque<Input>,
    kills_in_a_row: u32,
}

/// What one batch gave.
#[derive(Default)]
pub struct Yield {
    pub runs: u64,
    pub valid_runs: u64,
    pub effort: u64,
    /// Whether the batch covered something new, or met a conjunct for the first time.
    pub is_progress: bool,
    pub new_features: usize,
    /// How many inputs reached code in focus for the first time.
    pub discoveries: usize,
    /// Valid inputs that joined the corpus.
    pub kept: Vec<Input>,
    pub failing: Vec<Failing>,
}

/// An input with the calls that it made, and what went wrong.
pub struct Failing {
    /// The input's index in its batch.
    pub index: usize,
    pub input: Input,
    pub made: Vec<Made>,
    pub failures: Vec<Failure>,
}

impl Failing {
    /// The failures of calls whose class could not be loaded, or never finished its initialiser.
    pub fn unusable(&self) -> impl Iterator<Item = &Failure> {
        self.failures.iter().filter(|failure| {
            failure.kind == FailureKind::Linkage
                || (failure.kind.is_fatal() && self.made.is_empty())
        })
    }
}

impl<'a> Search<'a> {
    /// `counts_runs` tells whether the campaign ends after a number of runs.
    pub fn new(unit: &'a Unit, seed: u64, first_inputs: Vec<Input>, counts_runs: bool) -> Self {
        Self {
            unit,
            seed,
            rng: Rng::with_seed(seed),
            knowledge: Knowledge::new(unit),
            solos: Solos::new(&unit.table),
            pace: Pace::new(&unit.table, counts_runs),
            counts_runs,
            waiting: first_inputs.into(),
            openers: VecDeque::new(),
            kills_in_a_row: 0,
        }
    }

    /// Adds inputs that run before any mutation too, but only briefly at first. The simplest call of
    /// one method may take the time in which all the others could have been searched.
    pub fn with_openers(mut self, openers: Vec<Input>) -> Self {
        // Putting an input off saves only time, and a few runs may end before its turn comes.
        let may_put_off = self.unit.table.subjects > 1 && !self.counts_runs;
        self.given(may_put_off).extend(openers);
        self
    }

    pub fn with_focus(mut self, focus: Focus) -> Self {
        self.knowledge.corpus.focus = focus;
        self
    }

    /// Another search of the unit, for another worker. It shares its finds with this search, and
    /// makes other random choices.
    pub fn fork(&mut self) -> Self {
        self.seed = Rng::with_seed(!self.seed).u64(..);
        Self {
            knowledge: self.knowledge.fork(),
            ..Self::new(self.unit, self.seed, Vec::new(), self.counts_runs)
        }
    }

    /// Takes in what any search of the unit has found.
    pub fn catch_up(&mut self) {
        self.knowledge.catch_up(|entry| self.solos.strike_returned(entry));
    }

    /// Tells the search that one of its table's callables has had a valid call.
    pub fn mark_called(&mut self, callable: usize) {
        self.knowledge.debuts.mark_called(callable);
    }

    /// Whether some subject has had no valid call, and is likely to get one soon.
    pub fn has_urgent_debuts(&self) -> bool {
        self.knowledge.debuts.are_urgent()
    }

    /// Adds inputs that run next, as they are.
    pub fn offer(&mut self, inputs: Vec<Input>) {
        self.waiting.extend(inputs);
        self.choose_style();
    }

    pub fn feedback(&self) -> &Feedback {
        &self.knowledge.feedback
    }

    pub fn kept_inputs(&self) -> impl Iterator<Item = &Input> + Clone {
        self.knowledge.corpus.valid()
    }

    /// How many entries the corpus has. All searches of a unit have theirs in the same order.
    pub fn entry_count(&self) -> usize {
        self.knowledge.corpus.entries().len()
    }

    /// The input of an entry, and the comparisons that it made and no run has found equal.
    pub fn open_comparisons(&self, entry: usize) -> Option<(&Input, Vec<i32>)> {
        let entry = self.knowledge.corpus.entries().get(entry)?;
        let is_open = |&site: &i32| {
            usize::try_from(site)
                .is_ok_and(|counter| self.cares_for(counter) && !self.feedback().has_hit(counter))
        };
        Some((&entry.input, entry.unequal.iter().copied().filter(is_open).collect()))
    }

    /// The input with other calls before its last, where the unit chains calls.
    pub fn with_others_first(&self, input: &Input, rng: &mut Rng) -> Input {
        let mut input = input.clone();
        if self.unit.table.is_chained && !input.is_pair() {
            let mut generator =
                self.knowledge.vocabulary.generator(self.unit, rng, self.pace.reach());
            call_others_first(&mut generator, &mut input);
        }
        input
    }

    /// False for a dependency's counter, in a run that is narrowed to some targets.
    pub fn cares_for(&self, counter: usize) -> bool {
        self.knowledge.corpus.focus.is_before_limit(counter)
    }

    /// Whether some conjunct has been tried and has never held.
    pub fn has_near_misses(&self) -> bool {
        !self.knowledge.corpus.near_misses.is_empty()
    }

    /// Each conjunct that has never held, with the input that came nearest.
    pub fn near_misses(&self) -> impl Iterator<Item = (usize, &Input)> {
        self.knowledge.corpus.near_misses.iter().map(|(&conjunct, entry)| (conjunct, &entry.input))
    }

    pub fn has_waiting_inputs(&self) -> bool {
        !(self.waiting.is_empty() && self.openers.is_empty())
    }

    pub fn waiting_inputs(&self) -> usize {
        self.waiting.len()
    }

    pub fn batch_size(&self) -> usize {
        self.pace.batch_size()
    }

    /// Runs one batch of at most `size` inputs. The worker must hold this search's feedback.
    pub fn step(
        &mut self,
        worker: &mut Worker<'_>,
        batch: &mut Batch,
        size: usize,
        stop_at: Option<Instant>,
    ) -> Result<Yield> {
        if self.pace.style() == Style::Solo
            && let Some(gain) = self.step_solo(worker, batch, size, stop_at)?
        {
            return Ok(gain);
        }
        let (table, style) = (&self.unit.table, self.pace.style());
        self.knowledge.forget_best_distances_if_due(worker);
        self.knowledge.vocabulary.widen(self.unit, worker.dependencies());
        let is_opening = self.waiting.is_empty() && !self.openers.is_empty();
        let budget = match (is_opening, self.waiting.is_empty()) {
            (true, _) => pace::SHORT,
            (false, true) => self.pace.budget(),
            (false, false) => Budget::FULL,
        };
        if budget == Budget::FULL {
            self.waiting.extend(self.knowledge.cut_short.take());
        }
        let unchanged = start_batch(batch, size, table, self.given(is_opening));
        self.add_follow_ups(batch, size);
        let making = fill::fill(batch, size, &self.pace, &mut self.knowledge, &mut self.rng);
        let result = worker.run_inputs(table, batch, Mode::Search, budget, stop_at)?;
        self.kills_in_a_row = if result.was_killed() { self.kills_in_a_row + 1 } else { 0 };
        let gets_another_try = (1..MOST_STARTS).contains(&self.kills_in_a_row);
        let given = self.given(is_opening);
        given.drain(..if result.is_lost { 0 } else { unchanged.min(result.executed) });
        if result.is_lost && result.executed <= unchanged && !gets_another_try {
            given.remove(result.executed - 1);
        }
        let (executed, is_lost) = (result.executed, result.is_lost);
        let is_exhausted = result
            .outcomes
            .iter()
            .flat_map(|outcome| &outcome.failures)
            .any(|failure| failure.kind.needs_more_steps());
        let is_costly = is_exhausted || Pace::is_costly(result.steps, executed);
        let is_futile = self.unit.only_shares_state && !result.has_state;
        let nearest = result.nearest.map(|(at, gap)| (batch.input(table, at), gap));
        let mut gain = self.knowledge.digest(worker, batch, result, budget, unchanged)?;
        let surcharge = batch.goal.map_or(1, |_| self.knowledge.goals.surcharge());
        if batch.goal.is_some() {
            self.knowledge.climb(worker, nearest, &mut gain.effort)?;
        }
        gain.effort += making;
        gain.effort *= if is_futile { FUTILE_FACTOR } else { 1 };
        self.catch_up();
        if is_lost {
            worker.load(&self.knowledge.feedback);
        }
        self.knowledge.batches_since_progress += u32::from(style == Style::Reshaping);
        if gain.is_progress {
            let (unit, features) = (&self.unit.name, gain.new_features);
            tracing::debug!(unit, ?style, runs = gain.runs, features, "a batch made progress");
        }
        self.knowledge.debuts.count_runs(gain.runs.saturating_sub(unchanged as u64));
        if matches!(style, Style::Reshaping | Style::Climbing) {
            self.knowledge.rests.pass(gain.effort);
        }
        self.pace.record((batch.len(), executed), &gain, surcharge, is_costly);
        if is_opening && is_exhausted {
            self.pace.put_off_long_runs();
        }
        self.choose_style();
        Ok(gain)
    }

    /// Tells the search how long its last step really took. Steps do not show the time that goes by
    /// in the JDK, or in checks. A run that a seed must repeat does not call this.
    pub fn correct_effort(&mut self, elapsed: Duration) {
        self.pace.correct_effort(elapsed.as_nanos() as u64);
        self.choose_style();
    }

    /// Runs a batch of a solo, if one is still needed. What is new to the solo is run again in the
    /// next batch, which tells whether it is new to the unit.
    fn step_solo(
        &mut self,
        worker: &mut Worker<'_>,
        batch: &mut Batch,
        size: usize,
        stop_at: Option<Instant>,
    ) -> Result<Option<Yield>> {
        let Some(solo) = self.solos.current(self.unit) else { return Ok(None) };
        let (table, subject, budget) = (&self.unit.table, solo.subject, self.pace.budget());
        let generator =
            self.knowledge.vocabulary.generator(self.unit, &mut self.rng, self.pace.reach());
        batch.clear();
        let making = fill::fill_solo(batch, size, solo, generator);
        worker.load(&solo.knowledge.feedback);
        let result = worker.run_inputs(table, batch, Mode::Search, budget, stop_at)?;
        let executed = result.executed;
        let is_costly = Pace::is_costly(result.steps, executed);
        let has_returned = |outcome: &Outcome| {
            let last = outcome.made.last().filter(|last| last.thrown.is_none());
            last.is_some_and(|last| {
                batch.input(table, outcome.index).calls[last.call].callable == subject
            })
        };
        let is_done = result.is_lost || result.outcomes.iter().any(has_returned);
        let mut gain = solo.knowledge.digest(worker, batch, result, budget, 0)?;
        solo.knowledge.catch_up(|_| {});
        worker.load(&self.knowledge.feedback);
        gain.effort += making;
        self.pace.record((batch.len(), executed), &gain, 1, is_costly);
        if is_done {
            tracing::debug!(unit = self.unit.name, subject, "a solo is over");
            self.solos.strike(subject);
        } else {
            self.solos.record(gain.is_progress);
        }
        self.offer(std::mem::take(&mut gain.kept));
        Ok(Some(Yield { is_progress: false, new_features: 0, ..gain }))
    }

    fn given(&mut self, is_opening: bool) -> &mut VecDeque<Input> {
        if is_opening { &mut self.openers } else { &mut self.waiting }
    }

    /// They get at most half of a batch, since a wish may lead to another without end.
    fn add_follow_ups(&mut self, batch: &mut Batch, size: usize) {
        let follow_ups = &mut self.knowledge.follow_ups;
        while 2 * batch.len() < size
            && !batch.is_full()
            && let Some(input) = follow_ups.pop()
        {
            batch.push(&self.unit.table, &input);
        }
        follow_ups.drain(..follow_ups.len().saturating_sub(MOST_FOLLOW_UPS));
    }

    fn choose_style(&mut self) {
        let is_free = !self.has_waiting_inputs()
            && self.knowledge.corpus.valid().len() > 0
            && !(self.unit.table.is_chained && self.has_urgent_debuts());
        self.pace.choose_style(|style| match style {
            Style::Reshaping => true,
            Style::Patching | Style::Walking => is_free,
            Style::Climbing => is_free && self.knowledge.goals.has_any(),
            Style::Solo => is_free && self.solos.has_any(),
        });
    }
}

/// Empties the batch, and puts in the given inputs. Tells how many of them fitted.
fn start_batch(
    batch: &mut Batch,
    size: usize,
    table: &CallTable,
    given: &mut VecDeque<Input>,
) -> usize {
    batch.clear();
    while batch.len() < size && !batch.is_full() {
        let Some(input) = given.get(batch.len()) else { break };
        if !batch.push(table, input) {
            given.remove(batch.len());
        }
    }
    batch.len()
}
