//! The findings and notes of one campaign or replay, shared by all lanes.
//!
//! A finding enters once, and is on the disk before anyone is told of it.

use super::events::{Event, Events};
use crate::finding::Finding;
use crate::input::Input;
use crate::note::Note;
use crate::project::Unit;
use crate::store::{Register, Store};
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
    pub register: &'a Register,
    pub events: Events,
    findings: Mutex<Vec<Finding>>,
    notes: Mutex<BTreeSet<Note>>,
}

impl<'a> Ledger<'a> {
    pub fn new(store: Option<&'a Store>, register: &'a Register) -> Self {
        Self {
            store,
            register,
            events: Events::new(),
            findings: Mutex::default(),
            notes: Mutex::default(),
        }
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
        let is_same = |known: &&mut Finding| {
            known.fingerprint == finding.fingerprint && known.location.file == finding.location.file
        };
        if let Some(known) = findings.iter_mut().find(is_same) {
            debug!(known.id, "a failure is a finding that is known already");
            if known.location != finding.location && !known.also_at.contains(&finding.location) {
                known.also_at.push(finding.location);
                known.also_at.sort();
                // The next run starts from it, in case only the first overload gets its fix.
                self.store
                    .map(|store| store.inputs.save_failing(unit, known, input))
                    .transpose()?;
            }
            return Ok(None);
        }
        self.register.recognise(&mut finding, |id| findings.iter().any(|known| known.id == id));
        let Finding { id, location, .. } = &finding;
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

    /// The accepted findings do not count.
    pub fn finding_count(&self) -> usize {
        lock(&self.findings).iter().filter(|finding| finding.accepted.is_none()).count()
    }

    /// The findings that fail the command, and the accepted ones, each in order of worth.
    pub fn ranked(&self) -> (Vec<Finding>, Vec<Finding>) {
        let mut findings = self.findings();
        findings.sort_by_cached_key(|it| (it.cause.worth(), it.location.clone(), it.id.clone()));
        findings.into_iter().partition(|finding| finding.accepted.is_none())
    }

    /// In the order in which they were found.
    pub fn findings(&self) -> Vec<Finding> {
        lock(&self.findings).clone()
    }

    pub fn notes(&self) -> Vec<Note> {
        lock(&self.notes).iter().cloned().collect()
    }
}
