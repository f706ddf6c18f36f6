//! Everything under the output folder. Files are renamed into place, and no input is ever deleted.

mod earlier;
mod explanations;
mod export;
mod file;
mod folder;
mod format;
mod node;
mod options;
mod own;
mod passed_over;
mod peers;
mod records;
mod resume;
mod saved;
mod sealing;
mod seeds;
mod stats;
mod survey;
mod unit;

pub use earlier::{Earlier, dismiss, open_findings};
pub use explanations::read_explanation;
pub use export::{read_details, write_export};
pub use file::{LARGEST_FILE, read_start, replace, visible_entries};
pub use format::{FORMAT, check_format};
pub use node::{MERGED_NODE, NodeStatus, default_node, now, parse_node_name};
pub use options::{LARGEST_OPTIONS, OPTIONS_FILE, PRIVATE_OPTIONS_FILE, RecordedOptions};
pub use own::refuse_unless;
pub use records::{Fate, Origin, Record, UncheckedPart};
pub use saved::{Saved, all_saved, saved_finding};
pub use seeds::seed_files;
pub use stats::Stats;
pub use survey::{Life, Node, Survey};

use crate::error::setup_error;
use crate::finding::{Finding, FindingKind};
use crate::input::Input;
use crate::note::Note;
use crate::project::Unit;
use crate::sync::lock;
use anyhow::Result;
use file::Staging;
use node::NodeFolder;
use own::{DETAILS_FILE, FORMAT_FILE, OwnFile, STATUS_FILE, SUMMARY_FILE};
use passed_over::PassedOver;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;
use unit::UnitFolder;

/// One node's view of an output folder.
pub struct Store {
    root: PathBuf,
    node: NodeFolder,
    /// None for a command that only adds inputs, and so may work beside a run.
    claim: Option<Claim>,
    /// As the records of findings hold them, without secrets. None if no record is to be written.
    checks: Option<String>,
    staging: Staging,
    started: SystemTime,
    /// By their sync folders.
    units: Mutex<HashMap<PathBuf, Arc<Mutex<UnitFolder>>>>,
    passed_over: Mutex<PassedOver>,
    origin: OnceLock<Origin>,
}

struct Claim {
    _locks: Vec<File>,
    status: Mutex<NodeStatus>,
}

