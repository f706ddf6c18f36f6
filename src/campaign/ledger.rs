//! The findings and notes of one campaign or replay, shared by all lanes.
//!
//! A finding enters once, and is on the disk before anyone is told of it.

use super::events::{Event, Events};
use crate::finding::Finding;
use crate::input::Input;
use crate::note::Note;
use crate::project::Unit;
use crate::store::Store;
use crate::sync::lock;
use anyhow::Result;
use std::collections::BTreeSet;
use std::sync::Mutex;
use tracing::debug;

/// Beyond this many notes, those that show an input are dropped. A server that keeps dying would
/// otherwise fill the memory.
const MOST_NOTES: usize = 1000;

pub struct Ledger<'a> {
    /// None for a command that saves nothing, such as the replay of one input.
    pub store: Option<&'a Store>,
    pub events: Events,
    findings: Mutex<Vec<Finding>>,
    notes: Mutex<BTreeSet<Note>>,
}

impl<'a> Ledger<'a> {
    pub fn new(store: Option<&'a Store>) -> Self {
        Self { store, events: Events::new(), findings: Mutex::default(), notes: Mutex::default() }
    }

    /// Saves a confirmed finding with its input, and gives it back to be [announced](Self::announce).
    /// None if the ledger has it already, as when two symptoms shrink to the same failure.
    pub fn enter(
        &self,
        mut finding: Finding,
        unit: &Unit,
        input: &Input,
    ) -> Result<Option<Finding>> {
        let mut findings = lock(&self.findings);
        let Finding { id, location, .. } = &finding;
        if findings.iter().any(|known| known.id == *id && known.location == *location) {
            debug!(id, "a failure is a finding that is known already");
            return Ok(None);
        }
        debug!(id, kind = finding.cause.kind().name(), %location, "a failure is a new finding");
        if let Some(store) = self.store {
            store.save_finding(unit, &mut finding, input)?;
        }
        findings.push(finding.clone());
        Ok(Some(finding))
    }

    /// Findings that are announced together are shown together.
    pub fn announce(&self, findings: impl IntoIterator<Item = Finding>) {
        let findings = Vec::from_iter(findings);
        if !findings.is_empty() {
            self.events.send(Event::Found(findings));
        }
    }

    pub fn note(&self, note: Note) {
        let mut notes = lock(&self.notes);
        if notes.len() < MOST_NOTES || note.java.is_empty() {
            notes.insert(note);
        }
    }

    /// Of the notes that differ only in their inputs, this keeps the first.
    pub fn note_once(&self, note: Note) {
        let (mut notes, message) = (lock(&self.notes), note.message());
        if notes.iter().all(|known| known.message() != message) {
            notes.insert(note);
        }
    }

    pub fn has_found(&self, id: &str) -> bool {
        lock(&self.findings).iter().any(|finding| finding.id == id)
    }

    pub fn finding_count(&self) -> usize {
        lock(&self.findings).len()
    }

    /// In the order in which they were found.
    pub fn findings(&self) -> Vec<Finding> {
        lock(&self.findings).clone()
    }

    pub fn notes(&self) -> Vec<Note> {
        lock(&self.notes).iter().cloned().collect()
    }
}
