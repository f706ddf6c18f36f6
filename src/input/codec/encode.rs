//! Writes calls and values as bytes.

use super::{HELD_VALUE, REPEAT, SECOND_SETUP, Tag};
use crate::input::model::scalar::to_float;
use crate::input::model::{Call, CallTable, Form, Input, Kind, Pairing, Role, Schema, Value};
use crate::java::Primitive;

/// Where a scalar lies in an input, and in the input's encoding.
pub struct Located {
    pub call: usize,
    /// The operand, and then the index in each array on the way to the scalar.
    pub path: Vec<usize>,
    pub offset: usize,
    pub primitive: Primitive,
}

pub fn encode_pair(table: &CallTable, pairing: &Pairing, input: &Input, out: &mut Vec<u8>) {
    let is_trivial = pairing.is_free.contains(&true) && input.is_doubled();
    for calls in input.calls.chunk_by(|one, next| one.role == next.role) {
        let mark = match calls[0].role {
            Role::Plain => None,
            Role::SecondSetup => Some(SECOND_SETUP),
            Role::Compared => Some(2 * (pairing.clause as u32 + 1) + u32::from(is_trivial)),
        };
        if let Some(mark) = mark {
            out.extend(REPEAT.to_le_bytes().into_iter().chain([0, 0]).chain(mark.to_le_bytes()));
        }
        encode_calls(table, calls, out);
    }
}

#[inline]
pub fn encode_calls(table: &CallTable, calls: &[Call], out: &mut Vec<u8>) {
    for call in calls {
        let callable = &table.callables[call.callable];
        encode_head(table, call, out);
        let tag = out.len();
        for (schema, value) in callable.operands.iter().zip(&call.operands) {
            encode_value(schema, value, out);
        }
        if let Some(driver) = callable.form.driver() {
            out[tag] = driver.tag() as u8;
        }
    }
}

#[inline]
fn encode_head(table: &CallTable, call: &Call, out: &mut Vec<u8>) {
    let callable = &table.callables[call.callable];
    if call.times > 1 {
        encode_repeat(table, call, out);
    } else if callable.form == Form::Holder {
        out.extend_from_slice(&HELD_VALUE.to_le_bytes());
    }
    out.extend_from_slice(&callable.signature.to_le_bytes());
}

fn encode_repeat(table: &CallTable, call: &Call, out: &mut Vec<u8>) {
    out.extend_from_slice(&REPEAT.to_le_bytes());
    out.extend_from_slice(&(call.times as u16).to_le_bytes());
    let offset = call.counter.and_then(|operand| counter_offset(table, call, operand));
    out.extend_from_slice(&offset.unwrap_or(0).to_le_bytes());
}

/// The offset of an `int` operand from the start of the call's signature. None for any other
/// operand, and for null.
pub fn counter_offset(table: &CallTable, call: &Call, operand: usize) -> Option<u32> {
    let schemas = &table.callables[call.callable].operands;
    if !(schemas[operand].can_count() && matches!(call.operands[operand], Value::Scalar(_))) {
        return None;
    }
    Some((end_of_operand(table, call, operand) - size_of::<i32>()) as u32)
}

/// Where an operand ends, from the start of the call's signature.
pub fn end_of_operand(table: &CallTable, call: &Call, operand: usize) -> usize {
    let callable = &table.callables[call.callable];
    let mut bytes = callable.signature.to_le_bytes().to_vec();
    for (schema, value) in callable.operands.iter().zip(&call.operands).take(operand + 1) {
        encode_value(schema, value, &mut bytes);
    }
    bytes.len()
}

/// Finds the numbers, characters and booleans of an input, except those in a recipe or with a range.
pub fn locate_scalars(table: &CallTable, input: &Input) -> Vec<Located> {
    let (mut bytes, mut located) = (Vec::new(), Vec::new());
    for (index, call) in input.calls.iter().enumerate() {
        encode_head(table, call, &mut bytes);
        let operands = table.callables[call.callable].operands.iter().zip(&call.operands);
        for (operand, (schema, value)) in operands.enumerate() {
            locate(schema, value, &mut bytes, &[operand], &mut |path, offset, primitive| {
                located.push(Located { call: index, path, offset, primitive });
            });
        }
    }
    located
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
    let Some(primitive) = schema.primitive().filter(|_| schema.range.is_none()) else { return };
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
            encode_scalars(*primitive, &[schema.clamp(*scalar)], out);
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
                out.extend_from_slice(&[Tag::Made as u8, maker as u8, parts.len() as u8]);
            }
            for (schema, part) in recipe.parts.iter().zip(parts) {
                encode_reference(schema, part, out);
            }
        }
        (_, Value::Result(call)) => {
            out.push(Tag::Result as u8);
            out.extend_from_slice(&(*call as u16).to_le_bytes());
        }
        _ => out.push(Tag::Null as u8),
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
