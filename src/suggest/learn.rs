//! Finds a simple clause that is false for the calls that throw, and true for those that return.
//!
//! It adds one conjunct at a time: the one that keeps out most of the failures that are left, for
//! the passing calls that it loses and for what it costs. Those that lose none come first. In the end
//! it drops each conjunct that the others have made needless.

use super::atoms::{self, OBSERVED};
use super::clause::{Atom, Clause, Numbers};
use super::terms::Term;
use fixedbitset::FixedBitSet;
use std::collections::HashSet;

/// For each of the three steps.
const MOST_CONJUNCTS: usize = 6;
/// A conjunct that loses a tenth of the passing calls must keep out 2.3 times as many failures.
const WEIGHT_OF_LOSS: i32 = 8;
/// Each unit of cost must be paid for by so many more failures.
const WEIGHT_OF_COST: f64 = 0.08;
/// A conjunct that keeps out less than this share of the failures that are left does so by chance.
const LEAST_SHARE: f64 = 0.05;
const LEAST_SHARE_AT_A_LOSS: f64 = 0.25;
const COST_OF_OR: u32 = 4;
/// Only so many of the cheapest atoms are tried in pairs.
const MOST_DISJUNCTS: usize = 600;

/// The numbers of a method's calls, by how each has ended.
pub struct Samples<'s> {
    pub passing: Vec<&'s Numbers>,
    pub throwing: Vec<&'s Numbers>,
    /// A recursion may be endless or only deep, so no passing call is lost for these.
    pub overflowing: Vec<&'s Numbers>,
}

/// A disjunction, with the samples for which it is false.
#[derive(Clone)]
struct Candidate {
    atoms: Vec<Atom>,
    cost: u32,
    loses: FixedBitSet,
    stops: FixedBitSet,
}

/// The clause is true for at least one passing call. It is empty if nothing helps.
pub fn learn(terms: &[Term], in_code: &[i64], samples: &Samples<'_>) -> Clause {
    let failing = [&samples.throwing[..], &samples.overflowing].concat();
    let candidates = candidates(
        atoms::all(terms, in_code, [&samples.passing, &failing]),
        &samples.passing,
        &failing,
    );
    let mut kept = FixedBitSet::with_capacity(samples.passing.len());
    kept.insert_range(..);
    let (mut left, mut chosen) = (FixedBitSet::with_capacity(failing.len()), Vec::new());
    left.insert_range(..samples.throwing.len());
    let is_exact = |it: &&Candidate| it.cost < 2 * OBSERVED && it.loses.is_clear();
    choose(&mut chosen, &candidates.iter().filter(is_exact), &mut kept, &mut left);
    choose(&mut chosen, &candidates.iter(), &mut kept, &mut left);

    left.insert_range(samples.throwing.len()..);
    for candidate in &chosen {
        left.difference_with(&candidate.stops);
    }
    let is_harmless =
        |it: &&Candidate| it.atoms.len() == 1 && it.cost < OBSERVED && it.loses.is_clear();
    choose(&mut chosen, &candidates.iter().filter(is_harmless), &mut kept, &mut left);

    chosen.sort_by_key(|it| (it.loses.count_ones(..), it.cost));
    for index in (0..chosen.len()).rev() {
        let mut own = chosen[index].stops.clone();
        chosen
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != index)
            .for_each(|(_, it)| own.difference_with(&it.stops));
        if own.is_clear() {
            chosen.remove(index);
        }
    }
    // A term's guards come before it, so this order checks for null before it asks for a length.
    chosen.sort_by_key(|it| {
        (it.atoms.len(), it.atoms.iter().flat_map(Atom::terms).max(), it.atoms[0].relation as u8)
    });
    Clause(chosen.into_iter().map(|it| it.atoms.clone()).collect())
}

