//! The findings of earlier runs that are still open.

use super::{CheckOptions, FindingState, Record, write_record};
use crate::error::setup_error;
use crate::store::inputs::{SavedInput, read_saved};
use crate::store::nodes::{NodeFolder, Survey};
use crate::store::output::unusable;
use anyhow::Result;
use std::path::Path;

/// An open finding, with what it takes to replay it.
#[derive(Clone)]
pub struct OpenFinding {
    pub record: Record,
    /// The failing input. None if its file has gone.
    pub saved: Option<SavedInput>,
    /// Whether the finding was made under the options that now decide what counts as a failure.
    pub has_same_checks: bool,
    /// Whether the finding belongs to the running node, which alone may change its record.
    pub is_own: bool,
}

impl OpenFinding {
    pub(super) fn read(root: &Path, record: Record, has_same_checks: bool) -> Self {
        let saved = read_saved(root, record.input.as_ref()).ok();
        Self { record, saved, has_same_checks, is_own: false }
    }

    /// The failing input of a command or a server. None if it has gone, or is longer than `max_len`.
    pub fn bytes(&self, max_len: usize) -> Option<&[u8]> {
        self.saved.as_ref().map(|saved| &*saved.bytes).filter(|bytes| bytes.len() <= max_len)
    }
}

/// The open findings of all nodes, for a command that runs under these options.
pub fn open_findings(root: &Path, checks: &CheckOptions) -> Result<Vec<OpenFinding>> {
    let survey = Survey::of(root)?;
    let open = survey.latest().into_iter().filter(|(_, record)| record.state.is_open());
    let earlier = open.map(|(node, record)| {
        let is_same = checks.are_those_of(record, &NodeFolder::new(root, &node.name));
        OpenFinding::read(root, record.clone(), is_same)
    });
    Ok(earlier.collect())
}

pub fn not_open(id: &str, root: &Path) -> anyhow::Error {
    let cause = format!("{id} is not the id of an open finding in {}", root.display());
    setup_error(cause, "`jmlfuzz status` lists them; -o names another folder")
}

/// Closes findings in each node that has them open. If any id is wrong, nothing is closed.
pub fn dismiss(root: &Path, ids: &[String]) -> Result<Vec<Record>> {
    let survey = Survey::of(root)?;
    let all =
        survey.nodes.iter().flat_map(|node| node.records.iter().map(move |each| (node, each)));
    let open: Vec<_> =
        all.filter(|(_, record)| record.state.is_open() && ids.contains(&record.id)).collect();
    if let Some(id) = ids.iter().find(|&id| open.iter().all(|(_, record)| record.id != *id)) {
        return Err(not_open(id, root));
    }
    let mut dismissed: Vec<Record> = Vec::new();
    for (node, record) in open {
        let record = record.in_state(FindingState::Dismissed);
        let written = write_record(&NodeFolder::new(root, &node.name), &record);
        written.map_err(|error| unusable(root, &error))?;
        if dismissed.iter().all(|known| known.id != record.id) {
            dismissed.push(record);
        }
    }
    Ok(dismissed)
}
