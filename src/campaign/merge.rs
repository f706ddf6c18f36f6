//! Makes one result of the work of many nodes.
//!
//! The findings and the coverage come from a replay of the nodes' inputs, which is a campaign of its
//! own. This file adds what no saved input shows: the counts and notes in the nodes' summaries.

use super::{Relation, Results, TargetStatus};
use crate::java::Location;
use crate::note::gap::Untested;
use crate::note::{CampaignNote, Cause, GapNote, Note, StoredNote, Topic};
use crate::store::{Life, Node};
use crate::worker::Calls;
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

/// The parts of a node's `summary.json` that a merge needs.
#[derive(Deserialize)]
struct Summary {
    seed: u64,
    targets: Vec<SavedTarget>,
    notes: Vec<SavedNote>,
    #[serde(default)]
    relations: Vec<SavedRelation>,
}

#[derive(Deserialize)]
struct SavedRelation {
    file: String,
    clause: String,
    line: Option<usize>,
    pairs: u64,
}

#[derive(Deserialize)]
struct SavedTarget {
    name: String,
    status: TargetStatus,
    calls: u64,
    valid_calls: u64,
}

#[derive(Deserialize)]
struct SavedNote {
    kind: String,
    file: Option<String>,
    line: Option<usize>,
    message: String,
    java: Vec<String>,
    heading: Option<String>,
    #[serde(flatten)]
    topic: Topic,
}

impl SavedNote {
    /// None for a kind of note that only a later version knows.
    fn to_note(&self) -> Option<Note> {
        let stored = StoredNote {
            kind: self.kind.parse().ok()?,
            message: self.message.clone(),
            heading: self.heading.clone(),
            topic: self.topic.clone(),
        };
        let location = self.file.clone().map(|file| Location { file, line: self.line });
        Some(Note { java: self.java.clone(), ..Note::new(stored, location) })
    }
}

pub fn add_nodes(results: &mut Results, nodes: &[Node]) {
    let summaries: Vec<_> =
        nodes.iter().filter_map(|node| Summary::deserialize(&node.summary).ok()).collect();
    results.nodes = nodes.iter().map(|node| node.name.clone()).collect();
    results.seed = summaries.first().map_or(results.seed, |summary| summary.seed);
    if !nodes.is_empty() {
        let sum = |count: fn(&Node) -> u64| nodes.iter().map(count).fold(0, u64::saturating_add);
        let longest = nodes.iter().map(|node| node.status.seconds).fold(0.0, f64::max);
        results.progress.runs = sum(|node| node.status.runs);
        results.progress.valid_runs = sum(|node| node.status.valid_runs);
        results.progress.searched = Duration::try_from_secs_f64(longest).unwrap_or_default();
    }
    add_calls(results, &summaries);
    revise_own_notes(results, &summaries);
    add_saved_notes(results, &summaries);
    add_pairs(results, &summaries);
    results.notes.extend(missing_parts(results, nodes));
    results.notes.sort();
    results.notes.dedup();
}

fn add_calls(results: &mut Results, summaries: &[Summary]) {
    let mut by_name: HashMap<&str, (Calls, bool)> = HashMap::new();
    for target in summaries.iter().flat_map(|summary| &summary.targets) {
        let (calls, is_skipped) = by_name.entry(&target.name).or_default();
        calls.all = calls.all.saturating_add(target.calls);
        calls.valid = calls.valid.saturating_add(target.valid_calls);
        *is_skipped |= target.status == TargetStatus::Skipped;
    }
    for target in &mut results.targets {
        let Some(&(calls, is_skipped)) = by_name.get(&*target.name) else { continue };
        if calls.valid > 0 {
            (target.calls, target.status) = (calls, TargetStatus::Fuzzed);
        } else if target.status != TargetStatus::Fuzzed {
            target.calls = calls;
            target.status = if is_skipped { TargetStatus::Skipped } else { target.status };
        }
    }
}

fn add_pairs(results: &mut Results, summaries: &[Summary]) {
    for Relation { location, clause, pairs } in &mut results.relations {
        let saved = summaries.iter().flat_map(|summary| &summary.relations).filter(|saved| {
            (&saved.file, saved.line, &saved.clause) == (&location.file, location.line, clause)
        });
        *pairs = saved.map(|saved| saved.pairs).fold(0, u64::saturating_add).max(*pairs);
        let no_pair = Topic::NoPair { clause: clause.clone() };
        let is_outdated = |note: &Note| {
            *pairs > 0 && note.location.as_ref() == Some(location) && note.topic() == no_pair
        };
        results.notes.retain(|note| !is_outdated(note));
    }
}

