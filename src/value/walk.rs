//! Visits the values inside an input.

use super::model::{Input, Value};
use super::schema::{Kind, Menu, Schema};
use crate::java::Primitive;

/// Visits each value before those inside it, with how deep in its operand it lies.
pub fn values(menu: &Menu, input: &mut Input, mut visit: impl FnMut(&Schema, &mut Value, usize)) {
    for call in &mut input.calls {
        for (schema, value) in menu.callables[call.callable].operands.iter().zip(&mut call.operands)
        {
            descend(schema, value, 0, &mut visit);
        }
    }
}

fn descend(
    schema: &Schema,
    value: &mut Value,
    depth: usize,
    visit: &mut impl FnMut(&Schema, &mut Value, usize),
) {
    visit(schema, value, depth);
    if let (Kind::Array(element), Value::Items(items)) = (&schema.kind, value) {
        for item in items {
            descend(element, item, depth + 1, visit);
        }
    }
}

/// Visits each number, boolean and character.
pub fn scalars(menu: &Menu, input: &mut Input, mut visit: impl FnMut(Primitive, &mut i64)) {
    values(menu, input, |schema, value, _| match (schema.primitive(), value) {
        (Some(primitive), Value::Scalar(scalar)) => visit(primitive, scalar),
        (Some(primitive), Value::Scalars(all)) => {
            for scalar in all {
                visit(primitive, scalar);
            }
        }
        _ => {}
    });
}
