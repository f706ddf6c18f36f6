//! Preconditions as plain terms over a call's arguments, for what reasons about them outside a JVM:
//! the repair of inputs, and the solver. They only propose inputs; the real checker judges those.
//!
//! Invariant: wherever the real clause is defined, its term has the same value or is unknown.

mod build;
mod function;
mod library;

pub use build::{Overflow, Typed};
pub use function::{Functions, constant_term};
pub use library::Argument;

use crate::java::Primitive;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Term {
    /// Integers are unbounded. An enum constant is its index.
    Integer(i128),
    Float(f64, Primitive),
    Boolean(bool),
    /// By its index among the parameters.
    Parameter(usize),
    /// The variable of a quantifier.
    Bound(usize),
    /// A parameter or a variable of the function around it.
    Local(usize),
    IsNull(Box<Self>),
    /// Of an array or a string.
    Length(Box<Self>),
    Element(Box<Self>, Box<Self>),
    Not(Box<Self>),
    /// `&&` and `||`. Each stops at the first operand that decides it.
    All(Vec<Self>),
    Any(Vec<Self>),
    Compare(Relation, Box<Self>, Box<Self>),
    /// On two integers, or on two numbers of one floating type.
    Apply(Operator, Box<Self>, Box<Self>),
    /// Java's cast, which wraps.
    Cast(Primitive, Box<Self>),
    /// `test ? then : otherwise`
    Choose(Box<Self>, Box<Self>, Box<Self>),
    Quantified(Box<Quantified>),
    Call(Arc<Function>, Vec<Self>),
    /// A field, say, or a method that is not simple.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    /// The distance of either shift lies from 0 to 63.
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
}

/// A quantifier over one integer variable. Its instances are the values from `first` to `last` for
/// which the guard holds.
#[derive(Clone, Debug)]
pub struct Quantified {
    pub fold: Fold,
    pub variable: usize,
    pub first: Term,
    pub last: Term,
    pub guard: Term,
    pub body: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    All,
    Any,
    /// Combines integers by an operator, starting from a value: `\sum` is `With(Add, 0)`.
    With(Operator, i128),
}

/// A method without effects. Its parameters are its first locals.
#[derive(Debug)]
pub struct Function {
    pub locals: usize,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub enum Statement {
    Assign(usize, Term),
    If(Term, Vec<Self>, Vec<Self>),
    While(Term, Vec<Self>),
    Return(Term),
}

#[derive(Clone, Debug)]
pub struct Conjunct {
    /// The `ConjunctId` of the conjunct in the contract.
    pub id: usize,
    pub term: Term,
}

/// What is known of a method's precondition. A call is valid if all the conjuncts of some case hold.
#[derive(Debug, Default)]
pub struct Precondition {
    pub parameters: usize,
    /// How many variables its quantifiers have.
    pub bound_variables: usize,
    pub cases: Vec<Vec<Conjunct>>,
}

impl Relation {
    /// The relation with its operands the other way round: `>` for `<`.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }

    /// Its opposite, unless an operand is NaN.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    pub fn holds<T: PartialOrd>(self, a: &T, b: &T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
        }
    }
}

impl Operator {
    /// None for a division by zero, and for a result that is too large to hold.
    pub fn on_integers(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b),
            // Dividing 128 bits takes many times as long, and the operands nearly always fit 64.
            Self::Remainder => match (i64::try_from(a), i64::try_from(b)) {
                (Ok(a), Ok(b @ 1..)) => Some((a % b).into()),
                _ => a.checked_rem(b),
            },
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::ShiftLeft => a.checked_mul(1 << (b & 63)),
            Self::ShiftRight => Some(a >> (b & 63)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
        }
    }
}

/// Java's cast of an integer to an integer type.
pub fn wrapped(value: i128, primitive: Primitive) -> i128 {
    match primitive {
        Primitive::Byte => (value as i8).into(),
        Primitive::Short => (value as i16).into(),
        Primitive::Char => (value as u16).into(),
        Primitive::Int => (value as i32).into(),
        _ => (value as i64).into(),
    }
}

impl Term {
    /// Its operands. The body of a called function is not among them.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::IsNull(only) | Self::Length(only) | Self::Not(only) | Self::Cast(_, only) => {
                vec![only]
            }
            Self::Element(a, b) | Self::Compare(_, a, b) | Self::Apply(_, a, b) => vec![a, b],
            Self::Choose(test, then, otherwise) => vec![test, then, otherwise],
            Self::All(all) | Self::Any(all) | Self::Call(_, all) => all.iter().collect(),
            Self::Quantified(all) => vec![&all.first, &all.last, &all.guard, &all.body],
            _ => Vec::new(),
        }
    }

    /// Whether it, or a term inside it, passes a test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// Whether no argument could give it a known value.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Unknown => true,
            Self::All(all) | Self::Any(all) => !all.is_empty() && all.iter().all(Self::is_opaque),
            _ => self.children().into_iter().any(Self::is_opaque),
        }
    }
}
