//! Replays the input of an earlier finding in a worker, and tells the campaign what it shows.

use super::STALL;
use super::checked::{is_of_callee, is_still_checked};
use super::triage::{Incident, Symptom, SymptomClass, Triage, When};
use crate::campaign::recall::{Replay, Successor, stays_open};
use crate::contract::Promise;
use crate::finding::FindingKind;
use crate::input::{Input, Strings};
use crate::note::Note;
use crate::note::gap::Doubt;
use crate::project::{Project, Unit};
use crate::search::Failing;
use crate::store::{OpenFinding, Record};
use crate::worker::{Batch, Budget, Failure, Mode, Variant, Worker};
use anyhow::Result;
use std::path::Path;

const EXHAUSTION_ERRORS: [&str; 2] = ["java.lang.StackOverflowError", "java.lang.OutOfMemoryError"];

pub fn replay(
    triage: &Triage<'_, '_>,
    worker: &mut Worker<'_>,
    earlier: &OpenFinding,
) -> Result<Replay> {
    let (project, record) = (triage.project, &earlier.record);
    let (unit, input) = match input_of(project, earlier) {
        Ok(input) => input,
        Err(doubt) => return Ok(Replay::NotRun(doubt)),
    };
    // A used JVM is quicker, but only a fresh one is believed when the input passes.
    let mut symptoms = run(triage, worker, record, unit, &input)?;
    if symptoms.is_empty() && !triage.ledger.has_found(&record.id) {
        let mut fresh = triage.workers.start(Variant::ExplainingApart(Strings::Fresh), STALL)?;
        symptoms = run(triage, &mut fresh, record, unit, &input)?;
    }
    let is_mistake_in_its_file = |note: &Note| {
        note.mistake.is_some() && note.location.as_ref().is_some_and(|at| at.file == record.file)
    };
    Ok(if !symptoms.is_empty() || triage.ledger.has_found(&record.id) {
        Replay::Failed(symptoms.into_iter().filter_map(|it| successor(record, it)).collect())
    } else if !is_still_checked(project, record) {
        Replay::Passed(Some(Doubt::CheckDidNotRun))
    } else {
        Replay::Passed(project.notes.iter().any(is_mistake_in_its_file).then_some(Doubt::WrongJml))
    })
}

/// Runs the input, and hands its failures to the triage. Gives the symptoms that may be the finding,
/// or may hide it.
fn run<'a>(
    triage: &Triage<'a, '_>,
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
            // A failure in an earlier call may hide what the last call does.
            SymptomClass::Violation(_) if failure.call + 1 < input.calls.len() => true,
            // The call ended before it got to the check.
            SymptomClass::Violation(
                FindingKind::Exception | FindingKind::Exit | FindingKind::Law,
            )
            | SymptomClass::Exhaustion(_) => true,
            // An edit may have moved the finding to another line.
            SymptomClass::Violation(kind) => {
                record.known_kind() == Some(kind)
                    && (is_at_its_line || triage.cause(kind, failure).to_string() == record.message)
            }
            SymptomClass::Incident(incident) => match incident {
                Incident::ClauseCut => {
                    is_at_its_line || is_needed_by(triage.project, record, failure.conjunct)
                }
                Incident::Unwatched => is_of_callee(triage.project, record),
                // The code may now refuse the input, which is a fix. The same exception is none.
                Incident::Refusal => {
                    is_at_its_line && record.facts.exception.as_ref() == Some(&failure.exception)
                }
                Incident::Assumption | Incident::Disagreement => false,
                Incident::Linkage
                | Incident::Blocked
                | Incident::IllDefined
                | Incident::ThreadEnded
                | Incident::Uncompared
                | Incident::Killed => true,
            },
        };
        matters.then_some(symptom)
    };
    let symptoms = outcome.failures.iter().filter_map(telling).collect();
    let failing =
        Failing { index: 0, input: input.clone(), made: outcome.made, failures: outcome.failures };
    triage.examine(worker, When::Now, unit, &std::iter::empty(), &batch, vec![failing])?;
    Ok(symptoms)
}

