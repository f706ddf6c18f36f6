//! Gives each operand that wants an object an earlier result, and adds the calls that make one.
//!
//! Mutations may leave operands unbound, or bound to a call that no longer fits. Binding mends them
//! all afterwards, so no mutation has to take care.

use super::{Dictionary, Generator, SHORT};
use crate::input::model::{Call, CallTable, Input, Kind, Schema, UNBOUND, Value, walk};
use crate::random::Draw;
use fastrand::Rng;

/// An object that lies deeper than this inside a new argument is the simplest of its type. That
/// ends a recursive type, such as a tree.
const DEEPEST_BY_CHANCE: usize = 3;

pub fn simplest_input(table: &CallTable, callable: usize) -> Input {
    let (dictionary, mut rng) = (Dictionary::default(), Rng::with_seed(0));
    let (mut input, call) = (Input::default(), table.simplest_call(callable));
    let generator = &mut Generator::new(table, &dictionary, &mut rng, 0);
    append_bound(generator, &mut input.calls, call, DEEPEST_BY_CHANCE);
    input.limit(table.max_calls);
    input
}

/// Binds all operands, and cuts the input off at the most calls that are allowed.
pub fn bind(generator: &mut Generator<'_>, input: &mut Input) {
    let first_broken =
        (0..input.calls.len()).find(|&index| !is_whole(generator.table, input, index));
    if let Some(first) = first_broken {
        let mut moved = Vec::new();
        for mut call in input.calls.split_off(first) {
            if input.calls.len() >= generator.table.max_calls {
                break;
            }
            call.renumber(|index| match index.checked_sub(first) {
                Some(later) => moved.get(later).copied().unwrap_or(UNBOUND),
                None => index,
            });
            moved.push(append_bound(generator, &mut input.calls, call, 0));
        }
    }
    input.limit(generator.table.max_calls);
    generator.needs_binding = false;
}

/// Whether each result that a call uses comes from an earlier call, and fits.
fn is_whole(table: &CallTable, input: &mut Input, index: usize) -> bool {
    let (earlier, rest) = input.calls.split_at_mut(index);
    let mut is_whole = true;
    walk::values_of(table, &mut rest[0], &mut |schema, value, _| {
        if let Value::Result(call) = value {
            is_whole &= earlier.get(*call).is_some_and(|call| table.fits(schema, call));
        }
    });
    is_whole
}

/// Appends a call, after any new calls that its operands need. Gives its index.
fn append_bound(
    generator: &mut Generator<'_>,
    calls: &mut Vec<Call>,
    mut call: Call,
    depth: usize,
) -> usize {
    let schemas = &generator.table.callables[call.callable].operands;
    for (schema, value) in schemas.iter().zip(&mut call.operands) {
        bind_value(generator, schema, value, calls, depth);
    }
    calls.push(call);
    calls.len() - 1
}

fn bind_value(
    generator: &mut Generator<'_>,
    schema: &Schema,
    value: &mut Value,
    calls: &mut Vec<Call>,
    depth: usize,
) {
    match (&schema.kind, &mut *value) {
        (_, Value::Result(call))
            if calls.get(*call).is_none_or(|call| !generator.table.fits(schema, call)) =>
        {
            *value = source(generator, schema, calls, depth);
            bind_value(generator, schema, value, calls, depth);
        }
        (Kind::Array(element), Value::Items(items)) => {
            for item in items {
                bind_value(generator, element, item, calls, depth);
            }
        }
        (Kind::Object(recipes), Value::Made(recipe, parts)) => {
            for (schema, part) in recipes[usize::from(*recipe)].parts.iter().zip(parts) {
                bind_value(generator, schema, part, calls, depth);
            }
        }
        _ => {}
    }
}

/// Chooses an earlier result for an operand, or appends a call that makes one.
fn source(
    generator: &mut Generator<'_>,
    schema: &Schema,
    calls: &mut Vec<Call>,
    depth: usize,
) -> Value {
    let table = generator.table;
    let producers = schema.pool.map_or(&[][..], |pool| &table.pools[pool].producers);
    // Deep inside an argument, or once half the calls are used up, the input stops growing by
    // chance.
    let is_plain = depth >= DEEPEST_BY_CHANCE || 2 * calls.len() >= table.max_calls;
    let fitting = || (0..calls.len()).rev().filter(|&index| table.fits(schema, &calls[index]));
    let count = fitting().count();
    // Each further object of a type is less likely to be needed.
    if count > 0 && (is_plain || producers.is_empty() || !generator.rng.one_in(2 + count.min(3))) {
        let chosen = if is_plain || generator.rng.bool() { 0 } else { generator.rng.below(count) };
        return fitting().nth(chosen).map_or(Value::Null, Value::Result);
    }
    if let Some(object) = generator.stocked(schema, calls) {
        return object;
    }
    let producer = if is_plain { producers.first() } else { generator.rng.pick(producers) };
    match producer {
        Some(&producer) if is_plain => {
            Value::Result(append_bound(generator, calls, table.simplest_call(producer), depth + 1))
        }
        Some(&producer) => {
            let call = generator.call(producer);
            Value::Result(append_bound(generator, calls, call, depth + 1))
        }
        None => generator.written_value(schema, SHORT),
    }
}
