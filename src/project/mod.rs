//! From the user's paths to a [`Project`]: a program that workers can run, its contracts, and its
//! targets. All of that is fixed before the first input runs.

mod cache;
mod compile;
mod edit;
mod options;
mod plan;
mod read;
mod target;
mod tool;

pub use cache::Cache;
pub use compile::compiler::check_compiler;
pub use compile::mutants::Mutant;
pub use compile::versions::Versions;
pub use options::{DRIVER_BYTES, LONGEST_INPUT, Options};
pub use read::encoding::parse_encoding;
pub use read::exported::{EXPORT_MARK, is_exported};
pub use read::git::Revision;
pub use read::layout::Layout;
pub use read::specification::missing_file;
pub use target::grammars::GrammarFor;
pub use target::shard::Shard;
pub use target::targets::{Target, Targets, Unit};

use crate::contract::{self, Checking, ConjunctDescription, ConjunctId, Contracts};
use crate::java::{Location, MethodId, Program};
use crate::note::Note;
use crate::worker::Executable;
use read::modules::Modules;
use std::collections::HashMap;
use std::path::Path;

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
    /// Empty unless they were asked for.
    pub mutants: Vec<Mutant>,
    /// Set if the program is compared with an older version.
    pub versions: Option<Versions>,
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

    /// Whether a place lies in a project's test sources.
    pub fn is_in_tests(&self, location: &Location) -> bool {
        self.modules.tests.holds(Path::new(&location.file))
    }

    /// Whether the module of one class holds another, or depends on the module that does.
    pub fn can_use(&self, user: usize, other: usize) -> bool {
        let [user, other] = [user, other].map(|class| &self.program.file_of(class).path);
        self.modules.can_use(user, other)
    }

    /// The conjunct that a worker names by a number. Those of the stubs follow the program's, once
    /// for each of the first calls of the stubs' `main`, since those have distances of their own.
    pub fn conjunct(&self, number: ConjunctId) -> Option<ConjunctDescription> {
        let own = self.contracts.counted();
        match &self.stubs {
            Some(Stubs { program, contracts })
                if (own..self.executable.counted_conjuncts).contains(&number) =>
            {
                contract::describe(contracts, program, own + (number - own) % contracts.counted())
            }
            _ => contract::describe(&self.contracts, &self.program, number),
        }
    }

    /// The conjuncts that decide whether a call of a target is valid.
    pub fn precondition_conjuncts(&self, target: MethodId) -> Vec<ConjunctId> {
        match self.stubs {
            Some(_) => (self.contracts.counted()..self.executable.counted_conjuncts).collect(),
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
