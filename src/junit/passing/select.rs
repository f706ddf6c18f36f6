//! Chooses few and simple inputs whose last calls together meet all the goals that the saved inputs
//! meet. Only a last call counts, because a test asserts the state that it leaves.

use super::checks::{Checks, Run, last_callable};
use super::goals::Goal;
use super::simplify::{Detours, Written, simplify};
use crate::input::{Complexity, Input, complexity};
use crate::java::{MethodId, Program};
use crate::progress;
use crate::project::Unit;
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

/// A method gets tests for variety until this many of its tests return.
const ENOUGH_RETURNING: usize = 3;

/// A test for variety is not worth more calls than this.
const MOST_CALLS_FOR_VARIETY: usize = 8;

/// The most tests of a method for one class of exception, apart from those that a branch needs.
const MOST_PER_EXCEPTION: usize = 4;

pub struct Choice<'a> {
    pub unit: &'a Unit,
    pub input: Input,
    /// The target that it tests.
    pub tested: MethodId,
    /// Whether it meets no goal of its own, and is only worth a test if it shows another result.
    pub is_for_variety: bool,
    /// The counters in focus that its last call reaches.
    pub counters: BTreeSet<usize>,
}

struct Candidate<'a> {
    unit: &'a Unit,
    run: Run,
    /// The least is best. Fewer goals rank first, since a method's own test shows what its code
    /// does better than a caller's.
    rank: (Detours, usize, Complexity),
}

impl Candidate<'_> {
    fn method(&self) -> MethodId {
        last_callable(&self.unit.table, &self.run.input).method
    }
}

/// The best of the saved inputs and their prefixes.
#[derive(Default)]
struct Survey<'a> {
    by_goal: BTreeMap<Goal, Rc<Candidate<'a>>>,
    /// For each target, the best call that returns for each set of goals.
    paths: BTreeMap<MethodId, BTreeMap<Vec<Goal>, Rc<Candidate<'a>>>>,
}

/// A simplified input, with what it meets.
struct Chosen<'a> {
    unit: &'a Unit,
    run: Run,
    is_for_variety: bool,
}

struct Selector<'s, 'w> {
    program: &'s Program,
    checks: &'s mut Checks<'w>,
    written: Written<'s>,
}

/// The choices for each method come together: those that return first, and then the simpler first.
pub fn select<'a, 's>(
    program: &'s Program,
    checks: &'s mut Checks<'_>,
    valid: &[(&'a Unit, Input)],
    written: Written<'s>,
) -> Result<Vec<Choice<'a>>> {
    let (mut survey, step) = (Survey::default(), progress::step("Choosing inputs for tests"));
    for (done, (unit, input)) in valid.iter().enumerate() {
        step.count(done, valid.len());
        let table = &unit.table;
        let Some(input) = checks.without_failures(table, input)? else { continue };
        let mut prefixes = table.pruner().prefixes(&input);
        prefixes.retain(|prefix| checks.focus.tested(table, prefix).is_some());
        checks.find(table, &prefixes, |run| {
            survey.enter(program, unit, run);
            None
        })?;
    }
    tracing::debug!(goals = survey.by_goal.len(), "surveyed the saved inputs");
    let (mut selector, mut by_method) = (Selector { program, checks, written }, BTreeMap::new());
    drop(step);
    let (wanted, step) = (survey.wanted(), progress::step("Shrinking the inputs of tests"));
    let all = wanted.len();
    for (method, goals) in wanted {
        step.count(by_method.len(), all);
        by_method.insert(method, selector.cover(goals)?);
    }
    let mut reached: BTreeSet<_> = by_method.values().flatten().flat_map(counters).collect();
    let mut choices = Vec::new();
    for (method, mut chosen) in by_method {
        let paths: Vec<_> =
            survey.paths.remove(&method).unwrap_or_default().into_values().collect();
        selector.add_variety(method, &mut chosen, &paths, &mut reached)?;
        chosen.sort_by_cached_key(|Chosen { unit, run, is_for_variety }| {
            (run.throws, *is_for_variety, complexity(&unit.table, &run.input))
        });
        for Chosen { unit, run: Run { input, goals, .. }, is_for_variety } in chosen {
            let in_focus = goals.into_iter().filter(|goal| !matches!(goal, Goal::Elsewhere { .. }));
            let counters = in_focus.filter_map(Goal::counter).collect();
            let tested = selector.checks.focus.tested(&unit.table, &input);
            let tested = tested.map_or(method, |callable| callable.method);
            choices.push(Choice { unit, input, tested, is_for_variety, counters });
        }
    }
    Ok(choices)
}

fn counters<'c>(chosen: &'c Chosen<'_>) -> impl Iterator<Item = usize> + 'c {
    chosen.run.goals.iter().filter_map(|goal| goal.counter())
}

impl<'a> Survey<'a> {
    fn enter(&mut self, program: &Program, unit: &'a Unit, run: Run) {
        let last = last_callable(&unit.table, &run.input);
        let is_pursued = |goal: &Goal| match goal {
            Goal::Elsewhere { .. } => false,
            Goal::Returned(_) | Goal::Threw { .. } => last.is_target,
            _ => true,
        };
        let pursued: Vec<_> = run.goals.iter().copied().filter(is_pursued).collect();
        let detours = Detours::of(program, &unit.table, &run);
        let rank = (detours, pursued.len(), complexity(&unit.table, &run.input));
        let candidate = Rc::new(Candidate { unit, run, rank });
        let offer = |best: &mut Rc<Candidate<'a>>| {
            if candidate.rank < best.rank {
                *best = Rc::clone(&candidate);
            }
        };
        for goal in pursued {
            offer(self.by_goal.entry(goal).or_insert_with(|| Rc::clone(&candidate)));
        }
        if last.is_target && !candidate.run.throws && !unit.table.is_driver() {
            let path = candidate.run.goals.iter().copied().collect();
            let paths = self.paths.entry(last.method).or_default();
            offer(paths.entry(path).or_insert_with(|| Rc::clone(&candidate)));
        }
    }

    /// The goals that get a test, by the method that best meets them.
    fn wanted(&self) -> BTreeMap<MethodId, Vec<(Goal, Rc<Candidate<'a>>)>> {
        // For each counter: whether the calls that reach it most plainly are indirect, and throw.
        let manner = |it: &Candidate<'_>| (it.rank.0.is_indirect(), it.run.throws);
        let mut plainest = HashMap::new();
        for (goal, candidate) in &self.by_goal {
            if let Some(counter) = goal.counter() {
                let least = plainest.entry(counter).or_insert(manner(candidate));
                *least = manner(candidate).min(*least);
            }
        }
        let (of_counters, of_endings): (Vec<_>, Vec<_>) =
            self.by_goal.iter().partition(|(goal, _)| goal.counter().is_some());
        let mut wanted = BTreeMap::<_, Vec<_>>::new();
        for (&goal, candidate) in of_counters {
            if goal.counter().is_some_and(|counter| plainest[&counter] == manner(candidate)) {
                wanted.entry(candidate.method()).or_default().push((goal, Rc::clone(candidate)));
            }
        }
        let mut exceptions = BTreeMap::<_, usize>::new();
        for (&goal, candidate) in of_endings {
            // A method that is not public gets tests only for code that no public method reaches.
            let is_due =
                !candidate.rank.0.is_indirect() || wanted.contains_key(&candidate.method());
            if let Goal::Threw { method, exception, .. } = goal {
                let count = exceptions.entry((method, exception)).or_default();
                *count += 1;
                if *count > MOST_PER_EXCEPTION {
                    continue;
                }
            }
            if is_due {
                wanted.entry(candidate.method()).or_default().push((goal, Rc::clone(candidate)));
            }
        }
        wanted
    }
}

