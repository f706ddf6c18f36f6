//! Operators. JML's integers are unbounded, so an operation is widened, to `long` or to
//! `BigInteger`, wherever the ranges of its operands would let it overflow.

use super::{Restater, declarable};
use crate::contract::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use crate::contract::lower::Range;
use crate::contract::typing::integer_literal;
use crate::java::{Primitive, Type};

/// How tightly an expression binds. The binary operators lie between the first two.
pub const CONDITIONAL: u8 = 0;
pub const UNARY: u8 = 13;
pub const PRIMARY: u8 = 14;
pub const ORDER: u8 = BinaryOp::ALL[BinaryOp::Less as usize].2;

pub const BIG: &str = "java.math.BigInteger";
pub const INT: Range = Range { least: i32::MIN as i64, most: i32::MAX as i64 };

#[derive(Clone)]
pub struct Java {
    pub text: String,
    pub binds: u8,
    pub number: Number,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    /// It is no integer.
    None,
    Int(Range),
    Long(Range),
    Big,
}

impl Number {
    fn of(primitive: Option<Primitive>) -> Self {
        match (primitive, primitive.and_then(Range::of)) {
            (Some(Primitive::Long), Some(range)) => Self::Long(range),
            (_, range) => range.map_or(Self::None, Self::Int),
        }
    }

    pub fn range(self) -> Option<Range> {
        match self {
            Self::Int(range) | Self::Long(range) => Some(range),
            Self::None | Self::Big => None,
        }
    }

    /// The same type, with a value that is known better.
    pub fn narrowed(self, range: Range) -> Self {
        match self {
            Self::Int(own) if range.is_within(own) => Self::Int(range),
            Self::Long(_) => Self::Long(range),
            _ => self,
        }
    }
}

impl Java {
    pub fn new(text: &str, binds: u8) -> Self {
        Self { text: text.to_owned(), binds, number: Number::None }
    }

    pub fn typed(text: &str, binds: u8, ty: &Type) -> Self {
        Self::new(text, binds).of(Number::of(ty.unboxed()))
    }

    pub fn integer(value: i64, ty: Primitive) -> Self {
        let java = Self::new(&integer_literal(value, ty), if value < 0 { UNARY } else { PRIMARY });
        java.of(Number::of(Some(ty)).narrowed(Range::point(value)))
    }

    pub fn of(self, number: Number) -> Self {
        Self { number, ..self }
    }

