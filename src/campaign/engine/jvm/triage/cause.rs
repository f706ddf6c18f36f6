//! Turns a worker's report of a failure, which is mostly numbers, into the cause of a finding.

use super::symptom::location_in_code;
use crate::contract::Law;
use crate::finding::{FindingCause, FindingKind, Thrown};
use crate::project::Project;
use crate::worker::{Failure, FailureKind};
use std::time::Duration;

pub fn of(
    project: &Project,
    kind: FindingKind,
    failure: &Failure,
    timeout: Duration,
) -> FindingCause {
    let failed = project.conjunct(failure.conjunct);
    let conjunct = failed.as_ref().map(|failed| failed.text.clone()).unwrap_or_default();
    let thrown = Thrown { class: failure.exception.clone(), message: message(failure) };
    match kind {
        FindingKind::Postcondition => FindingCause::Postcondition(conjunct),
        FindingKind::Relation => FindingCause::Relation(conjunct),
        FindingKind::Invariant => FindingCause::Invariant(conjunct),
        FindingKind::Constraint => FindingCause::Constraint(conjunct),
        FindingKind::LoopInvariant => FindingCause::LoopInvariant(conjunct),
        FindingKind::Undefined => FindingCause::Undefined(conjunct),
        FindingKind::Null => FindingCause::Null(conjunct),
        FindingKind::Law => FindingCause::Law {
            statement: failure.law().map_or("", Law::statement),
            thrown: Some(thrown).filter(|it| !it.class.is_empty()),
        },
        FindingKind::Signals => {
            let class = failure.under_way.clone();
            let thrown = class.map(|class| Thrown { class, message: message(failure) });
            let thrown_at = location_in_code(project, failure).filter(|_| thrown.is_some());
            FindingCause::Signals { conjunct, thrown, thrown_at }
        }
        FindingKind::Variant => FindingCause::Variant { conjunct, values: message(failure) },
        FindingKind::Frame => {
            FindingCause::Frame { clause: conjunct, changed: failure.changed.clone() }
        }
        FindingKind::Overflow => FindingCause::Overflow { operation: message(failure) },
        FindingKind::Precondition => {
            let (callee, has_alternatives) =
                failed.map(|it| (it.method, it.has_alternatives)).unwrap_or_default();
            FindingCause::Precondition { callee, conjunct, has_alternatives }
        }
        FindingKind::Exception => {
            let is_out_of_memory = failure.kind == FailureKind::OutOfMemory;
            let heap_limit = project.executable.heap_limit().filter(|_| is_out_of_memory);
            FindingCause::Exception { thrown, heap_limit }
        }
        FindingKind::Assertion if failure.kind == FailureKind::ClauseFalse => {
            FindingCause::JmlAssertion(conjunct)
        }
        FindingKind::Assertion => FindingCause::JavaAssertion(thrown),
        FindingKind::Difference => super::difference::cause(project, failure, timeout),
        FindingKind::Exit => FindingCause::Exit,
        FindingKind::Hang => FindingCause::Hang { timeout },
    }
}

/// The worker's own text about a failure, if it has any.
pub fn message(failure: &Failure) -> Option<String> {
    Some(failure.message.clone()).filter(|message| !message.is_empty())
}

/// The sub-expressions of a failed clause with their values, each once.
pub fn values(project: &Project, failure: &Failure) -> Vec<(String, String)> {
    let mut values: Vec<(String, String)> = Vec::new();
    for (expression, value) in &failure.values {
        let text_of = |number: usize| match failure.law() {
            Some(law) => law.terms().get(number).copied(),
            None => project.checking.shown.get(number).map(String::as_str),
        };
        let text = expression.and_then(text_of).unwrap_or("the clause");
        let pair = (text.to_owned(), value.clone());
        if !values.contains(&pair) {
            values.push(pair);
        }
    }
    values
}
