//! Notes on what `jmlfuzz junit` could not make a test of.

use super::NoteKind;
use derive_more::Display;
use serde::Deserialize;

const HOLDS_SETTING: &str =
    "it would hold the value of an environment variable or a system property";

#[derive(Clone, Debug, Display)]
pub enum ExportNote {
    #[display("finding {id} has no test: {reason}")]
    FindingWithoutTest { id: String, reason: NoTest },
    #[display("the test for finding {id} is disabled: {reason}")]
    Disabled { id: String, reason: Disabled },
    #[display("a test of {method} was left out: {reason}")]
    LeftOut { method: String, reason: LeftOut },
    #[display("{count} of the chosen inputs have no test: {reason}")]
    InputsWithoutTest { count: usize, reason: NoScript },
    #[display(
        "the tests of {method} leave out values that differ from run to run, after other tests, \
         or with the environment"
    )]
    UnsteadyValues { method: String },
    #[display(
        "the passing tests of {method} rest on its other clauses: this one is undefined whatever \
         the call does"
    )]
    AlwaysUndefined { method: String },
}

impl ExportNote {
    pub fn kind(&self) -> NoteKind {
        match self {
            Self::FindingWithoutTest { .. } | Self::InputsWithoutTest { .. } => NoteKind::Skipped,
            Self::Disabled { .. } | Self::AlwaysUndefined { .. } => NoteKind::Unchecked,
            Self::UnsteadyValues { .. } => NoteKind::Flaky,
            Self::LeftOut { reason, .. } => match reason {
                LeftOut::Unsteady | LeftOut::SteeredBySettings => NoteKind::Flaky,
                LeftOut::HoldsSetting | LeftOut::Strays(_) | LeftOut::Refused(_) => {
                    NoteKind::Skipped
                }
            },
        }
    }
}

/// Why a finding has no test.
#[derive(Clone, Copy, Debug, Display)]
pub enum NoTest {
    #[display("its calls cannot be written as Java")]
    Unwritable,
    #[display(
        "it fails only with your environment variables or system properties, and its arguments \
         may be derived from them"
    )]
    NeedsSettings,
    #[display("{HOLDS_SETTING}")]
    HoldsSetting,
}

/// Why the test of a finding is disabled. The test's annotation has the same words.
#[derive(Clone, Copy, Debug, Display)]
pub enum Disabled {
    #[display("it would end the JVM")]
    Exits,
    #[display("the fault cannot be seen from outside")]
    Unseen,
    #[display("its finding is accepted")]
    Accepted,
    Strays(Reach),
}

/// Why a passing test is left out.
#[derive(Clone, Debug, Display)]
pub enum LeftOut {
    #[display(
        "a call ends differently from run to run, after other tests, or without your environment \
         variables and system properties"
    )]
    Unsteady,
    #[display("it reads environment variables or system properties, and its results vary")]
    SteeredBySettings,
    #[display("{HOLDS_SETTING}")]
    HoldsSetting,
    Strays(Reach),
    /// Holds the first line of javac's message.
    #[display("javac refuses it ({_0})")]
    Refused(String),
}

/// Why an input cannot be written as the statements of a test.
#[derive(Clone, Copy, Debug, Display)]
pub enum NoScript {
    #[display("the driver's calls for them cannot be written as Java, or it reads the environment")]
    DriverNotCaptured,
    #[display("no module depends on all the classes that they use")]
    NoCommonModule,
}

/// How a test reaches out of its temporary folder, the worst way first. The agent's `Auditor` has
/// the same names. The wording names no file, since a path may come from the environment.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Reach {
    #[display("it would change a file outside the temporary folder")]
    Change,
    #[display("it would start or end a process")]
    Process,
    #[display("it would use the network")]
    Network,
    #[display("it looks for files outside the temporary folder, and might change what it finds")]
    Search,
}
