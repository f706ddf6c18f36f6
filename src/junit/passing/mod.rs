//! Makes passing tests. [`select`] chooses inputs that meet the [`goals`], with all [`checks`] on.
//! A [`draft`] of each test learns its values from the plain program, and [`finish`] asserts them.
//!
//! Invariant: a test that is kept has passed alone, and among the others in several orders.

mod approval;
pub(super) mod assertion;
pub(super) mod checks;
pub(super) mod draft;
mod expression;
mod finish;
mod goals;
mod observers;
pub(super) mod select;
mod simplify;

use super::naming::{Traits, names};
use super::trial::sighting::Sighting;
use super::trial::stage::Ending;
use super::trial::{Compiled, Probe, Trials};
use super::{Fate, Test};
use crate::finding::Finding;
use crate::input::{Input, Invocation, Script};
use crate::java::MethodId;
use crate::note::export::LeftOut;
use crate::note::{ExportNote, Note};
use crate::progress;
use crate::project::{Project, Unit};
use anyhow::Result;
use approval::Approver;
use checks::Checks;
use draft::Draft;
use finish::{Changes, Finished, Observed};
use observers::{Observers, Trust};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// What one test is made from.
pub struct Case<'a> {
    /// The class whose tests it belongs to.
    pub class: usize,
    /// The method that it is there to test.
    pub tested: MethodId,
    /// The second has a variable for each operand, which spares javac most inference of types.
    pub scripts: [Script; 2],
    /// None for calls that a driver made.
    pub input: Option<(&'a Unit, Input)>,
    pub comment: Vec<String>,
    /// Whether it is only worth a test if it shows another result than the earlier cases do.
    pub is_for_variety: bool,
    /// The counters that it is there to reach.
    pub counters: BTreeSet<usize>,
}

