//! From saved inputs to JUnit tests. Every test is compiled and run before it is written.

mod assertion;
mod capture;
mod checks;
mod draft;
mod earlier;
mod failing;
mod files;
mod home;
mod imports;
mod layout;
mod naming;
mod observers;
mod passing;
mod seen;
mod select;
mod settings;
mod source;
mod stage;
mod trial;

pub use files::{Written, version_in_use, write_suite};
pub use source::Version;

use crate::campaign::{Rerun, STALL};
use crate::finding::Finding;
use crate::input::{Input, Operands, Script, Strings};
use crate::java::MethodId;
use crate::note::{Note, NoteKind};
use crate::project::{Project, Unit};
use crate::worker::{Variant, Workers};
use anyhow::Result;
use capture::Capture;
use checks::{Checks, last_callable};
use home::home;
use stage::Reach;
use std::collections::{BTreeMap, BTreeSet};
use trial::{Probe, Trials};

/// A driver's finding is looked for in this many of its last calls.
const MOST_SUSPECTS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Only {
    /// Tests of what the program does within its contracts
    Passing,
    /// A test for each finding
    Failing,
}

/// What a test does today.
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
}

impl Fate {
    /// Why it is disabled, if it is.
    fn excuse(self) -> Option<&'static str> {
        match self {
            Self::Passes | Self::Fails | Self::Hangs => None,
            Self::Exits => Some("it would end the JVM"),
            Self::Unseen => Some("the fault cannot be seen from outside"),
            Self::Strays(reach) => Some(reach.excuse()),
        }
    }
}

pub struct Test {
    /// The top-level class that it tests.
    class: usize,
    method: MethodId,
    name: String,
    comment: Vec<String>,
    /// Classes go by their qualified names.
    body: Vec<String>,
    probe: Probe,
    /// None for a passing test.
    finding: Option<Finding>,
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

/// The statements that a harness needs before its first test, and after its last.
fn lifecycle(project: &Project) -> [Option<String>; 2] {
    let driver = project.targets.units.iter().find(|unit| unit.table.is_raw());
    driver.map(|unit| unit.table.callables[0].lifecycle()).unwrap_or_default()
}

impl<'a> Exporter<'a> {
    pub fn suites(&self, notes: &mut Vec<Note>) -> Result<Vec<Suite>> {
        let (project, findings) = (self.project, &self.rerun.findings);
        let mut trials = Trials::start(project)?;
        let driver = project.targets.units.iter().find(|unit| unit.table.is_raw());
        let mut capture = driver
            .map(|unit| Capture::start(project, self.workers, &mut trials, &unit.table))
            .transpose()?;
        let (mut tests, mut others) = Default::default();
        let mut by_class = BTreeMap::<_, Vec<_>>::new();
        if self.only != Some(Only::Passing) {
            let cases = self.failing_cases(&mut capture)?;
            let classes = cases.iter().filter_map(|case| case.scripts.first());
            by_class.extend(classes.map(|(class, _)| (*class, Vec::new())));
            (tests, others) = failing::tests(project, &mut trials, &cases, notes)?;
        }
        if self.only != Some(Only::Failing) {
            let worker = self.workers.start(Variant::Checked, STALL)?;
            let checks = &mut Checks::new(worker, project, self.rerun, notes)?;
            let cases = self.passing_cases(checks, &mut capture, notes)?;
            by_class.extend(cases.iter().map(|case| (case.class, Vec::new())));
            let mut passing = passing::Passing { project, checks, findings, others: &others };
            tests.extend(passing.tests(&mut trials, &cases, notes)?);
        }
        self.screen(&mut tests, &trials, notes);
        tests.sort_by_key(|test| (test.fate != Fate::Passes, test.method));
        for test in tests {
            by_class.entry(test.class).or_default().push(test);
        }
        Ok(by_class.into_iter().map(|(class, tests)| Suite { class, tests }).collect())
    }

