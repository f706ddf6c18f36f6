//! An input and its values. The values carry no types: those are in the operand's [`Schema`].
//!
//! `Clone` is written by hand so that `clone_from` reuses buffers: the search makes millions of
//! copies a second.

use super::scalar::from_integer;
use super::{Kind, Schema};
use crate::grammar::Sentence;
use crate::java::Primitive;
use std::sync::Arc;

/// What one run executes: calls in order, each of which may use the results of earlier ones.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub calls: Vec<Call>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Call {
    /// An index into the callables of the unit's call table.
    pub callable: usize,
    /// The receiver, if there is one, and the arguments.
    pub operands: Vec<Value>,
    /// How often the call is made in a row. An invalid or throwing turn ends the loop.
    pub times: usize,
    /// The `int` operand that counts up with the turns, as in `list.add(5 + i)`.
    pub counter: Option<usize>,
    /// A class that catches what the call was seen to throw. It is not encoded.
    pub thrown: Option<Box<str>>,
    /// What the call was seen to take from its `FuzzedDataProvider`. It is not encoded either.
    pub consumed: Option<Arc<[super::Consumed]>>,
    pub role: Role,
}

/// A call's part in a pair, which has the first side's set-up (`Plain`), then the second side's,
/// and then the two compared calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    SecondSetup,
    Compared,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Value {
    Null,
    /// An integer, a character, 0 or 1, the index of an enum constant, or the bits of a double.
    Scalar(i64),
    /// A string, or an array of a primitive type.
    Scalars(Vec<i64>),
    /// A string or a `byte[]` whose operand has a grammar.
    Sentence(Arc<Sentence>),
    /// An array of references.
    Items(Vec<Value>),
    /// An object built without the program: the index of a recipe in the schema, and its parts.
    Made(u8, Vec<Value>),
    /// The result of the earlier call with this index.
    Result(usize),
}

/// In a [`Value::Result`], stands for a call that is still to be chosen. No input that runs holds
/// it.
pub const UNBOUND: usize = usize::MAX;

impl Value {
    /// The simplest value of a schema. It is null only where any other value would take a call.
    pub fn simplest(schema: &Schema) -> Self {
        match &schema.kind {
            Kind::Primitive(primitive) | Kind::Boxed(primitive) => {
                Self::Scalar(schema.clamp(simplest_scalar(*primitive)))
            }
            Kind::Enum(_) => Self::Scalar(0),
            Kind::String | Kind::Packed(_) => match &schema.grammar {
                Some(grammar) => grammar.smallest().into(),
                None => Self::Scalars(Vec::new()),
            },
            Kind::Array(_) => Self::Items(Vec::new()),
            Kind::Object(recipes) => match recipes.first() {
                Some(recipe) => Self::Made(0, recipe.parts.iter().map(Self::simplest).collect()),
                None if schema.nullable => Self::Null,
                None => Self::Result(UNBOUND),
            },
        }
    }

    pub fn scalar(&self) -> Option<i64> {
        if let Self::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    /// The length of a string or an array.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Scalars(scalars) => Some(scalars.len()),
            Self::Items(items) => Some(items.len()),
            _ => None,
        }
    }

    /// Whether this value, or one inside it, passes a test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || matches!(self, Self::Items(inner) | Self::Made(_, inner) if inner.iter().any(|value| value.any(test)))
    }

    /// Whether this value, or one inside it, is the result of a call.
    pub fn uses_a_result(&self) -> bool {
        self.any(&mut |value| matches!(value, Self::Result(_)))
    }

    /// Whether this value, or one inside it, still waits for a call to be chosen.
    pub fn has_unbound(&self) -> bool {
        self.any(&mut |value| matches!(value, Self::Result(UNBOUND)))
    }

    /// Visits the index of each call whose result this value uses.
    pub fn visit_uses(&self, visit: &mut impl FnMut(usize)) {
        self.any(&mut |value| {
            if let Self::Result(call) = value {
                visit(*call);
            }
            false
        });
    }

    fn renumber(&mut self, new_index: &impl Fn(usize) -> usize) {
        match self {
            Self::Result(call) if *call != UNBOUND => *call = new_index(*call),
            Self::Items(inner) | Self::Made(_, inner) => {
                for value in inner {
                    value.renumber(new_index);
                }
            }
            _ => {}
        }
    }
}

impl From<Sentence> for Value {
    fn from(sentence: Sentence) -> Self {
        Self::Sentence(Arc::new(sentence))
    }
}

pub fn simplest_scalar(primitive: Primitive) -> i64 {
    if primitive == Primitive::Char { b'a'.into() } else { 0 }
}

impl Call {
    pub fn new(callable: usize, operands: Vec<Value>) -> Self {
        let (counter, thrown, consumed) = (None, None, None);
        Self { callable, operands, times: 1, counter, thrown, consumed, role: Role::Plain }
    }

    pub fn set_times(&mut self, times: usize) {
        self.times = times;
        self.counter = self.counter.filter(|_| times > 1);
    }

