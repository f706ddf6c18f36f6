//! From saved inputs to JUnit tests.
//!
//! Each input becomes a script of statements, which [`capture`] gets from a driver's calls. Then
//! [`passing`] or [`failing`] adds the assertions, [`trial`] compiles and runs the test, and
//! [`mod@file`] writes it.
//!
//! Invariant: every test is compiled and run before it is written, so a mistake of ours costs a
//! note and never the user's build.

mod capture;
mod difference;
mod failing;
mod file;
mod fixtures;
mod home;
mod lineage;
mod naming;
mod passing;
mod trial;
mod variables;

pub use file::source::Version;
pub use file::{Written, version_in_use, write_suite};

use crate::campaign::{Rerun, STALL};
use crate::finding::Finding;
use crate::input::{Input, Operands, Script, Strings};
use crate::java::MethodId;
use crate::note::export::{Disabled, LeftOut, NoScript, NoTest, Reach};
use crate::note::{ExportNote, Note};
use crate::project::{Project, Unit};
use crate::worker::{Variant, Workers};
use anyhow::Result;
use capture::Capture;
use home::home;
use passing::checks::{Checks, last_callable};
use passing::select::{self, Choice};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::resume_unwind;
use std::thread;
use trial::{Probe, Trials, settings};

/// A driver's finding is looked for in this many of the last calls that the driver made.
const MOST_SUSPECTS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Only {
    /// Tests of what the program does within its contracts
    Passing,
    /// A test for each finding
    Failing,
}

/// What a test does with the program as it is today.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Passes,
    Fails,
    /// It fails by its time limit.
    Hangs,
    /// It is disabled, since it would end the JVM.
    Exits,
    /// It is disabled, since it would pass in spite of its finding.
    Unseen,
    /// It is disabled, since it would reach out of the temporary folder.
    Strays(Reach),
    /// It is disabled, since the user has accepted its finding.
    Accepted,
}

impl Fate {
    /// Why the test is disabled, if it is.
    fn disabled(self) -> Option<Disabled> {
        match self {
            Self::Passes | Self::Fails | Self::Hangs => None,
            Self::Accepted => Some(Disabled::Accepted),
            Self::Exits => Some(Disabled::Exits),
            Self::Unseen => Some(Disabled::Unseen),
            Self::Strays(reach) => Some(Disabled::Strays(reach)),
        }
    }
}

pub struct Test {
    /// The top-level class that it tests.
    class: usize,
    method: MethodId,
    name: String,
    comment: Vec<String>,
    /// The statements, in which classes go by their qualified names.
    body: Vec<String>,
    probe: Probe,
    /// None for a passing test.
    finding: Option<Finding>,
    /// Whether it passes by an exception.
    throws: bool,
    pub fate: Fate,
}

/// The tests of one top-level class. There are none if all had to be left out.
pub struct Suite {
    pub class: usize,
    pub tests: Vec<Test>,
}

pub struct Exporter<'a> {
    pub project: &'a Project,
    pub workers: Workers<'a>,
    pub rerun: &'a Rerun<'a>,
    /// The inputs of earlier findings. Those that pass by now stay, as regression tests.
    pub once_failing: &'a [(&'a Unit, Input)],
    pub only: Option<Only>,
}

impl<'a> Exporter<'a> {
    pub fn suites(&self, notes: &mut Vec<Note>) -> Result<Vec<Suite>> {
        let (project, findings) =
            (self.project, &[&self.rerun.findings[..], &self.rerun.accepted].concat());
        let mut trials = Trials::start(project)?;
        let driver = project.targets.units.first().filter(|_| project.targets.has_driver());
        let mut capture = driver
            .map(|unit| Capture::start(project, self.workers, &mut trials, &unit.table))
            .transpose()?;
        let failing_cases = match self.only {
            Some(Only::Passing) => Vec::new(),
            _ => self.failing_cases(&mut capture)?,
        };
        let classes = failing_cases.iter().filter_map(|case| case.scripts.first());
        let mut by_class: BTreeMap<_, _> = classes.map(|(class, _)| (*class, Vec::new())).collect();
        let (mut passing_notes, wants_passing) = (Vec::new(), self.only != Some(Only::Failing));
        // Choosing the passing inputs needs no trial, so the JVMs for those start meanwhile.
        let (failing, chosen) = thread::scope(|scope| {
            let failing = scope.spawn(|| {
                if wants_passing {
                    trials.warm_up()?;
                }
                failing::tests(project, &mut trials, &failing_cases, notes)
            });
            let chosen =
                wants_passing.then(|| self.passing_cases(&mut capture, &mut passing_notes));
            (failing.join().unwrap_or_else(|panic| resume_unwind(panic)), chosen)
        });
        let (mut tests, others) = failing?;
        notes.append(&mut passing_notes);
        if let Some((checks, cases)) = &mut chosen.transpose()? {
            by_class.extend(cases.iter().map(|case| (case.class, Vec::new())));
            let mut passing = passing::Passing { project, checks, findings, others: &others };
            tests.extend(passing.tests(&mut trials, cases, notes)?);
        }
        self.screen(&mut tests, &trials, notes);
        tests.sort_by_key(|test| (test.fate != Fate::Passes, test.method, test.throws));
        for test in tests {
            by_class.entry(test.class).or_default().push(test);
        }
        Ok(by_class.into_iter().map(|(class, tests)| Suite { class, tests }).collect())
    }