    /// Applies what the trials of all tests have shown: one test may hold a setting that another read.
    fn screen(&self, tests: &mut Vec<Test>, trials: &Trials<'_>, notes: &mut Vec<Note>) {
        const REASON: &str =
            "it would hold the value of an environment variable or a system property";
        let (program, telltales) = (&self.project.program, trials.telltales());
        let mut private = BTreeSet::new();
        tests.retain_mut(|test| {
            let is_private = settings::is_any_spelt(&telltales, &test.body);
            test.fate = trials.reach_of(&test.probe).map_or(test.fate, Fate::Strays);
            match (&test.finding, test.fate.excuse()) {
                (Some(finding), _) if is_private => {
                    notes.push(failing::without_test(finding, REASON));
                }
                (Some(Finding { id, location, .. }), Some(excuse)) => {
                    let message = format!("the test for finding {id} is disabled: {excuse}");
                    notes.push(Note::new(NoteKind::Unchecked, Some(location.clone()), message));
                }
                _ => private.extend(is_private.then_some(test.method)),
            }
            !is_private
        });
        for method in private {
            let message =
                format!("a test of {} was left out: {REASON}", program.display_name(method));
            notes.push(Note::new(NoteKind::Skipped, Some(program.location_of(method)), message));
        }
    }

    fn passing_cases(
        &self,
        checks: &mut Checks<'_>,
        capture: &mut Option<Capture<'_>>,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<passing::Case<'a>>> {
        let mut chosen = Vec::new();
        for (unit, input) in self.once_failing {
            let comment = vec!["These calls once showed a bug.".to_owned()];
            chosen.extend(checks.passing(&unit.table, input)?.map(|input| (*unit, input, comment)));
        }
        let program = &self.project.program;
        let mut written = |input: &Input| match capture {
            Some(capture) => Ok(capture.uses(input)?.text(program)),
            None => Ok(String::new()),
        };
        let selected = select::select(program, checks, &self.rerun.valid, &mut written)?;
        chosen.extend(selected.into_iter().map(|(unit, input)| (unit, input, Vec::new())));
        let (mut cases, mut unwritten) = (Vec::new(), 0);
        for (unit, input, comment) in chosen {
            let scripts = self.scripts(capture, (unit, &input), Strings::Literals, 1)?;
            unwritten += usize::from(scripts.is_empty());
            if let Some((class, [script, _])) = scripts.into_iter().next() {
                let input = capture.is_none().then_some((unit, input));
                cases.push(passing::Case { class, script, input, comment });
            }
        }
        if unwritten > 0 {
            let reason = match capture {
                Some(_) => {
                    "the driver's calls for them cannot be written as Java, or it reads the environment"
                }
                None => "no module depends on all the classes that they use",
            };
            let message = format!("{unwritten} of the chosen inputs have no test: {reason}");
            notes.push(Note::new(NoteKind::Skipped, None, message));
        }
        Ok(cases)
    }

    fn failing_cases(&self, capture: &mut Option<Capture<'_>>) -> Result<Vec<failing::Case<'a>>> {
        let mut cases = Vec::new();
        for (finding, (unit, witness)) in self.rerun.findings.iter().zip(&self.rerun.witnesses) {
            let scripts =
                self.scripts(capture, (unit, &witness.input), witness.strings, MOST_SUSPECTS)?;
            cases.push(failing::Case { finding, witness, scripts });
        }
        Ok(cases)
    }

    /// The ways to write an input, each with its class. A driver's may end at one of its last calls,
    /// or else give the bytes to the driver itself.
    fn scripts(
        &self,
        capture: &mut Option<Capture<'_>>,
        (unit, input): (&Unit, &Input),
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
        // A driver that calls `runrac` cannot run in a test.
        if self.project.executable.runrac.is_none() {
            let is_subject = input.calls.last().is_some_and(|last| last.callable < table.subjects);
            let callable =
                if is_subject { &table.callables[0] } else { last_callable(table, input) };
            let both = BOTH.map(|named| table.to_script(input, strings, named));
            scripts.push((callable.method.class, both));
        }
        let housed =
            |(class, both): (_, [_; 2])| Some((home(self.project, class, &both[1])?, both));
        Ok(scripts.into_iter().filter_map(housed).collect())
    }
}
