//! Cuts a path down to what one of its decisions depends on.

use super::graph::{Condition, Graph, Kind, Node, Variable};
use crate::worker::path::Operation;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

/// Conditions that are to hold together. The last is the goal.
#[derive(Clone)]
pub struct Question {
    pub(super) nodes: Vec<Node>,
    /// For the recorded input.
    pub(super) values: Vec<i64>,
    pub(super) conditions: Vec<Condition>,
}

impl Graph {
    /// The other way of a decision, with the earlier conditions that share a variable with it, or
    /// with one of those. All other variables can keep their values. None if an earlier decision
    /// on the same values rules that way out.
    pub fn slice(&self, decision: usize) -> Option<Question> {
        let goal = self.conditions[decision]?.negated(&self.nodes);
        let mut earlier = BTreeMap::new();
        for (decision, condition) in self.decisions.iter().zip(&self.conditions).take(decision) {
            if let Some(Condition { left, right, orders }) = condition.filter(|_| decision.binds) {
                *earlier.entry((left, right)).or_insert(orders) &= orders;
            }
        }
        let orders = goal.orders & earlier.remove(&(goal.left, goal.right)).unwrap_or(goal.orders);
        if orders == 0 {
            return None;
        }
        let earlier =
            earlier.into_iter().map(|((left, right), orders)| Condition { left, right, orders });
        let all: Vec<_> = earlier.chain([Condition { orders, ..goal }]).collect();
        Some(Question::of(&self.nodes, &self.values, &connected(&self.nodes, all)))
    }
}

impl Question {
    /// Keeps only the nodes that the conditions need.
    fn of(nodes: &[Node], values: &[i64], conditions: &[Condition]) -> Self {
        let mut question = Self { nodes: Vec::new(), values: Vec::new(), conditions: Vec::new() };
        let mut places = vec![0; nodes.len()];
        for (index, _) in needed(nodes, conditions).into_iter().enumerate().filter(|it| it.1) {
            let mut node = nodes[index].clone();
            if let Kind::Apply(_, operands) = &mut node.kind {
                for operand in operands {
                    *operand = places[*operand];
                }
            }
            places[index] = question.nodes.len();
            question.nodes.push(node);
            question.values.push(values[index]);
        }
        let moved =
            |it: &Condition| Condition { left: places[it.left], right: places[it.right], ..*it };
        Self { conditions: conditions.iter().map(moved).collect(), ..question }
    }

    /// The goal alone. Its answer may leave the path, and still come to the goal by another. None if
    /// there is nothing to leave out.
    pub fn optimistic(&self) -> Option<Self> {
        let goal = self.conditions.last().filter(|_| self.conditions.len() > 1)?;
        Some(Self::of(&self.nodes, &self.values, &[*goal]))
    }

    /// The same for two questions that differ only in the values which they were recorded with.
    pub fn fingerprint(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one((&self.nodes, &self.conditions))
    }

    pub fn size(&self) -> usize {
        self.nodes.iter().map(|node| 1 + node.operands().len() / 2).sum::<usize>()
            + self.conditions.len()
    }

    pub fn variable_count(&self) -> usize {
        self.variables().count()
    }

    pub fn has_floats(&self) -> bool {
        self.nodes.iter().any(|node| node.sort.is_floating())
    }

    /// False if it has a function that Z3 does not know.
    pub fn suits_z3(&self) -> bool {
        !self.nodes.iter().any(|node| match node.kind {
            Kind::Apply(Operation::Remainder, _) => node.sort.is_floating(),
            Kind::Apply(operation, _) => operation.is_approximate(),
            _ => false,
        })
    }

    /// Each with the index of its node.
    pub(super) fn variables(&self) -> impl Iterator<Item = (usize, Variable)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| match node.kind {
            Kind::Variable(variable) => Some((index, variable)),
            _ => None,
        })
    }
}

/// For each node, whether one of the conditions is computed from it.
pub(super) fn needed(nodes: &[Node], conditions: &[Condition]) -> Vec<bool> {
    let mut is_needed = vec![false; nodes.len()];
    for condition in conditions {
        (is_needed[condition.left], is_needed[condition.right]) = (true, true);
    }
    for (index, node) in nodes.iter().enumerate().rev() {
        if is_needed[index] {
            node.operands().iter().for_each(|&operand| is_needed[operand] = true);
        }
    }
    is_needed
}

/// The conditions that are linked to the last by their variables.
fn connected(nodes: &[Node], mut conditions: Vec<Condition>) -> Vec<Condition> {
    let mut neighbours = vec![Vec::new(); nodes.len()];
    let is_needed = needed(nodes, &conditions);
    let uses = nodes.iter().enumerate().filter(|(index, _)| is_needed[*index]);
    let uses =
        uses.flat_map(|(index, node)| node.operands().iter().map(move |&operand| (index, operand)));
    for (one, other) in uses.chain(conditions.iter().map(|it| (it.left, it.right))) {
        if !nodes[one].is_constant() && !nodes[other].is_constant() {
            neighbours[one].push(other);
            neighbours[other].push(one);
        }
    }
    let mut is_linked = vec![false; nodes.len()];
    let mut open: Vec<_> =
        conditions.last().into_iter().flat_map(|goal| [goal.left, goal.right]).collect();
    while let Some(node) = open.pop() {
        is_linked[node] = !nodes[node].is_constant();
        open.append(&mut neighbours[node]);
    }
    conditions.retain(|condition| is_linked[condition.left] || is_linked[condition.right]);
    conditions
}
