//! The notes for failures that can never be findings, and so need no shrinking or confirming.

use super::witness::calls_until;
use super::{Incident, called_method, cause, excuse};
use crate::finding::Thrown;
use crate::input::{CallTable, Input, Made, Strings};
use crate::java::{Location, MethodId};
use crate::note::triage::{EarlyLoss, Unevaluated};
use crate::note::{Note, TriageNote};
use crate::project::Project;
use crate::worker::{Failure, FailureKind};
use std::collections::HashSet;

/// A note whose input has more calls than this shows none, since it has not been shrunk.
const MOST_CALLS_SHOWN: usize = 24;

pub fn note(
    project: &Project,
    table: &CallTable,
    input: &Input,
    made: &[Made],
    failure: &Failure,
    (incident, location): (Incident, &Location),
) -> Note {
    let called = called_method(table, input, failure);
    let text = project.conjunct(failure.conjunct).map(|conjunct| conjunct.text);
    let (conjunct, exception) = (text.clone().unwrap_or_default(), failure.exception.clone());
    let plain = |note: TriageNote| Note::new(note, Some(location.clone()));
    let with_calls =
        |note| Note { java: calls_leading_to(table, input, made, failure), ..plain(note) };
    match incident {
        Incident::ClauseCut => {
            plain(TriageNote::ClauseCut { why: Unevaluated(cause::message(failure)), conjunct })
        }
        Incident::Linkage => {
            let (method, message) = (project.program.display_name(called), failure.message.clone());
            plain(TriageNote::ClassUnusable { method, exception, message })
        }
        Incident::Unwatched => plain(TriageNote::Unwatched),
        Incident::Disagreement if failure.kind == FailureKind::OnlyExternalAdmits => {
            with_calls(TriageNote::OnlyOpenJmlAccepts { conjunct: text })
        }
        Incident::Disagreement => {
            let (conjunct_ids, mut seen) =
                (project.precondition_conjuncts(called).into_iter(), HashSet::new());
            let texts =
                conjunct_ids.filter_map(|conjunct_id| Some(project.conjunct(conjunct_id)?.text));
            let conjuncts = texts.filter(|text| seen.insert(text.clone())).collect();
            with_calls(TriageNote::OnlyOpenJmlRejects { conjuncts })
        }
        Incident::Blocked => with_calls(blocked(project, called, failure)),
        Incident::Refusal => with_calls(refusal(project, table, input, failure)),
        Incident::Assumption => with_calls(TriageNote::AssumptionFalse { conjunct }),
        Incident::IllDefined => {
            with_calls(match cause::values(project, failure).into_iter().next() {
                Some((call, _)) => TriageNote::ClauseBreaksPrecondition { call, conjunct },
                None => TriageNote::UndefinedPrecondition { conjunct },
            })
        }
        Incident::ThreadEnded => plain(TriageNote::ThreadEnded { exception }),
        Incident::Uncompared => {
            plain(TriageNote::Uncompared { method: project.program.display_name(called) })
        }
        Incident::Killed => Note::new(TriageNote::WorkerKilled, None),
    }
}

pub fn refusal(
    project: &Project,
    table: &CallTable,
    input: &Input,
    failure: &Failure,
) -> TriageNote {
    let method = project.program.display_name(called_method(table, input, failure));
    let thrown = Thrown { class: failure.exception.clone(), message: cause::message(failure) };
    match excuse::of(project, table, input, failure) {
        Some(excuse) => TriageNote::Excused { method, excuse, thrown },
        None => TriageNote::Refused { method, thrown },
    }
}

pub fn blocked(project: &Project, called: MethodId, failure: &Failure) -> TriageNote {
    TriageNote::Blocked {
        method: project.program.display_name(called),
        attempt: cause::message(failure),
    }
}

/// For an exhaustion that came before any call had begun.
pub fn lost_before_call(
    project: &Project,
    table: &CallTable,
    input: &Input,
    failure: &Failure,
) -> Note {
    let (program, called) = (&project.program, called_method(table, input, failure));
    let how = match failure.kind {
        FailureKind::Died => EarlyLoss::Died,
        FailureKind::Stalled => EarlyLoss::Stalled,
        _ => EarlyLoss::Exhausted,
    };
    let note = TriageNote::LostBeforeCall { method: program.display_name(called), how };
    Note::new(note, Some(program.location_of(called)))
}

/// The valid calls before the one in question, and then that call, which may not have been made.
fn calls_leading_to(
    table: &CallTable,
    input: &Input,
    made: &[Made],
    failure: &Failure,
) -> Vec<String> {
    let mut made: Vec<_> = made.iter().filter(|made| made.call < failure.call).cloned().collect();
    if made.len() >= MOST_CALLS_SHOWN {
        return Vec::new();
    }
    made.push(Made::new(failure.call, failure.repetition + 1));
    table.printer().to_java(&calls_until(table, input, &made, failure), Strings::Literals)
}
