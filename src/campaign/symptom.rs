//! What a worker's failure means, in terms of the sources.

use crate::contract::Promise;
use crate::finding::FindingKind;
use crate::input::{CallTable, Input};
use crate::java::{Location, MethodId};
use crate::project::Project;
use crate::worker::{Failure, FailureKind};

/// Failures with the same symptom are one finding, or one note.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symptom {
    pub class: SymptomClass,
    pub location: Location,
    /// The class of the exception; for a failure without a line, the method called.
    pub detail: String,
    /// Whether the input may have been outside a precondition that could not be evaluated, or
    /// outside an `assume`.
    pub unconfirmed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymptomClass {
    /// A finding, once it shows again under the checks.
    Violation(FindingKind),
    /// These may be the doing of the budget or the checks, so the plain program decides.
    Overrun,
    StackOverflow,
    OutOfMemory,
    Death,
    /// These are never more than notes.
    ClauseCut,
    Linkage,
    Unwatched,
    Disagreement,
    Blocked,
    Assumption,
    IllDefined,
    ThreadEnded,
    Killed,
}

impl SymptomClass {
    pub fn is_only_a_note(self) -> bool {
        matches!(
            self,
            Self::ClauseCut
                | Self::Linkage
                | Self::Unwatched
                | Self::Disagreement
                | Self::Blocked
                | Self::Assumption
                | Self::IllDefined
                | Self::ThreadEnded
                | Self::Killed
        )
    }
}

/// The method that the fuzzer had called when a failure came.
pub fn called_method(table: &CallTable, input: &Input, failure: &Failure) -> MethodId {
    let call = input.calls.get(failure.call).or(input.calls.last());
    table.callables[call.map_or(0, |call| call.callable)].method
}

impl Symptom {
    pub fn of(project: &Project, table: &CallTable, input: &Input, failure: &Failure) -> Self {
        let (program, contracts) = (&project.program, &project.contracts);
        let called = called_method(table, input, failure);
        let frame = failure
            .frame
            .as_ref()
            .and_then(|(class, line)| Some((program.class_index(class)?, *line)));
        let in_code = place_in_code(project, failure);
        let site = || project.site(failure.site);
        let in_clause = || site().map(|site| site.location);
        let is_assertion = || {
            failure.exception == "java.lang.AssertionError"
                && frame.is_some_and(|(class, line)| program.asserts_at(class, line))
        };
        let (class, location) = match failure.kind {
            FailureKind::ClauseFalse => {
                let kind = match site().map(|site| site.promise) {
                    Some(Promise::Signals) => FindingKind::Signals,
                    Some(Promise::NonNull) => FindingKind::Null,
                    Some(Promise::Invariant) => FindingKind::Invariant,
                    Some(Promise::Constraint) => FindingKind::Constraint,
                    Some(Promise::Assertion) => FindingKind::Assertion,
                    Some(Promise::LoopInvariant) => FindingKind::LoopInvariant,
                    Some(Promise::Variant) => FindingKind::Variant,
                    Some(Promise::Relation) => FindingKind::Relation,
                    Some(Promise::Frame) => FindingKind::Frame,
                    Some(Promise::Precondition | Promise::Postcondition) | None => {
                        FindingKind::Postcondition
                    }
                };
                (SymptomClass::Violation(kind), in_clause())
            }
            FailureKind::ClauseUndefined => {
                (SymptomClass::Violation(FindingKind::Undefined), in_clause())
            }
            FailureKind::ClauseCut => (SymptomClass::ClauseCut, in_clause()),
            FailureKind::Precondition => {
                (SymptomClass::Violation(FindingKind::Precondition), in_code)
            }
            FailureKind::Exception if is_assertion() => {
                (SymptomClass::Violation(FindingKind::Assertion), in_code)
            }
            FailureKind::Exception => (SymptomClass::Violation(FindingKind::Exception), in_code),
            FailureKind::Exit => (SymptomClass::Violation(FindingKind::Exit), in_code),
            FailureKind::StackOverflow => (SymptomClass::StackOverflow, in_code),
            FailureKind::OutOfMemory => (SymptomClass::OutOfMemory, in_code),
            FailureKind::OutOfSteps => (
                SymptomClass::Overrun,
                project.step_sites.get(&failure.site).map(|site| site.location.clone()),
            ),
            FailureKind::OnlyExternalAdmits | FailureKind::OnlyExternalRejects => {
                (SymptomClass::Disagreement, in_clause())
            }
            FailureKind::Blocked => (SymptomClass::Blocked, in_code),
            FailureKind::AssumptionFalse => (SymptomClass::Assumption, in_clause()),
            FailureKind::IllDefined => (SymptomClass::IllDefined, in_clause()),
            FailureKind::ThreadEnded => (SymptomClass::ThreadEnded, in_code),
            FailureKind::Overflow => (SymptomClass::Violation(FindingKind::Overflow), in_code),
            FailureKind::Stalled => (SymptomClass::Overrun, None),
            FailureKind::Killed => (SymptomClass::Killed, None),
            FailureKind::Died => (SymptomClass::Death, None),
            FailureKind::Linkage => (SymptomClass::Linkage, Some(program.location_of(called))),
            FailureKind::Unwatched => (SymptomClass::Unwatched, Some(program.location_of(called))),
        };
        let detail = match (&location, class) {
            (_, SymptomClass::Linkage) => String::new(),
            (None, _) if failure.exception.is_empty() => program.display_name(called),
            // A class file may have no lines, and then only the method tells two failures apart.
            (None, _) if program.location_of(called).line.is_none() => {
                format!("{} {}", failure.exception, program.display_name(called))
            }
            _ => failure.exception.clone(),
        };
        let location = location.unwrap_or_else(|| match class {
            SymptomClass::Overrun | SymptomClass::Death => {
                program.file_of(called.class).at_line(None)
            }
            _ => program.location_of(called),
        });
        let mut earlier = input
            .calls
            .iter()
            .take(failure.call + 1)
            .map(|call| table.callables[call.callable].method);
        let unconfirmed = !class.is_only_a_note()
            && (failure.unconfirmed
                || failure.assumption.is_some()
                || earlier.any(|id| contracts.is_doubted(program, id)));
        Self { class, location, detail, unconfirmed }
    }
}

