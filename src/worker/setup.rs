//! Starts a worker's JVM, and tells it what to run. The agent's `WorkerMain` is the other side.

use super::memory::{MemoryLayout, SharedMemory};
use super::{Executable, Variant};
use crate::input::LawMethod;
use crate::jvm::{AWAIT_DEBUGGER, Jvm, Placement, Port, Request, message, shared_constants};
use crate::observe::Reading;
use crate::observe::ReferenceSetup;
use anyhow::Result;

const MAIN_CLASS: &str = "jmlfuzz.worker.WorkerMain";

/// Linux takes no argument of more than 128 KiB.
const LONGEST_CLASS_PATH: usize = 100_000;

message! {
    /// The first request that a worker gets.
    struct WorkerSetup {
        stack_bytes: u32,
        /// The file that both processes map.
        memory_file: String,
        layout: MemoryLayout,
        /// How many coverage counters the program's own classes use.
        counters: usize,
        /// How many more counters are set aside for dependencies.
        dependency_counters: usize,
        /// The file in which workers share out those counters. Absent if dependencies get no probes.
        registry_file: Option<String>,
        class_path: Vec<String>,
        modules: ModulePath,
        /// The classes that were compiled from the given sources.
        source_classes: Vec<String>,
        /// Those of them that come from test sources.
        test_classes: Vec<String>,
        callables: Vec<CallableSetup>,
        /// Whether the program has probes and checks.
        is_checked: bool,
        /// Whether the values of the expressions in a failed clause are recorded.
        explains: bool,
        /// Whether string arguments are interned, as literals are.
        interns_strings: bool,
        /// Absent unless the run confirms a failure. Then these conjuncts are evaluated, while the
        /// others that call code count as holding.
        needed_conjuncts: Option<Vec<usize>>,
        /// Whether JaCoCo instruments the program.
        counts_branches: bool,
        /// Whether the path of each run is recorded.
        records_paths: bool,
        /// Whether static state is put back between inputs.
        restores_state: bool,
        /// Whether the program is on the JVM's own class path, and is to be loaded from there.
        uses_system_loader: bool,
        /// The file through which a driver gets its input.
        input_file: String,
        ignores_preconditions: bool,
        /// Whether an integer overflow makes its input invalid.
        assumes_no_overflow: bool,
        /// The same for NaN and the infinities.
        assumes_finite: bool,
        /// Whether another checker, in the Rust process, decides what is valid.
        has_external_checker: bool,
        runrac: Option<RunracSetup>,
        reference: Option<ReferenceSetup>,
    }
}

message! {
    /// A method or constructor that inputs can call.
    #[derive(Clone)]
    pub struct CallableSetup {
        /// The hash by which encoded inputs name it.
        signature: u32,
        /// False if it only serves to build objects for other calls.
        is_target: bool,
        /// A driver or a fuzz test may let no exception out.
        is_driver: bool,
        /// Only the command line can allow these. A `throws` clause excuses no failed assertion.
        allows_failed_assertions: bool,
        /// A `main` that is no driver may end the JVM, since that is how a program gives its status.
        may_exit: bool,
        /// Whether it changes or makes an object by code without checks, in a program that has
        /// invariants. The input is then invalid unless those still hold.
        may_break_invariants: bool,
        /// Whether it sets a field as only `--any-state` does.
        forces_state: bool,
        /// False for a constructor that is passed nothing which an earlier call could have made.
        takes_objects: bool,
        /// Whether an exception that it throws on purpose is a refusal, as it has no JML contract.
        may_refuse: bool,
        /// Set if the JDK's Javadoc has laws for it.
        law: Option<LawMethod>,
        is_stub: bool,
        /// Whether it is passed a comparator or a function, which excuses some laws.
        takes_strategy: bool,
        /// The binary name of its class.
        owner: String,
        /// The generated class that calls it without reflection.
        invoker: String,
        /// Simple or qualified names, from `throws`, Javadoc and the command line.
        allowed_exceptions: Vec<String>,
        fixture: Option<FixtureSetup>,
        /// Whether the reference can make the same call.
        is_compared: bool,
        /// What is sampled of each call in a search. Mostly nothing.
        readings: Vec<Reading>,
    }
}

message! {
    /// What stands around the calls of a test.
    #[derive(Clone)]
    pub struct FixtureSetup {
        /// Absent for a static test.
        constructor: Option<HookSetup>,
        /// Whether each input gets a new object.
        is_per_input: bool,
        before_all: Vec<HookSetup>,
        before_each: Vec<HookSetup>,
        after_each: Vec<HookSetup>,
        after_all: Vec<HookSetup>,
        /// The folder of the test's project. Absent if the worker runs there.
        folder: Option<String>,
    }
}

