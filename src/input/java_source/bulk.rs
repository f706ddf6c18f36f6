//! Data that is too large for a literal. A class file allows 65,535 bytes for a string constant,
//! and as many for a method's code, of which each element of an array literal takes up to ten.

use crate::input::model::scalar::to_float;
use crate::java::{Primitive, string_literal};

/// A character takes up to three bytes in a constant.
const LONGEST_CONSTANT: usize = 65_535 / 3;
const MOST_WRITTEN_ELEMENTS: usize = 500;

/// A row this short takes no more code than the call that would parse it.
const SHORT_ROW: usize = 2;
const ELEMENTS_PER_LINE: usize = 16;

/// Decides how the arrays of one value, or one input, are written in a test.
#[derive(Clone, Copy)]
pub struct Bulk {
    /// In all its arrays of primitive types together.
    pub elements: usize,
}

impl Bulk {
    /// A call of the test's helper `array`, which parses text. None where a literal will do.
    pub fn array(self, primitive: Primitive, scalars: &[i64]) -> Option<String> {
        if self.elements <= MOST_WRITTEN_ELEMENTS || scalars.len() <= SHORT_ROW {
            return None;
        }
        let number = |&scalar: &i64| match primitive {
            Primitive::Float | Primitive::Double => {
                format!("{:?}", to_float(scalar)).replace("inf", "Infinity")
            }
            _ => scalar.to_string(),
        };
        // Each line is a constant that takes code too, so a huge array gets longer ones.
        let per_line = ELEMENTS_PER_LINE.max(self.elements / MOST_WRITTEN_ELEMENTS);
        let line = |line: &[i64]| line.iter().map(number).collect::<Vec<_>>().join(" ");
        let lines: Vec<_> = scalars.chunks(per_line).map(line).collect();
        Some(format!("array({}[].class, \"{}\")", primitive.name(), lines.join("\", \"")))
    }
}

/// A string literal, or several that are joined at run time. javac would fold a `+` of constants
/// into one that is too long.
pub fn string_expression(units: &[u16]) -> String {
    let literal = |units: &[u16]| string_literal(units.iter().copied());
    if units.len() <= LONGEST_CONSTANT {
        return literal(units);
    }
    let pieces: Vec<_> = units.chunks(LONGEST_CONSTANT).map(literal).collect();
    format!("String.join(\"\", {})", pieces.join(", "))
}
