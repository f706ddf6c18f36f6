//! Operators and conversions. An exact operation uses an `int` or a `long` wherever the ranges of
//! its operands prove that the result fits, and else a `Wide`.

use super::emitter::Emitter;
use super::value::{Repr, Value};
use super::{Lowered, Lowering, condition, elements};
use crate::contract::model::{Expr, Range, SpecType};
use crate::contract::runtime::WIDE;
use crate::java::{BinaryOp, Primitive, Shape, Type, UnaryOp};

pub(super) fn unary(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    op: UnaryOp,
    operand: &Expr,
) -> Lowered<Value> {
    let value = lower.primitive(operand)?;
    let ty = expr.java_type().primitive().unwrap_or(Primitive::Long);
    Ok(match (op, value.repr) {
        (UnaryOp::Plus, _) => value,
        (UnaryOp::Not, _) | (UnaryOp::Negate, Repr::Floating(_)) => {
            Value::new(format!("({op}{value})"), value.repr)
        }
        (UnaryOp::Negate, Repr::Real) => Value::new(format!("{value}.negate()"), Repr::Real),
        (UnaryOp::Complement, _) => {
            Value::new(format!("(~{})", value.cast_to(ty)), Repr::of_primitive(ty))
        }
        (UnaryOp::Negate, _) => {
            let zero = Value::constant(0, Primitive::Int);
            operation(
                &mut lower.java,
                (ty, expr.ty.is_unbounded()),
                BinaryOp::Subtract,
                &zero,
                &value,
            )
        }
    })
}

pub(super) fn binary(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    op: BinaryOp,
    left: &Expr,
    right: &Expr,
) -> Lowered<Value> {
    if let Some(rule) = condition::ShortCircuit::of(op) {
        return rule.value(lower, expr, left, right);
    } else if op.is_comparison() {
        return Ok(condition::comparison(lower, op, left, right)?.0);
    }
    let Some(ty) = expr.java_type().primitive() else {
        // Only the `+` of strings gives an object.
        let first = lower.value(left)?.as_declared(left.java_type());
        let second = lower.value(right)?.as_declared(right.java_type());
        return Ok(lower.java.temporary(&format!("{first} + {second}"), Repr::Reference));
    };
    let (first, second) = (lower.primitive(left)?, lower.primitive(right)?);
    let divides = matches!(op, BinaryOp::Divide | BinaryOp::Remainder);
    if let Some(method) = op.arithmetic_method().filter(|_| expr.ty.is_real()) {
        if divides {
            lower.undefined_if(&format!("{}.isZero()", second.real()), expr, "division by zero");
        }
        let result = format!("{}.{method}({})", first.real(), second.real());
        return Ok(lower.java.temporary(&result, Repr::Real));
    } else if divides && !ty.is_floating() {
        match second.repr {
            Repr::Integer(range) if range.least > 0 || range.most < 0 => {}
            Repr::Wide => {
                lower.undefined_if(&format!("{second}.isZero()"), expr, "division by zero");
            }
            _ => lower.undefined_if(&format!("{second} == 0"), expr, "division by zero"),
        }
    }
    Ok(operation(&mut lower.java, (ty, expr.ty.is_unbounded()), op, &first, &second))
}

/// `ty` is the type that Java gives the result.
fn operation(
    java: &mut Emitter,
    (ty, is_exact): (Primitive, bool),
    op: BinaryOp,
    left: &Value,
    right: &Value,
) -> Value {
    let op = match op {
        _ if is_exact && op.is_shift() => return exact_shift(java, ty, op, left, right),
        _ if is_exact => return exact(java, op, left, right),
        BinaryOp::Equivalent => BinaryOp::Equal,
        BinaryOp::Inequivalent => BinaryOp::NotEqual,
        _ => op,
    };
    java.temporary(
        &format!("{} {op} {}", left.cast_to(ty), right.cast_to(ty)),
        Repr::of_primitive(ty),
    )
}

/// One of `+ - * / %` on integers, without overflow.
pub fn exact(java: &mut Emitter, op: BinaryOp, left: &Value, right: &Value) -> Value {
    if let (Repr::Integer(first), Repr::Integer(second)) = (left.repr, right.repr)
        && let Some(range) = first.apply(op, second)
    {
        // Dividing ints is faster than dividing longs.
        let ty = if [first, second, range].iter().all(|it| it.is_within(Range::INT)) {
            "int"
        } else {
            "long"
        };
        return java.temporary(&format!("({ty}) {left} {op} ({ty}) {right}"), Repr::Integer(range));
    }
    let method = op.arithmetic_method().expect("only arithmetic and shifts are exact");
    java.temporary(&format!("{}.{method}({})", left.wide(), right.wide()), Repr::Wide)
}

