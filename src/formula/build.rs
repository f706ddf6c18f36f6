//! Java's operators as terms: its promotions, its wrapping, and the masks of its shifts.

use super::{Operator, Relation, Term, wrapped};
use crate::java::Primitive;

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
    /// On its way to a place of a type. An integer keeps its value.
    pub fn widened(self, target: Option<Primitive>) -> Term {
        match target {
            Some(target) if target.is_floating() && self.ty != Some(target) => {
                self.term.cast(target)
            }
            _ => self.term,
        }
    }

    /// The type that Java computes in.
    pub fn promoted_with(&self, other: &Self) -> Option<Primitive> {
        let types = [self.ty?, other.ty?];
        let wide = [Primitive::Double, Primitive::Float, Primitive::Long, Primitive::Boolean];
        Some(wide.into_iter().find(|ty| types.contains(ty)).unwrap_or(Primitive::Int))
    }

    /// A unary operator, by its symbol.
    pub fn unary(self, symbol: &str, wraps: bool) -> Term {
        let Some(ty) = self.promoted_with(&self) else { return Term::Unknown };
        let constant = |term| Self { term, ty: Some(ty) };
        match symbol {
            "!" => self.term.not(),
            "~" => self.binary("^", constant(Term::Integer(-1)), wraps),
            // Zero less zero is not the negative zero.
            "-" if ty.is_floating() => self.binary("*", constant(Term::Float(-1.0, ty)), wraps),
            "-" => constant(Term::Integer(0)).binary("-", self, wraps),
            _ => self.term,
        }
    }

    /// A binary operator of Java on primitive values, by its symbol.
    pub fn binary(self, symbol: &str, other: Self, wraps: bool) -> Term {
        let Some(ty) = self.promoted_with(&other) else { return Term::Unknown };
        let relation = match symbol {
            "<<" | ">>" | ">>>" => return self.shift(symbol, other.term),
            "&&" | "&" if ty == Primitive::Boolean => {
                return Term::All(vec![self.term, other.term]);
            }
            "||" | "|" if ty == Primitive::Boolean => {
                return Term::Any(vec![self.term, other.term]);
            }
            "^" if ty == Primitive::Boolean => Relation::NotEqual,
            "==" => Relation::Equal,
            "!=" => Relation::NotEqual,
            "<" => Relation::Less,
            "<=" => Relation::AtMost,
            ">" => Relation::Greater,
            ">=" => Relation::AtLeast,
            _ => return self.arithmetic(symbol, other, ty, wraps),
        };
        self.widened(Some(ty)).compare(relation, other.widened(Some(ty)))
    }

    fn arithmetic(self, symbol: &str, other: Self, ty: Primitive, wraps: bool) -> Term {
        let (operator, wraps) = match symbol {
            "+" => (Operator::Add, wraps),
            "-" => (Operator::Subtract, wraps),
            "*" => (Operator::Multiply, wraps),
            "/" => (Operator::Divide, wraps),
            "%" => (Operator::Remainder, wraps),
            "&" => (Operator::And, true),
            "|" => (Operator::Or, true),
            "^" => (Operator::Xor, true),
            _ => return Term::Unknown,
        };
        if wraps && !ty.is_floating() {
            self.term.cast(ty).apply(operator, other.term.cast(ty)).cast(ty)
        } else {
            self.widened(Some(ty)).apply(operator, other.widened(Some(ty)))
        }
    }

    /// A shift of an integer without bounds, as far as its distance is a small constant.
    pub fn exact_shift(self, symbol: &str, amount: &Term) -> Term {
        let &Term::Integer(bits @ 0..64) = amount else { return Term::Unknown };
        let (value, zero) = (self.term.clone(), Term::Integer(0));
        let halved = value.clone().apply(Operator::ShiftRight, amount.clone());
        match symbol {
            "<<" => value.apply(Operator::Multiply, Term::Integer(1 << bits)),
            ">>" => halved,
            _ => value
                .compare(Relation::Less, zero)
                .choose(self.shift(symbol, amount.clone()), halved),
        }
    }

    fn shift(self, symbol: &str, amount: Term) -> Term {
        let ty = if self.ty == Some(Primitive::Long) { Primitive::Long } else { Primitive::Int };
        let bits = 8 * ty.bytes();
        let amount = amount.apply(Operator::And, Term::Integer(bits as i128 - 1));
        let (value, operator) = match symbol {
            "<<" => (self.term.cast(ty), Operator::ShiftLeft),
            ">>" => (self.term.cast(ty), Operator::ShiftRight),
            _ => (
                self.term.apply(Operator::And, Term::Integer((1 << bits) - 1)),
                Operator::ShiftRight,
            ),
        };
        value.apply(operator, amount).cast(ty)
    }
}