/// Whether a finding cannot show without a conjunct: a precondition, or a piece of what failed.
fn is_needed_by(project: &Project, record: &Record, conjunct_id: usize) -> bool {
    project.conjunct(conjunct_id).is_none_or(|conjunct| {
        conjunct.promise == Promise::Precondition
            || record.facts.conjunct.as_ref().is_some_and(|failed| failed.contains(&conjunct.text))
    })
}

fn successor(record: &Record, symptom: Symptom) -> Option<Successor> {
    let was_exhaustion =
        matches!(record.known_kind(), Some(FindingKind::Hang | FindingKind::Difference))
            || record
                .facts
                .exception
                .as_deref()
                .is_some_and(|class| EXHAUSTION_ERRORS.contains(&class));
    match symptom.class {
        SymptomClass::Violation(_) => Some(Successor::FindingAt(symptom.location)),
        // The plain classes will judge the input as they did before. If it ends now, it is merely slow.
        SymptomClass::Exhaustion(_) if was_exhaustion => Some(Successor::Certain),
        SymptomClass::Exhaustion(_) => Some(Successor::CrashOfTarget),
        SymptomClass::Incident(Incident::Refusal) => Some(Successor::Certain),
        SymptomClass::Incident(_) => None,
    }
}

/// The input of an earlier finding, or why it cannot be run on a project.
fn input_of<'p>(project: &'p Project, earlier: &OpenFinding) -> Result<(&'p Unit, Input), Doubt> {
    // `diff` reports nothing but differences, and no other command can see one.
    let is_difference = earlier.record.known_kind() == Some(FindingKind::Difference);
    if is_difference != project.versions.is_some() || is_left_out(project, earlier) {
        return Err(Doubt::OtherTarget);
    }
    let targets = &project.targets;
    let input = earlier.saved.as_ref().and_then(|saved| saved.decode(targets));
    input.ok_or(if targets.has_pattern { Doubt::OutsidePattern } else { Doubt::Unfit })
}

/// A note on each earlier finding that cannot be run on a project.
pub fn not_replayable(project: &Project, earlier: &[OpenFinding]) -> Vec<Note> {
    let note = |each: &OpenFinding| Some(stays_open(&each.record, input_of(project, each).err()?));
    earlier.iter().filter_map(note).collect()
}

/// Whether the user has asked for a run without the finding's target. A method that has gone from the
/// sources does not count: its finding must stay in the way until it is dismissed.
fn is_left_out(project: &Project, OpenFinding { record, saved, .. }: &OpenFinding) -> bool {
    let (program, targets) = (&project.program, &project.targets);
    // A server or a command has no class.
    let Some((class, _)) = record.target.split_once('#') else { return true };
    if targets.all.iter().any(|target| target.name == record.target) {
        return false;
    }
    let is_in_class = |name: &str| name.split_once('#').is_some_and(|(own, _)| own == class);
    let names = program.methods().map(|id| program.display_name(id));
    let methods: Vec<_> = names.filter(|name| is_in_class(name)).collect();
    let sync_folder = saved.as_ref().and_then(|saved| saved.unit.as_ref());
    let is_of_driver = sync_folder.is_some_and(|folder| folder.as_os_str().is_empty());
    if methods.contains(&record.target) {
        let mut of_tests = targets.test_classes.iter().map(|&it| &program.classes[it].name);
        targets.is_narrowed
            || targets.has_driver()
            || is_of_driver
            || of_tests.any(|name| name == class)
    } else if methods.is_empty() {
        is_of_other_sources(project, record)
    } else {
        targets.has_driver()
            || (targets.is_narrowed && !targets.all.iter().any(|target| is_in_class(&target.name)))
    }
}

/// Whether the finding is of another program. One output folder may serve several in turn.
fn is_of_other_sources(project: &Project, record: &Record) -> bool {
    let (file, files) = (Path::new(&record.file), &project.program.files);
    let real = |path: &Path| path.canonicalize().ok();
    if let Some(file) = real(file) {
        return files.iter().all(|own| real(&own.path).as_ref() != Some(&file));
    }
    // The sources of a jar are not on the disk, but the jar itself is.
    let is_jar = |source: &String| Path::new(source).is_file();
    !record.sources.is_empty() && record.sources.iter().all(is_jar)
}
