//! Tests of the repository itself. None starts a JVM.

mod links;
mod script;
mod structure;

use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Folders that builds, runs and git write to.
const NOT_SOURCES: [&str; 6] =
    [".git", "target", "java-agent/target", "bench/target", "fuzz/corpus", "fuzz/artifacts"];

/// The repository's files, relative to its root. Git is not asked, so an archive passes too.
fn files() -> Vec<PathBuf> {
    let relative = |entry: &DirEntry| entry.path().strip_prefix(repository()).unwrap().to_owned();
    let is_source = |entry: &DirEntry| {
        let path = relative(entry);
        !path.ends_with("fuzzer-out") && !NOT_SOURCES.iter().any(|folder| path == Path::new(folder))
    };
    let entries =
        WalkDir::new(repository()).sort_by_file_name().into_iter().filter_entry(is_source);
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files.map(|entry| relative(&entry)).collect()
}

fn files_ending_in(extension: &str) -> impl Iterator<Item = PathBuf> {
    files().into_iter().filter(move |file| file.extension().is_some_and(|own| own == extension))
}

fn read(file: impl AsRef<Path>) -> String {
    std::fs::read_to_string(repository().join(file)).unwrap()
}
