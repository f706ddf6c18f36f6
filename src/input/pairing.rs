//! A pair is one input that ends with two calls of a method. Each call has a set-up of its own, and
//! so is the end of a side: an input that could run alone.

use super::call_table::{CallTable, Form};
use super::model::{Call, Input, Role, UNBOUND, Value};
use super::rules::Rules;
use super::schema::Schema;
use std::cell::Cell;
use std::sync::Arc;

pub type Sides = [Input; 2];

/// What a unit knows of its two-run clause.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// Its place among those of the method.
    pub clause: usize,
    /// The conjunct that has a verdict for each pair.
    pub site: usize,
    /// For each operand, whether it may differ between the two calls.
    pub is_free: Vec<bool>,
    /// What is known of its `\given`, with the arguments of both calls in a row.
    pub given: Option<(Arc<Rules>, Vec<Schema>)>,
}

impl Input {
    pub fn is_pair(&self) -> bool {
        let is_compared = |call: &Call| call.role == Role::Compared;
        self.calls.last_chunk::<2>().is_some_and(|last| last.iter().all(is_compared))
    }

    /// Neither side is empty.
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

    /// None unless it is a pair whose sides share nothing.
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

    /// Whether it is a pair whose sides are not the same.
    pub fn has_difference(&self) -> bool {
        self.is_pair() && !self.is_doubled()
    }

    /// For a pair: whether its sides are the same.
    pub(super) fn is_doubled(&self) -> bool {
        let Some((setup, [first, second])) = self.calls.split_last_chunk() else { return false };
        let start = setup.iter().take_while(|call| call.role == Role::Plain).count();
        let are_twins = |(one, other): (&Call, &Call)| {
            (one.callable, one.times, one.counter) == (other.callable, other.times, other.counter)
                && are_same(&one.operands, &other.operands, start)
        };
        2 * start == setup.len()
            && [(first, second)].into_iter().chain(setup.iter().zip(&setup[start..])).all(are_twins)
    }

    /// For each call, whether shared objects link it to some operands of the last one.
    pub(super) fn linked_to(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<bool> {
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

    /// Keeps the last call, and those of the others that are marked. No kept one uses another.
    pub(super) fn keep_linked(&mut self, is_linked: &[bool]) {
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

/// The second values refer to calls that come so many later.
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
    pub(super) fn admits(&self, sides: &Sides) -> bool {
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
}

impl CallTable {
    /// Whether it is a pair that the clause speaks of.
    pub fn is_whole_pair(&self, input: &Input) -> bool {
        let ends_with_subject = |side: &Input| {
            side.calls.last().is_some_and(|last| (last.callable, last.times) == (0, 1))
        };
        let sides = input.sides().filter(|sides| sides.iter().all(ends_with_subject));
        sides.zip(self.pairing.as_ref()).is_some_and(|(sides, pairing)| pairing.admits(&sides))
    }

    /// After any edit: what is no longer such a pair is just its calls.
    pub(super) fn unpair_if_broken(&self, input: &mut Input) {
        if self.pairing.is_some() && !self.is_whole_pair(input) {
            for call in &mut input.calls {
                call.role = Role::Plain;
            }
        }
    }

    /// In how many places the last call of a side takes an object. None count unless it is static: an
    /// object with methods is more than the call that made it.
    pub(super) fn object_places(&self, side: &Input) -> usize {
        let mut count = 0;
        if let Some(last) = side.calls.last().filter(|_| self.callables[0].form == Form::Static) {
            last.visit_uses(|_| count += 1);
        }
        count
    }

    /// Gives such a place an object of its own, so that it can change alone. Tells which call makes it.
    pub(super) fn unshare(&self, side: &mut Input, place: usize) -> Option<usize> {
        let (last, mut makers) = (side.calls.len() - 1, Vec::new());
        side.calls[last].visit_uses(|maker| makers.push(maker));
        let maker = makers.get(place).copied().filter(|&maker| maker < last)?;
        let is_shared = makers.iter().filter(|&&other| other == maker).count() > 1;
        if !is_shared || side.total_calls() >= self.max_calls {
            return Some(maker);
        }
        let mut copy = side.calls[maker].clone();
        copy.set_times(1);
        side.insert(last, copy);
        let passed = Cell::new(0);
        side.calls[last + 1]
            .renumber(|maker| if passed.replace(passed.get() + 1) == place { last } else { maker });
        Some(last)
    }

    /// The most calls that an input may hold. Each side of a pair has the usual room.
    pub(super) fn room(&self) -> usize {
        let sides = if self.pairing.is_some() { 2 } else { 1 };
        (sides * self.max_calls).min(i16::MAX as usize)
    }
}
