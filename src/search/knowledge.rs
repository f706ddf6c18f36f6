//! What a search has learnt about its unit, and how it learns from a batch's result: new entries,
//! near misses and failures.

use super::board::{Board, News};
use super::corpus::{Corpus, Entry, Worth};
use super::debuts::Debuts;
use super::goals::Goals;
use super::pace::ALLOTTED;
use super::rests::Rests;
use super::trim::Novelty;
use super::vocabulary::Vocabulary;
use super::{Failing, Yield, effort, trim};
use crate::input::{Gap, Input, Wish, complexity};
use crate::project::Unit;
use crate::sync::lock;
use crate::worker::{Batch, BatchResult, Budget, Failure, Feedback, Mode, Outcome, Worker};
use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// After this many batches without progress, a near miss gives way to its best neighbour, even a
/// worse one, so that the search can cross a plateau. That happens more rarely once there are valid
/// inputs.
const DRIFT_WHEN_STARVED: u32 = 3;
const DRIFT_WHEN_FED: u32 = 48;

pub struct Knowledge<'a> {
    pub unit: &'a Unit,
    board: Arc<Mutex<Board>>,
    /// How many items of the board's news this search has taken in.
    news_known: usize,
    /// What a worker must know to report only what is new.
    pub feedback: Feedback,
    pub corpus: Corpus,
    pub goals: Goals,
    pub vocabulary: Vocabulary,
    pub debuts: Debuts,
    pub rests: Rests,
    /// The simplest input that a short budget has cut off since the last batch with a full one.
    pub cut_short: Option<Input>,
    /// Inputs that the last batches call for: refused ones with the values that they wished for, and the
    /// failing calls of walks.
    pub follow_ups: Vec<Input>,
    /// The batches of reshaping since a near miss last came nearer.
    pub batches_since_progress: u32,
}

