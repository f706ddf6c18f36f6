//! From the user's paths to a program that workers can run.

mod build;
mod cache;
mod callables;
mod class_files;
mod class_path;
mod compiler;
mod dialect;
mod driver;
mod encoding;
mod exported;
mod grammars;
mod instrument;
mod jml_annotations;
mod layout;
mod material;
mod modules;
mod named_modules;
mod pattern;
mod plan;
mod rejection;
mod shard;
mod sources;
mod sources_jar;
mod targets;
mod tool;

pub use cache::Cache;
pub use compiler::check_compiler;
pub use encoding::parse_encoding;
pub use exported::{EXPORT_MARK, is_exported};
pub use grammars::GrammarFor;
pub use layout::Layout;
pub use shard::Shard;
pub use targets::{Target, Targets, Unit};

use crate::contract::{self, Checking, ConjunctDescription, ConjunctId, Contracts};
use crate::java::{Location, MethodId, Program};
use crate::note::Note;
use crate::worker::Executable;
use encoding_rs::Encoding;
use modules::Modules;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_MAX_LEN: usize = 1024;
const DEFAULT_MAX_CALLS: usize = 256;

/// What to build, and which of it to fuzz.
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub struct Options {
    pub layout: Layout,
    /// The folder of the cache. Without one, everything is built anew.
    pub cache: Option<PathBuf>,
    /// False if all JML is to be ignored.
    pub checks_contracts: bool,
    /// Whether integer overflow in code is a finding, in classes that do not say.
    pub checks_overflow: bool,
    /// Whether references may be null, in classes that do not say.
    pub is_nullable_by_default: bool,
    /// Whether generated calls may start processes, use the network and write anywhere.
    pub allows_side_effects: bool,
    /// For the mutator, beside the program's own constants.
    pub tokens: Vec<Vec<u8>>,
    pub grammars: Vec<GrammarFor>,
    pub targets: Vec<String>,
    pub excludes: Vec<String>,
    pub shard: Option<Shard>,
    pub class_path: Vec<String>,
    pub encoding: Option<&'static Encoding>,
    pub allowed_exceptions: Vec<String>,
    pub jvm_args: Vec<String>,
    /// How long the search is to last, if that is known.
    pub search_time: Option<Duration>,
    pub max_len: usize,
    pub max_calls: usize,
}

impl Options {
    /// What holds where the user has chosen nothing.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            cache: Cache::usual_folder(),
            checks_contracts: true,
            checks_overflow: false,
            is_nullable_by_default: false,
            allows_side_effects: false,
            tokens: Vec::new(),
            grammars: Vec::new(),
            targets: Vec::new(),
            excludes: Vec::new(),
            shard: None,
            class_path: Vec::new(),
            encoding: None,
            allowed_exceptions: Vec::new(),
            jvm_args: Vec::new(),
            search_time: None,
            max_len: DEFAULT_MAX_LEN,
            max_calls: DEFAULT_MAX_CALLS,
        }
    }
}

pub struct Project {
    pub program: Program,
    pub contracts: Contracts,
    /// The classes in the `jml` folder of a JMLKelinci project.
    pub stubs: Option<Stubs>,
    pub targets: Targets,
    /// The user's class path and that of the build tool, as absolute paths.
    pub libraries: Vec<String>,
    pub executable: Executable,
    /// What is known not to be checked before anything has run.
    pub notes: Vec<Note>,
    pub checking: Checking,
    /// The places where steps are spent, by their counters.
    pub step_sites: HashMap<usize, StepSite>,
    modules: Modules,
}

pub struct Stubs {
    pub program: Program,
    pub contracts: Contracts,
}

impl Project {
    /// The folder for the tests of the module that holds a class. It need not exist yet. None
    /// outside a Maven or Gradle project.
    pub fn test_folder(&self, binary_name: &str) -> Option<&Path> {
        let class = self.program.class_index(binary_name)?;
        self.modules.test_folder_for(&self.program.file_of(class).path)
    }

    /// Whether the module of one class holds another, or depends on the module that does.
    pub fn can_use(&self, user: usize, other: usize) -> bool {
        let [user, other] = [user, other].map(|class| &self.program.file_of(class).path);
        self.modules.can_use(user, other)
    }

    /// The conjunct that a worker names by a number. Those of the stubs follow the program's, once
    /// for each call that is steered apart.
    pub fn conjunct(&self, number: ConjunctId) -> Option<ConjunctDescription> {
        let own = self.contracts.counted();
        match &self.stubs {
            Some(Stubs { program, contracts })
                if (own..self.executable.sites).contains(&number) =>
            {
                contract::describe(contracts, program, own + (number - own) % contracts.counted())
            }
            _ => contract::describe(&self.contracts, &self.program, number),
        }
    }

    /// The conjuncts that decide whether a call of a target is valid.
    pub fn precondition_conjuncts(&self, target: MethodId) -> Vec<ConjunctId> {
        match self.stubs {
            Some(_) => (self.contracts.counted()..self.executable.sites).collect(),
            None => self.contracts.precondition_conjuncts(&self.program, target),
        }
    }
}

#[cfg(test)]
impl Project {
    pub fn for_test(path: &Path) -> anyhow::Result<Self> {
        let layout = Layout::recognise(&[path.to_owned()], None);
        Self::build(&Options { cache: None, max_len: 16, ..Options::new(layout) })
    }
}

pub struct StepSite {
    pub kind: StepKind,
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    Loop,
    Call,
    Allocation,
}
