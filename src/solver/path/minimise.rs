//! Meets a question's conditions by minimising how far they are from holding, over all variables at
//! once. This is for floating numbers, where Z3 is slow or knows nothing.
//!
//! Each round draws a population at some scale, and lets differential evolution bring it near a
//! solution. A search along each variable then sees to the last digits, which an equality needs.

use super::evaluate::{evaluate, order};
use super::graph::Variable;
use super::slice::needed;
use super::{Assignment, Question};
use crate::input::{from_float, from_integer, to_float};
use crate::java::Primitive;
use crate::worker::path::Orders;
use fastrand::Rng;

/// Further variables keep their values. Those of the goal come first.
const MOST_VARIABLES: usize = 24;
const LEAST_POPULATION: usize = 16;

/// A round ends after so many generations without a gain of a hundredth.
const PATIENCE: u32 = 25;

/// The distance of a condition that is false because of a NaN or an infinity. It is more than that
/// of any two finite numbers.
const UNDEFINED: f64 = 1000.0;

/// The distance of `a < b` where the two are equal.
const JUST_FALSE: f64 = 1e-9;

/// `work` is how many nodes may be evaluated, and is reduced by those that were.
pub fn minimise(question: &Question, rng: &mut Rng, work: &mut u64) -> Option<Assignment> {
    let is_in_goal = needed(&question.nodes, &question.conditions[question.conditions.len() - 1..]);
    let mut variables: Vec<_> = question.variables().filter(|(_, it)| !it.is_length).collect();
    variables.sort_by_key(|&(node, _)| !is_in_goal[node]);
    variables.truncate(MOST_VARIABLES);
    let recorded: Point = variables.iter().map(|&(node, _)| question.values[node]).collect();
    let mut landscape = Landscape { question, variables, values: question.values.clone(), work };
    while *landscape.work > 0 && !recorded.is_empty() {
        let near = landscape.evolve(&recorded, rng);
        let (distance, point) = landscape.polish(near);
        if distance <= 0.0 {
            return Some(
                landscape.variables.iter().map(|&(_, variable)| variable).zip(point).collect(),
            );
        }
    }
    None
}

/// A value for each variable that may move.
type Point = Vec<i64>;

struct Landscape<'q> {
    question: &'q Question,
    /// Each with the index of its node.
    variables: Vec<(usize, Variable)>,
    values: Vec<i64>,
    work: &'q mut u64,
}

