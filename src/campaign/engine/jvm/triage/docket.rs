//! Which symptoms have been dealt with, which are waiting, and the note that each has left.

use super::backlog::{Backlog, Case};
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
    /// The shrunk input of each overrun that was only slow.
    slow: BTreeMap<Symptom, (&'a Unit, Witness)>,
    backlog: Backlog<Case<'a>>,
    notes: BTreeMap<Symptom, Note>,
    /// How many calls came before the failure that an incident's note shows.
    noted_calls: BTreeMap<Symptom, usize>,
}

impl<'a> Docket<'a> {
    /// True for the one caller that is to judge a symptom.
    pub fn take_on(&mut self, symptom: &Symptom) -> bool {
        self.closed.insert(symptom.clone())
    }

    /// Leaves a failure to [`Self::take_case`]. False if the caller must see to it after all.
    pub fn hand_over(&mut self, symptom: &Symptom, case: impl FnOnce() -> Case<'a>) -> bool {
        let is_settled = self.closed.contains(symptom) && !self.backlog.knows(symptom);
        is_settled || self.backlog.add(symptom, MOST_ATTEMPTS as usize, case)
    }

    /// A failure to judge. The caller must call [`Self::close_case`] afterwards.
    pub fn take_case(&mut self, is_wanted: impl Fn(&Case<'a>) -> bool) -> Option<Case<'a>> {
        loop {
            let case = self.backlog.take(&is_wanted)?;
            if self.take_on(&case.symptom) {
                return Some(case);
            }
            self.close_case(&case.symptom);
        }
    }

    pub fn close_case(&mut self, symptom: &Symptom) {
        self.backlog.put_down(symptom, self.closed.contains(symptom));
    }

    /// Records that an overrun has ended when it was given more time.
    pub fn remember_slow(&mut self, symptom: &Symptom, unit: &'a Unit, shrunk: Witness) {
        self.slow.insert(symptom.clone(), (unit, shrunk));
    }

    pub fn postpone(&mut self, symptom: Symptom, unit: &'a Unit, witness: Witness) {
        let is_simpler = |(other_unit, other): &(&Unit, Witness)| {
            complexity(&unit.table, &witness.input) < complexity(&other_unit.table, &other.input)
        };
        // An input that is simpler than a slow one may yet be endless.
        if self.slow.get(&symptom).is_some_and(is_simpler) {
            self.slow.remove(&symptom);
            self.closed.remove(&symptom);
        }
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

    /// Makes a note, unless the symptom has one from an input with no more calls.
    pub fn note_shortest(&mut self, symptom: &Symptom, calls: usize, note: impl FnOnce() -> Note) {
        if self.noted_calls.get(symptom).is_none_or(|&known| calls < known) {
            self.noted_calls.insert(symptom.clone(), calls);
            self.notes.insert(symptom.clone(), note());
        }
    }

    /// For a symptom that was flaky at first, and has now become a finding.
    pub fn withdraw_note(&mut self, symptom: &Symptom) {
        self.notes.remove(symptom);
    }

    pub fn notes(&self) -> Vec<Note> {
        self.notes.values().cloned().collect()
    }
}
