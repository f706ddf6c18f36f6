//! Concolic solving: from the recorded path of one input to another input that takes one of its
//! decisions the other way.
//!
//! `graph` checks the recorded terms, and `slice` cuts out what one decision depends on. `smt` puts
//! that question to Z3, and `minimise` works on it numerically. `patch` makes an input of the answer.

mod evaluate;
mod graph;
mod minimise;
mod patch;
mod slice;
#[cfg(test)]
mod slow_tests;
mod smt;
#[cfg(test)]
mod tests;

pub use graph::Graph;
pub use minimise::minimise;
pub use patch::{padded, patched};
pub use slice::Question;
pub use smt::ask_z3;

use graph::Variable;

/// New values for some of the input's scalars and lengths.
pub type Assignment = Vec<(Variable, i64)>;
