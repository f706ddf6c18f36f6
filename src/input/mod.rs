//! Inputs: sequences of calls with typed values.
//!
//! | Module | Job |
//! |---|---|
//! | [`model`] | What an input is, and what the inputs of a unit can call |
//! | [`jdk`] | The types of the JDK that an argument can have |
//! | [`driver`] | The kinds of entry point that take bytes |
//! | [`codec`] | Inputs as bytes, for workers and for files |
//! | [`generate`] | New inputs |
//! | [`language`] | The texts that a regular expression or a map's keys allow |
//! | [`mutate`] | Changed inputs |
//! | [`precondition`] | Inputs repaired to meet a precondition |
//! | [`mod@shrink`] | Simpler inputs that do the same |
//! | [`java_source`] | Inputs as Java |
//!
//! Invariant: every input that leaves this folder is *well-formed* for its [`CallTable`]. Each
//! value fits its schema and the limits, and each result comes from an earlier call that fits.
//! Nothing here runs the program: whoever does is behind an [`Oracle`].

mod codec;
mod dictionary_syntax;
mod driver;
mod generate;
mod java_source;
pub mod jdk;
mod language;
mod model;
pub mod mutate;
mod precondition;
#[cfg(any(test, fuzzing))]
pub mod samples;
mod shrink;
#[cfg(test)]
mod testing;

pub use dictionary_syntax::parse_tokens;
pub use driver::Driver;
pub use generate::Generator;
pub use generate::bytes::fresh_bytes;
pub use generate::constants::Dictionary;
pub use generate::learnt::Learnt;
pub use java_source::bulk::{Bulk, string_expression};
pub use java_source::expression::{NEW_FOLDER, literal};
pub use java_source::names::{Names, capitalised, is_made_up};
pub use java_source::script::{Invocation, Operand, Operands, Script, Step};
pub use java_source::{Strings, block};
pub use language::{Language, Source};
pub use model::scalar::{compare, from_float, from_integer, to_float};
pub use model::walk::non_finite_argument;
pub use model::{
    Answer, Call, CallTable, Callable, Constant, Consumed, FIRST_SIGNATURE, Fixture, Form, Hook,
    Input, Kind, LawMethod, Made, Pairing, Pool, Portion, Recipe, Schema, SentenceAt, Sides, Stub,
    StubMethod, Value, units,
};
pub use mutate::call_others_first;
pub use mutate::hints::{Comparisons, Expectation, Gap, Hints, Pair};
pub use mutate::patch::{Family, Template};
pub use mutate::walks::{Trail, Walker};
pub use precondition::{Repairer, Rules, Wish};
pub use shrink::bytes::trim_bytes;
pub use shrink::fill::fill;
pub use shrink::simplicity::{Complexity, complexity};
pub use shrink::vary::{Scale, vary, vary_bytes};
pub use shrink::{Oracle, shrink, trim};

/// An input means nothing without its call table, so each tool for inputs borrows the table.
impl CallTable {
    pub fn codec(&self) -> codec::Codec<'_> {
        codec::Codec { table: self }
    }

    pub fn printer(&self) -> java_source::Printer<'_> {
        java_source::Printer { table: self }
    }

    pub fn pruner(&self) -> model::Pruner<'_> {
        model::Pruner { table: self }
    }

    /// The simplest input that ends with a call of one callable, if that many calls are allowed.
    pub fn simplest_input(&self, callable: usize) -> Input {
        generate::simplest_input(self, callable)
    }
}
