//! One result for many nodes. Replaying their inputs gives the findings and the coverage; the
//! counts, and the notes that no saved input shows, come from their summaries.

use super::relations::{NO_PAIR, Relation};
use super::results::{NEVER_ENTERED, NEVER_REACHED, NOT_TESTED, Results, Status};
use super::silences::NO_VERDICT;
use super::solving::REMARK;
use super::unsettled::STAYS_OPEN;
use crate::java::Location;
use crate::note::{Note, NoteKind};
use crate::store::{Life, Node};
use crate::worker::Calls;
use clap::ValueEnum;
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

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
    status: Status,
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
}

impl SavedNote {
    fn to_note(&self) -> Option<Note> {
        let location = self.file.clone().map(|file| Location { file, line: self.line });
        let kind = NoteKind::from_str(&self.kind, false).ok()?;
        Some(Note { java: self.java.clone(), ..Note::new(kind, location, &self.message) })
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
    add_notes(results, &summaries);
    add_pairs(results, &summaries);
    let gaps: Vec<_> = gaps(results, nodes).collect();
    results.notes.extend(gaps);
    results.notes.sort();
    results.notes.dedup();
}

fn add_calls(results: &mut Results, summaries: &[Summary]) {
    let mut by_name: HashMap<&str, (Calls, bool)> = HashMap::new();
    for target in summaries.iter().flat_map(|summary| &summary.targets) {
        let (calls, is_skipped) = by_name.entry(&target.name).or_default();
        calls.all = calls.all.saturating_add(target.calls);
        calls.valid = calls.valid.saturating_add(target.valid_calls);
        *is_skipped |= target.status == Status::Skipped;
    }
    for target in &mut results.targets {
        let Some(&(calls, is_skipped)) = by_name.get(&*target.name) else { continue };
        if calls.valid > 0 {
            (target.calls, target.status) = (calls, Status::Fuzzed);
        } else if target.status != Status::Fuzzed {
            target.calls = calls;
            target.status = if is_skipped { Status::Skipped } else { target.status };
        }
    }
}

fn add_pairs(results: &mut Results, summaries: &[Summary]) {
    for Relation { location, clause, pairs } in &mut results.relations {
        let saved = summaries.iter().flat_map(|summary| &summary.relations).filter(|saved| {
            (&saved.file, saved.line, &saved.clause) == (&location.file, location.line, clause)
        });
        *pairs = saved.map(|saved| saved.pairs).fold(0, u64::saturating_add).max(*pairs);
        let is_outdated = |note: &Note| {
            *pairs > 0
                && note.location.as_ref() == Some(location)
                && note.message().starts_with(NO_PAIR)
                && note.message().ends_with(&*clause)
        };
        results.notes.retain(|note| !is_outdated(note));
    }
}

/// One of each kind and place is enough, and the replay's own comes first.
fn add_notes(results: &mut Results, summaries: &[Summary]) {
    let saved = || summaries.iter().flat_map(|summary| &summary.notes);
    let statuses: HashMap<_, _> =
        results.targets.iter().map(|target| (&*target.name, target.status)).collect();
    // A node may have judged a clause with an input that it did not keep.
    let is_of_a_node = |note: &Note| saved().any(|saved| saved.message == note.message());
    results.notes.retain(|note| !is_of_silence(note) || is_of_a_node(note));
    results.notes.retain_mut(|note| {
        let message = note.message();
        let Some((name, _)) = message.split_once(NOT_TESTED) else {
            // Only the nodes have asked Z3.
            let own = without_remark(&note.message()).to_owned();
            let known = saved().find(|saved| without_remark(&saved.message) == own);
            note.cause = crate::note::Cause::Worded(
                note.kind(),
                known.map_or(own, |known| known.message.clone()),
            );
            return true;
        };
        let (is_untested, start) =
            (statuses.get(name) == Some(&Status::NoValidInput), format!("{name}{NOT_TESTED}"));
        let known = saved().find(|saved| saved.message.starts_with(&start));
        note.cause = crate::note::Cause::Worded(
            note.kind(),
            known.map_or_else(
                || format!("{start} no node has saved a valid input for it"),
                |known| known.message.clone(),
            ),
        );
        is_untested
    });
    let still_holds = |note: &&SavedNote| match note.message.split_once(NEVER_ENTERED) {
        Some((name, _)) => summaries.iter().all(|summary| {
            let has_target = summary.targets.iter().any(|target| target.name == name);
            !has_target
                || summary
                    .notes
                    .iter()
                    .any(|own| without_remark(&own.message) == without_remark(&note.message))
        }),
        None => {
            !note.message.contains(NOT_TESTED)
                && ![NEVER_REACHED, NO_PAIR, STAYS_OPEN]
                    .iter()
                    .any(|start| note.message.starts_with(start))
        }
    };
    let gist = |note: &Note| {
        (
            note.kind(),
            note.location.clone(),
            without_remark(&note.message()).lines().next().map(str::to_owned),
        )
    };
    let mut known: BTreeSet<_> = results.notes.iter().map(gist).collect();
    let notes = saved().filter(still_holds).filter_map(SavedNote::to_note);
    let notes = notes.filter(|note| !is_of_silence(note));
    results.notes.extend(notes.filter(|note| known.insert(gist(note))));
}

fn is_of_silence(note: &Note) -> bool {
    note.kind() == NoteKind::Vacuous || note.message().starts_with(NO_VERDICT)
}

/// What Z3 has said about a spec case may differ from node to node.
fn without_remark(message: &str) -> &str {
    message
        .split_once(REMARK)
        .filter(|_| message.contains(NEVER_ENTERED))
        .map_or(message, |(rest, _)| rest)
}

/// What the merged result lacks.
fn gaps<'a>(results: &'a Results, nodes: &'a [Node]) -> impl Iterator<Item = Note> {
    let unfinished = nodes.iter().filter(|node| !node.is_afl && node.summary.is_null());
    let unfinished = unfinished.map(|node| {
        let why = if node.life == Life::Running { "is still running" } else { "left no summary" };
        format!(
            "node {} {why}: its inputs and runs are merged, but not its notes and calls",
            node.name
        )
    });
    let shards: BTreeSet<_> = nodes.iter().filter_map(|node| node.status.shard).collect();
    let counts: BTreeSet<_> = shards.iter().map(|&(_, count)| count).collect();
    let short = counts.into_iter().filter_map(move |count| {
        let present = shards.iter().filter(|shard| shard.1 == count).count();
        (present < count as usize).then(|| format!("only {present} of {count} shards have run"))
    });
    let open = nodes.iter().flat_map(|node| &node.records).filter(|record| {
        let own_note = format!("{STAYS_OPEN}{} ", record.id);
        record.state.is_open()
            && results.findings.iter().all(|found| found.id != record.id)
            && results.notes.iter().all(|note| !note.message().starts_with(&own_note))
    });
    let lost = open.map(|record| {
        let message =
            format!("a node's finding {} does not show now: {}", record.id, record.message);
        Note::new(NoteKind::Unchecked, Some(record.location()), message)
    });
    unfinished.chain(short).map(|message| Note::new(NoteKind::Unchecked, None, message)).chain(lost)
}
