//! Makes inputs and values from nothing. Mutations draw their new material from here too.
//!
//! Invariant: a value that needs an object is first left unbound, and [`bind()`] then adds the
//! calls that make one. So nothing else has to know how objects are built.

mod bind;
pub mod bytes;
pub mod constants;
mod debut;
pub mod learnt;
mod scalars;

pub use bind::{bind, simplest_input};
pub use constants::Dictionary;

use super::model::scalar::{from_float, from_integer};
use super::model::{Call, CallTable, Input, Kind, Pool, Schema, SentenceAt, UNBOUND, Value};
use crate::java::Primitive;
use crate::random::Draw;
use fastrand::Rng;

/// The longest string or array that is made while nothing asks for a longer one.
pub const SHORT: usize = 6;

/// The same inside an element that is added to an array.
pub const SHORT_ELEMENT: usize = 3;

/// How many subjects a new input calls, where calls can affect each other.
const SUBJECTS: [usize; 4] = [1, 1, 2, 4];

/// One value in this many is null, where it may be.
const NULL_ODDS: usize = 5;

/// One operand in this many takes the result of a call though it has other values: if some call can
/// make a new object for it, and if it can only reuse one.
const NEW_RESULT_ODDS: usize = 2;
const OLD_RESULT_ODDS: usize = 8;

/// One string in this many is a word of the dictionary, and one word in this many is a number.
const WORD_ODDS: usize = 4;
const NUMBER_ODDS: usize = 6;

/// One added call in this many changes static state, where some method can.
const STATIC_HELPER_ODDS: usize = 4;

/// One argument in this many of an added call is copied from another call.
const COPIED_ARGUMENT_ODDS: usize = 4;

/// One change in this many goes straight to the last call, which most often made its input new.
const LAST_CALL_ODDS: usize = 3;

/// The most items that one change adds to an array of arrays or strings, each of which may be long.
const MOST_NEW_ITEMS: usize = 128;

/// The source of new values and calls for one unit.
pub struct Generator<'a> {
    pub(super) table: &'a CallTable,
    pub(super) dictionary: &'a Dictionary,
    pub learnt: &'a learnt::Learnt,
    /// One new object in this many is one that a kept input has built.
    stock_odds: usize,
    /// Chooses positions and amounts.
    pub rng: &'a mut Rng,
    /// Chooses among kinds of change: see [`Self::follow_plan`].
    pub(super) plan: Rng,
    /// How long a string or an array may become by chance alone.
    pub(super) reach: usize,
    /// The same for the turns of a loop.
    pub(super) call_reach: usize,
    /// Whether a change may have left an operand unbound.
    pub(super) needs_binding: bool,
    /// The sentences that mutations take subtrees from.
    pub(super) mates: Vec<SentenceAt<'a>>,
    /// The work of parsing the texts that were put into sentences.
    pub bytes_parsed: usize,
}

impl<'a> Generator<'a> {
    pub fn new(
        table: &'a CallTable,
        dictionary: &'a Dictionary,
        rng: &'a mut Rng,
        reach: usize,
    ) -> Self {
        Self {
            table,
            dictionary,
            learnt: &learnt::NOTHING_LEARNT,
            stock_odds: learnt::USUAL_STOCK_ODDS,
            plan: rng.fork(),
            rng,
            reach: reach.min(table.max_len),
            call_reach: reach,
            needs_binding: false,
            mates: Vec::new(),
            bytes_parsed: 0,
        }
    }

    /// Inputs made after the same plan get the same kinds of change, at other positions and by
    /// other amounts. Most of a mutation's time goes to mispredicted branches, and this lets the
    /// processor predict them.
    pub fn follow_plan(&mut self, plan: u64) {
        self.plan.seed(plan);
    }

    /// Later mutations take subtrees from this input's sentences.
    pub fn mate_sentences_with(&mut self, mate: &Input) {
        self.mates = self.table.sentences(mate);
    }

