//! The one encoding of inputs, for batches and for files. `docs/output.md` describes it; the
//! agent's `CallCursor` and `Decoder` read it, and so does `decode.rs`.

use super::call_table::{CallTable, Form};
use super::model::{Call, Input, Role, Value};
use super::pairing::Pairing;
use super::scalar::to_float;
use super::schema::{Kind, Schema};
use crate::java::Primitive;

/// These stand in the place of a signature.
pub const HELD_VALUE: u32 = 0;
pub const REPEAT: u32 = 1;

/// A repetition of no times is a mark. This one stands before the set-up of a pair's second side.
/// Any other stands before the two calls, and names their clause.
pub const SECOND_SETUP: u32 = 0;

/// An array or an enum constant of the declared type.
const TAG_VALUE: u8 = 0;
pub const TAG_NULL: u8 = 1;
pub const TAG_RESULT: u8 = 2;
/// Only in a batch: bytes that the worker puts in a file, whose name becomes the argument.
const TAG_FILE: u8 = 3;
const TAG_NAMED: u8 = 4;
pub const TAG_MADE: u8 = 5;
const TAG_STRING: u8 = 6;
const TAG_FIRST_BOX: u8 = 8;

pub fn head(kind: &Kind) -> Vec<u8> {
    match kind {
        Kind::Primitive(_) | Kind::Object(_) => Vec::new(),
        Kind::Boxed(primitive) => vec![TAG_FIRST_BOX + *primitive as u8],
        Kind::String => vec![TAG_STRING],
        Kind::Enum(_) | Kind::Packed(_) | Kind::Array(_) => vec![TAG_VALUE],
    }
}

pub fn naming_head(runtime_name: &str) -> Vec<u8> {
    [&[TAG_NAMED], &(runtime_name.len() as u16).to_le_bytes()[..], runtime_name.as_bytes()].concat()
}

/// Where a scalar lies in an input, and in its encoding.
pub(super) struct Located {
    pub call: usize,
    /// Its operand, and its index in each array around it.
    pub path: Vec<usize>,
    pub offset: usize,
    pub primitive: Primitive,
}

impl CallTable {
    pub fn encode(&self, input: &Input, out: &mut Vec<u8>) {
        match &self.pairing {
            Some(pairing) if input.is_pair() => self.encode_pair(pairing, input, out),
            _ => self.encode_calls(&input.calls, out),
        }
    }

    fn encode_pair(&self, pairing: &Pairing, input: &Input, out: &mut Vec<u8>) {
        let is_trivial = pairing.is_free.contains(&true) && input.is_doubled();
        for calls in input.calls.chunk_by(|one, next| one.role == next.role) {
            let mark = match calls[0].role {
                Role::Plain => None,
                Role::SecondSetup => Some(SECOND_SETUP),
                Role::Compared => Some(2 * (pairing.clause as u32 + 1) + u32::from(is_trivial)),
            };
            if let Some(mark) = mark {
                out.extend(
                    REPEAT.to_le_bytes().into_iter().chain([0, 0]).chain(mark.to_le_bytes()),
                );
            }
            self.encode_calls(calls, out);
        }
    }

    #[inline]
    fn encode_calls(&self, calls: &[Call], out: &mut Vec<u8>) {
        for call in calls {
            let callable = &self.callables[call.callable];
            self.encode_head(call, out);
            let tag = out.len();
            for (schema, value) in callable.operands.iter().zip(&call.operands) {
                encode_value(schema, value, out);
            }
            if callable.form == Form::Driver {
                out[tag] = TAG_FILE;
            }
        }
    }

    #[inline]
    fn encode_head(&self, call: &Call, out: &mut Vec<u8>) {
        let callable = &self.callables[call.callable];
        if call.times > 1 {
            self.encode_repeat(call, out);
        } else if callable.form == Form::Holder {
            out.extend_from_slice(&HELD_VALUE.to_le_bytes());
        }
        out.extend_from_slice(&callable.signature.to_le_bytes());
    }

    fn encode_repeat(&self, call: &Call, out: &mut Vec<u8>) {
        out.extend_from_slice(&REPEAT.to_le_bytes());
        out.extend_from_slice(&(call.times as u16).to_le_bytes());
        let offset = call.counter.and_then(|operand| self.counter_offset(call, operand));
        out.extend_from_slice(&offset.unwrap_or(0).to_le_bytes());
    }

    /// Where the `int` of an operand lies, from the start of the signature. None if it has none.
    pub(super) fn counter_offset(&self, call: &Call, operand: usize) -> Option<u32> {
        let schemas = &self.callables[call.callable].operands;
        if !(schemas[operand].can_count() && matches!(call.operands[operand], Value::Scalar(_))) {
            return None;
        }
        let mut bytes = Vec::new();
        for (schema, value) in schemas.iter().zip(&call.operands).take(operand + 1) {
            encode_value(schema, value, &mut bytes);
        }
        // The signature before them is as long as the `int` at their end.
        Some(bytes.len() as u32)
    }

    /// The start of a driver's input in a batch, which its bytes follow.
    pub fn encode_raw_head(&self, length: usize, out: &mut Vec<u8>) {
        let callable = &self.callables[0];
        out.extend_from_slice(&callable.signature.to_le_bytes());
        out.push(if callable.form == Form::Driver { TAG_FILE } else { TAG_VALUE });
        out.extend_from_slice(&(length as u32).to_le_bytes());
    }

