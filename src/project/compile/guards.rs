//! Turns the guards that the agent has read in a method's code into rules for repair.

use crate::formula::{Conjunct, Operator, Precondition, Relation, Term};
use crate::input::{Callable, Rules};
use crate::java::Primitive;
use serde::Deserialize;

/// The comparisons that the arguments of each callable must meet, or else it throws.
#[derive(Deserialize)]
pub struct Guards {
    guards: Vec<Guard>,
}

#[derive(Deserialize)]
struct Guard {
    parameters: usize,
    comparisons: Vec<GuardTerm>,
}

#[derive(Deserialize)]
struct GuardTerm {
    kind: Kind,
    number: i64,
    operands: Vec<Self>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Integer,
    Float,
    Parameter,
    Length,
    Add,
    Subtract,
    Order,
    Equal,
    NotEqual,
    Less,
    AtLeast,
    Greater,
    AtMost,
}

impl Guards {
    /// None if nothing is known that is worth a repair.
    pub fn rules_of(&self, callable: &Callable) -> Option<Rules> {
        callable.written_call()?;
        let Guard { parameters, comparisons } = self.guards.get(callable.index)?;
        let is_worth = |comparison: &&GuardTerm| !comparison.refuses_one_value();
        let terms = comparisons.iter().filter(is_worth).filter_map(GuardTerm::term);
        // A guard is no part of a contract, so its conjuncts have no numbers.
        let case: Vec<_> = terms.map(|term| Conjunct { id: usize::MAX, term }).collect();
        (!case.is_empty() && *parameters <= callable.operands.len()).then(|| {
            let precondition =
                Precondition { parameters: *parameters, bound_variables: 0, cases: vec![case] };
            Rules::new(precondition, &callable.operands)
        })
    }
}

impl GuardTerm {
    /// Such a value wastes no time unless it is 0, and the exception for it is more likely a bug.
    fn refuses_one_value(&self) -> bool {
        let is_zero = |it: &Self| (it.kind, it.number) == (Kind::Integer, 0);
        self.kind == Kind::NotEqual && !self.operands.iter().any(is_zero)
    }

    fn term(&self) -> Option<Term> {
        let operand = |index: usize| self.operands.get(index)?.term().map(Box::new);
        let compare = |relation| Some(Term::Compare(relation, operand(0)?, operand(1)?));
        match self.kind {
            Kind::Integer => Some(Term::Integer(self.number.into())),
            Kind::Float => Some(Term::Float(f64::from_bits(self.number as u64), Primitive::Double)),
            Kind::Parameter => Some(Term::Parameter(self.number as usize)),
            Kind::Length => Some(Term::Length(operand(0)?)),
            Kind::Add => Some(Term::Apply(Operator::Add, operand(0)?, operand(1)?)),
            Kind::Subtract => Some(Term::Apply(Operator::Subtract, operand(0)?, operand(1)?)),
            Kind::Order => None,
            Kind::Equal => compare(Relation::Equal),
            Kind::NotEqual => compare(Relation::NotEqual),
            Kind::Less => compare(Relation::Less),
            Kind::AtLeast => compare(Relation::AtLeast),
            Kind::Greater => compare(Relation::Greater),
            Kind::AtMost => compare(Relation::AtMost),
        }
    }
}
