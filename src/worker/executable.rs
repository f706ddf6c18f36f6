//! A prepared program: all that is needed to start a worker.

use super::memory::SharedMemory;
use super::{Dependencies, tuning};
use crate::input::Strings;
use crate::jvm::{AWAIT_DEBUGGER, Jvm, Launcher, Placement, Port, Request};
use crate::note::Note;
use crate::sync::lock;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

const MAIN_CLASS: &str = "jmlfuzz.worker.WorkerMain";

/// Deeper than Java's default, since probes and checks make frames larger.
const STACK_BYTES: u32 = 4 << 20;
const DEFAULT_STACK_BYTES: u32 = 1 << 20;
const HUGE_STACK_BYTES: u32 = 1 << 30;

const JVM_OPTIONS: [&str; 4] = [
    // Otherwise exceptions lose their stack traces after some thousand throws.
    "-XX:-OmitStackTraceInFastThrow",
    // Probes can push a method over the size at which the JIT gives up.
    "-XX:-DontCompileHugeMethods",
    // A fixed heap makes running out of memory mean the same on every machine.
    "-Xmx1g",
    "-XX:ErrorFile=/dev/null",
];

/// Linux takes no argument of more than 128 KiB.
const LONGEST_CLASS_PATH: usize = 100_000;

/// Which classes a worker runs, and what for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// With probes and checks.
    Checked,
    /// The same, with no probes in dependencies.
    Unguided,
    /// The same, recording the values in failed clauses.
    Explaining(Strings),
    /// The same, apart from the system loader, in which the agent's class files can be found. A
    /// loader of the program's that defines all it finds would get a dead copy of the agent.
    ExplainingApart(Strings),
    /// With probes and checks, of which those that may have effects are left out.
    Muted(Strings),
    /// With probes and checks, and a driver that records its calls. Its classes are in [`Executable::tapped_folder`].
    Tapped,
    /// The program as javac compiles it, on Java's usual stack. It must be given only valid calls.
    Plain,
    /// The same on the stack of the checked program, reporting each exception that leaves a call.
    Unchecked(Strings),
    /// The plain program on a stack of 1 GiB.
    Deep,
    /// The plain program, which waits for a debugger at this port.
    Debugged(u16),
    /// The plain program under JaCoCo.
    CountingBranches,
}

impl Variant {
    pub(super) fn is_checked(self) -> bool {
        matches!(self, Self::Checked | Self::Unguided | Self::Tapped | Self::Muted(_))
            || self.explains().is_some()
    }

    fn explains(self) -> Option<Strings> {
        match self {
            Self::Explaining(strings) | Self::ExplainingApart(strings) => Some(strings),
            _ => None,
        }
    }

    /// Whether its run decides if a failure is of the checks' making.
    fn confirms(self) -> Option<Strings> {
        match self {
            Self::Muted(strings) | Self::Unchecked(strings) => Some(strings),
            _ => None,
        }
    }

    /// Whether the system loader loads the program, as under plain Java. Verdicts are made so.
    fn uses_system_loader(self) -> bool {
        matches!(
            self,
            Self::Explaining(_) | Self::Unchecked(_) | Self::Plain | Self::Deep | Self::Debugged(_)
        )
    }

    /// Whether dependencies get probes. Apart from the search, that lets their class loaders find
    /// the agent.
    pub(super) fn instruments_dependencies(self) -> bool {
        matches!(self, Self::Checked | Self::ExplainingApart(_) | Self::Muted(_))
    }

    /// Whether the JVM gathers something over many batches, which is lost with it.
    pub(super) fn gathers(self) -> bool {
        matches!(self, Self::Tapped | Self::CountingBranches | Self::Debugged(_))
    }
}

pub struct CallableSetup {
    pub signature: u32,
    pub is_target: bool,
    pub is_driver: bool,
    pub allows_failed_assertions: bool,
    pub owner: String,
    pub invoker: String,
    pub allowed_exceptions: Vec<String>,
}

/// The checked classes that answer a driver's `runrac`.
pub struct Runrac {
    pub class_path: Vec<String>,
    pub conjuncts: usize,
}

impl Runrac {
    /// As in the agent's `Runrac`.
    pub const STEERED_CALLS: usize = 8;
}

/// The files that declare named modules. The agent's `ModulePath` is the other side.
#[derive(Default)]
pub struct ModulePath {
    pub own: Vec<String>,
    /// The entries of the class path that the program's own modules need as modules.
    pub libraries: Vec<String>,
}

impl ModulePath {
    pub fn write<'r>(&self, request: &'r mut Request) -> &'r mut Request {
        request.texts(&self.own).texts(&self.libraries)
    }
}

pub struct Executable {
    pub launcher: Launcher,
    /// Where a driver runs. Generated calls run in an empty folder instead.
    pub home: Option<PathBuf>,
    /// Whether side effects outside a scratch folder are blocked.
    pub is_guarded: bool,
    pub checks_contracts: bool,
    pub runrac: Option<Runrac>,
    pub jvm_args: Vec<String>,
    /// How long the search is to last, if that is known.
    pub search_time: Option<Duration>,
    /// The program's own. Those of dependencies follow.
    pub counters: usize,
    pub dependencies: Dependencies,
    pub sites: usize,
    /// How many of those are conjuncts. The others count the conditions in them.
    pub conjuncts: usize,
    pub max_input_bytes: usize,
    pub source_classes: Vec<String>,
    pub checked_jar: String,
    pub plain_jar: String,
    /// The invokers, and the user's libraries.
    pub class_path: Vec<String>,
    pub modules: ModulePath,
    pub callables: Vec<CallableSetup>,
    /// The first time that a harness's `fuzzerTearDown` went wrong.
    pub failed_tear_down: Mutex<Option<Note>>,
}

