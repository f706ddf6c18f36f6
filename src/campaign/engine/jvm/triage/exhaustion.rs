//! Judges an input that ran out of steps, stack or memory, or that ended its JVM.
//!
//! Probes and checks cost all of these too, so only the plain classes in a fresh JVM can tell a hang
//! or an overflow from an input that is merely costly.

use super::replayer::Replayer;
use super::symptom::Exhaustion;
use super::{Ruling, Shrinking, Witness, called_method, excuse, incident};
use crate::finding::FindingKind;
use crate::interrupt;
use crate::java::MethodId;
use crate::note::triage::Cost;
use crate::note::{NoteKind, TriageNote};
use crate::progress;
use crate::project::StepKind;
use crate::worker::{Failure, FailureKind, Mode, Variant, Worker};
use anyhow::Result;
use std::time::Duration;

/// Filling and unwinding the huge stack can take longer than the timeout, and is no hang.
const TIME_TO_OVERFLOW: Duration = Duration::from_mins(2);

pub struct Judge<'a> {
    pub replayer: &'a Replayer<'a>,
    pub exhaustion: Exhaustion,
}

impl Judge<'_> {
    pub fn judge(&self, worker: &mut Worker<'_>, mut first: Witness) -> Result<Ruling> {
        // The search does not record what a test consumes, and a run that hangs reports nothing.
        let table = self.replayer.table;
        if table.lacks_consumed_values(&first.input) && self.exhaustion == Exhaustion::Overrun {
            let last = worker.run_alone(table, &first.input, Mode::Judge)?.made.pop();
            first.input.calls[0].consumed = last.and_then(|it| it.consumed);
        }
        match self.exhaustion {
            Exhaustion::Overrun => match self.replayer.shrink_overrun(worker, first)? {
                (shrunk, true) => Ok(Ruling::Note(self.merely_costly(&shrunk.failure), shrunk)),
                (shrunk, false) => self.judge_plain(shrunk),
            },
            Exhaustion::OutOfMemory => self.judge_memory(worker, first),
            Exhaustion::StackOverflow | Exhaustion::Death => {
                // A large input may overflow even the huge stack where a small one does not.
                let thorough = Replayer { shrinking: Shrinking::THOROUGH, ..*self.replayer };
                self.judge_plain(thorough.shrink(worker, first)?)
            }
        }
    }

    /// Filling a heap takes long, so that is only done where it could give a finding.
    fn judge_memory(&self, worker: &mut Worker<'_>, first: Witness) -> Result<Ruling> {
        let witness = self.replayer.shrink_roughly(worker, first.clone())?;
        if self.has_contract(&witness) {
            return Ok(Ruling::Note(TriageNote::MemoryBeyondContract, witness));
        }
        // The worker's heap is fuller than a fresh one, so shrinking may have gone too far.
        let is_shrunk = witness.input != first.input;
        match self.judge_plain(witness)? {
            Ruling::Note(note, _) if note.kind() == NoteKind::Memory && is_shrunk => {
                self.judge_plain(first)
            }
            ruling => Ok(ruling),
        }
    }

    fn judge_plain(&self, witness: Witness) -> Result<Ruling> {
        let location = &self.replayer.symptom.location;
        let _step = progress::step(format!("Seeing whether a slow input ends, at {location}"));
        let Some(plain) = self.run_plain(&witness)? else {
            return Ok(Ruling::Note(self.merely_costly(&witness.failure), witness));
        };
        let (project, table, input) = (self.replayer.project, self.replayer.table, &witness.input);
        let plain = Failure { call: witness.failure.call, ..plain };
        let finding_or_note = match plain.kind {
            FailureKind::Stalled if interrupt::requested() => {
                Err(TriageNote::InterruptedBeforeTimeout)
            }
            FailureKind::Stalled if self.exhaustion == Exhaustion::OutOfMemory => {
                Err(TriageNote::MemoryThenTimeout)
            }
            FailureKind::Stalled if self.may_diverge(&witness) => Err(TriageNote::MayDiverge),
            FailureKind::Stalled => Ok(FindingKind::Hang),
            FailureKind::Blocked => {
                Err(incident::blocked(self.replayer.project, self.called(&witness), &plain))
            }
            FailureKind::Killed => Err(TriageNote::WorkerKilled),
            FailureKind::Died => Ok(FindingKind::Exit),
            FailureKind::OutOfMemory if self.has_contract(&witness) => {
                Err(TriageNote::MemoryBeyondContract)
            }
            FailureKind::OutOfMemory if excuse::of(project, table, input, &plain).is_some() => {
                Err(incident::refusal(project, table, input, &plain))
            }
            FailureKind::OutOfMemory | FailureKind::StackOverflow => Ok(FindingKind::Exception),
            // The call has ended with an exception, and only the contract could tell if that is allowed.
            _ => Err(self.merely_costly(&witness.failure)),
        };
        Ok(match finding_or_note {
            Ok(kind) => Ruling::Finding(kind, Witness { failure: plain, ..witness }),
            Err(note) => Ruling::Note(note, witness),
        })
    }

    /// How the program fails without checks or budget. A stack overflow counts only if a huge stack
    /// does not get the call to its end either. That run may exhaust the heap or the time instead, but
    /// the overflow is what the user would see.
    fn run_plain(&self, witness: &Witness) -> Result<Option<Failure>> {
        let run = |variant, patience| {
            let outcome = self.replayer.run_fresh(&witness.input, variant, patience);
            outcome.map(|outcome| outcome.failures.into_iter().next())
        };
        let overflow = match run(Variant::Plain, self.replayer.timeout)? {
            Some(failure) if failure.kind == FailureKind::StackOverflow => failure,
            other => return Ok(other),
        };
        let is_recursion = self.exhaustion == Exhaustion::StackOverflow;
        let patience =
            self.replayer.timeout.max(if is_recursion { TIME_TO_OVERFLOW } else { Duration::ZERO });
        Ok(run(Variant::Deep, patience)?.map(|deep| match deep.kind {
            FailureKind::OutOfMemory if !self.has_contract(witness) => overflow,
            FailureKind::Stalled if !interrupt::requested() && !self.may_diverge(witness) => {
                overflow
            }
            _ => deep,
        }))
    }

    fn merely_costly(&self, failure: &Failure) -> TriageNote {
        let step_site = self.replayer.project.step_sites.get(&failure.step_counter());
        let is_allocation = failure.kind == FailureKind::OutOfSteps
            && step_site.is_some_and(|site| site.kind == StepKind::Allocation);
        match self.exhaustion {
            Exhaustion::StackOverflow => TriageNote::TooCostly(Cost::Recursion),
            Exhaustion::OutOfMemory => TriageNote::MemoryOnlyInWorker,
            Exhaustion::Death => TriageNote::DeathOnlyInWorker,
            Exhaustion::Overrun if is_allocation => TriageNote::TooCostly(Cost::Allocation),
            Exhaustion::Overrun => TriageNote::TooCostly(Cost::Time),
        }
    }

    fn called(&self, witness: &Witness) -> MethodId {
        called_method(self.replayer.table, &witness.input, &witness.failure)
    }

    fn has_contract(&self, witness: &Witness) -> bool {
        let project = self.replayer.project;
        project.contracts.has_cases(&project.program, self.called(witness))
    }

    fn may_diverge(&self, witness: &Witness) -> bool {
        let project = self.replayer.project;
        project.contracts.may_diverge(&project.program, self.called(witness))
    }
}
