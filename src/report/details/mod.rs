//! `details.json`: all that a report shows, so that writing one needs neither a JVM nor the sources.

mod collect;
mod contracts;
mod nodes;

pub use collect::Circumstances;

use super::explanation::describe_explanation;
use crate::campaign::{Sample, TargetStatus};
use crate::error::setup_error;
use crate::explain::Explanation;
use crate::finding::Worth;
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
    /// The version of the jmlfuzz that did the run.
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
    #[serde(rename = "is_refereed")]
    pub has_external_checker: bool,
    pub targets: Vec<Target>,
    /// In order of worth, and without the accepted ones.
    pub findings: Vec<Finding>,
    #[serde(default)]
    pub accepted: Vec<Finding>,
    /// The id and the description of each accepted finding that the run did not see.
    #[serde(default)]
    pub unseen: Vec<(String, String)>,
    /// For a run with `--target` or `--changed`.
    #[serde(default)]
    pub branches_of_targets: Option<Counter>,
    pub notes: Vec<Note>,
    /// The ids of the earlier findings that the notes speak of. None only in an older file.
    #[serde(default)]
    noted_findings: Option<Vec<String>>,
    pub contracts: Vec<Contract>,
    /// The conjuncts that rejected calls, the most frequent first.
    pub rejections: Vec<Rejection>,
    pub timeline: Vec<Sample>,
    pub files: Vec<File>,
    /// For `mutate`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mutants: Option<crate::campaign::MutationScore>,
}

/// A [`Location`] as the file holds it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StoredLocation {
    pub file: String,
    pub line: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    pub place: Option<StoredLocation>,
    pub status: TargetStatus,
    pub calls: u64,
    pub valid_calls: u64,
    /// The conjunct that rejected most of its calls. None too if other methods inherit the conjunct,
    /// and so share its count.
    pub rejected_most_by: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    pub kind: String,
    pub target: String,
    pub place: StoredLocation,
    pub message: String,
    pub source_line: Option<String>,
    pub java: Vec<String>,
    /// For a pair, the statements of each side.
    #[serde(default)]
    pub sides: Option<[Vec<String>; 2]>,
    pub values: Vec<(String, String)>,
    #[serde(default)]
    pub remarks: Vec<String>,
    pub input: Option<String>,
    /// Added for a report, from what `jmlfuzz explain` has stored.
    #[serde(default)]
    pub explanation: Vec<String>,
    #[serde(default)]
    pub worth: Option<Worth>,
    /// The same line in other overloads.
    #[serde(default)]
    pub also_at: Vec<StoredLocation>,
    /// Why it is accepted. This may be empty.
    #[serde(default)]
    pub why: String,
}

#[derive(Serialize, Deserialize)]
pub struct Note {
    pub kind: String,
    pub place: Option<StoredLocation>,
    pub message: String,
    /// The message without its particulars. Empty in an older file.
    #[serde(default)]
    pub cause: String,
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
    pub place: StoredLocation,
    pub number: String,
    pub needs: Vec<String>,
    /// False if part of its precondition is not checked.
    pub is_decided: bool,
    /// How many calls entered the case. None if it has no counter.
    pub entered: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Clause {
    pub place: StoredLocation,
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
    /// `failed` is part of `verdicts`. `cut` counts the evaluations that gave no verdict.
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
    pub place: StoredLocation,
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
    /// `path` serves only to word the errors.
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

    /// `read` gives the stored explanation for an id. One that is of another input is left out.
    pub fn add_explanations(&mut self, read: impl Fn(&str) -> Option<Explanation>) {
        for finding in self.findings.iter_mut().chain(&mut self.accepted) {
            let own = read(&finding.id).filter(|explanation| explanation.java == finding.java);
            finding.explanation = own.as_ref().map(describe_explanation).unwrap_or_default();
        }
    }

    /// False where there was nothing to test, since `--changed` has left no target.
    pub fn has_tested_nothing(&self) -> bool {
        !self.targets.is_empty() && self.targets.iter().all(|it| it.status != TargetStatus::Fuzzed)
    }

    pub fn classes(&self) -> impl Iterator<Item = &ClassCoverage> {
        self.files.iter().flat_map(|file| &file.classes)
    }

    pub fn branches(&self) -> Counter {
        let of_all = || self.classes().map(|class| class.counters.branches).sum();
        self.branches_of_targets.unwrap_or_else(of_all)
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
    /// Its message, then its values and remarks, then its Java.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let values = self
            .values
            .iter()
            .map(|(expression, value)| format!("where {}", super::text::valued(expression, value)));
        std::iter::once(self.message.clone())
            .chain(values)
            .chain(self.remarks.iter().chain(&self.java).cloned())
    }
}

impl From<Location> for StoredLocation {
    fn from(Location { file, line }: Location) -> Self {
        Self { file, line }
    }
}

impl std::fmt::Display for StoredLocation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Location { file: self.file.clone(), line: self.line }.fmt(out)
    }
}
