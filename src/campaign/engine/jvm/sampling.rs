//! Searches a unit, and hands over a sample of each call of the callables that have readings.

use super::STALL;
use super::short_search::ShortSearch;
use super::triage::{Symptom, SymptomClass, called_method};
use crate::input::{Input, Strings};
use crate::java::MethodId;
use crate::observe::Sample;
use crate::project::{Project, Unit};
use crate::worker::{Failure, FailureKind, Mode, Variant, Worker, Workers};
use anyhow::Result;
use std::time::Duration;

pub struct Sampler<'a> {
    project: &'a Project,
    worker: Worker<'a>,
    seed: u64,
}

/// What the last call of an input does, when the input runs once more.
#[derive(serde::Serialize)]
pub struct Rerun {
    pub java: Vec<String>,
    /// The class of what it throws, or else the name of the kind of its finding.
    pub failure: Option<String>,
}

impl<'a> Sampler<'a> {
    pub fn start(project: &'a Project, seed: u64) -> Result<Self> {
        let workers = Workers { executable: &project.executable, external_checker: None };
        Ok(Self { project, worker: workers.start(Variant::Checked, STALL)?, seed })
    }

    /// Each sample comes with a way to get its input, which ends with the sampled call. Gives the
    /// inputs that the search has kept.
    pub fn search(
        &mut self,
        first: (&'a Unit, Vec<Input>),
        time: Duration,
        mut take: impl FnMut(Sample, &dyn Fn() -> Input),
    ) -> Result<Vec<Input>> {
        self.seed = self.seed.wrapping_add(1);
        let (table, mut kept) = (&first.0.table, Vec::new());
        let mut search = ShortSearch::start(&mut self.worker, first, self.seed, time)?;
        while let Some(gain) = search.step(&mut self.worker)? {
            kept.extend(gain.kept);
            for sample in self.worker.take_samples(&search.batch)? {
                let (index, calls) = (sample.input, sample.call + 1);
                take(sample, &|| {
                    let mut input = search.batch.input(table, index);
                    input.calls.truncate(calls);
                    table.unpair_if_broken(&mut input);
                    input
                });
            }
        }
        Ok(kept)
    }

    /// The methods whose calls throw or refuse in an input. A stack overflow counts only if the
    /// input is that of a finding.
    pub fn throwers(
        &mut self,
        unit: &Unit,
        input: &Input,
        is_of_finding: bool,
    ) -> Result<Vec<MethodId>> {
        let has_thrown = |it: &&Failure| {
            matches!(it.kind, FailureKind::Exception | FailureKind::Refused)
                || (is_of_finding && it.kind == FailureKind::StackOverflow)
        };
        let failures = self.worker.run_alone(&unit.table, input, Mode::Judge)?.failures;
        Ok(failures
            .iter()
            .filter(has_thrown)
            .map(|it| called_method(&unit.table, input, it))
            .collect())
    }

    /// None if the last call is not made.
    pub fn rerun(&mut self, unit: &Unit, input: &Input) -> Result<Option<Rerun>> {
        let (table, last) = (&unit.table, input.calls.len() - 1);
        let outcome = self.worker.run_alone(table, input, Mode::Judge)?;
        if outcome.made.last().is_none_or(|made| made.call != last) {
            return Ok(None);
        }
        let of_last = outcome.failures.iter().filter(|failure| failure.call == last);
        let names = of_last.filter_map(|failure| {
            match Symptom::of(self.project, table, input, failure).class {
                _ if !failure.exception.is_empty() => Some(failure.exception.clone()),
                SymptomClass::Violation(kind) => Some(format!("a finding of kind {}", kind.name())),
                _ => None,
            }
        });
        let failure = names.max_by_key(|name| !name.contains(' '));
        let java = table
            .printer()
            .to_java(&table.pruner().keeping(input, &outcome.made), Strings::Literals);
        Ok(Some(Rerun { java, failure }))
    }
}