    pub fn input(&mut self) -> Input {
        if self.table.takes_any_bytes() {
            return Input::of_bytes(&bytes::fresh_bytes(self));
        }
        let mut input = Input::default();
        let subjects = if self.table.is_chained { self.plan.one_of(&SUBJECTS) } else { 1 };
        for at in 0..subjects {
            self.add_subject(&mut input, at);
        }
        bind(self, &mut input);
        input
    }

    /// Inserts a call of a random subject, or now and then of a static helper.
    pub(super) fn add_subject(&mut self, input: &mut Input, at: usize) {
        let callable = self.rng.below(self.table.subjects);
        let helper = self
            .rng
            .pick(&self.table.static_helpers)
            .copied()
            .filter(|_| self.rng.one_in(STATIC_HELPER_ODDS));
        let call = self.call_like_others(helper.unwrap_or(callable), input);
        input.insert(at, call);
    }

    /// A new call. Some of its arguments are copied from other calls, so that `get` asks for a key
    /// that `put` has stored.
    pub(super) fn call_like_others(&mut self, callable: usize, input: &Input) -> Call {
        let mut call = self.call(callable);
        for operand in 0..call.operands.len() {
            if self.rng.one_in(COPIED_ARGUMENT_ODDS)
                && let Some(known) = self.peer(input, callable, operand)
            {
                call.operands[operand] = known;
            }
        }
        call
    }

    /// The value of a random operand in the input that has the same type as some callable's
    /// operand.
    pub(super) fn peer(&mut self, input: &Input, callable: usize, operand: usize) -> Option<Value> {
        let wanted = &self.table.callables[callable].operands[operand];
        let call = self.rng.pick(&input.calls)?;
        let schemas = &self.table.callables[call.callable].operands;
        let first = self.rng.below(schemas.len());
        let mut indices = (first..schemas.len()).chain(0..first);
        let found = indices.find(|&index| wanted.takes(&schemas[index], &call.operands[index]))?;
        Some(call.operands[found].clone())
    }

    /// Chooses the call to change.
    pub(super) fn call_index(&mut self, input: &Input) -> usize {
        if self.rng.one_in(LAST_CALL_ODDS) {
            input.calls.len() - 1
        } else {
            self.rng.below(input.calls.len())
        }
    }

    /// A call with random values. The objects that it needs are left unbound.
    pub(super) fn call(&mut self, callable: usize) -> Call {
        let schemas = &self.table.callables[callable].operands;
        Call::new(callable, schemas.iter().map(|schema| self.value(schema, SHORT)).collect())
    }

    /// A random value, whose strings and arrays have at most `longest` elements.
    pub(super) fn value(&mut self, schema: &Schema, longest: usize) -> Value {
        if schema.nullable && self.rng.one_in(NULL_ODDS) {
            return Value::Null;
        }
        let pool =
            schema.pool.filter(|_| self.table.is_chained).map(|pool| &self.table.pools[pool]);
        let odds =
            |pool: &Pool| if pool.producers.is_empty() { OLD_RESULT_ODDS } else { NEW_RESULT_ODDS };
        if schema.needs_call() || pool.is_some_and(|pool| self.rng.one_in(odds(pool))) {
            self.needs_binding = true;
            return Value::Result(UNBOUND);
        }
        self.written_value(schema, longest)
    }

    /// A random value that is neither null nor a result.
    pub(super) fn written_value(&mut self, schema: &Schema, longest: usize) -> Value {
        if let Some((least, most)) = schema.range.filter(|_| self.rng.bool()) {
            return Value::Scalar(self.rng.i64(least..=most));
        }
        if let Some(grammar) = &schema.grammar {
            return grammar.generate(self.rng, self.table.max_len).into();
        }
        if matches!(schema.kind, Kind::String)
            && let Some(text) = self.expected_text()
        {
            return Value::Scalars(text);
        }
        let length = self.rng.below(longest.min(self.table.max_len) + 1);
        match &schema.kind {
            Kind::Primitive(primitive) | Kind::Boxed(primitive) => {
                Value::Scalar(schema.clamp(self.scalar(*primitive)))
            }
            Kind::Enum(constants) => Value::Scalar(self.rng.below(constants.len()) as i64),
            Kind::String if self.rng.one_in(WORD_ODDS) => Value::Scalars(self.word()),
            Kind::String => Value::Scalars(self.scalars(Primitive::Char, length)),
            Kind::Packed(primitive) => Value::Scalars(self.scalars(*primitive, length)),
            // Inner arrays are shorter, or deep ones would be huge.
            Kind::Array(element) => {
                Value::Items((0..length).map(|_| self.value(element, longest * 2 / 3)).collect())
            }
            Kind::Object(recipes) => {
                let recipe = self.rng.below(recipes.len());
                let parts = recipes[recipe].parts.iter().map(|part| self.value(part, longest));
                Value::Made(recipe as u8, parts.collect())
            }
        }
    }

