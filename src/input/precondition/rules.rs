//! A callable's precondition, prepared for repair. Conjuncts about whole arrays get remedies of
//! their own.

use super::evaluate::{Context, Evaluator};
use crate::formula::{Conjunct, Fold, Precondition, Relation, Term};
use crate::input::model::scalar::{compare, from_integer};
use crate::input::model::{Call, Schema, Value};
use crate::java::Primitive;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

#[derive(Debug)]
pub struct Rules {
    pub precondition: Precondition,
    /// For each spec case, how to mend its conjuncts.
    pub remedies: Vec<Vec<Remedy>>,
}

#[derive(Debug)]
pub enum Remedy {
    /// The conjunct asks for a sorted or a distinct array.
    Arrange(Arrangement),
    /// Any other conjunct, with a quick way to tell that it holds already, if there is one.
    Enforce(Term, Option<Confinement>),
}

/// A conjunct that only asks for elements of an array to lie in a range.
#[derive(Debug)]
pub struct Confinement {
    parameter: usize,
    range: RangeInclusive<i128>,
}

/// A conjunct that asks for a sorted or a distinct array. Mending it one comparison at a time would
/// make all elements equal, or never end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub parameter: usize,
    order: Order,
    is_strict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    Rising,
    Falling,
    Any,
}

impl Rules {
    pub fn new(precondition: Precondition, operands: &[Schema]) -> Self {
        let schemas = &operands[operands.len() - precondition.parameters..];
        let remedy = |Conjunct { term, .. }: &Conjunct| {
            let arrangement = Arrangement::of(term, schemas, precondition.bound_variables);
            // A method's result cannot be undone, and the checker evaluates the method faster.
            let calls = term.any(&mut |inner| matches!(inner, Term::Call(..)));
            arrangement.map(Remedy::Arrange).or_else(|| {
                (!calls).then(|| Remedy::Enforce(term.clone(), Confinement::of(term, schemas)))
            })
        };
        let remedies =
            precondition.cases.iter().map(|case| case.iter().filter_map(remedy).collect());
        Self { remedies: remedies.collect(), precondition }
    }

    /// Where the arguments start among the operands of a call, after any receiver.
    pub fn first_argument(&self, call: &Call) -> usize {
        call.operands.len() - self.precondition.parameters
    }

    /// False if the checker is sure to reject the call.
    pub fn may_admit(&self, operands: &[Schema], call: &Call, context: &mut Context) -> bool {
        let first = self.first_argument(call);
        context.bound.resize(self.precondition.bound_variables, 0);
        let mut evaluator = Evaluator::new(&operands[first..], &call.operands[first..], context);
        self.precondition.cases.iter().any(|case| evaluator.may_hold(case))
    }
}

impl Confinement {
    fn of(term: &Term, schemas: &[Schema]) -> Option<Self> {
        let Term::Quantified(all) = term else { return None };
        let limits = if let Term::All(limits) = &all.body {
            limits
        } else {
            std::slice::from_ref(&all.body)
        };
        let (mut parameter, mut least, mut most) = (None, i128::MIN, i128::MAX);
        for limit in limits {
            let Term::Compare(relation, left, right) = limit else { return None };
            let (relation, array, constant) = match (&**left, &**right) {
                (Term::Element(array, _), &Term::Integer(constant)) => (*relation, array, constant),
                (&Term::Integer(constant), Term::Element(array, _)) => {
                    (relation.mirrored(), array, constant)
                }
                _ => return None,
            };
            let Term::Parameter(index) = **array else { return None };
            schemas[index]
                .primitive()?
                .range()
                .filter(|_| *parameter.get_or_insert(index) == index)?;
            match relation {
                Relation::Less => most = most.min(constant - 1),
                Relation::AtMost => most = most.min(constant),
                Relation::Greater => least = least.max(constant + 1),
                Relation::AtLeast => least = least.max(constant),
                Relation::Equal | Relation::NotEqual => return None,
            }
        }
        Some(Self { parameter: parameter.filter(|_| all.fold == Fold::All)?, range: least..=most })
    }

    pub fn is_met(&self, arguments: &[Value]) -> bool {
        let is_inside = |&scalar: &i64| self.range.contains(&scalar.into());
        matches!(&arguments[self.parameter], Value::Scalars(all) if all.iter().all(is_inside))
    }
}

