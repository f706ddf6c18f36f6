//! Black-box tests of the binary, against real JVMs.

mod browser;
mod cases;
mod commands;
mod configuration;
mod connect;
mod drivers;
mod errors;
mod examples;
mod guard;
mod jars;
mod junit;
mod junit_runner;
mod openjml;
mod output;
mod programs;
mod projects;
mod replay;
mod report;
mod shown;
mod support;
mod terminal;
