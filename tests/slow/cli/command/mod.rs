//! What each command takes and prints.

mod commands;
mod errors;
mod junit;
mod replay;
pub mod report;
mod terminal;
mod tutorial;
