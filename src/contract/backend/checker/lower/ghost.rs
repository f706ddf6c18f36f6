//! `set` statements, and the definitions of model fields and methods.

use super::arithmetic::passed;
use super::value::{Repr, Value};
use super::{Lowered, Lowering, old, operand};
use crate::contract::backend::checker::members::{has_accessors, java_name};
use crate::contract::model::{Expr, ExprKind, Member, MemberKind, SpecType, Target};
use crate::contract::runtime::COMPUTED;
use crate::contract::weave::emit;
use crate::java::Primitive;
use crate::note::contract::Unchecked;

/// Leaves the value in the agent's `Computed`, since the method's result tells whether there is one.
pub(super) fn define(lower: &mut Lowering<'_>, target: &Expr, value: &Expr) -> Lowered<()> {
    let value = passed(lower, value, &target.ty)?;
    let carrier = if value.repr.is_integer() { "word" } else { "object" };
    emit!(lower.java.code, "{COMPUTED}.{carrier} = {value};");
    Ok(())
}

/// A `set` must not change the program's own state, or the checks would change what it does.
pub(super) fn assign(lower: &mut Lowering<'_>, target: &Expr, value: Option<&Expr>) -> Lowered<()> {
    let (place, value) = match (&target.kind, value) {
        (ExprKind::Variable(variable), _) => {
            let value = match value {
                Some(value) => operand::initial_value(lower, variable, value)?,
                None => default_value(&variable.ty),
            };
            let slot = lower.slots.variables.get(&variable.id).copied();
            let slot = slot.unwrap_or_else(|| lower.slots.take());
            old::keep(lower, variable, slot, &value);
            return Ok(());
        }
        (ExprKind::Index(array, index), Some(value)) if leads_through_ghost(lower, array) => {
            let array = lower.value(array)?;
            (operand::checked_element(lower, target, &array, index)?, value)
        }
        (ExprKind::Field(field), Some(value)) if let Some(ghost) = ghost_field(lower, target) => {
            let place = operand::qualifier(lower, target, &field.receiver, &field.member)?
                + &java_name(ghost);
            if has_accessors(lower.cx.program, ghost) {
                emit!(lower.java.code, "{place}({});", passed(lower, value, &target.ty)?);
                return Ok(());
            }
            (place, value)
        }
        _ => return Err(Unchecked::SetOfRealState),
    };
    emit!(lower.java.code, "{place} = {};", passed(lower, value, &target.ty)?);
    Ok(())
}

/// As in `set log.add(x)`.
pub(super) fn call(lower: &mut Lowering<'_>, call: &Expr) -> Lowered<()> {
    if !call.path().nth(1).is_some_and(|receiver| leads_through_ghost(lower, receiver)) {
        return Err(Unchecked::SetOfRealState);
    }
    lower.compute(call).map(drop)
}

fn default_value(ty: &SpecType) -> Value {
    match Repr::held(ty) {
        repr if let Some(empty) = ty.empty_value() => Value::new(empty, repr),
        Repr::Integer(_) => Value::constant(0, Primitive::Int),
        repr @ Repr::Floating(primitive) => Value::new(format!("({}) 0", primitive.name()), repr),
        repr => Value::new(repr.declaration(ty.java()).1, repr),
    }
}

fn ghost_field<'a>(lower: &Lowering<'a>, expr: &Expr) -> Option<&'a Member> {
    let Target::Spec(id) = expr.member()?.target else { return None };
    Some(&lower.cx.contracts.members[id]).filter(|it| matches!(it.kind, MemberKind::Ghost { .. }))
}

fn leads_through_ghost(lower: &Lowering<'_>, expr: &Expr) -> bool {
    expr.path().any(|step| step.as_variable().is_some() || ghost_field(lower, step).is_some())
}
