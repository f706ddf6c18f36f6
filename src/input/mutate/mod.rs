//! Changes an input a little.
//!
//! Each file has an enum of named mutations, with a table of their weights. A mutation that does
//! not apply to an input falls back on a more general one. A new mutation is a variant, a row and
//! an arm.
//!
//! Invariant: a well-formed input stays well-formed. This is the hot path, so nothing here is
//! dispatched dynamically, and buffers are reused where they can be.

mod bytes;
mod calls;
mod compared;
mod expected;
mod graphs;
mod havoc;
pub mod hints;
mod laws;
pub mod pairs;
pub mod patch;
mod provided;
mod sentences;
mod sequences;
#[cfg(test)]
mod tests;
mod values;
pub mod walks;

pub use bytes::mutate_bytes;
pub use calls::{call_others_first, cross};
pub use values::nearby_value;

use super::generate::{Generator, bind};
use super::model::{Input, Value, walk};
use crate::java::Primitive;
use crate::random::{Draw, Weighted};
use calls::{mutate_calls, share_value};
use compared::follow_hint;
use expected::{meet_expectation, spelt, text_in};
use hints::Hints;
use sentences::mutate_any_sentence;
use sequences::resize_together;
use values::mutate_value;

/// How many mutations are stacked. Each further one is likely to break a precondition.
const STACKED: [usize; 8] = [1, 1, 1, 1, 2, 2, 3, 5];

/// Only one try in this many at sharing a value goes ahead, since it takes several walks.
const SHARING_ODDS: usize = 4;

/// One change in this many of an object operand goes ahead. An object mostly stays, and is changed
/// through the calls that build it.
const REBINDING_ODDS: usize = 6;

/// One change in this many copies another operand of the same type.
const PEER_ODDS: usize = 24;

/// Where the program holds the input's strings to some languages, one change in this many writes a
/// text of one. Most other changes of such a string make the program refuse it.
const LANGUAGE_ODDS: usize = 5;

/// One extension of a text in this many is a whole word.
const WORD_ODDS: usize = 4;

/// One input in this many ends with the calls of a law, where the unit has any.
const LAW_ODDS: usize = 8;

/// Under `--any-state`, one input in this many is a call on a new linked structure.
const GRAPH_ODDS: usize = 3;

/// How many calls are tried for an operand to change, before the calls themselves are changed.
const CALLS_TRIED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mutation {
    /// Puts in a value that the input's run compared with one of its own.
    FollowHint,
    /// Passes one array or collection for two operands.
    ShareValue,
    /// Gives several arrays one length.
    ResizeTogether,
    /// Adds, removes, moves or repeats calls.
    ChangeCalls,
    /// Changes one operand. The others fall back on this.
    ChangeOperand,
}

/// The order of the rows decides what a seed gives, which is why one mutation has two of them.
const MUTATIONS: Weighted<Mutation> = Weighted::new(&[
    (Mutation::FollowHint, 5),
    (Mutation::ShareValue, 1),
    (Mutation::ChangeOperand, 1),
    (Mutation::ResizeTogether, 1),
    (Mutation::ChangeCalls, 14),
    (Mutation::ChangeOperand, 10),
]);

impl Mutation {
    #[inline]
    fn apply(self, generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) {
        match self {
            Self::FollowHint if follow_hint(generator, input, hints) => {}
            Self::ShareValue
                if hints.has_sharable
                    && generator.rng.one_in(SHARING_ODDS)
                    && share_value(generator, input) => {}
            Self::ResizeTogether if hints.has_sequences => resize_together(generator, input),
            Self::ChangeCalls if generator.table.is_chained => {
                mutate_calls(generator, input, hints);
            }
            Self::FollowHint
            | Self::ShareValue
            | Self::ResizeTogether
            | Self::ChangeCalls
            | Self::ChangeOperand => {
                mutate_operand(generator, input, hints);
            }
        }
    }
}

/// Applies a short stack of mutations to an input of calls.
pub fn mutate(generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) {
    for _ in 0..generator.plan.one_of(&STACKED) {
        let mutation = generator.plan.weighted(&MUTATIONS);
        if hints.is_held_to_languages && generator.rng.one_in(LANGUAGE_ODDS) {
            meet_expectation(generator, input, hints);
        } else if !(generator.table.has_grammar && mutate_any_sentence(generator, input, hints)) {
            mutation.apply(generator, input, hints);
        }
    }
    let table = generator.table;
    if table.forces_state && table.pairing.is_none() && generator.rng.one_in(GRAPH_ODDS) {
        graphs::call_on_graph(generator, input);
    } else if !table.with_laws.is_empty() && table.is_chained && generator.plan.one_in(LAW_ODDS) {
        laws::try_law(generator, input, hints);
    }
    if generator.needs_binding {
        bind(generator, input);
    }
}

/// Changes the arguments of the last call, so that it may get further through parsing them.
pub fn mutate_last_call(generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) {
    let last = input.calls.len() - 1;
    for _ in 0..generator.plan.one_of(&STACKED) {
        match generator.plan.below(4) {
            0 if meet_expectation(generator, input, hints) => {}
            0 | 1 if follow_hint(generator, input, hints) => {}
            2 => extend_texts(generator, input, last),
            _ => drop(mutate_operand_of(generator, input, last, hints)),
        }
    }
    bind(generator, input);
}

/// A parser that has reached the end of its text compares nothing, and so gives no hint.
fn extend_texts(generator: &mut Generator<'_>, input: &mut Input, call: usize) {
    let table = generator.table;
    walk::values_of(table, &mut input.calls[call], &mut |schema, value, _| {
        if let Some(text) = text_in(schema, value).filter(|_| generator.rng.bool()) {
            let is_word = generator.rng.one_in(WORD_ODDS);
            let end =
                if is_word { generator.word() } else { vec![generator.scalar(Primitive::Char)] };
            text.extend(end.into_iter().flat_map(|unit| spelt(schema, unit)));
            text.truncate(table.max_len);
        }
    });
}

/// Changes one operand of some call.
fn mutate_operand(generator: &mut Generator<'_>, input: &mut Input, hints: &Hints) {
    if input.calls.len() == 1 && !generator.table.is_chained {
        mutate_operand_of(generator, input, 0, hints);
        return;
    }
    for _ in 0..CALLS_TRIED {
        let call = generator.call_index(input);
        if mutate_operand_of(generator, input, call, hints) {
            return;
        }
    }
    if generator.table.is_chained {
        mutate_calls(generator, input, hints);
    }
}

/// Changes one operand of a given call. Tells whether the call had any to change.
fn mutate_operand_of(
    generator: &mut Generator<'_>,
    input: &mut Input,
    call: usize,
    hints: &Hints,
) -> bool {
    let callable = input.calls[call].callable;
    let schemas = &generator.table.callables[callable].operands;
    let mut index = generator.plan.below(schemas.len());
    let is_result = |index| matches!(input.calls[call].operands.get(index), Some(Value::Result(_)));
    if is_result(index) && !generator.rng.one_in(REBINDING_ODDS) {
        index = (index..schemas.len()).find(|&other| !is_result(other)).unwrap_or(schemas.len());
    }
    let Some(schema) = schemas.get(index) else { return false };
    if (hints.has_sequences || generator.table.is_chained)
        && generator.rng.one_in(PEER_ODDS)
        && let Some(peer) = generator.peer(input, callable, index)
    {
        input.calls[call].operands[index] = peer;
        generator.needs_binding = !generator.table.pools.is_empty();
    } else {
        mutate_value(generator, schema, &mut input.calls[call].operands[index], hints);
    }
    true
}
