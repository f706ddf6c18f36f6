//! Judges the variants of a failing input in a worker, for an explanation.

use super::replay::Witness;
use super::symptom::{Symptom, SymptomClass};
use super::{Rerunner, STALL};
use crate::explain::{Explanation, Judge, Verdict, explain};
use crate::finding::Finding;
use crate::input::{CallTable, Input};
use crate::interrupt;
use crate::project::{Project, Unit};
use crate::worker::{Batch, Budget, Mode, Outcome, Variant, Worker};
use anyhow::Result;
use std::time::{Duration, Instant};

const SAMPLES: usize = 1000;

/// Each of these failures takes a whole budget, a heap or a JVM.
const SAMPLES_IF_COSTLY: usize = 100;

const LONGEST_SAMPLING: Duration = Duration::from_mins(1);

struct InWorker<'a, 'w> {
    project: &'a Project,
    table: &'a CallTable,
    worker: Worker<'w>,
    wanted: Symptom,
    started: Instant,
}

impl Rerunner<'_> {
    pub fn explain(
        &self,
        finding: &Finding,
        unit: &Unit,
        witness: &Witness,
    ) -> Result<Explanation> {
        let Witness { input, failure, .. } = witness;
        let mut judge = InWorker {
            project: self.project,
            table: &unit.table,
            worker: self.workers.start(Variant::Checked, STALL)?,
            wanted: Symptom::of(self.project, &unit.table, input, failure),
            started: Instant::now(),
        };
        let mut explanation = explain(finding, unit, input, &mut judge)?;
        if judge.is_costly() {
            let caveat = "A sample counts as failing once it is out of steps, stack or memory.";
            explanation.caveats.push(caveat.to_owned());
        }
        Ok(explanation)
    }
}

impl InWorker<'_, '_> {
    /// The plain program has shown such a failure. Under the checks, any budget may end first.
    fn is_costly(&self) -> bool {
        !matches!(self.wanted.class, SymptomClass::Violation(_))
    }

    fn verdict(&self, input: &Input, outcome: &Outcome) -> Verdict {
        let symptom = |failure| Symptom::of(self.project, self.table, input, failure);
        let symptoms: Vec<_> = outcome.failures.iter().map(symptom).collect();
        let is_violation = |it: &Symptom| matches!(it.class, SymptomClass::Violation(_));
        let is_exhaustion = |it: &Symptom| !is_violation(it) && !it.class.is_only_a_note();
        if symptoms.contains(&self.wanted)
            || (self.is_costly() && symptoms.iter().any(is_exhaustion))
        {
            Verdict::Same
        } else if symptoms.iter().any(|symptom| is_violation(symptom) && !symptom.unconfirmed) {
            Verdict::Other
        } else if symptoms.is_empty() && outcome.made.len() == input.calls.len() {
            Verdict::Passed
        } else {
            Verdict::Unknown
        }
    }
}

impl Judge for InWorker<'_, '_> {
    fn judge(&mut self, inputs: &[Input]) -> Result<Vec<Verdict>> {
        let (mut verdicts, mut done) = (vec![Verdict::Unknown; inputs.len()], 0);
        while done < inputs.len() && !interrupt::requested() {
            let batch = Batch::of(self.table, &inputs[done..]);
            let result =
                self.worker.run_inputs(self.table, &batch, Mode::Judge, Budget::FULL, None)?;
            for outcome in &result.outcomes {
                let at = done + outcome.index;
                verdicts[at] = self.verdict(&inputs[at], outcome);
            }
            done += result.executed.max(1);
            if result.is_lost && !self.has_patience() {
                break;
            }
        }
        Ok(verdicts)
    }

    fn samples(&self) -> usize {
        if self.is_costly() { SAMPLES_IF_COSTLY } else { SAMPLES }
    }

    fn has_patience(&self) -> bool {
        self.started.elapsed() < LONGEST_SAMPLING && !interrupt::requested()
    }
}
