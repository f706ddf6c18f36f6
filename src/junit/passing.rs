//! Makes passing tests of scripts, and keeps those that pass alone and in any order.

use super::checks::Checks;
use super::draft::{Draft, Finished, Holder};
use super::naming::test_name;
use super::observers::{Observers, Trust};
use super::trial::{Ending, Probe, Trials};
use super::{Fate, Test};
use crate::finding::Finding;
use crate::java::MethodId;
use crate::note::{Note, NoteKind};
use crate::project::{Project, Unit};
use crate::value::{Input, Script};
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};

const UNSTEADY: &str = "a call ends differently from run to run, or after other tests";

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
    /// The failing tests, which may run among these.
    pub others: &'a [Probe],
}

/// A test that has passed on its own.
struct Tried {
    finished: Finished,
    probe: Probe,
}

/// Or why it is left out.
type Attempt = Result<Tried, String>;

impl Passing<'_, '_> {
    pub fn tests(
        &mut self,
        trials: &mut Trials<'_>,
        cases: &[Case<'_>],
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Test>> {
        let mut attempts = self.attempt(trials, &cases.iter().collect::<Vec<_>>(), Trust::Names)?;
        // A method that is named like a getter may change the state all the same.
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
            match attempt {
                Ok(Tried { finished: Finished { body, outcome, unsteady }, probe }) => {
                    if unsteady > 0 {
                        let remark = format!(
                            "the tests of {name} leave out values that differ from run to run, or after other tests"
                        );
                        remarks.insert((method, remark), NoteKind::Flaky);
                    }
                    if bodies.insert((case.class, body.clone())) {
                        let (name, comment) =
                            (test_name(program, &case.script, &outcome), case.comment.clone());
                        let (class, heading) = (case.class, probe.heading);
                        tests.push(Test {
                            class,
                            method,
                            name,
                            comment,
                            body,
                            heading,
                            fate: Fate::Passes,
                        });
                    }
                }
                Err(reason) => {
                    let kind = if reason == UNSTEADY { NoteKind::Flaky } else { NoteKind::Skipped };
                    remarks
                        .insert((method, format!("a test of {name} was left out: {reason}")), kind);
                }
            }
        }
        let note =
            |((method, message), kind)| Note::new(kind, Some(program.location_of(method)), message);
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
        let mut together = self.run_together(trials, probes.iter().flatten())?.into_iter();
        let mut observed = Vec::new();
        for (draft, probe) in drafts.iter().zip(&probes) {
            observed.push(match probe {
                Ok(probe) => {
                    let alone = trials.run_alone(probe)?;
                    let endings = together.next().unwrap_or_default();
                    let runs: Option<Vec<_>> =
                        [&alone].into_iter().chain(&endings).map(Ending::passed).collect();
                    runs.and_then(|runs| draft.finish(&runs)).ok_or(UNSTEADY.to_owned())
                }
                Err(reason) => Err(refused(reason)),
            });
        }
        let body = |(case, finished): (&&Case<'_>, &Result<Finished, String>)| {
            Some((case.class, finished.as_ref().ok()?.body.clone()))
        };
        let bodies: Vec<_> = cases.iter().zip(&observed).filter_map(body).collect();
        let (mut probes, mut attempts) = (trials.compile(&bodies)?.into_iter(), Vec::new());
        for finished in observed {
            let probe =
                finished.is_ok().then(|| probes.next()).flatten().unwrap_or(Err(String::new()));
            attempts.push(match (finished, probe) {
                (Err(reason), _) => Err(reason),
                (_, Err(reason)) => Err(refused(&reason)),
                (Ok(finished), Ok(probe)) if trials.run_alone(&probe)?.passed().is_some() => {
                    Ok(Tried { finished, probe })
                }
                _ => Err(UNSTEADY.to_owned()),
            });
        }
        Ok(attempts)
    }

    /// Tells whether any test was dropped, which changes what runs before the others.
    fn drop_dependent(&self, trials: &mut Trials<'_>, attempts: &mut [Attempt]) -> Result<bool> {
        let endings =
            self.run_together(trials, attempts.iter().flatten().map(|tried| &tried.probe))?;
        let mut is_any_dropped = false;
        for (attempt, endings) in attempts.iter_mut().filter(|attempt| attempt.is_ok()).zip(endings)
        {
            if endings.iter().any(|ending| ending.passed().is_none()) {
                (*attempt, is_any_dropped) = (Err(UNSTEADY.to_owned()), true);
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
                    Some((&unit.menu, unit.menu.then_calling(input, operand, first)?))
                });
            let is_safe =
                |calls: &[MethodId]| calls.iter().all(|&id| needs_no_check(project, findings, id));
            Ok(match checked {
                Some((menu, longer)) => {
                    is_safe(&calls[1..]) && self.checks.passing(menu, &longer)?.is_some()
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
    contracts.precondition_sites(program, id).is_empty()
        && findings.iter().all(|finding| finding.target != name)
}

fn refused(reason: &str) -> String {
    format!("javac refuses it ({reason})")
}
