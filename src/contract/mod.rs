//! The JML front end: from comments to checker methods in a copy of the sources.

mod access;
mod arithmetic;
mod ast;
mod attach;
mod blame;
mod classes;
mod clauses;
mod comments;
mod companion;
mod contract;
mod describe;
mod domain;
mod families;
mod formulas;
mod generate;
mod groups;
mod header;
mod inheritance;
mod inventory;
pub mod java_annotations;
mod keywords;
mod lexer;
mod lower;
mod members;
mod muting;
mod nullness;
mod overflow;
mod parser;
mod part;
mod place;
mod points;
mod probes;
mod read;
mod restate;
mod silences;
mod triggers;
mod two_run;
mod typing;
mod weave;
mod write;

pub use comments::{Layers, has_foreign_text_in_code};
pub use describe::{ClauseStatus, Promise, Site};
pub use generate::Checking;
pub use inventory::{Counting, Owned, Written, WrittenCase, WrittenClause};
pub use overflow::OverflowScope;
#[cfg(any(test, fuzzing))]
pub use parser::parse;
pub use read::Reading;
pub use restate::{Ending, Restated, Subject, declarable, field_access};
pub use silences::Silence;
pub use two_run::TwoRunClause;
pub use typing::Types;

use crate::java::{FileId, MethodId};
use access::Exposed;
use attach::Attached;
use classes::ClassContract;
use contract::Contract;
use members::Members;
use part::Part;
use std::collections::{BTreeMap, BTreeSet};
use triggers::Triggers;

/// All the JML of a program.
pub struct Contracts {
    layers: Vec<Layers>,
    attached: Attached,
    exposed: Exposed,
    parts: Vec<Part>,
    /// The number that the workers know the first part by.
    first_site: usize,
    /// Their sites follow those of the parts.
    triggers: Triggers,
    is_nullable_by_default: bool,
    by_method: BTreeMap<MethodId, Contract>,
    by_class: BTreeMap<usize, ClassContract>,
    members: Members,
    /// The unchecked assumptions at places that javac knows to be out of reach.
    unreachable: BTreeSet<usize>,
    /// Files whose contracts could not be compiled, with the reason.
    abandoned: BTreeMap<FileId, String>,
    /// Files whose contracts may stand elsewhere, unread.
    doubted: BTreeSet<FileId>,
}
