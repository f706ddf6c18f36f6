//! Inputs as sequences of calls with typed values: how they are encoded, made, changed, shrunk and
//! written as Java.

mod bytes;
mod codec;
mod dictionary;
mod generate;
mod havoc;
mod hints;
mod java_text;
mod model;
mod mutate;
mod scalar;
mod schema;
mod sequence;
mod shrink;
mod simplicity;
mod walk;

pub use dictionary::{Dictionary, parse_tokens};
pub use generate::Generator;
pub use hints::{Comparisons, Hints};
pub use java_text::Strings;
pub use model::Input;
pub use schema::{Callable, Form, Menu, Schema};
pub use shrink::{Oracle, shrink};
pub use simplicity::complexity;

#[cfg(test)]
mod tests;