impl Selector<'_, '_> {
    /// Chooses inputs for the goals of one method. The hardest goal comes first, since its input
    /// meets many of the others too.
    fn cover<'a>(&mut self, mut goals: Vec<(Goal, Rc<Candidate<'a>>)>) -> Result<Vec<Chosen<'a>>> {
        goals.sort_by_cached_key(|(_, candidate)| {
            let (detours, goals, complexity) = candidate.rank.clone();
            (detours.is_indirect(), Reverse((detours, goals, complexity)))
        });
        let wanted: BTreeSet<_> = goals.iter().map(|(goal, _)| *goal).collect();
        let (mut open, mut chosen) = (wanted.clone(), Vec::new());
        for (goal, candidate) in goals {
            if open.contains(&goal) {
                let owned = open.intersection(&candidate.run.goals).copied().collect();
                let run = self.simplified(&candidate, &owned)?;
                open.retain(|goal| !run.goals.contains(goal));
                chosen.push(Chosen { unit: candidate.unit, run, is_for_variety: false });
            }
        }
        // The later inputs may between them meet all the goals of an earlier one.
        for index in (0..chosen.len()).rev() {
            let is_met_by_other = |goal: &Goal| {
                let mut all = chosen.iter().enumerate();
                all.any(|(at, other)| at != index && other.run.goals.contains(goal))
            };
            if chosen[index].run.goals.intersection(&wanted).all(is_met_by_other) {
                chosen.remove(index);
            }
        }
        Ok(chosen)
    }

    /// Adds the inputs that go furthest into code which no test has reached. That is the code
    /// outside the focus, as when a method leaves its work to a parser. For a predicate it is any
    /// code that its own tests have not reached, since that may give its other answer.
    fn add_variety<'a>(
        &mut self,
        method: MethodId,
        chosen: &mut Vec<Chosen<'a>>,
        paths: &[Rc<Candidate<'a>>],
        reached: &mut BTreeSet<usize>,
    ) -> Result<()> {
        let is_predicate = self.program.method(method).result.text == "boolean";
        let least_detours = paths.iter().map(|path| path.rank.0).min();
        let mut paths: Vec<_> =
            paths.iter().filter(|it| Some(it.rank.0) == least_detours).collect();
        for _ in chosen.iter().filter(|it| !it.run.throws).count()..ENOUGH_RETURNING {
            let own: BTreeSet<_> =
                chosen.iter().filter(|it| !it.run.throws).flat_map(counters).collect();
            let known = if is_predicate { &own } else { &*reached };
            let gain = |path: &Candidate<'_>| -> BTreeSet<Goal> {
                let is_new = |goal: &Goal| goal.counter().is_some_and(|it| !known.contains(&it));
                path.run.goals.iter().copied().filter(is_new).collect()
            };
            let gains = paths.iter().map(|path| gain(path)).enumerate();
            let best = gains.max_by_key(|(at, gain)| (gain.len(), Reverse(&paths[*at].rank)));
            let Some((at, gain)) = best.filter(|(_, gain)| !gain.is_empty()) else { break };
            let path = paths.remove(at);
            let run = self.simplified(path, &gain)?;
            if run.input.total_calls() <= MOST_CALLS_FOR_VARIETY {
                reached.extend(run.goals.iter().filter_map(|goal| goal.counter()));
                chosen.push(Chosen { unit: path.unit, run, is_for_variety: true });
            }
        }
        Ok(())
    }

    fn simplified(&mut self, candidate: &Candidate<'_>, owned: &BTreeSet<Goal>) -> Result<Run> {
        let table = &candidate.unit.table;
        simplify(self.program, self.checks, table, &candidate.run, owned, self.written)
    }
}
