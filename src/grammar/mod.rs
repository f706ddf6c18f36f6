//! Context-free grammars for text inputs, and the patterns that narrow them.
//!
//! Invariant: every [`Tree`] that is generated, mutated, shrunk or parsed here is a derivation in
//! its [`Grammar`]. So a text is parsed only when it comes from outside, such as a seed. A pattern
//! is compiled into a new grammar, and needs no other support. Where the grammar has [`scopes`], each
//! tree that is made here also goes through [`bind`]. A parsed one stays as it is.

mod bind;
mod expression;
mod file;
mod generate;
mod layout;
pub mod mutate;
mod parse;
mod pattern;
mod rules;
mod scopes;
pub mod shrink;
mod specialize;
mod tree;

pub use expression::Expression;
pub use parse::Rejection;
pub use pattern::Pattern;
pub use rules::Grammar;
pub use tree::{Sentence, Tree};

#[cfg(test)]
mod tests;
