//! What a campaign has to report.

use super::relations::Relation;
use super::schedule::Slot;
use super::solving::Solving;
use super::timeline::Timeline;
use crate::finding::Finding;
use crate::java::MethodId;
use crate::note::{Note, NoteKind};
use crate::project::{Project, Target};
use crate::store::Record;
use crate::worker::{Calls, ClassCoverage, Counter, SiteCounts};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

/// A starved target's note names at most this many conjuncts.
const MOST_BLOCKERS: usize = 4;

/// With fewer runs for each method of a unit, the search has hardly tried to build its objects.
const FEWEST_RUNS_TO_BLAME: u64 = 50;

/// The words of the notes on what never happened. Another node may have made it happen.
pub const NEVER_ENTERED: &str = ": no input entered the spec case that needs";
pub const NOT_TESTED: &str = " was not tested:";
pub const NEVER_REACHED: &str = "no input led to a valid call of this method:";

#[derive(Clone, Default)]
pub struct Progress {
    pub runs: u64,
    pub valid_runs: u64,
    /// Counters and their hit-count buckets, over all units.
    pub features: usize,
    /// By the worker that has searched longest.
    pub searched: Duration,
    /// By the index of the callable.
    pub calls: Vec<Calls>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Fuzzed,
    NoValidInput,
    Skipped,
}

pub struct TargetResult {
    pub name: String,
    pub status: Status,
    pub calls: Calls,
}

#[derive(Default)]
pub struct Results {
    pub seed: u64,
    pub progress: Progress,
    pub timeline: Timeline,
    /// Empty for a server, as are the counts.
    pub coverage: Vec<ClassCoverage>,
    /// By the number of the conjunct.
    pub site_counts: Vec<SiteCounts>,
    pub kept_inputs: usize,
    pub targets: Vec<TargetResult>,
    pub relations: Vec<Relation>,
    pub findings: Vec<Finding>,
    /// The findings of earlier runs that this one has marked as fixed.
    pub fixed: Vec<Record>,
    /// The findings of earlier runs that this one could neither show again nor find fixed.
    pub unsettled: Vec<Record>,
    pub notes: Vec<Note>,
    /// Those whose work this is.
    pub nodes: Vec<String>,
    /// A command has neither methods nor branches.
    pub is_of_command: bool,
}

impl Results {
    pub fn branches(&self) -> Counter {
        self.coverage.iter().map(|class| class.counters.branches).sum()
    }
}

/// Each target's status, and notes on what no input reached.
pub fn assess_targets(
    project: &Project,
    slots: &[Slot<'_>],
    progress: &Progress,
    solving: &Solving,
) -> (Vec<TargetResult>, Vec<Note>) {
    let mut slots_by_method: HashMap<MethodId, Vec<&Slot<'_>>> = HashMap::new();
    for slot in slots {
        for callable in slot.unit().table.called() {
            slots_by_method.entry(callable.method).or_default().push(slot);
        }
    }
    // A generic method has a callable for each choice of types.
    let mut calls_by_method: HashMap<MethodId, Calls> = HashMap::new();
    for (callable, calls) in project.targets.callables.iter().zip(&progress.calls) {
        calls_by_method.entry(callable.method).or_default().add(*calls);
    }
    let mut notes = Vec::new();
    let mut assess = |target: &Target| {
        if target.callable.is_err() {
            return (Status::Skipped, Calls::default());
        }
        let (calls, slots) = (calls_by_method[&target.method], &slots_by_method[&target.method]);
        let location = Some(project.program.location_of(target.method));
        let blockers = blockers(project, target, slots);
        if calls.valid > 0 {
            let never = |(site, blocker): &(usize, String)| {
                let remark = solving.remark(project, slots, target.method, &[*site]);
                Note::new(
                    NoteKind::Unchecked,
                    location.clone(),
                    format!("{}{NEVER_ENTERED} {blocker}{remark}", target.name),
                )
            };
            notes.extend(blockers.iter().map(never));
            return (Status::Fuzzed, calls);
        } else if slots.iter().all(|slot| slot.tally.is_retired)
            || (calls.all == 0
                && slots.iter().any(|slot| slot.tally.unlinked.contains(&target.method)))
        {
            return (Status::Skipped, calls);
        } else if calls.blocked > 0 {
            let message = format!("{}: each of its valid calls was blocked", target.name);
            notes.push(Note::new(NoteKind::Skipped, location, message));
            return (Status::Skipped, calls);
        }
        let reason = if !blockers.is_empty() {
            let (sites, named): (Vec<_>, Vec<_>) = blockers.into_iter().take(MOST_BLOCKERS).unzip();
            let remark = solving.remark(project, slots, target.method, &sites);
            format!("none of {} calls got past {}{remark}", calls.all, named.join(", or "))
        } else if calls.all > 0 && project.stubs.is_some() {
            "the driver never got as far as runrac, or the caller in jml/ always threw".to_owned()
        } else if calls.all > 0 {
            "its precondition could not be evaluated within the budget".to_owned()
        } else if slots.iter().any(|slot| has_had_its_chance(slot)) {
            "no valid call of a constructor gave the objects that it needs".to_owned()
        } else {
            "the time or the runs were used up before it was called; give it more".to_owned()
        };
        notes.push(Note::new(
            NoteKind::NoValidInput,
            location,
            format!("{}{NOT_TESTED} {reason}", target.name),
        ));
        (Status::NoValidInput, calls)
    };
    let result = |target: &Target| {
        let (status, calls) = assess(target);
        TargetResult { name: target.name.clone(), status, calls }
    };
    (project.targets.all.iter().map(result).collect(), notes)
}

fn has_had_its_chance(slot: &Slot<'_>) -> bool {
    let methods = slot.unit().table.called().count() as u64;
    slot.tally.is_seeded && slot.tally.runs >= FEWEST_RUNS_TO_BLAME * methods
}

/// The conjuncts of a target's precondition that were tried and never held.
fn blockers(project: &Project, target: &Target, slots: &[&Slot<'_>]) -> Vec<(usize, String)> {
    let nearest = |site: &usize| {
        let searches = slots.iter().flat_map(|slot| &slot.idle);
        searches.filter_map(|search| search.feedback().distances.get(site)).min()
    };
    let sites = project.precondition_sites(target.method);
    let never_held: BTreeSet<_> = sites
        .into_iter()
        .filter(|site| nearest(site).is_some_and(|&distance| distance > 0))
        .collect();
    let described = |site| Some((site, project.site(site)?.quoted()));
    let mut blockers: Vec<_> = never_held.into_iter().filter_map(described).collect();
    blockers.dedup_by(|(_, a), (_, b)| a == b);
    blockers
}

/// The contracts of private and abstract methods that no input reached. A target's own status
/// says the same, and with some targets left out it is no news.
pub fn unreached_contracts(project: &Project, slots: &[Slot<'_>]) -> Vec<MethodId> {
    let targets = &project.targets;
    let reached: HashSet<_> =
        slots.iter().flat_map(|slot| slot.idle[0].feedback().counters_seen()).collect();
    let is_target = |id| targets.all.binary_search_by_key(&id, |target| target.method).is_ok();
    let unreached = project.checking.case_counters.iter().filter(|(id, counters)| {
        !targets.is_narrowed
            && targets.of_other_shards.is_empty()
            && !is_target(*id)
            && !counters.clone().any(|counter| reached.contains(&(counter as usize)))
    });
    unreached.map(|&(id, _)| id).collect()
}
