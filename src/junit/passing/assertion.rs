//! Writes the assertion that an expression has the value which it was seen to have. Each form
//! compiles, and means the same, in JUnit 4 and 5.

use crate::input::{literal, string_expression};
use crate::java::{Primitive, Shape, Type};
use crate::junit::trial::seen::Seen;

/// What the static type of an expression lets a test do with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    Void,
    Primitive,
    Array,
    /// A class of `java.util`.
    Utility,
    Other,
}

impl Declared {
    pub fn of(ty: &Type) -> Self {
        match ty.shape {
            Shape::Void => Self::Void,
            Shape::Primitive { .. } => Self::Primitive,
            _ => Self::of_reference(&ty.text),
        }
    }

    pub fn of_reference(text: &str) -> Self {
        if text.ends_with(']') {
            Self::Array
        } else if text.starts_with("java.util.") {
            Self::Utility
        } else {
            Self::Other
        }
    }
}

/// None if nothing can be asserted of the value but that it is not null.
pub fn assertion(
    java: &str,
    declared: Declared,
    seen: &Seen,
    variables: &[String],
) -> Option<String> {
    let before_dot = if java.starts_with('(') { format!("({java})") } else { java.to_owned() };
    let equals = |expected: &str, actual: &str| format!("assertEquals({expected}, {actual});");
    let by_size = || match declared {
        Declared::Array => Some(equals(&seen.size()?.to_string(), &format!("{before_dot}.length"))),
        Declared::Utility => {
            Some(equals(&seen.size()?.to_string(), &format!("{before_dot}.size()")))
        }
        _ => None,
    };
    // `equals` compares an array inside a collection by identity.
    let holds_array = || seen.items().iter().any(|item| item.any(&Seen::is_array));
    match seen {
        Seen::Thrown { class } => Some(format!("assertThrows({class}.class, () -> {java});")),
        _ if declared == Declared::Void => None,
        Seen::Null => Some(format!("assertNull({java});")),
        Seen::Named { .. } => Some(format!("assertSame({}, {java});", seen.to_java(variables)?)),
        Seen::Scalar { primitive, bits } if declared == Declared::Primitive => {
            Some(of_primitive(java, *primitive, *bits))
        }
        Seen::Scalar { primitive, .. } => {
            let boxed = format!("{}.valueOf({})", primitive.box_name(), seen.to_java(&[])?);
            Some(equals(&boxed, java))
        }
        Seen::Printed { units, .. } if seen.to_java(&[]).is_none() => {
            Some(equals(&string_expression(units), &format!("{before_dot}.toString()")))
        }
        _ if seen.is_array() => of_array(java, declared, seen, variables).or_else(by_size),
        _ if holds_array() => by_size(),
        Seen::Queue { items } if declared == Declared::Utility && !items.is_empty() => {
            let expected = seen.spelling(variables).list(items);
            let copy = format!("new java.util.ArrayList<>({java})");
            expected.map(|list| equals(&list, &copy)).or_else(by_size)
        }
        _ if declared == Declared::Utility && seen.size() == Some(0) => {
            Some(format!("assertTrue({before_dot}.isEmpty());"))
        }
        _ => seen.to_java(variables).map(|expected| equals(&expected, java)).or_else(by_size),
    }
}

fn of_primitive(java: &str, primitive: Primitive, bits: i64) -> String {
    let expected = literal(bits, primitive);
    match primitive {
        Primitive::Boolean if bits == 0 => format!("assertFalse({java});"),
        Primitive::Boolean => format!("assertTrue({java});"),
        // With a delta, even of 0, negative zero would equal zero.
        Primitive::Float | Primitive::Double if bits == i64::MIN => {
            let class = primitive.box_name();
            format!("assertEquals({class}.valueOf({expected}), {class}.valueOf({java}));")
        }
        _ => format!("assertEquals({expected}, {java}{});", no_delta(primitive)),
    }
}

fn of_array(java: &str, declared: Declared, seen: &Seen, variables: &[String]) -> Option<String> {
    let (ty, delta) = match seen {
        Seen::Packed { primitive, .. } => (primitive.name(), no_delta(*primitive)),
        _ => ("Object", ""),
    };
    let cast = if declared == Declared::Array { String::new() } else { format!("({ty}[]) ") };
    Some(format!("assertArrayEquals({}, {cast}{java}{delta});", seen.to_java(variables)?))
}

/// JUnit 4 compares floating numbers only with a delta.
fn no_delta(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::Float => ", 0.0f",
        Primitive::Double => ", 0.0",
        _ => "",
    }
}
