//! Sorts a worker's failures by kind and source line, so that each fault is triaged only once.

use super::excuse;
use crate::contract::Promise;
use crate::contract::source::laws;
use crate::finding::FindingKind;
use crate::input::{CallTable, Callable, Input};
use crate::java::{Location, MethodId};
use crate::project::Project;
use crate::worker::{Failure, FailureKind};

/// Failures with the same symptom are one finding, or one note.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symptom {
    pub class: SymptomClass,
    pub location: Location,
    /// The class of the exception. For a failure without a line, the method that was called.
    pub detail: String,
    /// Whether the input may have been outside a precondition that could not be evaluated, or
    /// outside an `assume`.
    pub unconfirmed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::From)]
pub enum SymptomClass {
    /// A finding, once it shows again under the checks.
    Violation(FindingKind),
    Exhaustion(Exhaustion),
    Incident(Incident),
}

/// The budget or the checks may have caused these, so the plain classes decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exhaustion {
    /// Out of steps, or stopped by the watchdog.
    Overrun,
    StackOverflow,
    OutOfMemory,
    /// The JVM has ended.
    Death,
}

/// These are never more than notes. [`FailureKind`] says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Incident {
    ClauseCut,
    Linkage,
    Unwatched,
    Disagreement,
    Blocked,
    Refusal,
    Assumption,
    IllDefined,
    ThreadEnded,
    Killed,
    Uncompared,
}

/// The method that the fuzzer had called when a failure came.
pub fn called_method(table: &CallTable, input: &Input, failure: &Failure) -> MethodId {
    let call = input.calls.get(failure.call).or(input.calls.last());
    table.callables[call.map_or(0, |call| call.callable)].method
}

impl Symptom {
    pub fn of(project: &Project, table: &CallTable, input: &Input, failure: &Failure) -> Self {
        let (program, called) = (&project.program, called_method(table, input, failure));
        let (class, location) = if failure.difference.is_some() {
            (classify(project, failure, called).0, Some(program.location_of(called)))
        } else if project.versions.is_some() && failure.kind.is_fatal() {
            // A JVM that is lost does not tell which version has lost it.
            (Incident::Uncompared.into(), Some(program.location_of(called)))
        } else if excuse::of(project, table, input, failure).is_some() {
            (Incident::Refusal.into(), location_in_code(project, failure))
        } else {
            classify(project, failure, called)
        };
        let difference = failure.difference.as_deref().map(super::difference::flavour);
        let detail = match location {
            _ if difference.is_some() => {
                format!("{} {}", program.display_name(called), difference.unwrap_or_default())
            }
            _ if class == Incident::Linkage.into() => String::new(),
            // Each law of a method is another side of one fault. An anonymous class in a jar has no
            // line, and only its name tells it from the others of its file.
            Some(ref at) if failure.kind == FailureKind::Law => {
                let class = failure.frame.as_ref().filter(|_| at.line.is_none());
                class.map(|(name, _)| name.clone()).unwrap_or_default()
            }
            None if failure.exception.is_empty() => program.display_name(called),
            // A class file may have no lines, and then only the method tells two failures apart.
            None if program.location_of(called).line.is_none() => {
                format!("{} {}", failure.exception, program.display_name(called))
            }
            _ => failure.exception.clone(),
        };
        let location = location.unwrap_or_else(|| match class {
            SymptomClass::Exhaustion(Exhaustion::Overrun | Exhaustion::Death) => {
                program.file_of(called.class).at_line(None)
            }
            _ => program.location_of(called),
        });
        let calls_so_far = input.calls.iter().take(failure.call + 1);
        let may_be_invalid = |callable: &Callable| {
            let mut stubbed = callable.stub.iter().flat_map(|stub| &stub.methods);
            project.contracts.is_doubted(program, callable.method)
                || stubbed.any(|it| project.contracts.has_unchecked_promise(program, it.id))
        };
        let mut callables = calls_so_far.map(|call| &*table.callables[call.callable]);
        let unconfirmed = !matches!(class, SymptomClass::Incident(_))
            && (failure.unconfirmed
                || failure.assumption.is_some()
                || callables.any(may_be_invalid));
        Self { class, location, detail, unconfirmed }
    }
}

