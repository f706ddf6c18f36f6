//! Runs inputs with all checks, to learn which may become passing tests and what those would reach.

use super::goals::{Focus, Goal};
use crate::campaign::Rerun;
use crate::contract;
use crate::input::{CallTable, Callable, Input, Made};
use crate::interrupt;
use crate::java::MethodId;
use crate::note::{ExportNote, Note};
use crate::project::Project;
use crate::worker::{Batch, Budget, Failure, FailureKind, Mode, Outcome, Worker};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

/// The most steps for simplifying one input. A lost JVM counts as all of them.
pub const MOST_STEPS: u64 = 1 << 25;

/// A run that was valid throughout, and broke no contract.
#[derive(Clone)]
pub struct Run {
    pub input: Input,
    /// The goals that its last call meets.
    pub goals: BTreeSet<Goal>,
    /// Whether some clause could not be evaluated, or an assumption was false.
    pub is_partly_checked: bool,
    pub throws: bool,
    undefined: Vec<usize>,
}

pub struct Checks<'w> {
    pub focus: Focus,
    worker: Worker<'w>,
    /// The conjuncts that are undefined whatever the call does. The mistake is theirs, so they say
    /// nothing against a result.
    excused: BTreeSet<usize>,
}

pub fn last_callable<'m>(table: &'m CallTable, input: &Input) -> &'m Callable {
    &table.callables[input.calls.last().map_or(0, |call| call.callable)]
}

impl<'w> Checks<'w> {
    pub fn new(
        worker: Worker<'w>,
        project: &Project,
        rerun: &Rerun<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let mut suspects = Vec::new();
        for (finding, (_, witness)) in rerun.witnessed() {
            let Failure { kind, conjunct, .. } = witness.failure;
            let owner =
                contract::owner_if_beyond_repair(&project.contracts, &project.program, conjunct);
            let owner = owner.filter(|_| kind == FailureKind::ClauseUndefined);
            suspects.extend(owner.map(|owner| (conjunct, owner, finding)));
        }
        let excused = suspects.iter().map(|each| each.0).collect();
        let mut checks = Self { focus: Focus::of(project), worker, excused };
        for (conjunct, owner, finding) in suspects {
            if checks.is_always_undefined(rerun, conjunct, owner)? {
                let note =
                    ExportNote::AlwaysUndefined { method: project.program.display_name(owner) };
                notes.push(Note::new(note, Some(finding.location.clone())));
            } else {
                checks.excused.remove(&conjunct);
            }
        }
        Ok(checks)
    }

    /// Whether a conjunct is undefined in every saved call that returns. One that is defined at
    /// times may have a guard, which a wrong result has opened.
    fn is_always_undefined(
        &mut self,
        rerun: &Rerun<'_>,
        conjunct: usize,
        of: MethodId,
    ) -> Result<bool> {
        let (mut undefined, mut defined) = (false, false);
        for (unit, input) in &rerun.valid {
            let mut prefixes = unit.table.pruner().prefixes(input);
            prefixes.retain(|prefix| last_callable(&unit.table, prefix).method == of);
            self.find(&unit.table, &prefixes, |run| {
                undefined |= run.undefined.contains(&conjunct);
                defined |= !run.throws && !run.undefined.contains(&conjunct);
                None
            })?;
        }
        Ok(undefined && !defined)
    }

    /// Runs inputs until `take` accepts one that passes the checks. Gives that run, and the steps
    /// spent.
    pub fn find(
        &mut self,
        table: &CallTable,
        inputs: &[Input],
        mut take: impl FnMut(Run) -> Option<Run>,
    ) -> Result<(Option<Run>, u64)> {
        let (mut done, mut steps) = (0, 0);
        while done < inputs.len() {
            ensure!(!interrupt::requested(), "interrupted before any test was written");
            let batch = Batch::of(table, &inputs[done..]);
            let result = self.worker.run(&batch, Mode::LastCall, Budget::FULL, None)?;
            steps += if result.is_lost { MOST_STEPS } else { result.steps };
            let outcomes = result.outcomes.iter();
            let mut runs =
                outcomes.filter_map(|each| self.run_of(table, &inputs[done + each.index], each));
            if let Some(found) = runs.find_map(&mut take) {
                return Ok((Some(found), steps));
            }
            done += result.executed.max(1);
        }
        Ok((None, steps))
    }

    /// The input as it ran, if it is valid throughout and breaks no contract.
    pub fn passing(&mut self, table: &CallTable, input: &Input) -> Result<Option<Input>> {
        let (found, _) = self.find(table, std::slice::from_ref(input), Some)?;
        Ok(found.map(|run| run.input).filter(|ran| ran.calls.len() == input.calls.len()))
    }

    /// The input without the calls that fail, so that the calls after those can be tested. None if
    /// no call is left.
    pub fn without_failures(&mut self, table: &CallTable, input: &Input) -> Result<Option<Input>> {
        if input.calls.len() == 1 || input.is_pair() {
            return Ok(Some(input.clone()));
        }
        let batch = Batch::of(table, std::slice::from_ref(input));
        let result = self.worker.run(&batch, Mode::LastCall, Budget::FULL, None)?;
        let failures = result.outcomes.iter().flat_map(|outcome| &outcome.failures);
        let failing = failures.filter(|failure| !self.is_harmless(failure));
        // The earlier turns of a loop may pass.
        let failing: BTreeSet<_> =
            failing.filter(|failure| failure.repetition == 0).map(|failure| failure.call).collect();
        let kept = input.calls.iter().enumerate().filter(|(call, _)| !failing.contains(call));
        let kept =
            kept.map(|(call, it)| Made { thrown: it.thrown.clone(), ..Made::new(call, it.times) });
        let rest = table.pruner().keeping(input, &kept.collect::<Vec<_>>());
        Ok((!rest.calls.is_empty()).then_some(rest))
    }

    fn is_harmless(&self, failure: &Failure) -> bool {
        match failure.kind {
            FailureKind::ClauseCut
            | FailureKind::Unwatched
            | FailureKind::AssumptionFalse
            | FailureKind::Refused => true,
            FailureKind::ClauseUndefined => self.excused.contains(&failure.conjunct),
            _ => false,
        }
    }

    fn run_of(&self, table: &CallTable, input: &Input, outcome: &Outcome) -> Option<Run> {
        let last = outcome.made.last().filter(|last| last.call + 1 == input.calls.len())?;
        if !outcome.failures.iter().all(|failure| self.is_harmless(failure))
            || last.times < input.calls[last.call].times
            || !table.is_call(&input.calls[last.call])
        {
            return None;
        }
        let throws = last.thrown.is_some();
        let method = last_callable(table, input).method;
        let goals = self.focus.goals(method, last.thrown.as_deref(), &outcome.features);
        let (undefined, others): (Vec<_>, Vec<_>) =
            outcome.failures.iter().partition(|each| each.kind == FailureKind::ClauseUndefined);
        Some(Run {
            input: table.pruner().keeping(input, &outcome.made),
            goals,
            is_partly_checked: others.iter().any(|each| each.kind != FailureKind::Refused),
            throws,
            undefined: undefined.iter().map(|failure| failure.conjunct).collect(),
        })
    }
}
