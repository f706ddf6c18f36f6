//! Runs the variants of a failing input in a worker, for `jmlfuzz explain`.

use super::STALL;
use super::triage::{Symptom, SymptomClass, Witness};
use crate::explain::{self, Explanation, Judge, SampleOutcome};
use crate::finding::Finding;
use crate::input::{CallTable, Input};
use crate::interrupt;
use crate::project::{Project, Unit};
use crate::worker::{Batch, Budget, Mode, Outcome, Variant, Worker, Workers};
use anyhow::Result;
use std::time::{Duration, Instant};

const SAMPLES: usize = 1000;

/// For a hang, a lack of memory and the like, where each sample uses up a budget, a heap or a JVM.
const SAMPLES_IF_COSTLY: usize = 100;

const LONGEST_SAMPLING: Duration = Duration::from_mins(1);

struct InWorker<'a, 'w> {
    project: &'a Project,
    table: &'a CallTable,
    worker: Worker<'w>,
    wanted: Symptom,
    started: Instant,
}

pub fn explain(
    project: &Project,
    workers: Workers<'_>,
    finding: &Finding,
    unit: &Unit,
    witness: &Witness,
) -> Result<Explanation> {
    let Witness { input, failure, .. } = witness;
    let mut judge = InWorker {
        project,
        table: &unit.table,
        worker: workers.start(Variant::Checked, STALL)?,
        wanted: Symptom::of(project, &unit.table, input, failure),
        started: Instant::now(),
    };
    let mut explanation = explain::explain(finding, unit, input, &mut judge)?;
    if judge.is_costly() {
        let caveat = "A sample counts as failing once it is out of steps, stack or memory.";
        explanation.caveats.push(caveat.to_owned());
    }
    Ok(explanation)
}

impl InWorker<'_, '_> {
    /// Whether the failure is an exhaustion that the plain classes have confirmed. Under the checks
    /// another limit may be reached first, so any exhaustion then counts as the same failure.
    fn is_costly(&self) -> bool {
        !matches!(self.wanted.class, SymptomClass::Violation(_))
    }

    fn classify(&self, input: &Input, outcome: &Outcome) -> SampleOutcome {
        let symptom = |failure| Symptom::of(self.project, self.table, input, failure);
        let symptoms: Vec<_> = outcome.failures.iter().map(symptom).collect();
        let is_violation = |it: &Symptom| matches!(it.class, SymptomClass::Violation(_));
        let needs_more_steps = |it: &Symptom| matches!(it.class, SymptomClass::Exhaustion(_));
        if symptoms.contains(&self.wanted)
            || (self.is_costly() && symptoms.iter().any(needs_more_steps))
        {
            SampleOutcome::Same
        } else if symptoms.iter().any(|symptom| is_violation(symptom) && !symptom.unconfirmed) {
            SampleOutcome::Other
        } else if symptoms.is_empty() && outcome.made.len() == input.calls.len() {
            SampleOutcome::Passed
        } else {
            SampleOutcome::Unknown
        }
    }
}

impl Judge for InWorker<'_, '_> {
    fn judge(&mut self, inputs: &[Input]) -> Result<Vec<SampleOutcome>> {
        let (mut samples, mut done) = (vec![SampleOutcome::Unknown; inputs.len()], 0);
        while done < inputs.len() && !interrupt::requested() {
            let batch = Batch::of(self.table, &inputs[done..]);
            let result =
                self.worker.run_inputs(self.table, &batch, Mode::Judge, Budget::FULL, None)?;
            for outcome in &result.outcomes {
                let at = done + outcome.index;
                samples[at] = self.classify(&inputs[at], outcome);
            }
            done += result.executed.max(1);
            if result.is_lost && !self.has_patience() {
                break;
            }
        }
        Ok(samples)
    }

    fn samples(&self) -> usize {
        if self.is_costly() { SAMPLES_IF_COSTLY } else { SAMPLES }
    }

    fn has_patience(&self) -> bool {
        self.started.elapsed() < LONGEST_SAMPLING && !interrupt::requested()
    }
}