    /// Its text, for a place that binds so tightly.
    pub fn within(&self, binds: u8) -> String {
        if self.binds < binds { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn dot(&self, selection: &str) -> Self {
        Self::new(&format!("{}.{selection}", self.within(PRIMARY)), PRIMARY)
    }

    pub fn join(&self, op: BinaryOp, right: &Self) -> Self {
        let binds = BinaryOp::ALL[op as usize].2;
        // Few readers know by heart how `&&` ranks against `||`.
        let side = |java: &Self, binds| match (op, java.binds) {
            (BinaryOp::Or, and) if and == BinaryOp::ALL[BinaryOp::And as usize].2 => {
                java.within(PRIMARY)
            }
            _ => java.within(binds),
        };
        let right_binds = binds + u8::from(!matches!(op, BinaryOp::And | BinaryOp::Or));
        Self::new(
            &format!("{} {} {}", side(self, binds), op.symbol(), side(right, right_binds)),
            binds,
        )
    }

    pub fn prefixed(&self, prefix: &str) -> Self {
        let binds = if self.text.starts_with(['-', '+']) { PRIMARY } else { UNARY };
        Self::new(&format!("{prefix}{}", self.within(binds)), UNARY)
    }

    pub fn big(&self) -> Self {
        match self.number {
            Number::Big => self.clone(),
            _ => Self::new(&format!("{BIG}.valueOf({})", self.text), PRIMARY).of(Number::Big),
        }
    }

    /// Java's cast, which wraps.
    pub fn cast(&self, ty: &Type) -> Self {
        match ty.primitive() {
            Some(primitive) => self.cast_to(primitive),
            None => self.prefixed(&format!("({}) ", declarable(ty))).of(Number::of(ty.unboxed())),
        }
    }

    pub fn cast_to(&self, target: Primitive) -> Self {
        let source = match self.number {
            Number::Big if target.is_floating() => &self.dot(&format!("{}Value()", target.name())),
            Number::Big => &self.dot("longValue()"),
            _ => self,
        };
        let number = Number::of(Some(target));
        let number = self.number.range().map_or(number, |range| number.narrowed(range));
        source.prefixed(&format!("({}) ", target.name())).of(number)
    }

    /// An operation on two integers that gives its exact result.
    pub fn exactly(&self, op: BinaryOp, right: &Self) -> Self {
        let ranges = self.number.range().zip(right.number.range());
        let Some(range) = ranges.and_then(|(first, second)| first.apply(op, second)) else {
            let method = match op {
                BinaryOp::Add => "add",
                BinaryOp::Subtract => "subtract",
                BinaryOp::Multiply => "multiply",
                BinaryOp::Divide => "divide",
                _ => "remainder",
            };
            return self.big().dot(&format!("{method}({})", right.big().text)).of(Number::Big);
        };
        match (self.number, right.number) {
            (Number::Int(_), Number::Int(_)) if range.is_within(INT) => {
                self.join(op, right).of(Number::Int(range))
            }
            (Number::Int(_), Number::Int(_)) => {
                self.cast_to(Primitive::Long).join(op, right).of(Number::Long(range))
            }
            _ => self.join(op, right).of(Number::Long(range)),
        }
    }

    /// A shift that loses no bit. `>>>` has no such meaning for a negative value, and is Java's there.
    fn shifted_exactly(&self, op: BinaryOp, distance: Self, ty: Option<Primitive>) -> Self {
        let distance = distance.machine(Some(Primitive::Int));
        let is_small =
            distance.number.range().is_some_and(|it| it.is_within(Range { least: 0, most: 31 }));
        let exact = match (op, self.number.range()) {
            (BinaryOp::ShiftLeft, _) => {
                self.big().dot(&format!("shiftLeft({})", distance.text)).of(Number::Big)
            }
            (_, Some(_)) if is_small => self.join(BinaryOp::ShiftRight, &distance).of(self.number),
            _ => self.big().dot(&format!("shiftRight({})", distance.text)).of(Number::Big),
        };
        if op != BinaryOp::ShiftRightUnsigned || self.number.range().is_some_and(|it| it.least >= 0)
        {
            return exact;
        }
        let javas = self.clone().machine(ty).join(op, &distance).big().text;
        let text =
            format!("{}.signum() < 0 ? {javas} : {}", self.big().within(PRIMARY), exact.big().text);
        Self::new(&text, CONDITIONAL).of(Number::Big)
    }

    /// An operation whose result is known to fit the type of its operands.
    pub fn fittingly(&self, op: BinaryOp, right: &Self) -> Self {
        let is_long = [self, right].iter().any(|java| matches!(java.number, Number::Long(_)));
        let number = if is_long { Number::Long(Range::LONG) } else { Number::Int(INT) };
        let range = self.exactly(op, right).number.range();
        self.join(op, right).of(range.map_or(number, |range| number.narrowed(range)))
    }

    /// As one of Java's own numbers, for an operation in a type.
    fn machine(self, ty: Option<Primitive>) -> Self {
        match (self.number, ty) {
            (Number::Big, Some(ty)) | (Number::Long(_), Some(ty @ Primitive::Int)) => {
                self.cast_to(ty)
            }
            _ => self,
        }
    }
}

impl<'a> Restater<'a> {
    /// An index, a bound or an argument. Its value must fit, so sums and products may wrap midway.
    pub(super) fn fitted(&mut self, expr: &'a Expr, target: Primitive) -> Option<Java> {
        let own = self.typed(expr.span)?.ty.primitive();
        if let ExprKind::Binary(op, left, right) = &expr.kind
            && op.can_overflow()
            && own == Some(target)
            && !target.is_floating()
        {
            return Some(self.fitted(left, target)?.fittingly(*op, &self.fitted(right, target)?));
        }
        let value = self.value(expr)?;
        let is_wider = match value.number {
            Number::Long(_) => target.range().is_some() && target != Primitive::Long,
            number => number == Number::Big,
        };
        Some(if is_wider { value.cast_to(target) } else { value })
    }

    pub(super) fn unary(
        &mut self,
        expr: &Expr,
        op: UnaryOp,
        operand: &'a Expr,
        ty: &Type,
    ) -> Option<Java> {
        let wraps = !self.contracts.is_unbounded(expr, self.wraps);
        let (value, own) = (self.value(operand)?, Number::of(ty.primitive()));
        let negated = Java::integer(0, Primitive::Int).exactly(BinaryOp::Subtract, &value).number;
        Some(match (op, value.number, negated) {
            (UnaryOp::Not, ..) => value.prefixed("!"),
            (UnaryOp::Plus, ..) => value,
            (UnaryOp::Complement, ..) => value.machine(ty.primitive()).prefixed("~").of(own),
            _ if wraps || own == Number::None => {
                value.machine(ty.primitive()).prefixed("-").of(own)
            }
            (_, _, Number::Big) => value.big().dot("negate()").of(negated),
            (_, Number::Int(_), Number::Long(_)) => {
                value.cast_to(Primitive::Long).prefixed("-").of(negated)
            }
            _ => value.prefixed("-").of(negated),
        })
    }

    pub(super) fn binary(
        &mut self,
        expr: &Expr,
        op: BinaryOp,
        left: &'a Expr,
        right: &'a Expr,
        ty: &Type,
    ) -> Option<Java> {
        let (first, second) = (self.value(left)?, self.value(right)?);
        let is_exact = self.contracts.is_unbounded(expr, self.wraps);
        let numbers = [first.number, second.number];
        let are_integers = !numbers.contains(&Number::None);
        Some(match op {
            BinaryOp::Implies => first.prefixed("!").join(BinaryOp::Or, &second),
            BinaryOp::FollowsFrom => first.join(BinaryOp::Or, &second.prefixed("!")),
            BinaryOp::Equivalent | BinaryOp::Inequivalent => {
                let op =
                    if op == BinaryOp::Equivalent { BinaryOp::Equal } else { BinaryOp::NotEqual };
                // A cast keeps two boxes from being compared as objects.
                let is_boxed = self.typed(left.span)?.ty.is_reference();
                let first = if is_boxed { first.cast_to(Primitive::Boolean) } else { first };
                let bracketed = |java: &Java| Java::new(&java.within(UNARY), UNARY);
                bracketed(&first).join(op, &bracketed(&second))
            }
            _ if op.is_comparison() && are_integers && numbers.contains(&Number::Big) => {
                let order = first.big().dot(&format!("compareTo({})", second.big().text));
                order.join(op, &Java::integer(0, Primitive::Int))
            }
            _ if is_exact && op.is_shift() => first.shifted_exactly(op, second, ty.primitive()),
            _ if is_exact && are_integers => first.exactly(op, &second),
            _ => {
                let is_float = |it: &Expr| {
                    self.typed(it.span).is_some_and(|it| it.ty.unboxed() == Some(Primitive::Float))
                };
                let in_type = match op.is_comparison() {
                    true if is_float(left) || is_float(right) => Some(Primitive::Float),
                    true => Some(Primitive::Double),
                    false => ty.primitive(),
                };
                first
                    .machine(in_type)
                    .join(op, &second.machine(in_type))
                    .of(Number::of(ty.primitive()))
            }
        })
    }

    pub(super) fn conditional(
        &mut self,
        test: &'a Expr,
        [then, otherwise]: [&'a Expr; 2],
        ty: &Type,
    ) -> Option<Java> {
        let (test, mut then, mut otherwise) =
            (self.value(test)?, self.value(then)?, self.value(otherwise)?);
        let number = match (then.number, otherwise.number) {
            (Number::None, _) | (_, Number::None) => {
                (then, otherwise) =
                    (then.machine(ty.primitive()), otherwise.machine(ty.primitive()));
                Number::of(ty.unboxed())
            }
            (Number::Int(first), Number::Int(second)) => Number::Int(first.union(second)),
            (first, second) => {
                if let Some((first, second)) = first.range().zip(second.range()) {
                    Number::Long(first.union(second))
                } else {
                    (then, otherwise) = (then.big(), otherwise.big());
                    Number::Big
                }
            }
        };
        let [test, then] = [test, then].map(|java| java.within(CONDITIONAL + 1));
        Some(Java::new(&format!("{test} ? {then} : {}", otherwise.text), CONDITIONAL).of(number))
    }
}
