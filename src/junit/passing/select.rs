//! Chooses few and simple inputs whose last calls together meet all the goals that the saved inputs
//! meet. Only a last call counts, because a test asserts the state that it leaves.

use super::checks::{Checks, Goal, MOST_STEPS, Run, last_callable};
use crate::contract::Layers;
use crate::input::{
    CallTable, Complexity, Input, Oracle, Scale, complexity, shrink, vary, vary_bytes,
};
use crate::java::{MethodId, Program};
use crate::project::Unit;
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The most runs for simplifying one input. It is no time limit, so that the tests are the same on
/// any machine.
const MOST_RUNS: usize = 20_000;

/// Gives the Java for the calls that a driver makes for an input.
pub type Written<'a> = &'a mut dyn FnMut(&Input) -> Result<String>;

struct Candidate<'a> {
    unit: &'a Unit,
    run: Run,
    /// The least is best. Fewer goals rank first, since a method's own test shows what its code
    /// does better than a caller's.
    rank: (bool, usize, Complexity),
}

pub fn select<'a>(
    program: &Program,
    checks: &mut Checks<'_>,
    valid: &[(&'a Unit, Input)],
    written: Written<'_>,
) -> Result<Vec<(&'a Unit, Input)>> {
    let mut best = BTreeMap::<Goal, Rc<Candidate<'a>>>::new();
    for (unit, input) in valid {
        let (table, mut prefixes) = (&unit.table, unit.table.pruner().prefixes(input));
        prefixes.retain(|prefix| last_callable(table, prefix).is_target);
        checks.find(table, &prefixes, |run| {
            let rank = (run.is_partly_checked, run.goals.len(), complexity(table, &run.input));
            let candidate = Rc::new(Candidate { unit, run, rank });
            for &goal in &candidate.run.goals {
                if best.get(&goal).is_none_or(|other| candidate.rank < other.rank) {
                    best.insert(goal, Rc::clone(&candidate));
                }
            }
            None
        })?;
    }
    let mut by_method = BTreeMap::<_, Vec<_>>::new();
    for (goal, candidate) in best {
        let method = last_callable(&candidate.unit.table, &candidate.run.input).method;
        by_method.entry(method).or_default().push((goal, candidate));
    }
    let mut chosen = Vec::new();
    for goals in by_method.into_values() {
        chosen.extend(cover(program, checks, goals, written)?);
    }
    Ok(chosen)
}

/// Chooses inputs for the goals of one method. The hardest goal comes first, since its input meets
/// many of the others too.
fn cover<'a>(
    program: &Program,
    checks: &mut Checks<'_>,
    mut goals: Vec<(Goal, Rc<Candidate<'a>>)>,
    written: Written<'_>,
) -> Result<Vec<(&'a Unit, Input)>> {
    goals.sort_by_key(|(_, candidate)| Reverse(candidate.rank.clone()));
    let mut open: BTreeSet<_> = goals.iter().map(|(goal, _)| *goal).collect();
    let mut chosen = Vec::new();
    for (goal, candidate) in goals {
        if !open.contains(&goal) {
            continue;
        }
        let (table, run) = (&candidate.unit.table, &candidate.run);
        let owned: BTreeSet<_> = open.intersection(&run.goals).copied().collect();
        let mut keeper = Keeper { checks, table, like: run, owned: &owned, runs: 0, steps: 0 };
        let shrunk = shrink(table, run.input.clone(), &mut keeper)?;
        (keeper.runs, keeper.steps) = (0, 0);
        let input = if table.is_driver() {
            vary_bytes(table, shrunk, &mut keeper, written)?
        } else {
            vary(
                table,
                shrunk,
                scale(program, last_callable(table, &run.input).method),
                &mut keeper,
            )?
        };
        open.retain(|goal| !owned.contains(goal));
        chosen.push((complexity(table, &input), candidate.unit, input));
    }
    chosen.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(chosen.into_iter().map(|(_, unit, input)| (unit, input)).collect())
}

/// Large numbers for a method that divides: a division makes zero of small numbers, and a remainder
/// leaves them as they are.
fn scale(program: &Program, id: MethodId) -> Scale {
    let body = program.method(id).body.map(|body| body.of(&program.file_of(id.class).text));
    let divides = body.is_some_and(|body| Layers::of(body).code.contains(['/', '%']));
    if divides { Scale::Large } else { Scale::Small }
}

/// Accepts the inputs that end in the same callable as the run `like`, and meet the goals that it
/// owns.
struct Keeper<'k, 'w> {
    checks: &'k mut Checks<'w>,
    table: &'k CallTable,
    like: &'k Run,
    owned: &'k BTreeSet<Goal>,
    runs: usize,
    steps: u64,
}

impl Oracle for Keeper<'_, '_> {
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        let Self { table, like, owned, .. } = *self;
        let last = |run: &Run| last_callable(table, &run.input).index;
        let (found, steps) = self.checks.find(table, candidates, |run| {
            let is_alike =
                last(&run) == last(like) && run.is_partly_checked <= like.is_partly_checked;
            (is_alike && owned.is_subset(&run.goals)).then_some(run)
        })?;
        self.runs += candidates.len();
        self.steps += steps;
        Ok(found.map(|run| run.input))
    }

    fn has_patience(&self) -> bool {
        self.runs < MOST_RUNS && self.steps < MOST_STEPS
    }
}