fn choose<'c>(
    chosen: &mut Vec<&'c Candidate>,
    candidates: &(impl Iterator<Item = &'c Candidate> + Clone),
    kept: &mut FixedBitSet,
    left: &mut FixedBitSet,
) {
    for _ in 0..MOST_CONJUNCTS {
        let (all_kept, all_left) = (kept.count_ones(..) as f64, left.count_ones(..).max(1) as f64);
        let worth = |it: &Candidate| {
            let share = kept.difference_count(&it.loses) as f64 / all_kept;
            let price = 1.0 + WEIGHT_OF_COST * f64::from(it.cost);
            let stopped = left.intersection_count(&it.stops) as f64 / all_left;
            let least = if it.loses.is_clear() { LEAST_SHARE } else { LEAST_SHARE_AT_A_LOSS };
            if stopped < least { 0.0 } else { stopped * share.powi(WEIGHT_OF_LOSS) / price }
        };
        let useful = candidates.clone().map(|it| (worth(it), it)).filter(|(worth, _)| *worth > 0.0);
        let Some((_, best)) = useful.reduce(|best, next| if next.0 > best.0 { next } else { best })
        else {
            return;
        };
        kept.difference_with(&best.loses);
        left.difference_with(&best.stops);
        chosen.push(best);
    }
}

/// The atoms that tell some samples apart, and the pairs of them that lose no passing call though
/// each alone would.
fn candidates(
    atoms: Vec<(Atom, u32)>,
    passing: &[&Numbers],
    failing: &[&Numbers],
) -> Vec<Candidate> {
    let refuted = |atom: &Atom, samples: &[&Numbers]| {
        let mut set = FixedBitSet::with_capacity(samples.len());
        set.extend((0..samples.len()).filter(|&index| !atom.holds(samples[index])));
        set
    };
    let (mut all, mut known) = (Vec::new(), HashSet::new());
    for (atom, cost) in atoms {
        let stops = refuted(&atom, failing);
        if !stops.is_clear() {
            let loses = refuted(&atom, passing);
            if !loses.is_full() && known.insert((loses.clone(), stops.clone())) {
                all.push(Candidate { atoms: vec![atom], cost, loses, stops });
            }
        }
    }
    let lossy: Vec<_> = all
        .iter()
        .filter(|it| !it.loses.is_clear() && it.cost < OBSERVED)
        .take(MOST_DISJUNCTS)
        .collect();
    let mut pairs = Vec::new();
    for (index, one) in lossy.iter().enumerate() {
        for other in lossy[index + 1..]
            .iter()
            .filter(|it| one.loses.is_disjoint(&it.loses) && !one.stops.is_disjoint(&it.stops))
        {
            let mut atoms = vec![one.atoms[0], other.atoms[0]];
            atoms.sort_by_key(|atom| atom.left);
            let (loses, stops) = (&one.loses & &other.loses, &one.stops & &other.stops);
            pairs.push(Candidate { atoms, cost: one.cost + other.cost + COST_OF_OR, loses, stops });
        }
    }
    all.extend(pairs);
    all
}

#[cfg(test)]
mod tests {
    use super::super::terms::Sort;
    use super::*;
    use crate::java::Primitive;
    use crate::observe::{Measure, Reading};

    /// The JML for a method of `int a, int b` and an array of the length `n`.
    fn learnt(throws: fn(i32, i32, i32) -> bool) -> String {
        let term = |java: &str, measure| Term {
            reading: Reading { operand: None, members: Vec::new(), measure },
            java: java.to_owned(),
            sort: Sort::Number(Primitive::Int),
            range: None,
            guards: Vec::new(),
            cost: 0,
        };
        let terms =
            [term("a", Measure::Value), term("b", Measure::Value), term("n", Measure::Length)];
        let all = (-9..10).flat_map(|a| (-9..10).flat_map(move |b| (0..8).map(move |n| [a, b, n])));
        let all: Vec<_> = all
            .map(|[a, b, n]| (throws(a, b, n), [a, b, n].map(|it| Some(f64::from(it)))))
            .collect();
        let of = |wanted| all.iter().filter(|it| it.0 == wanted).map(|it| &it.1[..]).collect();
        let samples = Samples { passing: of(false), throwing: of(true), overflowing: Vec::new() };
        learn(&terms, &[7], &samples).jml(&terms, &std::iter::empty())
    }

    #[test]
    fn the_simplest_exact_clause_is_found() {
        assert_eq!(learnt(|_, b, _| b == 0), "b != 0");
        assert_eq!(learnt(|a, _, n| a < 0 || a >= n), "a >= 0 && a < n");
        assert_eq!(learnt(|a, b, _| a == 7 && b == 0), "a != 7 || b != 0");
        assert_eq!(learnt(|a, b, n| a < 0 || b < 0 || a + b > n), "a >= 0 && b >= 0 && a + b <= n");
    }

    #[test]
    fn a_method_that_always_throws_gets_no_clause() {
        assert_eq!(learnt(|_, _, _| true), "");
    }
}
