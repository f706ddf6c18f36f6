//! Compiles and runs the bodies of tests against the plain program, before any is written to a file.

use super::seen::Seen;
use crate::campaign::STALL;
use crate::interrupt;
use crate::jvm::{Jvm, Placement, QUICK_JIT, Reply, Request};
use crate::project::Project;
use crate::worker::Variant;
use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeSet;
use std::time::Instant;

const MAIN_CLASS: &str = "jmlfuzz.export.TrialMain";
const COMPILE: u32 = 0;
const TAP: u32 = 1;
const LOAD: u32 = 2;
const RUN: u32 = 3;

/// The class that a body reports to.
pub const TRIAL: &str = "jmlfuzz.export.Trial";

const THROWS: [&str; 3] = ["", " throws Exception", " throws Throwable"];
const UNREPORTED: &str = "compiler.err.unreported.exception";

/// These two never share a date. The second also has a decimal comma, and a dotless i.
const WEST: [&str; 1] = ["-Duser.timezone=Etc/GMT+12"];
const EAST: [&str; 3] =
    ["-Duser.timezone=Pacific/Kiritimati", "-Duser.language=tr", "-Duser.country=TR"];

const SHUFFLES: u64 = 4;

/// A body that javac has accepted.
pub struct Probe {
    class: String,
    pub heading: Heading,
}

/// What javac wants of the method around a body.
#[derive(Clone)]
pub struct Heading {
    /// The least clause that will do.
    pub throws: &'static str,
    /// Its warnings, which some builds take for errors.
    pub lints: BTreeSet<String>,
}

/// A probe, or javac's reason for refusing it.
pub type Compiled = Result<Probe, String>;

#[derive(Default, Deserialize)]
pub struct Report {
    pub seen: Vec<Seen>,
    pub applies: bool,
    pub failed: bool,
    blocked: bool,
}

pub enum Ending {
    Reported(Report),
    TimedOut,
    /// It ended the JVM, or was stopped by the guard.
    Lost,
}

impl Ending {
    /// What it saw, if it ran to its end.
    pub fn passed(&self) -> Option<&[Seen]> {
        match self {
            Self::Reported(report) if !report.failed => Some(&report.seen),
            _ => None,
        }
    }
}

pub struct Trials<'a> {
    project: &'a Project,
    compiler: Jvm,
    compiled: usize,
    west: Stage<'a>,
    east: Stage<'a>,
}

/// A JVM that runs probes, started when it is needed.
struct Stage<'a> {
    project: &'a Project,
    options: &'static [&'static str],
    jvm: Option<Jvm>,
}

#[derive(Deserialize)]
struct Problems {
    refused: Vec<Refusal>,
    warned: Vec<Warning>,
}

#[derive(Deserialize)]
struct Warning {
    number: usize,
    lint: String,
}

#[derive(Deserialize)]
struct Refusal {
    number: usize,
    code: String,
    message: String,
}

impl<'a> Trials<'a> {
    pub fn start(project: &'a Project) -> Result<Self> {
        std::fs::create_dir_all(folder(project))?;
        let options = [QUICK_JIT.to_owned(), "-Xss16m".to_owned()];
        let compiler = project.image.launcher.start(MAIN_CLASS, &options)?;
        let stage = |options| Stage { project, options, jvm: None };
        Ok(Self { project, compiler, compiled: 0, west: stage(&WEST), east: stage(&EAST) })
    }

    /// Each body comes with the class in whose package it stands.
    pub fn compile(&mut self, bodies: &[(usize, Vec<String>)]) -> Result<Vec<Compiled>> {
        let (program, first) = (&self.project.program, self.compiled);
        self.compiled += bodies.len();
        let name = |index: usize| format!("JmlfuzzTrial{}", first + index);
        let mut results: Vec<Compiled> = bodies.iter().map(|_| Err(String::new())).collect();
        let mut left: Vec<_> = (0..bodies.len()).collect();
        for throws in THROWS {
            if left.is_empty() {
                break;
            }
            let agent = self.project.image.launcher.agent_jar().to_string_lossy().into_owned();
            let mut request = Request::new();
            request.integer(COMPILE).texts(&[class_path(self.project), vec![agent]].concat());
            request.text(&folder(self.project)).count(left.len());
            for index in left.drain(..) {
                let (package, name) = (program.package_of(bodies[index].0), name(index));
                let text = source(package, &name, throws, &bodies[index].1);
                request.count(index).text(&name).text(&text);
                let class = if package.is_empty() { name } else { format!("{package}.{name}") };
                results[index] =
                    Ok(Probe { class, heading: Heading { throws, lints: BTreeSet::new() } });
            }
            let Problems { refused, warned } = parse(&mut self.compiler.ask(&mut request)?)?;
            for Warning { number, lint } in warned {
                if let Ok(probe) = &mut results[number] {
                    probe.heading.lints.insert(lint);
                }
            }
            for Refusal { number, code, message } in refused {
                left.extend(code.starts_with(UNREPORTED).then_some(number));
                results[number] = Err(message.lines().next().unwrap_or_default().to_owned());
            }
        }
        Ok(results)
    }

