//! Makes a chosen input as short and as telling as it can be, while it still meets its goals.

use super::checks::{Checks, MOST_STEPS, Run, last_callable};
use super::goals::{Goal, is_public};
use crate::contract::Layers;
use crate::input::{CallTable, Form, Input, Oracle, Scale, fill, shrink, vary, vary_bytes};
use crate::java::{MethodId, Program};
use anyhow::Result;
use std::collections::BTreeSet;

/// The most runs for simplifying one input. It is no time limit, so that the tests are the same on
/// any machine.
const MOST_RUNS: usize = 20_000;

/// Gives the Java for the calls that a driver makes for an input.
pub type Written<'a> = &'a mut dyn FnMut(&Input) -> Result<String>;

/// What a reviewer would hold against an input, the worst first. The least is best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent, and compared in order")]
pub struct Detours {
    ends_inside: bool,
    ends_in_no_target: bool,
    is_partly_checked: bool,
    calls_inside: bool,
    calls_deprecated: bool,
}

impl Detours {
    /// A call is *inside* if it is no part of the public API.
    pub fn of(program: &Program, table: &CallTable, run: &Run) -> Self {
        let last = last_callable(table, &run.input);
        let callables = run.input.calls.iter().map(|call| &table.callables[call.callable]);
        let mut called = callables.filter(|callable| callable.form != Form::Holder);
        Self {
            ends_inside: !is_public(program, last),
            ends_in_no_target: !last.is_target,
            is_partly_checked: run.is_partly_checked,
            calls_inside: called.clone().any(|callable| !is_public(program, callable)),
            calls_deprecated: called.any(|callable| program.is_deprecated(callable.method)),
        }
    }

    /// Whether the last call is anything but that of a public target.
    pub fn is_indirect(self) -> bool {
        self.ends_inside || self.ends_in_no_target
    }
}

/// The run of the simplest input that ends as `like` does, and meets the `owned` goals.
pub fn simplify(
    program: &Program,
    checks: &mut Checks<'_>,
    table: &CallTable,
    like: &Run,
    owned: &BTreeSet<Goal>,
    written: Written<'_>,
) -> Result<Run> {
    let best = like.clone();
    let mut keeper = Keeper { program, checks, table, best, owned, runs: 0, steps: 0 };
    let shrunk = shrink(table, like.input.clone(), &mut keeper)?;
    (keeper.runs, keeper.steps) = (0, 0);
    if table.is_driver() {
        vary_bytes(table, shrunk, &mut keeper, written)?;
    } else {
        let filled = if like.throws { shrunk } else { fill(table, shrunk, &mut keeper)? };
        vary(table, filled, scale(program, last_callable(table, &like.input).method), &mut keeper)?;
    }
    Ok(keeper.best)
}

/// Large numbers for a method that divides: a division makes zero of small numbers, and a remainder
/// leaves them as they are.
fn scale(program: &Program, id: MethodId) -> Scale {
    let body = program.method(id).body.map(|body| body.of(&program.file_of(id.class).text));
    let divides = body.is_some_and(|body| Layers::of(body).code.contains(['/', '%']));
    if divides { Scale::Large } else { Scale::Small }
}

/// Accepts the inputs that end as the best one so far does, meet the goals that it owns, and take
/// no further detour.
struct Keeper<'k, 'w> {
    program: &'k Program,
    checks: &'k mut Checks<'w>,
    table: &'k CallTable,
    /// The run that was accepted last.
    best: Run,
    owned: &'k BTreeSet<Goal>,
    runs: usize,
    steps: u64,
}

impl Oracle for Keeper<'_, '_> {
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        let Self { program, table, ref best, owned, .. } = *self;
        let (last, detours) =
            (last_callable(table, &best.input), Detours::of(program, table, best));
        let ends_alike = |input: &Input| last_callable(table, input).index == last.index;
        let is_worth_a_run =
            |input: &&Input| ends_alike(input) && self.checks.focus.tested(table, input).is_some();
        let candidates: Vec<_> = candidates.iter().filter(is_worth_a_run).cloned().collect();
        let (found, steps) = self.checks.find(table, &candidates, |run| {
            let is_alike = ends_alike(&run.input) && run.throws == best.throws;
            (is_alike
                && owned.is_subset(&run.goals)
                && Detours::of(program, table, &run) <= detours)
                .then_some(run)
        })?;
        self.runs += candidates.len();
        self.steps += steps;
        Ok(found.map(|run| {
            self.best = run;
            self.best.input.clone()
        }))
    }

    fn has_patience(&self) -> bool {
        self.runs < MOST_RUNS && self.steps < MOST_STEPS
    }
}
