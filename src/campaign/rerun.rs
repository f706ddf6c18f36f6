//! Runs given inputs once each, and judges their failures as a campaign would.

use super::recall::Recall;
use super::replay::Witness;
use super::triage::Triage;
use super::{Event, Observer};
use crate::finding::Finding;
use crate::input::Input;
use crate::interrupt;
use crate::note::{Note, NoteKind};
use crate::project::{Project, Unit};
use crate::search::Failing;
use crate::store::{Earlier, Record, Store};
use crate::sync::lock;
use crate::worker::{Batch, Budget, Mode, Outcome, Variant, Worker, Workers};
use anyhow::{Result, ensure};
use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

pub struct Rerunner<'a> {
    pub project: &'a Project,
    pub workers: Workers<'a>,
    pub timeout: Duration,
    pub shrinks: bool,
    /// Where failing inputs are saved.
    pub store: Option<&'a Store>,
}

#[derive(Default)]
pub struct Rerun<'a> {
    /// The inputs that made a valid call, without their invalid calls.
    pub valid: Vec<(&'a Unit, Input)>,
    pub invalid: usize,
    pub findings: Vec<Finding>,
    /// One for each finding.
    pub witnesses: Vec<(&'a Unit, Witness)>,
    pub notes: Vec<Note>,
    /// The open findings that have neither shown again nor passed.
    pub unsettled: Vec<Record>,
}

impl Rerun<'_> {
    /// Adds a note for each target that no input made a valid call of.
    pub fn note_untested(&mut self, project: &Project) {
        let calls = self.valid.iter().flat_map(|(unit, input)| {
            let made = input.calls.iter().filter(|call| !unit.table.is_holder(call));
            made.map(|call| unit.table.callables[call.callable].method)
        });
        let called: HashSet<_> = calls.collect();
        for target in &project.targets.all {
            if target.callable.is_ok() && !called.contains(&target.method) {
                let message =
                    format!("{} was not tested: no saved input is valid for it", target.name);
                let location = Some(project.program.location_of(target.method));
                self.notes.push(Note::new(NoteKind::NoValidInput, location, message));
            }
        }
    }
}

impl<'a> Rerunner<'a> {
    pub fn rerun(
        &self,
        inputs: &[(&'a Unit, Input)],
        observer: &mut impl Observer,
    ) -> Result<Rerun<'a>> {
        self.rerun_and_recall(inputs, Vec::new(), observer)
    }

    /// The same, and tells what has become of some open findings. It changes no record.
    pub fn rerun_and_recall(
        &self,
        inputs: &[(&'a Unit, Input)],
        mut earlier: Vec<Earlier>,
        observer: &mut impl Observer,
    ) -> Result<Rerun<'a>> {
        let Self { project, workers, timeout, shrinks, store } = *self;
        let (events, received) = mpsc::channel();
        let triage =
            Triage { project, workers, timeout, shrinks, store, events, ledger: Mutex::default() };
        let mut announce = || {
            for event in received.try_iter() {
                if let Event::Found(findings) = event {
                    observer.found(&findings);
                }
            }
        };
        let mut by_unit: BTreeMap<_, (&Unit, Vec<Input>)> = BTreeMap::new();
        for (unit, input) in inputs {
            by_unit.entry(&unit.name).or_insert((unit, Vec::new())).1.push(input.clone());
        }
        let (mut worker, mut rerun) =
            (workers.start(Variant::Checked, super::STALL)?, Rerun::default());
        for (unit, inputs) in by_unit.into_values() {
            rerun_unit(&triage, &mut worker, unit, &inputs, &mut rerun)?;
            announce();
        }
        earlier.retain(|each| !triage.has_found(&each.record.id));
        let recall = Recall::new(None, earlier);
        while recall.replay_one(&triage, &mut worker)? || triage.settle_overrun(&mut worker)? {
            ensure!(!interrupt::requested(), "interrupted before every input had run");
            announce();
        }
        let ledger = lock(&triage.ledger);
        let (findings, witnesses) = (ledger.findings.clone(), ledger.witnesses.clone());
        let open = recall.close(&findings, true)?.unsettled;
        let notes = ledger.notes().chain(open.notes).collect();
        Ok(Rerun { findings, witnesses, notes, unsettled: open.records, ..rerun })
    }

    /// Runs valid calls on the plain classes, for as long as a debugger holds them.
    pub fn debug(&self, unit: &Unit, input: &Input, port: u16) -> Result<()> {
        let mut worker = self.workers.start(Variant::Debugged(port), Duration::MAX)?;
        let batch = Batch::of(&unit.table, std::slice::from_ref(input));
        worker.run(&batch, Mode::Judge, Budget::FULL, None).map(drop)
    }
}

fn rerun_unit<'a>(
    triage: &Triage<'a>,
    worker: &mut Worker<'_>,
    unit: &'a Unit,
    inputs: &[Input],
    rerun: &mut Rerun<'a>,
) -> Result<()> {
    let (table, mut done) = (&unit.table, 0);
    while done < inputs.len() {
        ensure!(!interrupt::requested(), "interrupted before every input had run");
        let batch = Batch::of(table, &inputs[done..]);
        let mut result = worker.run_inputs(table, &batch, Mode::Judge, Budget::FULL, None)?;
        if result.is_lost && result.executed > 1 {
            // The outcomes of the inputs before the culprit were lost with the JVM.
            rerun_unit(triage, worker, unit, &inputs[done..done + result.executed - 1], rerun)?;
        }
        let mut failing = Vec::new();
        for Outcome { index, made, failures, .. } in result.outcomes.drain(..) {
            let input = inputs[done + index].clone();
            if table.made_a_call(&input, &made) {
                rerun.valid.push((unit, table.keeping(&input, &made)));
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
        triage.examine(worker, unit, &inputs[..done].iter(), &batch, failing)?;
        done += result.executed.max(1);
    }
    Ok(())
}
