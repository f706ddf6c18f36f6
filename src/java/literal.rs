//! Java literals, in plain ASCII.

use super::Primitive;
use std::fmt::Write;

pub fn integer_literal(value: i64, ty: Primitive) -> String {
    match ty {
        Primitive::Char => char_literal(value as u16),
        Primitive::Long => format!("{value}L"),
        _ => value.to_string(),
    }
}

pub fn char_literal(unit: u16) -> String {
    quoted([unit], '\'')
}

pub fn string_literal(units: impl IntoIterator<Item = u16>) -> String {
    quoted(units, '"')
}

/// javac replaces a `\u` escape before it reads the literal, so line ends, quotes and the
/// backslash must never be written as one.
fn quoted(units: impl IntoIterator<Item = u16>, quote: char) -> String {
    let mut text = String::from(quote);
    for unit in units {
        match u8::try_from(unit).map(char::from) {
            Ok('\n') => text.push_str("\\n"),
            Ok('\r') => text.push_str("\\r"),
            Ok('\t') => text.push_str("\\t"),
            Ok(plain) if plain == quote || plain == '\\' => text.extend(['\\', plain]),
            Ok(plain @ ' '..='~') => text.push(plain),
            _ => write!(text, "\\u{unit:04x}").expect("a string takes any text"),
        }
    }
    text.push(quote);
    text
}
