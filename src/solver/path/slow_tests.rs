use super::graph::{Condition, Kind, Node};
use super::tests::Builder;
use super::{Question, ask_z3};
use crate::solver::{Allowance, Answer, Solver, Z3};
use crate::worker::path::{Operation, Orders, Sort};
use fastrand::Rng;

const SORTS: [Sort; 4] = [Sort::Int, Sort::Long, Sort::Float, Sort::Double];

fn bits(sort: Sort, rng: &mut Rng) -> i64 {
    let reals = [0.5, -2.5, 3.7, 1e10, -1e19, 2_147_483_648.0, f64::INFINITY];
    let integers = [-1, 1, 2, 33, 65, -7, i32::MIN.into(), i64::MAX, rng.i64(..) | 1];
    match (sort, rng.choice(reals).unwrap()) {
        (Sort::Float, real) => (real as f32).to_bits().into(),
        (Sort::Double, real) => real.to_bits() as i64,
        _ => rng.choice(integers).unwrap(),
    }
}

/// The graph drops each term on which the evaluation differs from the real run. So this holds Z3 to
/// Java too.
#[test]
fn z3_and_the_evaluation_agree_on_each_operation_in_each_sort() {
    let (mut path, mut rng) = (Builder::default(), Rng::with_seed(1));
    for operation in (0..).map_while(Operation::from_repr).filter(|it| !it.is_approximate()) {
        for (sort, from) in SORTS.into_iter().flat_map(|sort| SORTS.map(|from| (sort, from))) {
            let shapes =
                [&[from][..], &[sort, from], &[from, from, Sort::Int], &[from, sort, sort]];
            let is_known = !(operation == Operation::Remainder && sort.is_floating());
            let fitting =
                shapes.into_iter().filter(|shape| is_known && operation.fits(sort, shape));
            for shape in fitting.flat_map(|shape| [shape; 6]) {
                let mut operands: Vec<_> =
                    shape.iter().map(|&sort| path.variable(sort, bits(sort, &mut rng))).collect();
                match operation {
                    Operation::Select => {
                        operands[0] = path.variable(Sort::Int, rng.i64(0..shape.len() as i64 - 1));
                    }
                    Operation::Test => operands[2] = path.constant(Sort::Int, rng.i64(0..16)),
                    _ => {}
                }
                path.apply(operation, sort, &operands);
            }
        }
    }
    let graph = path.graph();
    let (mut nodes, values, mut conditions) = (graph.nodes, graph.values, Vec::new());
    assert!(nodes.iter().filter(|node| !node.operands().is_empty()).count() > 400);
    for (left, &value) in values.iter().enumerate() {
        let sort = nodes[left].sort;
        if !nodes[left].is_constant() {
            let is_nan = sort.is_floating() && f64::from_bits(value as u64).is_nan();
            let orders = if is_nan { Orders::UNORDERED } else { Orders::EQUAL };
            conditions.push(Condition { left, right: nodes.len(), orders });
            nodes.push(Node { sort, kind: Kind::Constant(value) });
        }
    }
    // With the variables as constants, Z3 has only to compute.
    for (node, &value) in nodes.iter_mut().zip(&values).filter(|it| it.0.operands().is_empty()) {
        node.kind = Kind::Constant(value);
    }
    let z3 = Z3::find().unwrap();
    let answer = |question: &Question| {
        let mut solver = Solver { z3: &z3, allowance: Allowance::of(100_000_000, None), seed: 0 };
        ask_z3(&mut solver, question, 9).unwrap()
    };
    let mut question = Question { nodes, values, conditions };
    assert!(matches!(answer(&question), Answer::Satisfiable(_)));
    question.conditions[0] = question.conditions[0].negated(&question.nodes);
    assert!(matches!(answer(&question), Answer::Unsatisfiable));
}
