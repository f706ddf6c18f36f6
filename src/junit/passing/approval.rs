//! Decides which observers a passing test may call, so that it keeps to the contracts in its
//! assertions too.

use super::checks::Checks;
use super::draft::{Approval, Holder};
use super::observers::{Reading, Standing};
use crate::finding::Finding;
use crate::input::{Call, CallTable, Form, Input, Value};
use crate::java::MethodId;
use crate::project::Project;
use anyhow::Result;

pub struct Approver<'a, 'w> {
    pub project: &'a Project,
    pub findings: &'a [Finding],
    pub checks: &'a mut Checks<'w>,
    /// The test's input. None for calls that a driver made.
    pub input: Option<(&'a CallTable, &'a Input)>,
}

impl Approval for Approver<'_, '_> {
    fn approves(
        &mut self,
        holder: Holder,
        Reading { calls, standing, .. }: &Reading<'_>,
    ) -> Result<bool> {
        let checked = self.input.zip(calls.first()).and_then(|((table, input), &first)| {
            let operand = match holder {
                Holder::Operand(index) => Some(index),
                Holder::Result => None,
                Holder::Source | Holder::Class => return None,
            };
            Some((table, then_calling(table, input, operand, first)?))
        });
        let is_safe = |calls: &[MethodId]| calls.iter().all(|&id| self.needs_no_check(id));
        Ok(match checked {
            Some((table, longer)) => {
                is_safe(&calls[1..]) && self.checks.passing(table, &longer)?.is_some()
            }
            // Only its name speaks for a query, so it must be a method that the search calls too.
            None => *standing != Standing::Query && is_safe(calls),
        })
    }

    fn needs_no_check(&self, id: MethodId) -> bool {
        let Project { program, contracts, .. } = self.project;
        let name = program.display_name(id);
        contracts.precondition_conjuncts(program, id).is_empty()
            && self.findings.iter().all(|finding| finding.target != name)
    }
}

/// An input followed by a call of an observer, on an operand of its last call or else on that
/// call's result. None if the unit has no such callable.
fn then_calling(
    table: &CallTable,
    input: &Input,
    operand: Option<usize>,
    observer: MethodId,
) -> Option<Input> {
    let last = input.calls.len().checked_sub(1)?;
    let object = match operand.map(|operand| input.calls[last].operands.get(operand)) {
        Some(Some(&Value::Result(earlier))) => earlier,
        Some(_) => return None,
        None => last,
    };
    let callable = table.callables.iter().position(|callable| {
        callable.method == observer
            && callable.form == Form::Instance
            && table.fits(&callable.operands[0], &input.calls[object])
    })?;
    let mut longer = input.clone();
    longer.calls.push(Call::new(callable, vec![Value::Result(object)]));
    Some(longer)
}
