//! The notes for symptoms that can never be findings, and so need no shrinking or confirming.

use super::symptom::{self, Symptom, called_method};
use crate::input::{CallTable, Input, Strings};
use crate::note::{Note, NoteKind};
use crate::project::Project;
use crate::worker::{Failure, FailureKind};
use std::collections::HashSet;

pub const KILLED: &str =
    "a worker was killed from outside, perhaps for want of memory, and was replaced";

pub fn describe(
    project: &Project,
    table: &CallTable,
    input: &Input,
    failure: &Failure,
    symptom: &Symptom,
) -> Note {
    let clause = project.site(failure.site).map(|site| site.text);
    let called = project.program.display_name(called_method(table, input, failure));
    let note = |kind, message| Note::new(kind, Some(symptom.location.clone()), message);
    let with_input = |kind, message| Note {
        java: table.to_java(input, Strings::Literals),
        ..note(kind, message)
    };
    match failure.kind {
        FailureKind::ClauseCut => {
            let clause = clause.unwrap_or_default();
            let why =
                if failure.message.is_empty() { "within its budget" } else { &failure.message };
            note(
                NoteKind::Unchecked,
                format!("for some inputs, this could not be evaluated {why}: {clause}"),
            )
        }
        FailureKind::Linkage => {
            let error = format!("{}: {}", failure.exception, failure.message);
            note(
                NoteKind::Skipped,
                format!("{called}: a class cannot be loaded or initialised: {error}"),
            )
        }
        FailureKind::OnlyExternalAdmits => {
            let reason =
                clause.map_or_else(|| "an exception".to_owned(), |clause| format!("`{clause}`"));
            with_input(
                NoteKind::Disagreement,
                format!(
                    "OpenJML accepts this input, and the embedded checker rejects it for {reason}"
                ),
            )
        }
        FailureKind::OnlyExternalRejects => {
            let sites = project.precondition_sites(called_method(table, input, failure));
            let mut clauses: Vec<_> =
                sites.into_iter().filter_map(|site| Some(project.site(site)?.text)).collect();
            let mut seen = HashSet::new();
            clauses.retain(|clause| seen.insert(clause.clone()));
            with_input(
                NoteKind::Disagreement,
                format!(
                    "OpenJML rejects this input, and the embedded checker accepts it: {}",
                    clauses.join("; ")
                ),
            )
        }
        FailureKind::Blocked => {
            let attempt = match failure.message.as_str() {
                "" => "have a side effect",
                message => message,
            };
            let message = format!(
                "{called} tried to {attempt}, so that run was ended; --allow-side-effects permits it"
            );
            with_input(NoteKind::Blocked, message)
        }
        FailureKind::IllDefined => {
            let clause = clause.unwrap_or_default();
            let message = match symptom::values(project, failure).first() {
                Some((call, _)) => format!(
                    "for some inputs, `{call}` is outside that method's precondition: {clause}"
                ),
                None => format!(
                    "this is undefined for some inputs, which then count as invalid: {clause}"
                ),
            };
            with_input(NoteKind::IllDefined, message)
        }
        FailureKind::ThreadEnded => note(
            NoteKind::Unconfirmed,
            format!("{} ended a thread that no call has joined", failure.exception),
        ),
        FailureKind::Killed => Note::new(NoteKind::Flaky, None, KILLED),
        FailureKind::AssumptionFalse => with_input(
            NoteKind::Assume,
            format!("this is assumed, and can be false: {}", clause.unwrap_or_default()),
        ),
        _ => {
            let message = "contracts are not checked in static initialisers or on other threads, and this call reached one there";
            note(NoteKind::Unchecked, message.to_owned())
        }
    }
}

/// For a failure that came before any call had begun.
pub fn lost_early(project: &Project, table: &CallTable, input: &Input, failure: &Failure) -> Note {
    let called = called_method(table, input, failure);
    let (name, location) =
        (project.program.display_name(called), project.program.location_of(called));
    let (kind, what) = match failure.kind {
        FailureKind::Died => (NoteKind::Skipped, "ends the JVM"),
        FailureKind::Stalled => (NoteKind::Skipped, "does not end"),
        _ => (NoteKind::Slow, "takes too much time or memory"),
    };
    Note::new(
        kind,
        Some(location),
        format!("{name}: a class's initialiser or the precondition {what}"),
    )
}
