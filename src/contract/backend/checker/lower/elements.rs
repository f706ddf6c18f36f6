//! The elements of sequences and maps. To Java each is an `Object`, whatever it is to JML.

use super::value::{Repr, Value};
use super::{Lowered, Lowering};
use crate::contract::model::{Expr, ExprKind, Literal};
use crate::contract::runtime::ELEMENTS;
use crate::java::{BinaryOp, Primitive};

/// Java for an expression as an element.
pub(super) fn wrapped(lower: &mut Lowering<'_>, expr: &Expr) -> Lowered<String> {
    let value = lower.value(expr)?;
    Ok(match value.repr {
        Repr::Reference => format!("(java.lang.Object) {value}"),
        Repr::Integer(_) => format!("{ELEMENTS}.of((long) {value})"),
        Repr::Boolean | Repr::Wide | Repr::Real | Repr::Floating(_) => {
            format!("{ELEMENTS}.of({value})")
        }
    })
}

fn may_be_element(lower: &Lowering<'_>, expr: &Expr) -> bool {
    let has_sequences = || lower.conjunct.descendants().any(|it| it.ty.is_spec_value());
    expr.java_type().text == "java.lang.Object" && has_sequences()
}

/// `==` or `!=` where it compares by content. None where it is Java's.
pub(super) fn comparison(
    lower: &mut Lowering<'_>,
    op: BinaryOp,
    operands: [&Expr; 2],
) -> Lowered<Option<Value>> {
    let is_null = |expr: &Expr| matches!(expr.kind, ExprKind::Literal(Literal::Null));
    let has_content = |expr: &Expr| expr.ty.is_spec_value() || may_be_element(lower, expr);
    if op.is_order() || operands.into_iter().any(is_null) || !operands.into_iter().any(has_content)
    {
        return Ok(None);
    }
    let (first, second) = (wrapped(lower, operands[0])?, wrapped(lower, operands[1])?);
    let negation = if op == BinaryOp::Equal { "" } else { "!" };
    let test = format!("{negation}{ELEMENTS}.same({first}, {second})");
    Ok(Some(lower.java.temporary(&test, Repr::Boolean)))
}

/// The operand of a cast to a number or a boolean.
pub(super) fn unwrapped(lower: &mut Lowering<'_>, expr: &Expr, target: Repr) -> Lowered<Value> {
    let value = lower.primitive(expr)?;
    let (method, repr) = match target {
        _ if !may_be_element(lower, expr) => return Ok(value),
        Repr::Boolean => ("truth", Repr::Boolean),
        Repr::Real => ("real", Repr::Real),
        Repr::Floating(_) => ("number", Repr::Floating(Primitive::Double)),
        _ => ("integer", Repr::Wide),
    };
    Ok(lower.java.temporary(&format!("{ELEMENTS}.{method}({value})"), repr))
}
