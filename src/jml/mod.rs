//! The JML front end: from comments to checker methods in a copy of the sources.

mod access;
mod ast;
mod attach;
mod checker;
mod comments;
mod contract;
mod describe;
mod domain;
mod generate;
mod keywords;
mod lexer;
mod lower;
mod parser;
mod read;
mod typing;
mod weave;

pub use comments::has_foreign_text_in_code;
pub use describe::{Promise, Site};
pub use generate::Checking;
pub use typing::Types;

use crate::java::{FileId, MethodId, Span};
use access::Exposed;
use ast::Problem;
use attach::Attached;
use comments::Layers;
use contract::{Contract, Part};
use std::collections::{BTreeMap, BTreeSet};

/// All the JML of a program.
pub struct Contracts {
    layers: Vec<Layers>,
    attached: Attached,
    exposed: Exposed,
    parts: Vec<Part>,
    /// The number that the workers know the first part by.
    first_site: usize,
    by_method: BTreeMap<MethodId, Contract>,
    /// What is no part of a method's contract, and is not checked.
    unchecked: Vec<(FileId, Span, Problem)>,
    /// Files whose contracts are unknown or could not be compiled, with the reason.
    abandoned: BTreeMap<FileId, String>,
    /// Files whose contracts may stand elsewhere, unread.
    doubted: BTreeSet<FileId>,
}
