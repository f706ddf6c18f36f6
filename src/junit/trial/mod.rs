//! *Trials* compile and run the bodies of tests against the plain program, before any is written to
//! a file.
//!
//! Invariant: a body only ever runs in a guarded JVM, which also records the settings that it
//! reads.

mod messages;
pub(super) mod seen;
pub(super) mod settings;
pub(super) mod sighting;
pub(super) mod stage;

use super::fixtures;
use crate::jvm::{Jvm, QUICK_JIT, Request};
use crate::note::export::Reach;
use crate::project::Project;
use anyhow::Result;
use messages::{CompileTests, MAIN_CLASS, TapClasses, TestSource, TrialCommand};
use serde::Deserialize;
use settings::{Settings, Variation};
use stage::{Ending, Side, Stage};
use std::collections::{BTreeMap, BTreeSet};

/// The class that a body reports to.
pub const TRIAL: &str = "jmlfuzz.export.Trial";

/// The `throws` clauses that a body is tried with, until javac reports no unhandled exception.
const THROWS: [&str; 3] = ["", " throws Exception", " throws Throwable"];

/// How many random orders the tests are run in, after the fixed ones.
const SHUFFLES: u64 = 4;

/// The program may take a made-up value for a delay. A probe is varied no more once it has stalled
/// this often.
const MOST_STALLS: usize = 2;

/// A body that javac has accepted.
#[derive(Clone)]
pub struct Probe {
    class: String,
    pub heading: Heading,
}

/// What javac wants of the method around a body.
#[derive(Clone, Default)]
pub struct Heading {
    /// The weakest `throws` clause that will do.
    pub throws: &'static str,
    /// The lints that javac warns of. The test suppresses them, since some builds take warnings for
    /// errors.
    pub lints: BTreeSet<String>,
}

/// A probe, or javac's reason for refusing it.
pub type Compiled = Result<Probe, String>;

pub struct Trials<'a> {
    project: &'a Project,
    compiler: Jvm,
    compiled: usize,
    west: Stage<'a>,
    east: Stage<'a>,
    settings: Settings,
    /// How probes have reached out of the temporary folder, by their classes.
    reaches: BTreeMap<String, Reach>,
}

#[derive(Deserialize)]
struct Verdicts {
    accepted: Vec<Acceptance>,
    refused: Vec<Refusal>,
    warned: Vec<Warning>,
}

#[derive(Deserialize)]
struct Acceptance {
    number: usize,
    /// The index of its `throws` clause.
    throws: usize,
}

#[derive(Deserialize)]
struct Warning {
    number: usize,
    lint: String,
}

#[derive(Deserialize)]
struct Refusal {
    number: usize,
    message: String,
}

impl<'a> Trials<'a> {
    pub fn start(project: &'a Project) -> Result<Self> {
        std::fs::create_dir_all(folder(project))?;
        let options = [QUICK_JIT, "-XX:+UseSerialGC", "-Xmn64m", "-Xss16m"].map(str::to_owned);
        let compiler = project.executable.launcher.start(MAIN_CLASS, &options)?;
        let (west, east) = (Stage::new(project, Side::West)?, Stage::new(project, Side::East)?);
        let (settings, reaches) = Default::default();
        Ok(Self { project, compiler, compiled: 0, west, east, settings, reaches })
    }

    /// Compiles bodies, each in the package of the class that it comes with.
    pub fn compile(&mut self, bodies: &[(usize, Vec<String>)]) -> Result<Vec<Compiled>> {
        self.compile_with(&THROWS, bodies)
    }

    /// Like [`Self::compile`], for bodies that only report values and never become tests. They may
    /// throw anything, which saves javac a round.
    pub fn compile_drafts(&mut self, bodies: &[(usize, Vec<String>)]) -> Result<Vec<Compiled>> {
        self.compile_with(&THROWS[THROWS.len() - 1..], bodies)
    }