impl<'a> Knowledge<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        Self {
            unit,
            board: Arc::default(),
            news_known: 0,
            feedback: Feedback::default(),
            corpus: Corpus::default(),
            goals: Goals::default(),
            vocabulary: Vocabulary::default(),
            debuts: Debuts::new(&unit.table),
            rests: Rests::default(),
            cut_short: None,
            follow_ups: Vec::new(),
            batches_since_progress: 0,
        }
    }

    /// Knows nothing yet, but shares the board, and so can catch up.
    pub fn fork(&self) -> Self {
        let mut fork = Self { board: Arc::clone(&self.board), ..Self::new(self.unit) };
        fork.corpus.focus = self.corpus.focus.clone();
        fork
    }

    /// Takes in the board's news. This search's own finds come that way too. Each new entry is
    /// shown to `on_entry`.
    pub fn catch_up(&mut self, mut on_entry: impl FnMut(&Entry)) {
        let news = lock(&self.board).since(self.news_known);
        self.news_known += news.len();
        for each in news {
            match each {
                News::Feature { entry, bucket } => {
                    *self.feedback.seen.entry(entry).or_default() |= bucket;
                    self.vocabulary.reach(entry / 2);
                }
                News::Met { conjunct } => {
                    self.feedback.distances.insert(conjunct, 0);
                    self.corpus.near_misses.remove(&conjunct);
                }
                News::Kept(entry, worth) => {
                    on_entry(&entry);
                    self.vocabulary.learn_from(&self.unit.table, &entry);
                    self.goals.add(&entry, &self.corpus.focus);
                    self.corpus.add(entry, worth);
                }
            }
        }
    }

    /// Makes the worker forget the best distances of the near misses, when it is time to.
    pub fn forget_best_distances_if_due(&mut self, worker: &mut Worker<'_>) {
        let period = if self.corpus.valid().len() < self.unit.table.subjects {
            DRIFT_WHEN_STARVED
        } else {
            DRIFT_WHEN_FED
        };
        if self.batches_since_progress >= period {
            self.batches_since_progress = 0;
            for &conjunct in self.corpus.near_misses.keys() {
                worker.forget_distance(conjunct);
            }
        }
    }

    /// Takes in the result of a batch, whose first `unchanged` inputs were given and not generated.
    pub fn digest(
        &mut self,
        worker: &mut Worker<'_>,
        batch: &Batch,
        result: BatchResult,
        budget: Budget,
        unchanged: usize,
    ) -> Result<Yield> {
        let (runs, valid_runs) = ((result.executed - result.skipped) as u64, result.valid as u64);
        let wear = if result.is_worn_out { effort::PER_JVM } else { 0 };
        let effort = result.steps + effort::PER_RUN * runs + effort::PER_BATCH + wear;
        let mut gain = Yield { runs, valid_runs, effort, ..Yield::default() };
        let mut nearer = BTreeMap::new();
        let (mut novel, mut worths) = (Vec::new(), Vec::new());
        let table = &self.unit.table;
        // Seeds are kept as they were given, unless they are call sequences.
        let trims = |outcome: &Outcome| {
            (table.is_chained || outcome.index >= unchanged) && !outcome.features.is_empty()
        };
        let is_trimming = result.outcomes.iter().any(trims);
        if is_trimming {
            worker.load(&self.feedback);
        }
        for outcome in result.outcomes {
            let input = batch.input(table, outcome.index);
            let is_walk = batch.walks.contains(&outcome.index);
            if !outcome.wishes.is_empty() {
                self.follow_ups.extend(Wish::grant_all(&outcome.wishes, table, &input));
                gain.effort += effort::PER_WISH;
            }
            for &(conjunct, distance) in &outcome.distances {
                let best = self.feedback.distances.get(&conjunct).copied();
                if best == Some(0) {
                    continue;
                }
                if best.is_none_or(|best| distance < best) {
                    self.batches_since_progress = 0;
                }
                self.feedback.distances.insert(conjunct, distance);
                if distance == 0 {
                    gain.is_progress |= lock(&self.board).meet(conjunct);
                    nearer.remove(&conjunct);
                } else {
                    nearer.insert(conjunct, input.clone());
                }
            }
            let new_features = lock(&self.board).claim(&outcome.features);
            gain.new_features += new_features;
            let is_valid = table.pruner().made_a_call(&input, &outcome.made);
            let is_worthwhile = outcome.features.iter().any(|(entry, _)| {
                self.corpus.focus.holds(entry / 2) || !self.feedback.seen.contains_key(entry)
            });
            if new_features > 0 && is_worthwhile && (is_valid || table.is_driver()) {
                gain.is_progress = true;
                let worker = trims(&outcome).then_some(&mut *worker);
                let (kept, worth) =
                    self.keep(worker, &input, &outcome, (is_valid, is_walk), &mut gain.effort)?;
                gain.discoveries += usize::from(!worth.is_minor);
                worths.push(worth);
                gain.kept.extend(is_valid.then(|| kept.clone()));
                novel.push(kept);
            }
            for &(entry, bucket) in &outcome.features {
                *self.feedback.seen.entry(entry).or_default() |= bucket;
            }
            let failing = self.failing(input, outcome, budget);
            // A failure that is only noted is not shrunk, and most of a walk has no part in it.
            for Failing { input, failures, .. } in failing.iter().filter(|_| is_walk) {
                let alone = |failure: &Failure| table.pruner().only_for(input, failure.call);
                self.follow_ups.extend(failures.iter().map(alone));
            }
            gain.failing.extend(failing);
        }
        if is_trimming {
            worker.load(&self.feedback);
        }

        let (conjuncts, misses): (Vec<_>, Vec<_>) = nearer.into_iter().unzip();
        let mut entries =
            self.trace(worker, [novel, misses].concat(), &mut gain.effort)?.into_iter();
        for (worth, entry) in worths.into_iter().zip(entries.by_ref()) {
            lock(&self.board).keep(entry, worth);
        }
        for (conjunct, entry) in conjuncts.into_iter().zip(entries) {
            self.vocabulary.learn_from(table, &entry);
            self.corpus.add_near_miss(conjunct, entry);
        }
        Ok(gain)
    }

    /// What the corpus gets for an input that has covered something new. Given a worker, it trims
    /// the input.
    fn keep(
        &self,
        worker: Option<&mut Worker<'_>>,
        input: &Input,
        outcome: &Outcome,
        (is_valid, is_walk): (bool, bool),
        effort: &mut u64,
    ) -> Result<(Input, Worth)> {
        let table = &self.unit.table;
        let mut kept =
            if is_valid { table.pruner().keeping(input, &outcome.made) } else { input.clone() };
        let mut steps = outcome.steps;
        let is_known = |(entry, _): &(usize, u8)| self.feedback.seen.contains_key(entry);
        let only_counts = outcome.features.iter().all(is_known);
        let is_in_focus = |(entry, _): &(usize, u8)| self.corpus.focus.holds(entry / 2);
        let is_aside =
            !outcome.features.iter().any(|it| is_in_focus(it) && (only_counts || !is_known(it)));
        if let Some(worker) = worker.filter(|_| is_valid) {
            let novelty = match (is_walk, only_counts || is_aside) {
                (true, _) => Novelty::OfWalk,
                (false, true) => Novelty::Minor,
                (false, false) => Novelty::Code,
            };
            let trimmed = trim::trimmed(worker, table, kept, outcome, novelty)?;
            *effort += trimmed.effort;
            (kept, steps) = (trimmed.input, trimmed.steps.unwrap_or(steps));
        }
        for call in &mut kept.calls {
            (call.thrown, call.consumed) = (None, None);
        }
        let cost = effort::PER_RUN + steps + table.codec().to_bytes(&kept).len() as u64;
        let has_many = table.is_chained || table.is_driver() || table.has_grammar;
        let is_minor =
            ((only_counts || is_aside) && has_many) || (table.pairing.is_some() && !kept.is_pair());
        Ok((kept, Worth { cost, is_valid, is_minor }))
    }

    /// Takes the input that came nearest to the climb's goal. One on the boundary of a contract
    /// joins the corpus, since no counter would ever tell it from other inputs.
    pub fn climb(
        &mut self,
        worker: &mut Worker<'_>,
        nearest: Option<(Input, Gap)>,
        effort: &mut u64,
    ) -> Result<()> {
        let Some(input) = self.goals.advance(&self.unit.table, nearest) else { return Ok(()) };
        let before = *effort;
        for entry in self.trace(worker, vec![input], effort)? {
            let cost = effort::PER_RUN + (*effort - before).saturating_sub(effort::PER_BATCH);
            self.corpus.add(entry.into(), Worth { cost, is_valid: false, is_minor: false });
        }
        Ok(())
    }

    /// An input's failures, if it has any. Running out of a short budget is none, but the simplest
    /// such input is run again with a full budget.
    fn failing(&mut self, input: Input, outcome: Outcome, budget: Budget) -> Option<Failing> {
        let Outcome { index, made, mut failures, steps, .. } = outcome;
        let table = &self.unit.table;
        let overrun = failures.iter().find(|failure| failure.kind.needs_more_steps());
        // An allowance keeps the overruns of families and walks cheap.
        if let Some(overrun) = overrun.filter(|_| table.subjects > 1 && budget != ALLOTTED) {
            self.rests.add_overrun(input.calls[overrun.call].callable, steps);
        }
        if budget != Budget::FULL && overrun.is_some() {
            failures.retain(|failure| !failure.kind.needs_more_steps());
            if self
                .cut_short
                .as_ref()
                .is_none_or(|other| complexity(table, &input) < complexity(table, other))
            {
                self.cut_short = Some(input.clone());
            }
        }
        (!failures.is_empty()).then_some(Failing { index, input, made, failures })
    }

    /// Runs inputs once more, to learn what they compare and which counters they hit.
    fn trace(
        &self,
        worker: &mut Worker<'_>,
        inputs: Vec<Input>,
        effort: &mut u64,
    ) -> Result<Vec<Entry>> {
        let table = &self.unit.table;
        let mut compared = Vec::new();
        while compared.len() < inputs.len() {
            let done = compared.len();
            let result =
                worker.run(&Batch::of(table, &inputs[done..]), Mode::Trace, Budget::FULL, None)?;
            *effort += result.steps + effort::PER_BATCH;
            compared.resize_with(done + result.executed.max(1), Default::default);
            for outcome in result.outcomes {
                let index = done + outcome.index;
                compared[index] = outcome;
            }
        }
        let entry = |(input, outcome): (Input, Outcome)| {
            let mut returned = vec![false; input.calls.len()];
            outcome.made.iter().for_each(|made| returned[made.call] = made.thrown.is_none());
            Entry {
                counters: outcome.features.iter().map(|&(entry, _)| entry as u32 / 2).collect(),
                returned,
                steps: outcome.steps,
                ..Entry::new(table, input, outcome.comparisons)
            }
        };
        Ok(inputs.into_iter().zip(compared).map(entry).collect())
    }
}