    /// Half of the arrays hold only digits, which keeps sums small and makes equal elements likely.
    fn scalars(&mut self, primitive: Primitive, length: usize) -> Vec<i64> {
        let are_digits = primitive != Primitive::Char && self.rng.one_in(2);
        let mut next = || {
            if are_digits {
                from_integer(self.rng.below(10) as i64, primitive)
            } else {
                self.scalar(primitive)
            }
        };
        (0..length).map(|_| next()).collect()
    }

    /// A string constant of the program's, or a number as text.
    pub(super) fn word(&mut self) -> Vec<i64> {
        let mut word: Vec<i64> = match self.rng.pick(&self.dictionary.strings) {
            Some(known) if !self.rng.one_in(NUMBER_ODDS) => {
                known.iter().map(|&unit| unit.into()).collect()
            }
            _ => {
                scalars::integer(self, Primitive::Long).to_string().bytes().map(i64::from).collect()
            }
        };
        word.truncate(self.table.max_len);
        word
    }

    pub fn scalar(&mut self, primitive: Primitive) -> i64 {
        match primitive {
            Primitive::Boolean => self.rng.below(2) as i64,
            Primitive::Char => scalars::character(self),
            Primitive::Float | Primitive::Double => {
                from_float(scalars::float(self, primitive), primitive)
            }
            _ => from_integer(scalars::integer(self, primitive), primitive),
        }
    }

    /// Cuts a string or an array off, or adds new elements to it.
    pub(super) fn resize(&mut self, schema: &Schema, value: &mut Value, length: usize) {
        match (&schema.kind, schema.primitive(), value) {
            (_, Some(primitive), Value::Scalars(scalars)) => {
                self.resize_scalars(scalars, primitive, length);
            }
            (Kind::Array(element), _, Value::Items(items)) => {
                self.resize_items(items, element, length);
            }
            _ => {}
        }
    }

    /// New elements repeat the last, count on from it, or are random. The first two ways keep a
    /// sorted array sorted.
    pub(super) fn resize_scalars(
        &mut self,
        scalars: &mut Vec<i64>,
        primitive: Primitive,
        length: usize,
    ) {
        let style = self.rng.below(3);
        while scalars.len() < length {
            scalars.push(match (scalars.last(), style) {
                (Some(&last), 0) => last,
                (Some(&last), 1) if !primitive.is_floating() => {
                    from_integer(last.wrapping_add(1), primitive)
                }
                (None, 0 | 1) => from_integer(self.rng.below(2) as i64, primitive),
                _ => self.scalar(primitive),
            });
        }
        scalars.truncate(length);
    }

    pub(super) fn resize_items(&mut self, items: &mut Vec<Value>, element: &Schema, length: usize) {
        let is_flat = matches!(element.kind, Kind::Boxed(_) | Kind::Enum(_));
        let is_small = |item: &Value| is_flat || item.length().is_none_or(|length| length <= 4);
        let length = if items.iter().all(is_small) {
            length
        } else {
            length.min(items.len() + MOST_NEW_ITEMS)
        };
        let repeats = self.rng.bool();
        while items.len() < length {
            let last = items.last().filter(|_| repeats).cloned();
            items.push(last.unwrap_or_else(|| self.value(element, SHORT_ELEMENT)));
        }
        items.truncate(length);
    }
}
