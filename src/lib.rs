//! A coverage-guided fuzzer for Java with JML contracts.
//!
//! The command line is the interface; see the README. `docs/architecture.md` is a map of the modules.

mod campaign;
mod child;
mod cli;
mod command;
mod contract;
mod debug_log;
mod error;
mod explain;
mod finding;
mod formula;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[cfg(test)]
mod generated;
mod grammar;
mod hash;
mod host;
mod input;
mod interrupt;
mod java;
mod junit;
mod jvm;
mod kelinci;
mod note;
mod observe;
mod openjml;
mod progress;
mod project;
mod random;
mod report;
mod search;
mod solver;
mod store;
mod suggest;
mod sync;
mod user_file;
mod worker;

pub use cli::main;
