//! When Z3 is asked about a spec case that the search has not entered, and what came of it.

use super::schedule::{Slot, Tally};
use crate::campaign::Settings;
use crate::formula::Conjunct;
use crate::input::{CallTable, Input};
use crate::java::MethodId;
use crate::note::gap::{ProofBounds, SolverRemark};
use crate::project::Project;
use crate::search::Search;
use crate::solver::{self, Allowance, Bounds, EFFORT_PER_WORK, Refutation, Solution, Solver, Z3};
use crate::sync::lock;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;
use tracing::debug;

/// The search meets most preconditions in less time than Z3 takes to start.
const EFFORT_BEFORE_ASKING: u64 = 20_000_000;

/// The effort of a unit's first runs goes into loading classes, and says nothing about the search.
const RUNS_BEFORE_ASKING: u64 = 4096;

/// The first attempt's limit in Z3's own units of work: some seconds. Each further attempt gets twice
/// as much.
const FIRST_WORK: u64 = 8_000_000;

/// A spec case, by its method and its index.
type Key = (MethodId, usize);

#[derive(Debug)]
enum Outcome {
    Undecided,
    Solved,
    Refuted(Refutation),
    /// Z3 could not be run, or not be understood.
    Failed(String),
}

struct CaseHistory {
    outcome: Outcome,
    attempts: u32,
    /// The effort that the case's unit must have had before the next attempt.
    next_at: u64,
}

pub struct Solving {
    z3: Option<Z3>,
    is_wanted: bool,
    seed: u32,
    histories: Mutex<HashMap<Key, CaseHistory>>,
    /// Under a limit, Z3 may take only as much effort as the search has taken, so that it starves no
    /// other unit.
    credit: Option<AtomicI64>,
}

/// A call that a spec case has kept out.
struct Blocked<'a> {
    key: Key,
    case: &'a [Conjunct],
    input: Input,
    call: usize,
}

impl Solving {
    pub fn new(settings: &Settings) -> Self {
        Self {
            z3: settings.uses_solver.then(Z3::find).flatten(),
            is_wanted: settings.uses_solver,
            seed: settings.seed as u32,
            histories: Mutex::default(),
            credit: settings.has_limit().then(AtomicI64::default),
        }
    }

    /// Credits Z3 with the effort that the search has just spent.
    pub fn earn(&self, effort: u64) {
        self.credit.as_ref().map(|credit| credit.fetch_add(effort as i64, Relaxed));
    }

    /// Asks Z3 about one spec case if any is due, and offers the models to the search as inputs.
    /// Gives the effort that Z3 took, if it was asked.
    pub fn attempt(
        &self,
        search: &mut Search<'_>,
        &Tally { effort, runs, .. }: &Tally,
        time_left: Option<Duration>,
    ) -> Option<u64> {
        let has_credit = self.credit.as_ref().is_none_or(|credit| credit.load(Relaxed) > 0);
        let z3 = self.z3.as_ref().filter(|_| {
            has_credit && effort >= EFFORT_BEFORE_ASKING && runs >= RUNS_BEFORE_ASKING
        })?;
        let table = &search.unit.table;
        let (blocked, attempts) = self.claim(table, search, effort)?;
        let work = FIRST_WORK << attempts.min(8);

        let seed = self.seed.wrapping_add(attempts);
        let mut solver = Solver { z3, allowance: Allowance::of(work, time_left), seed };

        let call = &blocked.input.calls[blocked.call];
        let first = table.rules_of(call)?.first_argument(call);
        let schemas = &table.callables[call.callable].operands[first..];
        let outcome = match solver.solve(blocked.case, schemas, table.max_len) {
            Ok(Solution::Models(models)) => {
                let seeded = models.iter().map(|model| {
                    let mut input = blocked.input.clone();
                    // Every call of the method gets the model, since the receivers of some calls may be
                    // impossible to make.
                    for own in input.calls.iter_mut().filter(|own| own.callable == call.callable) {
                        solver::apply(model, schemas, &mut own.operands[first..]);
                    }
                    table.pruner().mended(&input)
                });
                search.offer(seeded.filter(|input| !input.calls.is_empty()).collect());
                Outcome::Solved
            }
            Ok(Solution::Refuted(refutation)) => Outcome::Refuted(refutation),
            Ok(Solution::Undecided) => Outcome::Undecided,
            Err(error) => Outcome::Failed(format!("{error:#}")),
        };
        let spent = (work - solver.allowance.work) * EFFORT_PER_WORK;
        debug!(
            unit = search.unit.name,
            attempts,
            spent,
            ?outcome,
            "Z3 was asked about a spec case"
        );
        self.credit.as_ref().map(|credit| credit.fetch_sub(spent as i64, Relaxed));
        let is_open = matches!(outcome, Outcome::Undecided | Outcome::Solved);
        let next_at = if is_open { 2 * (effort + spent) } else { u64::MAX };
        lock(&self.histories)
            .insert(blocked.key, CaseHistory { outcome, attempts: attempts + 1, next_at });
        Some(spent)
    }

