//! A Java expression for a test, with as few brackets and casts as its meaning allows.

use super::declarable;
use crate::contract::model::Range;
use crate::java::{BinaryOp, Primitive, Type, integer_literal};

/// How tightly an expression binds. The binary operators lie between the first two.
pub const CONDITIONAL: u8 = 0;
pub const UNARY: u8 = 13;
pub const PRIMARY: u8 = 14;
pub const ORDER: u8 = BinaryOp::Less.precedence();

pub const BIG: &str = "java.math.BigInteger";

#[derive(Clone)]
pub struct Java {
    pub text: String,
    pub binds: u8,
    pub number: Number,
}

/// The Java type of an integer expression, with the values that it may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    /// The expression is no integer.
    None,
    Int(Range),
    Long(Range),
    Big,
}

impl Number {
    pub fn of(primitive: Option<Primitive>) -> Self {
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

    /// The same expression, with its value if the test knows that. It can save a cast to `long`.
    pub fn known_as(self, value: Option<i64>) -> Self {
        let number = value.map_or(self.number, |value| self.number.narrowed(Range::point(value)));
        self.of(number)
    }

    /// Its text, in brackets if the place where it goes binds more tightly than it does.
    pub fn within(&self, binds: u8) -> String {
        if self.binds < binds { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn dot(&self, selection: &str) -> Self {
        Self::new(&format!("{}.{selection}", self.within(PRIMARY)), PRIMARY)
    }

    pub fn join(&self, op: BinaryOp, right: &Self) -> Self {
        let binds = op.precedence();
        // Few readers know by heart how `&&` ranks against `||`.
        let side = |java: &Self, binds| match (op, java.binds) {
            (BinaryOp::Or, and) if and == BinaryOp::And.precedence() => java.within(PRIMARY),
            _ => java.within(binds),
        };
        let right_binds = binds + u8::from(!matches!(op, BinaryOp::And | BinaryOp::Or));
        Self::new(&format!("{} {op} {}", side(self, binds), side(right, right_binds)), binds)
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

    /// One of `+ - * / %` with its exact result: in `long` or `BigInteger` if `int` may overflow.
    pub fn exactly(&self, op: BinaryOp, right: &Self) -> Self {
        let ranges = self.number.range().zip(right.number.range());
        let Some(range) = ranges.and_then(|(first, second)| first.apply(op, second)) else {
            let method = op.arithmetic_method().expect("only arithmetic and shifts are exact");
            return self.big().dot(&format!("{method}({})", right.big().text)).of(Number::Big);
        };
        match (self.number, right.number) {
            (Number::Int(_), Number::Int(_)) if range.is_within(Range::INT) => {
                self.join(op, right).of(Number::Int(range))
            }
            (Number::Int(_), Number::Int(_)) => {
                self.cast_to(Primitive::Long).join(op, right).of(Number::Long(range))
            }
            _ => self.join(op, right).of(Number::Long(range)),
        }
    }

    /// A shift that loses no bit. `>>>` has no such meaning for a negative value, and is Java's there.
    pub fn shifted_exactly(&self, op: BinaryOp, distance: Self, ty: Option<Primitive>) -> Self {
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
        let number = if is_long { Number::Long(Range::LONG) } else { Number::Int(Range::INT) };
        let range = self.exactly(op, right).number.range();
        self.join(op, right).of(range.map_or(number, |range| number.narrowed(range)))
    }

    /// As an operand of an operation in a primitive type: cast down if it has been widened beyond that.
    pub fn machine(self, ty: Option<Primitive>) -> Self {
        match (self.number, ty) {
            (Number::Big, Some(ty)) | (Number::Long(_), Some(ty @ Primitive::Int)) => {
                self.cast_to(ty)
            }
            _ => self,
        }
    }
}
