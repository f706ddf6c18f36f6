//! Findings: failures that a valid input has shown again in a fresh JVM.

use crate::java::Location;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum FindingKind {
    Postcondition,
    Signals,
    Exception,
    Invariant,
    Constraint,
    Precondition,
    Assertion,
    LoopInvariant,
    Variant,
    Frame,
    Null,
    Undefined,
    Overflow,
    Hang,
    Exit,
    Relation,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub id: String,
    pub kind: FindingKind,
    pub target: String,
    pub location: Location,
    pub message: String,
    pub source_line: Option<String>,
    /// The statements that show it.
    pub java: Vec<String>,
    /// For a pair, the statements of each side.
    pub sides: Option<[Vec<String>; 2]>,
    /// The sub-expressions of the failed clause, with their values.
    pub values: Vec<(String, String)>,
    /// The saved input, relative to the output folder. A replay of one input saves none.
    pub input: Option<PathBuf>,
}
