//! Writes the assertion that an expression has the value which it was seen to have. Each form
//! compiles, and means the same, in JUnit 4 and 5.

use super::expression::Expression;
use crate::input::{literal, string_expression};
use crate::java::Primitive;
use crate::junit::trial::seen::Seen;
use crate::junit::trial::sighting::View;

/// Asserts the whole value. None if a test cannot write that down.
pub fn of_value(actual: &Expression, seen: &Seen, variables: &[String]) -> Option<String> {
    let java = &actual.java;
    // `equals` compares an array inside a collection by identity.
    let holds_array = || seen.items().iter().any(|item| item.any(&Seen::is_array));
    match seen {
        Seen::Thrown { class } => Some(format!("assertThrows({class}.class, () -> {java});")),
        _ if actual.is_void() => None,
        Seen::Null => Some(format!("assertNull({java});")),
        Seen::Named { .. } => Some(format!("assertSame({}, {java});", seen.to_java(variables)?)),
        Seen::Scalar { primitive, bits } if actual.is_primitive() => {
            Some(of_primitive(java, *primitive, *bits))
        }
        Seen::Scalar { primitive, .. } => {
            let boxed = format!("{}.valueOf({})", primitive.box_name(), seen.to_java(&[])?);
            Some(equals(&boxed, java))
        }
        Seen::Printed { units, .. } if seen.to_java(&[]).is_none() => {
            Some(of_text(actual, seen, units))
        }
        _ if seen.is_array() => of_array(actual, seen, variables),
        _ if holds_array() => None,
        _ if actual.is_container() && seen.size() == Some(0) => {
            Some(format!("assertTrue({});", actual.dot("isEmpty()")))
        }
        Seen::Queue { items } => {
            let copy = actual.through(Some(View::Copied));
            Some(equals(&seen.spelling(variables).list(items)?, &copy.java))
        }
        _ => Some(equals(&seen.to_java(variables)?, java)),
    }
}

/// Asserts the result of `toString`.
pub fn of_text(actual: &Expression, seen: &Seen, units: &[u16]) -> String {
    let printed = if seen.is_array() {
        let cast = if actual.is_array() { "" } else { "(Object[]) " };
        format!("java.util.Arrays.deepToString({cast}{})", actual.java)
    } else {
        actual.dot("toString()")
    };
    equals(&string_expression(units), &printed)
}

/// Asserts the number of elements, for a content that cannot be written down.
pub fn of_size(actual: &Expression, seen: &Seen) -> Option<String> {
    let measure = match seen.is_array() {
        true if actual.is_array() => "length",
        false if actual.is_container() => "size()",
        _ => return None,
    };
    Some(equals(&seen.size()?.to_string(), &actual.dot(measure)))
}

/// The last resort, for a call that leaves nothing to see.
pub fn of_return(call: &str) -> String {
    format!("assertDoesNotThrow(() -> {call});")
}

fn equals(expected: &str, actual: &str) -> String {
    format!("assertEquals({expected}, {actual});")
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

fn of_array(actual: &Expression, seen: &Seen, variables: &[String]) -> Option<String> {
    let (ty, delta) = match seen {
        Seen::Packed { primitive, .. } => (primitive.name(), no_delta(*primitive)),
        _ => ("Object", ""),
    };
    let cast = if actual.is_array() { String::new() } else { format!("({ty}[]) ") };
    Some(format!("assertArrayEquals({}, {cast}{}{delta});", seen.to_java(variables)?, actual.java))
}

/// JUnit 4 compares floating numbers only with a delta.
fn no_delta(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::Float => ", 0.0f",
        Primitive::Double => ", 0.0",
        _ => "",
    }
}
