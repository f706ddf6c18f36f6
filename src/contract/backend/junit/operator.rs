//! Operators. Exact arithmetic is widened, to `long` or to `BigInteger`, only where the ranges of its
//! operands would let it overflow.

use super::Restater;
use super::java::{CONDITIONAL, Java, Number, UNARY};
use super::sequence::{self, Order};
use crate::contract::model::{Expr, ExprKind, SpecType};
use crate::java::{BinaryOp, Primitive, Type, UnaryOp};

/// An index, a bound or an argument. Its value must fit the type, so its sums and products may wrap
/// on the way, and need not be widened.
pub(super) fn fitted(cx: &mut Restater<'_>, expr: &Expr, target: Primitive) -> Option<Java> {
    if let ExprKind::Binary(op, left, right) = &expr.kind
        && op.can_overflow()
        && expr.java_type().primitive() == Some(target)
        && !target.is_floating()
    {
        return Some(fitted(cx, left, target)?.fittingly(*op, &fitted(cx, right, target)?));
    }
    let value = cx.value(expr)?;
    let is_wider = match value.number {
        Number::Long(_) => target.range().is_some() && target != Primitive::Long,
        number => number == Number::Big,
    };
    Some(if is_wider { value.cast_to(target) } else { value })
}

pub fn unary(ty: &SpecType, op: UnaryOp, value: Java) -> Java {
    let primitive = ty.java().primitive();
    match op {
        UnaryOp::Not => value.prefixed("!"),
        UnaryOp::Plus => value,
        UnaryOp::Negate if ty.is_unbounded() => {
            let negated =
                Java::integer(0, Primitive::Int).exactly(BinaryOp::Subtract, &value).number;
            match (value.number, negated) {
                (_, Number::Big) => value.big().dot("negate()"),
                (Number::Int(_), Number::Long(_)) => value.cast_to(Primitive::Long).prefixed("-"),
                _ => value.prefixed("-"),
            }
            .of(negated)
        }
        UnaryOp::Negate | UnaryOp::Complement => {
            value.machine(primitive).prefixed(&op.to_string()).of(Number::of(primitive))
        }
    }
}

pub(super) fn binary(
    cx: &mut Restater<'_>,
    ty: &SpecType,
    op: BinaryOp,
    left: &Expr,
    right: &Expr,
) -> Option<Java> {
    if left.ty.is_spec_value() {
        let are_equal = sequence::are_alike(cx, [left, right], Order::Same)?;
        return Some(if op == BinaryOp::Equal { are_equal } else { are_equal.prefixed("!") });
    }
    let (first, second) = (cx.value(left)?, cx.value(right)?);
    let (numbers, primitive) = ([first.number, second.number], ty.java().primitive());
    let are_integers = !numbers.contains(&Number::None);
    Some(match op {
        BinaryOp::Implies => first.prefixed("!").join(BinaryOp::Or, &second),
        BinaryOp::FollowsFrom => first.join(BinaryOp::Or, &second.prefixed("!")),
        BinaryOp::Equivalent | BinaryOp::Inequivalent => {
            let op = if op == BinaryOp::Equivalent { BinaryOp::Equal } else { BinaryOp::NotEqual };
            // A cast keeps two boxes from being compared as objects.
            let first = if left.java_type().is_reference() {
                first.cast_to(Primitive::Boolean)
            } else {
                first
            };
            let bracketed = |java: &Java| Java::new(&java.within(UNARY), UNARY);
            bracketed(&first).join(op, &bracketed(&second))
        }
        _ if op.is_comparison() && are_integers && numbers.contains(&Number::Big) => {
            let order = first.big().dot(&format!("compareTo({})", second.big().text));
            order.join(op, &Java::integer(0, Primitive::Int))
        }
        _ if ty.is_unbounded() && op.is_shift() => first.shifted_exactly(op, second, primitive),
        _ if ty.is_unbounded() && are_integers => first.exactly(op, &second),
        _ => {
            // Here a `BigInteger` is only ever compared with a floating-point number.
            let is_float = |it: &Expr| it.java_type().unboxed() == Some(Primitive::Float);
            let in_type = match op.is_comparison() {
                true if is_float(left) || is_float(right) => Some(Primitive::Float),
                true => Some(Primitive::Double),
                false => primitive,
            };
            first.machine(in_type).join(op, &second.machine(in_type)).of(Number::of(primitive))
        }
    })
}

pub fn conditional(ty: &Type, test: &Java, mut then: Java, mut otherwise: Java) -> Java {
    let number = match (then.number, otherwise.number) {
        (Number::None, _) | (_, Number::None) => {
            (then, otherwise) = (then.machine(ty.primitive()), otherwise.machine(ty.primitive()));
            Number::of(ty.unboxed())
        }
        (Number::Int(first), Number::Int(second)) => Number::Int(first.union(second)),
        (Number::Int(first) | Number::Long(first), Number::Int(second) | Number::Long(second)) => {
            Number::Long(first.union(second))
        }
        (Number::Big, _) | (_, Number::Big) => {
            (then, otherwise) = (then.big(), otherwise.big());
            Number::Big
        }
    };
    let [test, then] = [test, &then].map(|java| java.within(CONDITIONAL + 1));
    Java::new(&format!("{test} ? {then} : {}", otherwise.text), CONDITIONAL).of(number)
}
