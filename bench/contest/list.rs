//! The contest's list of classes.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const IN_CHECKOUT: &str = "infrastructure/benchmarks_9th/conf/benchmarks.list";

/// The classes from Guava, in a checkout of JUGE or in its file `benchmarks.list`. An entry there
/// has the form `GUAVA-108= { ... classes=( NAME ) ... }`.
pub fn classes_of_guava(path: &Path) -> Result<Vec<String>> {
    let file = if path.is_dir() { path.join(IN_CHECKOUT) } else { path.to_owned() };
    let text =
        fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let entries = text.split('}').filter(|entry| entry.trim_start().starts_with("GUAVA-"));
    let lists = entries.filter_map(|entry| entry.split_once("classes=(")?.1.split_once(')'));
    let names = lists.flat_map(|(names, _)| names.split_whitespace());
    let names: Vec<_> = names.map(str::to_owned).collect();
    ensure!(!names.is_empty(), "{} lists no class of Guava; give {IN_CHECKOUT}", file.display());
    Ok(names)
}
