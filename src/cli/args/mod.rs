//! The groups of arguments that several commands share, each with the code that interprets it.
//!
//! An option is defined once, for clap: its doc comment is its help text, and `jmlfuzz.toml` takes the
//! same names. So a change to such a comment is a change to `--help` and the man pages.

pub mod command;
pub mod earlier;
pub mod layers;
pub mod outcome;
pub mod patterns;
pub mod program;
pub mod sources;