impl Executable {
    pub(super) fn start(
        &self,
        variant: Variant,
        needed_sites: &[usize],
        memory: &SharedMemory,
        has_external_checker: bool,
        port: Option<&Port>,
    ) -> Result<Jvm> {
        let variant = match variant {
            Variant::Explaining(strings) if self.dependencies.has_own_loader() => {
                Variant::ExplainingApart(strings)
            }
            other => other,
        };
        let mut options = self.options(variant);
        if let Variant::Debugged(port) = variant {
            options.push(format!("{AWAIT_DEBUGGER},address=127.0.0.1:{port}"));
        }
        let is_checked = variant.is_checked();
        let program = if is_checked { &self.checked_jar } else { &self.plain_jar };
        let tapped = Vec::from_iter((variant == Variant::Tapped).then(|| self.tapped_folder()));
        let class_path = [&tapped, std::slice::from_ref(program), &self.class_path].concat();
        let fits_a_command = class_path.iter().all(|entry| !entry.contains(':'))
            && class_path.iter().map(String::len).sum::<usize>() < LONGEST_CLASS_PATH;
        let on_command = if fits_a_command { &class_path[..] } else { &class_path[..1] };
        let placement = Placement { folder: self.home.as_deref(), port, program: Some(on_command) };
        let mut jvm = self.launcher.start_at(placement, MAIN_CLASS, &options)?;
        let layout = memory.layout;

        let mut setup = Request::new();
        setup.integer(match variant {
            Variant::Plain => DEFAULT_STACK_BYTES,
            Variant::Deep => HUGE_STACK_BYTES,
            _ => STACK_BYTES,
        });
        setup.text(&memory.path().to_string_lossy());
        setup.count(layout.seen).count(layout.distances).count(layout.calls).count(layout.batch);
        setup.count(layout.counts);
        setup.count(self.counters);
        match self.dependencies.registry().filter(|_| variant.instruments_dependencies()) {
            Some(file) => setup.count(self.dependencies.capacity()).text(&file.to_string_lossy()),
            None => setup.count(0),
        };
        setup.flag(variant.explains().is_some());
        setup.flag(variant.explains().or(variant.confirms()) == Some(Strings::Literals));
        setup.flag(variant.confirms().is_some()).count(needed_sites.len());
        for &site in needed_sites {
            setup.count(site);
        }
        setup.texts(&self.source_classes);
        setup.flag(is_checked).flag(variant == Variant::CountingBranches);
        self.modules.write(setup.texts(&class_path));
        // The other variants run one input each. A driver's state is its author's business.
        let runs_many =
            matches!(variant, Variant::Checked | Variant::Unguided | Variant::CountingBranches);
        setup.flag(runs_many && !self.has_driver());
        setup.flag(variant.uses_system_loader() && fits_a_command && self.modules.own.is_empty());
        setup.text(&memory.input_file().to_string_lossy()).flag(!self.checks_contracts);
        setup.flag(has_external_checker).flag(self.runrac.is_some());
        if let Some(runrac) = &self.runrac {
            setup.texts(&runrac.class_path).count(runrac.conjuncts);
        }
        setup.count(self.callables.len());
        for callable in &self.callables {
            setup
                .integer(callable.signature)
                .flag(callable.is_target)
                .flag(callable.is_driver)
                .flag(callable.allows_failed_assertions)
                .text(&callable.owner);
            setup.text(&callable.invoker).texts(&callable.allowed_exceptions);
        }
        jvm.ask(&mut setup)?;
        Ok(jvm)
    }

    pub(super) fn has_driver(&self) -> bool {
        self.callables.iter().any(|callable| callable.is_driver)
    }

    /// The program's own, and those of the dependencies' classes that have been loaded so far.
    pub fn counters_in_use(&self) -> usize {
        self.counters + self.dependencies.counters_taken()
    }

    /// What the workers have met with so far, apart from any input.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.dependencies.notes();
        notes.extend(lock(&self.failed_tear_down).clone());
        notes
    }

    pub fn tapped_folder(&self) -> String {
        self.launcher.folder().join("tapped").to_string_lossy().into_owned()
    }

    /// The option that limits the heap.
    pub fn heap_limit(&self) -> Option<String> {
        let limits =
            |option: &String| option.starts_with("-Xmx") || option.contains("MaxHeapSize=");
        self.options(Variant::Plain).into_iter().rfind(limits)
    }

    /// The user's come last, and so win.
    pub fn options(&self, variant: Variant) -> Vec<String> {
        let own = JVM_OPTIONS.into_iter().chain(tuning::options(self, variant));
        own.map(str::to_owned).chain(self.guard_and_user_options()).collect()
    }

    /// For any JVM that runs the program.
    pub fn guard_and_user_options(&self) -> Vec<String> {
        let guard = self.is_guarded.then(|| self.launcher.guard_options()).into_iter().flatten();
        guard.chain(self.jvm_args.iter().cloned()).collect()
    }
}
