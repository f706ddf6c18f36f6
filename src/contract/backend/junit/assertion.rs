//! Chooses the assertions whose failure says most about a conjunct.

use super::java::Number;
use super::{ChangedPlace, Restater, frame, member, quantifier};
use crate::contract::model::{Expr, ExprKind, Literal, Quantifier, Role, Run};
use crate::input::block;
use crate::java::{BinaryOp, UnaryOp};

pub(super) fn for_conjunct(
    cx: &mut Restater<'_>,
    changed: Option<&ChangedPlace>,
) -> Option<Vec<String>> {
    let (conjunct, call) = (cx.conjunct, cx.call(Run::First));
    let not_null = |java: &str| Some(vec![format!("assertNotNull({java});")]);
    match conjunct.role {
        // `assertThrows` says it all.
        Role::MustThrow => Some(Vec::new()),
        Role::NonNullResult { level: 0 } => not_null(call.result),
        Role::NonNullField { index, level: 0 } => not_null(
            &member::field_of(call, conjunct.scope.class, index, cx.this(Run::First))?.text,
        ),
        Role::NonNullResult { .. } => for_condition(cx, conjunct.value()?),
        Role::Assignable | Role::Pure => frame::unchanged(cx, changed?),
        Role::Ensures | Role::Signals | Role::Invariant | Role::Constraint | Role::Initially => {
            for_condition(cx, conjunct.value()?)
        }
        Role::Requires
        | Role::Old
        | Role::Thrown(_)
        | Role::Given
        | Role::Relates
        | Role::SameInput
        | Role::SameOutput
        | Role::NonNullParameter { .. }
        | Role::Property
        | Role::NonNullField { .. }
        | Role::NonNullLocal
        | Role::Definition
        | Role::Declaration
        | Role::Assert
        | Role::Assume
        | Role::Set(_)
        | Role::LoopInvariant
        | Role::Variant
        | Role::Measure
        | Role::LoopFrame
        | Role::Other => None,
    }
}

pub(super) fn for_condition(cx: &mut Restater<'_>, condition: &Expr) -> Option<Vec<String>> {
    let is_null = |expr: &Expr| matches!(expr.kind, ExprKind::Literal(Literal::Null));
    // Whether `assertEquals` compares it as `==` does.
    let is_exact = |expr: &Expr| expr.java_type().primitive().is_some_and(|it| !it.is_floating());
    let (assertion, operand) = match &condition.kind {
        ExprKind::Binary(BinaryOp::And, left, right) => {
            return Some([for_condition(cx, left)?, for_condition(cx, right)?].concat());
        }
        ExprKind::Binary(BinaryOp::Implies, premise, conclusion) => {
            let head = format!("if ({}) {{", cx.value(premise)?.text);
            return Some(block(&head, &for_condition(cx, conclusion)?, &["}"]));
        }
        ExprKind::Binary(BinaryOp::Equal | BinaryOp::Equivalent, left, right)
            if is_exact(left) && is_exact(right) =>
        {
            // The side that speaks of the result, or else the left one, is the actual value.
            let is_reversed = right.mentions_result() && !left.mentions_result();
            let [expected, actual] =
                comparable(cx, if is_reversed { [left, right] } else { [right, left] })?;
            return Some(vec![format!("assertEquals({expected}, {actual});")]);
        }
        ExprKind::Quantified(all)
            if all.quantifier == Quantifier::Forall
                && let Some(loops) = quantifier::as_loops(cx, all) =>
        {
            return Some(loops);
        }
        ExprKind::Binary(BinaryOp::Equal, object, other) if is_null(other) => {
            ("assertNull", &**object)
        }
        ExprKind::Binary(BinaryOp::NotEqual, object, other) if is_null(other) => {
            ("assertNotNull", &**object)
        }
        ExprKind::Unary(UnaryOp::Not, operand) => ("assertFalse", &**operand),
        _ => ("assertTrue", condition),
    };
    Some(vec![format!("{assertion}({});", cx.value(operand)?.text)])
}

/// Two values for `assertEquals`. If either is a `BigInteger`, both must be.
pub(super) fn comparable(
    cx: &mut Restater<'_>,
    [first, second]: [&Expr; 2],
) -> Option<[String; 2]> {
    let sides = [cx.value(first)?, cx.value(second)?];
    let is_big = sides.iter().any(|side| side.number == Number::Big);
    Some(sides.map(|side| if is_big { side.big().text } else { side.text }))
}