fn saved_notes(summaries: &[Summary]) -> impl Iterator<Item = &SavedNote> {
    summaries.iter().flat_map(|summary| &summary.notes)
}

/// The replay has run only the inputs that the nodes kept, and has not asked Z3. So where it notes
/// a gap, a node knows better why, or whether there is one at all.
fn revise_own_notes(Results { notes, targets, .. }: &mut Results, summaries: &[Summary]) {
    notes.retain_mut(|note| {
        let topic = note.topic();
        let of_a_node = || saved_notes(summaries).find(|saved| saved.topic == topic)?.to_note();
        match &topic {
            Topic::SilentClause => saved_notes(summaries).any(|it| it.message == note.message()),
            Topic::NotTested { target } => {
                let why = Untested::NoInputInAnyNode;
                let otherwise = GapNote::NotTested { target: target.clone(), why };
                note.cause = of_a_node().map_or(otherwise.into(), |known| known.cause);
                targets
                    .iter()
                    .any(|it| it.name == *target && it.status == TargetStatus::NoValidInput)
            }
            Topic::CaseNotEntered { .. } => {
                if let Some(known) = of_a_node() {
                    note.cause = known.cause;
                } else if let Cause::Gap(GapNote::CaseNotEntered { remarks, .. }) = &mut note.cause
                {
                    remarks.clear();
                }
                true
            }
            Topic::NeverReached
            | Topic::NoPair { .. }
            | Topic::OpenFinding { .. }
            | Topic::Other => true,
        }
    });
}

/// Adds each note of a node that holds for the whole campaign, unless the same note is there already.
fn add_saved_notes(results: &mut Results, summaries: &[Summary]) {
    let still_holds = |saved: &&SavedNote| match &saved.topic {
        Topic::Other => true,
        Topic::CaseNotEntered { target, .. } => summaries.iter().all(|summary| {
            summary.targets.iter().all(|own| own.name != *target)
                || summary.notes.iter().any(|own| own.topic == saved.topic)
        }),
        // The replay has its own note on each of these that is still true.
        Topic::NotTested { .. }
        | Topic::NeverReached
        | Topic::SilentClause
        | Topic::NoPair { .. }
        | Topic::OpenFinding { .. } => false,
    };
    // Z3's remarks on a spec case differ from node to node, so a topic stands for its message. Of
    // other messages the first line counts, since a stored one may end with an excerpt of the source.
    let identity = |note: &Note| {
        let (topic, message) = (note.topic(), note.message());
        let first_line = message.lines().next().filter(|_| topic == Topic::Other);
        (note.kind(), note.location.clone(), first_line.map(str::to_owned), topic)
    };
    let mut known: BTreeSet<_> = results.notes.iter().map(identity).collect();
    let notes = saved_notes(summaries).filter(still_holds).filter_map(SavedNote::to_note);
    results.notes.extend(notes.filter(|note| known.insert(identity(note))));
}

/// Notes on what the merged result lacks: nodes, shards, and findings that no longer show.
fn missing_parts(results: &Results, nodes: &[Node]) -> Vec<Note> {
    let mut missing = Vec::new();
    for node in nodes.iter().filter(|node| !node.is_afl && node.summary.is_null()) {
        let (node, is_running) = (node.name.clone(), node.life == Life::Running);
        missing.push(Note::new(CampaignNote::NodePartlyMerged { node, is_running }, None));
    }
    let shards: BTreeSet<_> = nodes.iter().filter_map(|node| node.status.shard).collect();
    for count in shards.iter().map(|&(_, count)| count).collect::<BTreeSet<_>>() {
        let present = shards.iter().filter(|shard| shard.1 == count).count();
        if present < count as usize {
            missing.push(Note::new(CampaignNote::ShardsMissing { present, count }, None));
        }
    }
    for record in nodes.iter().flat_map(|node| &node.records).filter(|it| it.state.is_open()) {
        let topic = Topic::OpenFinding { finding: record.id.clone() };
        if results.findings.iter().chain(&results.accepted).all(|found| found.id != record.id)
            && results.notes.iter().all(|note| note.topic() != topic)
        {
            let gone =
                GapNote::GoneInMerge { id: record.id.clone(), message: record.message.clone() };
            missing.push(Note::new(gone, Some(record.location())));
        }
    }
    missing
}
