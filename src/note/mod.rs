//! Notes: whatever was not checked, or was seen and is no finding.
//!
//! A note is data: a [`Cause`] with its facts. Each cause has its wording beside it, so a new note is
//! one variant in one of these files. Code decides by the cause, and never by the wording.

pub mod build;
pub mod campaign;
pub mod contract;
pub mod export;
pub mod gap;
mod kind;
pub mod plan;
mod stored;
pub mod triage;
pub mod worker;

pub use build::BuildNote;
pub use campaign::CampaignNote;
pub use contract::ContractNote;
pub use export::ExportNote;
pub use gap::GapNote;
pub use kind::NoteKind;
pub use plan::PlanNote;
pub use stored::{StoredNote, Topic};
pub use triage::TriageNote;
pub use worker::WorkerNote;

use crate::java::{Excerpt, Location};
use derive_more::{Display, From};
use std::cmp::Ordering;

#[derive(Clone, Debug)]
pub struct Note {
    pub cause: Cause,
    pub location: Option<Location>,
    /// The source line, for JML that is wrong and not merely beyond the checker.
    pub mistake: Option<Excerpt>,
    /// The Java statements that led to the note, if any did.
    pub java: Vec<String>,
}

/// Why there is a note. Its `Display` is the note's message.
#[derive(Clone, Debug, Display, From)]
pub enum Cause {
    Build(BuildNote),
    Campaign(CampaignNote),
    Contract(ContractNote),
    Export(ExportNote),
    Gap(GapNote),
    Plan(PlanNote),
    /// Read from the summary of another node, which may be of another version of jmlfuzz.
    Stored(StoredNote),
    Triage(TriageNote),
    Worker(WorkerNote),
}

impl Note {
    pub fn new(cause: impl Into<Cause>, location: Option<Location>) -> Self {
        Self { cause: cause.into(), location, mistake: None, java: Vec::new() }
    }

    pub fn kind(&self) -> NoteKind {
        match &self.cause {
            Cause::Build(note) => note.kind(),
            Cause::Campaign(note) => note.kind(),
            Cause::Contract(note) => note.kind(),
            Cause::Export(note) => note.kind(),
            Cause::Gap(note) => note.kind(),
            Cause::Plan(note) => note.kind(),
            Cause::Stored(note) => note.kind,
            Cause::Triage(note) => note.kind(),
            Cause::Worker(note) => note.kind(),
        }
    }

    pub fn message(&self) -> String {
        self.cause.to_string()
    }

    /// What the notes with one cause have in common. Where they are many, they are counted by this.
    pub fn cause_in_short(&self) -> String {
        let own = match &self.cause {
            Cause::Gap(note) => note.cause_in_short(),
            Cause::Plan(note) => Some(note.cause_in_short()),
            Cause::Triage(note) => note.cause_in_short(),
            _ => None,
        };
        own.unwrap_or_else(|| self.heading())
    }

    /// The message without the source text that it quotes.
    pub fn heading(&self) -> String {
        let heading = match &self.cause {
            Cause::Build(note) => note.heading(),
            Cause::Contract(note) => Some(note.heading()),
            Cause::Gap(note) => note.heading(),
            Cause::Stored(note) => note.heading.clone(),
            Cause::Triage(note) => note.heading(),
            Cause::Campaign(_) | Cause::Export(_) | Cause::Plan(_) | Cause::Worker(_) => None,
        };
        heading.unwrap_or_else(|| self.message())
    }

    pub fn topic(&self) -> Topic {
        match &self.cause {
            Cause::Gap(note) => note.topic(),
            Cause::Stored(note) => note.topic.clone(),
            _ => Topic::Other,
        }
    }
}

/// Notes are listed by kind and location, and two that read alike are the same note.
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
