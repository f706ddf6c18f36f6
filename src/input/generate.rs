//! Makes values from nothing.

use super::call_table::{CallTable, Place};
use super::dictionary::Dictionary;
use super::evaluate::Context;
use super::model::{Call, Input, UNBOUND, Value};
use super::scalar::{from_float, from_integer, neighbour};
use super::schema::{Kind, Schema};
use super::sentence::SentenceAt;
use crate::java::Primitive;
use fastrand::Rng;

/// Where sizes, indices and narrower types change their behaviour.
const NOTABLE_INTEGERS: [i64; 18] = [
    0,
    1,
    -1,
    2,
    10,
    100,
    127,
    -128,
    255,
    1000,
    32_767,
    -32_768,
    65_535,
    46_341,
    1 << 30,
    i32::MAX as i64,
    i32::MIN as i64,
    3_037_000_500,
];

const NOTABLE_FLOATS: [f64; 14] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    0.1,
    1e-9,
    1e9,
    1e16,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN_POSITIVE,
];

/// Letters of both cases, digits, separators, and what trips up case mapping and encodings.
const NOTABLE_CHARACTERS: &[u16] = &[
    0x61, 0x61, 0x62, 0x7a, 0x41, 0x5a, 0x30, 0x31, 0x39, 0x20, 0x20, 0x2d, 0x2e, 0x2c, 0x2f, 0x0a,
    0x09, 0x00, 0xdf, 0xe9, 0x130, 0x660, 0xd83d, 0xde00, 0xffff,
];

/// The longest sequence made while nothing asks for a longer one.
pub const SHORT: usize = 6;

