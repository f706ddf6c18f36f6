//! A *pair* is one input that ends with two calls of a method, for a two-run clause to compare.
//! Each of the two calls has a set-up of its own. A call with its set-up is a *side*: an input that
//! could run alone.

use super::{Call, CallTable, Form, Input, Role, Schema, UNBOUND, Value};
use crate::input::precondition::Rules;
use std::cell::Cell;
use std::sync::Arc;

pub type Sides = [Input; 2];

/// What a unit knows of its two-run clause.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// The clause's index among the two-run clauses of the method.
    pub clause: usize,
    /// The conjunct that gets a verdict for each pair.
    pub conjunct: usize,
    /// For each operand, whether it may differ between the two calls.
    pub is_free: Vec<bool>,
    /// What is known of the clause's `\given`, over the arguments of the first call and then those
    /// of the second.
    pub given: Option<(Arc<Rules>, Vec<Schema>)>,
}

impl Input {
    pub fn is_pair(&self) -> bool {
        let is_compared = |call: &Call| call.role == Role::Compared;
        self.calls.last_chunk::<2>().is_some_and(|last| last.iter().all(is_compared))
    }

    /// Joins two sides, neither of which is empty.
    pub fn of_sides([mut first, mut second]: Sides) -> Self {
        let offset = first.calls.len() - 1;
        for call in &mut second.calls {
            call.renumber(|index| index + offset);
            call.role = Role::SecondSetup;
        }
        let compared = [first.calls.pop(), second.calls.pop()].into_iter().flatten();
        first.calls.append(&mut second.calls);
        first.calls.extend(compared.map(|call| Call { role: Role::Compared, ..call }));
        first
    }

    /// None unless the input is a pair whose sides share no object.
    pub fn sides(&self) -> Option<Sides> {
        let (setup, [first, second]) = self.calls.split_last_chunk().filter(|_| self.is_pair())?;
        let start = setup.iter().take_while(|call| call.role == Role::Plain).count();
        let side = |range: std::ops::Range<usize>, last: &Call| {
            let mut calls: Vec<_> = setup[range.clone()].iter().chain([last]).cloned().collect();
            let mut is_closed = true;
            for call in &mut calls {
                call.visit_uses(|used| is_closed &= range.contains(&used));
                call.renumber(|used| used.wrapping_sub(range.start));
                call.role = Role::Plain;
            }
            is_closed.then_some(Self { calls })
        };
        let is_in_order = setup[start..].iter().all(|call| call.role == Role::SecondSetup);
        Some([side(0..start, first)?, side(start..setup.len(), second).filter(|_| is_in_order)?])
    }

    /// Whether the input is a pair whose sides differ.
    pub fn has_difference(&self) -> bool {
        self.is_pair() && !self.is_doubled()
    }

    /// For a pair: whether its sides are the same.
    pub fn is_doubled(&self) -> bool {
        let Some((setup, [first, second])) = self.calls.split_last_chunk() else { return false };
        let start = setup.iter().take_while(|call| call.role == Role::Plain).count();
        let are_twins = |(one, other): (&Call, &Call)| {
            (one.callable, one.times, one.counter) == (other.callable, other.times, other.counter)
                && are_same(&one.operands, &other.operands, start)
        };
        2 * start == setup.len()
            && [(first, second)].into_iter().chain(setup.iter().zip(&setup[start..])).all(are_twins)
    }

    /// For each call, whether shared objects link it to the chosen operands of the last call.
    pub fn linked_to(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut is_linked = vec![false; self.calls.len()];
        let Some((last, setup)) = self.calls.split_last() else { return is_linked };
        for (_, operand) in last.operands.iter().enumerate().filter(|&(index, _)| is_chosen(index))
        {
            operand.visit_uses(&mut |used| is_linked[used] = true);
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (index, call) in setup.iter().enumerate().rev() {
                let mut touches = is_linked[index];
                call.visit_uses(|used| touches |= is_linked[used]);
                if touches {
                    call.visit_uses(|used| {
                        has_grown |= !std::mem::replace(&mut is_linked[used], true);
                    });
                    has_grown |= !std::mem::replace(&mut is_linked[index], true);
                }
            }
        }
        is_linked
    }

