//! Reads and changes the variables of a path in the encoding of its input.

use super::Assignment;
use super::evaluate::reinterpret;
use super::graph::Variable;
use crate::input::{CallTable, Driver, Input, Value, from_integer};
use crate::java::Primitive;
use crate::worker::path::Sort;

/// What new elements are filled with. It is a letter, so that a text stays one.
const FILLER: u8 = b'a';

/// The value of a variable's bits, as they are encoded.
pub(super) fn from_bits(bits: u64, primitive: Primitive) -> i64 {
    match primitive {
        Primitive::Float => reinterpret(Sort::Float, bits as i64),
        Primitive::Double => reinterpret(Sort::Double, bits as i64),
        _ => from_integer(bits as i64, primitive),
    }
}

pub(super) fn read(variable: Variable, encoded: &[u8]) -> Option<i64> {
    let (primitive, mut bytes) = (variable.held_as(), [0; 8]);
    let held = encoded.get(variable.offset..)?.get(..primitive.bytes())?;
    bytes[..held.len()].copy_from_slice(held);
    Some(from_bits(u64::from_le_bytes(bytes), primitive))
}

/// The recorded input with new values. A new length adds or removes elements at the end.
pub fn patched(table: &CallTable, encoded: &[u8], assignment: &Assignment) -> Input {
    table.codec().decode(&patched_bytes(encoded, assignment, table.max_len))
}

pub(super) fn patched_bytes(encoded: &[u8], assignment: &Assignment, max_len: usize) -> Vec<u8> {
    let (mut bytes, mut assignment) = (encoded.to_vec(), assignment.clone());
    // From the end, so that a new length moves nothing that is still to be changed.
    assignment.sort_by_key(|(variable, _)| std::cmp::Reverse(variable.offset));
    for (variable, mut value) in assignment {
        let (primitive, old) = (variable.held_as(), read(variable, encoded).unwrap_or_default());
        let end = variable.offset + primitive.bytes();
        if variable.is_length {
            value = value.clamp(0, max_len as i64);
            let width = variable.primitive.bytes();
            let after = |length: i64| (end + width * length.max(0) as usize).min(encoded.len());
            let added =
                (old..value).flat_map(|_| u64::from(FILLER).to_le_bytes().into_iter().take(width));
            let gone = after(old.min(value))..after(old);
            bytes.splice(gone.start.min(bytes.len())..gone.end.min(bytes.len()), added);
        }
        let bits =
            if primitive == Primitive::Float { reinterpret(Sort::Int, value) } else { value };
        if let Some(place) = bytes.get_mut(variable.offset..end) {
            place.copy_from_slice(&bits.to_le_bytes()[..primitive.bytes()]);
        }
    }
    bytes
}

/// The input with more elements in each array and string. The corpus keeps inputs as short as it
/// can, and what is not there cannot be solved for.
pub fn padded(table: &CallTable, input: &Input, extra: usize) -> Input {
    let mut input = input.clone();
    for call in &mut input.calls {
        let callable = &table.callables[call.callable];
        for (schema, operand) in callable.operands.iter().zip(&mut call.operands) {
            if let (Value::Scalars(elements), Some(primitive)) = (operand, schema.primitive()) {
                let extra = extra.min(table.max_len.saturating_sub(elements.len()));
                elements.extend(vec![from_integer(FILLER.into(), primitive); extra]);
                // A provider takes its numbers from the end, where they must stay.
                if callable.form.driver() == Some(Driver::Provider) {
                    elements.rotate_right(extra);
                }
            }
        }
    }
    input
}