    fn compile_with(
        &mut self,
        throws: &[&'static str],
        bodies: &[(usize, Vec<String>)],
    ) -> Result<Vec<Compiled>> {
        if bodies.is_empty() {
            return Ok(Vec::new());
        }
        let (project, mut tests, mut results) = (self.project, Vec::new(), Vec::new());
        for (number, (class, body)) in bodies.iter().enumerate() {
            let package = project.program.package_of(*class);
            let name = format!("JmlfuzzTrial{}", self.compiled + number);
            tests.push(source(project, number, *class, &name, body));
            let class = if package.is_empty() { name } else { format!("{package}.{name}") };
            results.push(Ok(Probe { class, heading: Heading::default() }));
        }
        self.compiled += bodies.len();
        let agent = project.executable.launcher.agent_jar().to_string_lossy().into_owned();
        let mut request = Request::of(&TrialCommand::CompileTests).with(&CompileTests {
            class_path: [class_path(project), vec![agent]].concat(),
            output_folder: folder(project),
            throws_clauses: throws.iter().map(|&clause| clause.to_owned()).collect(),
            tests,
        });
        let Verdicts { accepted, refused, warned } = self.compiler.ask(&mut request)?.json()?;
        tracing::debug!(accepted = accepted.len(), "compiled tests on trial");
        for Acceptance { number, throws: clause } in accepted {
            if let Ok(probe) = &mut results[number] {
                probe.heading.throws = throws[clause];
            }
        }
        for Warning { number, lint } in warned {
            if let Ok(probe) = &mut results[number] {
                probe.heading.lints.insert(lint);
            }
        }
        for Refusal { number, message } in refused {
            tracing::debug!(message, body = bodies[number].1.join("\n"), "javac refuses a test");
            results[number] = Err(message.lines().next().unwrap_or_default().to_owned());
        }
        Ok(results)
    }

    /// Does ahead of time what the first tests would wait for: it starts the stages, and has javac
    /// load its own classes.
    pub fn warm_up(&mut self) -> Result<()> {
        self.west.load(Variation::new())?;
        self.east.load(Variation::new())?;
        let body = vec!["assertThrows(Error.class, () -> new String().length());".to_owned()];
        let class = self.project.targets.all.first().map(|target| (target.method.class, body));
        self.compile(class.as_slice()).map(drop)
    }

    /// Makes the `tapped` classes record their uses of the `used` ones. False if they are too large
    /// for that, or read the environment.
    pub fn tap(&mut self, tapped: &[String], used: &[String]) -> Result<bool> {
        let executable = &self.project.executable;
        let mut request = Request::of(&TrialCommand::TapClasses).with(&TapClasses {
            jar: executable.checked_jar.clone(),
            output_folder: executable.tapped_folder(),
            tapped: tapped.to_vec(),
            used: used.to_vec(),
        });
        let reply: serde_json::Value = self.compiler.ask(&mut request)?.json()?;
        Ok(reply["is_tapped"] == true)
    }

    /// Runs a probe in classes that are loaded for it alone.
    pub fn run_alone(&mut self, probe: &Probe) -> Result<Ending> {
        self.west.load(Variation::new())?;
        let (ending, read) = self.west.run(&probe.class, true)?;
        self.settings.record(&probe.class, read);
        Ok(self.noted(probe, ending))
    }

    /// Runs probes on the east stage, one after the other, in several orders. Gives the endings of
    /// each.
    pub fn run_together(&mut self, probes: &[&Probe]) -> Result<Vec<Vec<Ending>>> {
        let mut endings: Vec<_> = probes.iter().map(|_| Vec::new()).collect();
        let mut order: Vec<_> = (0..probes.len()).collect();
        for round in (0..3 + SHUFFLES).filter(|_| !probes.is_empty()) {
            // The second round keeps the loaded classes, to show what state left behind could
            // upset.
            if round != 1 {
                self.east.load(Variation::new())?;
            }
            for &index in &order {
                let was_lost = |ending: &Ending| !matches!(ending, Ending::Reported(_));
                if !endings[index].iter().any(was_lost) {
                    let (ending, _) = self.east.run(&probes[index].class, false)?;
                    endings[index].push(self.noted(probes[index], ending));
                }
            }
            if round == 1 {
                order.reverse();
            } else if round > 1 {
                fastrand::Rng::with_seed(round).shuffle(&mut order);
            }
        }
        tracing::debug!(count = probes.len(), "ran tests together");
        Ok(endings)
    }

    /// Runs probes with other values for the settings that they read when they ran alone. Gives the
    /// endings of each.
    pub fn run_varied(&mut self, probes: &[&Probe]) -> Result<Vec<Vec<Ending>>> {
        let mut endings: Vec<Vec<_>> = probes.iter().map(|_| Vec::new()).collect();
        for variation in self.settings.variations(probes.iter().map(|probe| &*probe.class)) {
            self.west.load(variation.clone())?;
            for (probe, endings) in probes.iter().zip(&mut endings) {
                let stalls = endings.iter().filter(|it| matches!(it, Ending::TimedOut)).count();
                if self.settings.is_affected(&probe.class, &variation) && stalls < MOST_STALLS {
                    endings.push(self.west.run(&probe.class, false)?.0);
                }
            }
        }
        Ok(endings)
    }

    /// Whether a probe that has run alone passes without the settings that it read, or with other
    /// values for them.
    pub fn passes_with_other_settings(&mut self, probe: &Probe) -> Result<bool> {
        if !self.reads_settings(probe) {
            return Ok(false);
        }
        self.east.load(Variation::new())?;
        self.west.load(self.settings.all_changed(&probe.class))?;
        Ok(self.east.run(&probe.class, false)?.0.passed().is_some()
            || self.west.run(&probe.class, false)?.0.passed().is_some())
    }

    /// Whether a probe has read a variable or a property that is set, when it ran alone.
    pub fn reads_settings(&self, probe: &Probe) -> bool {
        self.settings.is_any_value_read_by(&probe.class)
    }

    /// The texts that would give away a setting which any probe has read, or a driver's folder.
    pub fn telltales(&self) -> BTreeSet<String> {
        let home = self.project.executable.home.iter().filter_map(|home| home.canonicalize().ok());
        let home = home.filter(|home| home.parent().is_some());
        let mut telltales = self.settings.telltales();
        telltales.extend(home.map(|home| home.to_string_lossy().to_lowercase()));
        telltales
    }

    /// How a probe has reached out of the temporary folder, alone or after others.
    pub fn reach_of(&self, probe: &Probe) -> Option<Reach> {
        self.reaches.get(&probe.class).copied()
    }

    fn noted(&mut self, probe: &Probe, ending: Ending) -> Ending {
        if let Ending::Strayed(reach) = ending {
            self.reaches.entry(probe.class.clone()).or_insert(reach);
        }
        ending
    }
}

fn folder(project: &Project) -> String {
    project.executable.launcher.folder().join("trials").to_string_lossy().into_owned()
}

fn class_path(project: &Project) -> Vec<String> {
    [std::slice::from_ref(&project.executable.plain_jar), &project.executable.class_path].concat()
}

fn source(
    project: &Project,
    number: usize,
    class: usize,
    name: &str,
    body: &[String],
) -> TestSource {
    let package = project.program.package_of(class);
    let package = if package.is_empty() { String::new() } else { format!("package {package};") };
    // The set-up has a method of its own, since it must not decide what the test's method may
    // throw.
    let [up, down] = fixtures::around_class(project, class).map(|lines| lines.concat());
    let prepare = if up.is_empty() && down.is_empty() {
        String::new()
    } else {
        format!("{TRIAL}.harness(\"{class}\", () -> {{ {up} }}, () -> {{ {down} }});")
    };
    let before_throws = format!(
        "{package} import static jmlfuzz.export.Asserts.*; import static jmlfuzz.export.Helpers.*;\n\
         public final class {name} {{ public static void prepare() throws Throwable {{ {prepare} }}\n\
         public static void run()"
    );
    let after_throws = format!(" {{\n{}\n}} }}", fixtures::around_test(project, body).join("\n"));
    TestSource { number, simple_name: name.to_owned(), before_throws, after_throws }
}
