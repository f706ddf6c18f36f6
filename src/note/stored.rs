//! Notes as `summary.json` keeps them, so that `jmlfuzz merge` can join those of many nodes.

use super::NoteKind;
use derive_more::Display;
use serde::{Deserialize, Serialize};

/// What a note says has not happened. Another node may have made it happen, and a merge must then
/// drop the note.
///
/// This is part of the stored format, unlike the enums of causes: its names never change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "kebab-case")]
pub enum Topic {
    NotTested {
        target: String,
    },
    CaseNotEntered {
        target: String,
        conjunct: String,
    },
    /// The contract of a method that is no target.
    NeverReached,
    /// A clause that is checked, and never gave a verdict or was vacuous throughout.
    SilentClause,
    NoPair {
        clause: String,
    },
    OpenFinding {
        finding: String,
    },
    /// Any note that stays true whatever other nodes have done.
    #[serde(other)]
    Other,
}

impl Topic {
    /// The id of the earlier finding that the note is about, if it is about one.
    pub fn finding(self) -> Option<String> {
        if let Self::OpenFinding { finding } = self { Some(finding) } else { None }
    }
}

#[derive(Clone, Debug, Display)]
#[display("{message}")]
pub struct StoredNote {
    pub kind: NoteKind,
    pub message: String,
    /// See [`super::Note::heading`]. None if it is the whole message.
    pub heading: Option<String>,
    pub topic: Topic,
}