    /// Drops or disables tests for what the trials of all tests together have shown: one test may
    /// hold the value of a setting that another test read.
    fn screen(&self, tests: &mut Vec<Test>, trials: &Trials<'_>, notes: &mut Vec<Note>) {
        let (program, telltales) = (&self.project.program, trials.telltales());
        let mut private = BTreeSet::new();
        tests.retain_mut(|test| {
            let is_private = settings::is_any_spelt(&telltales, &test.body);
            test.fate = trials.reach_of(&test.probe).map_or(test.fate, Fate::Strays);
            match (&test.finding, test.fate.disabled()) {
                (Some(Finding { id, location, .. }), _) if is_private => {
                    let (id, reason) = (id.clone(), NoTest::HoldsSetting);
                    let note = ExportNote::FindingWithoutTest { id, reason };
                    notes.push(Note::new(note, Some(location.clone())));
                }
                (Some(Finding { id, location, .. }), Some(reason)) => {
                    let note = ExportNote::Disabled { id: id.clone(), reason };
                    notes.push(Note::new(note, Some(location.clone())));
                }
                _ => private.extend(is_private.then_some(test.method)),
            }
            !is_private
        });
        for id in private {
            let (method, reason) = (program.display_name(id), LeftOut::HoldsSetting);
            notes.push(Note::new(
                ExportNote::LeftOut { method, reason },
                Some(program.location_of(id)),
            ));
        }
    }

    fn passing_cases(
        &self,
        capture: &mut Option<Capture<'_>>,
        notes: &mut Vec<Note>,
    ) -> Result<(Checks<'a>, Vec<passing::Case<'a>>)> {
        let worker = self.workers.start(Variant::Checked, STALL)?;
        let mut checks = Checks::new(worker, self.project, self.rerun, notes)?;
        let mut chosen = Vec::new();
        for (unit, input) in self.once_failing {
            if let Some(input) = checks.passing(&unit.table, input)? {
                let tested = last_callable(&unit.table, &input).method;
                let counters = BTreeSet::new();
                let choice = Choice { unit, input, tested, is_for_variety: false, counters };
                chosen.push((choice, vec!["These calls once showed a bug.".to_owned()]));
            }
        }
        let program = &self.project.program;
        let mut written = |input: &Input| match capture {
            Some(capture) => Ok(capture.uses(input)?.text(program)),
            None => Ok(String::new()),
        };
        let selected = select::select(program, &mut checks, &self.rerun.valid, &mut written)?;
        chosen.extend(selected.into_iter().map(|choice| (choice, Vec::new())));
        tracing::debug!(
            saved = self.rerun.valid.len(),
            chosen = chosen.len(),
            "chose inputs for passing tests"
        );
        let (mut cases, mut unwritten) = (Vec::new(), 0);
        for (Choice { unit, input, tested, is_for_variety, counters }, comment) in chosen {
            let scripts = self.scripts(capture, (unit, &input, tested), Strings::Literals, 1)?;
            unwritten += usize::from(scripts.is_empty());
            if let Some((class, scripts)) = scripts.into_iter().next() {
                let last = scripts[0].calls().next_back().filter(|_| capture.is_some());
                let tested = last.map_or(tested, |last| last.method);
                let input = capture.is_none().then_some((unit, input));
                cases.push(passing::Case {
                    class,
                    tested,
                    scripts,
                    input,
                    comment,
                    is_for_variety,
                    counters,
                });
            }
        }
        if unwritten > 0 {
            let reason = match capture {
                Some(_) => NoScript::DriverNotCaptured,
                None => NoScript::NoCommonModule,
            };
            notes.push(Note::new(ExportNote::InputsWithoutTest { count: unwritten, reason }, None));
        }
        Ok((checks, cases))
    }

    fn failing_cases(&self, capture: &mut Option<Capture<'_>>) -> Result<Vec<failing::Case<'a>>> {
        let mut cases = Vec::new();
        for (finding, (unit, witness)) in self.rerun.witnessed() {
            let tested = last_callable(&unit.table, &witness.input).method;
            let scripts = self.scripts(
                capture,
                (unit, &witness.input, tested),
                witness.strings,
                MOST_SUSPECTS,
            )?;
            cases.push(failing::Case { finding, witness, scripts });
        }
        Ok(cases)
    }

    /// The ways to write an input, each with the class whose tests it joins. For a driver, a script
    /// may end at any of the last `most_ends` calls that it made, or else pass the bytes to the
    /// driver itself.
    fn scripts(
        &self,
        capture: &mut Option<Capture<'_>>,
        (unit, input, tested): (&Unit, &Input, MethodId),
        strings: Strings,
        most_ends: usize,
    ) -> Result<Vec<(usize, [Script; 2])>> {
        const BOTH: [Operands; 2] = [Operands::Mutable, Operands::All];
        let (program, table, mut scripts) = (&self.project.program, &unit.table, Vec::new());
        if let Some(capture) = capture {
            let uses = capture.uses(input)?;
            for (end, method) in uses.calls(program).into_iter().take(most_ends) {
                if let [Some(plain), Some(named)] =
                    BOTH.map(|named| uses.script(program, end, named))
                {
                    scripts.push((method.class, [plain, named]));
                }
            }
        }
        // A driver that calls `runrac` cannot run in a test, and nor can Jazzer's provider of bytes.
        if self.project.executable.runrac.is_none() && !table.lacks_consumed_values(input) {
            let is_subject = input.calls.last().is_some_and(|last| last.callable < table.subjects);
            let is_own = !is_subject && !program.is_library(tested.class);
            let method = if is_own { tested } else { table.callables[0].method };
            let both = BOTH.map(|named| table.printer().to_script(input, strings, named));
            scripts.push((method.class, both));
        }
        for script in scripts.iter_mut().flat_map(|(_, both)| both) {
            variables::improve_names(program, script);
        }
        let housed =
            |(class, both): (_, [_; 2])| Some((home(self.project, class, &both[1])?, both));
        Ok(scripts.into_iter().filter_map(housed).collect())
    }
}