    /// The numbers, characters and booleans of an input, except those in a recipe.
    pub(super) fn locate_scalars(&self, input: &Input) -> Vec<Located> {
        let (mut bytes, mut located) = (Vec::new(), Vec::new());
        for (index, call) in input.calls.iter().enumerate() {
            self.encode_head(call, &mut bytes);
            let operands = self.callables[call.callable].operands.iter().zip(&call.operands);
            for (operand, (schema, value)) in operands.enumerate() {
                locate(schema, value, &mut bytes, &[operand], &mut |path, offset, primitive| {
                    located.push(Located { call: index, path, offset, primitive });
                });
            }
        }
        located
    }

    /// The content of an input's file. A driver's holds just its bytes.
    pub fn to_bytes(&self, input: &Input) -> Vec<u8> {
        if self.is_raw() {
            return input.bytes().collect();
        }
        let mut bytes = Vec::new();
        self.encode(input, &mut bytes);
        bytes
    }
}

/// Encodes a value, and visits its scalars with their paths and offsets.
fn locate(
    schema: &Schema,
    value: &Value,
    out: &mut Vec<u8>,
    path: &[usize],
    visit: &mut impl FnMut(Vec<usize>, usize, Primitive),
) {
    let inside = |index| [path, &[index]].concat();
    if let (Kind::Array(element), Value::Items(items)) = (&schema.kind, value) {
        encode_start(schema, items.len() as u32, out);
        for (index, item) in items.iter().enumerate() {
            locate(element, item, out, &inside(index), visit);
        }
        return;
    }
    encode_value(schema, value, out);
    let Some(primitive) = schema.primitive() else { return };
    let from_end = |count: usize| out.len() - count * primitive.bytes();
    match value {
        Value::Scalar(_) => visit(path.to_vec(), from_end(1), primitive),
        Value::Scalars(all) => {
            (0..all.len()).for_each(|at| visit(inside(at), from_end(all.len() - at), primitive));
        }
        _ => {}
    }
}

#[inline]
fn encode_value(schema: &Schema, value: &Value, out: &mut Vec<u8>) {
    match (&schema.kind, value) {
        (Kind::Primitive(primitive), Value::Scalar(scalar)) => {
            encode_scalars(*primitive, &[*scalar], out);
        }
        _ => encode_reference(schema, value, out),
    }
}

fn encode_reference(schema: &Schema, value: &Value, out: &mut Vec<u8>) {
    match (&schema.kind, value) {
        (Kind::Enum(constants), Value::Scalar(index)) => {
            encode_start(schema, constants[*index as usize].hash, out);
        }
        (Kind::Boxed(primitive), Value::Scalar(scalar)) => {
            out.push(schema.head[0]);
            encode_scalars(*primitive, &[schema.clamp(*scalar)], out);
        }
        (_, Value::Scalars(scalars)) => {
            encode_start(schema, scalars.len() as u32, out);
            encode_scalars(schema.primitive().unwrap_or(Primitive::Char), scalars, out);
        }
        (Kind::Packed(_), Value::Sentence(sentence)) => {
            encode_start(schema, sentence.text.len() as u32, out);
            out.extend_from_slice(&sentence.text);
        }
        (_, Value::Sentence(sentence)) => {
            encode_reference(schema, &Value::Scalars(schema.spell(&sentence.text)), out);
        }
        (Kind::Array(element), Value::Items(items)) => {
            encode_start(schema, items.len() as u32, out);
            for item in items {
                encode_reference(element, item, out);
            }
        }
        (Kind::Object(recipes), Value::Made(recipe, parts)) => {
            let recipe = &recipes[usize::from(*recipe)];
            if let Some(maker) = recipe.maker {
                out.extend_from_slice(&[TAG_MADE, maker as u8, parts.len() as u8]);
            }
            for (schema, part) in recipe.parts.iter().zip(parts) {
                encode_reference(schema, part, out);
            }
        }
        (_, Value::Result(call)) => {
            out.push(TAG_RESULT);
            out.extend_from_slice(&(*call as u16).to_le_bytes());
        }
        _ => out.push(TAG_NULL),
    }
}

fn encode_start(schema: &Schema, length_or_hash: u32, out: &mut Vec<u8>) {
    match schema.head[..] {
        [tag] => out.push(tag),
        _ => out.extend_from_slice(&schema.head),
    }
    out.extend_from_slice(&length_or_hash.to_le_bytes());
}

#[inline]
fn encode_scalars(primitive: Primitive, scalars: &[i64], out: &mut Vec<u8>) {
    match primitive {
        Primitive::Boolean | Primitive::Byte => append(scalars, out, |scalar| [scalar as u8]),
        Primitive::Short | Primitive::Char => {
            append(scalars, out, |scalar| (scalar as u16).to_le_bytes());
        }
        Primitive::Int => append(scalars, out, |scalar| (scalar as i32).to_le_bytes()),
        Primitive::Float => append(scalars, out, |scalar| (to_float(scalar) as f32).to_le_bytes()),
        Primitive::Long | Primitive::Double => append(scalars, out, i64::to_le_bytes),
    }
}

#[inline]
fn append<const SIZE: usize>(
    scalars: &[i64],
    out: &mut Vec<u8>,
    bytes: impl Fn(i64) -> [u8; SIZE],
) {
    for &scalar in scalars {
        out.extend_from_slice(&bytes(scalar));
    }
}
