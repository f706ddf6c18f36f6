//! Where a precondition wants a parameter to equal something that only a run can compute, its checker
//! tells the search that value: see [`crate::input::Wish`].

use super::value::{Repr, Value};
use super::{Lowered, Lowering};
use crate::contract::model::{Call, Expr, ExprKind, Receiver, Role};
use crate::contract::runtime::WISHES;
use crate::contract::weave::{emit, open};
use crate::java::Primitive;

/// After `left == right` was wanted, and has been evaluated.
pub(super) fn of_numbers(lower: &mut Lowering<'_>, sides: [(&Expr, &Value); 2], holds: &Value) {
    let Some((index, side)) = wished_for(lower, sides.map(|(expr, _)| expr)) else { return };
    let (own, other) = (sides[side].1, sides[1 - side].1);
    let value = match (own.repr, other.repr) {
        (Repr::Floating(_), _) => other.cast_to(Primitive::Double).to_string(),
        (Repr::Integer(_), Repr::Integer(_) | Repr::Wide) => {
            format!("(long) {}", other.saturated())
        }
        _ => return,
    };
    emit!(
        lower.java.code,
        "if (!{holds} && {WISHES}.areWantedOf($call)) {WISHES}.add({index}, {value});"
    );
}

/// After a call was wanted to be true. If it is one of `equals`, its other operand is evaluated again.
pub(super) fn of_objects(lower: &mut Lowering<'_>, call: &Call, holds: &Value) -> Lowered<()> {
    let sides = match (&*call.member.name, &call.receiver, &call.arguments[..]) {
        ("equals", Receiver::Object(first), [second]) => [first, &second.value],
        ("equals" | "isEqual", _, [first, second]) => [&first.value, &second.value],
        _ => return Ok(()),
    };
    let Some((index, side)) = wished_for(lower, sides) else { return Ok(()) };
    if sides.iter().all(|it| it.java_type().is_reference()) {
        open!(lower.java.code, "if (!{holds} && {WISHES}.areWantedOf($call))");
        let value = lower.value(sides[1 - side])?;
        emit!(lower.java.code, "{WISHES}.add({index}, (java.lang.Object) {value});");
        lower.java.code.close();
    }
    Ok(())
}

/// The index of the parameter that one side is, and which side that is. The other side must not read
/// the parameter, and must read more than arguments and constants, which repair needs no help with.
fn wished_for(lower: &Lowering<'_>, sides: [&Expr; 2]) -> Option<(usize, usize)> {
    let is_computed = |expr: &Expr| match &expr.kind {
        ExprKind::Field(field) => field.constant.is_none(),
        kind => matches!(kind, ExprKind::Call(_) | ExprKind::Quantified(_) | ExprKind::Variable(_)),
    };
    let is_plain = matches!(lower.conjunct.role, Role::Requires) && lower.quantifiers.is_empty();
    (0..2).filter(|_| is_plain).find_map(|side| {
        let (index, other) = (parameter(sides[side])?, sides[1 - side]);
        let is_apart = other.descendants().all(|inner| parameter(inner) != Some(index));
        (is_apart && other.descendants().any(is_computed)).then_some((index, side))
    })
}

fn parameter(expr: &Expr) -> Option<usize> {
    match &expr.kind {
        ExprKind::Parameter { index, .. } => *index,
        ExprKind::Group(inner) => parameter(inner),
        _ => None,
    }
}
