//! Runs given inputs once each in one worker, and triages their failures as a campaign would.

use super::triage::{Shrinking, Triage, When, Witness};
use super::{STALL, explaining, recall};
use crate::campaign::ledger::Ledger;
use crate::campaign::recall::Recall;
use crate::campaign::rerun::{fail_if_interrupted, show_findings};
use crate::campaign::{Observer, Rerun};
use crate::explain::Explanation;
use crate::finding::Finding;
use crate::input::Input;
use crate::progress;
use crate::project::{Project, Unit};
use crate::search::Failing;
use crate::store::{OpenFinding, Register, Store};
use crate::worker::{Batch, Budget, Mode, Outcome, Variant, Worker, Workers};
use anyhow::Result;
use std::collections::BTreeMap;
use std::time::Duration;

pub struct Rerunner<'a> {
    pub project: &'a Project,
    pub workers: Workers<'a>,
    pub timeout: Duration,
    pub shrinking: Shrinking,
    /// Where failing inputs are saved, if anywhere.
    pub store: Option<&'a Store>,
    pub register: &'a Register,
}

impl<'a> Rerunner<'a> {
    /// Also tells what has become of some open findings, but changes none of their records.
    pub fn rerun(
        &self,
        inputs: &[(&'a Unit, Input)],
        earlier: Vec<OpenFinding>,
        observer: &mut impl Observer,
    ) -> Result<Rerun<'a>> {
        let ledger = Ledger::new(self.store, self.register);
        let triage = Triage::new(self.project, self.workers, self.timeout, self.shrinking, &ledger);
        let mut by_unit: BTreeMap<_, (&Unit, Vec<Input>)> = BTreeMap::new();
        for (unit, input) in inputs {
            by_unit.entry(&unit.name).or_insert((unit, Vec::new())).1.push(input.clone());
        }
        let (mut worker, mut rerun) =
            (self.workers.start(Variant::Checked, STALL)?, Rerun::default());
        let (step, mut done) = (progress::step("Running the saved inputs"), 0);
        for (unit, of_unit) in by_unit.into_values() {
            step.count(done, inputs.len());
            rerun_unit(&triage, &mut worker, unit, &of_unit, &mut rerun)?;
            done += of_unit.len();
            show_findings(&ledger, observer);
        }
        drop(step);
        let recall = Recall::new(&ledger, earlier);
        while recall.replay_next(|earlier| recall::replay(&triage, &mut worker, earlier))?
            || triage.settle_overrun(&mut worker)?
        {
            fail_if_interrupted()?;
            show_findings(&ledger, observer);
        }
        Rerun { witnesses: triage.witnesses(), notes: triage.notes(), ..rerun }
            .close(&ledger, &recall)
    }

    pub fn explain(
        &self,
        finding: &Finding,
        unit: &Unit,
        witness: &Witness,
    ) -> Result<Explanation> {
        let _step = progress::step(format!("Sampling inputs like that of finding {}", finding.id));
        explaining::explain(self.project, self.workers, finding, unit, witness)
    }

    /// Runs valid calls on the plain classes, for as long as a debugger holds them.
    pub fn debug(&self, unit: &Unit, input: &Input, port: u16) -> Result<()> {
        let mut worker = self.workers.start(Variant::Debugged(port), Duration::MAX)?;
        worker.run_alone(&unit.table, input, Mode::Judge).map(drop)
    }
}

fn rerun_unit<'a>(
    triage: &Triage<'a, '_>,
    worker: &mut Worker<'_>,
    unit: &'a Unit,
    inputs: &[Input],
    rerun: &mut Rerun<'a>,
) -> Result<()> {
    let (table, mut done) = (&unit.table, 0);
    while done < inputs.len() {
        fail_if_interrupted()?;
        let batch = Batch::of(table, &inputs[done..]);
        let mut result = worker.run_inputs(table, &batch, Mode::Judge, Budget::FULL, None)?;
        if result.is_lost && result.executed > 1 {
            // The outcomes of the inputs before the culprit were lost with the JVM.
            rerun_unit(triage, worker, unit, &inputs[done..done + result.executed - 1], rerun)?;
        }
        let mut failing = Vec::new();
        for Outcome { index, made, failures, .. } in result.outcomes.drain(..) {
            let input = inputs[done + index].clone();
            if table.pruner().made_a_call(&input, &made) {
                rerun.valid.push((unit, table.pruner().keeping(&input, &made)));
            } else {
                rerun.invalid += 1;
            }
            failing.extend((!failures.is_empty()).then_some(Failing {
                index,
                input,
                made,
                failures,
            }));
        }
        triage.examine(worker, When::Now, unit, &inputs[..done].iter(), &batch, failing)?;
        done += result.executed.max(1);
    }
    Ok(())
}