fn place_in_code(project: &Project, failure: &Failure) -> Option<Location> {
    let (class, line) = failure.frame.as_ref()?;
    Some(project.program.file_of(project.program.class_index(class)?).at_line(Some(*line)))
}

/// One line on what went wrong.
pub fn describe(project: &Project, kind: FindingKind, failure: &Failure) -> String {
    let site = project.site(failure.site);
    let clause = site.as_ref().map_or("", |site| &site.text);
    let thrown = match failure.message.as_str() {
        "" => failure.exception.clone(),
        message => format!("{}: {message}", failure.exception),
    };
    match kind {
        FindingKind::Postcondition => format!("postcondition failed: {clause}"),
        FindingKind::Relation => format!("relation failed: {clause}"),
        FindingKind::Signals if failure.message.is_empty() => {
            format!("signals clause failed: {clause}")
        }
        FindingKind::Signals => {
            let place =
                place_in_code(project, failure).map(|at| format!(" at {at}")).unwrap_or_default();
            format!("signals clause failed: {clause}, for {}{place}", failure.message)
        }
        FindingKind::Invariant => format!("invariant failed: {clause}"),
        FindingKind::Constraint => format!("constraint failed: {clause}"),
        FindingKind::LoopInvariant => format!("loop invariant failed: {clause}"),
        FindingKind::Variant => format!("variant failed: {clause}: {}", failure.message),
        FindingKind::Frame => {
            format!("frame broken: {} changed, outside `{clause}`", failure.message)
        }
        FindingKind::Overflow => format!("integer overflow: {}", failure.message),
        FindingKind::Null => clause.to_owned(),
        FindingKind::Undefined => format!("undefined clause: {clause}"),
        FindingKind::Precondition => {
            let callee = site.as_ref().map(|site| site.method.as_str());
            let is_one_of_several = site.as_ref().is_some_and(|site| site.has_alternatives);
            let lead =
                if is_one_of_several { "no spec case applies; the nearest needs " } else { "" };
            format!("precondition of {} failed: {lead}{clause}", callee.unwrap_or_default())
        }
        FindingKind::Exception => format!("exception not allowed: {thrown}"),
        FindingKind::Assertion if failure.kind == FailureKind::ClauseFalse => {
            format!("assertion failed: {clause}")
        }
        FindingKind::Assertion => format!("assertion failed: {thrown}"),
        FindingKind::Exit => "exit: the program ends the JVM".to_owned(),
        FindingKind::Hang => "hang: the call does not end".to_owned(),
    }
}

/// The sub-expressions of a failed clause with their values, each once.
pub fn values(project: &Project, failure: &Failure) -> Vec<(String, String)> {
    let mut values: Vec<(String, String)> = Vec::new();
    for (expression, value) in &failure.values {
        let text = expression
            .and_then(|number| project.checking.shown.get(number))
            .map_or("the clause", String::as_str);
        let pair = (text.to_owned(), value.clone());
        if !values.contains(&pair) {
            values.push(pair);
        }
    }
    values
}
