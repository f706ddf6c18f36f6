//! A program that has been built: all that is needed to start a worker.

use super::setup::RunracSetup;
use super::{CallableSetup, Dependencies, ModulePath, Variant, tuning};
use crate::jvm::Launcher;
use crate::note::{Note, WorkerNote};
use crate::observe::{Reference, ReferenceSetup, Sight};
use crate::sync::lock;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

const JVM_OPTIONS: [&str; 4] = [
    // Otherwise exceptions lose their stack traces after some thousand throws.
    "-XX:-OmitStackTraceInFastThrow",
    // Probes can push a method over the size at which the JIT gives up.
    "-XX:-DontCompileHugeMethods",
    // A fixed heap makes running out of memory mean the same on every machine.
    "-Xmx1g",
    "-XX:ErrorFile=/dev/null",
];

#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub struct Executable {
    pub launcher: Launcher,
    /// A driver's working folder. Generated calls run in an empty folder instead.
    pub home: Option<PathBuf>,
    /// Whether side effects outside a scratch folder are blocked.
    pub is_guarded: bool,
    pub checks_contracts: bool,
    pub assumes_no_overflow: bool,
    pub assumes_finite: bool,
    pub runrac: Option<RunracSetup>,
    pub jvm_args: Vec<String>,
    /// How long the search is to last, if that is known.
    pub search_time: Option<Duration>,
    /// Whether the search leaves a core to the JIT.
    pub has_spare_core: bool,
    /// How many coverage counters the program's own classes use. Those of dependencies follow.
    pub counters: usize,
    pub dependencies: Dependencies,
    /// How many conjuncts and triggers the workers keep counts of.
    pub counted_conjuncts: usize,
    /// How many of those are conjuncts.
    pub conjuncts: usize,
    pub max_input_bytes: usize,
    pub source_classes: Vec<String>,
    /// Those of the source classes that come from test sources.
    pub test_classes: Vec<String>,
    pub checked_jar: String,
    pub plain_jar: String,
    /// The invokers, and the user's libraries.
    pub class_path: Vec<String>,
    pub modules: ModulePath,
    pub callables: Vec<CallableSetup>,
    /// The version that `diff` compares the program with.
    pub old: Option<Reference>,
    /// The first time that the tear-down of a fuzz test went wrong.
    pub failed_tear_down: Mutex<Option<WorkerNote>>,
}

impl Executable {
    /// The program's own jar comes first, unless tapped classes replace some of it.
    pub(super) fn class_path_of(&self, variant: Variant) -> Vec<String> {
        let tapped = (variant == Variant::Tapped).then(|| self.tapped_folder());
        let program = if variant.is_checked() { &self.checked_jar } else { &self.plain_jar };
        tapped.into_iter().chain([program].into_iter().chain(&self.class_path).cloned()).collect()
    }

    /// None if the variant runs the program alone.
    pub(super) fn reference_of(&self, variant: Variant) -> Option<ReferenceSetup> {
        if variant == Variant::Mutating {
            let (class_path, modules) = (self.class_path_of(variant), self.modules.clone());
            return Some(ReferenceSetup { class_path, modules, sight: Sight::Private });
        }
        let old = self.old.as_ref().filter(|_| variant.compares())?;
        let jar = if variant.is_checked() { &old.checked_jar } else { &old.plain_jar };
        let class_path = [jar].into_iter().chain(&old.class_path).cloned().collect();
        Some(ReferenceSetup { class_path, modules: old.modules.clone(), sight: old.sight })
    }

    /// Whether all targets are drivers or fuzz tests.
    pub(super) fn only_drives(&self) -> bool {
        self.callables.iter().all(|callable| callable.is_driver || !callable.is_target)
    }

    /// The program's own counters, and those of the dependencies' classes that are loaded so far.
    pub fn counters_in_use(&self) -> usize {
        self.counters + self.dependencies.counters_taken()
    }

    /// What the workers have met with so far, apart from any input.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.dependencies.notes();
        notes.extend(lock(&self.failed_tear_down).clone());
        notes.into_iter().map(|cause| Note::new(cause, None)).collect()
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

    /// A worker's JVM options. The user's options come last, and so win.
    pub fn options(&self, variant: Variant) -> Vec<String> {
        let own = JVM_OPTIONS.into_iter().chain(tuning::options(self, variant));
        own.map(str::to_owned).chain(self.guard_and_user_options()).collect()
    }

    /// The options that every JVM needs if it runs the program.
    pub fn guard_and_user_options(&self) -> Vec<String> {
        let guard = self.is_guarded.then(|| self.launcher.guard_options()).into_iter().flatten();
        guard.chain(self.jvm_args.iter().cloned()).collect()
    }
}
