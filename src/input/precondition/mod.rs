//! Steers inputs toward a precondition without running them, by evaluating its formula.
//!
//! Invariant: this only proposes. The formula may know less than the checker in the worker, which
//! has the last word on whether a call is valid.

pub mod evaluate;
mod repair;
mod rules;
#[cfg(test)]
mod tests;
mod wishes;

pub use repair::Repairer;
pub use rules::Rules;
pub use wishes::Wish;
