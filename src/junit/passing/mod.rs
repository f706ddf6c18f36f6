//! Makes passing tests. [`select`] chooses the inputs, with all [`checks`] on. A [`draft`] of each
//! test learns its values from the plain program.
//!
//! Invariant: a test that is kept has passed alone, and among the others in several orders.

mod assertion;
pub(super) mod checks;
pub(super) mod draft;
pub(super) mod observers;
pub(super) mod select;

use super::naming::test_name;
use super::trial::seen::Seen;
use super::trial::stage::Ending;
use super::trial::{Compiled, Probe, Trials};
use super::{Fate, Test};
use crate::finding::Finding;
use crate::input::{Call, CallTable, Form, Input, Script, Value};
use crate::java::MethodId;
use crate::note::export::LeftOut;
use crate::note::{ExportNote, Note};
use crate::project::{Project, Unit};
use anyhow::Result;
use checks::Checks;
use draft::{Draft, Finished, Holder};
use observers::{Observers, Trust};
use std::collections::{BTreeMap, HashSet};

/// What one test is made from.
pub struct Case<'a> {
    /// The class whose tests it belongs to.
    pub class: usize,
    pub script: Script,
    /// None for calls that a driver made.
    pub input: Option<(&'a Unit, Input)>,
    pub comment: Vec<String>,
}

pub struct Passing<'a, 'w> {
    pub project: &'a Project,
    pub checks: &'a mut Checks<'w>,
    pub findings: &'a [Finding],
    /// The failing tests, which JUnit may run among the passing ones.
    pub others: &'a [Probe],
}

/// A test that has passed on its own.
struct Tried {
    finished: Finished,
    probe: Probe,
}

/// A test, or why it is left out.
type Attempt = Result<Tried, LeftOut>;

