//! Nodes. A node is one campaign's name in an output folder that several campaigns may share.
//!
//! `nodes/NAME/` holds the node's lock, status, summary and records of findings. At most one
//! process runs under a name at a time.

mod running;
mod survey;

pub use running::{Identity, RunningNode};
pub use survey::{Life, Node, Survey};

use super::file::{Staging, read_json};
use super::inputs::{ASIDE, CRASHES, HANGS, QUEUE};
use super::own::STATUS_FILE;
use crate::error::setup_error;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{io, thread};

pub const NODES: &str = "nodes";
pub const MERGED_NODE: &str = "merged";
const LOCK_FILE: &str = "lock";

/// No node may have these names, which mean something else in an output folder.
const RESERVED: [&str; 8] =
    ["explanations", NODES, MERGED_NODE, "junit", QUEUE, CRASHES, HANGS, ASIDE];

/// As in AFL.
const LONGEST_NAME: usize = 32;

/// Not every shared file system has locks, so a node on another host also counts as running until
/// it has been silent for this long.
const LONGEST_SILENCE: Duration = Duration::from_mins(1);

/// A lock is tried several times, since `jmlfuzz status` takes it briefly to see whether it is free.
const LOCK_TRIES: u32 = 10;
const LOCK_PAUSE: Duration = Duration::from_millis(20);

/// A driver's node is named as in JMLKelinci's scripts, which gives `fuzzer-out/afl/queue`.
pub fn default_node(has_driver: bool) -> &'static str {
    if has_driver { "afl" } else { "main" }
}

pub fn is_plain_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(is_plain)
}

pub fn parse_node_name(name: &str) -> Result<String, String> {
    if !is_plain_name(name) {
        Err(format!("use 1 to {LONGEST_NAME} letters, digits, `_` and `-`, as AFL does"))
    } else if RESERVED.contains(&name) {
        Err("the output folder uses that name itself; choose another".to_owned())
    } else {
        Ok(name.to_owned())
    }
}

/// What a node says of its latest run.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeStatus {
    pub host: String,
    pub pid: u32,
    /// The index of the shard, from 0, and the number of shards.
    pub shard: Option<(u32, u32)>,
    pub workers: usize,
    /// In seconds since 1970.
    pub started: u64,
    pub updated: u64,
    pub has_ended: bool,
    /// Whether a signal ended the run before its limit.
    pub was_stopped: bool,
    pub seconds: f64,
    pub runs: u64,
    pub valid_runs: u64,
    pub features: usize,
}

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// Whether another process holds the lock on a file, or on a folder as afl-fuzz does.
pub fn is_locked(path: &Path) -> bool {
    let is_lockable = path.is_file() || path.is_dir();
    is_lockable
        && File::open(path)
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub fn is_recent(seconds_since_1970: u64, most: Duration) -> bool {
    now().abs_diff(seconds_since_1970) <= most.as_secs()
}

#[derive(Clone)]
pub struct NodeFolder {
    pub name: String,
    pub path: PathBuf,
}

impl NodeFolder {
    pub fn new(root: &Path, name: &str) -> Self {
        Self { name: name.to_owned(), path: root.join(NODES).join(name) }
    }

    pub fn status(&self) -> io::Result<NodeStatus> {
        read_json(&self.path.join(STATUS_FILE.name))
    }

    pub fn write_status(&self, status: &NodeStatus) -> io::Result<()> {
        self.staging().replace(&self.path.join(STATUS_FILE.name), &serde_json::to_vec(status)?)
    }

    pub fn staging(&self) -> Staging {
        Staging(self.path.clone())
    }

    pub fn is_running(&self) -> bool {
        is_locked(&self.path.join(LOCK_FILE)) || self.runs_elsewhere()
    }

    fn runs_elsewhere(&self) -> bool {
        self.status().is_ok_and(|status| {
            !status.has_ended
                && status.host != crate::host::name()
                && is_recent(status.updated, LONGEST_SILENCE)
        })
    }

    /// Gives the locked files, or None if another process has the node. The locks last until the
    /// files are closed, at the latest when this process dies. A driver's folder is locked too, as
    /// afl-fuzz locks it.
    pub fn lock(&self, driver_folder: Option<&Path>) -> io::Result<Option<Vec<File>>> {
        fs::create_dir_all(&self.path)?;
        let own = File::options().create(true).append(true).open(self.path.join(LOCK_FILE))?;
        let mut files = vec![own];
        if let Some(folder) = driver_folder {
            fs::create_dir_all(folder)?;
            files.push(File::open(folder)?);
        }
        Ok((files.iter().all(takes_lock) && !self.runs_elsewhere()).then_some(files))
    }

    /// The error for a second campaign under this node's name.
    pub fn taken(&self) -> anyhow::Error {
        let holder = match self.status() {
            Ok(NodeStatus { pid, host, has_ended: false, .. }) => {
                format!(" (process {pid} on {host})")
            }
            _ => String::new(),
        };
        let root = self.path.ancestors().nth(2).unwrap_or(&self.path).display();
        setup_error(
            format!("another campaign is running as node `{}` in {root}{holder}", self.name),
            "give this one its own name with --node, or its own folder with -o",
        )
    }
}

/// Tries to lock a file. A file system without locks counts as success.
fn takes_lock(file: &File) -> bool {
    (0..LOCK_TRIES).any(|_| {
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        thread::sleep(if is_taken { LOCK_PAUSE } else { Duration::ZERO });
        !is_taken
    })
}
