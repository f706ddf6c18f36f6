//! Concolic solving for a unit whose search has stalled: it records the paths of some inputs in a
//! JVM of its own, and asks for inputs that leave them where no run has.
//!
//! `agenda` says what comes next, `credit` whether there is time for it, and `asking` which solver
//! is asked. `outcomes` keeps what was tried, for the report.
//!
//! Invariant: an answer is only an input for the search, which runs and judges it like any other.

mod agenda;
mod asking;
mod credit;
mod outcomes;

use super::STALL;
use super::schedule::Tally;
use crate::campaign::meter::Meter;
use crate::campaign::{Results, Settings};
use crate::input::Input;
use crate::search::Search;
use crate::solver::Z3;
use crate::solver::path::{Graph, Question, patched};
use crate::sync::lock;
use crate::worker::path::{Path, Role};
use crate::worker::{Batch, Tried, Variant, Worker, Workers};
use agenda::{Agenda, Goal, Hard, Proposal, Recording, is_open_branch};
use anyhow::Result;
use asking::{Asker, most_effort};
use credit::{Account, Credit};
use fastrand::Rng;
use outcomes::Outcomes;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tracing::debug;

/// A unit has stalled once it has gone without progress for this long.
const LEAST_FRUITLESS_EFFORT: u64 = 50_000_000;

/// The effort of starting the recording JVM, and of rewriting the code of each counter. Of a large
/// program, the first recordings load only a part.
const EFFORT_PER_JVM: u64 = 110_000_000;
const EFFORT_PER_COUNTER: u64 = 100_000;
const MOST_COUNTERS_LOADED: usize = 15_000;

/// The effort of a recording, and of each of its terms.
const EFFORT_PER_RECORDING: u64 = 2_000_000;
const EFFORT_PER_TERM: u64 = 500;

/// A question that is left undecided counts as so many tries, since others like it will be too.
const TRIES_PER_HARD_QUESTION: u32 = 3;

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