    /// Leaves out the first turns of a loop whose operand `counter` counts up.
    pub fn skip_turns(&mut self, counter: usize, turns: i64) {
        if let Value::Scalar(first) = &mut self.operands[counter] {
            *first = from_integer(*first + turns, Primitive::Int);
        }
        self.set_times(self.times - turns as usize);
    }

    /// Visits the earlier calls whose results this call uses, in the order of their use.
    pub fn visit_uses(&self, mut visit: impl FnMut(usize)) {
        for operand in &self.operands {
            operand.visit_uses(&mut visit);
        }
    }

    /// Maps the index in each [`Value::Result`], after calls have moved.
    pub fn renumber(&mut self, new_index: impl Fn(usize) -> usize) {
        self.operands.iter_mut().for_each(|operand| operand.renumber(&new_index));
    }
}

impl Input {
    /// A driver's input.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let scalars = bytes.iter().map(|&byte| (byte as i8).into()).collect();
        Self::of_raw(Value::Scalars(scalars))
    }

    /// A driver's input, whose only operand is a `byte[]` or a sentence.
    pub fn of_raw(bytes: Value) -> Self {
        Self { calls: vec![Call::new(0, vec![bytes])] }
    }

    /// The bytes of a driver's input.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        let (scalars, text) = match self.calls.first().and_then(|call| call.operands.first()) {
            Some(Value::Scalars(scalars)) => (&scalars[..], &[][..]),
            Some(Value::Sentence(sentence)) => (&[][..], &sentence.text[..]),
            _ => Default::default(),
        };
        scalars.iter().map(|&scalar| scalar as u8).chain(text.iter().copied())
    }

    /// How many calls the input makes, counting each turn of a loop.
    pub fn total_calls(&self) -> usize {
        self.calls.iter().map(|call| call.times).sum()
    }

    /// For each call, how often its result is used.
    pub fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.calls.len()];
        for call in &self.calls {
            call.visit_uses(|earlier| uses[earlier] += 1);
        }
        uses
    }

    pub fn insert(&mut self, at: usize, call: Call) {
        for later in &mut self.calls[at..] {
            later.renumber(|index| index + usize::from(index >= at));
        }
        self.calls.insert(at, call);
    }

    /// Removes a call. The operands that used its result are left unbound.
    pub fn remove(&mut self, at: usize) -> Call {
        for later in &mut self.calls[at + 1..] {
            later.renumber(
                |index| if index == at { UNBOUND } else { index - usize::from(index > at) },
            );
        }
        self.calls.remove(at)
    }

    /// Adds the calls of another input of the same unit.
    pub fn append(&mut self, other: &Self) {
        let offset = self.calls.len();
        self.calls.extend_from_slice(&other.calls);
        for call in &mut self.calls[offset..] {
            call.renumber(|index| index + offset);
            call.role = Role::Plain;
        }
    }

    /// Makes the last turn of a loop a call of its own.
    pub fn split_off_last_turn(&mut self, index: usize) {
        let call = &mut self.calls[index];
        let mut end = call.clone();
        call.set_times(call.times - 1);
        call.thrown = None;
        match end.counter {
            Some(counter) => end.skip_turns(counter, call.times as i64),
            None => end.set_times(1),
        }
        self.insert(index + 1, end);
    }

    /// Cuts the input off after `most` calls, counting each turn of a loop.
    pub fn limit(&mut self, mut most: usize) {
        self.calls.retain_mut(|call| {
            call.set_times(call.times.min(most));
            most -= call.times;
            call.times > 0
        });
    }
}

impl Clone for Input {
    fn clone(&self) -> Self {
        Self { calls: self.calls.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.calls.clone_from(&source.calls);
    }
}

impl Clone for Call {
    fn clone(&self) -> Self {
        let (thrown, consumed) = (self.thrown.clone(), self.consumed.clone());
        Self { operands: self.operands.clone(), thrown, consumed, ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.callable, self.times, self.counter) = (source.callable, source.times, source.counter);
        self.role = source.role;
        self.operands.clone_from(&source.operands);
        if self.thrown.is_some() || source.thrown.is_some() {
            self.thrown.clone_from(&source.thrown);
        }
        if self.consumed.is_some() || source.consumed.is_some() {
            self.consumed.clone_from(&source.consumed);
        }
    }
}

impl Clone for Value {
    fn clone(&self) -> Self {
        match self {
            Self::Null => Self::Null,
            Self::Scalar(scalar) => Self::Scalar(*scalar),
            Self::Scalars(scalars) => Self::Scalars(scalars.clone()),
            Self::Sentence(sentence) => Self::Sentence(Arc::clone(sentence)),
            Self::Items(items) => Self::Items(items.clone()),
            Self::Made(recipe, parts) => Self::Made(*recipe, parts.clone()),
            Self::Result(call) => Self::Result(*call),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Scalar(own), Self::Scalar(other)) => *own = *other,
            (Self::Scalars(own), Self::Scalars(other)) => own.clone_from(other),
            (Self::Items(own), Self::Items(other)) => own.clone_from(other),
            (Self::Made(recipe, own), Self::Made(other_recipe, other)) => {
                *recipe = *other_recipe;
                own.clone_from(other);
            }
            (own, other) => *own = other.clone(),
        }
    }
}
