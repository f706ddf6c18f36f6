//! Java's operators as terms: its promotions, its wrapping, and the masks of its shifts.

use super::{Operator, Relation, Term, wrapped};
use crate::java::{BinaryOp, Primitive, UnaryOp};

/// What an integer operation does when its result does not fit its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overflow {
    /// It keeps the true result, as in a contract.
    Exact,
    /// It keeps the low bits, as in Java code.
    Wraps,
}

/// A term with the primitive type that Java gives it, after unboxing.
#[derive(Clone)]
pub struct Typed {
    pub term: Term,
    pub ty: Option<Primitive>,
}

impl Term {
    pub fn not(self) -> Self {
        Self::Not(self.into())
    }

    pub fn length(self) -> Self {
        Self::Length(self.into())
    }

    pub fn element(self, index: Self) -> Self {
        Self::Element(self.into(), index.into())
    }

    pub fn compare(self, relation: Relation, other: Self) -> Self {
        Self::Compare(relation, self.into(), other.into())
    }

    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        Self::Choose(self.into(), then.into(), otherwise.into())
    }

    pub fn apply(self, operator: Operator, other: Self) -> Self {
        match (operator, &self, &other) {
            (_, &Self::Integer(a), &Self::Integer(b))
                if let Some(c) = operator.on_integers(a, b) =>
            {
                Self::Integer(c)
            }
            (Operator::Add, Self::Integer(0), _) => other,
            _ => Self::Apply(operator, self.into(), other.into()),
        }
    }

    pub fn cast(self, target: Primitive) -> Self {
        match self {
            Self::Integer(value) if target.range().is_some() => {
                Self::Integer(wrapped(value, target))
            }
            Self::Cast(own, _) | Self::Float(_, own) if own == target => self,
            _ if target == Primitive::Boolean => self,
            _ => Self::Cast(target, self.into()),
        }
    }

    /// The simplest value of a type.
    pub(super) fn zero(ty: Primitive) -> Self {
        match ty {
            Primitive::Boolean => Self::Boolean(false),
            _ if ty.is_floating() => Self::Float(0.0, ty),
            _ => Self::Integer(0),
        }
    }
}

impl Typed {
    /// Java's conversion for a variable or a parameter of a type. Only floating types change the value.
    pub fn widened(self, target: Option<Primitive>) -> Term {
        match target {
            Some(target) if target.is_floating() && self.ty != Some(target) => {
                self.term.cast(target)
            }
            _ => self.term,
        }
    }

    /// The type in which Java computes an operation on these two.
    pub fn promoted_with(&self, other: &Self) -> Option<Primitive> {
        let types = [self.ty?, other.ty?];
        let wide = [Primitive::Double, Primitive::Float, Primitive::Long, Primitive::Boolean];
        Some(wide.into_iter().find(|ty| types.contains(ty)).unwrap_or(Primitive::Int))
    }

    pub fn unary(self, op: UnaryOp, overflow: Overflow) -> Term {
        let Some(ty) = self.promoted_with(&self) else { return Term::Unknown };
        let constant = |term| Self { term, ty: Some(ty) };
        match op {
            UnaryOp::Plus => self.term,
            UnaryOp::Not => self.term.not(),
            UnaryOp::Complement => {
                self.binary(BinaryOp::BitXor, constant(Term::Integer(-1)), overflow)
            }
            // `0.0 - 0.0` would not be the negative zero.
            UnaryOp::Negate if ty.is_floating() => {
                self.binary(BinaryOp::Multiply, constant(Term::Float(-1.0, ty)), overflow)
            }
            UnaryOp::Negate => {
                constant(Term::Integer(0)).binary(BinaryOp::Subtract, self, overflow)
            }
        }
    }

