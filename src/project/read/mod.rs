//! Finds what a program is made of: its sources, classes, libraries and modules.
//!
//! The user's files are only ever read here. Whatever is derived from them goes to a private folder.

pub mod class_files;
pub mod class_path;
pub mod encoding;
pub mod exported;
pub mod git;
pub mod inputs;
pub mod jml_annotations;
pub mod layout;
pub mod modules;
pub mod named_modules;
pub mod sources;
pub mod sources_jar;
pub mod specification;
mod test_sources;
