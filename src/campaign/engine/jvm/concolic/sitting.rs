//! What one lane does for one unit between two of its turns: it records paths and asks about their
//! goals, as far as the credit goes.

use super::agenda::{Agenda, Goal, Hard, Proposal, Recording, is_open_branch};
use super::asking::{Asker, most_effort};
use super::credit::Account;
use super::{Concolic, Desk};
use crate::campaign::engine::jvm::STALL;
use crate::campaign::meter::Meter;
use crate::input::Input;
use crate::search::Search;
use crate::solver::path::{Graph, Question, patched};
use crate::sync::lock;
use crate::worker::path::{Path, Role};
use crate::worker::{Batch, Tried, Variant};
use anyhow::Result;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tracing::debug;

/// The effort of starting the recording JVM, and of rewriting the code of each counter. Of a large
/// program, the first recordings load only a part.
const EFFORT_PER_JVM: u64 = 110_000_000;
const EFFORT_PER_COUNTER: u64 = 100_000;
const MOST_COUNTERS_LOADED: usize = 15_000;

/// The effort of a recording, and of each of its terms.
const EFFORT_PER_RECORDING: u64 = 2_000_000;
const EFFORT_PER_TERM: u64 = 500;

pub(super) struct Sitting<'s, 'a> {
    pub concolic: &'s Concolic<'a>,
    pub desk: &'s mut Desk<'a>,
    pub agenda: Agenda,
    pub search: &'s mut Search<'a>,
    pub meter: &'s Meter<'s>,
}

impl Sitting<'_, '_> {
    /// Works until the search has a new input to run. The effort is all that the unit has had.
    pub fn hold(&mut self, effort: u64) {
        self.agenda.catch_up(self.search, effort);
        self.review_proposals();
        while self.agenda.proposals.is_empty() && self.meter.stop_reason().is_none() && self.work()
        {
        }
    }

    /// The search has run them by now. Their own paths come next, since what is behind a solved
    /// branch is likely as hard.
    fn review_proposals(&mut self) {
        for Proposal { goal, input, paid: (account, cost) } in
            std::mem::take(&mut self.agenda.proposals)
        {
            let decision = goal.decision();
            if decision.role == Role::Branch
                && !goal.is_on_the_way
                && !is_open_branch(decision, self.search)
            {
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
            let is_first = self.desk.recorder.is_none();
            let cost = if is_first { self.effort_to_start() } else { most_effort(0) / 2 };
            if let Some(account) = self.account_for(cost, is_promising || is_first)
                && (account == Account::Steady
                    || lock(&self.concolic.credit).can_risk_a_recording())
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
        let (is_first, mut was_worth_it) = (self.desk.recorder.is_none(), false);
        let mut effort = EFFORT_PER_RECORDING + if is_first { self.effort_to_start() } else { 0 };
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
                    self.agenda.note_blocked(graph, index);
                    was_worth_it = true;
                }
            }
            was_worth_it |= self.agenda.add_goals(&recording, self.search);
        }
        // The start of the JVM would use up the steady account of a short run.
        let cost = self.pay(if is_first { Account::Grant } else { account }, effort, started);
        if account == Account::Grant && !(is_first || was_worth_it) {
            lock(&self.concolic.credit).count_waste(cost);
        }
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
            Some(question)
                if !self.desk.asked.contains(&question.fingerprint())
                    && self.agenda.use_tries(&goal, &question, 1) =>
            {
                self.desk.asked.insert(question.fingerprint());
                self.ask(Hard { goal, question, level: 0 }, account, started);
                return;
            }
            Some(_) => {}
            None => self.desk.outcomes.add(goal.decision(), Tried::Impossible),
        }
        self.pay(account, EFFORT_PER_RECORDING / 10, started);
    }

    fn ask(&mut self, Hard { goal, question, level }: Hard, account: Account, started: Instant) {
        let (table, decision) = (&self.search.unit.table, goal.decision());
        // On some questions, a unit of Z3's work takes several times as long as usual.
        let limit = Duration::from_nanos(lock(&self.concolic.credit).limit(account));
        let overdrawn_at = (self.concolic.reads_clock && level > 0).then(|| started + limit);
        let deadline = self.deadline(started).into_iter().chain(overdrawn_at).min();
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
        let is_blocked = matches!(tried, Tried::Impossible | Tried::TooLarge)
            && decision.role == Role::Branch
            && !goal.is_on_the_way;
        if is_blocked {
            self.agenda.note_blocked(&goal.recording.graph, goal.index);
        }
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
            // Others like it would be as hard.
            self.agenda.use_tries(&goal, &question, u32::from(level == 0));
            self.agenda.hard.push(Hard { goal, question, level: level + 1 });
        }
    }
}
