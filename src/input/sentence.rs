//! Operands that have a grammar. Their values are trees, which no change to strings or arrays
//! touches, so they stay in the grammar.

use super::call_table::CallTable;
use super::generate::Generator;
use super::hints::{Hint, Hints, Pair};
use super::model::{Input, Value};
use super::schema::{Kind, Schema};
use super::shrink::{Oracle, Shrinker};
use crate::grammar::{Grammar, Sentence, Tree};
use crate::java::Primitive;
use anyhow::Result;
use std::sync::Arc;

/// One change in this many brings in text from the program, which has to be parsed.
const TEXT_ODDS: usize = 48;

/// An operand that holds a sentence.
pub struct SentenceAt<'m> {
    pub call: usize,
    pub operand: usize,
    pub grammar: &'m Grammar,
    pub sentence: Arc<Sentence>,
}

impl SentenceAt<'_> {
    pub fn replaced(&self, input: &Input, sentence: Sentence) -> Input {
        let mut input = input.clone();
        input.calls[self.call].operands[self.operand] = sentence.into();
        input
    }
}

impl From<Sentence> for Value {
    fn from(sentence: Sentence) -> Self {
        Self::Sentence(Arc::new(sentence))
    }
}

impl Schema {
    pub fn can_have_grammar(&self) -> bool {
        matches!(self.kind, Kind::String | Kind::Packed(Primitive::Byte))
    }

    /// The characters or the bytes that the program gets.
    pub(super) fn spell(&self, text: &[u8]) -> Vec<i64> {
        match self.kind {
            Kind::String => String::from_utf8_lossy(text).encode_utf16().map(i64::from).collect(),
            _ => text.iter().map(|&byte| (byte as i8).into()).collect(),
        }
    }

    /// With a grammar, a text outside it stands for the smallest sentence.
    pub(super) fn value_of(&self, scalars: Vec<i64>) -> Value {
        let Some(grammar) = &self.grammar else { return Value::Scalars(scalars) };
        let text = match self.kind {
            Kind::String => utf8(&scalars),
            _ => scalars.iter().map(|&byte| byte as u8).collect(),
        };
        grammar.parse(&text).unwrap_or_else(|_| grammar.smallest()).into()
    }
}

fn utf8(units: &[i64]) -> Vec<u8> {
    let units: Vec<_> = units.iter().map(|&unit| unit as u16).collect();
    String::from_utf16_lossy(&units).into_bytes()
}

impl CallTable {
    /// Neither null nor an earlier result is known to be a sentence. Repairs and the solver would
    /// write plain text, so the callable loses its rules.
    pub fn give_grammar(&mut self, callable: usize, operand: usize, grammar: &Arc<Grammar>) {
        let schema = &mut Arc::make_mut(&mut self.callables[callable]).operands[operand];
        (schema.nullable, schema.place, schema.grammar) = (false, None, Some(Arc::clone(grammar)));
        self.has_grammar = true;
        self.rules.get_mut(callable).map(Option::take);
        if let Some(pairing) = self.pairing.as_mut().filter(|_| callable == 0) {
            pairing.given = None;
        }
    }

    /// Whether it is a driver's, without a grammar.
    pub fn takes_any_bytes(&self) -> bool {
        self.is_raw() && !self.has_grammar
    }

    pub fn sentences(&self, input: &Input) -> Vec<SentenceAt<'_>> {
        let mut found = Vec::new();
        for (index, call) in input.calls.iter().enumerate() {
            let operands = self.callables[call.callable].operands.iter().zip(&call.operands);
            for (operand, (schema, value)) in operands.enumerate() {
                if let (Some(grammar), Value::Sentence(sentence)) = (&schema.grammar, value) {
                    let sentence = Arc::clone(sentence);
                    found.push(SentenceAt { call: index, operand, grammar, sentence });
                }
            }
        }
        found
    }

    /// The input that a user's file holds: a saved one, or a text for an operand with a grammar.
    pub fn read_seed(&self, bytes: &[u8]) -> Option<Input> {
        let with_text = |subject: usize| {
            let input = self.simplest_input(subject);
            let mut spots = self.sentences(&input).into_iter().rev();
            spots.find_map(|spot| Some(spot.replaced(&input, spot.grammar.parse_file(bytes).ok()?)))
        };
        let subjects =
            if self.has_grammar && bytes.len() <= self.max_len { self.subjects } else { 0 };
        self.decode_exactly(bytes).or_else(|| (0..subjects).find_map(with_text))
    }
}