    /// For primitive operands. A bitwise operation is always Java's.
    pub fn binary(self, op: BinaryOp, other: Self, overflow: Overflow) -> Term {
        let Some(ty) = self.promoted_with(&other) else { return Term::Unknown };
        let (left, right) = (|| self.clone().widened(Some(ty)), || other.clone().widened(Some(ty)));
        let compare = |relation| left().compare(relation, right());
        let apply = |operator, overflow| {
            if overflow == Overflow::Wraps && !ty.is_floating() {
                left().cast(ty).apply(operator, right().cast(ty)).cast(ty)
            } else {
                left().apply(operator, right())
            }
        };
        let is_logical = ty == Primitive::Boolean;
        match op {
            BinaryOp::And => Term::All(vec![self.term, other.term]),
            BinaryOp::Or => Term::Any(vec![self.term, other.term]),
            BinaryOp::Implies => Term::Any(vec![self.term.not(), other.term]),
            BinaryOp::FollowsFrom => Term::Any(vec![self.term, other.term.not()]),
            BinaryOp::BitAnd if is_logical => self.binary(BinaryOp::And, other, overflow),
            BinaryOp::BitOr if is_logical => self.binary(BinaryOp::Or, other, overflow),
            BinaryOp::BitXor if is_logical => compare(Relation::NotEqual),
            BinaryOp::BitAnd => apply(Operator::And, Overflow::Wraps),
            BinaryOp::BitOr => apply(Operator::Or, Overflow::Wraps),
            BinaryOp::BitXor => apply(Operator::Xor, Overflow::Wraps),
            BinaryOp::Equal | BinaryOp::Equivalent => compare(Relation::Equal),
            BinaryOp::NotEqual | BinaryOp::Inequivalent => compare(Relation::NotEqual),
            BinaryOp::Less => compare(Relation::Less),
            BinaryOp::AtMost => compare(Relation::AtMost),
            BinaryOp::Greater => compare(Relation::Greater),
            BinaryOp::AtLeast => compare(Relation::AtLeast),
            BinaryOp::Add => apply(Operator::Add, overflow),
            BinaryOp::Subtract => apply(Operator::Subtract, overflow),
            BinaryOp::Multiply => apply(Operator::Multiply, overflow),
            BinaryOp::Divide => apply(Operator::Divide, overflow),
            BinaryOp::Remainder => apply(Operator::Remainder, overflow),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::ShiftRightUnsigned => {
                match overflow {
                    Overflow::Exact => self.exact_shift(op, other.term),
                    Overflow::Wraps => self.shift(op, other.term),
                }
            }
        }
    }

    /// A shift that loses no bit. It is only known for a small constant distance.
    fn exact_shift(self, op: BinaryOp, amount: Term) -> Term {
        let Term::Integer(bits @ 0..64) = amount else { return Term::Unknown };
        let value = self.term.clone();
        let halved = value.clone().apply(Operator::ShiftRight, amount.clone());
        match op {
            BinaryOp::ShiftLeft => value.apply(Operator::Multiply, Term::Integer(1 << bits)),
            BinaryOp::ShiftRight => halved,
            // `>>>` of a negative value is Java's.
            _ => value
                .compare(Relation::Less, Term::Integer(0))
                .choose(self.shift(op, amount), halved),
        }
    }

    /// Java's shift, which uses only the low 5 or 6 bits of the distance.
    fn shift(self, op: BinaryOp, amount: Term) -> Term {
        let ty = if self.ty == Some(Primitive::Long) { Primitive::Long } else { Primitive::Int };
        let bits = 8 * ty.bytes();
        let amount = amount.apply(Operator::And, Term::Integer(bits as i128 - 1));
        let (value, operator) = match op {
            BinaryOp::ShiftLeft => (self.term.cast(ty), Operator::ShiftLeft),
            BinaryOp::ShiftRight => (self.term.cast(ty), Operator::ShiftRight),
            _ => (
                self.term.apply(Operator::And, Term::Integer((1 << bits) - 1)),
                Operator::ShiftRight,
            ),
        };
        value.apply(operator, amount).cast(ty)
    }
}
