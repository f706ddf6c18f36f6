//! Programs with known bugs give the right findings and notes.

mod checkers;
mod concolic;
mod examples;
pub mod grammars;
mod openjml;
mod plain_java;
mod programs;
mod record_patterns;
mod relations;
mod search;
mod solver;
mod validation;
mod verdicts;
