//! Changes which calls an input makes, how often, and what they share.

use super::generate::Generator;
use super::hints::Hints;
use super::model::{Call, Input, UNBOUND, Value};
use super::schema::Schema;
use super::walk;
use std::sync::Arc;

impl Generator<'_> {
    pub(super) fn change_calls(&mut self, input: &mut Input, hints: &Hints) {
        self.is_unsettled = true;
        let length = input.calls.len();
        let at = self.call_index(input);
        match self.kind(20) {
            0..=4 => self.add_subject(input, length),
            5 => {
                let at = self.below(length + 1);
                self.add_subject(input, at);
            }
            6..=10 => self.add_method(input, hints),
            11 | 12 if length > 1 => drop(input.remove(at)),
            13 if length > 1 => {
                input.remove(length - 1);
                self.add_subject(input, length - 1);
            }
            14 if length > 1 => {
                let (call, to) = (input.remove(at), self.below(length));
                input.insert(to, call);
            }
            15 | 16 => self.copy_call(input, at, hints),
            17 => self.change_maker(input, at),
            _ => self.change_times(input, at, hints),
        }
    }

    /// Adds the calls of another input, mostly without its first, so that they go on with an object
    /// of this one.
    pub fn cross(&mut self, input: &mut Input, mate: &Input) {
        let joint = input.calls.len();
        input.append(mate);
        if mate.calls.len() > 1 && !self.one_in(3) {
            let dropped = input.remove(joint);
            let heir =
                input.calls[..joint].iter().rposition(|call| call.callable == dropped.callable);
            walk::values(self.table, input, |_, value, _| {
                if *value == Value::Result(UNBOUND) {
                    *value = Value::Result(heir.unwrap_or(UNBOUND));
                }
            });
        }
        self.bind(input);
    }

    /// The last call is the one that most often made its input new.
    pub(super) fn call_index(&mut self, input: &Input) -> usize {
        if self.one_in(3) { input.calls.len() - 1 } else { self.below(input.calls.len()) }
    }

    pub(super) fn add_subject(&mut self, input: &mut Input, at: usize) {
        let callable = self.below(self.table.subjects);
        let helper = self.pick(&self.table.static_helpers).copied().filter(|_| self.one_in(4));
        let call = self.call_like_others(helper.unwrap_or(callable), input);
        input.insert(at, call);
    }

    /// Calls a method on an object that is already there.
    fn add_method(&mut self, input: &mut Input, hints: &Hints) {
        let (table, length) = (self.table, input.calls.len());
        let has_methods =
            |&index: &usize| !table.methods_on[input.calls[index].callable].is_empty();
        let chosen = self.below((0..length).filter(has_methods).count());
        let Some(object) = (0..length).filter(has_methods).nth(chosen) else {
            return self.add_subject(input, length);
        };
        let methods = &table.methods_on[input.calls[object].callable];
        let method = methods[self.below(methods.len())];
        let mut call = self.call_like_others(method, input);
        call.operands[0] = Value::Result(object);
        let at = match self.below(3) {
            0 => length,
            1 => (length - 1).max(object + 1),
            _ => object + 1 + self.below(length - object),
        };
        input.insert(at, call);
        if self.one_in(8) {
            self.change_times(input, at, hints);
        }
    }

    /// A new call. Some of its arguments are those of others, as a key is that was put in before.
    fn call_like_others(&mut self, callable: usize, input: &Input) -> Call {
        let mut call = self.call(callable);
        for operand in 0..call.operands.len() {
            if self.one_in(4)
                && let Some(known) = self.peer(input, callable, operand)
            {
                call.operands[operand] = known;
            }
        }
        call
    }

    /// The value of some operand of the same type.
    pub(super) fn peer(&mut self, input: &Input, callable: usize, operand: usize) -> Option<Value> {
        let wanted = &self.table.callables[callable].operands[operand];
        let call = self.pick(&input.calls)?;
        let schemas = &self.table.callables[call.callable].operands;
        let first = self.below(schemas.len());
        let found = (first..schemas.len()).chain(0..first).find(|&index| {
            let grammar = |schema: &Schema| schema.grammar.as_ref().map(Arc::as_ptr);
            let own = &schemas[index];
            own.java == wanted.java
                && own.nullable == wanted.nullable
                && grammar(own) == grammar(wanted)
        })?;
        Some(call.operands[found].clone())
    }

    fn copy_call(&mut self, input: &mut Input, at: usize, hints: &Hints) {
        let mut copy = input.calls[at].clone();
        copy.set_times(1);
        let to = if self.rng.bool() { at + 1 } else { input.calls.len() };
        input.insert(to, copy);
        if !self.one_in(3) {
            self.change_operand_of(input, to, hints);
        }
    }

    /// Gets an object another way, and keeps what is done with it.
    fn change_maker(&mut self, input: &mut Input, at: usize) {
        let current = input.calls[at].callable;
        let place = self.table.places.iter().find(|place| place.makers.contains(&current));
        if let Some(&maker) = place.and_then(|place| self.pick(&place.makers)) {
            input.calls[at] = self.call(maker);
        }
    }

    fn change_times(&mut self, input: &mut Input, at: usize, hints: &Hints) {
        let current = input.calls[at].times as i64;
        // A size that was compared with a limit, or a limit of the program's own.
        let times = match self.below(8) {
            0 | 1 => self.pick(&hints.compared.integers).map(|&(first, second)| {
                let gap = first.abs_diff(second).min(1 << 16) as i64;
                if self.rng.bool() { current + gap } else { gap }
            }),
            2 => self.pick(&self.dictionary.integers).copied(),
            3 => self.pick(&hints.integers).copied(),
            4 => Some(current),
            _ => None,
        };
        let times = times.map(|times| times.wrapping_add(self.wobble()));
        let room = self.table.max_calls.saturating_sub(input.total_calls()) + current as usize;
        let known = times.and_then(|times| usize::try_from(times).ok());
        let times = known.filter(|times| (1..=room).contains(times)).unwrap_or_else(|| {
            // Long sequences are slow, so each doubling is half as likely.
            let doublings = self.rng.u32(..).trailing_zeros().min(20);
            1 + self.below(((current as usize + 2) << doublings).min(self.call_reach).min(room))
        });
        if self.table.is_holder(&input.calls[at]) {
            return;
        }
        let call = &mut input.calls[at];
        if self.one_in(3) {
            let schemas = &self.table.callables[call.callable].operands;
            let operand = self.below(schemas.len());
            call.counter = schemas.get(operand).filter(|each| each.can_count()).map(|_| operand);
        }
        call.set_times(times);
    }

    /// Puts one array or collection into two places. Tells whether there were two for it.
    pub(super) fn share_value(&mut self, input: &mut Input) -> bool {
        let table = self.table;
        // The call, the position in its walk, and the holder of each value that could be shared.
        let mut spots = std::mem::take(&mut self.spots);
        spots.clear();
        for (index, call) in input.calls.iter_mut().enumerate() {
            let (mut position, is_held) = (0, table.is_holder(call));
            walk::values_of(table, call, &mut |schema, value, _| {
                let holder = schema.place.and_then(|place| table.places[place].holder);
                let is_written = !(matches!(value, Value::Result(_)) || is_held && position == 0);
                spots.extend(holder.filter(|_| is_written).map(|holder| (index, position, holder)));
                position += 1;
            });
        }
        let first = self.pick(&spots).copied();
        spots.retain(|&spot| first.is_some_and(|first| spot != first && spot.2 == first.2));
        let second = self.pick(&spots).copied();
        self.spots = spots;
        let (Some(first), Some(second)) = (first, second) else { return false };
        let (early, late) = (first.min(second), first.max(second));

        let (mut shared, mut position) = (Value::Null, 0);
        walk::values_of(table, &mut input.calls[early.0], &mut |_, value, _| {
            if position == early.1 {
                shared.clone_from(value);
            }
            position += 1;
        });
        if shared.any(&mut |value| *value == Value::Null) {
            return false;
        }
        input.insert(early.0, Call::new(early.2, vec![shared]));
        // The later one first, since what is replaced no longer counts in a walk.
        for (index, wanted, _) in [late, early] {
            let mut position = 0;
            walk::values_of(table, &mut input.calls[index + 1], &mut |_, value, _| {
                if position == wanted {
                    *value = Value::Result(early.0);
                }
                position += 1;
            });
        }
        self.is_unsettled = true;
        true
    }
}
