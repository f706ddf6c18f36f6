//! A recorded path with its terms checked, and with equal terms made one.
//!
//! Invariant: each node is well-typed, and each condition holds for the recorded input. A term that
//! does not give the value which the run had for it has become that value.

use super::evaluate::{evaluate, of_order, order};
use super::patch;
use super::slice::needed;
use crate::java::Primitive;
use crate::worker::path::{Decision, Operation, Orders, Path, Sort, Term};
use rustc_hash::FxHashMap;

/// Java's `sin`, `pow` and their like may be so many steps from ours.
const MOST_ULPS: u64 = 4;

/// A scalar of the input, or the length of an array or a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// In the input's encoding.
    pub(super) offset: usize,
    /// For a length, that of the elements.
    pub(super) primitive: Primitive,
    pub(super) is_length: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub sort: Sort,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Constant(i64),
    Variable(Variable),
    /// The operands are earlier nodes, and not all constant.
    Apply(Operation, Vec<usize>),
}

/// Two nodes are in one of some [`Orders`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub left: usize,
    pub right: usize,
    pub orders: u32,
}

#[derive(Default)]
pub struct Graph {
    pub(super) nodes: Vec<Node>,
    /// For the recorded input.
    pub(super) values: Vec<i64>,
    pub decisions: Vec<Decision>,
    /// For each decision. None if it does not depend on the input, or if the run failed at it.
    pub(super) conditions: Vec<Option<Condition>>,
    /// The decisions whose conditions were false, since the run met the hazard.
    pub hazards_met: Vec<usize>,
}

impl Node {
    pub fn operands(&self) -> &[usize] {
        if let Kind::Apply(_, operands) = &self.kind { operands } else { &[] }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.kind, Kind::Constant(_))
    }
}

impl Graph {
    /// The path is that of the encoded input.
    pub fn new(path: Path, encoded: &[u8]) -> Self {
        let (mut graph, mut known, mut places) =
            (Self::default(), FxHashMap::default(), Vec::new());
        for term in &path.terms {
            let operands = term.operands.iter().map(|&operand| places[operand]).collect();
            let (node, value) = graph.checked(term, operands, encoded);
            places.push(*known.entry(node).or_insert_with_key(|node| {
                graph.nodes.push(node.clone());
                graph.values.push(value);
                graph.nodes.len() - 1
            }));
        }
        for (index, decision) in path.decisions.iter().enumerate() {
            let told = decision.compared.map(|(left, right)| Condition {
                left: places[left],
                right: places[right],
                orders: decision.orders,
            });
            let condition = told.and_then(|told| graph.unwrapped(told));
            let holds = |condition: &Condition| condition.holds(&graph.nodes, &graph.values);
            let held = condition.filter(holds);
            graph.hazards_met.extend((condition != held).then_some(index));
            graph.conditions.push(held);
        }
        Self { decisions: path.decisions, ..graph }
    }

    pub fn depends_on_input(&self, decision: usize) -> bool {
        self.conditions[decision].is_some()
    }

    /// Whether a decision compares something that is computed. The search itself sees to the others.
    pub fn is_computed(&self, decision: usize) -> bool {
        let is_computed = |node: usize| !self.nodes[node].operands().is_empty();
        self.conditions[decision].is_some_and(|it| is_computed(it.left) || is_computed(it.right))
    }

    /// Whether a decision compares bits that were mixed, or its other way needs a product to have one
    /// value. The search cannot climb toward those.
    pub fn is_scrambled(&self, decision: usize) -> bool {
        let Some(condition) = self.conditions[decision] else { return false };
        let needs_equality = condition.negated(&self.nodes).orders == Orders::EQUAL;
        let mut parts = self.nodes.iter().zip(needed(&self.nodes, &[condition])).filter(|it| it.1);
        parts.any(|(node, _)| match node.kind {
            Kind::Apply(Operation::Multiply, _) => needs_equality,
            Kind::Apply(operation, _) => operation == Operation::Xor,
            _ => false,
        })
    }

