//! From the failures that workers report to findings and notes.
//!
//! Failures with the same [`Symptom`] count as one, and only the first gets any work. It is shrunk in
//! the worker, and must then show again in a fresh JVM. Nothing becomes a finding that the program, as
//! javac compiles it, would not do by itself.
//!
//! | The symptom is | It is judged by |
//! |---|---|
//! | a violation: a false clause, an exception | `violation`, with `history` and `unaided` |
//! | a difference from the old version | `difference`, on the plain classes of both |
//! | an exhaustion: of steps, stack or memory, or a dead JVM | `exhaustion`, on the plain classes |
//! | an incident: a blocked side effect and the like | nothing: `incident` makes a note of it |
//!
//! The `docket` knows what has become of each symptom, and its `backlog` which failures still wait.

mod arithmetic;
mod backlog;
mod cause;
pub mod difference;
mod docket;
mod excuse;
mod exhaustion;
mod history;
mod identity;
mod incident;
mod replayer;
mod shrinking;
mod symptom;
mod unaided;
mod violation;
mod witness;

pub use replayer::Replayer;
pub use shrinking::Shrinking;
pub use symptom::{Incident, Symptom, SymptomClass, called_method};
pub use witness::Witness;

use crate::campaign::ledger::Ledger;
use crate::finding::{Finding, FindingCause, FindingKind, id_for};
use crate::input::{CallTable, Form, Input};
use crate::interrupt;
use crate::java::Location;
use crate::note::{Note, TriageNote};
use crate::progress;
use crate::project::{Project, Unit};
use crate::search::Failing;
use crate::sync::lock;
use crate::worker::{Batch, Failure, FailureKind, Worker, Workers};
use anyhow::Result;
use backlog::{Case, Past};
use docket::Docket;
use history::History;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use symptom::Exhaustion;
use tracing::debug;

/// Shared by all lanes. No lock is held while a failure is shrunk or confirmed.
pub struct Triage<'a, 'l> {
    pub project: &'a Project,
    pub workers: Workers<'a>,
    pub ledger: &'l Ledger<'l>,
    timeout: Duration,
    shrinking: Shrinking,
    docket: Mutex<Docket<'a>>,
    witnesses: Mutex<HashMap<String, (&'a Unit, Witness)>>,
}

/// When a new failure is judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Now,
    /// While the search goes on, by [`Triage::settle_handed_over`].
    Meanwhile,
}

/// What a symptom has turned out to be, with the input that shows it best.
enum Ruling {
    Finding(FindingKind, Witness),
    Note(TriageNote, Witness),
}

impl<'a, 'l> Triage<'a, 'l> {
    pub fn new(
        project: &'a Project,
        workers: Workers<'a>,
        timeout: Duration,
        shrinking: Shrinking,
        ledger: &'l Ledger<'l>,
    ) -> Self {
        let (docket, witnesses) = Default::default();
        Self { project, workers, ledger, timeout, shrinking, docket, witnesses }
    }

    /// Deals with the failures of one batch. The corpus is needed only for a failure that depends on
    /// what earlier inputs left behind.
    pub fn examine<'i>(
        &self,
        worker: &mut Worker<'_>,
        when: When,
        unit: &'a Unit,
        corpus: &(impl Iterator<Item = &'i Input> + Clone),
        batch: &Batch,
        failing: Vec<Failing>,
    ) -> Result<()> {
        let (project, table, mut found) = (self.project, &unit.table, Vec::new());
        let past = LazyCell::new(|| {
            Arc::new(Past { batch: batch.clone(), corpus: corpus.clone().cloned().collect() })
        });
        let hand_over = |symptom: &Symptom, witness: &Witness, index| {
            lock(&self.docket).hand_over(symptom, || {
                let (symptom, witness) = (symptom.clone(), witness.clone());
                Case { unit, symptom, witness, index, past: Arc::clone(&past) }
            })
        };
        for Failing { index, input, made, failures } in failing {
            for failure in failures.iter().filter(|it| !is_of_library(project, table, &input, it)) {
                let symptom = Symptom::of(project, table, &input, failure);
                if let SymptomClass::Incident(incident) = symptom.class {
                    // A job scheduler ends a job by signalling all its processes, the workers too.
                    let is_idle = match incident {
                        Incident::Killed => interrupt::requested(),
                        Incident::Refusal => {
                            project.is_in_tests(&symptom.location)
                                || !self.is_asked_for(table, &input, failure)
                        }
                        _ => false,
                    };
                    if !is_idle {
                        let note = || {
                            incident::note(
                                project,
                                table,
                                &input,
                                &made,
                                failure,
                                (incident, &symptom.location),
                            )
                        };
                        lock(&self.docket).note_shortest(&symptom, failure.call, note);
                    }
                } else if project.is_in_tests(&symptom.location)
                    && !is_of_test(project, table, &input, failure)
                {
                    // This test code only builds arguments.
                } else if !self.is_asked_for(table, &input, failure) {
                    // The user has narrowed the run to other methods.
                } else if let Some(witness) = Witness::new(table, &input, &made, failure) {
                    if symptom.class == SymptomClass::Exhaustion(Exhaustion::Overrun) {
                        lock(&self.docket).postpone(symptom, unit, witness);
                    } else if when == When::Meanwhile && hand_over(&symptom, &witness, index) {
                        // Another lane judges it.
                    } else if lock(&self.docket).take_on(&symptom) {
                        let corpus = &corpus.clone().collect::<Vec<_>>();
                        let history = Some(History { batch, index, corpus });
                        found.extend(self.settle(worker, unit, &symptom, witness, history)?);
                    }
                } else {
                    let note = || incident::lost_before_call(project, table, &input, failure);
                    lock(&self.docket).note_first(&symptom, note);
                }
            }
        }
        self.ledger.announce(found);
        Ok(())
    }

