//! The findings of a node's earlier runs: each is replayed, and then reported again or marked.

use super::symptom::{Symptom, SymptomClass};
use super::triage::Triage;
use super::{Event, STALL};
use crate::finding::Finding;
use crate::note::{Note, NoteKind};
use crate::project::Unit;
use crate::search::Failing;
use crate::store::{Fate, Record, Store, read_saved};
use crate::sync::lock;
use crate::value::{Input, Strings};
use crate::worker::{Batch, Budget, Failure, Mode, Variant, Worker};
use anyhow::Result;
use std::sync::Mutex;

pub struct Recall<'a> {
    store: &'a Store,
    waiting: Mutex<Vec<Record>>,
    outcome: Mutex<Recalled>,
}

#[derive(Default)]
pub struct Recalled {
    pub fixed: Vec<Record>,
    pub notes: Vec<Note>,
    /// Those whose inputs still fail in some way.
    failing: Vec<Record>,
}

impl<'a> Recall<'a> {
    pub fn new(store: &'a Store) -> Self {
        let mut open = store.open_records();
        open.reverse();
        Self { store, waiting: Mutex::new(open), outcome: Mutex::default() }
    }

    /// Tells whether there was any left.
    pub fn replay_one(&self, triage: &Triage<'a>, worker: &mut Worker<'_>) -> Result<bool> {
        let Some(record) = lock(&self.waiting).pop() else { return Ok(false) };
        let targets = &triage.project.targets;
        if targets.is_narrowed && !targets.all.iter().any(|target| target.name == record.target) {
            return Ok(true);
        }
        let saved = read_saved(self.store.root(), record.input.as_ref());
        let Some((unit, input)) = saved.ok().and_then(|saved| saved.decode(targets)) else {
            if targets.has_pattern {
                self.note(
                    NoteKind::Unchecked,
                    &record,
                    "lies outside --pattern, and was not replayed",
                );
                return Ok(true);
            }
            let why = "cannot be replayed, since its input is gone or no longer fits the sources";
            self.note(NoteKind::Skipped, &record, why);
            let state = if targets.is_narrowed { Fate::Open } else { Fate::Unfit };
            return self.store.write_record(Record { state, ..record }).map(|()| true);
        };
        // A used JVM is quicker, but only a fresh one is believed when the input passes.
        let may_fail = replay(triage, worker, &record, unit, &input)? || {
            let mut fresh =
                triage.workers.start(Variant::ExplainingApart(Strings::Fresh), STALL)?;
            replay(triage, &mut fresh, &record, unit, &input)?
        };
        let is_unread = |note: &Note| {
            note.mistake.is_some()
                && note.location.as_ref().is_some_and(|at| at.file == record.file)
        };
        if may_fail {
            lock(&self.outcome).failing.push(record);
        } else if !self.store.checks_as(&record) {
            let why =
                "does not show under these options, which are not those that it was found with";
            self.note(NoteKind::Unchecked, &record, why);
        } else if triage.project.notes.iter().any(is_unread) {
            self.note(
                NoteKind::Unchecked,
                &record,
                "does not show, but some JML of its file is wrong",
            );
        } else {
            let fixed = Record { state: Fate::Fixed, ..record };
            self.store.write_record(fixed.clone())?;
            let _ = triage.events.send(Event::Fixed(fixed.clone()));
            lock(&self.outcome).fixed.push(fixed);
        }
        Ok(true)
    }

    fn note(&self, kind: NoteKind, record: &Record, why: &str) {
        let message = format!("the earlier finding {} {why}: {}", record.id, record.message);
        lock(&self.outcome).notes.push(Note::new(kind, Some(record.location()), message));
    }

    /// After a whole run, an earlier finding that has not come again has become something else.
    pub fn close(&self, findings: &[Finding], is_whole: bool) -> Result<Recalled> {
        let mut outcome = std::mem::take(&mut *lock(&self.outcome));
        let has_gone = |record: &Record| findings.iter().all(|finding| finding.id != record.id);
        for record in outcome.failing.drain(..).filter(|record| is_whole && has_gone(record)) {
            self.store.write_record(Record { state: Fate::Changed, ..record })?;
        }
        // Another input may still fail at that line, and its record is the later one.
        outcome.fixed.retain(has_gone);
        outcome.fixed.sort_by_key(Record::location);
        Ok(outcome)
    }
}

/// Hands the input's failures to the triage. Tells whether the finding may be among them.
fn replay<'a>(
    triage: &Triage<'a>,
    worker: &mut Worker<'_>,
    record: &Record,
    unit: &'a Unit,
    input: &Input,
) -> Result<bool> {
    let batch = Batch::of(&unit.menu, std::slice::from_ref(input));
    let result = worker.run_inputs(&unit.menu, &batch, Mode::Judge, Budget::FULL, None)?;
    let outcome = result.outcomes.into_iter().next().unwrap_or_default();
    let may_be_it = |failure: &Failure| {
        let symptom = Symptom::of(triage.project, &unit.menu, input, failure);
        match symptom.class {
            // It may hide what the last call does.
            SymptomClass::Violation(_) if failure.call + 1 < input.calls.len() => true,
            SymptomClass::Violation(kind) => {
                kind.name() == record.kind
                    && (symptom.location == record.location()
                        || triage.describe(kind, failure) == record.message)
            }
            SymptomClass::Assumption | SymptomClass::Disagreement | SymptomClass::Unwatched => {
                false
            }
            _ => true,
        }
    };
    let may_fail = outcome.failures.iter().any(may_be_it);
    let failing =
        Failing { index: 0, input: input.clone(), made: outcome.made, failures: outcome.failures };
    triage.examine(worker, unit, &std::iter::empty(), &batch, vec![failing])?;
    Ok(may_fail || triage.has_found(&record.id))
}
