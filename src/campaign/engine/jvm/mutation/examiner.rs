//! Comes to a verdict on one mutant.

use super::super::short_search::ShortSearch;
use super::super::triage::{Replayer, Symptom, SymptomClass, difference, is_of_library};
use super::super::{Shrinking, Witness};
use super::{Reaching, Trial};
use crate::finding::FindingKind;
use crate::input::{Input, Made, complexity};
use crate::project::Unit;
use crate::worker::{Batch, Budget, Failure, Mode, Outcome, Worker};
use anyhow::Result;
use std::time::Duration;

/// A mutant is searched from at most so many units, each with so many of its inputs.
const MOST_UNITS: usize = 3;
const MOST_FIRST_INPUTS: usize = 24;
/// A mutant hangs if it runs out of steps where the original needs less than this share of them.
const SLOWDOWN: u64 = 16;
/// How often a survivor must differ in the same way.
const REPETITIONS: usize = 16;

pub enum Verdict<'a> {
    Killed,
    /// The witness has another result or state than in the original, and breaks no contract.
    Survived(&'a Unit, Box<Witness>),
    Alike,
}

/// Its worker has the mutant switched on.
pub struct Examiner<'a, 'w> {
    pub trial: &'w Trial<'a>,
    pub worker: &'w mut Worker<'a>,
    /// Whether an input could not judge the mutant, since it fails in the original too.
    pub is_obscured: bool,
}

