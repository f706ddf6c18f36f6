//! What is stored about one finding. Fields may be added; none may be removed or change its meaning.

use crate::finding::{Finding, FindingCause, FindingKind};
use crate::java::Location;
use crate::store::nodes::is_plain_name;
use serde::{Deserialize, Serialize};
use std::path::{Component, Path};
use std::time::{SystemTime, UNIX_EPOCH};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingState {
    Open,
    /// Its input no longer fails in that way.
    Fixed,
    /// Its input now gives another finding, or is merely slow where it did not end.
    Changed,
    /// Still open, but its input no longer fits the sources.
    Unfit,
    /// The user has closed it.
    Dismissed,
}

impl FindingState {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Unfit)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    /// See [`Finding::fingerprint`]. None until a version that knows it has seen the finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    pub state: FindingState,
    /// When the finding got that state, in milliseconds since 1970.
    pub since: u64,
    /// A text, so that a kind which a later version has added does not make the record unreadable.
    pub kind: String,
    pub target: String,
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
    pub java: Vec<String>,
    /// The path of the failing input within the output folder.
    pub input: String,
    /// The sealed [`super::CheckOptions`] of the run that found it.
    pub checks: String,
    /// The source paths of that run.
    #[serde(default)]
    pub sources: Vec<String>,
    /// The digests of the [`UncheckedPart`]s that bear on the finding. It was found in spite of
    /// them, so they cannot be what hides it later.
    #[serde(default)]
    pub unchecked: Vec<u32>,
    pub facts: Facts,
}

/// The parts of a finding's cause that a later run needs, to tell whether the finding is fixed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Facts {
    /// The source text of the conjunct that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conjunct: Option<String>,
    /// The method that was called outside its precondition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callee: Option<String>,
    /// The class of an exception that was not allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exception: Option<String>,
}

/// The build that a run's findings come from.
pub struct Origin {
    /// The paths as the user named them.
    pub sources: Vec<String>,
    pub unchecked: Vec<UncheckedPart>,
}

/// A clause that is not checked in full, or code that runs without checks.
pub struct UncheckedPart {
    pub location: Location,
    /// The method or class that has the clause. None for code.
    pub owner: Option<String>,
    /// A hash that stays the same when the part moves to another line.
    pub digest: u32,
}

impl UncheckedPart {
    /// Whether a finding may depend on this part: it is in the finding's file, in the contract of
    /// its target, or in the contract of the method whose precondition failed.
    pub fn bears_on(&self, record: &Record) -> bool {
        let is_involved =
            |owner: &String| *owner == record.target || Some(owner) == record.facts.callee.as_ref();
        self.location.file == record.file || self.owner.as_ref().is_some_and(is_involved)
    }
}

impl Facts {
    fn of(cause: &FindingCause) -> Self {
        let conjunct = cause.conjunct().map(str::to_owned);
        let (callee, exception) = match cause {
            FindingCause::Precondition { callee, .. } => (Some(callee.clone()), None),
            FindingCause::Exception { thrown, .. } => (None, Some(thrown.class.clone())),
            _ => (None, None),
        };
        Self { conjunct, callee, exception }
    }
}

impl Record {
    pub(super) fn of(finding: &Finding, sealed_checks: &str, origin: Option<&Origin>) -> Self {
        let record = Self {
            id: finding.id.clone(),
            fingerprint: Some(finding.fingerprint.clone()),
            state: FindingState::Open,
            since: milliseconds_now(),
            kind: finding.cause.kind().name().to_owned(),
            target: finding.target.clone(),
            file: finding.location.file.clone(),
            line: finding.location.line,
            message: finding.cause.to_string(),
            java: finding.java.clone(),
            input: finding.input.iter().map(|path| path.to_string_lossy()).collect(),
            checks: sealed_checks.to_owned(),
            sources: origin.map(|origin| origin.sources.clone()).unwrap_or_default(),
            unchecked: Vec::new(),
            facts: Facts::of(&finding.cause),
        };
        let parts = origin.iter().flat_map(|origin| &origin.unchecked);
        let unchecked = parts.filter(|part| part.bears_on(&record)).map(|part| part.digest);
        Self { unchecked: unchecked.collect(), ..record }
    }

    /// The id that the finding gets in an output folder that has no record of it.
    pub fn lasting_id(&self) -> &str {
        self.fingerprint.as_ref().unwrap_or(&self.id)
    }

    /// A copy that has another state from now on.
    pub fn in_state(&self, state: FindingState) -> Self {
        Self { state, since: milliseconds_now(), ..self.clone() }
    }

    /// None for a kind that this version does not know.
    pub fn known_kind(&self) -> Option<FindingKind> {
        self.kind.parse().ok()
    }

    pub fn location(&self) -> Location {
        Location { file: self.file.clone(), line: self.line }
    }

    pub(super) fn file_name(&self) -> String {
        format!("{}.json", self.id)
    }

    /// The id and the input become paths, which must stay within the output folder.
    pub(super) fn is_sound(&self) -> bool {
        let mut parts = Path::new(&self.input).components();
        is_plain_name(&self.id) && parts.all(|part| matches!(part, Component::Normal(_)))
    }
}

fn milliseconds_now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
