//! Candidate clauses: what they say of a sample, and their JML.

use super::terms::{Sort, Term};
use crate::input::{from_float, literal};
use crate::java::Primitive;
use crate::observe::Measure;

/// The numbers of a sample, one for each term.
pub type Numbers = [Option<f64>];

/// A conjunction of disjunctions.
#[derive(Clone, Default, PartialEq)]
pub struct Clause(pub Vec<Vec<Atom>>);

/// One comparison. It holds where one of its terms has no value, and its JML has guards for that.
#[derive(Clone, Copy, PartialEq)]
pub struct Atom {
    pub left: usize,
    pub relation: Relation,
    pub right: Operand,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Constant(f64),
    Term(usize),
    /// One term minus another.
    Difference(usize, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, derive_more::Display)]
pub enum Relation {
    #[display(">=")]
    AtLeast,
    #[display(">")]
    Above,
    #[display("<")]
    Below,
    #[display("<=")]
    AtMost,
    #[display("!=")]
    Unequal,
    #[display("==")]
    Equal,
}

impl Atom {
    /// That a boolean is true, a reference is not null, or a length is not 0.
    pub fn truth(left: usize) -> Self {
        Self { left, relation: Relation::Above, right: Operand::Constant(0.0) }
    }

    #[expect(clippy::float_cmp, reason = "the clause compares exactly, too")]
    pub fn holds(&self, numbers: &Numbers) -> bool {
        let number = |term: usize| numbers.get(term).copied().flatten();
        let right = match self.right {
            Operand::Constant(constant) => Some(constant),
            Operand::Term(term) => number(term),
            Operand::Difference(one, other) => {
                number(one).zip(number(other)).map(|(one, other)| one - other)
            }
        };
        number(self.left).zip(right).is_none_or(|(left, right)| match self.relation {
            Relation::AtLeast => left >= right,
            Relation::Above => left > right,
            Relation::Below => left < right,
            Relation::AtMost => left <= right,
            Relation::Unequal => left != right,
            Relation::Equal => left == right,
        })
    }

    pub fn terms(&self) -> Vec<usize> {
        match self.right {
            Operand::Constant(_) => vec![self.left],
            Operand::Term(term) => vec![self.left, term],
            Operand::Difference(one, other) => vec![self.left, one, other],
        }
    }

    fn jml(&self, terms: &[Term]) -> String {
        let (Term { java, sort, range, reading, .. }, relation) =
            (&terms[self.left], self.relation);
        let text = match (sort, self.right) {
            (_, Operand::Term(right)) => format!("{java} {relation} {}", terms[right].java),
            (_, Operand::Difference(one, other)) => {
                format!("{java} + {} {relation} {}", terms[other].java, terms[one].java)
            }
            (Sort::Boolean, _) if relation == Relation::Above => java.clone(),
            (Sort::Boolean, _) => format!("!{java}"),
            (Sort::Presence, _) if relation == Relation::Above => format!("{java} != null"),
            (Sort::Presence, _) => format!("{java} == null"),
            (Sort::Constant(names), Operand::Constant(index)) => {
                format!("{java} {relation} {}", names[index as usize])
            }
            (Sort::Number(_), _) if reading.measure == Measure::LeastMagnitude => {
                format!("{java} != 0")
            }
            (&Sort::Number(primitive), Operand::Constant(number)) => {
                format!("{java} {relation} {}", constant(number, primitive))
            }
        };
        range.as_ref().map_or_else(|| text.clone(), |range| format!("(\\forall {range}; {text})"))
    }
}

fn constant(number: f64, primitive: Primitive) -> String {
    match primitive {
        _ if number.fract() == 0.0 && number.abs() < 1e9 && primitive != Primitive::Char => {
            (number as i64).to_string()
        }
        Primitive::Float | Primitive::Double => {
            literal(from_float(number, Primitive::Double), Primitive::Double)
        }
        _ => literal(number as i64, primitive),
    }
}

impl Clause {
    pub fn admits(&self, numbers: &Numbers) -> bool {
        self.0.iter().all(|atoms| atoms.iter().any(|atom| atom.holds(numbers)))
    }

    /// A guard is written only if it is false for some sample that the conjuncts before it admit.
    pub fn jml<'s>(
        &self,
        terms: &[Term],
        samples: &(impl Iterator<Item = &'s Numbers> + Clone),
    ) -> String {
        let conjunct = |(index, atoms): (usize, &Vec<Atom>)| {
            let before = Self(self.0[..index].to_vec());
            let mut guards: Vec<_> = atoms
                .iter()
                .flat_map(Atom::terms)
                .flat_map(|term| terms[term].guards.clone())
                .collect();
            guards.sort_unstable();
            guards.dedup();
            guards.retain(|&guard| {
                samples.clone().any(|it| before.admits(it) && !Atom::truth(guard).holds(it))
            });
            let guards: Vec<_> =
                guards.into_iter().map(|guard| Atom::truth(guard).jml(terms)).collect();
            let either = atoms.iter().map(|atom| atom.jml(terms)).collect::<Vec<_>>().join(" || ");
            let text = if guards.is_empty() {
                either
            } else {
                format!("{} ==> {either}", guards.join(" && "))
            };
            if self.0.len() > 1 && atoms.len() + guards.len() > 1 {
                format!("({text})")
            } else {
                text
            }
        };
        self.0.iter().enumerate().map(conjunct).collect::<Vec<_>>().join(" && ")
    }
}