/// A shift that loses no bit. `>>>` has no such meaning for a negative value, and is Java's there.
fn exact_shift(
    java: &mut Emitter,
    ty: Primitive,
    op: BinaryOp,
    left: &Value,
    right: &Value,
) -> Value {
    let (value, distance) = (left.wide(), right.saturated());
    let exact = match (op, left.repr, right.repr) {
        (BinaryOp::ShiftLeft, ..) => {
            Value::new(format!("{value}.shiftLeft({distance})"), Repr::Wide)
        }
        (_, Repr::Integer(own), Repr::Integer(by))
            if by.is_within(Range { least: 0, most: 63 }) =>
        {
            Value::new(
                format!("(long) {left} >> {distance}"),
                Repr::Integer(own.union(Range::point(0))),
            )
        }
        _ => Value::new(format!("{value}.shiftRight({distance})"), Repr::Wide),
    };
    if op != BinaryOp::ShiftRightUnsigned {
        return java.temporary(&exact.to_string(), exact.repr);
    }
    let javas = format!("{} >>> {}", left.cast_to(ty), right.cast_to(ty));
    let (javas, repr) = match exact.repr {
        Repr::Integer(range) => {
            (javas, Repr::Integer(range.union(Range::of(ty).unwrap_or(Range::LONG))))
        }
        repr => (format!("{WIDE}.of({javas})"), repr),
    };
    java.temporary(&format!("{} < 0 ? {javas} : {exact}", left.saturated()), repr)
}

pub(super) fn cast(lower: &mut Lowering<'_>, target: &SpecType, operand: &Expr) -> Lowered<Value> {
    let SpecType::Java(target) = target else {
        let value = elements::unwrapped(lower, operand, Repr::held(target))?;
        return Ok(match value.repr {
            _ if target.is_real() => lower.java.temporary(&value.real().to_string(), Repr::Real),
            Repr::Real | Repr::Floating(_) => {
                lower.java.temporary(&format!("{}.truncated()", value.real()), Repr::Wide)
            }
            _ => value,
        });
    };
    let cast = match target.primitive() {
        Some(primitive) => {
            elements::unwrapped(lower, operand, Repr::of_primitive(primitive))?.cast_to(primitive)
        }
        None => Value::new(
            format!("({}) {}", target.text, converted(lower, operand, target)?),
            Repr::Reference,
        ),
    };
    Ok(lower.java.temporary(&cast.to_string(), cast.repr))
}

/// A value on its way to a parameter or a variable of a Java type. Unlike a cast, this never wraps:
/// a value that does not fit is undefined.
pub(super) fn converted(lower: &mut Lowering<'_>, expr: &Expr, target: &Type) -> Lowered<Value> {
    if let Some(primitive) = target.primitive() {
        let value = lower.primitive(expr)?;
        return Ok(fitted(lower, &value, primitive, expr));
    }
    let value = lower.value(expr)?;
    let Some(own) = expr.java_type().primitive() else { return Ok(value) };
    let boxed_as = if let Shape::Boxed { primitive } = target.shape { primitive } else { own };
    let fitted = fitted(lower, &value, boxed_as, expr);
    Ok(Value::new(format!("java.lang.{}.valueOf({fitted})", boxed_as.box_name()), Repr::Reference))
}

/// As [`converted`], for a member or a parameter that may be a `\bigint` or a `\real`.
pub(super) fn passed(lower: &mut Lowering<'_>, expr: &Expr, target: &SpecType) -> Lowered<Value> {
    if let SpecType::Java(target) = target {
        return converted(lower, expr, target);
    }
    Ok(lower.primitive(expr)?.held_as(Repr::held(target)))
}

fn fitted(lower: &mut Lowering<'_>, value: &Value, target: Primitive, expr: &Expr) -> Value {
    let is_outside =
        Range::of(target).and_then(|limits @ Range { least, most }| match value.repr {
            Repr::Wide => Some(format!("!{value}.isWithin({least}L, {most}L)")),
            Repr::Integer(own) if !own.is_within(limits) => {
                Some(format!("{value} < {least}L || {value} > {most}L"))
            }
            _ => None,
        });
    if let Some(test) = is_outside {
        lower.undefined_if(&test, expr, &format!("it does not fit the type {}", target.name()));
    }
    value.cast_to(target)
}
