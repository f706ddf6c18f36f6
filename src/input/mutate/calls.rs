//! Changes which calls an input makes, how often, and what they share.

use super::hints::Hints;
use super::mutate_operand_of;
use crate::input::generate::{Generator, bind};
use crate::input::model::{Call, CallTable, Input, UNBOUND, Value, walk};
use crate::random::{Draw, Weighted};

/// One added method call in this many becomes a loop at once.
const LOOP_ODDS: usize = 8;

/// One copy of a call in this many keeps all its arguments.
const EXACT_COPY_ODDS: usize = 3;

/// One change in this many of a loop also chooses anew which operand counts up.
const COUNTER_ODDS: usize = 3;

/// One crossover in this many keeps the mate's own first object.
const OWN_OBJECT_ODDS: usize = 3;

const MOST_CALLS_FIRST: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallsMutation {
    AppendSubject,
    InsertSubject,
    /// Calls a method on an object that is already there.
    AddMethod,
    Remove,
    /// Replaces the last call by one of a random subject.
    ReplaceLast,
    Move,
    /// Copies a call, mostly with one operand changed.
    Copy,
    /// Gets an object from another constructor or factory, and keeps what is done with it.
    ChangeProducer,
    /// Changes how often a call is made. Those that need a second call fall back on this.
    ChangeTimes,
}

pub const CALLS_MUTATIONS: Weighted<CallsMutation> = Weighted::new(&[
    (CallsMutation::AppendSubject, 5),
    (CallsMutation::InsertSubject, 1),
    (CallsMutation::AddMethod, 5),
    (CallsMutation::Remove, 2),
    (CallsMutation::ReplaceLast, 1),
    (CallsMutation::Move, 1),
    (CallsMutation::Copy, 2),
    (CallsMutation::ChangeProducer, 1),
    (CallsMutation::ChangeTimes, 2),
]);

/// The input must be bound afterwards.
pub fn mutate_calls(generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) {
    generator.plan.weighted(&CALLS_MUTATIONS).apply(generator, input, hints);
}

impl CallsMutation {
    pub fn apply(self, generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) {
        generator.needs_binding = true;
        let (length, at) = (input.calls.len(), generator.call_index(input));
        match self {
            Self::AppendSubject => generator.add_subject(input, length),
            Self::InsertSubject => {
                let at = generator.rng.below(length + 1);
                generator.add_subject(input, at);
            }
            Self::AddMethod => add_method(generator, input, hints),
            Self::Remove if length > 1 => drop(input.remove(at)),
            Self::ReplaceLast if length > 1 => {
                input.remove(length - 1);
                generator.add_subject(input, length - 1);
            }
            Self::Move if length > 1 => {
                let call = input.remove(at);
                input.insert(generator.rng.below(length), call);
            }
            Self::Copy => copy_call(generator, input, at, hints),
            Self::ChangeProducer => change_producer(generator, input, at),
            Self::Remove | Self::ReplaceLast | Self::Move | Self::ChangeTimes => {
                change_times(generator, input, at, hints);
            }
        }
    }
}

/// Appends the calls of another input. Mostly its first call is dropped, so that the others go on
/// with an object of this input.
pub fn cross(generator: &mut Generator<'_>, input: &mut Input, mate: &Input) {
    let joint = input.calls.len();
    input.append(mate);
    if mate.calls.len() > 1 && !generator.rng.one_in(OWN_OBJECT_ODDS) {
        let dropped = input.remove(joint);
        let heir = input.calls[..joint].iter().rposition(|call| call.callable == dropped.callable);
        walk::values(generator.table, input, |_, value, _| {
            if *value == Value::Result(UNBOUND) {
                *value = Value::Result(heir.unwrap_or(UNBOUND));
            }
        });
    }
    bind(generator, input);
}

fn add_method(generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) {
    let (table, length) = (generator.table, input.calls.len());
    let has_methods = |&index: &usize| !table.methods_on[input.calls[index].callable].is_empty();
    let chosen = generator.rng.below((0..length).filter(has_methods).count());
    let Some(object) = (0..length).filter(has_methods).nth(chosen) else {
        return generator.add_subject(input, length);
    };
    let methods = &table.methods_on[input.calls[object].callable];
    let method = methods[generator.rng.below(methods.len())];
    let mut call = generator.call_like_others(method, input);
    call.operands[0] = Value::Result(object);
    // At the end, just before the last call, or anywhere after the object is made.
    let at = match generator.rng.below(3) {
        0 => length,
        1 => (length - 1).max(object + 1),
        _ => object + 1 + generator.rng.below(length - object),
    };
    input.insert(at, call);
    if generator.rng.one_in(LOOP_ODDS) {
        change_times(generator, input, at, hints);
    }
}

/// Calls a few other methods before the last call, on its object if it has one. What they store may
/// be what the last call decides by.
pub fn call_others_first(generator: &mut Generator<'_>, input: &mut Input) {
    let (table, Some(last)) = (generator.table, input.calls.last().cloned()) else { return };
    let has_receiver = table.callables[last.callable].form.has_receiver();
    if let Some(&Value::Result(object)) = last.operands.first().filter(|_| has_receiver) {
        let mut methods = table.methods_on[input.calls[object].callable].clone();
        methods.retain(|&method| method != last.callable || generator.rng.bool());
        generator.rng.shuffle(&mut methods);
        for &method in methods.iter().take(MOST_CALLS_FIRST) {
            let mut call = generator.call(method);
            call.operands[0] = Value::Result(object);
            input.insert(input.calls.len() - 1, call);
        }
    } else {
        (0..MOST_CALLS_FIRST).for_each(|_| generator.add_subject(input, input.calls.len() - 1));
    }
    bind(generator, input);
}

