//! `details.json`: all that a report shows, so that writing one needs neither a JVM nor the sources.

mod collect;
mod contracts;
mod nodes;

pub use collect::Circumstances;

use super::explanation::describe_explanation;
use crate::campaign::{Sample, Status};
use crate::error::setup_error;
use crate::explain::Explanation;
use crate::java::Location;
use crate::worker::{ClassCoverage, Counter};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// Raised whenever a file of the old layout would be misread.
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Details {
    format: u64,
    /// Of the jmlfuzz that did the run.
    pub version: String,
    /// Where the run was started. Paths are relative to it.
    pub folder: String,
    /// In milliseconds since 1970.
    pub started: u64,
    pub ended: u64,
    pub seed: u64,
    pub seconds: f64,
    pub runs: u64,
    pub valid_runs: u64,
    /// Whether the program ran in a Kelinci server or as a command, which tell no contracts and no lines.
    pub is_remote: bool,
    #[serde(default)]
    pub is_of_command: bool,
    /// Whether OpenJML decided which inputs were valid.
    pub has_external_checker: bool,
    pub targets: Vec<Target>,
    pub findings: Vec<Finding>,
    pub notes: Vec<Note>,
    pub contracts: Vec<Contract>,
    /// The most frequent first.
    pub rejections: Vec<Rejection>,
    pub timeline: Vec<Sample>,
    pub files: Vec<File>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    pub place: Option<Place>,
    pub status: Status,
    pub calls: u64,
    pub valid_calls: u64,
    /// The conjunct that rejected most of its calls. None too if other methods share its count.
    pub rejected_most_by: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    pub kind: String,
    pub target: String,
    pub place: Place,
    pub message: String,
    pub source_line: Option<String>,
    pub java: Vec<String>,
    /// For a pair, the statements of each side.
    #[serde(default)]
    pub sides: Option<[Vec<String>; 2]>,
    pub values: Vec<(String, String)>,
    pub input: Option<String>,
    /// Added for a report, from what `jmlfuzz explain` has stored.
    #[serde(default)]
    pub explanation: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Note {
    pub kind: String,
    pub place: Option<Place>,
    pub message: String,
    /// The excerpt of a mistake, or the calls that led to it.
    pub code: Vec<String>,
    /// Whether `--fail-on` named its kind, or it stands for a finding that is still open.
    pub fails: bool,
}

/// The JML of one method or class.
#[derive(Serialize, Deserialize)]
pub struct Contract {
    pub owner: String,
    pub entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Entry {
    Case(Case),
    Clause(Clause),
}

#[derive(Serialize, Deserialize)]
pub struct Case {
    pub place: Place,
    pub number: String,
    pub needs: Vec<String>,
    /// False if part of its precondition is not checked.
    pub is_decided: bool,
    /// None if it has no counter.
    pub entered: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Clause {
    pub place: Place,
    pub text: String,
    pub is_precondition: bool,
    pub is_unreachable: bool,
    /// Why some or all of it is not checked.
    pub problem: Option<String>,
    pub checks: Checks,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum Checks {
    /// The failed ones are among the verdicts; the cut ones gave none.
    Counted {
        verdicts: u64,
        failed: u64,
        cut: u64,
    },
    Uncounted {
        reason: String,
    },
    Unchecked,
}

#[derive(Serialize, Deserialize)]
pub struct Rejection {
    pub conjunct: String,
    pub method: String,
    pub place: Place,
    pub calls: u64,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    pub path: String,
    /// None if only its classes were at hand.
    pub text: Option<String>,
    pub classes: Vec<ClassCoverage>,
}

impl Details {
    /// The path is for the errors.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u64,
        }
        let damaged = |error| {
            let cause =
                format!("{} is damaged, or was not written by jmlfuzz: {error}", path.display());
            setup_error(
                cause,
                "remove it, and do a new `jmlfuzz run`; -o names another output folder",
            )
        };
        match serde_json::from_slice::<Header>(bytes).map_err(damaged)?.format {
            FORMAT => serde_json::from_slice(bytes).map_err(damaged),
            other => Err(setup_error(
                format!(
                    "{} has format {other}, and this jmlfuzz reads format {FORMAT}",
                    path.display()
                ),
                "use the jmlfuzz that did that run, or do a new `jmlfuzz run` with this one",
            )),
        }
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)? + "\n")
    }

    /// An explanation of another input with the same id is left out.
    pub fn add_explanations(&mut self, read: impl Fn(&str) -> Option<Explanation>) {
        for finding in &mut self.findings {
            let own = read(&finding.id).filter(|explanation| explanation.java == finding.java);
            finding.explanation = own.as_ref().map(describe_explanation).unwrap_or_default();
        }
    }

    pub fn is_tested(&self) -> bool {
        self.targets.iter().any(|target| target.status == Status::Fuzzed)
    }

    pub fn classes(&self) -> impl Iterator<Item = &ClassCoverage> {
        self.files.iter().flat_map(|file| &file.classes)
    }

    pub fn branches(&self) -> Counter {
        self.classes().map(|class| class.counters.branches).sum()
    }

    pub fn findings_by_target(&self) -> BTreeMap<&str, Vec<&Finding>> {
        let mut by_target: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for finding in &self.findings {
            by_target.entry(finding.target.as_str()).or_default().push(finding);
        }
        by_target
    }
}

impl Finding {
    /// Its message, then its values, then its Java.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let values = self
            .values
            .iter()
            .map(|(expression, value)| format!("where {}", super::text::valued(expression, value)));
        std::iter::once(self.message.clone()).chain(values).chain(self.java.iter().cloned())
    }
}

impl From<Location> for Place {
    fn from(Location { file, line }: Location) -> Self {
        Self { file, line }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Location { file: self.file.clone(), line: self.line }.fmt(out)
    }
}
