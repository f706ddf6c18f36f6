//! The findings of earlier runs that are still open.

use super::node::NodeFolder;
use super::records::{Fate, Record};
use super::saved::{Saved, read_saved};
use super::{Store, Survey, unusable};
use crate::error::setup_error;
use crate::sync::lock;
use anyhow::Result;
use std::path::Path;

/// An open finding, with what it takes to replay it.
#[derive(Clone)]
pub struct Earlier {
    pub record: Record,
    /// None if the file has gone.
    pub saved: Option<Saved>,
    /// Whether it was found under the options that now decide what counts as a failure.
    pub has_same_checks: bool,
    /// Whether it belongs to the running node, which alone may change its record.
    pub is_own: bool,
}

impl Earlier {
    fn read(root: &Path, record: Record, has_same_checks: bool, is_own: bool) -> Self {
        let saved = read_saved(root, record.input.as_ref()).ok();
        Self { record, saved, has_same_checks, is_own }
    }
}

impl Store {
    /// Those of this node.
    pub fn open_findings(&self) -> Vec<Earlier> {
        let records = self.node.records(&mut lock(&self.passed_over)).into_iter();
        let read = |record: Record| {
            let is_same = self.checks.as_ref() == Some(&record.checks);
            Earlier::read(&self.root, record, is_same, true)
        };
        records.filter(|record| record.state.is_open()).map(read).collect()
    }
}

/// Those of all nodes, for a command that runs under some checks.
pub fn open_findings(root: &Path, checks: &str) -> Result<Vec<Earlier>> {
    let survey = Survey::of(root)?;
    let open = survey.latest().into_iter().filter(|(_, record)| record.state.is_open());
    let earlier = open.map(|(node, record)| {
        let is_same = NodeFolder::new(root, &node.name).has_checks(record, checks);
        Earlier::read(root, record.clone(), is_same, false)
    });
    Ok(earlier.collect())
}

/// Closes findings in each node that has them open, or none if any id is wrong.
pub fn dismiss(root: &Path, ids: &[String]) -> Result<Vec<Record>> {
    let survey = Survey::of(root)?;
    let all =
        survey.nodes.iter().flat_map(|node| node.records.iter().map(move |each| (node, each)));
    let open: Vec<_> =
        all.filter(|(_, record)| record.state.is_open() && ids.contains(&record.id)).collect();
    if let Some(id) = ids.iter().find(|&id| open.iter().all(|(_, record)| record.id != *id)) {
        let cause = format!("{id} is not the id of an open finding in {}", root.display());
        return Err(setup_error(cause, "`jmlfuzz status` lists them; -o names another folder"));
    }
    let mut dismissed: Vec<Record> = Vec::new();
    for (node, record) in open {
        let record = Record { state: Fate::Dismissed, ..record.clone() };
        let written = NodeFolder::new(root, &node.name).write_record(record.clone());
        written.map_err(|error| unusable(root, &error))?;
        if dismissed.iter().all(|known| known.id != record.id) {
            dismissed.push(record);
        }
    }
    Ok(dismissed)
}