    /// Keeps the last call, and the marked ones. No call that is kept may use one that is dropped.
    pub fn keep_linked(&mut self, is_linked: &[bool]) {
        let last = self.calls.len() - 1;
        if is_linked[..last].iter().all(|&is_kept| is_kept) {
            return;
        }
        let mut moved = vec![UNBOUND; is_linked.len()];
        for (index, mut call) in std::mem::take(&mut self.calls).into_iter().enumerate() {
            if is_linked[index] || index == last {
                call.renumber(|used| moved[used]);
                moved[index] = self.calls.len();
                self.calls.push(call);
            }
        }
    }
}

/// Whether values are equal, given that the calls which `second` uses come `offset` later.
fn are_same(first: &[Value], second: &[Value], offset: usize) -> bool {
    first.len() == second.len()
        && first.iter().zip(second).all(|both| match both {
            (Value::Result(one), Value::Result(other)) => one + offset == *other,
            (Value::Items(one), Value::Items(other)) => are_same(one, other, offset),
            (Value::Made(recipe, one), Value::Made(other_recipe, other)) => {
                recipe == other_recipe && are_same(one, other, offset)
            }
            (one, other) => one == other,
        })
}

impl Pairing {
    /// Whether the operands that may not differ are built the same way on both sides.
    pub fn admits(&self, sides: &Sides) -> bool {
        let fixed_part = |side: &Input| {
            let (is_linked, mut part) =
                (side.linked_to(|index| !self.is_free[index]), side.clone());
            let operands = part.calls.last_mut().into_iter().flat_map(|last| &mut last.operands);
            for (operand, _) in operands.zip(&self.is_free).filter(|(_, is_free)| **is_free) {
                *operand = Value::Null;
            }
            part.keep_linked(&is_linked);
            for call in &mut part.calls {
                call.thrown = None;
            }
            part
        };
        !self.is_free.contains(&false) || fixed_part(&sides[0]) == fixed_part(&sides[1])
    }

    /// Makes a pair. The second side takes the operands that may not differ from the first. Where
    /// those are objects that the sides build differently, the first side runs alone.
    pub fn join(&self, mut sides: Sides) -> Input {
        let [Some(first), Some(second)] = sides
            .each_mut()
            .map(|side| side.calls.last_mut().filter(|last| (last.callable, last.times) == (0, 1)))
        else {
            return std::mem::take(&mut sides[0]);
        };
        let operands = first.operands.iter().zip(&mut second.operands).zip(&self.is_free);
        let mut has_objects = false;
        for ((own, other), _) in operands.filter(|(_, is_free)| !**is_free) {
            if own.uses_a_result() {
                has_objects = true;
            } else {
                other.clone_from(own);
            }
        }
        if !has_objects || self.admits(&sides) {
            Input::of_sides(sides)
        } else {
            std::mem::take(&mut sides[0])
        }
    }
}

/// How many objects the last call of a side takes. For an instance method it is 0: an object with
/// methods is more than the call that made it, and cannot be copied by repeating that call.
pub fn object_count(table: &CallTable, side: &Input) -> usize {
    let mut count = 0;
    if let Some(last) = side.calls.last().filter(|_| table.callables[0].form == Form::Static) {
        last.visit_uses(|_| count += 1);
    }
    count
}

/// Gives the `nth` object that the last call takes a producer of its own, so that it can change
/// alone. Gives the index of that producer.
pub fn unshare(table: &CallTable, side: &mut Input, nth: usize) -> Option<usize> {
    let (last, mut producers) = (side.calls.len() - 1, Vec::new());
    side.calls[last].visit_uses(|producer| producers.push(producer));
    let producer = producers.get(nth).copied().filter(|&producer| producer < last)?;
    let is_shared = producers.iter().filter(|&&other| other == producer).count() > 1;
    if !is_shared || side.total_calls() >= table.max_calls {
        return Some(producer);
    }
    let mut copy = side.calls[producer].clone();
    copy.set_times(1);
    side.insert(last, copy);
    let passed = Cell::new(0);
    side.calls[last + 1]
        .renumber(|producer| if passed.replace(passed.get() + 1) == nth { last } else { producer });
    Some(last)
}
