//! The comparisons that a clause can be made of, each with what it costs in simplicity.

use super::clause::{Atom, Numbers, Operand, Relation};
use super::terms::{Sort, Term};
use crate::java::Primitive;
use crate::observe::Measure;
use std::cmp::Reverse;

/// Of the constants in the code, only so many of the smallest are tried.
const MOST_CONSTANTS: usize = 24;
/// Sums are tried only among so many numbers, since there are many.
const MOST_SUMMANDS: usize = 5;
/// So many single values that only fail may be named in a clause.
const MOST_SINGULAR: usize = 3;
/// The cost of a constant that stands nowhere in the code.
pub const OBSERVED: u32 = 6;

/// The cheapest come first.
pub fn all(
    terms: &[Term],
    in_code: &[i64],
    [passing, failing]: [&[&Numbers]; 2],
) -> Vec<(Atom, u32)> {
    let mut in_code = in_code.to_vec();
    in_code.sort_by_key(|constant| constant.unsigned_abs());
    in_code.truncate(MOST_CONSTANTS);
    let mut all = Vec::new();
    for (left, term) in terms.iter().enumerate() {
        let mut add = |relation, right, cost| {
            let atom = Atom { left, relation, right };
            all.push((atom, cost + atom.terms().iter().map(|&it| terms[it].cost).sum::<u32>()));
        };
        match &term.sort {
            Sort::Number(_) if term.reading.measure == Measure::LeastMagnitude => {
                add(Relation::Above, Operand::Constant(0.0), 1);
            }
            Sort::Presence | Sort::Boolean => {
                add(Relation::Above, Operand::Constant(0.0), 0);
                if term.range.is_none() {
                    add(
                        Relation::Equal,
                        Operand::Constant(0.0),
                        u32::from(term.sort == Sort::Presence),
                    );
                }
            }
            Sort::Constant(names) => {
                for index in 0..names.len().min(MOST_CONSTANTS) {
                    add(Relation::Unequal, Operand::Constant(index as f64), 1);
                    add(Relation::Equal, Operand::Constant(index as f64), 1);
                }
            }
            &Sort::Number(primitive) => {
                let values = |samples: &[&Numbers]| -> Vec<_> {
                    samples
                        .iter()
                        .filter_map(|numbers| numbers.get(left).copied().flatten())
                        .collect()
                };
                let seen = observed(&values(passing), values(failing));
                for (right, cost) in operands(terms, left, constants(primitive, &in_code, seen)) {
                    for &relation in relations(term, right) {
                        add(relation, right, cost + u32::from(relation == Relation::Equal));
                    }
                }
            }
        }
    }
    all.sort_by_key(|&(_, cost)| cost);
    all
}

/// All elements are above a bound if the least is, and below one if the greatest is.
fn relations(term: &Term, right: Operand) -> &'static [Relation] {
    use Relation::{Above, AtLeast, AtMost, Below, Equal, Unequal};
    match (term.reading.measure, right) {
        (Measure::LeastValue | Measure::LeastLength, _) => &[AtLeast, Above],
        (Measure::GreatestValue | Measure::GreatestLength, _) => &[Below, AtMost],
        (_, Operand::Constant(_)) => &[AtLeast, Above, Below, AtMost, Unequal, Equal],
        (_, Operand::Term(_)) => &[Below, AtMost, Unequal, Equal],
        (_, Operand::Difference(..)) => &[AtMost],
    }
}

fn operands(terms: &[Term], left: usize, constants: Vec<(f64, u32)>) -> Vec<(Operand, u32)> {
    let is_plain = |&index: &usize| {
        index != left
            && matches!(terms[index].sort, Sort::Number(_))
            && terms[index].range.is_none()
    };
    let others: Vec<_> = (0..terms.len()).filter(is_plain).collect();
    let mut all: Vec<_> =
        constants.into_iter().map(|(it, cost)| (Operand::Constant(it), cost)).collect();
    all.extend(others.iter().map(|&it| (Operand::Term(it), 1)));
    let is_summand =
        |index: usize| index < MOST_SUMMANDS && terms[index].reading.measure == Measure::Value;
    for &length in others
        .iter()
        .filter(|&&it| is_summand(left) && terms[it].reading.measure == Measure::Length)
    {
        all.extend(
            others
                .iter()
                .filter(|&&it| it > left && is_summand(it))
                .map(|&it| (Operand::Difference(length, it), 3)),
        );
    }
    all
}

/// The least and the greatest value of a term that passes, and the most frequent of those that never do.
fn observed(passing: &[f64], mut failing: Vec<f64>) -> Vec<f64> {
    failing.sort_by(f64::total_cmp);
    let mut repeated: Vec<_> =
        failing.chunk_by(|a, b| a.total_cmp(b).is_eq()).filter(|it| it.len() > 1).collect();
    repeated.sort_by_key(|it| Reverse(it.len()));
    let singular =
        repeated.into_iter().map(|it| it[0]).filter(|it| !passing.contains(it)).take(MOST_SINGULAR);
    let ends =
        [f64::min, f64::max].into_iter().filter_map(|end| passing.iter().copied().reduce(end));
    ends.chain(singular).collect()
}

fn constants(primitive: Primitive, in_code: &[i64], seen: Vec<f64>) -> Vec<(f64, u32)> {
    let mut all = vec![(0.0, 0), (1.0, 1), (-1.0, 2), (2.0, 2), (3.0, 3), (10.0, 4)];
    if primitive == Primitive::Char {
        all.extend(b"09azAZ".map(|it| (it.into(), 3)));
    }
    all.extend(in_code.iter().map(|&it| (it as f64, 2)));
    all.extend([1e3, 1e6, 1e9].map(|it| (it, OBSERVED)));
    all.extend(seen.into_iter().map(|it| (it, OBSERVED)));
    if let Some((least, most)) = primitive.range() {
        all.extend([(least as f64, 3), (most as f64, 3)]);
        all.retain(|(it, _)| (least as f64..=most as f64).contains(it));
    }
    all.retain(|(it, _)| it.is_finite());
    all
}
