//! Programs with known bugs give the right findings and notes.

mod checkers;
mod examples;
pub mod grammars;
mod openjml;
mod programs;
mod record_patterns;
mod relations;
mod search;
mod solver;
mod verdicts;
