//! Reads what earlier runs have saved, without changing anything.

use super::folder::input_paths;
use super::unit::{ASIDE, CRASHES, HANGS, QUEUE};
use crate::input::Input;
use crate::project::{Targets, Unit};
use crate::store::file::{LARGEST_FILE, may_be_input, read_json, read_start};
use crate::store::own::SUMMARY_FILE;
use crate::store::{Survey, check_format};
use anyhow::{Context, Result};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

/// Failing inputs come first, so that a finding keeps the input that it has.
pub const KINDS: [&str; 4] = [CRASHES, HANGS, QUEUE, ASIDE];

const FINDING_TAG: &str = ",finding:";

#[derive(Clone)]
pub struct SavedInput {
    /// The sync folder that holds the file, within the output folder. None for a file from elsewhere.
    pub unit: Option<PathBuf>,
    pub bytes: Vec<u8>,
    /// Whether the input was saved for a finding.
    pub is_of_finding: bool,
}

impl SavedInput {
    /// Decodes the input for the unit whose folder holds it, or else for any unit that it fits.
    pub fn decode<'t>(&self, targets: &'t Targets) -> Option<(&'t Unit, Input)> {
        self.decode_all(targets).into_iter().next()
    }

    /// Like [`Self::decode`]. Nothing in a file from elsewhere need tell which fuzz test it is for, so
    /// such a file is decoded for each.
    pub fn decode_all<'t>(&self, targets: &'t Targets) -> Vec<(&'t Unit, Input)> {
        let bytes = &self.bytes[..];
        let is_whole = |unit: &&Unit| !unit.table.is_driver() || bytes.len() <= unit.table.max_len;
        let units = || targets.every_unit().filter(is_whole);
        let mut owners = units().filter(|unit| self.unit.as_ref() == Some(&unit.folder));
        // The inputs of `--driver` lie at the root of the output folder, and fit nothing else.
        let is_of_driver = self.unit.as_ref().is_some_and(|it| it.as_os_str().is_empty());
        let mut others = units().filter(|_| !is_of_driver && !targets.has_driver());
        let known = owners
            .find_map(|unit| Some((unit, unit.table.codec().decode_exactly(bytes)?)))
            .or_else(|| others.find_map(|it| Some((it, it.table.codec().decode_calls(bytes)?))));
        if known.is_some() || self.unit.is_some() {
            return Vec::from_iter(known);
        }
        let fitting = units().filter_map(|unit| Some((unit, unit.table.codec().read_seed(bytes)?)));
        let is_wanted = |(index, (unit, _)): &(usize, (&Unit, Input))| {
            *index == 0 || unit.table.callables[0].is_fuzz_test()
        };
        fitting.enumerate().filter(is_wanted).map(|(_, found)| found).collect()
    }
}

/// The sync folder of a file that a unit has saved. None for any other file, a driver's included.
pub fn unit_of(root: &Path, file: &Path) -> Option<PathBuf> {
    let file = file.canonicalize().ok()?;
    let unit = file.strip_prefix(root.canonicalize().ok()?).ok()?.ancestors().nth(3)?;
    Some(unit.to_owned()).filter(|unit| !unit.as_os_str().is_empty())
}

/// `path` is relative to the output folder.
pub fn read_saved(root: &Path, path: &Path) -> io::Result<SavedInput> {
    Ok(SavedInput {
        unit: Some(path.ancestors().nth(3).unwrap_or(Path::new("")).to_owned()),
        bytes: read_start(&root.join(path), LARGEST_FILE)?,
        is_of_finding: path.to_string_lossy().contains(FINDING_TAG),
    })
}

/// The folders of inputs of every unit and every node, AFL's included.
pub fn input_folders(root: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(root).min_depth(1).max_depth(3).sort_by_file_name().into_iter();
    let folders = entries.filter_entry(|entry| entry.file_type().is_dir()).filter_map(Result::ok);
    let folders: Vec<_> = folders.map(walkdir::DirEntry::into_path).collect();
    let of_kind = |kind| folders.iter().filter(move |folder| folder.ends_with(kind)).cloned();
    KINDS.into_iter().flat_map(of_kind).collect()
}

/// Each saved input once, however many nodes have it.
pub fn all_saved(root: &Path) -> Result<Vec<SavedInput>> {
    check_format(root)?;
    let (mut saved, mut seen) = (Vec::new(), HashSet::new());
    for folder in input_folders(root) {
        let unreadable = || format!("cannot read {}", folder.display());
        for file in input_paths(&folder).with_context(unreadable)? {
            if may_be_input(&file) {
                let input = read_saved(root, file.strip_prefix(root)?).with_context(unreadable)?;
                let is_new = seen.insert((input.unit.clone(), input.bytes.clone()));
                saved.extend(is_new.then_some(input));
            }
        }
    }
    Ok(saved)
}

/// The file with a finding's input. Findings may share a file, which has only the first id in its
/// name, so the summary and the records are asked first.
pub fn saved_finding(root: &Path, id: &str) -> Option<PathBuf> {
    let in_summary = || {
        let summary: serde_json::Value = read_json(&root.join(SUMMARY_FILE.name)).ok()?;
        let lists = ["findings", "accepted"].into_iter().filter_map(|it| summary[it].as_array());
        let finding = lists.flatten().find(|finding| finding["id"] == id)?;
        Some(root.join(finding["input"].as_str()?))
    };
    let in_records = || {
        let survey = Survey::of(root).ok()?;
        survey
            .records()
            .iter()
            .find(|record| record.id == id)
            .map(|record| root.join(&record.input))
    };
    let by_name = || {
        let (folders, tag) = (input_folders(root), format!("{FINDING_TAG}{id}"));
        let files = folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten();
        let paths = files.filter_map(|file| Some(file.ok()?.path()));
        paths.filter(|path| path.to_string_lossy().ends_with(&tag)).max()
    };
    in_summary().or_else(in_records).or_else(by_name)
}
