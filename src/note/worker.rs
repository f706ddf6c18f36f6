//! Notes on what the workers meet with, apart from any input.

use super::NoteKind;
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum WorkerNote {
    /// `first` is a class or a method, and `more` counts the others that have the same reason.
    #[display("{first} {} not guide the search: {reason}", and_others(*more))]
    DependencyWithoutProbes { first: String, more: usize, reason: NoProbes },
    #[display(
        "dependencies do not guide the search in {caller}: with probes, its calls into them take \
         seconds"
    )]
    DependenciesTooSlow { caller: String },
    /// With the names of the methods that tear down.
    #[display("{_0} was refused a side effect; --allow-side-effects permits it")]
    TearDownBlocked(String),
    /// With the agent's words for which method threw what.
    #[display("{_0}")]
    TearDownThrew(String),
    #[display("{_0} did not end in time")]
    TearDownStalled(String),
}

/// Why code in a dependency runs without probes. The agent's `Dependencies` sends these as JSON.
#[derive(Clone, Debug, Display, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub enum NoProbes {
    #[display("the code is too large for probes")]
    TooLarge,
    #[display("the code is for a newer Java than jmlfuzz knows")]
    TooNew,
    #[display("the JVM's verifier refuses the probes")]
    Unverifiable,
    #[display("the classes that were loaded earlier have taken all counters")]
    NoCountersLeft,
    #[display("the class file cannot be read ({exception})")]
    Unreadable { exception: String },
    #[display("the code cannot be rewritten ({exception})")]
    Unwritable { exception: String },
}

impl WorkerNote {
    pub fn kind(&self) -> NoteKind {
        match self {
            Self::DependencyWithoutProbes { .. } | Self::DependenciesTooSlow { .. } => {
                NoteKind::Uninstrumented
            }
            Self::TearDownBlocked(_) => NoteKind::Blocked,
            Self::TearDownThrew(_) | Self::TearDownStalled(_) => NoteKind::Unconfirmed,
        }
    }
}

fn and_others(more: usize) -> String {
    match more {
        0 => "in a dependency does".to_owned(),
        _ => format!("and {more} more in dependencies do"),
    }
}
