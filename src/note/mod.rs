//! Notes: whatever was not checked, or was seen and is no finding.
//!
//! A note is data: a [`Cause`] with its facts. Each cause has its wording beside it, so a new note is
//! one variant in one of these files. Code decides by the cause, and never by the wording.

pub mod build;
pub mod campaign;
pub mod contract;
pub mod export;
mod kind;
pub mod plan;
pub mod worker;

pub use build::BuildNote;
pub use campaign::CampaignNote;
pub use contract::ContractNote;
pub use export::ExportNote;
pub use kind::NoteKind;
pub use plan::PlanNote;
pub use worker::WorkerNote;

use crate::java::{Excerpt, Location};
use derive_more::{Display, From};
use std::cmp::Ordering;

#[derive(Clone, Debug)]
pub struct Note {
    pub cause: Cause,
    pub location: Option<Location>,
    /// Present for JML that is wrong, and not merely beyond the checker.
    pub mistake: Option<Excerpt>,
    /// The calls that led to it, if any did.
    pub java: Vec<String>,
}

/// Why there is a note. Its `Display` is the note's message.
#[derive(Clone, Debug, Display, From)]
pub enum Cause {
    Build(BuildNote),
    Campaign(CampaignNote),
    Contract(ContractNote),
    Export(ExportNote),
    Plan(PlanNote),
    Worker(WorkerNote),
    #[display("{_1}")]
    Worded(NoteKind, String),
}

impl Note {
    pub fn new(kind: NoteKind, location: Option<Location>, message: impl Into<String>) -> Self {
        Self::of(Cause::Worded(kind, message.into()), location)
    }

    pub fn of(cause: impl Into<Cause>, location: Option<Location>) -> Self {
        Self { cause: cause.into(), location, mistake: None, java: Vec::new() }
    }

    pub fn kind(&self) -> NoteKind {
        match &self.cause {
            Cause::Build(note) => note.kind(),
            Cause::Campaign(note) => note.kind(),
            Cause::Contract(note) => note.kind(),
            Cause::Export(note) => note.kind(),
            Cause::Plan(note) => note.kind(),
            Cause::Worker(note) => note.kind(),
            Cause::Worded(kind, _) => *kind,
        }
    }

    pub fn message(&self) -> String {
        self.cause.to_string()
    }
}

/// Notes are listed by kind and place, and two that read alike are the same note.
impl Ord for Note {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.kind(), &self.location)
            .cmp(&(other.kind(), &other.location))
            .then_with(|| self.message().cmp(&other.message()))
            .then_with(|| (&self.mistake, &self.java).cmp(&(&other.mistake, &other.java)))
    }
}

impl PartialOrd for Note {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Note {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Note {}
