//! Chooses few and simple inputs, whose last calls together do all that the saved inputs do. Only a
//! last call counts, because a test looks at the state that it leaves.

use crate::interrupt;
use crate::java::MethodId;
use crate::project::Unit;
use crate::value::{
    Callable, Complexity, Input, Menu, Oracle, complexity, shrink, vary, vary_bytes,
};
use crate::worker::{Batch, Budget, FailureKind, Mode, Outcome, Worker};
use anyhow::{Result, ensure};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The bucket for three hits. Fewer turns of a loop leave most of its mistakes unseen.
const MANY_HITS: u8 = 4;

/// The work for simplifying one input. Not time, so that the tests are the same anywhere.
const MOST_RUNS: usize = 20_000;
const MOST_STEPS: u64 = 1 << 25;

/// The Java for the calls that a driver makes of an input.
pub type Written<'a> = &'a mut dyn FnMut(&Input) -> Result<String>;

/// A counter stands for a branch, a spec case or a boundary.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Called(MethodId),
    Reached { counter: usize, throws: bool },
    Repeated { counter: usize },
}

/// A run that was valid throughout, and broke no contract.
pub struct Run {
    pub input: Input,
    goals: BTreeSet<Goal>,
    /// Whether some clause could not be evaluated.
    is_partly_checked: bool,
}

struct Candidate<'a> {
    unit: &'a Unit,
    run: Run,
    /// The least is best: a method's own test shows what its code does better than a caller's.
    rank: (bool, usize, Complexity),
}

pub fn last_callable<'m>(menu: &'m Menu, input: &Input) -> &'m Callable {
    &menu.callables[input.calls.last().map_or(0, |call| call.callable)]
}

impl Run {
    fn of(menu: &Menu, input: &Input, outcome: &Outcome) -> Option<Self> {
        let is_harmless = |kind| matches!(kind, FailureKind::ClauseCut | FailureKind::Unwatched);
        let last = outcome.made.last().filter(|last| last.call + 1 == input.calls.len())?;
        if !outcome.failures.iter().all(|failure| is_harmless(failure.kind))
            || last.times < input.calls[last.call].times
            || menu.is_holder(&input.calls[last.call])
        {
            return None;
        }
        let mut goals = BTreeSet::from([Goal::Called(last_callable(menu, input).method)]);
        for &(entry, bucket) in &outcome.features {
            let counter = entry / 2;
            goals.insert(Goal::Reached { counter, throws: last.thrown.is_some() });
            goals.extend((bucket >= MANY_HITS).then_some(Goal::Repeated { counter }));
        }
        let input = menu.keeping(input, &outcome.made);
        Some(Self { input, goals, is_partly_checked: !outcome.failures.is_empty() })
    }
}

/// Runs inputs with all checks, until one that passes them is taken. Gives that, and the steps spent.
fn find(
    worker: &mut Worker<'_>,
    menu: &Menu,
    inputs: &[Input],
    mut take: impl FnMut(Run) -> Option<Run>,
) -> Result<(Option<Run>, u64)> {
    let (mut done, mut steps) = (0, 0);
    while done < inputs.len() {
        ensure!(!interrupt::requested(), "interrupted before any test was written");
        let result =
            worker.run(&Batch::of(menu, &inputs[done..]), Mode::LastCall, Budget::FULL, None)?;
        steps += if result.is_lost { MOST_STEPS } else { result.steps };
        let outcomes = result.outcomes.iter();
        let mut runs = outcomes.filter_map(|each| Run::of(menu, &inputs[done + each.index], each));
        if let Some(found) = runs.find_map(&mut take) {
            return Ok((Some(found), steps));
        }
        done += result.executed.max(1);
    }
    Ok((None, steps))
}

/// The input as it ran, if it is valid throughout and breaks no contract.
pub fn passing(worker: &mut Worker<'_>, menu: &Menu, input: &Input) -> Result<Option<Input>> {
    let (found, _) = find(worker, menu, std::slice::from_ref(input), Some)?;
    Ok(found.map(|run| run.input).filter(|ran| ran.calls.len() == input.calls.len()))
}

pub fn select<'a>(
    worker: &mut Worker<'_>,
    valid: &[(&'a Unit, Input)],
    written: Written<'_>,
) -> Result<Vec<(&'a Unit, Input)>> {
    let mut best = BTreeMap::<Goal, Rc<Candidate<'a>>>::new();
    for (unit, input) in valid {
        let (menu, mut prefixes) = (&unit.menu, unit.menu.prefixes(input));
        prefixes.retain(|prefix| last_callable(menu, prefix).is_target);
        find(worker, menu, &prefixes, |run| {
            let rank = (run.is_partly_checked, run.goals.len(), complexity(menu, &run.input));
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
        let method = last_callable(&candidate.unit.menu, &candidate.run.input).method;
        by_method.entry(method).or_default().push((goal, candidate));
    }
    let mut chosen = Vec::new();
    for goals in by_method.into_values() {
        chosen.extend(cover(worker, goals, written)?);
    }
    Ok(chosen)
}

/// The hardest goal comes first, since its input meets many of the others too.
fn cover<'a>(
    worker: &mut Worker<'_>,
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
        let (menu, run) = (&candidate.unit.menu, &candidate.run);
        let owned: BTreeSet<_> = open.intersection(&run.goals).copied().collect();
        let mut keeper = Keeper { worker, menu, like: run, owned: &owned, runs: 0, steps: 0 };
        let shrunk = shrink(menu, run.input.clone(), &mut keeper)?;
        (keeper.runs, keeper.steps) = (0, 0);
        let input = if menu.is_raw() {
            vary_bytes(menu, shrunk, &mut keeper, written)?
        } else {
            vary(menu, shrunk, &mut keeper)?
        };
        open.retain(|goal| !owned.contains(goal));
        chosen.push((complexity(menu, &input), candidate.unit, input));
    }
    chosen.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(chosen.into_iter().map(|(_, unit, input)| (unit, input)).collect())
}

/// Accepts the inputs that end in the same call as some run, and meet the goals that it owns.
struct Keeper<'k, 'w> {
    worker: &'k mut Worker<'w>,
    menu: &'k Menu,
    like: &'k Run,
    owned: &'k BTreeSet<Goal>,
    runs: usize,
    steps: u64,
}

impl Oracle for Keeper<'_, '_> {
    fn first_failing(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        let Self { menu, like, owned, .. } = *self;
        let last = |run: &Run| last_callable(menu, &run.input).index;
        let (found, steps) = find(self.worker, menu, candidates, |run| {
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
