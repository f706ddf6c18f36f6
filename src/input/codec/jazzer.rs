//! Reads the files that Jazzer keeps for a fuzz test with typed parameters. They hold the arguments
//! in turn, as Java's `DataOutputStream` writes them.

use crate::input::model::scalar::{from_float, from_integer};
use crate::input::model::{Call, CallTable, Input, Kind, Schema, Value, units};
use crate::java::Primitive;

/// Jazzer cuts a length to this, unless an annotation allows more.
const USUAL_LONGEST: usize = 1000;

/// None if a parameter is no primitive, box, `String` or `byte[]`, or a value is too long.
pub fn read(table: &CallTable, mut bytes: &[u8]) -> Option<Input> {
    let test = &table.callables[0];
    let (receiver, parameters) = test.operands.split_at(test.form.has_receiver().into());
    let mut operands: Vec<_> = receiver.iter().map(Value::simplest).collect();
    for (index, schema) in parameters.iter().enumerate() {
        let is_last = index + 1 == parameters.len();
        operands.push(read_value(schema, &mut bytes, is_last, table.max_len)?);
    }
    Some(Input { calls: vec![Call::new(0, operands)] })
}

fn read_value(schema: &Schema, bytes: &mut &[u8], is_last: bool, max_len: usize) -> Option<Value> {
    let primitive = schema.primitive().filter(|_| schema.grammar.is_none())?;
    if matches!(schema.kind, Kind::Packed(other) if other != Primitive::Byte) {
        return None;
    } else if schema.nullable && take(bytes, 1) == [0] {
        return Some(Value::Null);
    } else if !schema.can_have_grammar() {
        return Some(Value::Scalar(read_scalar(primitive, bytes)));
    }
    // The last argument needs no length, unless a flag for null stands before it.
    let length = if is_last && !schema.nullable {
        bytes.len()
    } else {
        let written = read_scalar(Primitive::Int, bytes).max(0) as usize;
        written.min(bytes.len().max(USUAL_LONGEST))
    };
    let content = take(bytes, Some(length).filter(|&length| length <= max_len)?);
    Some(Value::Scalars(match schema.kind {
        Kind::String => units(&String::from_utf8_lossy(&content)),
        _ => schema.spell(&content),
    }))
}

fn read_scalar(primitive: Primitive, bytes: &mut &[u8]) -> i64 {
    let bits = take(bytes, primitive.bytes()).iter().fold(0, |sum, &it| sum << 8 | u64::from(it));
    match primitive {
        Primitive::Boolean => (bits != 0).into(),
        Primitive::Float => from_float(f32::from_bits(bits as u32).into(), primitive),
        Primitive::Double => from_float(f64::from_bits(bits), primitive),
        _ => from_integer(bits as i64, primitive),
    }
}

/// Missing bytes count as zero.
fn take(bytes: &mut &[u8], count: usize) -> Vec<u8> {
    let (taken, rest) = bytes.split_at(count.min(bytes.len()));
    *bytes = rest;
    let mut taken = taken.to_vec();
    taken.resize(count, 0);
    taken
}