/// What one lane does for one unit, between two of its turns.
struct Sitting<'s, 'a> {
    concolic: &'s Concolic<'a>,
    desk: &'s mut Desk<'a>,
    agenda: Agenda,
    search: &'s mut Search<'a>,
    meter: &'s Meter<'s>,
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
        let is_long_stalled = self.fruitless(tally)
            >= LEAST_FRUITLESS_EFFORT.max(self.cost(tally.effort, tally.time) / 2);
        lock(&self.credit).earn(self.cost(effort, elapsed), is_long_stalled);
    }

    fn fruitless(&self, tally: &Tally) -> u64 {
        self.cost(tally.effort_since_progress, tally.time_since_progress)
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
        sitting.agenda.catch_up(sitting.search, tally.effort);
        sitting.review_proposals();
        while sitting.agenda.proposals.is_empty() && meter.stop_reason().is_none() && sitting.work()
        {
        }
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

impl Sitting<'_, '_> {
    /// The search has run them by now. Their own paths come next, since what is behind a solved
    /// branch is likely as hard.
    fn review_proposals(&mut self) {
        for Proposal { goal, input, paid: (account, cost) } in
            std::mem::take(&mut self.agenda.proposals)
        {
            let decision = goal.decision();
            if decision.role == Role::Branch && !is_open_branch(decision, self.search) {
                debug!(site = ?decision.site, "a branch is solved");
                self.desk.outcomes.add(decision, Tried::Solved);
                lock(&self.concolic.credit).reward(account, cost);
            }
            self.agenda.add_input(input, goal.is_promising);
        }
    }

    fn account_for(&self, most_cost: u64, is_promising: bool) -> Option<Account> {
        lock(&self.concolic.credit).account_for(most_cost, is_promising)
    }

    /// Does the most urgent job that there is credit for. False if there is none.
    fn work(&mut self) -> bool {
        for is_promising in [true, false] {
            if let Some(account) = self.account_for(most_effort(0) / 2, is_promising)
                && self.agenda.has_goal(self.search, is_promising)
                && let Some(goal) = self.agenda.take_goal(is_promising)
            {
                self.pursue(goal, account);
                return true;
            }
            // The start of the JVM would use up the steady account of a short run.
            let is_first = self.desk.recorder.is_none();
            let cost = if is_first { self.effort_to_start() } else { most_effort(0) / 2 };
            if let Some(account) = self.account_for(cost, is_promising || is_first)
                && self.agenda.has_input(self.search, &mut self.desk.rng, is_promising)
                && let Some(input) = self.agenda.take_input(is_promising)
            {
                self.record(input, account);
                return true;
            }
        }
        let next = self.agenda.next_hard(self.search).map(|it| (it.level, it.goal.is_promising));
        let account = next
            .and_then(|(level, is_promising)| self.account_for(most_effort(level), is_promising));
        let job = account.and_then(|account| Some((self.agenda.hard.pop()?, account)));
        job.map(|(hard, account)| self.ask(hard, account, Instant::now())).is_some()
    }

    /// The meter learns of a job's time only when that is paid for.
    fn deadline(&self, started: Instant) -> Option<Instant> {
        self.meter.time_left().and_then(|left| started.checked_add(left))
    }

    fn pay(&self, account: Account, effort: u64, started: Instant) -> u64 {
        let cost = self.concolic.cost(effort, started.elapsed());
        lock(&self.concolic.credit).spend(account, cost);
        self.meter.spend(started.elapsed());
        cost
    }

    fn effort_to_start(&self) -> u64 {
        let counters = self.concolic.workers.executable.counters_in_use().min(MOST_COUNTERS_LOADED);
        EFFORT_PER_JVM + EFFORT_PER_COUNTER * counters as u64
    }

    fn record(&mut self, input: Input, account: Account) {
        let (started, batch) = (Instant::now(), Batch::of(&self.search.unit.table, &[input]));
        let mut effort = EFFORT_PER_RECORDING
            + if self.desk.recorder.is_none() { self.effort_to_start() } else { 0 };
        // The search can do without a path, so this failure must not end the run.
        let path = self.path_of(&batch, started).inspect_err(|error| debug!("no path: {error:#}"));
        if let Ok(Some(path)) = path {
            effort += EFFORT_PER_TERM * (path.terms.len() + path.decisions.len()) as u64;
            let encoded = batch.encoded(0).to_vec();
            let recording = Arc::new(Recording { graph: Graph::new(path, &encoded), encoded });
            let graph = &recording.graph;
            for (index, decision) in graph.decisions.iter().enumerate() {
                if !graph.depends_on_input(index) && is_open_branch(decision, self.search) {
                    self.desk.outcomes.add(decision, Tried::Concrete);
                }
            }
            self.agenda.add_goals(&recording, self.search);
        }
        let cost = self.pay(account, effort, started);
        tracing::trace!(effort, cost, ?account, "a path is recorded");
    }

    /// None if the input was too long for a batch, or has lost the JVM.
    fn path_of(&mut self, batch: &Batch, started: Instant) -> Result<Option<Path>> {
        if batch.len() == 0 {
            return Ok(None);
        }
        let start = || self.concolic.workers.prepare(Variant::Recording, STALL, None);
        let mut recorder = self.desk.recorder.take().map_or_else(start, Ok)?;
        let path = recorder.record(batch, self.deadline(started))?;
        self.desk.recorder = path.is_some().then_some(recorder);
        Ok(path)
    }

    fn pursue(&mut self, goal: Goal, account: Account) {
        let started = Instant::now();
        match goal.recording.graph.slice(goal.index) {
            Some(question) if self.desk.asked.insert(question.fingerprint()) => {
                self.agenda.count_tries(&goal, 1);
                self.ask(Hard { goal, question, level: 0 }, account, started);
                return;
            }
            Some(_) => {}
            None => self.desk.outcomes.add(goal.decision(), Tried::Impossible),
        }
        self.pay(account, EFFORT_PER_RECORDING / 10, started);
    }

    fn ask(&mut self, Hard { goal, question, level }: Hard, account: Account, started: Instant) {
        let (table, deadline, decision) =
            (&self.search.unit.table, self.deadline(started), goal.decision());
        let mut asker = Asker {
            z3: self.concolic.z3.as_ref(),
            rng: &mut self.desk.rng,
            max_len: table.max_len,
            deadline,
            effort: 0,
        };
        let answer = asker.ask(&question, level);
        let tried = answer.as_ref().map_or_else(|tried| *tried, |_| Tried::Diverged);
        let is_new = |question: &Question| self.desk.asked.insert(question.fingerprint());
        let is_blocked =
            matches!(tried, Tried::Impossible | Tried::TooLarge) && decision.role == Role::Branch;
        let optimistic = is_blocked.then(|| question.optimistic()).flatten().filter(is_new);
        let answer = answer.ok().or_else(|| asker.ask(&optimistic?, 0).ok());
        let effort = asker.effort;
        let cost = self.pay(account, effort, started);
        let (site, role, terms) = (&decision.site, decision.role, question.size());
        debug!(
            ?site,
            ?role,
            terms,
            level,
            ?tried,
            effort,
            cost,
            ?account,
            "a path was asked about"
        );
        self.desk.outcomes.add(decision, tried);
        if let Some(assignment) = answer {
            let input = patched(table, &goal.recording.encoded, &assignment);
            self.search.offer(vec![input.clone()]);
            self.agenda.proposals.push(Proposal {
                goal: goal.clone(),
                input,
                paid: (account, cost),
            });
        }
        // Java's functions differ from ours in the last digit, so another answer may do.
        let may_do_better = tried == Tried::Diverged && !question.suits_z3() && level < 2;
        if matches!(tried, Tried::Undecided | Tried::NotMinimised) || may_do_better {
            self.agenda
                .count_tries(&goal, if level == 0 { TRIES_PER_HARD_QUESTION - 1 } else { 0 });
            self.agenda.hard.push(Hard { goal, question, level: level + 1 });
        }
    }
}