    /// Judges the failures that were handed over from one batch. False if none was waiting.
    pub fn settle_handed_over(&self, worker: &mut Worker<'_>) -> Result<bool> {
        let Some(first) = lock(&self.docket).take_case(|_| true) else { return Ok(false) };
        let (past, mut next, mut found) = (Arc::clone(&first.past), Some(first), Vec::new());
        while let Some(case @ Case { unit, symptom, witness, .. }) = &next {
            Replayer::warm_up(worker, &unit.table, symptom, &witness.input)?;
            let settle =
                |it: History<'_>| self.settle(worker, unit, symptom, witness.clone(), Some(it));
            found.extend(case.with_history(settle)?);
            let mut docket = lock(&self.docket);
            docket.close_case(symptom);
            next = docket.take_case(|other| Arc::ptr_eq(&other.past, &past));
        }
        self.ledger.announce(found);
        Ok(true)
    }

    /// Judges one of the inputs that overran. False if none was waiting.
    pub fn settle_overrun(&self, worker: &mut Worker<'_>) -> Result<bool> {
        let Some((symptom, unit, witness)) = lock(&self.docket).take_overrun() else {
            return Ok(false);
        };
        self.ledger.announce(self.settle(worker, unit, &symptom, witness, None)?);
        Ok(true)
    }

    pub fn cause(&self, kind: FindingKind, failure: &Failure) -> FindingCause {
        cause::of(self.project, kind, failure, self.timeout)
    }

    /// At most one for each symptom that is no finding.
    pub fn notes(&self) -> Vec<Note> {
        lock(&self.docket).notes()
    }

    /// The witness of each finding, by the finding's id.
    pub fn witnesses(&self) -> HashMap<String, (&'a Unit, Witness)> {
        lock(&self.witnesses).clone()
    }

    /// False for a failure in a method that is no target, and was only called to bring about a state.
    /// Under `--target`, also for what a class without targets throws while an argument is built.
    fn is_asked_for(&self, table: &CallTable, input: &Input, failure: &Failure) -> bool {
        let Some(call) = input.calls.get(failure.call) else { return true };
        let (callable, targets) = (&table.callables[call.callable], &self.project.targets);
        if failure.kind == FailureKind::Law && callable.needs_own_receiver {
            // The object is of a class that only the classes around it can hand out.
            let program = &self.project.program;
            let outer = symptom::class_of(self.project, failure).map(|it| program.top_level(it));
            return targets.all.iter().any(|it| Some(program.top_level(it.method.class)) == outer);
        }
        let builds = callable.form != Form::Instance && callable.result.is_some();
        let is_thrown_elsewhere = || {
            targets.is_narrowed
                && !failure.exception.is_empty()
                && targets.all.iter().all(|target| target.method.class != callable.method.class)
        };
        callable.is_target || callable.called().is_none() || (builds && !is_thrown_elsewhere())
    }

    /// Judges the first input with a symptom. Gives the finding, if it is a new one.
    fn settle(
        &self,
        worker: &mut Worker<'_>,
        unit: &'a Unit,
        symptom: &Symptom,
        first: Witness,
        history: Option<History<'_>>,
    ) -> Result<Option<Finding>> {
        let Self { project, workers, timeout, shrinking, .. } = *self;
        let Symptom { class, location, .. } = symptom;
        debug!(unit = unit.name, ?class, %location, "a failure is triaged");
        let _step = progress::step(format!("Shrinking and confirming a failure at {location}"));
        let replayer =
            &Replayer { project, workers, table: &unit.table, symptom, timeout, shrinking };
        let ruling = match *class {
            SymptomClass::Violation(FindingKind::Difference) => {
                difference::judge(replayer, replayer.shrink(worker, first)?)?
            }
            SymptomClass::Violation(kind) => {
                let shrunk = replayer.shrink(worker, first.clone())?;
                violation::judge(replayer, worker, kind, &first, shrunk, history)?
            }
            SymptomClass::Exhaustion(exhaustion) => {
                // Only a shrunk input tells an exhaustion that is endless from one that is large.
                let shrinking =
                    if shrinking == Shrinking::OFF { Shrinking::THOROUGH } else { shrinking };
                let replayer = &Replayer { shrinking, ..*replayer };
                let ruling = exhaustion::Judge { replayer, exhaustion }.judge(worker, first)?;
                if project.versions.is_some() {
                    difference::of_endless(replayer, worker, ruling)?
                } else {
                    ruling
                }
            }
            SymptomClass::Incident(_) => return Ok(None),
        };
        let (note, witness) = match ruling {
            Ruling::Finding(kind, witness) if !symptom.unconfirmed => {
                return self.enter_finding(unit, symptom, kind, witness);
            }
            Ruling::Finding(kind, witness) => (self.unconfirmed(kind, &witness.failure), witness),
            Ruling::Note(note, witness) => (note, witness),
        };
        debug!(?class, %location, kind = note.kind().name(), "a failure is only a note");
        let java = unit.table.printer().to_java(&witness.input, witness.strings);
        let mut docket = lock(&self.docket);
        if *class == Exhaustion::Overrun.into() && matches!(note, TriageNote::TooCostly(_)) {
            docket.remember_slow(symptom, unit, witness);
        }
        docket.dismiss(symptom, Note { java, ..Note::new(note, Some(location.clone())) });
        Ok(None)
    }