message! {
    /// A constructor or a method that sets a test up, or tears it down.
    #[derive(Clone)]
    pub struct HookSetup {
        owner: String,
        name: String,
        descriptor: String,
        is_static: bool,
    }
}

message! {
    /// The checked classes of a JMLKelinci project, which answer its driver's calls of `runrac`.
    #[derive(Clone)]
    pub struct RunracSetup {
        class_path: Vec<String>,
        conjuncts: usize,
    }
}

shared_constants! {
    /// The room that the build sets aside for the agent, after what the program itself uses.
    pub struct Reserved {
        /// The counters in which the agent records where the results of a pair's two calls differ.
        const DIVERGENCE_COUNTERS: usize = 256;
        /// The counters for the jumps that the two calls of a pair take in different ways.
        const FORK_COUNTERS: usize = 768;
        /// One precondition often guards several of the calls that `runrac` makes. So many of those
        /// calls each get their own copy of the conjuncts' numbers, and so their own distances.
        const STEERED_CALLS: usize = 8;
    }
}

message! {
    /// The jars and folders that hold named modules.
    #[derive(Clone, Default)]
    pub struct ModulePath {
        /// Those with the program's own modules.
        own: Vec<String>,
        /// The entries of the class path that the program's own modules need as modules.
        libraries: Vec<String>,
    }
}

/// All that decides how one JVM is started.
pub struct Launch<'a> {
    pub executable: &'a Executable,
    pub variant: Variant,
    pub needed_conjuncts: &'a [usize],
    pub memory: &'a SharedMemory,
    pub has_external_checker: bool,
    pub port: Option<&'a Port>,
}

impl Launch<'_> {
    pub fn start(&self) -> Result<Jvm> {
        let executable = self.executable;
        let variant = match self.variant {
            Variant::Explaining(strings) if executable.dependencies.has_own_loader() => {
                Variant::ExplainingApart(strings)
            }
            other => other,
        };
        let mut options = executable.options(variant);
        if let Variant::Debugged(port) = variant {
            options.push(format!("{AWAIT_DEBUGGER},address=127.0.0.1:{port}"));
        }
        let class_path = executable.class_path_of(variant);
        let on_command = if fits_a_command(&class_path) { &class_path } else { &class_path[..1] };
        let folder = executable.home.as_deref();
        let placement = Placement { folder, port: self.port, program: Some(on_command) };
        let mut jvm = executable.launcher.start_at(placement, MAIN_CLASS, &options)?;
        jvm.ask(&mut Request::of(&self.setup(variant, class_path)))?;
        tracing::debug!(?variant, "a worker is ready");
        Ok(jvm)
    }

    fn setup(&self, variant: Variant, class_path: Vec<String>) -> WorkerSetup {
        let Self { executable, memory, .. } = self;
        let dependencies = &executable.dependencies;
        let registry = dependencies.registry().filter(|_| variant.instruments_dependencies());
        let reference = executable.reference_of(variant);
        WorkerSetup {
            stack_bytes: variant.stack_bytes(),
            memory_file: memory.path().to_string_lossy().into(),
            layout: memory.layout,
            counters: executable.counters,
            dependency_counters: registry.map_or(0, |_| dependencies.capacity()),
            registry_file: registry.map(|file| file.to_string_lossy().into()),
            modules: executable.modules.clone(),
            source_classes: executable.source_classes.clone(),
            test_classes: executable.test_classes.clone(),
            callables: executable.callables.clone(),
            is_checked: variant.is_checked(),
            explains: variant.explains(),
            interns_strings: variant.interns_strings(),
            needed_conjuncts: variant.confirms().then(|| self.needed_conjuncts.to_vec()),
            counts_branches: variant == Variant::CountingBranches,
            records_paths: variant == Variant::Recording,
            // A driver's static state is its author's business.
            restores_state: variant.runs_many_inputs() && !executable.only_drives(),
            uses_system_loader: variant.uses_system_loader()
                && fits_a_command(&class_path)
                && executable.modules.own.is_empty()
                && reference.is_none(),
            input_file: memory.input_file().to_string_lossy().into(),
            ignores_preconditions: !executable.checks_contracts,
            assumes_no_overflow: executable.assumes_no_overflow,
            assumes_finite: executable.assumes_finite,
            has_external_checker: self.has_external_checker,
            runrac: executable.runrac.clone(),
            reference,
            class_path,
        }
    }
}

fn fits_a_command(class_path: &[String]) -> bool {
    class_path.iter().all(|entry| !entry.contains(':'))
        && class_path.iter().map(String::len).sum::<usize>() < LONGEST_CLASS_PATH
}