impl Case<'_> {
    fn last_call(&self) -> Option<&Invocation> {
        self.scripts[0].calls().next_back()
    }

    fn last_method(&self) -> MethodId {
        self.last_call().map_or(self.tested, |last| last.method)
    }

    fn throws(&self) -> bool {
        self.last_call().is_some_and(|last| last.thrown.is_some())
    }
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
        let mut attempts = self.attempts(trials, cases)?;
        while self.drop_dependent(trials, &mut attempts)? {}

        let program = &self.project.program;
        let (mut kept, mut bodies, mut remarks) = (Vec::new(), HashSet::new(), BTreeMap::new());
        for (case, attempt) in cases.iter().zip(attempts) {
            let (method, name) = (case.tested, program.display_name(case.tested));
            // Each remark is made once for a method, however many of its tests it is about.
            let mut remark = |note: ExportNote| remarks.insert((method, note.to_string()), note);
            match attempt {
                Ok(tried) if case.is_for_variety && shows_nothing_new(case, &tried, &kept) => {}
                Ok(tried) => {
                    if tried.finished.has_unsteady {
                        remark(ExportNote::UnsteadyValues { method: name });
                    }
                    if bodies.insert((case.class, tried.finished.body.clone())) {
                        kept.push((case, tried));
                    }
                }
                Err(reason) => drop(remark(ExportNote::LeftOut { method: name, reason })),
            }
        }
        let note = |((method, _), note)| Note::new(note, Some(program.location_of(method)));
        notes.extend(remarks.into_iter().map(note));
        for index in (0..kept.len()).rev() {
            if is_idle(&kept, index) {
                kept.remove(index);
            }
        }

        let traits = kept.iter().map(|(case, Tried { finished, .. })| {
            let (home, outcome) = ((case.class, case.tested), finished.outcome.clone());
            Traits::new(program, home, &case.scripts[0], &finished.circumstances, outcome)
        });
        let names = names(&traits.collect::<Vec<_>>());
        let test = |((case, Tried { finished, probe }), name): ((&Case<'_>, _), _)| Test {
            class: case.class,
            method: case.tested,
            name,
            comment: case.comment.clone(),
            body: finished.body,
            probe,
            finding: None,
            throws: case.throws(),
            fate: Fate::Passes,
        };
        Ok(kept.into_iter().zip(names).map(test).collect())
    }

    /// A method that looks like an observer may change the state all the same. So a test that has
    /// failed is tried again with fewer observers, and one that javac has refused with more variables.
    fn attempts(&mut self, trials: &mut Trials<'_>, cases: &[Case<'_>]) -> Result<Vec<Attempt>> {
        let mut attempts: Vec<_> = cases.iter().map(|_| Err(LeftOut::Unsteady)).collect();
        let (mut probes, mut changes) = (vec![Vec::new(); cases.len()], BTreeMap::new());
        let mut forms = vec![0; cases.len()];
        for trust in [Trust::Queries, Trust::Names, Trust::OnlyPure] {
            let (mut indices, mut drafts) = (Vec::new(), Vec::new());
            for (index, case) in cases.iter().enumerate().filter(|(at, _)| attempts[*at].is_err()) {
                forms[index] |= usize::from(matches!(attempts[index], Err(LeftOut::Refused(_))));
                let draft = self.draft(case, &case.scripts[forms[index]], trust)?;
                if let Some(draft) = draft.filter(|draft| draft.probe != probes[index]) {
                    probes[index].clone_from(&draft.probe);
                    indices.push(index);
                    drafts.push((case, draft));
                }
            }
            if drafts.is_empty() {
                continue;
            }
            let tried = self.attempt(trials, drafts, &mut changes)?;
            for (index, attempt) in indices.into_iter().zip(tried) {
                if let Err(reason) = &attempt {
                    tracing::debug!(%reason, probe = probes[index].join("\n"), "a test has failed");
                }
                attempts[index] = attempt;
            }
        }
        Ok(attempts)
    }

    /// `changes` gathers what each method has been seen to change.
    fn attempt(
        &self,
        trials: &mut Trials<'_>,
        drafts: Vec<(&Case<'_>, Draft)>,
        changes: &mut BTreeMap<MethodId, Changes>,
    ) -> Result<Vec<Attempt>> {
        let (cases, drafts): (Vec<_>, Vec<_>) = drafts.into_iter().unzip();
        let bodies: Vec<_> =
            cases.iter().zip(&drafts).map(|(case, it)| (case.class, it.probe.clone())).collect();
        let probes = trials.compile_drafts(&bodies)?;
        let observed = self.observe(trials, drafts, probes)?;
        for (case, observed) in cases.iter().zip(&observed) {
            let of_method = changes.entry(case.last_method()).or_default();
            of_method.extend(observed.iter().flat_map(Observed::changes));
        }
        let finish = |(case, observed): (&&Case<'_>, Result<Observed, LeftOut>)| {
            Ok((case.class, observed?.finish(&changes[&case.last_method()])))
        };
        let finished: Vec<Result<_, LeftOut>> = cases.iter().zip(observed).map(finish).collect();
        let bodies: Vec<_> =
            finished.iter().flatten().map(|(class, it)| (*class, it.body.clone())).collect();
        let (mut probes, mut attempts) = (trials.compile(&bodies)?.into_iter(), Vec::new());
        for finished in finished {
            let probe =
                finished.is_ok().then(|| probes.next()).flatten().unwrap_or(Err(String::new()));
            attempts.push(match (finished, probe) {
                (Err(reason), _) => Err(reason),
                (_, Err(message)) => Err(LeftOut::Refused(message)),
                (Ok((_, finished)), Ok(probe)) => match trials.run_alone(&probe)?.passed() {
                    Some(_) => Ok(Tried { finished, probe }),
                    None => Err(why_unfit(trials, &probe)),
                },
            });
        }
        Ok(attempts)
    }

    /// Runs each draft's probe alone, among the others, and with other settings.
    fn observe(
        &self,
        trials: &mut Trials<'_>,
        drafts: Vec<Draft>,
        probes: Vec<Compiled>,
    ) -> Result<Vec<Result<Observed, LeftOut>>> {
        let (mut firsts, step) = (Vec::new(), progress::step("Learning the results of tests"));
        for probe in probes {
            step.count(firsts.len(), drafts.len());
            firsts.push(match probe {
                Ok(probe) => match trials.run_alone(&probe)?.passed() {
                    Some(seen) => Ok((probe, seen.to_vec())),
                    None => Err(why_unfit(trials, &probe)),
                },
                Err(message) => Err(LeftOut::Refused(message)),
            });
        }
        tracing::debug!(count = firsts.len(), "ran drafts alone");
        let fit: Vec<_> = firsts.iter().flatten().map(|(probe, _)| probe).collect();
        let together = self.run_together(trials, fit.iter().copied())?;
        let mut later = together.into_iter().zip(trials.run_varied(&fit)?);
        let observed = |(draft, first): (Draft, Result<(Probe, Vec<Sighting>), LeftOut>)| {
            let ((probe, alone), (together, varied)) = (first?, later.next().unwrap_or_default());
            let together: Option<Vec<_>> = together.iter().map(Ending::passed).collect();
            let together = together.ok_or_else(|| why_unfit(trials, &probe))?;
            // A made-up value with which the program cannot even start tells nothing about a
            // result.
            let varied = varied.iter().filter_map(Ending::passed);
            let varied =
                varied.filter(|seen| !seen.iter().any(|it| it.value.is_failure_to_initialise()));
            let others = together.into_iter().chain(varied).filter(|seen| **seen != alone[..]);
            let mut runs: Vec<_> = others.map(<[_]>::to_vec).collect();
            runs.insert(0, alone);
            let observed = Observed { draft, runs };
            // The search may have derived the arguments from a setting, to get that effect.
            if trials.reads_settings(&probe) && observed.is_any_effect_unsteady() {
                return Err(LeftOut::SteeredBySettings);
            }
            observed.ends_as_checked().then_some(observed).ok_or(LeftOut::Unsteady)
        };
        Ok(drafts.into_iter().zip(firsts).map(observed).collect())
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

    fn draft(&mut self, case: &Case<'_>, script: &Script, trust: Trust) -> Result<Option<Draft>> {
        let (project, findings) = (self.project, self.findings);
        let observers =
            Observers { project, package: project.program.package_of(case.class), trust };
        let input = case.input.as_ref().map(|(unit, input)| (&unit.table, input));
        let mut approver = Approver { project, findings, checks: self.checks, input };
        Draft::new(script, observers, &mut approver)
    }
}

/// Whether a test asserts nothing, or the same values as an earlier test of its method.
fn shows_nothing_new(case: &Case<'_>, tried: &Tried, earlier: &[(&Case<'_>, Tried)]) -> bool {
    let asserted = &tried.finished.asserted;
    let mut siblings = earlier.iter().filter(|(other, _)| other.tested == case.tested);
    asserted.is_empty() || siblings.any(|(_, other)| other.finished.asserted == *asserted)
}

/// Whether a test asserts no value, while the other tests of its method reach all that it does.
fn is_idle(tests: &[(&Case<'_>, Tried)], index: usize) -> bool {
    let (case, tried) = &tests[index];
    if !tried.finished.asserted.is_empty() || !case.comment.is_empty() {
        return false;
    }
    let others = tests.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, it)| it.0);
    let others: Vec<_> = others.filter(|it| it.tested == case.tested && !it.throws()).collect();
    let is_reached = |counter| others.iter().any(|other| other.counters.contains(counter));
    !others.is_empty() && case.counters.iter().all(is_reached)
}

fn why_unfit(trials: &Trials<'_>, probe: &Probe) -> LeftOut {
    trials.reach_of(probe).map_or(LeftOut::Unsteady, LeftOut::Strays)
}