fn copy_call(generator: &mut Generator<'_>, input: &mut Input, at: usize, hints: &Hints) {
    let mut copy = input.calls[at].clone();
    copy.set_times(1);
    let to = if generator.rng.bool() { at + 1 } else { input.calls.len() };
    input.insert(to, copy);
    if !generator.rng.one_in(EXACT_COPY_ODDS) {
        mutate_operand_of(generator, input, to, hints);
    }
}

pub(super) fn change_producer(generator: &mut Generator<'_>, input: &mut Input, at: usize) {
    let current = input.calls[at].callable;
    let pool = generator.table.pools.iter().find(|pool| pool.producers.contains(&current));
    if let Some(&producer) = pool.and_then(|pool| generator.rng.pick(&pool.producers)) {
        input.calls[at] = generator.call(producer);
    }
}

/// Where the number of a loop's turns comes from. One that does not fit falls back on chance.
#[derive(Clone, Copy)]
enum TimesSource {
    /// The gap between two compared integers, such as a size and a capacity.
    ComparedGap,
    /// A constant of the program's.
    Constant,
    /// An integer or a length of the same input.
    Own,
    Current,
    Chance,
}

const TIMES: Weighted<TimesSource> = {
    use TimesSource::{Chance, ComparedGap, Constant, Current, Own};
    Weighted::new(&[(ComparedGap, 2), (Constant, 1), (Own, 1), (Current, 1), (Chance, 3)])
};

fn change_times(generator: &mut Generator<'_>, input: &mut Input, at: usize, hints: &Hints) {
    let Generator { table, dictionary, rng, call_reach, .. } = generator;
    let current = input.calls[at].times;
    let known = match rng.weighted(&TIMES) {
        TimesSource::ComparedGap => rng.pick(&hints.compared.integers).map(|&(first, second)| {
            let gap = first.abs_diff(second).min(1 << 16) as i64;
            if rng.bool() { current as i64 + gap } else { gap }
        }),
        TimesSource::Constant => rng.pick(&dictionary.integers).copied(),
        TimesSource::Own => rng.pick(&hints.integers).copied(),
        TimesSource::Current => Some(current as i64),
        TimesSource::Chance => None,
    };
    let known = known.and_then(|times| usize::try_from(times.wrapping_add(rng.wobble())).ok());
    let room = table.max_calls.saturating_sub(input.total_calls()) + current;
    let times = known.filter(|times| (1..=room).contains(times)).unwrap_or_else(|| {
        let most = ((current + 2) << rng.doublings()).min(*call_reach).min(room);
        1 + rng.below(most)
    });
    let call = &mut input.calls[at];
    if !table.is_call(call) {
        return;
    }
    if rng.one_in(COUNTER_ODDS) {
        let schemas = &table.callables[call.callable].operands;
        let operand = rng.below(schemas.len());
        call.counter = schemas.get(operand).filter(|each| each.can_count()).map(|_| operand);
    }
    call.set_times(times);
}

/// An array or a collection in an input, which could be shared through a holder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sharable {
    call: usize,
    /// In the walk over the call's values.
    position: usize,
    holder: usize,
}

/// Passes one array or collection for two operands. Tells whether there were two for it.
pub fn share_value(generator: &mut Generator<'_>, input: &mut Input) -> bool {
    let first = choose_sharable(generator, input, |_| true);
    let is_alike =
        |other: Sharable| first.is_some_and(|first| other != first && other.holder == first.holder);
    let second = choose_sharable(generator, input, is_alike);
    let (Some(first), Some(second)) = (first, second) else { return false };
    let (table, early, late) = (generator.table, first.min(second), first.max(second));

    let mut shared = Value::Null;
    visit_position(table, &mut input.calls[early.call], early.position, |value| {
        shared.clone_from(value);
    });
    if shared.any(&mut |value| *value == Value::Null) {
        return false;
    }
    input.insert(early.call, Call::new(early.holder, vec![shared]));
    // The later one first, since replacing a value shifts the positions after it.
    for Sharable { call, position, .. } in [late, early] {
        visit_position(table, &mut input.calls[call + 1], position, |value| {
            *value = Value::Result(early.call);
        });
    }
    generator.needs_binding = true;
    true
}

/// Counts first and picks in a second walk, which needs no buffer.
fn choose_sharable(
    generator: &mut Generator<'_>,
    input: &mut Input,
    qualifies: impl Fn(Sharable) -> bool,
) -> Option<Sharable> {
    let table = generator.table;
    let mut find = |wanted: usize| {
        let (mut count, mut found) = (0, None);
        for (index, call) in input.calls.iter_mut().enumerate() {
            let (mut position, is_held) = (0, table.is_holder(call));
            walk::values_of(table, call, &mut |schema, value, _| {
                let is_shared = matches!(value, Value::Result(_)) || is_held && position == 0;
                let holder = schema.pool.and_then(|pool| table.pools[pool].holder);
                let own = holder.map(|holder| Sharable { call: index, position, holder });
                if own.is_some_and(|own| !is_shared && qualifies(own)) {
                    found = if count == wanted { own } else { found };
                    count += 1;
                }
                position += 1;
            });
        }
        (count, found)
    };
    let (count, _) = find(0);
    find(generator.rng.below(count)).1
}

fn visit_position(
    table: &CallTable,
    call: &mut Call,
    wanted: usize,
    mut visit: impl FnMut(&mut Value),
) {
    let mut position = 0;
    walk::values_of(table, call, &mut |_, value, _| {
        if position == wanted {
            visit(value);
        }
        position += 1;
    });
}
