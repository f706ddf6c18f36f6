//! A JVM that runs OpenJML's classes. The agent's `RacMain` is the other side.

use super::Validity;
use super::caller::Caller;
use super::workspace::{CLASSES, Workspace};
use crate::jvm::{
    Jvm, Launcher, Reply, Request, message, serial_collector, shared_constants, shared_enum,
};
use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use std::path::Path;
use std::time::{Duration, Instant};

/// After this long without an answer, a JVM counts as stuck. It allows for a first input, which
/// also loads classes, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(3);
/// The heap is limited, since a constructor may allocate as much as a fuzzed number says.
const HEAP: &str = "-Xmx512m";

message! {
    /// The first request that the JVM gets.
    struct RacSetup {
        /// The folder of the compiled classes comes first.
        class_path: Vec<String>,
        callers: Vec<CallerSetup>,
    }
}

message! {
    /// A generated class that calls one callable.
    struct CallerSetup {
        /// The hash by which encoded inputs name the callable.
        signature: u32,
        class_name: String,
        callee: String,
        descriptor: String,
    }
}

shared_enum! {
    /// The first field of each later request.
    enum RacCommand {
        /// Change the class files on disk. The names of all classes follow.
        Prepare,
        /// Run a `main`. A `RunMain` follows.
        RunMain,
        /// Judge encoded inputs. They follow as texts, with one character for each byte.
        Judge,
    }
}

message! {
    /// A class with a `main`, and the arguments for it.
    struct RunMain {
        class_name: String,
        arguments: Vec<String>,
    }
}

shared_constants! {
    /// Two special verdicts on an input. Any other is the number of calls before the invalid one,
    /// counting each repetition of a call.
    struct RacVerdict {
        const VALID: i32 = -1;
        const UNKNOWN: i32 = -2;
    }
}

/// What each JVM for the same compiled classes is started with.
pub struct Setup {
    /// The folder of the compiled classes comes first.
    pub class_path: Vec<String>,
    callers: Vec<Caller>,
    options: Vec<String>,
}

impl Setup {
    pub fn new(
        workspace: &Workspace,
        runtime_jar: &Path,
        libraries: &[String],
        callers: Vec<Caller>,
        options: Vec<String>,
    ) -> Self {
        let own = [&workspace.path().join(CLASSES), runtime_jar];
        let own = own.map(|path| path.to_string_lossy().into_owned());
        Self { class_path: [&own[..], libraries].concat(), callers, options }
    }
}

/// How a `main` ended.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "answer", content = "error", rename_all = "lowercase")]
pub enum Answer {
    Accepted,
    Rejected,
    /// A class could not be loaded, which says nothing about the input.
    Unusable(String),
}

/// A method whose code the JVM's verifier refuses.
#[derive(Deserialize)]
pub struct Refusal {
    /// The path of its file below the source folder, such as `shop/Till.java`.
    pub source: String,
    pub class: String,
    /// 0 if it is unknown.
    pub line: usize,
}

pub struct Process(Jvm);

impl Process {
    pub fn start(launcher: &Launcher, setup: &Setup) -> Result<Self> {
        let own = serial_collector(&setup.options).into_iter().chain([HEAP]).map(String::from);
        let options: Vec<_> = own.chain(setup.options.iter().cloned()).collect();
        let mut jvm = launcher.start("jmlfuzz.openjml.RacMain", &options)?;
        let describe = |caller: &Caller| CallerSetup {
            signature: caller.signature,
            class_name: caller.class.clone(),
            callee: caller.callee.clone(),
            descriptor: caller.descriptor.clone(),
        };
        let callers = setup.callers.iter().map(describe).collect();
        jvm.ask(&mut Request::of(&RacSetup { class_path: setup.class_path.clone(), callers }))?;
        Ok(Self(jvm))
    }

    /// Changes the class files on disk, once for all JVMs. Each caller gets a barrier that can stop
    /// it before its call. Each method that the verifier refuses is disabled, so that the rest of
    /// its class can load.
    pub fn prepare(&mut self, classes: &[String]) -> Result<Vec<Refusal>> {
        self.0.ask(&mut Request::of(&RacCommand::Prepare).with(&classes.to_vec()))?.json()
    }

    /// `None` if the JVM is stuck or dead.
    pub fn run_main(&mut self, class: &str, arguments: &[String]) -> Result<Option<Answer>> {
        let run = RunMain { class_name: class.to_owned(), arguments: arguments.to_vec() };
        let reply = self.exchange(&mut Request::of(&RacCommand::RunMain).with(&run))?;
        reply.map(|mut reply| reply.json()).transpose()
    }

    /// The verdicts on the first inputs: at least one, but not all if they are slow. `None` if the
    /// JVM is stuck or dead.
    pub fn judge(&mut self, inputs: &[&[u8]]) -> Result<Option<Vec<Validity>>> {
        let as_text = |input: &&[u8]| input.iter().copied().map(char::from).collect();
        let texts: Vec<String> = inputs.iter().map(as_text).collect();
        let reply = self.exchange(&mut Request::of(&RacCommand::Judge).with(&texts))?;
        let Some(mut reply) = reply else { return Ok(None) };
        let verdicts = reply.list(|reply| {
            Ok(match reply.integer()? {
                RacVerdict::VALID => Validity::Valid,
                call @ 0.. => Validity::Invalid { call: call as usize },
                RacVerdict::UNKNOWN => Validity::Unknown,
                other => bail!("the agent gave the unknown verdict {other}"),
            })
        })?;
        ensure!(
            (1..=inputs.len()).contains(&verdicts.len()),
            "the agent gave {} verdicts on {} inputs",
            verdicts.len(),
            inputs.len()
        );
        Ok(Some(verdicts))
    }

    fn exchange(&mut self, request: &mut Request) -> Result<Option<Reply>> {
        let started = Instant::now();
        self.0.exchange(request, || started.elapsed() < PATIENCE)
    }
}
