//! The open findings of earlier runs: each is replayed, and then reported again, marked or left open.

use super::checked::{is_of_callee, is_still_checked};
use super::symptom::{Symptom, SymptomClass};
use super::triage::Triage;
use super::unsettled::{Doubt, Unsettled, input_of};
use super::{Event, STALL};
use crate::contract::Promise;
use crate::finding::{Finding, FindingKind};
use crate::input::{Input, Strings};
use crate::note::Note;
use crate::project::Unit;
use crate::search::Failing;
use crate::store::{Earlier, Fate, Record, Store};
use crate::sync::lock;
use crate::worker::{Batch, Budget, Failure, Mode, Variant, Worker};
use anyhow::Result;
use std::sync::Mutex;

pub struct Recall<'a> {
    /// None for a command that changes no record.
    store: Option<&'a Store>,
    waiting: Mutex<Vec<Earlier>>,
    replayed: Mutex<Vec<(Earlier, Verdict)>>,
}

/// What became of the input of an earlier finding.
enum Verdict {
    Fixed,
    Open(Doubt),
    /// These may be the finding, or may hide it. The triage has them.
    Failing(Vec<Symptom>),
}

#[derive(Default)]
pub struct Recalled {
    pub fixed: Vec<Record>,
    pub unsettled: Unsettled,
}

impl<'a> Recall<'a> {
    /// Of those with one id, the first counts.
    pub fn new(store: Option<&'a Store>, earlier: impl IntoIterator<Item = Earlier>) -> Self {
        let mut open: Vec<_> = earlier.into_iter().collect();
        open.sort_by(|a, b| a.record.id.cmp(&b.record.id));
        open.dedup_by(|a, b| a.record.id == b.record.id);
        open.reverse();
        Self { store, waiting: Mutex::new(open), replayed: Mutex::default() }
    }

    /// Tells whether there was any left.
    pub fn replay_one(&self, triage: &Triage<'a>, worker: &mut Worker<'_>) -> Result<bool> {
        let Some(earlier) = lock(&self.waiting).pop() else { return Ok(false) };
        let verdict = judge(triage, worker, &earlier)?;
        match verdict {
            Verdict::Open(Doubt::Unfit) => self.mark(&earlier, Fate::Unfit)?,
            Verdict::Fixed if earlier.is_own => {
                self.mark(&earlier, Fate::Fixed)?;
                let fixed = Record { state: Fate::Fixed, ..earlier.record.clone() };
                let _ = triage.events.send(Event::Fixed(fixed.into()));
            }
            _ => {}
        }
        lock(&self.replayed).push((earlier, verdict));
        Ok(true)
    }

    fn mark(&self, Earlier { record, is_own, .. }: &Earlier, state: Fate) -> Result<()> {
        let store = self.store.filter(|_| *is_own && record.state != state);
        store.map_or(Ok(()), |store| store.write_record(Record { state, ..record.clone() }))
    }

    /// Only after a whole run can an earlier finding be said to have become something else.
    pub fn close(&self, findings: &[Finding], is_whole: bool) -> Result<Recalled> {
        let waiting = std::mem::take(&mut *lock(&self.waiting)).into_iter();
        let mut all = std::mem::take(&mut *lock(&self.replayed));
        all.extend(waiting.map(|earlier| (earlier, Verdict::Open(Doubt::NotReplayed))));
        // Another input may still fail at that line, and its record is the later one.
        all.retain(|(earlier, _)| findings.iter().all(|finding| finding.id != earlier.record.id));
        all.sort_by_key(|(earlier, _)| earlier.record.location());
        let mut recalled = Recalled::default();
        for (earlier, verdict) in all {
            let record = &earlier.record;
            match verdict {
                Verdict::Fixed => recalled.fixed.extend(earlier.is_own.then_some(earlier.record)),
                Verdict::Open(doubt) => recalled.unsettled.add(record, doubt),
                Verdict::Failing(_) if !is_whole => {
                    recalled.unsettled.add(record, Doubt::NotReplayed);
                }
                Verdict::Failing(symptoms) if is_replaced(record, &symptoms, findings) => {
                    self.mark(&earlier, Fate::Changed)?;
                }
                Verdict::Failing(_) => recalled.unsettled.add(record, Doubt::NoVerdict),
            }
        }
        Ok(recalled)
    }
}

