//! Which symptoms have been dealt with, which are waiting, and the note that each has left.

use super::{Symptom, Witness};
use crate::input::complexity;
use crate::note::{Note, NoteKind};
use crate::project::Unit;
use std::collections::{BTreeMap, BTreeSet};

/// So many inputs with one symptom get a fresh JVM before the symptom is left as a `flaky` note.
const MOST_ATTEMPTS: u32 = 3;

#[derive(Default)]
pub struct Docket<'a> {
    /// The symptoms that are settled, or that some lane is busy with.
    closed: BTreeSet<Symptom>,
    attempts: BTreeMap<Symptom, u32>,
    /// The simplest input that has overrun at each place. These wait, since judging one can take the
    /// whole timeout, and a simpler input may yet come.
    overruns: BTreeMap<Symptom, (&'a Unit, Witness)>,
    notes: BTreeMap<Symptom, Note>,
}

impl<'a> Docket<'a> {
    /// True for the one caller that is to judge a symptom.
    pub fn take_on(&mut self, symptom: &Symptom) -> bool {
        self.closed.insert(symptom.clone())
    }

    pub fn postpone(&mut self, symptom: Symptom, unit: &'a Unit, witness: Witness) {
        let is_simpler = |(other_unit, other): &(&Unit, Witness)| {
            complexity(&unit.table, &witness.input) < complexity(&other_unit.table, &other.input)
        };
        if !self.closed.contains(&symptom) && self.overruns.get(&symptom).is_none_or(is_simpler) {
            self.overruns.insert(symptom, (unit, witness));
        }
    }

    pub fn take_overrun(&mut self) -> Option<(Symptom, &'a Unit, Witness)> {
        let (symptom, (unit, witness)) = self.overruns.pop_first()?;
        self.take_on(&symptom);
        Some((symptom, unit, witness))
    }

    /// Records that a symptom was judged to be no finding. A flaky one gets another chance with the
    /// next input that shows it.
    pub fn dismiss(&mut self, symptom: &Symptom, note: Note) {
        let attempts = self.attempts.entry(symptom.clone()).or_default();
        *attempts += 1;
        if note.kind() == NoteKind::Flaky && *attempts < MOST_ATTEMPTS {
            self.closed.remove(symptom);
        }
        self.notes.insert(symptom.clone(), note);
    }

    /// Makes a note, unless the symptom has one.
    pub fn note_first(&mut self, symptom: &Symptom, note: impl FnOnce() -> Note) {
        self.notes.entry(symptom.clone()).or_insert_with(note);
    }

    /// For a symptom that was flaky at first, and has now become a finding.
    pub fn withdraw_note(&mut self, symptom: &Symptom) {
        self.notes.remove(symptom);
    }

    pub fn notes(&self) -> Vec<Note> {
        self.notes.values().cloned().collect()
    }
}