    fn checked(&self, term: &Term, operands: Vec<usize>, encoded: &[u8]) -> (Node, i64) {
        let Term { operation, sort, seen, .. } = *term;
        let constant = |value| (Node { sort, kind: Kind::Constant(value) }, value);
        let sorts: Vec<_> = operands.iter().map(|&operand| self.nodes[operand].sort).collect();
        let is_constant = operands.iter().all(|&operand| self.nodes[operand].is_constant());
        let computed = if matches!(operation, Operation::Input | Operation::Length) {
            self.variable(term, &operands).and_then(|variable| {
                Some((
                    Node { sort, kind: Kind::Variable(variable) },
                    patch::read(variable, encoded)?,
                ))
            })
        } else if operation.fits(sort, &sorts) {
            let node = Node { sort, kind: Kind::Apply(operation, operands) };
            let value = evaluate(&node, &self.nodes, &self.values);
            value.map(
                |value| if is_constant { constant(seen.unwrap_or(value)) } else { (node, value) },
            )
        } else {
            None
        };
        let tolerance = if operation.is_approximate() { MOST_ULPS } else { 0 };
        match (computed, seen) {
            (Some((node, value)), Some(seen)) if seen.abs_diff(value) <= tolerance => (node, seen),
            (Some(computed), None) => computed,
            _ => constant(seen.unwrap_or_default()),
        }
    }

    fn variable(&self, term: &Term, operands: &[usize]) -> Option<Variable> {
        let &[offset, descriptor] = operands else { return None };
        let is_named =
            |primitive: &Primitive| primitive.descriptor() as i64 == self.values[descriptor];
        let variable = Variable {
            // In a batch, the input comes after its length.
            offset: usize::try_from(self.values[offset]).ok()?.checked_sub(size_of::<u32>())?,
            primitive: Primitive::ALL.into_iter().find(is_named)?,
            is_length: term.operation == Operation::Length,
        };
        let held = variable.held_as();
        let is_widened = term.sort == Sort::Int && held.bytes() < Primitive::Int.bytes();
        (is_widened || term.sort.primitive() == held).then_some(variable)
    }

    /// The JVM compares longs and doubles to -1, 0 or 1 first, and jumps on that. This gives the
    /// condition on the numbers themselves. None if no input can change it.
    fn unwrapped(&self, mut condition: Condition) -> Option<Condition> {
        while let (
            Kind::Apply(operation @ (Operation::Compare | Operation::Test), inner),
            &Kind::Constant(right),
        ) = (&self.nodes[condition.left].kind, &self.nodes[condition.right].kind)
        {
            let holds = |&inner_order: &u32| {
                let result = of_order(*operation, inner_order, self.values[inner[2]]);
                order(Sort::Int, result, right) & condition.orders != 0
            };
            let all = [Orders::LESS, Orders::EQUAL, Orders::GREATER, Orders::UNORDERED];
            condition = Condition {
                left: inner[0],
                right: inner[1],
                orders: all.into_iter().filter(holds).sum(),
            };
        }
        let (left, right) = (&self.nodes[condition.left], &self.nodes[condition.right]);
        condition.orders &= possible_orders(left.sort);
        (left.sort == right.sort && !(left.is_constant() && right.is_constant()))
            .then_some(condition)
    }
}

impl Variable {
    /// The type of the variable itself.
    pub(super) fn held_as(self) -> Primitive {
        if self.is_length { Primitive::Int } else { self.primitive }
    }
}

impl Condition {
    pub fn holds(&self, nodes: &[Node], values: &[i64]) -> bool {
        order(nodes[self.left].sort, values[self.left], values[self.right]) & self.orders != 0
    }

    pub fn negated(self, nodes: &[Node]) -> Self {
        Self { orders: possible_orders(nodes[self.left].sort) & !self.orders, ..self }
    }
}

fn possible_orders(sort: Sort) -> u32 {
    if sort.is_floating() { Orders::ALL } else { Orders::ALL - Orders::UNORDERED }
}
