//! Inputs and their values. Types are kept apart, in a [`Schema`].
//!
//! `Clone` is written out so that `clone_from` reuses buffers: the search makes millions of copies
//! a second.

use super::schema::{Kind, Schema};
use crate::java::Primitive;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub calls: Vec<Call>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Call {
    /// An index into the unit's menu.
    pub callable: usize,
    pub operands: Vec<Value>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Value {
    Null,
    /// An integer, a character, 0 or 1, the index of an enum constant, or the bits of a double.
    Scalar(i64),
    /// A string, or an array of a primitive type.
    Scalars(Vec<i64>),
    Items(Vec<Value>),
    /// What an earlier call gave.
    Result(usize),
}

impl Value {
    /// The simplest value that is not null.
    pub fn simplest(schema: &Schema) -> Self {
        match schema.kind {
            Kind::Primitive(primitive) | Kind::Boxed(primitive) => {
                Self::Scalar(simplest_scalar(primitive))
            }
            Kind::Enum(_) => Self::Scalar(0),
            Kind::String | Kind::Packed(_) => Self::Scalars(Vec::new()),
            Kind::Array(_) => Self::Items(Vec::new()),
            Kind::Object => Self::Result(0),
        }
    }

    /// The length of a string or an array.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Scalars(scalars) => Some(scalars.len()),
            Self::Items(items) => Some(items.len()),
            _ => None,
        }
    }
}

pub fn simplest_scalar(primitive: Primitive) -> i64 {
    if primitive == Primitive::Char { b'a'.into() } else { 0 }
}

impl Input {
    /// For a driver.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let scalars = bytes.iter().map(|&byte| (byte as i8).into()).collect();
        Self { calls: vec![Call { callable: 0, operands: vec![Value::Scalars(scalars)] }] }
    }

    /// The bytes of a driver's input.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        let scalars = match self.calls.first().and_then(|call| call.operands.first()) {
            Some(Value::Scalars(scalars)) => &scalars[..],
            _ => &[],
        };
        scalars.iter().map(|&scalar| scalar as u8)
    }

    /// Only the calls with these indices. Those that need a dropped call must be dropped too.
    pub fn keeping(&self, kept: &[usize]) -> Self {
        let renumbered = |call: &Call| {
            let mut call = call.clone();
            for operand in &mut call.operands {
                if let Value::Result(earlier) = operand {
                    *earlier = kept.partition_point(|index| index < earlier);
                }
            }
            call
        };
        Self {
            calls: kept.iter().filter_map(|&index| self.calls.get(index)).map(renumbered).collect(),
        }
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
        Self { callable: self.callable, operands: self.operands.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.callable = source.callable;
        self.operands.clone_from(&source.operands);
    }
}

impl Clone for Value {
    fn clone(&self) -> Self {
        match self {
            Self::Null => Self::Null,
            Self::Scalar(scalar) => Self::Scalar(*scalar),
            Self::Scalars(scalars) => Self::Scalars(scalars.clone()),
            Self::Items(items) => Self::Items(items.clone()),
            Self::Result(call) => Self::Result(*call),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Scalar(own), Self::Scalar(other)) => *own = *other,
            (Self::Scalars(own), Self::Scalars(other)) => own.clone_from(other),
            (Self::Items(own), Self::Items(other)) => own.clone_from(other),
            (own, other) => *own = other.clone(),
        }
    }
}
