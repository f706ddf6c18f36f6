//! Everything under the output folder. Files are renamed into place, and no input is ever deleted.

mod explanations;
mod export;
mod file;
mod folder;
mod format;
mod node;
mod passed_over;
mod peers;
mod records;
mod resume;
mod saved;
mod stats;
mod survey;
mod unit;

pub use explanations::read_explanation;
pub use export::{read_details, write_export};
pub use file::{refuse_huge, replace};
pub use folder::read_inputs;
pub use format::{FORMAT, check_format};
pub use node::{MERGED_NODE, NodeStatus, default_node, now, parse_node_name};
pub use records::{Fate, Record};
pub use saved::{Saved, all_saved, read_saved, saved_finding};
pub use stats::Stats;
pub use survey::{Life, Node, Survey};

use crate::error::setup_error;
use crate::finding::{Finding, FindingKind};
use crate::note::Note;
use crate::project::Unit;
use crate::sync::lock;
use crate::value::Input;
use anyhow::Result;
use file::Staging;
use node::NodeFolder;
use passed_over::PassedOver;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;
use unit::UnitFolder;

const SUMMARY_FILE: &str = "summary.json";
const DETAILS_FILE: &str = "details.json";
pub const OPTIONS_FILE: &str = "options.toml";

/// One node's view of an output folder.
pub struct Store {
    root: PathBuf,
    node: NodeFolder,
    /// None for a command that only adds inputs, and so may work beside a run.
    claim: Option<Claim>,
    staging: Staging,
    started: SystemTime,
    /// By their sync folders.
    units: Mutex<HashMap<PathBuf, Arc<Mutex<UnitFolder>>>>,
    passed_over: Mutex<PassedOver>,
}

struct Claim {
    _locks: Vec<File>,
    status: Mutex<NodeStatus>,
    checks: String,
}

/// Who a campaign is.
pub struct Identity {
    pub node: String,
    pub has_driver: bool,
    /// The options that decide what counts as a failure.
    pub checks: String,
}

impl Store {
    pub fn open(root: &Path, node: &str) -> Result<Self> {
        check_format(root)?;
        fs::create_dir_all(root)
            .and_then(|()| tempfile::tempfile_in(root))
            .map_err(|error| unusable(root, &error))?;
        Ok(Self {
            root: root.to_owned(),
            node: NodeFolder::new(root, node),
            claim: None,
            staging: Staging(root.to_owned()),
            started: SystemTime::now(),
            units: Mutex::default(),
            passed_over: Mutex::default(),
        })
    }

    /// Fails where [`Self::claim`] would, but changes nothing, and so can come before a long build.
    pub fn check_claim(root: &Path, node: &str) -> Result<()> {
        check_format(root)?;
        let node = NodeFolder::new(root, node);
        if node.is_running() { Err(node.taken()) } else { Ok(()) }
    }

    /// Opens the folder for a campaign, which has its node to itself until it ends.
    pub fn claim(root: &Path, identity: &Identity) -> Result<Self> {
        let mut store = Self::open(root, &identity.node)?;
        let driver_folder = identity.has_driver.then(|| root.join(&identity.node));
        let locks = store.node.lock(driver_folder.as_deref());
        let locks = locks.map_err(|error| unusable(root, &error))?;
        let locks = locks.ok_or_else(|| store.node.taken())?;
        let (host, pid, started) = (crate::host::name(), std::process::id(), now());
        let status = Mutex::new(NodeStatus { host, pid, started, ..NodeStatus::default() });
        store.claim = Some(Claim { _locks: locks, status, checks: identity.checks.clone() });
        store.staging = store.node.staging();
        store.staging.sweep();
        format::stamp(root, &store.staging).map_err(|error| unusable(root, &error))?;
        store.publish(|_| {})?;
        Ok(store)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn node(&self) -> &str {
        &self.node.name
    }

    /// Changes what the node says of itself, which also shows that it is alive.
    pub fn publish(&self, change: impl FnOnce(&mut NodeStatus)) -> Result<()> {
        let Some(claim) = &self.claim else { return Ok(()) };
        let mut status = lock(&claim.status);
        change(&mut status);
        status.updated = now();
        self.node.write_status(&status).map_err(|error| self.unusable(&error))
    }

    pub fn save_queued(&self, unit: &Unit, input: &Input) -> Result<()> {
        self.with_unit(unit, |folder| folder.save_queued(&unit.menu.to_bytes(input), &self.staging))
    }

    /// Sets aside the rest of a unit's queue.
    pub fn keep_only<'i>(&self, unit: &Unit, kept: impl Iterator<Item = &'i Input>) -> Result<()> {
        self.with_unit(unit, |folder| folder.keep_only(kept.map(|input| unit.menu.to_bytes(input))))
    }

