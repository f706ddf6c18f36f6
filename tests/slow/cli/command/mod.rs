//! What each command takes and prints.

mod accept;
mod commands;
mod errors;
mod junit;
mod replay;
pub mod report;
mod terminal;
mod tutorial;
