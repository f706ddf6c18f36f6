use super::graph::Variable;
use super::patch::patched_bytes;
use super::*;
use crate::java::Primitive;
use crate::worker::path::{Decision, Operation, Orders, Path, Role, Site, Sort, Term};
use fastrand::Rng;

/// Makes a path as the agent would tell it. Each variable has eight bytes of the input to itself.
#[derive(Default)]
pub struct Builder {
    terms: Vec<Term>,
    decisions: Vec<Decision>,
    encoded: Vec<u8>,
}

impl Builder {
    pub fn apply(&mut self, operation: Operation, sort: Sort, operands: &[usize]) -> usize {
        self.terms.push(Term { operation, sort, operands: operands.to_vec(), seen: None });
        self.terms.len() - 1
    }

    pub fn constant(&mut self, sort: Sort, value: i64) -> usize {
        let term = self.apply(Operation::Constant, sort, &[]);
        self.terms[term].seen = Some(value);
        term
    }

    pub fn variable(&mut self, sort: Sort, bits: i64) -> usize {
        let place = [4 + self.encoded.len() as i64, sort.primitive().descriptor() as i64];
        let place = place.map(|number| self.constant(Sort::Int, number));
        self.encoded.extend(bits.to_le_bytes());
        self.apply(Operation::Input, sort, &place)
    }

    pub fn decide(&mut self, left: usize, orders: u32, right: usize) {
        let site = Site { class: "A".into(), line: 1, number: 0 };
        let compared = Some((left, right));
        self.decisions.push(Decision {
            role: Role::Branch,
            site,
            compared,
            orders,
            binds: true,
            other_counters: Vec::new(),
        });
    }

    pub fn graph(self) -> Graph {
        Graph::new(Path { terms: self.terms, decisions: self.decisions }, &self.encoded)
    }

    /// About the last decision.
    fn question(self) -> Option<Question> {
        let last = self.decisions.len() - 1;
        self.graph().slice(last)
    }
}

const UNEQUAL: u32 = Orders::ALL - Orders::EQUAL;

#[test]
fn a_slice_has_the_conditions_that_are_linked_to_its_goal_and_no_others() {
    let mut path = Builder::default();
    let [a, b, c, apart] = [1, 2, 3, 4].map(|value| path.variable(Sort::Int, value));
    let nine = path.constant(Sort::Int, 9);
    for (left, right) in [(b, c), (apart, nine), (a, b), (a, nine)] {
        path.decide(left, Orders::LESS, right);
    }
    let question = path.question().unwrap();
    let offsets: Vec<_> = question.variables().map(|(_, variable)| variable.offset).collect();
    assert_eq!((offsets, question.conditions.len()), (vec![0, 8, 16], 3));
}

#[test]
fn a_decision_that_repeats_an_earlier_one_needs_no_solver() {
    let mut path = Builder::default();
    let (a, nine) = (path.variable(Sort::Long, 1), path.constant(Sort::Long, 9));
    let [zero, one] = [0, 1].map(|value| path.constant(Sort::Int, value));
    let sign = path.apply(Operation::Compare, Sort::Int, &[a, nine, one]);
    path.decide(a, Orders::LESS, nine);
    path.decide(sign, UNEQUAL, zero);
    assert!(path.question().is_none());
}

#[test]
fn a_term_that_is_ill_typed_or_disagrees_with_the_run_keeps_its_concrete_value() {
    let mut path = Builder::default();
    let (a, wide, nine) =
        (path.variable(Sort::Int, 1), path.variable(Sort::Long, 1), path.constant(Sort::Int, 9));
    for (operands, seen) in [([a, a], 2), ([a, a], 3), ([a, wide], 2)] {
        let sum = path.apply(Operation::Add, Sort::Int, &operands);
        path.terms[sum].seen = Some(seen);
        path.decide(sum, UNEQUAL, nine);
    }
    let graph = path.graph();
    assert_eq!([0, 1, 2].map(|decision| graph.depends_on_input(decision)), [true, false, false]);
}

#[test]
fn new_lengths_and_values_land_in_their_places() {
    let at = |offset, primitive, is_length| Variable { offset, primitive, is_length };
    let encoded = [2, 0, 0, 0, 10, 11, 1, 0, 0, 0, 12, 0, 13];
    let assignment = vec![
        (at(0, Primitive::Byte, true), 1),
        (at(4, Primitive::Byte, false), -1),
        (at(5, Primitive::Byte, false), 7),
        (at(6, Primitive::Char, true), 2),
        (at(12, Primitive::Boolean, false), 1),
    ];
    assert_eq!(
        patched_bytes(&encoded, &assignment, 9),
        [1, 0, 0, 0, 255, 2, 0, 0, 0, 12, 0, b'a', 0, 1]
    );
}

#[test]
fn minimising_meets_an_equation_over_functions_that_z3_does_not_know() {
    for seed in 0..5 {
        let mut path = Builder::default();
        let [x, y] =
            [2.0_f64, 3.0].map(|value| path.variable(Sort::Double, value.to_bits() as i64));
        let wanted = path.constant(Sort::Double, 123.456_f64.to_bits() as i64);
        let (sine, power) = (
            path.apply(Operation::Sin, Sort::Double, &[x]),
            path.apply(Operation::Pow, Sort::Double, &[x, y]),
        );
        let product = path.apply(Operation::Multiply, Sort::Double, &[sine, power]);
        path.decide(x, Orders::LESS, y);
        path.decide(product, UNEQUAL, wanted);
        let found =
            minimise(&path.question().unwrap(), &mut Rng::with_seed(seed), &mut 5_000_000).unwrap();
        let [x, y] = [0, 1].map(|at| f64::from_bits(found[at].1 as u64));
        assert!(x < y && (x.sin() * x.powf(y)).to_bits() == 123.456_f64.to_bits(), "{x} {y}");
    }
}
