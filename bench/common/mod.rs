//! What several benchmarks use. Each benchmark is a crate of its own, and includes this folder.
//!
//! The benchmarks treat jmlfuzz as a user does: they start its binary and read what it writes.
#![allow(dead_code, reason = "no benchmark uses all of this")]

pub mod dataset;
pub mod jacoco;
pub mod jdk;
pub mod jmlfuzz;
pub mod maven;
pub mod options;
pub mod pool;
pub mod process;
pub mod tools;

use std::path::{Path, PathBuf};

/// Whether `cargo bench` started this program. `cargo test --all-targets` starts it too, with
/// arguments that are not meant for it, and it must then do nothing.
pub fn is_benchmarking() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}

/// Starts a Markdown table with a column of labels, and then right-aligned columns of figures.
pub fn print_header(titles: &[&str]) {
    println!("| {} |", titles.join(" | "));
    println!("|---|{}", "--:|".repeat(titles.len() - 1));
}

/// A path in this repository.
pub fn in_project(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// All files in a folder and its subfolders, sorted by name.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect()
}