impl Landscape<'_> {
    /// 0 if all conditions hold. The logarithm keeps one distant condition from drowning the others.
    fn distance(&mut self, point: &[i64]) -> f64 {
        let Question { nodes, conditions, .. } = self.question;
        *self.work =
            self.work.saturating_sub((nodes.len() + conditions.len() + point.len()) as u64);
        for (&(node, _), &value) in self.variables.iter().zip(point) {
            self.values[node] = value;
        }
        for (index, node) in nodes.iter().enumerate() {
            if let Some(value) = evaluate(node, nodes, &self.values) {
                self.values[index] = value;
            }
        }
        let distances = conditions.iter().map(|condition| {
            let sort = nodes[condition.left].sort;
            let (left, right) = (self.values[condition.left], self.values[condition.right]);
            let gap = if sort.is_floating() {
                (to_float(left) - to_float(right)).abs()
            } else {
                left.abs_diff(right) as f64
            };
            match order(sort, left, right) {
                order if order & condition.orders != 0 => 0.0,
                _ if !gap.is_finite() => UNDEFINED,
                _ if condition.orders & Orders::EQUAL == 0 => gap.ln_1p() + JUST_FALSE,
                _ => gap.ln_1p(),
            }
        });
        distances.sum()
    }

    fn primitive(&self, place: usize) -> Primitive {
        self.variables[place].1.primitive
    }

    fn number(&self, place: usize, value: i64) -> f64 {
        if self.primitive(place).is_floating() { to_float(value) } else { value as f64 }
    }

    fn value(&self, place: usize, number: f64) -> i64 {
        match self.primitive(place) {
            primitive if primitive.is_floating() => from_float(number, primitive),
            primitive => from_integer(number.round() as i64, primitive),
        }
    }

    /// Points around zero or around the recorded one. Most programs compute with modest numbers.
    fn population(&self, recorded: &[i64], rng: &mut Rng) -> Vec<Point> {
        let digits = if rng.u32(..4) == 0 { rng.i32(-8..20) } else { rng.i32(0..4) };
        let (is_around_recorded, is_positive, is_mixed) =
            (rng.u32(..4) == 0, rng.u32(..3) == 0, rng.bool());
        let mut draw = |(place, &old): (usize, &i64)| {
            let scale = 10_f64.powi(digits - if is_mixed { rng.i32(0..4) } else { 0 });
            let offset = scale * if is_positive { rng.f64() } else { 2.0 * rng.f64() - 1.0 };
            let centre =
                Some(self.number(place, old)).filter(|it| is_around_recorded && it.is_finite());
            self.value(place, centre.unwrap_or_default() + offset)
        };
        let size = LEAST_POPULATION + 3 * recorded.len();
        (0..size).map(|_| recorded.iter().enumerate().map(&mut draw).collect()).collect()
    }

    /// Gives the best point of one round, after its distance.
    fn evolve(&mut self, recorded: &[i64], rng: &mut Rng) -> (f64, Point) {
        let points = self.population(recorded, rng);
        let mut members: Vec<_> = points.into_iter().map(|it| (self.distance(&it), it)).collect();
        let (mut record, mut idle) = (f64::INFINITY, 0);
        loop {
            members.sort_by(|a, b| a.0.total_cmp(&b.0));
            (record, idle) =
                if members[0].0 < 0.99 * record { (members[0].0, 0) } else { (record, idle + 1) };
            if record <= 0.0 || idle == PATIENCE || *self.work == 0 {
                return members.swap_remove(0);
            }
            for index in 0..members.len() {
                let trial = self.offspring(&members, index, rng);
                let distance = self.distance(&trial);
                if distance <= members[index].0 {
                    members[index] = (distance, trial);
                }
            }
        }
    }

    /// One of the better members, moved by the difference of two others, and crossed with a parent.
    fn offspring(&self, members: &[(f64, Point)], parent: usize, rng: &mut Rng) -> Point {
        let [base, from, to] = [members.len() / 3, members.len(), members.len()]
            .map(|among| &members[rng.usize(..among)].1);
        let (factor, crossing) = (0.3 + 0.7 * rng.f64(), if rng.bool() { 1.0 } else { rng.f64() });
        let (mut trial, forced) = (members[parent].1.clone(), rng.usize(..base.len()));
        for (place, value) in trial.iter_mut().enumerate() {
            if place == forced || rng.f64() < crossing {
                let [base, from, to] =
                    [base, from, to].map(|point| self.number(place, point[place]));
                *value = self.value(place, base + factor * (to - from));
            }
        }
        trial
    }

    /// Moves one variable after another by ever shorter steps, down to its next value.
    fn polish(&mut self, (mut distance, mut point): (f64, Point)) -> (f64, Point) {
        for place in 0..point.len() {
            let primitive = self.primitive(place);
            // A float is held as a double, whose last 29 bits it does not have.
            let finest = if primitive == Primitive::Float { 29 } else { 0 };
            for step in (finest..52).rev().flat_map(|bit| [1 << bit, -1 << bit]) {
                if distance <= 0.0 || *self.work == 0 {
                    return (distance, point);
                }
                let (old, moved) = (point[place], point[place].wrapping_add(step));
                point[place] = if primitive.is_floating() {
                    from_float(to_float(moved), primitive)
                } else {
                    from_integer(moved, primitive)
                };
                match self.distance(&point) {
                    nearer if nearer < distance => distance = nearer,
                    _ => point[place] = old,
                }
            }
        }
        (distance, point)
    }
}
