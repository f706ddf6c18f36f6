//! The assertion for a difference: that the call does what it did in the old version.

use crate::input::Invocation;
use crate::observe::{Aspect, Difference, Ending};

/// The statements that take the place of the last call. None if a test cannot write the old
/// outcome down. `result` is the type of the result, and a free name for it.
pub fn of(
    seen: &Difference,
    call: &Invocation,
    class: &str,
    (ty, result): (&str, &str),
) -> Option<Vec<String>> {
    let (java, [old, _]) = (&call.java, &seen.sides);
    let (statement, subject) = match (seen.aspect, old.ending) {
        (Aspect::Ending, Ending::Throws) => {
            return Some(vec![format!(
                "assertThrows({}.class, () -> {java});",
                old.whole.replace('$', ".")
            )]);
        }
        (Aspect::Ending, Ending::Returns) => {
            return Some(vec![format!("assertDoesNotThrow(() -> {java});")]);
        }
        (Aspect::Result, _) => (format!("{ty} {result} = {java};"), result),
        (Aspect::Operand, Ending::Returns) => {
            let operand = call.receiver.iter().chain(&call.arguments).nth(seen.operand)?;
            (format!("{java};"), operand.java.as_str())
        }
        (Aspect::Static, Ending::Returns) => (format!("{java};"), class),
        _ => return None,
    };
    let actual = format!("{subject}{}", seen.path);
    let is_int = (actual == result && ty == "int")
        || [".length", ".length()", ".size()"].iter().any(|it| actual.ends_with(it));
    let assertion = match (&*old.part, &*seen.sides[1].part) {
        ("null", _) => format!("assertNull({actual});"),
        ("true", "false") => format!("assertTrue({actual});"),
        ("false", "true") => format!("assertFalse({actual});"),
        (value, _) if old.is_literal && (value.starts_with('"') || is_int) => {
            format!("assertEquals({value}, {actual});")
        }
        // The casts choose the one overload that JUnit 4 and 5 both have for any type.
        (value, _) if old.is_literal => {
            format!("assertEquals((Object) ({value}), (Object) {actual});")
        }
        (_, "null") => format!("assertNotNull({actual});"),
        _ => return None,
    };
    Some(vec![statement, assertion])
}