impl Generator<'_> {
    /// Later changes take subtrees from this input's sentences.
    pub fn mate_sentences_with(&mut self, mate: &Input) {
        self.mates = self.table.sentences(mate);
    }

    /// Tells whether the operand that chance has picked was a sentence.
    pub(super) fn change_any_sentence(&mut self, input: &mut Input, hints: &Hints) -> bool {
        let call = self.call_index(input);
        let call = &mut input.calls[call];
        let operand = self.below(call.operands.len());
        let schema = self.table.callables[call.callable].operands.get(operand);
        let schema = schema.filter(|schema| schema.grammar.is_some());
        schema.map(|schema| self.change_value(schema, &mut call.operands[operand], hints)).is_some()
    }

    pub(super) fn change_sentence(
        &mut self,
        grammar: &Grammar,
        old: &mut Arc<Sentence>,
        hints: &Hints,
    ) {
        let tree = self.one_in(TEXT_ODDS).then(|| self.with_known_text(grammar, old, hints));
        let tree = tree.flatten().unwrap_or_else(|| {
            let mate = self.mates.iter().rfind(|mate| std::ptr::eq(mate.grammar, grammar));
            grammar.mutate(&old.tree, &mate.map_or(&*old, |mate| &mate.sentence).tree, self.rng)
        });
        let new = grammar.sentence(tree);
        if new.text.len() <= self.table.max_len {
            *old = Arc::new(new);
        }
    }

    /// With what the program has compared a part of it to, or with a word of the dictionary.
    fn with_known_text(
        &mut self,
        grammar: &Grammar,
        old: &Sentence,
        hints: &Hints,
    ) -> Option<Tree> {
        let decimal = |number: i64| number.to_string().into_bytes();
        let bytes = |all: &[i64]| all.iter().map(|&byte| byte as u8).collect();
        let (found, wanted) = match self.hint(hints).filter(|_| !self.one_in(4)) {
            Some(Hint::Strings(found, wanted)) => (Some(utf8(found)), utf8(wanted)),
            Some(Hint::Arrays(found, wanted)) => (Some(bytes(found)), bytes(wanted)),
            Some(Hint::Numbers(Pair::Integers(found, wanted))) => {
                (Some(decimal(found)), decimal(wanted.wrapping_add(self.wobble())))
            }
            _ => (None, utf8(&self.word())),
        };
        self.bytes_parsed += wanted.len() + 1;
        grammar.replace_text(old, found.as_deref(), &wanted, self.rng)
    }
}

impl<O: Oracle> Shrinker<'_, O> {
    /// The function gives the trees to try, from some node on.
    pub(super) fn shrink_sentences(
        &mut self,
        candidates: for<'t> fn(&'t Grammar, &'t Tree, usize) -> Box<dyn Iterator<Item = Tree> + 't>,
    ) -> Result<()> {
        let (table, mut place, mut from) = (self.table, 0, 0);
        while let Some(spot) = table.sentences(&self.best).into_iter().nth(place) {
            let (best, old) = (self.best.clone(), &spot.sentence.tree);
            let inputs = candidates(spot.grammar, old, from).map(|tree| {
                let (new, mut input) = (Value::from(spot.grammar.sentence(tree)), best.clone());
                let old = &best.calls[spot.call].operands[spot.operand];
                // Both sides of a pair may have to keep one text.
                let calls =
                    if best.is_pair() { 0..best.calls.len() } else { spot.call..spot.call + 1 };
                for call in &mut input.calls[calls] {
                    let is_alike = call.callable == best.calls[spot.call].callable;
                    if is_alike && call.operands[spot.operand] == *old {
                        call.operands[spot.operand].clone_from(&new);
                    }
                }
                input
            });
            let has_shrunk = self.try_all(inputs)?;
            (place, from) = match table.sentences(&self.best).get(place).filter(|_| has_shrunk) {
                Some(new) => (place, old.first_difference(&new.sentence.tree)),
                None => (place + 1, 0),
            };
        }
        Ok(())
    }
}
