//! Inputs as sequences of calls with typed values: how they are encoded, made, changed, shrunk and
//! written as Java.

mod bind;
mod bulk;
mod bytes;
mod call_table;
mod calls;
mod codec;
mod decode;
mod derive;
mod dictionary;
mod evaluate;
mod expression;
mod generate;
mod havoc;
mod hints;
mod java_names;
mod java_text;
mod maker;
mod model;
mod mutate;
mod pairing;
mod patch;
mod prune;
mod repair;
mod rules;
mod scalar;
mod schema;
mod script;
mod sentence;
mod sequence;
mod shrink;
mod shrink_calls;
mod shrink_pair;
mod simplicity;
mod vary;
mod walk;

pub use bulk::{Bulk, string_expression};
pub use call_table::{CallTable, Callable, FIRST_SIGNATURE, Form, Place};
pub use dictionary::{Dictionary, parse_tokens};
pub use expression::literal;
pub use generate::Generator;
pub use hints::{Comparisons, Gap, Hints, Pair};
pub use java_names::{Names, capitalised};
pub use java_text::{Strings, block};
pub use maker::Maker;
pub use model::{Input, Value};
pub use pairing::{Pairing, Sides};
pub use patch::{Family, Template};
pub use prune::Made;
pub use rules::Rules;
pub use scalar::{compare, from_float, from_integer};
pub use schema::{Constant, Kind, Recipe, Schema};
pub use script::{Invocation, Operand, Operands, Script, Step};
pub use sentence::SentenceAt;
pub use shrink::{Oracle, shrink};
pub use shrink_calls::trim;
pub use simplicity::{Complexity, complexity};
pub use vary::{Scale, vary, vary_bytes};

#[cfg(any(test, fuzzing))]
pub mod samples;
#[cfg(test)]
mod tests;