/// The class of a failure, and its line if it has one.
fn classify(
    project: &Project,
    failure: &Failure,
    called: MethodId,
) -> (SymptomClass, Option<Location>) {
    let program = &project.program;
    let in_code = || location_in_code(project, failure);
    let in_clause = || project.conjunct(failure.conjunct).map(|conjunct| conjunct.location);
    let is_java_assert = || {
        let is_at_assert = |(class, line): &(String, usize)| {
            program.class_index(class).is_some_and(|class| program.asserts_at(class, *line))
        };
        failure.exception == "java.lang.AssertionError"
            && failure.frame.as_ref().is_some_and(is_at_assert)
    };
    match failure.kind {
        FailureKind::ClauseFalse => match project.conjunct(failure.conjunct) {
            Some(broken) => (kind_of_broken(broken.promise).into(), Some(broken.location)),
            None => (FindingKind::Postcondition.into(), None),
        },
        FailureKind::ClauseUndefined => (FindingKind::Undefined.into(), in_clause()),
        FailureKind::Precondition => (FindingKind::Precondition.into(), in_code()),
        FailureKind::Exception if is_java_assert() => (FindingKind::Assertion.into(), in_code()),
        FailureKind::Exception => (FindingKind::Exception.into(), in_code()),
        FailureKind::Exit => (FindingKind::Exit.into(), in_code()),
        FailureKind::Overflow | FailureKind::NotFinite => (FindingKind::Overflow.into(), in_code()),

        FailureKind::StackOverflow => (Exhaustion::StackOverflow.into(), in_code()),
        FailureKind::OutOfMemory => (Exhaustion::OutOfMemory.into(), in_code()),
        FailureKind::OutOfSteps => {
            let step_site = project.step_sites.get(&failure.step_counter());
            (Exhaustion::Overrun.into(), step_site.map(|site| site.location.clone()))
        }
        FailureKind::Stalled => (Exhaustion::Overrun.into(), None),
        FailureKind::Died => (Exhaustion::Death.into(), None),

        FailureKind::ClauseCut => (Incident::ClauseCut.into(), in_clause()),
        FailureKind::OnlyExternalAdmits | FailureKind::OnlyExternalRejects => {
            (Incident::Disagreement.into(), in_clause())
        }
        FailureKind::AssumptionFalse => (Incident::Assumption.into(), in_clause()),
        FailureKind::IllDefined => (Incident::IllDefined.into(), in_clause()),
        FailureKind::Blocked => (Incident::Blocked.into(), in_code()),
        FailureKind::Refused => (Incident::Refusal.into(), in_code()),
        FailureKind::Law => {
            let blamed = failure.law().zip(class_of(project, failure));
            let place = |(law, class)| laws::location(&project.contracts, program, law, class);
            (FindingKind::Law.into(), blamed.map(place))
        }
        FailureKind::ThreadEnded => (Incident::ThreadEnded.into(), in_code()),
        FailureKind::Difference => (FindingKind::Difference.into(), None),
        FailureKind::Uncompared => (Incident::Uncompared.into(), Some(program.location_of(called))),
        FailureKind::Killed => (Incident::Killed.into(), None),
        FailureKind::Linkage => (Incident::Linkage.into(), Some(program.location_of(called))),
        FailureKind::Unwatched => (Incident::Unwatched.into(), Some(program.location_of(called))),
    }
}

fn kind_of_broken(promise: Promise) -> FindingKind {
    match promise {
        Promise::Signals => FindingKind::Signals,
        Promise::NonNull => FindingKind::Null,
        Promise::Invariant => FindingKind::Invariant,
        Promise::Constraint => FindingKind::Constraint,
        Promise::Assertion => FindingKind::Assertion,
        Promise::LoopInvariant => FindingKind::LoopInvariant,
        Promise::Variant => FindingKind::Variant,
        Promise::Relation => FindingKind::Relation,
        Promise::Frame => FindingKind::Frame,
        Promise::Precondition | Promise::Postcondition => FindingKind::Postcondition,
    }
}

/// The class of the topmost frame in the user's sources, or the one that has broken a law.
pub fn class_of(project: &Project, failure: &Failure) -> Option<usize> {
    project.program.class_index(&failure.frame.as_ref()?.0)
}

/// The topmost line of the failure's stack trace that lies in the user's sources.
pub fn location_in_code(project: &Project, failure: &Failure) -> Option<Location> {
    let (class, line) = failure.frame.as_ref()?;
    Some(project.program.file_of(project.program.class_index(class)?).at_line(Some(*line)))
}

/// Whether the clause that has failed is about two calls.
pub fn is_of_pair(project: &Project, failure: &Failure) -> bool {
    matches!(failure.kind, FailureKind::ClauseFalse | FailureKind::ClauseUndefined)
        && project
            .conjunct(failure.conjunct)
            .is_some_and(|conjunct| conjunct.promise == Promise::Relation)
}