impl Arrangement {
    /// Recognises a conjunct by its value on some sample arrays, and so however it is written.
    fn of(term: &Term, schemas: &[Schema], bound_variables: usize) -> Option<Self> {
        let mut mentioned = BTreeSet::new();
        term.any(&mut |inner| {
            mentioned.extend(if let Term::Parameter(index) = inner { Some(*index) } else { None });
            false
        });
        let parameter = mentioned.pop_first().filter(|_| mentioned.is_empty())?;
        let primitive = schemas[parameter].primitive()?;
        let holds = |sample: [i64; 4]| {
            let mut arguments = vec![Value::Null; schemas.len()];
            arguments[parameter] =
                Value::Scalars(sample.map(|each| from_integer(each, primitive)).into());
            let context = &mut Context { bound: vec![0; bound_variables], fuel: 256 };
            Evaluator::new(schemas, &arguments, context).boolean(term).ok()
        };
        let all_are = |wanted, samples: &[[i64; 4]]| {
            samples.iter().all(|&sample| holds(sample) == Some(wanted))
        };
        let (order, tie) = if all_are(true, &[[1, 2, 3, 4], [2, 5, 7, 19]])
            && all_are(false, &[[2, 1, 3, 4], [1, 3, 2, 4], [1, 2, 4, 3]])
        {
            (Order::Rising, [1, 2, 2, 4])
        } else if all_are(true, &[[4, 3, 2, 1], [19, 7, 5, 2]])
            && all_are(false, &[[3, 4, 2, 1], [4, 2, 3, 1], [4, 3, 1, 2]])
        {
            (Order::Falling, [4, 2, 2, 1])
        } else if all_are(true, &[[1, 2, 3, 4], [7, 2, 19, 5]])
            && all_are(false, &[[1, 1, 3, 4], [1, 2, 3, 1], [1, 2, 3, 3]])
        {
            (Order::Any, [1, 1, 3, 4])
        } else {
            return None;
        };
        Some(Self { parameter, order, is_strict: !holds(tie)? })
    }

    /// Sorts the array, or makes it distinct. Tells whether anything changed.
    pub fn impose(self, schema: &Schema, array: &mut Value) -> bool {
        let (Some(primitive), Value::Scalars(scalars)) = (schema.primitive(), array) else {
            return false;
        };
        if self.order == Order::Any {
            return !primitive.is_floating() && make_distinct(scalars, primitive);
        }
        let order = |&a: &i64, &b: &i64| match self.order {
            Order::Falling => compare(b, a, primitive),
            _ => compare(a, b, primitive),
        };
        if scalars.is_sorted_by(|a, b| {
            if self.is_strict { order(a, b).is_lt() } else { order(a, b).is_le() }
        }) {
            return false;
        }
        scalars.sort_unstable_by(|&a, &b| compare(a, b, primitive));
        if let Some((_, most)) = primitive.range().filter(|_| self.is_strict) {
            spread(scalars, most);
        }
        if self.order == Order::Falling {
            scalars.reverse();
        }
        true
    }
}

/// Moves the equal elements of a sorted array apart, keeping all at or below `most`.
fn spread(scalars: &mut [i64], most: i64) {
    let mut least = i64::MIN;
    for (after, scalar) in (0..scalars.len() as i64).rev().zip(scalars) {
        *scalar = (*scalar).max(least).min(most - after);
        least = scalar.saturating_add(1);
    }
}

/// Each repeated element becomes the least unused number from the minimum on, so that a
/// near-permutation becomes a permutation.
fn make_distinct(scalars: &mut [i64], primitive: Primitive) -> bool {
    let mut sorted = scalars.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    if sorted.len() == scalars.len() {
        return false;
    }
    let least = if (0..scalars.len() as i64).contains(&sorted[0]) { 0 } else { sorted[0] };
    let candidates = (0..).map(|step| least.wrapping_add(step));
    let mut free = candidates.filter(|candidate| sorted.binary_search(candidate).is_err());
    let mut is_taken = vec![false; sorted.len()];
    for scalar in scalars {
        let rank = sorted.partition_point(|other| other < scalar);
        if std::mem::replace(&mut is_taken[rank], true) {
            *scalar = from_integer(free.next().unwrap_or(least), primitive);
        }
    }
    true
}
