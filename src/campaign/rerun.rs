//! The result of running given inputs once each, as `replay`, `reduce`, `explain` and `junit` do.
//!
//! A rerun has no search and no limits, but the same ledger and the same recall as a campaign.

use super::events::Event;
use super::ledger::Ledger;
use super::recall::Recall;
use super::{Observer, Witness};
use crate::finding::Finding;
use crate::input::Input;
use crate::interrupt;
use crate::note::gap::Untested;
use crate::note::{GapNote, Note};
use crate::project::{Project, Unit};
use crate::store::Record;
use anyhow::{Result, ensure};
use std::collections::{HashMap, HashSet};
use std::time::Duration;

#[derive(Default)]
pub struct Rerun<'a> {
    /// The inputs that made a valid call, without their invalid calls.
    pub valid: Vec<(&'a Unit, Input)>,
    pub invalid: usize,
    /// In order of worth, and without the accepted ones.
    pub findings: Vec<Finding>,
    pub accepted: Vec<Finding>,
    /// By the id of their finding. Empty for a command.
    pub(super) witnesses: HashMap<String, (&'a Unit, Witness)>,
    pub notes: Vec<Note>,
    /// The open findings that have neither shown again nor passed.
    pub unsettled: Vec<Record>,
}

impl<'a> Rerun<'a> {
    /// All findings of a Java program, each with its unit and the run that showed it.
    pub fn witnessed(&self) -> impl Iterator<Item = (&Finding, &(&'a Unit, Witness))> {
        self.findings
            .iter()
            .chain(&self.accepted)
            .filter_map(|finding| Some((finding, self.witnesses.get(&finding.id)?)))
    }

    /// Adds what the ledger and the recall have gathered.
    pub(super) fn close(mut self, ledger: &Ledger<'_>, recall: &Recall<'_>) -> Result<Self> {
        let recalled = recall.close(true)?;
        self.notes.extend([ledger.notes(), recalled.notes].concat());
        let (findings, accepted) = ledger.ranked();
        Ok(Self { findings, accepted, unsettled: recalled.unsettled, ..self })
    }

    /// Adds a note for each target that no input made a valid call of.
    pub fn note_untested(&mut self, project: &Project) {
        let calls = self.valid.iter().flat_map(|(unit, input)| {
            input.calls.iter().filter_map(|call| unit.table.callables[call.callable].called())
        });
        let called: HashSet<_> = calls.collect();
        for target in &project.targets.all {
            if target.callable.is_ok() && !called.contains(&target.method) {
                let note =
                    GapNote::NotTested { target: target.name.clone(), why: Untested::NoSavedInput };
                self.notes.push(Note::new(note, Some(project.program.location_of(target.method))));
            }
        }
    }
}

/// A rerun has no thread that follows it, so it shows its new findings between inputs.
pub(super) fn show_findings(ledger: &Ledger<'_>, observer: &mut impl Observer) {
    while let Some(event) = ledger.events.next_within(Duration::ZERO) {
        if let Event::Found(findings) = event {
            observer.found(&findings);
        }
    }
}

/// Half a rerun would pass for a verdict on all inputs, so Ctrl-C makes it an error.
pub fn fail_if_interrupted() -> Result<()> {
    ensure!(!interrupt::requested(), "interrupted before every input had run");
    Ok(())
}
