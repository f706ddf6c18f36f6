//! From failures to findings and notes: one for each symptom, shrunk and confirmed.

mod unaided;

use super::history::History;
use super::replay::{Replayer, Witness, calls_until};
use super::symptom::{self, Symptom, SymptomClass, called_method};
use super::{Event, notes};
use crate::contract::Promise;
use crate::finding::{Finding, FindingKind};
use crate::hash::stable_hash;
use crate::input::{CallTable, Form, Input, Made, Strings, complexity};
use crate::interrupt;
use crate::java::Location;
use crate::note::{Note, NoteKind};
use crate::project::{Project, StepKind, Unit};
use crate::search::Failing;
use crate::store::Store;
use crate::sync::lock;
use crate::worker::{Batch, Failure, FailureKind, Variant, Worker, Workers};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::mpsc::Sender;
use std::time::Duration;

/// How many inputs with one symptom get a fresh JVM before it is left at `flaky`.
const MOST_ATTEMPTS: u32 = 3;

/// Filling and unwinding the huge stack can take longer than the timeout, and is no hang.
const TIME_TO_OVERFLOW: Duration = Duration::from_mins(2);

const BEYOND_CONTRACTS: &str = "it runs out of memory, about which a contract promises nothing";

/// Shared by all workers.
pub struct Triage<'a> {
    pub project: &'a Project,
    pub workers: Workers<'a>,
    pub timeout: Duration,
    /// False to show a failing input as it was given.
    pub shrinks: bool,
    /// Where failing inputs are saved.
    pub store: Option<&'a Store>,
    pub events: Sender<Event>,
    pub ledger: Mutex<Ledger<'a>>,
}

