//! Black-box tests of the binary, against real JVMs.

mod campaign;
mod checking;
mod command;
mod project;
mod support;