    /// Finds a spec case that is due, and reserves it against other lanes. Also gives the number of
    /// earlier attempts.
    fn claim<'m>(
        &self,
        table: &'m CallTable,
        search: &Search<'_>,
        effort: u64,
    ) -> Option<(Blocked<'m>, u32)> {
        let mut histories = lock(&self.histories);
        let calls = search.near_misses().flat_map(|(conjunct_id, input)| {
            input
                .calls
                .iter()
                .enumerate()
                .rev()
                .map(move |(index, call)| (conjunct_id, input, index, call))
        });
        for (conjunct_id, input, index, call) in calls {
            for (number, case) in cases_with(table, call.callable, conjunct_id) {
                let key = (table.callables[call.callable].method, number);
                let history = histories.entry(key).or_insert(CaseHistory {
                    outcome: Outcome::Undecided,
                    attempts: 0,
                    next_at: 0,
                });
                if history.next_at <= effort {
                    history.next_at = u64::MAX;
                    return Some((
                        Blocked { key, case, input: input.clone(), call: index },
                        history.attempts,
                    ));
                }
            }
        }
        None
    }

    /// What Z3 has to say about the spec cases with some conjuncts of a method, each remark once.
    pub fn remarks(
        &self,
        project: &Project,
        slots: &[&Slot<'_>],
        method: MethodId,
        conjunct_ids: &[usize],
    ) -> Vec<SolverRemark> {
        let (histories, mut remarks) = (lock(&self.histories), Vec::new());
        for table in slots.iter().map(|slot| &slot.unit().table) {
            let callables =
                table.called().enumerate().filter(|(_, callable)| callable.method == method);
            let cases = callables.flat_map(|(index, _)| {
                conjunct_ids
                    .iter()
                    .flat_map(move |&conjunct_id| cases_with(table, index, conjunct_id))
            });
            for (number, _) in cases {
                let remark = match histories.get(&(method, number)).map(|history| &history.outcome)
                {
                    Some(outcome) => remark_on(project, outcome),
                    None if self.z3.is_some() => SolverRemark::NoTurn,
                    None if self.is_wanted => SolverRemark::NotInstalled,
                    None => SolverRemark::NotAsked,
                };
                if !remarks.contains(&remark) {
                    remarks.push(remark);
                }
            }
        }
        remarks
    }
}

/// The cases of a callable, with their numbers, in which a conjunct is known to the solver.
fn cases_with(
    table: &CallTable,
    callable: usize,
    conjunct_id: usize,
) -> impl Iterator<Item = (usize, &[Conjunct])> {
    let rules = table.rules.get(callable).into_iter().flatten();
    let cases =
        rules.flat_map(|rules| rules.precondition.cases.iter().map(Vec::as_slice).enumerate());
    cases.filter(move |(_, case)| case.iter().any(|conjunct| conjunct.id == conjunct_id))
}

fn remark_on(project: &Project, outcome: &Outcome) -> SolverRemark {
    match outcome {
        Outcome::Undecided => SolverRemark::Undecided,
        Outcome::Solved => SolverRemark::ModelsRejected,
        Outcome::Failed(cause) => SolverRemark::Failed(cause.clone()),
        Outcome::Refuted(Refutation { conflict, bounds }) => {
            let conflicting =
                || conflict.iter().filter_map(|&conjunct_id| project.conjunct(conjunct_id));
            SolverRemark::Refuted {
                conjuncts: conflicting().map(|conjunct| conjunct.quoted()).collect(),
                has_alternatives: conflicting().any(|conjunct| conjunct.has_alternatives),
                bounds: bounds.map(|Bounds { longest, reach }| ProofBounds { longest, reach }),
            }
        }
    }
}