#[derive(Default)]
pub struct Ledger<'a> {
    /// Those that are settled, or that some worker is busy with.
    closed: BTreeSet<Symptom>,
    attempts: BTreeMap<Symptom, u32>,
    /// The simplest input that has overrun at each place. They wait, since judging one can take
    /// the whole timeout and a simpler one may yet come.
    overruns: BTreeMap<Symptom, (&'a Unit, Witness)>,
    pub findings: Vec<Finding>,
    /// One for each finding.
    pub witnesses: Vec<(&'a Unit, Witness)>,
    notes: BTreeMap<Symptom, Note>,
}

impl<'a> Ledger<'a> {
    fn take_overrun(&mut self) -> Option<(Symptom, (&'a Unit, Witness))> {
        let overrun = self.overruns.pop_first()?;
        self.closed.insert(overrun.0.clone());
        Some(overrun)
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        self.notes.values().cloned()
    }
}

/// What a symptom turned out to be.
enum Verdict {
    Finding(FindingKind, Witness),
    Note(NoteKind, String, Witness),
}

impl<'a> Triage<'a> {
    pub fn finding_count(&self) -> usize {
        lock(&self.ledger).findings.len()
    }

    pub fn has_found(&self, id: &str) -> bool {
        lock(&self.ledger).findings.iter().any(|finding| finding.id == id)
    }

    /// Deals with the failures of one batch.
    pub fn examine<'i>(
        &self,
        worker: &mut Worker<'_>,
        unit: &'a Unit,
        corpus: &(impl Iterator<Item = &'i Input> + Clone),
        batch: &Batch,
        failing: Vec<Failing>,
    ) -> Result<()> {
        let mut found = Vec::new();
        for Failing { index, input, made, failures } in failing {
            for failure in &failures {
                let symptom = Symptom::of(self.project, &unit.table, &input, failure);
                if symptom.class == SymptomClass::Killed && interrupt::requested() {
                    // A scheduler ends a job by signalling all its processes.
                } else if symptom.class.is_only_a_note() {
                    let note = || self.mere_note(&unit.table, &input, &made, failure, &symptom);
                    lock(&self.ledger).notes.entry(symptom.clone()).or_insert_with(note);
                } else if !self.is_asked_for(&unit.table, &input, failure) {
                    // The user has narrowed the run to other methods.
                } else if let Some(witness) = Witness::new(&unit.table, &input, &made, failure) {
                    if symptom.class == SymptomClass::Overrun {
                        self.postpone(symptom, unit, witness);
                    } else if lock(&self.ledger).closed.insert(symptom.clone()) {
                        let corpus = &corpus.clone().collect::<Vec<_>>();
                        let history = Some(History { batch, index, corpus });
                        found.extend(self.settle(worker, unit, &symptom, witness, history)?);
                    }
                } else {
                    let note = notes::lost_early(self.project, &unit.table, &input, failure);
                    lock(&self.ledger).notes.entry(symptom).or_insert(note);
                }
            }
        }
        self.announce(found);
        Ok(())
    }

    /// It shows the valid calls before the one in question, which need not have been made.
    fn mere_note(
        &self,
        table: &CallTable,
        input: &Input,
        made: &[Made],
        failure: &Failure,
        symptom: &Symptom,
    ) -> Note {
        let mut made: Vec<_> =
            made.iter().filter(|made| made.call < failure.call).cloned().collect();
        made.push(Made { call: failure.call, times: failure.repetition + 1, thrown: None });
        let shown = calls_until(table, input, &made, failure);
        let note = notes::describe(self.project, table, input, failure, symptom);
        let java = if note.java.is_empty() {
            Vec::new()
        } else {
            table.to_java(&shown, Strings::Literals)
        };
        Note { java, ..note }
    }

    /// Judges one of the inputs that overran. Tells whether there was any.
    pub fn settle_overrun(&self, worker: &mut Worker<'_>) -> Result<bool> {
        let Some((symptom, (unit, witness))) = lock(&self.ledger).take_overrun() else {
            return Ok(false);
        };
        let found = self.settle(worker, unit, &symptom, witness, None)?;
        self.announce(found.into_iter().collect());
        Ok(true)
    }

    fn announce(&self, found: Vec<Finding>) {
        if !found.is_empty() {
            // Nobody listens once the report has failed, and that error ends the run.
            let _ = self.events.send(Event::Found(found));
        }
    }

    fn postpone(&self, symptom: Symptom, unit: &'a Unit, witness: Witness) {
        let mut ledger = lock(&self.ledger);
        let is_simpler = |(other_unit, other): &(&Unit, Witness)| {
            complexity(&unit.table, &witness.input) < complexity(&other_unit.table, &other.input)
        };
        if !ledger.closed.contains(&symptom) && ledger.overruns.get(&symptom).is_none_or(is_simpler)
        {
            ledger.overruns.insert(symptom, (unit, witness));
        }
    }

    fn settle(
        &self,
        worker: &mut Worker<'_>,
        unit: &'a Unit,
        symptom: &Symptom,
        first: Witness,
        history: Option<History<'_>>,
    ) -> Result<Option<Finding>> {
        let replayer =
            Replayer { project: self.project, workers: self.workers, table: &unit.table, symptom };
        let verdict = match symptom.class {
            SymptomClass::Violation(kind) => {
                self.confirm(&replayer, worker, kind, &first, history)?
            }
            SymptomClass::Overrun => match replayer.shrink_overrun(worker, first)? {
                (shrunk, true) => self.merely_costly(symptom, shrunk),
                (shrunk, false) => self.judge_plain(&replayer, shrunk)?,
            },
            SymptomClass::OutOfMemory => self.judge_memory(&replayer, worker, first)?,
            _ => self.judge_plain(&replayer, replayer.shrink(worker, first)?)?,
        };
        let (kind, message, witness) = match verdict {
            Verdict::Finding(kind, witness) if !symptom.unconfirmed => {
                return self.record(unit, symptom, kind, &witness);
            }
            Verdict::Finding(kind, witness) => {
                let what = self.describe(kind, &witness.failure);
                let why = match witness.failure.assumption.and_then(|site| self.project.site(site))
                {
                    Some(assumed) => {
                        format!("the `assume` at {} was false or not evaluated", assumed.location)
                    }
                    None => "part of the precondition could not be evaluated".to_owned(),
                };
                (NoteKind::Unconfirmed, format!("{what}, but {why}"), witness)
            }
            Verdict::Note(kind, message, witness) => (kind, message, witness),
        };
        let note = Note {
            java: unit.table.to_java(&witness.input, witness.strings),
            ..Note::new(kind, Some(symptom.location.clone()), message)
        };
        let mut ledger = lock(&self.ledger);
        ledger.notes.insert(symptom.clone(), note);
        let attempts = ledger.attempts.entry(symptom.clone()).or_default();
        *attempts += 1;
        if kind == NoteKind::Flaky && *attempts < MOST_ATTEMPTS {
            ledger.closed.remove(symptom);
        }
        Ok(None)
    }

    /// Shrinking ran in a used JVM, and may have come to rely on its state: the first input is the
    /// fallback, and then that with the inputs before it.
    fn confirm(
        &self,
        replayer: &Replayer<'_>,
        worker: &mut Worker<'_>,
        kind: FindingKind,
        first: &Witness,
        history: Option<History<'_>>,
    ) -> Result<Verdict> {
        let timeout = self.timeout;
        let shrunk =
            if self.shrinks { replayer.shrink(worker, first.clone())? } else { first.clone() };
        let unshrunk = (first.input != shrunk.input).then_some(&first.input);
        let mut of_our_making = None;
        for input in std::iter::once(&shrunk.input).chain(unshrunk) {
            if let Some(seen) = replayer.confirm(input, timeout)? {
                match self.unless_of_our_making(replayer, kind, seen)? {
                    finding @ Verdict::Finding(..) => return Ok(finding),
                    note @ Verdict::Note(..) => drop(of_our_making.get_or_insert(note)),
                }
            }
        }
        if let Some(note) = of_our_making {
            return Ok(note);
        }
        if self.is_of_pair(&first.failure) {
            let what = self.describe(kind, &shrunk.failure);
            let message =
                format!("the same calls give different results, so this is no finding: {what}");
            return Ok(Verdict::Note(NoteKind::Flaky, message, shrunk));
        }
        if let Some(history) = history
            && let Some(confirmed) =
                replayer.confirm_with_history(worker, &first.input, history, timeout)?
        {
            return self.unless_of_our_making(replayer, kind, confirmed);
        }
        let message = format!(
            "this did not happen again in a fresh JVM: {}",
            self.describe(kind, &shrunk.failure)
        );
        Ok(Verdict::Note(NoteKind::Flaky, message, shrunk))
    }

    fn unless_of_our_making(
        &self,
        replayer: &Replayer<'_>,
        kind: FindingKind,
        seen: Witness,
    ) -> Result<Verdict> {
        if unaided::fails_too(replayer, &seen, self.timeout)? {
            return Ok(Verdict::Finding(kind, seen));
        }
        let what = self.describe(kind, &seen.failure);
        let message = format!(
            "this does not happen without jmlfuzz's other checks, which may have caused it: {what}"
        );
        Ok(Verdict::Note(NoteKind::Flaky, message, seen))
    }

    /// False in a method that is no target, and was only called to bring about a state. So it is
    /// for what a class without targets throws while an argument is built.
    fn is_asked_for(&self, table: &CallTable, input: &Input, failure: &Failure) -> bool {
        let Some(call) = input.calls.get(failure.call) else { return true };
        let (callable, targets) = (&table.callables[call.callable], &self.project.targets);
        let builds = callable.form != Form::Instance && callable.result.is_some();
        let is_thrown_elsewhere = || {
            targets.is_narrowed
                && !failure.exception.is_empty()
                && targets.all.iter().all(|target| target.method.class != callable.method.class)
        };
        callable.is_target || callable.form == Form::Holder || (builds && !is_thrown_elsewhere())
    }

    /// Whether a clause about two calls has failed.
    fn is_of_pair(&self, failure: &Failure) -> bool {
        matches!(failure.kind, FailureKind::ClauseFalse | FailureKind::ClauseUndefined)
            && self.project.site(failure.site).is_some_and(|site| site.promise == Promise::Relation)
    }

    /// Filling a heap takes long, so that is only done where it could give a finding.
    fn judge_memory(
        &self,
        replayer: &Replayer<'_>,
        worker: &mut Worker<'_>,
        first: Witness,
    ) -> Result<Verdict> {
        let witness = replayer.shrink_roughly(worker, first.clone())?;
        let called = called_method(replayer.table, &witness.input, &witness.failure);
        if self.project.contracts.has_cases(&self.project.program, called) {
            return Ok(Verdict::Note(NoteKind::Memory, BEYOND_CONTRACTS.to_owned(), witness));
        }
        // The worker's heap holds more than a fresh one, so shrinking may have gone too far.
        let is_shrunk = witness.input != first.input;
        match self.judge_plain(replayer, witness)? {
            Verdict::Note(NoteKind::Memory, ..) if is_shrunk => self.judge_plain(replayer, first),
            verdict => Ok(verdict),
        }
    }

    /// How the program fails without checks or budget. A stack overflow counts only if a huge stack
    /// does not get the call to its end either. That may fill the heap or the time instead, but the
    /// overflow is what the user will see.
    fn fail_plain(&self, replayer: &Replayer<'_>, witness: &Witness) -> Result<Option<Failure>> {
        let run = |variant, patience| {
            let outcome = replayer.run_fresh(&witness.input, variant, patience);
            outcome.map(|outcome| outcome.failures.into_iter().next())
        };
        let overflow = match run(Variant::Plain, self.timeout)? {
            Some(failure) if failure.kind == FailureKind::StackOverflow => failure,
            other => return Ok(other),
        };
        let (program, contracts) = (&self.project.program, &self.project.contracts);
        let called = called_method(replayer.table, &witness.input, &witness.failure);
        let is_recursion = replayer.symptom.class == SymptomClass::StackOverflow;
        let patience =
            self.timeout.max(if is_recursion { TIME_TO_OVERFLOW } else { Duration::ZERO });
        Ok(run(Variant::Deep, patience)?.map(|deep| match deep.kind {
            FailureKind::OutOfMemory if !contracts.has_cases(program, called) => overflow,
            FailureKind::Stalled
                if !interrupt::requested() && !contracts.may_diverge(program, called) =>
            {
                overflow
            }
            _ => deep,
        }))
    }

    fn judge_plain(&self, replayer: &Replayer<'_>, witness: Witness) -> Result<Verdict> {
        let (program, contracts) = (&self.project.program, &self.project.contracts);
        let called = called_method(replayer.table, &witness.input, &witness.failure);
        let _ = self.events.send(Event::Judging(replayer.symptom.location.clone()));
        let note = |kind, message: &str| Verdict::Note(kind, message.to_owned(), witness.clone());
        let Some(failure) = self.fail_plain(replayer, &witness)? else {
            return Ok(self.merely_costly(replayer.symptom, witness));
        };
        let finding = |kind| {
            let failure = Failure { call: witness.failure.call, ..failure.clone() };
            Verdict::Finding(kind, Witness { failure, ..witness.clone() })
        };
        Ok(match failure.kind {
            FailureKind::Stalled if interrupt::requested() => note(
                NoteKind::Slow,
                "the run was interrupted before this could be told from a hang",
            ),
            FailureKind::Stalled if replayer.symptom.class == SymptomClass::OutOfMemory => note(
                NoteKind::Memory,
                "a worker ran out of memory here, and a fresh JVM did not finish in time",
            ),
            FailureKind::Stalled if contracts.may_diverge(program, called) => note(
                NoteKind::Unconfirmed,
                "the call does not end, which its `diverges` clause may allow",
            ),
            FailureKind::Stalled => finding(FindingKind::Hang),
            FailureKind::Blocked => {
                let failure = Failure { call: witness.failure.call, ..failure.clone() };
                let (table, input) = (replayer.table, &witness.input);
                let symptom = Symptom::of(self.project, table, input, &failure);
                let blocked = notes::describe(self.project, table, input, &failure, &symptom);
                note(NoteKind::Blocked, &blocked.message())
            }
            FailureKind::Killed => note(NoteKind::Flaky, notes::KILLED),
            FailureKind::Died => finding(FindingKind::Exit),
            FailureKind::OutOfMemory if contracts.has_cases(program, called) => {
                note(NoteKind::Memory, BEYOND_CONTRACTS)
            }
            FailureKind::OutOfMemory | FailureKind::StackOverflow => {
                finding(FindingKind::Exception)
            }
            // Only the contract could tell whether this exception is allowed.
            _ => self.merely_costly(replayer.symptom, witness),
        })
    }

    fn merely_costly(&self, symptom: &Symptom, witness: Witness) -> Verdict {
        let is_allocation = witness.failure.kind == FailureKind::OutOfSteps
            && self
                .project
                .step_sites
                .get(&witness.failure.site)
                .is_some_and(|site| site.kind == StepKind::Allocation);
        let (kind, message) = match symptom.class {
            SymptomClass::StackOverflow => (
                NoteKind::Slow,
                "inputs like this one recurse too deeply to be checked, though this one ends",
            ),
            SymptomClass::OutOfMemory => {
                (NoteKind::Memory, "a worker ran out of memory here, but a fresh JVM does not")
            }
            SymptomClass::Death => {
                (NoteKind::Flaky, "a worker died on this input, but a fresh JVM does not")
            }
            _ if is_allocation => (
                NoteKind::Slow,
                "inputs like this one allocate too much to be checked, though this one ends",
            ),
            _ => (
                NoteKind::Slow,
                "inputs like this one take too long to be checked, though this one ends",
            ),
        };
        Verdict::Note(kind, message.to_owned(), witness)
    }

    pub fn describe(&self, kind: FindingKind, failure: &Failure) -> String {
        let what = symptom::describe(self.project, kind, failure);
        match (kind, self.project.executable.heap_limit()) {
            (FindingKind::Hang, _) => {
                format!("{what} within {}", humantime::format_duration(self.timeout))
            }
            // Java's own limit grows with the machine, and the call may well fit into that.
            (_, Some(limit)) if failure.kind == FailureKind::OutOfMemory => {
                format!("{what} (with {limit})")
            }
            _ => what,
        }
    }

    /// Saves a finding, unless another symptom has turned out to be the same one.
    fn record(
        &self,
        unit: &'a Unit,
        symptom: &Symptom,
        kind: FindingKind,
        witness: &Witness,
    ) -> Result<Option<Finding>> {
        let program = &self.project.program;
        let Symptom { location, detail, .. } = match kind {
            FindingKind::Exception => {
                Symptom::of(self.project, &unit.table, &witness.input, &witness.failure)
            }
            _ => symptom.clone(),
        };
        let target =
            program.display_name(called_method(&unit.table, &witness.input, &witness.failure));
        let detail = if kind == FindingKind::Exception || location.line.is_none() {
            detail
        } else {
            String::new()
        };
        let id =
            format!("{:06x}", stable_hash(&format!("{} {location} {detail}", kind.name())) >> 8);
        let mut ledger = lock(&self.ledger);
        ledger.notes.remove(symptom);
        if ledger.findings.iter().any(|known| known.id == id && known.location == location) {
            return Ok(None);
        }
        let mut finding = Finding {
            input: None,
            id,
            kind,
            target,
            message: self.describe(kind, &witness.failure),
            source_line: source_line(self.project, &location),
            location,
            java: unit.table.to_java(&witness.input, witness.strings),
            sides: (witness.input.sides().filter(|_| self.is_of_pair(&witness.failure)))
                .map(|sides| sides.map(|side| unit.table.to_java(&side, witness.strings))),
            values: symptom::values(self.project, &witness.failure),
        };
        if let Some(store) = self.store {
            store.save_finding(unit, &mut finding, &witness.input)?;
        }
        ledger.findings.push(finding.clone());
        ledger.witnesses.push((unit, witness.clone()));
        Ok(Some(finding))
    }
}

fn source_line(project: &Project, location: &Location) -> Option<String> {
    let file =
        project.program.files.iter().find(|file| file.at_line(location.line) == *location)?;
    Some(file.line(location.line?).trim().to_owned()).filter(|_| !file.text.is_empty())
}
