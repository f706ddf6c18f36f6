//! Arithmetic. Integers are unbounded, but an operation uses a `long` wherever the ranges of its
//! operands prove that it cannot overflow one.

use super::{Lowered, Lowering, Repr, Val, WIDE};
use crate::contract::ast::{BinaryOp, Expr, UnaryOp};
use crate::contract::typing::integer_literal;
use crate::java::{Primitive, Shape, Span, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: i64,
    pub most: i64,
}

impl Range {
    pub const LONG: Self = Self { least: i64::MIN, most: i64::MAX };

    pub fn of(primitive: Primitive) -> Option<Self> {
        primitive.range().map(|(least, most)| Self { least, most })
    }

    pub fn is_within(self, other: Self) -> bool {
        other.least <= self.least && self.most <= other.most
    }

    pub fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// None if the result may not fit a long.
    pub fn apply(self, op: BinaryOp, other: Self) -> Option<Self> {
        let checked = match op {
            BinaryOp::Add => i64::checked_add,
            BinaryOp::Subtract => i64::checked_sub,
            BinaryOp::Multiply => i64::checked_mul,
            BinaryOp::Divide if other.least < 0 => {
                return Some(self.union(Self::point(0).apply(BinaryOp::Subtract, self)?));
            }
            _ => return Some(self.union(Self::point(0))),
        };
        let corners =
            [self.least, self.most].map(|a| [other.least, other.most].map(|b| checked(a, b)));
        let corners = corners.into_iter().flatten().map(|corner| corner.map(Self::point));
        corners.collect::<Option<Vec<_>>>()?.into_iter().reduce(Self::union)
    }

    pub fn point(value: i64) -> Self {
        Self { least: value, most: value }
    }
}

pub fn constant(value: i64, ty: Primitive) -> Val {
    Val::new(format!("({})", integer_literal(value, ty)), Repr::Integer(Range::point(value)))
}

pub fn as_wide(val: &Val) -> String {
    if val.repr == Repr::Wide { val.code.clone() } else { format!("{WIDE}.of({})", val.code) }
}

/// The nearest long to an integer.
pub fn saturated(val: &Val) -> String {
    if val.repr == Repr::Wide { format!("{}.saturated()", val.code) } else { val.code.clone() }
}

/// Java's cast, which wraps.
pub fn cast_to(val: &Val, target: Primitive) -> Val {
    let source = match val.repr {
        // By way of a double, a float would be rounded twice.
        Repr::Wide if target.is_floating() => format!("{}.to{}()", val.code, target.box_name()),
        Repr::Wide => format!("{}.wrapped()", val.code),
        _ => val.code.clone(),
    };
    let repr = match (val.repr, Range::of(target)) {
        (Repr::Integer(own), Some(limits)) if own.is_within(limits) => val.repr,
        _ => Repr::of_primitive(target),
    };
    Val::new(format!("(({}) {source})", target.name()), repr)
}

/// With the type that Java gives the expression, if the value is sure to fit it.
pub fn as_declared(val: &Val, ty: &Type) -> String {
    match (val.repr, ty.primitive()) {
        (Repr::Integer(_), Some(primitive)) if cast_to(val, primitive).repr == val.repr => {
            cast_to(val, primitive).code
        }
        _ => val.code.clone(),
    }
}

/// The floating type that Java compares or combines two operands in, if either is floating.
pub fn floating_type(left: &Val, right: &Val) -> Option<Primitive> {
    [Primitive::Double, Primitive::Float]
        .into_iter()
        .find(|&ty| [left.repr, right.repr].contains(&Repr::Floating(ty)))
}

impl<'a> Lowering<'a> {
    pub(super) fn unary(&mut self, expr: &Expr, op: UnaryOp, operand: &'a Expr) -> Lowered<Val> {
        let val = self.primitive(operand)?;
        let ty = self.type_of(expr)?.primitive().unwrap_or(Primitive::Long);
        Ok(match (op, val.repr) {
            (UnaryOp::Not, _) => Val::new(format!("(!{})", val.code), Repr::Boolean),
            (UnaryOp::Plus, _) => val,
            (UnaryOp::Complement, _) => {
                Val::new(format!("(~{})", cast_to(&val, ty).code), Repr::of_primitive(ty))
            }
            (UnaryOp::Negate, Repr::Floating(_)) => Val::new(format!("(-{})", val.code), val.repr),
            (UnaryOp::Negate, _) => {
                self.arithmetic(expr, ty, BinaryOp::Subtract, &constant(0, Primitive::Int), &val)
            }
        })
    }

    pub(super) fn binary(
        &mut self,
        expr: &Expr,
        op: BinaryOp,
        left: &'a Expr,
        right: &'a Expr,
    ) -> Lowered<Val> {
        if let Some(rule) = op.short_circuit() {
            return self.short_circuit(expr, rule, left, right);
        } else if op.is_comparison() {
            return Ok(self.comparison(op, left, right)?.holds);
        }
        let Some(ty) = self.type_of(expr)?.primitive() else {
            return self.concatenation(left, right);
        };
        let (first, second) = (self.primitive(left)?, self.primitive(right)?);
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && !ty.is_floating() {
            self.reject_zero(&second, expr.span);
        }
        Ok(self.arithmetic(expr, ty, op, &first, &second))
    }

    fn concatenation(&mut self, left: &'a Expr, right: &'a Expr) -> Lowered<Val> {
        let first = as_declared(&self.value(left)?, self.type_of(left)?);
        let second = as_declared(&self.value(right)?, self.type_of(right)?);
        Ok(self.temporary(&format!("{first} + {second}"), Repr::Reference))
    }

