//! When Z3 is asked about a spec case that the search has not entered, and what came of it.

use super::Settings;
use super::schedule::{Slot, Tally};
use crate::formula::Conjunct;
use crate::input::{CallTable, Input};
use crate::java::MethodId;
use crate::project::Project;
use crate::search::Search;
use crate::solver::{self, Allowance, Bounds, Refutation, Solver, Verdict, Z3};
use crate::sync::lock;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The search meets most preconditions in less time than Z3 takes to start.
const EFFORT_BEFORE_ASKING: u64 = 20_000_000;

/// The effort of the first runs is that of loading classes.
const RUNS_BEFORE_ASKING: u64 = 4096;

/// In Z3's own units: some seconds' worth. Each further attempt gets twice as much.
const FIRST_WORK: u64 = 8_000_000;
const EFFORT_PER_WORK: u64 = 300;

/// The clock stops an attempt that takes this many times as long as its work should.
const SLOWNESS: u32 = 4;

/// What starts each remark in a note.
pub const REMARK: &str = "; Z3 ";

/// A spec case, by its method and its index.
type Key = (MethodId, usize);

enum Outcome {
    Undecided,
    Solved,
    Refuted(Refutation),
    /// Z3 could not be run, or not be understood.
    Failed(String),
}

struct Record {
    outcome: Outcome,
    attempts: u32,
    /// The effort that its unit must have had before the next.
    next_at: u64,
}

pub struct Solving {
    z3: Option<Z3>,
    is_wanted: bool,
    seed: u32,
    records: Mutex<HashMap<Key, Record>>,
    /// Under a limit, Z3 may take as much effort as the search, so that it starves no other unit.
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
            records: Mutex::default(),
            credit: (settings.time.is_some() || settings.runs.is_some()).then(AtomicI64::default),
        }
    }

    /// For so much effort of the search's.
    pub fn earn(&self, effort: u64) {
        self.credit.as_ref().map(|credit| credit.fetch_add(effort as i64, Relaxed));
    }

    /// Offers the search the models of one spec case. Gives the effort, if Z3 was asked.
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
        let time = Duration::from_nanos(work * EFFORT_PER_WORK) * SLOWNESS;
        let deadline = Instant::now() + time_left.map_or(time, |left| left.min(time));
        let seed = self.seed.wrapping_add(attempts);
        let mut solver = Solver { z3, allowance: Allowance { work, deadline }, seed };

        let call = &blocked.input.calls[blocked.call];
        let first = table.rules_of(call)?.first_argument(call);
        let schemas = &table.callables[call.callable].operands[first..];
        let outcome = match solver.solve(blocked.case, schemas, table.max_len) {
            Ok(Verdict::Models(models)) => {
                let seeded = models.iter().map(|model| {
                    let mut input = blocked.input.clone();
                    // Only some of them may have a receiver that could be made.
                    for own in input.calls.iter_mut().filter(|own| own.callable == call.callable) {
                        solver::apply(model, schemas, &mut own.operands[first..]);
                    }
                    table.mended(&input)
                });
                search.offer(seeded.filter(|input| !input.calls.is_empty()).collect());
                Outcome::Solved
            }
            Ok(Verdict::Refuted(refutation)) => Outcome::Refuted(refutation),
            Ok(Verdict::Undecided) => Outcome::Undecided,
            Err(error) => Outcome::Failed(format!("{error:#}")),
        };
        let spent = (work - solver.allowance.work) * EFFORT_PER_WORK;
        self.credit.as_ref().map(|credit| credit.fetch_sub(spent as i64, Relaxed));
        let is_open = matches!(outcome, Outcome::Undecided | Outcome::Solved);
        let next_at = if is_open { 2 * (effort + spent) } else { u64::MAX };
        lock(&self.records)
            .insert(blocked.key, Record { outcome, attempts: attempts + 1, next_at });
        Some(spent)
    }

    /// A spec case that is due, with the number of earlier attempts. No other worker takes it then.
    fn claim<'m>(
        &self,
        table: &'m CallTable,
        search: &Search<'_>,
        effort: u64,
    ) -> Option<(Blocked<'m>, u32)> {
        let mut records = lock(&self.records);
        let calls = search.near_misses().flat_map(|(site, input)| {
            input
                .calls
                .iter()
                .enumerate()
                .rev()
                .map(move |(index, call)| (site, input, index, call))
        });
        for (site, input, index, call) in calls {
            for (number, case) in cases_with(table, call.callable, site) {
                let key = (table.callables[call.callable].method, number);
                let record = records.entry(key).or_insert(Record {
                    outcome: Outcome::Undecided,
                    attempts: 0,
                    next_at: 0,
                });
                if record.next_at <= effort {
                    record.next_at = u64::MAX;
                    return Some((
                        Blocked { key, case, input: input.clone(), call: index },
                        record.attempts,
                    ));
                }
            }
        }
        None
    }

    /// What to add to the note on some conjuncts of a method that never held.
    pub fn remark(
        &self,
        project: &Project,
        slots: &[&Slot<'_>],
        method: MethodId,
        sites: &[usize],
    ) -> String {
        let (records, mut remarks) = (lock(&self.records), Vec::new());
        for table in slots.iter().map(|slot| &slot.unit().table) {
            let callables =
                table.called().enumerate().filter(|(_, callable)| callable.method == method);
            let cases = callables.flat_map(|(index, _)| {
                sites.iter().flat_map(move |&site| cases_with(table, index, site))
            });
            for (number, _) in cases {
                let remark = match records.get(&(method, number)).map(|record| &record.outcome) {
                    Some(outcome) => describe(project, outcome),
                    None if self.z3.is_some() => "had no turn before the run ended".to_owned(),
                    None if self.is_wanted => {
                        "could help: install it, so that `z3` is on PATH".to_owned()
                    }
                    None => "could help, and was not asked".to_owned(),
                };
                remarks.extend(
                    Some(format!("{REMARK}{remark}")).filter(|remark| !remarks.contains(remark)),
                );
            }
        }
        remarks.concat()
    }
}

