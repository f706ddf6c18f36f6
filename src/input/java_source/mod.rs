//! Writes inputs as Java: as the statements that a finding shows, and as the script of a test.
//!
//! Invariant: the Java makes the same calls in the same order as the worker does, chooses the same
//! overloads, and passes objects that behave the same.

pub mod bulk;
pub mod expression;
pub mod names;
pub mod script;
mod statements;
mod stub;

use super::model::{CallTable, Input};
use script::{Operands, Script};

/// Whether a string argument is the interned object that a literal gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strings {
    Literals,
    Fresh,
}

/// Writes the inputs of one unit.
#[derive(Clone, Copy)]
pub struct Printer<'t> {
    pub table: &'t CallTable,
}

impl Printer<'_> {
    /// The lines of a method's body, with the JDK's classes by their simple names.
    pub fn to_java(self, input: &Input, strings: Strings) -> Vec<String> {
        statements::to_java(self.table, input, strings)
    }

    /// Whether it matters how strings are written.
    pub fn has_strings(self, input: &Input) -> bool {
        self.to_java(input, Strings::Literals) != self.to_java(input, Strings::Fresh)
    }

    pub fn to_script(self, input: &Input, strings: Strings, named: Operands) -> Script {
        script::to_script(self.table, input, strings, named)
    }
}

/// Lines of Java: an opening line, an indented body, and closing lines.
pub fn block(opening: &str, body: &[String], closing: &[&str]) -> Vec<String> {
    let indented = body.iter().map(|line| format!("    {line}").trim_end().to_owned());
    let closing = closing.iter().map(|&line| line.to_owned());
    std::iter::once(opening.to_owned()).chain(indented).chain(closing).collect()
}