impl Passing<'_, '_> {
    pub fn tests(
        &mut self,
        trials: &mut Trials<'_>,
        cases: &[Case<'_>],
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Test>> {
        let mut attempts = self.attempt(trials, &cases.iter().collect::<Vec<_>>(), Trust::Names)?;
        // A method that is named like a getter may change the state all the same, so failed tests
        // get a second try without those.
        let (failed, again): (Vec<_>, Vec<_>) =
            attempts.iter_mut().zip(cases).filter(|(attempt, _)| attempt.is_err()).unzip();
        for (attempt, second) in
            failed.into_iter().zip(self.attempt(trials, &again, Trust::OnlyPure)?)
        {
            *attempt = second;
        }
        while self.drop_dependent(trials, &mut attempts)? {}

        let program = &self.project.program;
        let (mut tests, mut bodies, mut remarks) = (Vec::new(), HashSet::new(), BTreeMap::new());
        for (case, attempt) in cases.iter().zip(attempts) {
            let Some(method) = case.script.calls().next_back().map(|last| last.method) else {
                continue;
            };
            let name = program.display_name(method);
            // Each remark is made once for a method, however many of its tests it is about.
            let mut remark = |note: ExportNote| remarks.insert((method, note.to_string()), note);
            match attempt {
                Ok(Tried { finished: Finished { body, outcome, unsteady }, probe }) => {
                    if unsteady > 0 {
                        remark(ExportNote::UnsteadyValues { method: name });
                    }
                    if bodies.insert((case.class, body.clone())) {
                        let (name, comment) =
                            (test_name(program, &case.script, &outcome), case.comment.clone());
                        tests.push(Test {
                            class: case.class,
                            method,
                            name,
                            comment,
                            body,
                            probe,
                            finding: None,
                            fate: Fate::Passes,
                        });
                    }
                }
                Err(reason) => drop(remark(ExportNote::LeftOut { method: name, reason })),
            }
        }
        let note = |((method, _), note)| Note::new(note, Some(program.location_of(method)));
        notes.extend(remarks.into_iter().map(note));
        Ok(tests)
    }

    fn attempt(
        &mut self,
        trials: &mut Trials<'_>,
        cases: &[&Case<'_>],
        trust: Trust,
    ) -> Result<Vec<Attempt>> {
        let drafts =
            cases.iter().map(|case| self.draft(case, trust)).collect::<Result<Vec<_>>>()?;
        let bodies: Vec<_> =
            cases.iter().zip(&drafts).map(|(case, draft)| (case.class, draft.probe())).collect();
        let probes = trials.compile(&bodies)?;
        let observed = self.observe(trials, &drafts, probes)?;
        let body = |(case, finished): (&&Case<'_>, &Result<Finished, LeftOut>)| {
            Some((case.class, finished.as_ref().ok()?.body.clone()))
        };
        let bodies: Vec<_> = cases.iter().zip(&observed).filter_map(body).collect();
        let (mut probes, mut attempts) = (trials.compile(&bodies)?.into_iter(), Vec::new());
        for finished in observed {
            let probe =
                finished.is_ok().then(|| probes.next()).flatten().unwrap_or(Err(String::new()));
            attempts.push(match (finished, probe) {
                (Err(reason), _) => Err(reason),
                (_, Err(message)) => Err(LeftOut::Refused(message)),
                (Ok(finished), Ok(probe)) => match trials.run_alone(&probe)?.passed() {
                    Some(_) => Ok(Tried { finished, probe }),
                    None => Err(why_unfit(trials, &probe)),
                },
            });
        }
        Ok(attempts)
    }

    /// Runs each draft's probe alone, among the others, and with other settings. Its test asserts
    /// the values that all those runs agree on.
    fn observe(
        &self,
        trials: &mut Trials<'_>,
        drafts: &[Draft],
        probes: Vec<Compiled>,
    ) -> Result<Vec<Result<Finished, LeftOut>>> {
        let mut firsts = Vec::new();
        for probe in probes {
            firsts.push(match probe {
                Ok(probe) => match trials.run_alone(&probe)?.passed() {
                    Some(seen) => Ok((probe, seen.to_vec())),
                    None => Err(why_unfit(trials, &probe)),
                },
                Err(message) => Err(LeftOut::Refused(message)),
            });
        }
        let fit: Vec<_> = firsts.iter().flatten().map(|(probe, _)| probe).collect();
        let together = self.run_together(trials, fit.iter().copied())?;
        let mut later = together.into_iter().zip(trials.run_varied(&fit)?);
        let finish = |(draft, first): (&Draft, Result<(Probe, Vec<Seen>), LeftOut>)| {
            let ((probe, alone), (together, varied)) = (first?, later.next().unwrap_or_default());
            let together: Option<Vec<_>> = together.iter().map(Ending::passed).collect();
            let mut runs =
                [vec![&alone[..]], together.ok_or_else(|| why_unfit(trials, &probe))?].concat();
            // A made-up value with which the program cannot even start tells nothing about a
            // result.
            let varied = varied.iter().filter_map(Ending::passed);
            runs.extend(varied.filter(|seen| !seen.iter().any(Seen::is_failure_to_initialise)));
            // The search may have derived the arguments from a setting, to get that effect.
            if trials.reads_settings(&probe) && draft.is_any_effect_unsteady(&runs) {
                return Err(LeftOut::SteeredBySettings);
            }
            draft.finish(&runs).ok_or(LeftOut::Unsteady)
        };
        Ok(drafts.iter().zip(firsts).map(finish).collect())
    }

    /// Drops the tests that fail among the others. Tells whether there were any, since that changes
    /// what runs before the rest.
    fn drop_dependent(&self, trials: &mut Trials<'_>, attempts: &mut [Attempt]) -> Result<bool> {
        let endings =
            self.run_together(trials, attempts.iter().flatten().map(|tried| &tried.probe))?;
        let mut is_any_dropped = false;
        for (attempt, endings) in attempts.iter_mut().filter(|attempt| attempt.is_ok()).zip(endings)
        {
            if let Ok(tried) = attempt
                && endings.iter().any(|ending| ending.passed().is_none())
            {
                (*attempt, is_any_dropped) = (Err(why_unfit(trials, &tried.probe)), true);
            }
        }
        Ok(is_any_dropped)
    }

    fn run_together<'p>(
        &'p self,
        trials: &mut Trials<'_>,
        probes: impl Iterator<Item = &'p Probe>,
    ) -> Result<Vec<Vec<Ending>>> {
        let mut probes: Vec<_> = probes.collect();
        probes.extend(if probes.is_empty() { &[] } else { self.others });
        trials.run_together(&probes)
    }

    fn draft(&mut self, case: &Case<'_>, trust: Trust) -> Result<Draft> {
        let (project, findings) = (self.project, self.findings);
        let observers =
            Observers { project, package: project.program.package_of(case.class), trust };
        Draft::new(&case.script, observers, &mut |holder, calls| {
            let checked =
                case.input.as_ref().zip(calls.first()).and_then(|((unit, input), &first)| {
                    let operand = match holder {
                        Holder::Operand(index) => Some(index),
                        Holder::Result => None,
                        Holder::Class => return None,
                    };
                    Some((&unit.table, then_calling(&unit.table, input, operand, first)?))
                });
            let is_safe =
                |calls: &[MethodId]| calls.iter().all(|&id| needs_no_check(project, findings, id));
            Ok(match checked {
                Some((table, longer)) => {
                    is_safe(&calls[1..]) && self.checks.passing(table, &longer)?.is_some()
                }
                None => is_safe(calls),
            })
        })
    }
}

/// Whether an observer may be called in any state, and is not known to break its contract.
fn needs_no_check(project: &Project, findings: &[Finding], id: MethodId) -> bool {
    let Project { program, contracts, .. } = project;
    let name = program.display_name(id);
    contracts.precondition_conjuncts(program, id).is_empty()
        && findings.iter().all(|finding| finding.target != name)
}

fn why_unfit(trials: &Trials<'_>, probe: &Probe) -> LeftOut {
    trials.reach_of(probe).map_or(LeftOut::Unsteady, LeftOut::Strays)
}

/// An input followed by a call of an observer, on an operand of its last call or else on that
/// call's result. None if the unit has no such callable.
fn then_calling(
    table: &CallTable,
    input: &Input,
    operand: Option<usize>,
    observer: MethodId,
) -> Option<Input> {
    let last = input.calls.len().checked_sub(1)?;
    let object = match operand.map(|operand| input.calls[last].operands.get(operand)) {
        Some(Some(&Value::Result(earlier))) => earlier,
        Some(_) => return None,
        None => last,
    };
    let callable = table.callables.iter().position(|callable| {
        callable.method == observer
            && callable.form == Form::Instance
            && table.fits(&callable.operands[0], &input.calls[object])
    })?;
    let mut longer = input.clone();
    longer.calls.push(Call::new(callable, vec![Value::Result(object)]));
    Some(longer)
}