/// The cases of a callable, with their numbers, in which a conjunct is known to the solver.
fn cases_with(
    table: &CallTable,
    callable: usize,
    site: usize,
) -> impl Iterator<Item = (usize, &[Conjunct])> {
    let rules = table.rules.get(callable).into_iter().flatten();
    let cases =
        rules.flat_map(|rules| rules.precondition.cases.iter().map(Vec::as_slice).enumerate());
    cases.filter(move |(_, case)| case.iter().any(|conjunct| conjunct.site == site))
}

fn describe(project: &Project, outcome: &Outcome) -> String {
    match outcome {
        Outcome::Undecided => "found no answer in the time that it had".to_owned(),
        Outcome::Solved => {
            "gave models that were no help, since it sees only part of the precondition".to_owned()
        }
        Outcome::Failed(cause) => format!("failed: {cause}"),
        Outcome::Refuted(Refutation { conflict, bounds }) => {
            let clauses: Vec<_> =
                conflict.iter().filter_map(|&site| Some(project.site(site)?.quoted())).collect();
            let has_alternatives = conflict
                .iter()
                .filter_map(|&site| project.site(site))
                .any(|site| site.has_alternatives);
            let subject = if has_alternatives { "one spec case" } else { "it" };
            let reason = match &clauses[..] {
                [only] => format!("{only} is never true"),
                _ => format!("{} conflict", clauses.join(" and ")),
            };
            let limits = bounds.map(|Bounds { longest, reach }| {
                format!(
                    " within these bounds (lengths up to {longest}; {reach} turns of a quantifier or a loop, \
                     and computed indices below that)"
                )
            });
            format!("proves {subject} unsatisfiable{}: {reason}", limits.unwrap_or_default())
        }
    }
}
