//! The files that were not run, so that a note can say so.

use crate::java::Location;
use crate::note::{Note, NoteKind};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// It was in this node's queue, and is now beside it.
    SetAside,
    /// It was left where it is.
    Unusable,
}

/// For each folder and reason, the first file and the number of them.
#[derive(Default)]
pub struct PassedOver(BTreeMap<(PathBuf, Reason), (PathBuf, usize)>);

impl PassedOver {
    pub fn add(&mut self, file: &Path, reason: Reason) {
        let folder = file.parent().unwrap_or(file).to_owned();
        self.0.entry((folder, reason)).or_insert_with(|| (file.to_owned(), 0)).1 += 1;
    }

    pub fn notes(&self) -> Vec<Note> {
        let note = |(&(_, reason), (first, count)): (&(PathBuf, Reason), &(PathBuf, usize))| {
            let what = match reason {
                Reason::SetAside => {
                    "it no longer fits the sources, or is torn, and is set aside until it fits again"
                }
                Reason::Unusable => "it is torn or foreign, or does not fit these sources",
            };
            let others = match count - 1 {
                0 => String::new(),
                others => format!("; the same goes for {others} more in that folder"),
            };
            let location = Location { file: first.display().to_string(), line: None };
            Note::new(NoteKind::Skipped, Some(location), format!("{what}{others}"))
        };
        self.0.iter().map(note).collect()
    }
}