impl<'a> Examiner<'a, '_> {
    pub fn replay(&mut self, reaching: &[Reaching<'a>]) -> Result<Verdict<'a>> {
        let mut verdict = Verdict::Alike;
        for (unit, inputs) in reaching {
            let mut done = 0;
            while done < inputs.len() {
                let batch = Batch::of(&unit.table, &inputs[done..]);
                let result =
                    self.worker.run_inputs(&unit.table, &batch, Mode::Judge, Budget::FULL, None)?;
                for Outcome { index, made, failures, .. } in &result.outcomes {
                    if self.weigh(&mut verdict, unit, (&inputs[done + index], made, failures))? {
                        return Ok(Verdict::Killed);
                    }
                }
                done += result.executed.max(1);
            }
        }
        Ok(verdict)
    }

    /// Goes on from the verdict of the corpus. A difference does not end the search, since another
    /// input may yet break a contract.
    pub fn search(
        &mut self,
        reaching: &[Reaching<'a>],
        so_far: Option<Verdict<'a>>,
        time: Duration,
    ) -> Result<Verdict<'a>> {
        let (mut verdict, units) =
            (so_far.unwrap_or(Verdict::Alike), reaching.len().min(MOST_UNITS));
        for (unit, inputs) in &reaching[..units] {
            let first = (*unit, inputs.iter().take(MOST_FIRST_INPUTS).cloned().collect());
            let seed = self.trial.settings.seed_for(&unit.name);
            let mut search = ShortSearch::start(self.worker, first, seed, time / units as u32)?;
            while let Some(gain) = search.step(self.worker)? {
                for it in &gain.failing {
                    if self.weigh(&mut verdict, unit, (&it.input, &it.made, &it.failures))? {
                        return Ok(Verdict::Killed);
                    }
                }
            }
        }
        match verdict {
            Verdict::Survived(unit, witness) => self.confirm(unit, *witness),
            other => Ok(other),
        }
    }

    /// Tells whether a run kills the mutant. If it only differs, it may become the simplest witness.
    fn weigh(
        &mut self,
        verdict: &mut Verdict<'a>,
        unit: &'a Unit,
        (input, made, failures): (&Input, &[Made], &[Failure]),
    ) -> Result<bool> {
        let (mut breaking, mut differing) = (None, None);
        for failure in failures {
            match self.class_of(unit, input, failure) {
                Some(SymptomClass::Violation(FindingKind::Difference)) => {
                    differing = differing.or(Some(failure));
                }
                Some(_) => breaking = breaking.or(Some(failure)),
                None => {}
            }
        }
        let Some(failure) = breaking.or(differing) else { return Ok(false) };
        let Some(witness) = Witness::new(&unit.table, input, made, failure) else {
            return Ok(false);
        };
        let is_simpler = match verdict {
            Verdict::Survived(other, best) => {
                complexity(&unit.table, &witness.input) < complexity(&other.table, &best.input)
            }
            _ => true,
        };
        if (breaking.is_none() && !is_simpler) || !self.passes_in_original(unit, &witness)? {
            return Ok(false);
        }
        *verdict = if breaking.is_some() {
            Verdict::Killed
        } else {
            Verdict::Survived(unit, witness.into())
        };
        Ok(breaking.is_some())
    }

    /// None for a failure that `run` would not report as a finding.
    fn class_of(&self, unit: &Unit, input: &Input, failure: &Failure) -> Option<SymptomClass> {
        let project = self.trial.project;
        let Symptom { class, unconfirmed, .. } = Symptom::of(project, &unit.table, input, failure);
        let counts = !unconfirmed && !matches!(class, SymptomClass::Incident(_));
        (counts && !is_of_library(project, &unit.table, input, failure)).then_some(class)
    }

    /// A difference with the mutant switched off comes from chance or the clock, and counts as a
    /// failure here.
    fn passes_in_original(
        &mut self,
        unit: &Unit,
        Witness { input, failure, .. }: &Witness,
    ) -> Result<bool> {
        let mutant = self.worker.mutant.take();
        let outcome = self.worker.run_alone(&unit.table, input, Mode::Judge);
        self.worker.mutant = mutant;
        let Outcome { made, failures, steps, .. } = outcome?;
        // Those steps are of two runs of the original.
        let is_quick = steps / 2 < u64::from(Budget::FULL.steps_per_run) / SLOWDOWN;
        let classes: Vec<_> =
            failures.iter().filter_map(|it| self.class_of(unit, input, it)).collect();
        self.is_obscured |= classes.iter().any(|it| matches!(it, SymptomClass::Violation(_)));
        Ok(made.len() == input.calls.len()
            && (is_quick || !failure.kind.is_overrun())
            && classes.is_empty())
    }

    /// Shrinks a survivor's witness, and keeps it only if it differs in the same way every time.
    fn confirm(&mut self, unit: &'a Unit, first: Witness) -> Result<Verdict<'a>> {
        let Trial { project, workers, settings, .. } = *self.trial;
        let (table, timeout) = (&unit.table, settings.timeout);
        let symptom = &Symptom::of(project, table, &first.input, &first.failure);
        let replayer =
            Replayer { project, workers, table, symptom, timeout, shrinking: Shrinking::BRIEF };
        for input in [replayer.shrink_roughly(self.worker, first.clone())?.input, first.input] {
            let (Outcome { made, failures, .. }, mut verdict) =
                (self.worker.run_alone(table, &input, Mode::Judge)?, Verdict::Alike);
            if self.weigh(&mut verdict, unit, (&input, &made, &failures))? {
                return Ok(Verdict::Killed);
            }
            let Verdict::Survived(_, witness) = &verdict else { continue };
            if self.is_steady(unit, witness, Mode::Judge, REPETITIONS)? {
                return Ok(verdict);
            }
        }
        Ok(Verdict::Alike)
    }

    /// A difference may come from what stays the same as long as the classes do, such as an identity
    /// hash. Loading them anew loses the JIT's work, so this comes after all searches.
    pub fn confirm_afresh(&mut self, so_far: Option<Verdict<'a>>) -> Result<Verdict<'a>> {
        let Some(Verdict::Survived(unit, witness)) = so_far else { return Ok(Verdict::Alike) };
        let is_steady = self.is_steady(unit, &witness, Mode::Afresh, 1)?;
        Ok(if is_steady { Verdict::Survived(unit, witness) } else { Verdict::Alike })
    }

    fn is_steady(
        &mut self,
        unit: &Unit,
        witness: &Witness,
        mode: Mode,
        runs: usize,
    ) -> Result<bool> {
        let Some(seen) = &witness.failure.difference else { return Ok(false) };
        difference::is_steady(self.worker, (&unit.table, &witness.input), seen, mode, runs)
    }
}
