//! Asks whether a call in a clause meets the precondition of the method that it calls.

use super::{FRAME, Lowered, Lowering, Surroundings};
use crate::contract::ast::Expr;
use crate::contract::header::GENERATED;
use crate::contract::part::Role;
use crate::java::{MethodId, Shape};

const DEFINEDNESS: &str = "jmlfuzz.runtime.contract.Definedness";

/// The name of the method that evaluates a method's precondition, and nothing else.
pub fn admission_name(id: MethodId) -> String {
    format!("admission{}_{}", id.class, id.index)
}

impl Lowering<'_> {
    /// The prefix and the passed values are the Java around the method's name in the call.
    pub(super) fn check_admission(
        &mut self,
        call: &Expr,
        arguments: &[Expr],
        prefix: &str,
        passed: &[String],
    ) -> Lowered<()> {
        let Some(callee) = self.callee_with_precondition(call) else { return Ok(()) };
        let parameters = &self.surroundings.program.method(callee).parameters;
        let is_array = |shape: &Shape| matches!(shape, Shape::Array { .. });
        let is_spread = match (parameters.last(), arguments.last()) {
            (Some(last), Some(given)) if parameters.len() == arguments.len() => {
                is_array(&last.ty.shape) && !is_array(&self.type_of(given)?.shape)
            }
            _ => parameters.len() != arguments.len(),
        };
        if is_spread {
            return Ok(());
        }
        self.needs.admissions.insert(callee);
        let (site, name, frame) = (self.site, admission_name(callee), self.fresh());
        let shown = self.shown(call.span);
        let operands = [std::slice::from_ref(&frame), passed].concat().join(", ");
        emit!(
            self,
            "{FRAME} {frame} = {DEFINEDNESS}.sample({site}); if ({frame} != null) \
             try {{ {prefix}{GENERATED}{name}({operands}); }} finally {{ {DEFINEDNESS}.judge({site}, {shown}); }}"
        );
        Ok(())
    }

    fn callee_with_precondition(&self, call: &Expr) -> Option<MethodId> {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let used = self.typed(call.span).ok()?.member.as_ref()?;
        let (class, index) = program.find_member(used, call.member_name()?, true)?;
        let id = MethodId { class, index };
        let mut parts = contracts.parts_of(program, id);
        (parts.any(|(_, part)| matches!(part.role, Role::Requires))
            && !contracts.is_doubted(program, id)
            && !contracts.accepts_every_call(program, id))
        .then_some(id)
    }
}
