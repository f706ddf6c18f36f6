//! Ends an input with the calls that a law of the JDK speaks of.
//!
//! Two random objects are hardly ever equal, or next to each other in an order. So the second object
//! is a *twin* of the first: it is built by the same calls, with at most one small change.

use super::calls::{CallsMutation, change_producer};
use super::hints::Hints;
use super::mutate_operand_of;
use super::values::mutate_value;
use crate::input::generate::{Generator, bind};
use crate::input::model::{Call, Input, LawMethod, Value};
use crate::random::{Draw, Weighted};

/// One comparison in this many is of two objects that the input has anyway.
const STRANGER_ODDS: usize = 5;
/// One comparison in this many has a third object.
const TRIPLE_ODDS: usize = 3;
/// The most elements that are taken from an iterator before a law is tried on it.
const MOST_TAKEN: usize = 6;

/// How a twin differs from its model.
#[derive(Clone, Copy)]
enum Difference {
    None,
    Operand,
    Producer,
    /// A method is called on the twin alone.
    Method,
}

const DIFFERENCES: Weighted<Difference> = Weighted::new(&[
    (Difference::None, 1),
    (Difference::Operand, 6),
    (Difference::Producer, 1),
    (Difference::Method, 2),
]);

/// The input must be bound afterwards.
pub fn try_law(generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) {
    let table = generator.table;
    let callable = table.with_laws[generator.rng.below(table.with_laws.len())];
    input.calls.push(generator.call_like_others(callable, input));
    bind(generator, input);
    generator.needs_binding = true;
    let Some(call) = input.calls.pop_if(|last| last.callable == callable) else { return };
    match table.callables[callable].law {
        Some(LawMethod::Equals | LawMethod::CompareTo) => compare(generator, input, call, 0, hints),
        Some(LawMethod::Compare) => compare(generator, input, call, 1, hints),
        Some(LawMethod::Next) => ask_then_take(generator, input, call),
        _ => input.calls.push(call),
    }
}

/// The operand `left` of the call is compared with the one after it.
fn compare(
    generator: &mut Generator<'_>,
    input: &mut Input,
    call: Call,
    left: usize,
    hints: &Hints,
) {
    let schemas = &generator.table.callables[call.callable].operands;
    let fits_both = |value: &Value, from: usize, to: usize| {
        matches!(value, Value::Result(_)) || schemas[to].takes(&schemas[from], value)
    };
    let (first, stranger) = (&call.operands[left], &call.operands[left + 1]);
    if !fits_both(first, left, left + 1) {
        return input.calls.push(call);
    }
    let mut objects = vec![first.clone()];
    for _ in 0..=usize::from(generator.rng.one_in(TRIPLE_ODDS)) {
        let mut next = objects[generator.rng.below(objects.len())].clone();
        if generator.rng.one_in(STRANGER_ODDS) && fits_both(stranger, left + 1, left) {
            next.clone_from(stranger);
        } else if let Value::Result(object) = &mut next {
            *object = add_twin(generator, input, *object, hints);
        } else {
            mutate_value(generator, &schemas[left], &mut next, hints);
        }
        objects.extend(fits_both(&next, left, left + 1).then_some(next));
    }
    generator.rng.shuffle(&mut objects);
    for pair in objects.windows(2) {
        let mut next = call.clone();
        next.operands[left..].clone_from_slice(pair);
        input.calls.push(next);
    }
}

/// Appends the calls that build a twin of a result. Gives the index of the one that makes it.
fn add_twin(
    generator: &mut Generator<'_>,
    input: &mut Input,
    object: usize,
    hints: &Hints,
) -> usize {
    let table = generator.table;
    if object >= input.calls.len() {
        return object;
    }
    let mut is_needed = vec![false; input.calls.len()];
    for (index, call) in input.calls.iter().enumerate().rev() {
        let works_on_needed = table.callables[call.callable].form.works_on_object()
            && table.callables[call.callable].law.is_none()
            && call.operands[0] == Value::Result(object);
        is_needed[index] |= index == object || works_on_needed;
        if is_needed[index] {
            call.visit_uses(|used| is_needed.get_mut(used).into_iter().for_each(|it| *it = true));
        }
    }
    let moved = |index: usize| is_needed[..index].iter().filter(|&&is_kept| is_kept).count();
    let kept = input.calls.iter().zip(&is_needed).filter(|(_, is_kept)| **is_kept);
    let mut twin = Input { calls: kept.map(|(call, _)| call.clone()).collect() };
    twin.calls.iter_mut().for_each(|call| call.renumber(moved));
    let (mut made, changed) = (moved(object), generator.rng.below(twin.calls.len()));
    match generator.rng.weighted(&DIFFERENCES) {
        Difference::None => {}
        Difference::Operand => drop(mutate_operand_of(generator, &mut twin, changed, hints)),
        Difference::Producer => change_producer(generator, &mut twin, made),
        Difference::Method => {
            CallsMutation::AddMethod.apply(generator, &mut twin, hints);
            // The new call may have come before the object's, or may give a changed copy of it.
            let model = &table.callables[input.calls[object].callable].result;
            let is_alike = |call: &Call| table.callables[call.callable].result == *model;
            made = twin.calls.iter().rposition(is_alike).unwrap_or(made);
        }
    }
    let offset = input.calls.len();
    input.append(&twin);
    offset + made
}

/// Appends `hasNext` and then `next`, mostly after some elements have been taken.
fn ask_then_take(generator: &mut Generator<'_>, input: &mut Input, next: Call) {
    let table = generator.table;
    let asks = |&method: &usize| table.callables[method].law == Some(LawMethod::HasNext);
    let Value::Result(iterator) = next.operands[0] else { return input.calls.push(next) };
    let methods = &table.methods_on[input.calls[iterator].callable];
    let has_next = methods.iter().copied().find(asks);
    let has_next = has_next.map(|method| Call::new(method, next.operands.clone()));
    for _ in 0..=generator.rng.below(MOST_TAKEN + 1) {
        input.calls.extend(has_next.iter().chain([&next]).cloned());
    }
}