    /// Once this returns, the finding outlasts the process, and knows its file.
    pub fn save_finding(&self, unit: &Unit, finding: &mut Finding, input: &Input) -> Result<()> {
        let (is_hang, bytes) = (finding.kind == FindingKind::Hang, unit.menu.to_bytes(input));
        let tag = format!("finding:{}", finding.id);
        let path = self
            .with_unit(unit, |folder| folder.save_failing(&bytes, is_hang, &tag, &self.staging))?;
        finding.input = Some(path.strip_prefix(&self.root)?.to_owned());
        let record = self.claim.as_ref().map(|claim| Record::of(finding, &claim.checks));
        record.map_or(Ok(()), |record| self.write_record(record))
    }

    /// The findings of this node's earlier runs that are still open.
    pub fn open_records(&self) -> Vec<Record> {
        let mut records = self.node.records(&mut lock(&self.passed_over));
        records.retain(|record| record.state == Fate::Open);
        records
    }

    /// Whether a finding was made under the options of this run.
    pub fn checks_as(&self, record: &Record) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.checks == record.checks)
    }

    pub fn write_record(&self, record: Record) -> Result<()> {
        self.node.write_record(record).map_err(|error| self.unusable(&error))
    }

    /// Does nothing for a unit that has saved no input, since AFL's tools divide by their number.
    pub fn write_stats(&self, unit: &Unit, stats: &Stats) -> Result<()> {
        self.with_unit(unit, |folder| match folder.queue.len() {
            0 => Ok(()),
            _ => stats.write(&unit.name, folder, self.started, &self.staging),
        })
    }

    /// On the files that were not run.
    pub fn notes(&self) -> Vec<Note> {
        lock(&self.passed_over).notes()
    }

    pub fn write_options(&self, toml: &str) -> Result<()> {
        self.write(&self.root, OPTIONS_FILE, toml)
    }

    /// Ends the node's run. It keeps a summary of its own, since any node may replace the other.
    pub fn finish(&self, summary: &str, details: &str) -> Result<()> {
        self.write(&self.node.path, SUMMARY_FILE, summary)?;
        self.write(&self.root, SUMMARY_FILE, summary)?;
        self.write(&self.root, DETAILS_FILE, details)?;
        self.publish(|status| status.has_ended = true)
    }

    fn write(&self, folder: &Path, name: &str, text: &str) -> Result<()> {
        let written = self.staging.replace_durably(&folder.join(name), text.as_bytes());
        written.map_err(|error| self.unusable(&error))
    }

    fn with_unit<T>(
        &self,
        unit: &Unit,
        action: impl FnOnce(&mut UnitFolder) -> io::Result<T>,
    ) -> Result<T> {
        let known = lock(&self.units).get(&unit.folder).cloned();
        let Some(folder) = known else {
            self.resume(unit, false)?;
            return self.with_unit(unit, action);
        };
        action(&mut lock(&folder)).map_err(|error| self.unusable(&error))
    }

    fn unusable(&self, error: &io::Error) -> anyhow::Error {
        unusable(&self.root, error)
    }
}

fn unusable(root: &Path, error: &io::Error) -> anyhow::Error {
    let help = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "make room and run it again: all that was saved is whole, and the run goes on from there"
        }
        _ => "choose another with -o, or check its permissions and free space",
    };
    setup_error(format!("cannot write to the output folder {}: {error}", root.display()), help)
}