    /// For a failure that is real, on an input that may not have been valid.
    fn unconfirmed(&self, kind: FindingKind, failure: &Failure) -> TriageNote {
        let cause = self.cause(kind, failure).into();
        match failure.assumption.and_then(|conjunct| self.project.conjunct(conjunct)) {
            Some(assume) => TriageNote::AfterAssumption { cause, assume: assume.location },
            None => TriageNote::PerhapsInvalid(cause),
        }
    }

    fn enter_finding(
        &self,
        unit: &'a Unit,
        symptom: &Symptom,
        kind: FindingKind,
        witness: Witness,
    ) -> Result<Option<Finding>> {
        let (project, table) = (self.project, &unit.table);
        let Witness { input, failure, strings, remarks } = &witness;
        // An exhaustion may have become an exception on the plain classes, with a line of its own.
        let is_exception = kind == FindingKind::Exception;
        let Symptom { location, detail, .. } = if is_exception {
            Symptom::of(project, table, input, failure)
        } else {
            symptom.clone()
        };
        let detail = if is_exception || location.line.is_none() { &*detail } else { "" };

        let target = project.program.display_name(called_method(table, input, failure));
        let identity = match &failure.difference {
            Some(seen) => identity::of_difference(&target, seen),
            None => identity::of(project, kind, failure, (&location, detail)),
        };
        let (java, cause) = (table.printer().to_java(input, *strings), self.cause(kind, failure));
        let sides = if let FindingCause::Difference(difference) = &cause {
            Some(difference.sides(&java))
        } else {
            let sides = input.sides().filter(|_| symptom::is_of_pair(project, failure));
            sides.map(|sides| sides.map(|side| table.printer().to_java(&side, *strings)))
        };
        let finding = Finding {
            id_of_line: id_for(&format!("{} {location} {detail}", kind.name())),
            source_line: source_line(project, &location),
            java,
            sides,
            values: cause::values(project, failure),
            remarks: remarks.clone(),
            ..Finding::new(&identity, cause, target, location)
        };
        lock(&self.docket).withdraw_note(symptom);
        let entered = self.ledger.enter(finding, unit, input)?;
        lock(&self.witnesses).extend(entered.iter().map(|it| it.id.clone()).zip([(unit, witness)]));
        Ok(entered)
    }
}

/// Whether a failure came in the call of a target that is test code, and so judges the program.
fn is_of_test(project: &Project, table: &CallTable, input: &Input, failure: &Failure) -> bool {
    let callable = input.calls.get(failure.call).map(|call| &table.callables[call.callable]);
    callable.is_some_and(|it| {
        it.is_target && project.is_in_tests(&project.program.location_of(it.method))
    })
}

/// Whether a failure came in a library's method that the input called. That is the input's doing,
/// unless the method stands for a lambda of the program's, and the failure lies in its code.
pub fn is_of_library(
    project: &Project,
    table: &CallTable,
    input: &Input,
    failure: &Failure,
) -> bool {
    input.calls.get(failure.call).is_some_and(|call| {
        let callable = &table.callables[call.callable];
        let has_place = failure.frame.is_some()
            || !matches!(
                failure.kind,
                FailureKind::Exception
                    | FailureKind::Stalled
                    | FailureKind::Died
                    | FailureKind::Linkage
                    | FailureKind::StackOverflow
                    | FailureKind::OutOfMemory
            );
        project.program.is_library(callable.method.class)
            && !(callable.is_target && has_place)
            && failure.kind != FailureKind::Law
    })
}

fn source_line(project: &Project, location: &Location) -> Option<String> {
    let file =
        project.program.files.iter().find(|file| file.at_line(location.line) == *location)?;
    Some(file.line(location.line?).trim().to_owned()).filter(|_| !file.text.is_empty())
}
