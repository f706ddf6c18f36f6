//! The stored files that could not be used, so that a note can say so.

use crate::java::Location;
use crate::note::campaign::Unfit;
use crate::note::{CampaignNote, Note};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// For each folder and reason, the first file and the number of files.
#[derive(Default)]
pub struct PassedOver(BTreeMap<(PathBuf, Unfit), (PathBuf, usize)>);

impl PassedOver {
    pub fn add(&mut self, file: &Path, reason: Unfit) {
        let folder = file.parent().unwrap_or(file).to_owned();
        self.0.entry((folder, reason)).or_insert_with(|| (file.to_owned(), 0)).1 += 1;
    }

    pub fn notes(&self) -> Vec<Note> {
        let note = |(&(_, why), (first, count)): (&(PathBuf, Unfit), &(PathBuf, usize))| {
            let location = Location { file: first.display().to_string(), line: None };
            Note::new(CampaignNote::FileNotRun { why, others: count - 1 }, Some(location))
        };
        self.0.iter().map(note).collect()
    }
}