    fn reject_zero(&mut self, divisor: &Val, division: Span) {
        let test = match divisor.repr {
            Repr::Integer(range) if range.least > 0 || range.most < 0 => return,
            Repr::Wide => format!("{}.isZero()", divisor.code),
            _ => format!("{} == 0", divisor.code),
        };
        self.undefined_if(&test, division, "division by zero");
    }

    /// An operation whose result has a given type in Java.
    fn arithmetic(
        &mut self,
        expr: &Expr,
        ty: Primitive,
        op: BinaryOp,
        left: &Val,
        right: &Val,
    ) -> Val {
        if ty.range().is_some() && self.surroundings.contracts.is_unbounded(expr, self.wraps) {
            return if op.is_shift() {
                self.exact_shift(ty, op, left, right)
            } else {
                self.unbounded(op, left, right)
            };
        }
        let symbol = match op {
            BinaryOp::Equivalent => "==",
            BinaryOp::Inequivalent => "!=",
            _ => op.symbol(),
        };
        let code = format!("{} {symbol} {}", cast_to(left, ty).code, cast_to(right, ty).code);
        self.temporary(&code, Repr::of_primitive(ty))
    }

    /// `>>>` has no exact meaning for a negative value, and is Java's there.
    fn exact_shift(&mut self, ty: Primitive, op: BinaryOp, left: &Val, right: &Val) -> Val {
        let (value, distance) = (as_wide(left), saturated(right));
        let is_small = |range: Range| range.is_within(Range { least: 0, most: 63 });
        let exact = match (op, left.repr, right.repr) {
            (BinaryOp::ShiftLeft, ..) => {
                Val::new(format!("{value}.shiftLeft({distance})"), Repr::Wide)
            }
            (_, Repr::Integer(own), Repr::Integer(by)) if is_small(by) => {
                let range = own.union(Range::point(0));
                Val::new(format!("(long) {} >> {distance}", left.code), Repr::Integer(range))
            }
            _ => Val::new(format!("{value}.shiftRight({distance})"), Repr::Wide),
        };
        if op != BinaryOp::ShiftRightUnsigned {
            return self.temporary(&exact.code, exact.repr);
        }
        let javas = format!("{} >>> {}", cast_to(left, ty).code, cast_to(right, ty).code);
        let (javas, repr) = match exact.repr {
            Repr::Integer(range) => {
                (javas, Repr::Integer(range.union(Range::of(ty).unwrap_or(Range::LONG))))
            }
            repr => (format!("{WIDE}.of({javas})"), repr),
        };
        self.temporary(&format!("{} < 0 ? {javas} : {}", saturated(left), exact.code), repr)
    }

    pub(super) fn unbounded(&mut self, op: BinaryOp, left: &Val, right: &Val) -> Val {
        if let (Repr::Integer(first), Repr::Integer(second)) = (left.repr, right.repr)
            && let Some(range) = first.apply(op, second)
        {
            let is_int =
                |range: Range| Range::of(Primitive::Int).is_some_and(|int| range.is_within(int));
            // Dividing ints is faster than dividing longs.
            let ty = if [first, second, range].into_iter().all(is_int) { "int" } else { "long" };
            let code = format!("({ty}) {} {} ({ty}) {}", left.code, op.symbol(), right.code);
            return self.temporary(&code, Repr::Integer(range));
        }
        let method = match op {
            BinaryOp::Add => "add",
            BinaryOp::Subtract => "subtract",
            BinaryOp::Multiply => "multiply",
            BinaryOp::Divide => "divide",
            _ => "remainder",
        };
        self.temporary(&format!("{}.{method}({})", as_wide(left), as_wide(right)), Repr::Wide)
    }

    pub(super) fn cast(&mut self, expr: &Expr, operand: &'a Expr) -> Lowered<Val> {
        let target = self.type_of(expr)?;
        let Some(primitive) = target.primitive() else {
            let object = self.converted(operand, target)?.code;
            return Ok(self.temporary(&format!("({}) {object}", target.text), Repr::Reference));
        };
        let val = cast_to(&self.primitive(operand)?, primitive);
        Ok(self.temporary(&val.code, val.repr))
    }

    /// A value on its way to a parameter or a variable. It is undefined if it does not fit.
    pub(super) fn converted(&mut self, expr: &'a Expr, target: &Type) -> Lowered<Val> {
        let Some(primitive) = target.primitive() else {
            let val = self.value(expr)?;
            let own = self.type_of(expr)?.primitive();
            let boxed_as = if let Shape::Boxed { primitive } = target.shape {
                own.and(Some(primitive))
            } else {
                own
            };
            let Some(primitive) = boxed_as else { return Ok(val) };
            let fitted = self.fitted(&val, primitive, expr.span).code;
            return Ok(Val::new(
                format!("java.lang.{}.valueOf({fitted})", primitive.box_name()),
                Repr::Reference,
            ));
        };
        let val = self.primitive(expr)?;
        Ok(self.fitted(&val, primitive, expr.span))
    }

    fn fitted(&mut self, val: &Val, target: Primitive, span: Span) -> Val {
        if let Some(limits @ Range { least, most }) = Range::of(target) {
            let reason = format!("it does not fit the type {}", target.name());
            let code = &val.code;
            match val.repr {
                Repr::Wide => self.undefined_if(
                    &format!("!{code}.isWithin({least}L, {most}L)"),
                    span,
                    &reason,
                ),
                Repr::Integer(own) if !own.is_within(limits) => {
                    self.undefined_if(
                        &format!("{code} < {least}L || {code} > {most}L"),
                        span,
                        &reason,
                    );
                }
                _ => {}
            }
        }
        cast_to(val, target)
    }
}