/// Makes and changes the inputs of one unit.
pub struct Generator<'a> {
    pub(super) table: &'a CallTable,
    pub(super) dictionary: &'a Dictionary,
    pub rng: &'a mut Rng,
    /// How long a sequence may become by chance alone.
    pub(super) reach: usize,
    /// The same for the repetitions of a call.
    pub(super) call_reach: usize,
    /// Whether a change may have left a place without its result.
    pub(super) is_unsettled: bool,
    /// Kept for its buffer.
    pub(super) spots: Vec<(usize, usize, usize)>,
    /// Picks among kinds of change, where `rng` picks places and amounts.
    pub(super) kinds: Rng,
    pub(super) context: Context,
    /// The work of its repairs, in instances of quantifiers.
    pub turns_evaluated: usize,
    /// The same for the texts that it has put into sentences.
    pub bytes_parsed: usize,
    pub(super) mates: Vec<SentenceAt<'a>>,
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
            kinds: rng.fork(),
            rng,
            reach: reach.min(table.max_len),
            call_reach: reach,
            is_unsettled: false,
            spots: Vec::new(),
            context: Context::default(),
            turns_evaluated: 0,
            bytes_parsed: 0,
            mates: Vec::new(),
        }
    }

    /// Inputs made after the same plan get the same kinds of change. Most of a mutation's time
    /// goes to mispredicted branches, and this lets the processor predict them.
    pub fn follow_plan(&mut self, plan: u64) {
        self.kinds.seed(plan);
    }

    /// Like [`Self::below`], for a choice that the code then branches on.
    pub(super) fn kind(&mut self, kinds: usize) -> usize {
        scale(self.kinds.u32(..), kinds)
    }
    pub(super) fn below(&mut self, bound: usize) -> usize {
        scale(self.rng.u32(..), bound)
    }

    pub(super) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(super) fn pick<'t, T>(&mut self, choices: &'t [T]) -> Option<&'t T> {
        choices.get(self.below(choices.len()))
    }

    /// Mostly 0, else -1 or 1.
    pub(super) fn wobble(&mut self) -> i64 {
        [0, 0, -1, 1][self.below(4)]
    }

    pub fn input(&mut self) -> Input {
        if self.table.takes_any_bytes() {
            return Input::of_bytes(&self.fresh_bytes());
        }
        let mut input = Input::default();
        let subjects = if self.table.is_chained { [1, 1, 2, 4][self.kind(4)] } else { 1 };
        for at in 0..subjects {
            self.add_subject(&mut input, at);
        }
        self.bind(&mut input);
        input
    }

    /// The objects that it needs are left unbound.
    pub(super) fn call(&mut self, callable: usize) -> Call {
        let schemas = &self.table.callables[callable].operands;
        Call::new(callable, schemas.iter().map(|schema| self.value(schema, SHORT)).collect())
    }

    pub(super) fn value(&mut self, schema: &Schema, longest: usize) -> Value {
        if schema.nullable && self.one_in(5) {
            return Value::Null;
        }
        let place =
            schema.place.filter(|_| self.table.is_chained).map(|place| &self.table.places[place]);
        let odds = |place: &Place| if place.makers.is_empty() { 8 } else { 2 };
        if schema.needs_call() || place.is_some_and(|place| self.one_in(odds(place))) {
            self.is_unsettled = true;
            return Value::Result(UNBOUND);
        }
        self.written_value(schema, longest)
    }

    /// One that is neither null nor a result.
    pub(super) fn written_value(&mut self, schema: &Schema, longest: usize) -> Value {
        if let Some((least, most)) = schema.range.filter(|_| self.rng.bool()) {
            return Value::Scalar(self.rng.i64(least..=most));
        }
        if let Some(grammar) = &schema.grammar {
            return grammar.generate(self.rng, self.table.max_len).into();
        }
        let length = self.below(longest.min(self.table.max_len) + 1);
        match &schema.kind {
            Kind::Primitive(primitive) | Kind::Boxed(primitive) => {
                Value::Scalar(schema.clamp(self.scalar(*primitive)))
            }
            Kind::Enum(constants) => Value::Scalar(self.below(constants.len()) as i64),
            Kind::String if self.one_in(4) => Value::Scalars(self.word()),
            Kind::String => Value::Scalars(self.scalars(Primitive::Char, length)),
            Kind::Packed(primitive) => Value::Scalars(self.scalars(*primitive, length)),
            // Inner arrays are shorter, or deep ones would be huge.
            Kind::Array(element) => {
                Value::Items((0..length).map(|_| self.value(element, longest * 2 / 3)).collect())
            }
            Kind::Object(recipes) => {
                let recipe = self.below(recipes.len());
                let parts = recipes[recipe].parts.iter().map(|part| self.value(part, longest));
                Value::Made(recipe as u8, parts.collect())
            }
        }
    }

    fn scalars(&mut self, primitive: Primitive, length: usize) -> Vec<i64> {
        let is_tame = primitive != Primitive::Char && self.one_in(2);
        let mut next = || {
            if is_tame {
                from_integer(self.below(10) as i64, primitive)
            } else {
                self.scalar(primitive)
            }
        };
        (0..length).map(|_| next()).collect()
    }

    /// A string of the program's, or a number as text.
    pub(super) fn word(&mut self) -> Vec<i64> {
        let mut word: Vec<i64> = match self.pick(&self.dictionary.strings) {
            Some(known) if !self.one_in(6) => known.iter().map(|&unit| unit.into()).collect(),
            _ => self.integer(Primitive::Long).to_string().bytes().map(i64::from).collect(),
        };
        word.truncate(self.table.max_len);
        word
    }

    pub fn scalar(&mut self, primitive: Primitive) -> i64 {
        match primitive {
            Primitive::Boolean => self.below(2) as i64,
            Primitive::Char => self.character(),
            Primitive::Float | Primitive::Double => from_float(self.float(primitive), primitive),
            _ => from_integer(self.integer(primitive), primitive),
        }
    }

    fn integer(&mut self, primitive: Primitive) -> i64 {
        let (least, most) = primitive.range().unwrap_or((i64::MIN, i64::MAX));
        match self.kind(10) {
            0..=2 => self.below(20) as i64 - 3,
            3 => NOTABLE_INTEGERS[self.below(NOTABLE_INTEGERS.len())] + self.wobble(),
            4 => [least, least + 1, most - 1, most, most / 2, most / 2 + 1][self.below(6)],
            5 | 6 if !self.dictionary.integers.is_empty() => {
                let known = self.dictionary.integers[self.below(self.dictionary.integers.len())];
                known.wrapping_add(self.wobble())
            }
            _ => {
                // Every magnitude is equally likely.
                let bits = 1 + self.below(8 * primitive.bytes() - 1);
                let magnitude = (self.rng.u64(..) >> (64 - bits)) as i64;
                if self.one_in(4) { -magnitude } else { magnitude }
            }
        }
    }

    fn character(&mut self) -> i64 {
        let known = match self.kind(12) {
            0..=3 => self.pick(NOTABLE_CHARACTERS).map(|&unit| unit.into()),
            4 | 5 => self.pick(&self.dictionary.integers).copied(),
            6 => self
                .pick(&self.dictionary.strings)
                .and_then(|word| self.pick(word))
                .map(|&unit| unit.into()),
            7 if self.one_in(4) => Some(self.rng.u16(..).into()),
            _ => None,
        };
        from_integer(known.unwrap_or_else(|| 0x20 + self.below(0x5f) as i64), Primitive::Char)
    }

    fn float(&mut self, primitive: Primitive) -> f64 {
        match self.kind(8) {
            0 => NOTABLE_FLOATS[self.below(NOTABLE_FLOATS.len())],
            1 if primitive == Primitive::Float => f32::from_bits(self.rng.u32(..)).into(),
            1 => f64::from_bits(self.rng.u64(..)),
            2 | 3 if !self.dictionary.floats.is_empty() => {
                let known = self.dictionary.floats[self.below(self.dictionary.floats.len())];
                match self.wobble() {
                    0 => known,
                    side => neighbour(known, primitive, side > 0),
                }
            }
            4 => self.rng.f64(),
            5 => self.integer(Primitive::Int) as f64 / [2.0, 10.0, 100.0][self.below(3)],
            6 if self.one_in(4) => [f32::MAX, f32::MIN, f32::MIN_POSITIVE][self.below(3)].into(),
            _ => self.integer(Primitive::Long) as f64,
        }
    }
}

/// The bias of skipping rejection is far too small to matter here.
fn scale(random: u32, bound: usize) -> usize {
    ((u64::from(random) * bound as u64) >> 32) as usize
}