fn judge(triage: &Triage<'_>, worker: &mut Worker<'_>, earlier: &Earlier) -> Result<Verdict> {
    let (project, record) = (triage.project, &earlier.record);
    let (unit, input) = match input_of(project, earlier) {
        Ok(input) => input,
        Err(doubt) => return Ok(Verdict::Open(doubt)),
    };
    // A used JVM is quicker, but only a fresh one is believed when the input passes.
    let mut symptoms = replay(triage, worker, record, unit, &input)?;
    if symptoms.is_empty() && !triage.has_found(&record.id) {
        let mut fresh = triage.workers.start(Variant::ExplainingApart(Strings::Fresh), STALL)?;
        symptoms = replay(triage, &mut fresh, record, unit, &input)?;
    }
    let is_unread = |note: &Note| {
        note.mistake.is_some() && note.location.as_ref().is_some_and(|at| at.file == record.file)
    };
    Ok(if !symptoms.is_empty() || triage.has_found(&record.id) {
        Verdict::Failing(symptoms)
    } else if !earlier.has_same_checks {
        Verdict::Open(Doubt::OtherOptions)
    } else if !is_still_checked(project, record) {
        Verdict::Open(Doubt::CheckDidNotRun)
    } else if project.notes.iter().any(is_unread) {
        Verdict::Open(Doubt::WrongJml)
    } else {
        Verdict::Fixed
    })
}

/// Whether another finding stands for it now, or the plain classes have shown that its input ends.
fn is_replaced(record: &Record, symptoms: &[Symptom], findings: &[Finding]) -> bool {
    let was_judged_plain = record.kind == FindingKind::Hang.name()
        || ["StackOverflowError", "OutOfMemoryError"].iter().any(|it| record.message.contains(it));
    symptoms.iter().any(|symptom| match symptom.class {
        SymptomClass::Violation(_) => {
            findings.iter().any(|found| found.location == symptom.location)
        }
        class if class.is_only_a_note() => false,
        _ => {
            let is_plain = |kind| {
                matches!(kind, FindingKind::Hang | FindingKind::Exit | FindingKind::Exception)
            };
            was_judged_plain
                || findings
                    .iter()
                    .any(|found| found.target == record.target && is_plain(found.kind))
        }
    })
}

/// Hands the input's failures to the triage. Gives those that may be the finding, or may hide it.
fn replay<'a>(
    triage: &Triage<'a>,
    worker: &mut Worker<'_>,
    record: &Record,
    unit: &'a Unit,
    input: &Input,
) -> Result<Vec<Symptom>> {
    let batch = Batch::of(&unit.table, std::slice::from_ref(input));
    let result = worker.run_inputs(&unit.table, &batch, Mode::Judge, Budget::FULL, None)?;
    let outcome = result.outcomes.into_iter().next().unwrap_or_default();
    let telling = |failure: &Failure| {
        let symptom = Symptom::of(triage.project, &unit.table, input, failure);
        let is_at_its_line = symptom.location == record.location();
        let matters = match symptom.class {
            // It may hide what the last call does.
            SymptomClass::Violation(_) if failure.call + 1 < input.calls.len() => true,
            // The call ended before it got to the check.
            SymptomClass::Violation(FindingKind::Exception | FindingKind::Exit) => true,
            SymptomClass::Violation(kind) => {
                kind.name() == record.kind
                    && (is_at_its_line || triage.describe(kind, failure) == record.message)
            }
            SymptomClass::ClauseCut => {
                is_at_its_line
                    || triage.project.site(failure.site).is_none_or(|site| {
                        site.promise == Promise::Precondition || record.message.contains(&site.text)
                    })
            }
            SymptomClass::Unwatched => is_of_callee(triage.project, record),
            SymptomClass::Assumption | SymptomClass::Disagreement => false,
            _ => true,
        };
        matters.then_some(symptom)
    };
    let symptoms = outcome.failures.iter().filter_map(telling).collect();
    let failing =
        Failing { index: 0, input: input.clone(), made: outcome.made, failures: outcome.failures };
    triage.examine(worker, unit, &std::iter::empty(), &batch, vec![failing])?;
    Ok(symptoms)
}
