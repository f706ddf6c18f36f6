//! Changes the operands that have a grammar. Their values are trees, which no mutation of strings
//! or arrays touches, so they stay in the grammar.

use super::compared::choose_hint;
use super::hints::{Hint, Hints, Pair};
use super::values::mutate_value;
use crate::grammar::mutate::{mutate_tree, replace_text};
use crate::grammar::{Grammar, Sentence, Tree};
use crate::input::generate::Generator;
use crate::input::model::{Input, utf8};
use crate::random::Draw;
use std::sync::Arc;

/// One change in this many brings in text from the program. It is rare, since it takes a parse.
const TEXT_ODDS: usize = 48;

/// One such text in this many is a word of the dictionary, even where the run has compared some.
const WORD_ODDS: usize = 4;

/// Mutates a random operand if it holds a sentence. Tells whether it did.
pub fn mutate_any_sentence(
    generator: &mut Generator<'_>,
    input: &mut Input,
    hints: &Hints,
) -> bool {
    let call = generator.call_index(input);
    let call = &mut input.calls[call];
    let operand = generator.rng.below(call.operands.len());
    let schema = generator.table.callables[call.callable].operands.get(operand);
    let schema = schema.filter(|schema| schema.grammar.is_some());
    schema
        .map(|schema| mutate_value(generator, schema, &mut call.operands[operand], hints))
        .is_some()
}

pub fn mutate_sentence(
    generator: &mut Generator<'_>,
    grammar: &Grammar,
    old: &mut Arc<Sentence>,
    hints: &Hints,
) {
    let tree =
        generator.rng.one_in(TEXT_ODDS).then(|| with_known_text(generator, grammar, old, hints));
    let tree = tree.flatten().unwrap_or_else(|| {
        let mate = generator.mates.iter().rfind(|mate| std::ptr::eq(mate.grammar, grammar));
        let mate = mate.map_or(&*old, |mate| &mate.sentence);
        mutate_tree(grammar, &old.tree, &mate.tree, generator.rng)
    });
    let new = grammar.sentence(tree);
    if new.text.len() <= generator.table.max_len {
        *old = Arc::new(new);
    }
}

/// Puts in a text that the program has compared with a part of the sentence, or a word of the
/// dictionary. None if the grammar does not allow that.
fn with_known_text(
    generator: &mut Generator<'_>,
    grammar: &Grammar,
    old: &Sentence,
    hints: &Hints,
) -> Option<Tree> {
    let decimal = |number: i64| number.to_string().into_bytes();
    let bytes = |all: &[i64]| all.iter().map(|&byte| byte as u8).collect();
    let (found, wanted) =
        match choose_hint(generator, hints).filter(|_| !generator.rng.one_in(WORD_ODDS)) {
            Some(Hint::Strings(found, wanted)) => (Some(utf8(found)), utf8(wanted)),
            Some(Hint::Arrays(found, wanted)) => (Some(bytes(found)), bytes(wanted)),
            Some(Hint::Numbers(Pair::Integers(found, wanted))) => {
                (Some(decimal(found)), decimal(wanted.wrapping_add(generator.rng.wobble())))
            }
            _ => (None, utf8(&generator.word())),
        };
    generator.bytes_parsed += wanted.len() + 1;
    replace_text(grammar, old, found.as_deref(), &wanted, generator.rng)
}
