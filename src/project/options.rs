//! The user's choices of what to build, and which of it to fuzz.

use super::Revision;
use super::{Cache, GrammarFor, Layout, Shard};
use crate::java::Location;
use encoding_rs::Encoding;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

/// The usual limit for an input that is just bytes.
pub const DRIVER_BYTES: usize = 4096;

/// The most that `--max-len` can be, which is AFL's own limit.
pub const LONGEST_INPUT: usize = 1 << 20;

const DEFAULT_MAX_LEN: usize = 1024;
const DEFAULT_MAX_CALLS: usize = 256;

/// What to build, and which of it to fuzz.
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub struct Options {
    pub layout: Layout,
    /// The folder of the cache. Without one, everything is built anew.
    pub cache: Option<PathBuf>,
    /// Whether Maven or Gradle must do without the network.
    pub is_offline: bool,
    /// False if all JML is to be ignored.
    pub checks_contracts: bool,
    /// Whether integer overflow in code is a finding, in classes that do not say.
    pub checks_overflow: bool,
    /// Whether it makes an input invalid instead.
    pub assumes_no_overflow: bool,
    /// The same for NaN and the infinities, in an argument or a result in code.
    pub assumes_finite: bool,
    /// Whether inputs may set any field, as long as the invariants hold before each call.
    pub tries_any_state: bool,
    /// Whether references may be null, in classes that do not say.
    pub is_nullable_by_default: bool,
    /// Whether generated calls may start processes, use the network and write anywhere.
    pub allows_side_effects: bool,
    /// For the mutator, beside the program's own constants.
    pub tokens: Vec<Vec<u8>>,
    pub grammars: Vec<GrammarFor>,
    pub targets: Vec<String>,
    pub excludes: Vec<String>,
    /// A Git revision. Only what has changed since, and what reaches that, is fuzzed.
    pub changed_since: Option<String>,
    /// How to build the version that the program is compared with.
    pub old: Option<Box<Self>>,
    /// The copy of a Git revision that the sources lie in, if they do.
    pub revision: Option<Revision>,
    /// Whether the checked classes hold mutants.
    pub makes_mutants: bool,
    /// Files, or folders of them, whose contracts replace those in the sources.
    pub specifications: Vec<PathBuf>,
    /// Texts that stand for the files with these paths.
    pub edited: HashMap<PathBuf, String>,
    pub shard: Option<Shard>,
    pub class_path: Vec<String>,
    pub encoding: Option<&'static Encoding>,
    pub allowed_exceptions: Vec<String>,
    pub jvm_args: Vec<String>,
    /// How long the search is to last, if that is known.
    pub search_time: Option<Duration>,
    /// Whether the search leaves a core to the JIT.
    pub has_spare_core: bool,
    pub max_len: usize,
    /// Stands for `max_len` where an input is just bytes.
    pub max_bytes: usize,
    /// If not, a longer seed of a fuzz test raises that test's limit.
    pub is_max_len_given: bool,
    pub max_calls: usize,
}

impl Options {
    /// What holds where the user has chosen nothing.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            cache: Cache::usual_folder(),
            is_offline: false,
            checks_contracts: true,
            checks_overflow: false,
            assumes_no_overflow: false,
            assumes_finite: false,
            tries_any_state: false,
            is_nullable_by_default: false,
            allows_side_effects: false,
            tokens: Vec::new(),
            grammars: Vec::new(),
            targets: Vec::new(),
            excludes: Vec::new(),
            changed_since: None,
            old: None,
            revision: None,
            makes_mutants: false,
            specifications: Vec::new(),
            edited: HashMap::new(),
            shard: None,
            class_path: Vec::new(),
            encoding: None,
            allowed_exceptions: Vec::new(),
            jvm_args: Vec::new(),
            search_time: None,
            has_spare_core: true,
            max_len: DEFAULT_MAX_LEN,
            max_bytes: DRIVER_BYTES,
            is_max_len_given: false,
            max_calls: DEFAULT_MAX_CALLS,
        }
    }
}

impl Options {
    /// Names a file in the copy of a revision as Git does, since the copy will be gone.
    pub(super) fn shown(&self, location: Location) -> Location {
        let Some(revision) = &self.revision else { return location };
        Location { file: revision.shown(location.file.as_ref()).display().to_string(), ..location }
    }
}
