//! Has javac and ASM turn the program into the classes that workers run.
//!
//! Each reply of the compiler depends only on its request and on the files named there, so any reply
//! can be cached.

pub mod build;
mod builder;
pub mod callables;
pub mod compiler;
mod equip;
pub mod guards;
pub mod instrument;
pub mod javac_options;
pub mod messages;
pub mod mutants;
pub mod rejection;
mod seeds;
pub mod versions;
