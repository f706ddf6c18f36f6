//! The forms that a program comes in, and the machines that it runs on.

mod changed;
mod configuration;
mod dependencies;
pub mod jars;
mod modules;
mod plugins;
mod projects;
mod surroundings;
