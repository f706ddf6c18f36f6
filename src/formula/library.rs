//! Terms for the methods of the JDK that preconditions often call, such as `Math.abs`.

use super::{Operator, Overflow, Relation, Term, Typed};
use crate::java::{BinaryOp, Primitive};

/// The receiver of a call counts as its first argument.
pub enum Argument {
    Value(Typed),
    /// A string constant.
    Text(Vec<u16>),
}

impl Term {
    /// The call of a method of the JDK's, by the binary name of its class.
    pub fn library_call(class: &str, name: &str, arguments: Vec<Argument>) -> Self {
        let mut arguments = arguments.into_iter();
        let known = match (arguments.next(), arguments.next(), arguments.next()) {
            (_, _, Some(_)) => None,
            (Some(Argument::Value(own)), Some(Argument::Text(text)), _) => {
                with_text(class, name, &own.term, &text)
            }
            (Some(Argument::Text(text)), Some(Argument::Value(other)), _) if name == "equals" => {
                let is_there = Self::IsNull(other.term.clone().into()).not();
                with_text(class, name, &other.term, &text).map(|all| Self::All(vec![is_there, all]))
            }
            (Some(Argument::Value(only)), None, _) => with_one(class, name, only),
            (Some(Argument::Value(a)), Some(Argument::Value(b)), _) => with_two(class, name, a, b),
            _ => None,
        };
        known.unwrap_or(Self::Unknown)
    }
}

fn with_text(class: &str, name: &str, own: &Term, text: &[u16]) -> Option<Term> {
    let (length, size) = (own.clone().length(), Term::Integer(text.len() as i128));
    let (relation, start) = match (class, name) {
        ("java.lang.String", "equals") => (Relation::Equal, Term::Integer(0)),
        ("java.lang.String", "startsWith") => (Relation::AtLeast, Term::Integer(0)),
        ("java.lang.String", "endsWith") => {
            (Relation::AtLeast, length.clone().apply(Operator::Subtract, size.clone()))
        }
        _ => return None,
    };
    let units = (0..).zip(text).map(|(offset, &unit)| {
        let at = Term::Integer(offset).apply(Operator::Add, start.clone());
        own.clone().element(at).compare(Relation::Equal, Term::Integer(unit.into()))
    });
    Some(Term::All(std::iter::once(length.compare(relation, size)).chain(units).collect()))
}

fn with_one(class: &str, name: &str, only: Typed) -> Option<Term> {
    let against = |relation, bound| {
        only.clone()
            .widened(Some(Primitive::Double))
            .compare(relation, Term::Float(bound, Primitive::Double))
    };
    Some(match (class.strip_prefix("java.lang.")?, name) {
        ("String", "length") => only.term.length(),
        ("String", "isEmpty") => only.term.length().compare(Relation::Equal, Term::Integer(0)),
        ("Math", "abs") => {
            let zero = Term::zero(only.ty?);
            let negated = Typed { term: zero.clone(), ty: only.ty }.binary(
                BinaryOp::Subtract,
                only.clone(),
                Overflow::Wraps,
            );
            only.term.clone().compare(Relation::AtMost, zero).choose(negated, only.term)
        }
        ("Double" | "Float", "isNaN") => only.term.clone().compare(Relation::NotEqual, only.term),
        ("Double" | "Float", "isFinite") => Term::All(vec![
            against(Relation::AtLeast, f64::MIN),
            against(Relation::AtMost, f64::MAX),
        ]),
        _ => return None,
    })
}

fn with_two(class: &str, name: &str, a: Typed, b: Typed) -> Option<Term> {
    let are_integers = a.promoted_with(&b).is_some_and(|ty| ty.range().is_some());
    Some(match (class.strip_prefix("java.lang.")?, name) {
        ("String", "charAt") => a.term.element(b.term),
        ("Math", "min") if are_integers => a.term.apply(Operator::Min, b.term),
        ("Math", "max") if are_integers => a.term.apply(Operator::Max, b.term),
        ("Math", "floorMod") => {
            let rest = a.term.apply(Operator::Remainder, b.term.clone());
            rest.apply(Operator::Add, b.term.clone()).apply(Operator::Remainder, b.term)
        }
        _ => return None,
    })
}
