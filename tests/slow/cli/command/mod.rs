//! What each command takes and prints.

mod accept;
mod commands;
mod diff;
mod each;
mod errors;
mod junit;
mod mutate;
mod replay;
pub mod report;
mod suggest;
mod terminal;
mod tutorial;
