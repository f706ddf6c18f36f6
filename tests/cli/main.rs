//! Black-box tests of the binary, against real JVMs.

mod cases;
mod commands;
mod drivers;
mod errors;
mod examples;
mod output;
mod programs;
mod support;
mod terminal;
