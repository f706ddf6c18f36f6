//! Gives each place that wants an object an earlier result, and adds the calls that make one.
//!
//! Changes may leave places unbound, or bound to what no longer fits. This mends them all.

use super::call_table::CallTable;
use super::dictionary::Dictionary;
use super::generate::{Generator, SHORT};
use super::model::{Call, Input, UNBOUND, Value};
use super::schema::{Kind, Schema};
use super::walk;
use fastrand::Rng;

/// Objects that lie deeper inside a new argument are the simplest of their kind, which ends a
/// recursive type.
const DEEPEST_BY_CHANCE: usize = 3;

impl CallTable {
    /// The simplest input that ends with a call of one callable, if so many calls are allowed.
    pub fn simplest_input(&self, callable: usize) -> Input {
        let (dictionary, mut rng) = (Dictionary::default(), Rng::with_seed(0));
        let mut input = Input::default();
        Generator::new(self, &dictionary, &mut rng, 0).append_bound(
            &mut input.calls,
            self.simplest_call(callable),
            DEEPEST_BY_CHANCE,
        );
        input.limit(self.max_calls);
        input
    }

    pub(super) fn simplest_call(&self, callable: usize) -> Call {
        Call::new(callable, self.callables[callable].operands.iter().map(Value::simplest).collect())
    }
}

impl Generator<'_> {
    pub(super) fn bind(&mut self, input: &mut Input) {
        let first_broken = (0..input.calls.len()).find(|&index| !self.is_whole(input, index));
        if let Some(first) = first_broken {
            let mut moved = Vec::new();
            for mut call in input.calls.split_off(first) {
                if input.calls.len() >= self.table.max_calls {
                    break;
                }
                call.renumber(|index| match index.checked_sub(first) {
                    Some(later) => moved.get(later).copied().unwrap_or(UNBOUND),
                    None => index,
                });
                moved.push(self.append_bound(&mut input.calls, call, 0));
            }
        }
        input.limit(self.table.max_calls);
        self.is_unsettled = false;
    }

    fn is_whole(&self, input: &mut Input, index: usize) -> bool {
        let (earlier, rest) = input.calls.split_at_mut(index);
        let mut is_whole = true;
        walk::values_of(self.table, &mut rest[0], &mut |schema, value, _| {
            if let Value::Result(call) = value {
                is_whole &= earlier.get(*call).is_some_and(|call| self.table.fits(schema, call));
            }
        });
        is_whole
    }

    /// Gives the index of the call.
    fn append_bound(&mut self, calls: &mut Vec<Call>, mut call: Call, depth: usize) -> usize {
        let schemas = &self.table.callables[call.callable].operands;
        for (schema, value) in schemas.iter().zip(&mut call.operands) {
            self.bind_value(schema, value, calls, depth);
        }
        calls.push(call);
        calls.len() - 1
    }

    fn bind_value(
        &mut self,
        schema: &Schema,
        value: &mut Value,
        calls: &mut Vec<Call>,
        depth: usize,
    ) {
        match (&schema.kind, &mut *value) {
            (_, Value::Result(call))
                if calls.get(*call).is_none_or(|call| !self.table.fits(schema, call)) =>
            {
                *value = self.source(schema, calls, depth);
                self.bind_value(schema, value, calls, depth);
            }
            (Kind::Array(element), Value::Items(items)) => {
                for item in items {
                    self.bind_value(element, item, calls, depth);
                }
            }
            (Kind::Object(recipes), Value::Made(recipe, parts)) => {
                for (schema, part) in recipes[usize::from(*recipe)].parts.iter().zip(parts) {
                    self.bind_value(schema, part, calls, depth);
                }
            }
            _ => {}
        }
    }

    fn source(&mut self, schema: &Schema, calls: &mut Vec<Call>, depth: usize) -> Value {
        let table = self.table;
        let makers = schema.place.map_or(&[][..], |place| &table.places[place].makers);
        let is_plain = depth >= DEEPEST_BY_CHANCE || 2 * calls.len() >= table.max_calls;
        let fitting = || (0..calls.len()).rev().filter(|&index| table.fits(schema, &calls[index]));
        let count = fitting().count();
        // Each further object of a type is less likely to be needed.
        if count > 0 && (is_plain || makers.is_empty() || !self.one_in(2 + count.min(3))) {
            let chosen = if is_plain || self.rng.bool() { 0 } else { self.below(count) };
            return fitting().nth(chosen).map_or(Value::Null, Value::Result);
        }
        let maker = if is_plain { makers.first() } else { self.pick(makers) };
        match maker {
            Some(&maker) if is_plain => {
                Value::Result(self.append_bound(calls, table.simplest_call(maker), depth + 1))
            }
            Some(&maker) => {
                let call = self.call(maker);
                Value::Result(self.append_bound(calls, call, depth + 1))
            }
            None => self.written_value(schema, SHORT),
        }
    }
}
