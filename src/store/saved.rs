//! Reads what earlier runs have saved, without changing anything.

use super::{SUMMARY_FILE, read_inputs};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Failing inputs come first, so that a finding keeps the input that it has.
const KINDS: [&str; 3] = ["crashes", "hangs", "queue"];

const FINDING_TAG: &str = ",finding:";

pub struct Saved {
    /// The folder above its `queue`, `crashes` or `hangs`, within the output folder.
    pub node: Option<PathBuf>,
    pub bytes: Vec<u8>,
    /// Whether it was saved for a finding.
    pub is_of_finding: bool,
}

/// Those of any unit and any fuzzer.
fn input_folders(root: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(root).min_depth(1).max_depth(3).sort_by_file_name().into_iter();
    let folders = entries.filter_entry(|entry| entry.file_type().is_dir()).filter_map(Result::ok);
    let folders: Vec<_> = folders.map(walkdir::DirEntry::into_path).collect();
    let of_kind = |kind| folders.iter().filter(move |folder| folder.ends_with(kind)).cloned();
    KINDS.into_iter().flat_map(of_kind).collect()
}

pub fn all_saved(root: &Path) -> Result<Vec<Saved>> {
    let mut saved = Vec::new();
    for folder in input_folders(root) {
        let node = folder.strip_prefix(root)?.parent();
        let files =
            read_inputs(&folder).with_context(|| format!("cannot read {}", folder.display()))?;
        // AFL explains its crashes in a file among them.
        let inputs = files.into_iter().filter(|(path, _)| !path.ends_with("README.txt"));
        saved.extend(inputs.map(|(path, bytes)| {
            let is_of_finding = path.to_string_lossy().contains(FINDING_TAG);
            Saved { node: node.map(Path::to_owned), bytes, is_of_finding }
        }));
    }
    Ok(saved)
}

/// Findings may share a file, which has only the first id in its name. The summary knows the rest.
pub fn saved_finding(root: &Path, id: &str) -> Option<PathBuf> {
    let in_summary = || {
        let summary: serde_json::Value =
            serde_json::from_slice(&fs::read(root.join(SUMMARY_FILE)).ok()?).ok()?;
        let finding = summary["findings"].as_array()?.iter().find(|finding| finding["id"] == id)?;
        Some(root.join(finding["input"].as_str()?))
    };
    let by_name = || {
        let (folders, tag) = (input_folders(root), format!("{FINDING_TAG}{id}"));
        let files = folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten();
        let paths = files.filter_map(|file| Some(file.ok()?.path()));
        paths.filter(|path| path.to_string_lossy().ends_with(&tag)).max()
    };
    in_summary().or_else(by_name)
}