    /// Makes some classes tell of their uses of others. False if they are too large for that.
    pub fn tap(&mut self, tapped: &[String], used: &[String]) -> Result<bool> {
        let (image, mut request) = (&self.project.image, Request::new());
        request.integer(TAP).text(&image.checked_jar).text(&image.tapped_folder());
        let reply: serde_json::Value =
            parse(&mut self.compiler.ask(request.texts(used).texts(tapped))?)?;
        Ok(reply["is_tapped"] == true)
    }

    /// Runs a probe in classes that are loaded for it alone.
    pub fn run_alone(&mut self, probe: &Probe) -> Result<Ending> {
        self.west.load()?;
        self.west.run(probe)
    }

    /// Runs probes in another JVM, one after the other, in several orders. For each, its endings.
    pub fn run_together(&mut self, probes: &[&Probe]) -> Result<Vec<Vec<Ending>>> {
        let mut endings: Vec<_> = probes.iter().map(|_| Vec::new()).collect();
        let mut order: Vec<_> = (0..probes.len()).collect();
        for round in (0..3 + SHUFFLES).filter(|_| !probes.is_empty()) {
            // A second turn on the same classes shows what other tests of them could upset.
            if round != 1 {
                self.east.load()?;
            }
            for &index in &order {
                let was_lost = |ending: &Ending| !matches!(ending, Ending::Reported(_));
                if !endings[index].iter().any(was_lost) {
                    endings[index].push(self.east.run(probes[index])?);
                }
            }
            if round == 1 {
                order.reverse();
            } else if round > 1 {
                fastrand::Rng::with_seed(round).shuffle(&mut order);
            }
        }
        Ok(endings)
    }
}

impl Stage<'_> {
    fn load(&mut self) -> Result<&mut Jvm> {
        let (image, own) = (&self.project.image, self.options.iter().map(|&each| each.to_owned()));
        let options: Vec<_> = own.chain(image.options(Variant::Checked)).collect();
        let start = || {
            image.launcher.start_at(
                Placement { folder: image.home.as_deref(), ..Placement::default() },
                MAIN_CLASS,
                &options,
            )
        };
        let mut jvm = self.jvm.take().map_or_else(start, Ok)?;
        let path = [class_path(self.project), vec![folder(self.project)]].concat();
        jvm.ask(Request::new().integer(LOAD).texts(&path))?;
        Ok(self.jvm.insert(jvm))
    }

    fn run(&mut self, probe: &Probe) -> Result<Ending> {
        let jvm = match &mut self.jvm {
            Some(jvm) => jvm,
            None => self.load()?,
        };
        let started = Instant::now();
        let keeps_waiting = || started.elapsed() < STALL && !interrupt::requested();
        let reply = jvm.exchange(Request::new().integer(RUN).text(&probe.class), keeps_waiting)?;
        ensure!(!interrupt::requested(), "interrupted before any test was written");
        let Some(mut reply) = reply else {
            self.jvm = None;
            return Ok(if started.elapsed() < STALL { Ending::Lost } else { Ending::TimedOut });
        };
        let mut report: Report = parse(&mut reply)?;
        report.seen.iter_mut().for_each(Seen::sort);
        Ok(if report.blocked { Ending::Lost } else { Ending::Reported(report) })
    }
}

fn parse<T: DeserializeOwned>(reply: &mut Reply) -> Result<T> {
    Ok(serde_json::from_str(&reply.text()?)?)
}

fn folder(project: &Project) -> String {
    project.image.launcher.folder().join("trials").to_string_lossy().into_owned()
}

fn class_path(project: &Project) -> Vec<String> {
    [std::slice::from_ref(&project.image.plain_jar), &project.image.class_path].concat()
}

fn source(package: &str, name: &str, throws: &str, body: &[String]) -> String {
    let package = if package.is_empty() { String::new() } else { format!("package {package};") };
    format!(
        "{package} import static jmlfuzz.export.Asserts.*; import static jmlfuzz.export.Helpers.*;\n\
         public final class {name} {{ public static void run(){throws} {{\n{}\n}} }}",
        body.join("\n")
    )
}
