//! Inputs and their values. Types are kept apart, in a [`Schema`].
//!
//! `Clone` is written out so that `clone_from` reuses buffers: the search makes millions of copies
//! a second.

use super::schema::{Kind, Schema};
use crate::grammar::Sentence;
use crate::java::Primitive;
use std::sync::Arc;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub calls: Vec<Call>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Call {
    /// An index into the unit's table.
    pub callable: usize,
    pub operands: Vec<Value>,
    /// How often it is made in a row, if it stays valid and returns.
    pub times: usize,
    /// The operand that is one more each time.
    pub counter: Option<usize>,
    /// A class that catches what it was seen to throw. This is no part of the encoding.
    pub thrown: Option<Box<str>>,
    pub role: Role,
}

/// In a pair, the first side's set-up is followed by the second's, and then by the two calls.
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
    /// The same, where the operand has a grammar.
    Sentence(Arc<Sentence>),
    Items(Vec<Value>),
    /// The index of a recipe, and its parts.
    Made(u8, Vec<Value>),
    /// What an earlier call gave.
    Result(usize),
}

/// While an input is changed, stands for a call that is still to be chosen.
pub const UNBOUND: usize = usize::MAX;

impl Value {
    /// The simplest value. It is only null where the alternative takes a call.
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

pub fn simplest_scalar(primitive: Primitive) -> i64 {
    if primitive == Primitive::Char { b'a'.into() } else { 0 }
}

impl Call {
    pub fn new(callable: usize, operands: Vec<Value>) -> Self {
        Self { callable, operands, times: 1, counter: None, thrown: None, role: Role::Plain }
    }

    pub fn set_times(&mut self, times: usize) {
        self.times = times;
        self.counter = self.counter.filter(|_| times > 1);
    }

    /// Visits the earlier calls whose results it uses, in the order of their use.
    pub fn visit_uses(&self, mut visit: impl FnMut(usize)) {
        for operand in &self.operands {
            operand.visit_uses(&mut visit);
        }
    }

    pub fn renumber(&mut self, new_index: impl Fn(usize) -> usize) {
        self.operands.iter_mut().for_each(|operand| operand.renumber(&new_index));
    }
}

impl Input {
    /// For a driver.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let scalars = bytes.iter().map(|&byte| (byte as i8).into()).collect();
        Self::of_raw(Value::Scalars(scalars))
    }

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

    /// How many calls it makes, each repetition among them.
    pub fn total_calls(&self) -> usize {
        self.calls.iter().map(|call| call.times).sum()
    }

    /// How many places use the result of each call.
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

    /// The places that used its result are left unbound.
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

    /// Cuts it off after so many calls.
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
        Self { operands: self.operands.clone(), thrown: self.thrown.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.callable, self.times, self.counter) = (source.callable, source.times, source.counter);
        self.role = source.role;
        self.operands.clone_from(&source.operands);
        if self.thrown.is_some() || source.thrown.is_some() {
            self.thrown.clone_from(&source.thrown);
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
