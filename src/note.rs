//! Notes: whatever was not checked, or was seen and is no finding.

use crate::java::{Excerpt, Location};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum NoteKind {
    Unchecked,
    Unconfirmed,
    IllDefined,
    Vacuous,
    Uninstrumented,
    Skipped,
    Slow,
    Memory,
    Assume,
    Blocked,
    Flaky,
    Disagreement,
    NoValidInput,
}

impl NoteKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unchecked => "unchecked",
            Self::Unconfirmed => "unconfirmed",
            Self::IllDefined => "ill-defined",
            Self::Vacuous => "vacuous",
            Self::Uninstrumented => "uninstrumented",
            Self::Skipped => "skipped",
            Self::Slow => "slow",
            Self::Memory => "memory",
            Self::Assume => "assume",
            Self::Blocked => "blocked",
            Self::Flaky => "flaky",
            Self::Disagreement => "disagreement",
            Self::NoValidInput => "no-valid-input",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub kind: NoteKind,
    pub location: Option<Location>,
    pub message: String,
    /// Present for JML that is wrong, and not merely beyond the checker.
    pub mistake: Option<Excerpt>,
    /// The calls that led to it, if any did.
    pub java: Vec<String>,
}

impl Note {
    pub fn new(kind: NoteKind, location: Option<Location>, message: impl Into<String>) -> Self {
        Self { kind, location, message: message.into(), mistake: None, java: Vec::new() }
    }
}
