//! Primitive values. Each is held as an `i64`: a `float` or a `double` as the bits of an `f64`.

use crate::java::Primitive;

pub fn to_float(scalar: i64) -> f64 {
    f64::from_bits(scalar as u64)
}

/// Rounds as the type does. There is only one NaN, so that equal values have equal encodings.
pub fn from_float(value: f64, primitive: Primitive) -> i64 {
    let rounded = if primitive == Primitive::Float { f64::from(value as f32) } else { value };
    (if rounded.is_nan() { f64::NAN } else { rounded }).to_bits() as i64
}

/// Converts an integer as a Java cast does.
pub fn from_integer(value: i64, primitive: Primitive) -> i64 {
    match primitive {
        Primitive::Boolean => value & 1,
        Primitive::Byte => (value as i8).into(),
        Primitive::Short => (value as i16).into(),
        Primitive::Char => (value as u16).into(),
        Primitive::Int => (value as i32).into(),
        Primitive::Long => value,
        Primitive::Float | Primitive::Double => from_float(value as f64, primitive),
    }
}

/// The next value of a floating type, upward or downward.
pub fn neighbour(value: f64, primitive: Primitive, upward: bool) -> f64 {
    match (primitive, upward) {
        (Primitive::Float, true) => (value as f32).next_up().into(),
        (Primitive::Float, false) => (value as f32).next_down().into(),
        (_, true) => value.next_up(),
        (_, false) => value.next_down(),
    }
}

/// The numeric order of two scalars.
pub fn compare(a: i64, b: i64, primitive: Primitive) -> std::cmp::Ordering {
    if primitive.is_floating() { to_float(a).total_cmp(&to_float(b)) } else { a.cmp(&b) }
}
