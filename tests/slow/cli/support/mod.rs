//! What the tests share.

pub mod background;
pub mod browser;
pub mod jars;
pub mod junit_runner;
mod sandbox;
pub mod shown;

pub use sandbox::{Run, Sandbox, files_under, jdk_tool, repository, without_progress};
