//! Visits the values inside an input.

use super::scalar::to_float;
use super::{Call, CallTable, Input, Kind, Schema, Value};
use crate::java::Primitive;

/// Visits each value before those inside it. The visitor also gets the number of arrays and
/// collections around the value. A value's *position* is its index in this order.
pub fn values(
    table: &CallTable,
    input: &mut Input,
    mut visit: impl FnMut(&Schema, &mut Value, usize),
) {
    for call in &mut input.calls {
        values_of(table, call, &mut visit);
    }
}

pub fn values_of(
    table: &CallTable,
    call: &mut Call,
    visit: &mut impl FnMut(&Schema, &mut Value, usize),
) {
    for (schema, value) in table.callables[call.callable].operands.iter().zip(&mut call.operands) {
        descend(schema, value, 0, visit);
    }
}

fn descend(
    schema: &Schema,
    value: &mut Value,
    depth: usize,
    visit: &mut impl FnMut(&Schema, &mut Value, usize),
) {
    visit(schema, value, depth);
    match (&schema.kind, value) {
        (Kind::Array(element), Value::Items(items)) => {
            for item in items {
                descend(element, item, depth + 1, visit);
            }
        }
        (Kind::Object(recipes), Value::Made(recipe, parts)) => {
            for (schema, part) in recipes[usize::from(*recipe)].parts.iter().zip(parts) {
                descend(schema, part, depth, visit);
            }
        }
        _ => {}
    }
}

/// Visits each number, boolean and character.
pub fn scalars(table: &CallTable, input: &mut Input, mut visit: impl FnMut(Primitive, &mut i64)) {
    values(table, input, |schema, value, _| match (schema.primitive(), value) {
        (Some(primitive), Value::Scalar(scalar)) => visit(primitive, scalar),
        (Some(primitive), Value::Scalars(all)) => {
            for scalar in all {
                visit(primitive, scalar);
            }
        }
        _ => {}
    });
}

/// Whether some number in an input is NaN or infinite.
pub fn non_finite_argument(table: &CallTable, input: &Input) -> bool {
    let mut is_found = false;
    scalars(table, &mut input.clone(), |primitive, scalar| {
        is_found |= primitive.is_floating() && !to_float(*scalar).is_finite();
    });
    is_found
}
