//! Reads all the nodes of an output folder, running or not, and changes nothing.

use super::{NODES, NodeFolder, NodeStatus, is_locked, is_plain_name, is_recent};
use crate::note::Note;
use crate::note::campaign::Unfit;
use crate::store::file::{read_json, read_start, visible_entries};
use crate::store::findings::{Record, read_records};
use crate::store::own::SUMMARY_FILE;
use crate::store::passed_over::PassedOver;
use crate::store::{check_format, migration};
use anyhow::Result;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const MOST_STATS_BYTES: usize = 64 << 10;

/// afl-fuzz writes its figures once a minute, and takes no lock that another host would see.
const AFL_SILENCE: Duration = Duration::from_mins(3);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Life {
    Running,
    Finished,
    /// The process ended without a summary.
    Died,
}

pub struct Node {
    pub name: String,
    pub life: Life,
    /// Whether the node is an afl-fuzz, which knows neither valid runs nor findings.
    pub is_afl: bool,
    pub status: NodeStatus,
    pub records: Vec<Record>,
    /// The node's `summary.json`. Null unless its latest run has written one.
    pub summary: Value,
}

pub struct Survey {
    pub nodes: Vec<Node>,
    pub notes: Vec<Note>,
}

impl Survey {
    pub fn of(root: &Path) -> Result<Self> {
        check_format(root)?;
        let (mut nodes, mut passed_over) = (Vec::new(), PassedOver::default());
        for name in names_in(&root.join(NODES)) {
            let folder = NodeFolder::new(root, &name);
            // The lock is tested before the status is read, or a node that ends in between would
            // look dead.
            let is_running = folder.is_running();
            let status = folder.status().unwrap_or_else(|_| {
                if !is_running {
                    passed_over.add(&folder.path, Unfit::Unusable);
                }
                NodeStatus::default()
            });
            let life = match (status.has_ended, is_running) {
                (true, _) => Life::Finished,
                (false, true) => Life::Running,
                (false, false) => Life::Died,
            };
            let summary =
                status.has_ended.then(|| read_json(&folder.path.join(SUMMARY_FILE.name)).ok());
            let (records, summary) = (read_records(&folder, &mut passed_over), summary.flatten());
            let mut summary = summary.unwrap_or_default();
            migration::complete_summary(&mut summary);
            nodes.push(Node { name, life, is_afl: false, status, records, summary });
        }
        let own: Vec<_> = nodes.iter().map(|node| node.name.clone()).collect();
        let others = names_in(root).into_iter().filter(|name| !own.contains(name));
        nodes.extend(others.filter_map(|name| afl_node(root, name)));
        Ok(Self { nodes, notes: passed_over.notes() })
    }

    /// For each finding, the record that any node has written last.
    pub fn records(&self) -> Vec<&Record> {
        self.latest().into_iter().map(|(_, record)| record).collect()
    }

    /// Like [`Self::records`], with the node that has each record.
    pub fn latest(&self) -> Vec<(&Node, &Record)> {
        let all =
            self.nodes.iter().flat_map(|node| node.records.iter().map(move |each| (node, each)));
        let mut all: Vec<_> = all.collect();
        all.sort_by_key(|(_, record)| record.since);
        let by_id: BTreeMap<_, _> = all.into_iter().map(|each| (&each.1.id, each)).collect();
        let mut latest: Vec<_> = by_id.into_values().collect();
        latest.sort_by_key(|(_, record)| (&record.file, record.line));
        latest
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let folders = visible_entries(folder).unwrap_or_default().into_iter();
    let names = folders.filter(|path| path.is_dir());
    let names = names.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
    names.filter(|name| is_plain_name(name)).collect()
}

fn afl_node(root: &Path, name: String) -> Option<Node> {
    let folder = root.join(&name);
    let text = read_start(&folder.join("fuzzer_stats"), MOST_STATS_BYTES).ok()?;
    let text = String::from_utf8_lossy(&text);
    let field = |wanted: &str| {
        let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
        let value = pairs.find(|(name, _)| name.trim() == wanted);
        value.and_then(|(_, value)| value.trim().parse::<u64>().ok()).unwrap_or(0)
    };
    let (started, updated) = (field("start_time"), field("last_update"));
    // AFL++ removes this file when it ends.
    let has_gone = folder.join(".cur_input").symlink_metadata().is_err();
    let is_running = is_locked(&folder) || (!has_gone && is_recent(updated, AFL_SILENCE));
    let status = NodeStatus {
        workers: 1,
        started,
        updated,
        seconds: updated.saturating_sub(started) as f64,
        runs: field("execs_done"),
        ..NodeStatus::default()
    };
    let life = if is_running { Life::Running } else { Life::Finished };
    Some(Node { name, life, is_afl: true, status, records: Vec::new(), summary: Value::Null })
}