/// Who a campaign is.
pub struct Identity {
    pub node: String,
    pub has_driver: bool,
    /// The options that decide what counts as a failure, with each `--jvm-arg` at the end.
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
            checks: None,
            staging: Staging(root.to_owned()),
            started: SystemTime::now(),
            units: Mutex::default(),
            passed_over: Mutex::default(),
            origin: OnceLock::new(),
        })
    }

    /// The same for a command that finds failures. They stay open like a run's, in the usual node or
    /// else in the first that has run. In a folder without any run, only their inputs are saved.
    pub fn open_for_findings(root: &Path, identity: &Identity) -> Result<Self> {
        let nodes = Survey::of(root)?.nodes.into_iter().filter(|node| !node.is_afl);
        let node = nodes
            .map(|node| node.name)
            .min_by_key(|name| (*name != identity.node, name == MERGED_NODE));
        let mut store = Self::open(root, node.as_ref().unwrap_or(&identity.node))?;
        let checks = node.map(|_| store.node.seal(&identity.checks)).transpose();
        store.checks = checks.map_err(|error| unusable(root, &error))?;
        Ok(store)
    }

    /// Fails where [`Self::claim`] would, but changes nothing, and so can come before a long build.
    pub fn check_claim(root: &Path, node: &str) -> Result<()> {
        check_format(root)?;
        let node = NodeFolder::new(root, node);
        check_own_files(root, &node)?;
        if node.is_running() { Err(node.taken()) } else { Ok(()) }
    }

    /// Opens the folder for a campaign, which has its node to itself until it ends.
    pub fn claim(root: &Path, identity: &Identity) -> Result<Self> {
        let mut store = Self::open(root, &identity.node)?;
        check_own_files(root, &store.node)?;
        let driver_folder = identity.has_driver.then(|| root.join(&identity.node));
        let locks = store.node.lock(driver_folder.as_deref());
        let locks = locks.map_err(|error| unusable(root, &error))?;
        let locks = locks.ok_or_else(|| store.node.taken())?;
        let (host, pid, started) = (crate::host::name(), std::process::id(), now());
        let status = Mutex::new(NodeStatus { host, pid, started, ..NodeStatus::default() });
        let checks = store.node.seal_records().and_then(|()| store.node.seal(&identity.checks));
        store.checks = Some(checks.map_err(|error| unusable(root, &error))?);
        store.claim = Some(Claim { _locks: locks, status });
        store.staging = store.node.staging();
        store.staging.sweep();
        format::stamp(root, &store.staging).map_err(|error| unusable(root, &error))?;
        store.publish(|_| {})?;
        // If this run is killed, the results of the one before must not pass for its own.
        for (folder, file) in store.result_files() {
            store.remove(&folder.join(file.name))?;
        }
        Ok(store)
    }

    /// Says what the findings of this run come from. It comes before the first of them.
    pub fn set_origin(&self, origin: Origin) {
        self.origin.get_or_init(|| origin);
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
        self.with_unit(unit, |folder| {
            folder.save_queued(&unit.table.to_bytes(input), &self.staging)
        })
    }

    /// Sets aside the rest of a unit's queue.
    pub fn keep_only<'i>(&self, unit: &Unit, kept: impl Iterator<Item = &'i Input>) -> Result<()> {
        self.with_unit(unit, |folder| {
            folder.keep_only(kept.map(|input| unit.table.to_bytes(input)))
        })
    }

    /// Once this returns, the finding outlasts the process, and knows its file.
    pub fn save_finding(&self, unit: &Unit, finding: &mut Finding, input: &Input) -> Result<()> {
        let (is_hang, bytes) = (finding.kind == FindingKind::Hang, unit.table.to_bytes(input));
        let tag = format!("finding:{}", finding.id);
        let path = self
            .with_unit(unit, |folder| folder.save_failing(&bytes, is_hang, &tag, &self.staging))?;
        finding.input = Some(path.strip_prefix(&self.root)?.to_owned());
        let record =
            self.checks.as_ref().map(|checks| Record::of(finding, checks, self.origin.get()));
        record.map_or(Ok(()), |record| self.write_record(record))
    }

    pub fn write_record(&self, record: Record) -> Result<()> {
        let (folder, name) = self.node.place_of(&record);
        OwnFile { name: &name, start: &format!(r#"{{"id":"{}""#, record.id) }.check(&folder)?;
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

    /// Ends the node's run, which may have been stopped before its limit.
    pub fn finish(&self, summary: &str, details: &str, was_stopped: bool) -> Result<()> {
        for ((folder, file), text) in
            self.result_files().into_iter().zip([summary, summary, details])
        {
            self.write(folder, file, text)?;
        }
        self.publish(|status| (status.has_ended, status.was_stopped) = (true, was_stopped))
    }

    /// A node keeps a summary of its own, since any node may replace the other.
    fn result_files(&self) -> [(&Path, OwnFile<'static>); 3] {
        [(&self.node.path, SUMMARY_FILE), (&self.root, SUMMARY_FILE), (&self.root, DETAILS_FILE)]
    }

    fn write(&self, folder: &Path, file: OwnFile<'_>, text: &str) -> Result<()> {
        file.check(folder)?;
        let written = self.staging.replace_durably(&folder.join(file.name), text.as_bytes());
        written.map_err(|error| self.unusable(&error))
    }

    fn remove(&self, path: &Path) -> Result<()> {
        match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(self.unusable(&error)),
            _ => Ok(()),
        }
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

/// Fails if a run would have to replace a file that jmlfuzz did not write.
fn check_own_files(root: &Path, node: &NodeFolder) -> Result<()> {
    [FORMAT_FILE, SUMMARY_FILE, DETAILS_FILE].iter().try_for_each(|file| file.check(root))?;
    [STATUS_FILE, SUMMARY_FILE].iter().try_for_each(|file| file.check(&node.path))?;
    options::check(root)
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
