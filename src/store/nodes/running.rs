//! A campaign's claim on its node, from the lock to the summary.

use super::{NodeFolder, NodeStatus, default_node, now};
use crate::store::findings::{CheckOptions, seal_old_records};
use crate::store::output::OutputFolder;
use crate::store::own::{DETAILS_FILE, FORMAT_FILE, OwnFile, STATUS_FILE, SUMMARY_FILE};
use crate::store::{RecordedOptions, Store, check_format, format, options};
use crate::sync::lock;
use anyhow::Result;
use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

/// Under which name a command stores its findings, and by which options it judges.
pub struct Identity {
    pub node: String,
    /// Whether the inputs are plain bytes, which are stored where AFL stores its own.
    pub has_driver: bool,
    pub checks: CheckOptions,
}

impl Identity {
    /// Without a name, the node is the usual one.
    pub fn new(node: Option<&str>, has_driver: bool, checks: CheckOptions) -> Self {
        Self { node: node.unwrap_or(default_node(has_driver)).to_owned(), has_driver, checks }
    }
}

/// A node that this process has to itself, until the value is dropped.
pub struct RunningNode {
    pub store: Store,
    output: OutputFolder,
    folder: NodeFolder,
    status: Mutex<NodeStatus>,
    _locks: Vec<File>,
}

impl RunningNode {
    /// Fails where [`Self::claim`] would, but changes nothing, and so can come before a long build.
    pub fn check_claim(root: &Path, name: &str) -> Result<()> {
        check_format(root)?;
        let folder = NodeFolder::new(root, name);
        check_own_files(root, &folder)?;
        if folder.is_running() { Err(folder.taken()) } else { Ok(()) }
    }

    pub fn claim(root: &Path, identity: &Identity) -> Result<Self> {
        let folder = NodeFolder::new(root, &identity.node);
        let output = OutputFolder { staging: folder.staging(), ..OutputFolder::open(root)? };
        check_own_files(root, &folder)?;
        let driver_folder = identity.has_driver.then(|| root.join(&identity.node));
        let locks = output.or_unusable(folder.lock(driver_folder.as_deref()))?;
        let locks = locks.ok_or_else(|| folder.taken())?;
        let checks = seal_old_records(&folder).and_then(|()| identity.checks.seal(&folder));
        let store = Store::new(&output, &folder, Some(output.or_unusable(checks)?));
        output.staging.sweep();
        output.or_unusable(format::stamp(root, &output.staging))?;
        let (host, pid, started) = (crate::host::name(), std::process::id(), now());
        let status = Mutex::new(NodeStatus { host, pid, started, ..NodeStatus::default() });
        let node = Self { store, output, folder, status, _locks: locks };
        node.publish(|_| {})?;
        // If this run is killed, the results of the one before must not pass for its own.
        for folder in node.summary_folders() {
            node.output.remove(&folder.join(SUMMARY_FILE.name))?;
        }
        node.output.remove(&root.join(DETAILS_FILE.name))?;
        Ok(node)
    }

    pub fn name(&self) -> &str {
        &self.folder.name
    }

    /// Changes the node's status file, which also shows other processes that the node is alive.
    pub fn publish(&self, change: impl FnOnce(&mut NodeStatus)) -> Result<()> {
        let mut status = lock(&self.status);
        change(&mut status);
        status.updated = now();
        self.output.or_unusable(self.folder.write_status(&status))
    }

    pub fn write_options(&self, options: &RecordedOptions) -> Result<()> {
        options.write(&self.output)
    }

    /// Writes the results, and marks the run as ended.
    pub fn finish(&self, summary: &str, details: &str, was_stopped: bool) -> Result<()> {
        for folder in self.summary_folders() {
            self.output.write(folder, SUMMARY_FILE, summary)?;
        }
        self.output.write(&self.output.root, DETAILS_FILE, details)?;
        self.publish(|status| (status.has_ended, status.was_stopped) = (true, was_stopped))
    }

    /// A node keeps a copy of its summary, since any other node may replace the one at the root.
    fn summary_folders(&self) -> [&Path; 2] {
        [&self.folder.path, &self.output.root]
    }
}

/// Fails if a run would have to replace a file that jmlfuzz did not write.
fn check_own_files(root: &Path, node: &NodeFolder) -> Result<()> {
    let check = |folder, files: &[OwnFile<'_>]| files.iter().try_for_each(|it| it.check(folder));
    check(root, &[FORMAT_FILE, SUMMARY_FILE, DETAILS_FILE])?;
    check(&node.path, &[STATUS_FILE, SUMMARY_FILE])?;
    options::check(root)
}
