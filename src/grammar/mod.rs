//! Context-free grammars for text inputs, and the patterns that narrow them.

mod expression;
mod file;
mod generate;
mod mutate;
mod parse;
mod pattern;
mod rules;
mod shrink;
mod specialize;
mod tree;

pub use expression::Expression;
pub use parse::Rejection;
pub use pattern::Pattern;
pub use rules::Grammar;
pub use tree::{Sentence, Tree};

#[cfg(test)]
mod tests;
