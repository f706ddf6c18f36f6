//! A JVM that runs OpenJML's classes. The agent's `RacMain` is the other side.

use super::Verdict;
use super::caller::Caller;
use super::workspace::{CLASSES, Workspace};
use crate::jvm::{Jvm, Launcher, Reply, Request, serial_collector};
use anyhow::{Result, bail, ensure};
use std::path::Path;
use std::time::{Duration, Instant};

const PREPARE: u32 = 0;
const RUN_MAIN: u32 = 1;
const JUDGE: u32 = 2;

const ACCEPTED: i32 = 0;
const REJECTED: i32 = 1;
const UNUSABLE: i32 = 2;

const VALID: i32 = -1;

/// After this long without an answer, a JVM counts as stuck. It allows for a first input, which
/// also loads classes, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(3);
/// The heap is limited, since a constructor may allocate as much as a fuzzed number says.
const HEAP: &str = "-Xmx512m";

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
#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Accepted,
    Rejected,
    /// A class could not be loaded, which says nothing about the input.
    Unusable(String),
}

/// A method whose code the JVM's verifier refuses.
pub struct Refusal {
    /// The path of its file below the source folder, such as `shop/Till.java`.
    pub source: String,
    pub class: String,
    /// 0 if it is unknown.
    pub line: usize,
}

pub struct Process(Jvm);

impl Process {
    pub fn start(launcher: &Launcher, checker_setup: &Setup) -> Result<Self> {
        let own =
            serial_collector(&checker_setup.options).into_iter().chain([HEAP]).map(String::from);
        let options: Vec<_> = own.chain(checker_setup.options.iter().cloned()).collect();
        let mut jvm = launcher.start("jmlfuzz.rac.RacMain", &options)?;
        let mut setup = Request::new();
        setup.texts(&checker_setup.class_path).count(checker_setup.callers.len());
        for caller in &checker_setup.callers {
            setup.integer(caller.signature).text(&caller.class);
        }
        jvm.ask(&mut setup)?;
        Ok(Self(jvm))
    }

    /// Changes the class files on disk, once for all JVMs. Each caller gets a barrier that can stop
    /// it before its call. Each method that the verifier refuses is disabled, so that the rest of
    /// its class can load.
    pub fn prepare(&mut self, checker_setup: &Setup, classes: &[String]) -> Result<Vec<Refusal>> {
        let mut request = Request::new();
        request.integer(PREPARE).count(checker_setup.callers.len());
        for caller in &checker_setup.callers {
            request.text(&caller.class).text(&caller.callee).text(&caller.descriptor);
        }
        self.0.ask(request.texts(classes))?.list(|reply| {
            Ok(Refusal { source: reply.text()?, class: reply.text()?, line: reply.count()? })
        })
    }

    /// `None` if the JVM is stuck or dead.
    pub fn run_main(&mut self, class: &str, arguments: &[String]) -> Result<Option<Answer>> {
        let reply = self.exchange(Request::new().integer(RUN_MAIN).text(class).texts(arguments))?;
        let Some(mut reply) = reply else { return Ok(None) };
        Ok(Some(match reply.integer()? {
            ACCEPTED => Answer::Accepted,
            REJECTED => Answer::Rejected,
            UNUSABLE => Answer::Unusable(reply.text()?),
            other => bail!("the agent gave the unknown answer {other}"),
        }))
    }

    /// The verdicts on the first inputs: at least one, but not all if they are slow. `None` if the
    /// JVM is stuck or dead.
    pub fn judge(&mut self, inputs: &[&[u8]]) -> Result<Option<Vec<Verdict>>> {
        let as_text = |input: &&[u8]| input.iter().copied().map(char::from).collect();
        let texts: Vec<String> = inputs.iter().map(as_text).collect();
        let reply = self.exchange(Request::new().integer(JUDGE).texts(&texts))?;
        let Some(mut reply) = reply else { return Ok(None) };
        let verdicts = reply.list(|reply| {
            Ok(match reply.integer()? {
                VALID => Verdict::Valid,
                call @ 0.. => Verdict::Invalid { call: call as usize },
                _ => Verdict::Unknown,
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
