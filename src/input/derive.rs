//! Makes pairs. Independent inputs hardly ever meet a `\given`, so one side comes from the other.

use super::call_table::Form;
use super::generate::Generator;
use super::hints::Hints;
use super::model::{Input, Value};
use super::pairing::{Pairing, Sides};

/// A callable, and one of its operands.
type OperandKind = (usize, usize);

/// None if the sides have no call in common with other operands.
fn differing_kinds([first, second]: &Sides) -> Option<Vec<OperandKind>> {
    let twins =
        first.calls.iter().zip(&second.calls).filter(|(one, other)| one.callable == other.callable);
    let kinds = twins.flat_map(|(one, other)| {
        let operands = (0..one.operands.len()).filter(|&at| one.operands[at] != other.operands[at]);
        operands.map(|operand| (one.callable, operand))
    });
    Some(kinds.collect::<Vec<_>>()).filter(|kinds| !kinds.is_empty())
}

impl Generator<'_> {
    /// A pair, or now and then a single call: those find the paths that later pairs start from. The
    /// mate is another pair, to take pieces from.
    pub fn derive(
        &mut self,
        pairing: &Pairing,
        (mut sides, mate): (Sides, &Sides),
        hints: &Hints,
        repairs: bool,
    ) -> Input {
        if self.rng.bool() {
            sides.reverse();
        }
        let kinds = differing_kinds(&sides).or_else(|| differing_kinds(mate)).unwrap_or_default();
        let [first, second] = &mut sides;
        let kind = self.kind(16);
        match kind {
            0 => {
                self.change_side(first, &mate[0], hints, repairs);
                return std::mem::take(first);
            }
            1 | 2 => {
                self.change_side(first, &mate[0], hints, repairs);
                second.clone_from(first);
            }
            3..=13 => {
                // The same choices mostly make the same change, and so keep the difference.
                let choices = (self.rng.clone(), self.kinds.clone());
                self.change_side(first, &mate[0], hints, repairs);
                (*self.rng, self.kinds) = choices;
                self.change_side(second, &mate[1], hints, repairs);
            }
            _ => {}
        }
        if kind >= 12 || first == second {
            let place = self.choose_object(second).filter(|_| self.kind(4) > 0);
            let focus = place.and_then(|place| {
                self.table.unshare(first, place);
                self.table.unshare(second, place)
            });
            self.change_within(pairing, second, (focus, &kinds), hints, repairs);
        }
        if repairs {
            self.repair_given(pairing, &mut sides);
        }
        pairing.join(sides)
    }

    /// Changes any part of an input, and makes it one that ends with the subject.
    pub fn change_side(&mut self, side: &mut Input, mate: &Input, hints: &Hints, repairs: bool) {
        // Other calls than those which build its arguments mean nothing to a static method.
        let is_static = self.table.callables[0].form == Form::Static;
        for _ in 0..[1, 1, 2, 3][self.kind(4)] {
            match self.kind(8) {
                0..=2 if self.splice_sequence(side, mate) => {}
                0..=3 if is_static && self.table.is_chained => {
                    self.change_operand_of(side, side.calls.len() - 1, hints);
                }
                4..=6 if is_static && self.table.is_chained => {
                    match self.choose_object(side).and_then(|place| self.table.unshare(side, place))
                    {
                        Some(maker) if self.kind(4) > 0 => {
                            self.change_operand_of(side, maker, hints);
                        }
                        _ => self.change_operand(side, hints),
                    }
                }
                _ => self.mutate(side, hints),
            }
            if self.is_unsettled {
                self.bind(side);
            }
            self.make_side(side);
        }
        if repairs {
            self.repair(side);
        }
    }

    fn choose_object(&mut self, side: &Input) -> Option<usize> {
        let count = self.table.object_places(side);
        (count > 0).then(|| self.below(count))
    }

    /// Puts a run of the elements of one of the mate's arguments, and their objects, into the same
    /// argument. Tells whether there were any.
    fn splice_sequence(&mut self, side: &mut Input, mate: &Input) -> bool {
        let [Some(own), Some(other)] =
            [&*side, mate].map(|input| input.calls.last().filter(|last| last.callable == 0))
        else {
            return false;
        };
        let operand = self.below(own.operands.len());
        let lengths = [own, other].map(|call| call.operands.get(operand).and_then(Value::length));
        let [Some(length), Some(offered @ 1..)] = lengths else { return false };
        let start = if self.rng.bool() { 0 } else { self.below(offered) };
        let end = if self.rng.bool() { offered } else { start + 1 + self.below(offered - start) };
        let at = [0, length, self.below(length + 1)][self.below(3)];
        if length + end - start > self.table.max_len
            || side.total_calls() + mate.total_calls() > self.table.max_calls
        {
            return false;
        }
        let own = side.calls.pop();
        side.append(mate);
        let Some((mut own, mut other)) = own.zip(side.calls.pop()) else { return false };
        match (&mut own.operands[operand], &mut other.operands[operand]) {
            (Value::Items(own), Value::Items(other)) => {
                drop(own.splice(at..at, other.drain(start..end)));
            }
            (Value::Scalars(own), Value::Scalars(other)) => {
                drop(own.splice(at..at, other.drain(start..end)));
            }
            _ => {}
        }
        side.calls.push(own);
        true
    }

    /// Drops the calls that the last one of the subject does not need.
    pub fn make_side(&mut self, input: &mut Input) {
        if let Some(last) = input.calls.iter().rposition(|call| call.callable == 0) {
            input.calls.truncate(last + 1);
        } else {
            input.calls.push(self.call(0));
            self.bind(input);
        }
        let Some(last) = input.calls.last_mut().filter(|last| last.callable == 0) else { return };
        last.set_times(1);
        if input.calls.len() > 1 {
            // An earlier call of a static subject is linked by whatever it shares, and mostly idle.
            let is_static = self.table.callables[0].form == Form::Static;
            let (uses, mut is_kept) = (input.uses(), vec![true; input.calls.len()]);
            for (index, call) in input.calls.iter().enumerate() {
                is_kept[index] = !is_static || call.callable != 0 || uses[index] > 0;
            }
            input.keep_linked(&is_kept);
            input.keep_linked(&input.linked_to(|_| true));
        }
    }

    /// Mostly changes one value among those that may differ: in the call that has the focus, and mostly
    /// of a kind that is known to.
    fn change_within(
        &mut self,
        pairing: &Pairing,
        side: &mut Input,
        (focus, kinds): (Option<usize>, &[OperandKind]),
        hints: &Hints,
        repairs: bool,
    ) {
        if self.kind(8) == 0 || side.calls.last().is_none_or(|last| last.callable != 0) {
            return self.change_side(side, &Input::default(), hints, repairs);
        }
        let (is_fixed, last) =
            (side.linked_to(|index| !pairing.is_free[index]), side.calls.len() - 1);
        let mut spots = Vec::new();
        for (index, call) in side.calls.iter().enumerate().filter(|&(index, _)| !is_fixed[index]) {
            let is_open = |&operand: &usize| {
                (index < last || pairing.is_free[operand])
                    && !matches!(call.operands[operand], Value::Result(_))
            };
            spots.extend((0..call.operands.len()).filter(is_open).map(|operand| (index, operand)));
        }
        if spots.iter().any(|&(index, _)| Some(index) == focus) {
            spots.retain(|&(index, _)| Some(index) == focus);
        }
        let is_known = |&(index, operand): &(usize, usize)| {
            kinds.contains(&(side.calls[index].callable, operand))
        };
        if self.kind(4) > 0 && spots.iter().any(is_known) {
            spots.retain(is_known);
        }
        for _ in 0..[1, 1, 1, 2][self.kind(4)] {
            let Some(&(index, operand)) = self.pick(&spots) else { break };
            let call = &mut side.calls[index];
            let schema = &self.table.callables[call.callable].operands[operand];
            self.change_value(schema, &mut call.operands[operand], hints);
        }
        if self.is_unsettled {
            self.bind(side);
        }
        if repairs {
            self.repair(side);
        }
    }

    fn repair_given(&mut self, pairing: &Pairing, sides: &mut Sides) {
        let Some((rules, schemas)) = &pairing.given else { return };
        let [Some(first), Some(second)] =
            sides.each_mut().map(|side| side.calls.last_mut().filter(|last| last.callable == 0))
        else {
            return;
        };
        let (count, receivers) = (schemas.len() / 2, first.operands.len() - schemas.len() / 2);
        let mut both: Vec<_> =
            first.operands.drain(receivers..).chain(second.operands.drain(receivers..)).collect();
        self.repair_arguments(rules, schemas, &mut both);
        second.operands.extend(both.drain(count..));
        first.operands.extend(both);
        if self.is_unsettled {
            for side in sides {
                self.bind(side);
            }
        }
    }
}

impl Pairing {
    /// The second side takes what may not differ from the first. Where that is not enough for a
    /// pair, the first runs alone.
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
            if own.any(&mut |value| matches!(value, Value::Result(_))) {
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
