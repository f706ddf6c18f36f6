//! Makes passing tests of scripts, and keeps those that pass alone and in any order.

use super::checks::Checks;
use super::draft::{Draft, Finished, Holder};
use super::naming::test_name;
use super::observers::{Observers, Trust};
use super::seen::Seen;
use super::stage::{Ending, Reach};
use super::trial::{Compiled, Probe, Trials};
use super::{Fate, Test};
use crate::finding::Finding;
use crate::input::{Input, Script};
use crate::java::MethodId;
use crate::note::{Note, NoteKind};
use crate::project::{Project, Unit};
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};

const UNSTEADY: &str = "a call ends differently from run to run, after other tests, or without your environment variables and system properties";
const STEERED: &str = "it reads environment variables or system properties, and its results vary";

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
                            "the tests of {name} leave out values that differ from run to run, after other tests, or with the environment"
                        );
                        remarks.insert((method, remark), NoteKind::Flaky);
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
                Err(reason) => {
                    let kind = if [UNSTEADY, STEERED].contains(&&*reason) {
                        NoteKind::Flaky
                    } else {
                        NoteKind::Skipped
                    };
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
        let observed = self.observe(trials, &drafts, probes)?;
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
    ) -> Result<Vec<Result<Finished, String>>> {
        let mut firsts = Vec::new();
        for probe in probes {
            firsts.push(match probe {
                Ok(probe) => match trials.run_alone(&probe)?.passed() {
                    Some(seen) => Ok((probe, seen.to_vec())),
                    None => Err(why_unfit(trials, &probe)),
                },
                Err(reason) => Err(refused(&reason)),
            });
        }
        let fit: Vec<_> = firsts.iter().flatten().map(|(probe, _)| probe).collect();
        let together = self.run_together(trials, fit.iter().copied())?;
        let mut later = together.into_iter().zip(trials.run_varied(&fit)?);
        let finish = |(draft, first): (&Draft, Result<(Probe, Vec<Seen>), String>)| {
            let ((probe, alone), (together, varied)) = (first?, later.next().unwrap_or_default());
            let together: Option<Vec<_>> = together.iter().map(Ending::passed).collect();
            let mut runs =
                [vec![&alone[..]], together.ok_or_else(|| why_unfit(trials, &probe))?].concat();
            // A made-up value with which the program cannot even start tells nothing about a result.
            let varied = varied.iter().filter_map(Ending::passed);
            runs.extend(varied.filter(|seen| !seen.iter().any(Seen::is_failure_to_initialise)));
            // The search may have derived the arguments from a setting, to get that effect.
            if trials.reads_settings(&probe) && draft.is_any_effect_unsteady(&runs) {
                return Err(STEERED.to_owned());
            }
            draft.finish(&runs).ok_or(UNSTEADY.to_owned())
        };
        Ok(drafts.iter().zip(firsts).map(finish).collect())
    }

    /// Tells whether any test was dropped, which changes what runs before the others.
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
                    Some((&unit.table, unit.table.then_calling(input, operand, first)?))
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
    contracts.precondition_sites(program, id).is_empty()
        && findings.iter().all(|finding| finding.target != name)
}

fn why_unfit(trials: &Trials<'_>, probe: &Probe) -> String {
    trials.reach_of(probe).map_or(UNSTEADY, Reach::excuse).to_owned()
}

fn refused(reason: &str) -> String {
    format!("javac refuses it ({reason})")
}
