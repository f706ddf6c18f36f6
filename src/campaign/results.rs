//! What a campaign has to report.

use super::MutationScore;
use super::timeline::Timeline;
use crate::finding::Finding;
use crate::java::Location;
use crate::note::Note;
use crate::project::Versions;
use crate::store::{Acceptance, Record};
use crate::worker::{Calls, ClassCoverage, ConjunctCounts, Counter};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub runs: u64,
    pub valid_runs: u64,
    /// The coverage counters that were hit, once for each bucket of hit counts, over all units.
    pub features: usize,
    /// The time of the lane that has searched longest.
    pub searched: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TargetStatus {
    Fuzzed,
    NoValidInput,
    /// The target cannot be called, or each of its calls was blocked.
    Skipped,
}

pub struct TargetResult {
    pub name: String,
    pub status: TargetStatus,
    pub calls: Calls,
}

impl TargetResult {
    /// For a command or a server, where the whole program is the one target and each run one call.
    pub(super) fn of_program(name: String, progress: Progress) -> Self {
        let calls = Calls { all: progress.runs, valid: progress.valid_runs, ..Calls::default() };
        let status =
            if calls.valid > 0 { TargetStatus::Fuzzed } else { TargetStatus::NoValidInput };
        Self { name, status, calls }
    }
}

/// A clause about two calls.
pub struct Relation {
    pub location: Location,
    pub clause: String,
    /// The pairs that it judged: both calls were valid, met its condition and returned. Two equal
    /// calls count only where the clause lets nothing differ.
    pub pairs: u64,
}

#[derive(Default)]
pub struct Results {
    pub seed: u64,
    pub progress: Progress,
    pub timeline: Timeline,
    /// Empty for a server or a command, as are the conjunct counts.
    pub coverage: Vec<ClassCoverage>,
    /// For a run with `--target` or `--changed`.
    pub branches_of_targets: Option<Counter>,
    /// Whether the program has targets that this run has left out.
    pub is_narrowed: bool,
    /// By the number of the conjunct.
    pub conjunct_counts: Vec<ConjunctCounts>,
    pub kept_inputs: usize,
    pub targets: Vec<TargetResult>,
    pub relations: Vec<Relation>,
    /// In order of worth, and without the accepted ones.
    pub findings: Vec<Finding>,
    pub accepted: Vec<Finding>,
    /// The accepted findings of these targets that have not shown.
    pub unseen: Vec<Acceptance>,
    /// The findings of earlier runs that this run has marked as fixed.
    pub fixed: Vec<Record>,
    /// The findings of earlier runs that this run could neither show again nor find fixed.
    pub unsettled: Vec<Record>,
    pub notes: Vec<Note>,
    /// The names of the nodes whose work this is: one, except after a merge.
    pub nodes: Vec<String>,
    /// A command has neither methods nor branches.
    pub is_of_command: bool,
    /// For `diff`.
    pub versions: Option<Versions>,
    /// For `mutate`.
    pub mutants: Option<MutationScore>,
}

impl Results {
    pub fn branches(&self) -> Counter {
        let of_all = || self.coverage.iter().map(|class| class.counters.branches).sum();
        self.branches_of_targets.unwrap_or_else(of_all)
    }
}
