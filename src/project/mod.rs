//! From the user's paths to a program that workers can run.

mod build;
mod compiler;
mod encoding;
mod pattern;
mod sources;
mod targets;

pub use compiler::check_compiler;
pub use encoding::parse_encoding;
pub use targets::{Target, Targets, Unit};

use crate::java::{Location, Program};
use crate::jml::{Checking, Contracts};
use crate::note::Note;
use crate::worker::Image;
use encoding_rs::Encoding;
use std::collections::HashMap;
use std::path::PathBuf;

/// What to build, and which of it to fuzz.
pub struct Options {
    pub paths: Vec<PathBuf>,
    pub targets: Vec<String>,
    pub excludes: Vec<String>,
    pub class_path: Vec<String>,
    pub encoding: Option<&'static Encoding>,
    pub allowed_exceptions: Vec<String>,
    pub jvm_args: Vec<String>,
    pub max_len: usize,
}

pub struct Project {
    pub program: Program,
    pub contracts: Contracts,
    pub targets: Targets,
    pub image: Image,
    /// What is known not to be checked before anything has run.
    pub notes: Vec<Note>,
    pub checking: Checking,
    /// The places where steps are spent, by their counters.
    pub step_sites: HashMap<usize, StepSite>,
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
