//! Saved inputs, in AFL's layout: `UNIT/NODE/queue`, `crashes` and `hangs`.
//!
//! A unit's folder is a *sync folder* in AFL's sense: each node writes to its own subfolder, and
//! reads those of the others. A driver has one unit, whose sync folder is the output folder itself.
//! An input that no longer fits the sources is moved to `aside`, and never deleted.

mod folder;
mod peers;
mod saved;
mod seeds;
mod stats;
mod unit;

pub use saved::{SavedInput, all_saved, read_saved, saved_finding, unit_of};
pub use seeds::seed_files;
pub use stats::Stats;
pub use unit::{ASIDE, CRASHES, HANGS, QUEUE};

use super::file::{LARGEST_FILE, read_start, visible_entries};
use super::output::OutputFolder;
use super::passed_over::PassedOver;
use crate::finding::{Finding, FindingKind};
use crate::input::Input;
use crate::note::Note;
use crate::note::campaign::Unfit;
use crate::project::{Targets, Unit};
use crate::sync::lock;
use anyhow::Result;
use folder::{id_of, input_paths, move_to};
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;
use unit::UnitFolder;

/// One node's inputs, for all units.
pub struct InputStore {
    output: OutputFolder,
    node: String,
    started: SystemTime,
    /// By the path of the sync folder. Each has a lock of its own, so that units do not wait for
    /// each other's disk.
    units: Mutex<HashMap<PathBuf, Arc<Mutex<UnitFolder>>>>,
    passed_over: Mutex<PassedOver>,
}

impl InputStore {
    pub(super) fn new(output: OutputFolder, node: &str) -> Self {
        let (node, started) = (node.to_owned(), SystemTime::now());
        Self { output, node, started, units: Mutex::default(), passed_over: Mutex::default() }
    }

    /// The inputs that earlier runs of this node saved for a unit. With `sets_aside`, those that no
    /// longer fit leave the queue.
    pub fn resume(&self, unit: &Unit, sets_aside: bool) -> Result<Vec<Input>> {
        let path = self.output.root.join(&unit.folder).join(&self.node);
        let opened = UnitFolder::open(path, &unit.table, sets_aside, &mut lock(&self.passed_over));
        let (folder, inputs) = self.output.or_unusable(opened)?;
        lock(&self.units).insert(unit.folder.clone(), Mutex::new(folder).into());
        Ok(inputs)
    }

    /// The inputs that other nodes have saved for a unit since the last call.
    pub fn import(&self, unit: &Unit) -> Result<Vec<Input>> {
        self.with_unit(unit, |folder| {
            Ok(folder.peers.import(&unit.table, &mut lock(&self.passed_over)))
        })
    }

    pub fn save_queued(&self, unit: &Unit, input: &Input) -> Result<()> {
        let bytes = unit.table.codec().to_bytes(input);
        self.with_unit(unit, |folder| folder.save_queued(&bytes, &self.output.staging))
    }

    /// Gives the path of the file within the output folder.
    pub fn save_failing(&self, unit: &Unit, finding: &Finding, input: &Input) -> Result<PathBuf> {
        let (bytes, tag) = (unit.table.codec().to_bytes(input), format!("finding:{}", finding.id));
        let (is_hang, staging) = (finding.cause.kind() == FindingKind::Hang, &self.output.staging);
        let path = self.with_unit(unit, |it| it.save_failing(&bytes, is_hang, &tag, staging))?;
        Ok(path.strip_prefix(&self.output.root)?.to_owned())
    }

    /// Sets aside the rest of a unit's queue.
    pub fn keep_only<'i>(&self, unit: &Unit, kept: impl Iterator<Item = &'i Input>) -> Result<()> {
        self.with_unit(unit, |folder| {
            folder.keep_only(kept.map(|input| unit.table.codec().to_bytes(input)))
        })
    }

    /// Does nothing for a unit that has saved no input, since AFL's tools divide by their number.
    pub fn write_stats(&self, unit: &Unit, stats: &Stats) -> Result<()> {
        self.with_unit(unit, |folder| match folder.queue.len() {
            0 => Ok(()),
            _ => stats.write(&unit.name, folder, self.started, &self.output.staging),
        })
    }

    pub(super) fn notes(&self) -> Vec<Note> {
        lock(&self.passed_over).notes()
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
        self.output.or_unusable(action(&mut lock(&folder)))
    }

    /// After an edit, a method may belong to another unit. Gives the inputs of units that no longer
    /// exist, each with a unit that it fits, and sets aside those that fit none.
    pub fn adopt_orphans<'t>(&self, targets: &'t Targets) -> Result<Vec<(&'t Unit, Input)>> {
        let known: HashSet<_> = targets.every_unit().map(|unit| &*unit.folder).collect();
        let mut adopted = Vec::new();
        for folder in self.output.or_unusable(visible_entries(&self.output.root))? {
            let name = folder.strip_prefix(&self.output.root).unwrap_or(&folder);
            if !known.contains(name) && is_unit_name(name) {
                self.output.or_unusable(self.adopt_from(name, targets, &mut adopted))?;
            }
        }
        Ok(adopted)
    }

    fn adopt_from<'t>(
        &self,
        unit: &Path,
        targets: &'t Targets,
        adopted: &mut Vec<(&'t Unit, Input)>,
    ) -> io::Result<()> {
        let node = self.output.root.join(unit).join(&self.node);
        for kind in [CRASHES, HANGS, ASIDE, QUEUE] {
            // The folder may be another user's, and unreadable.
            let files = input_paths(&node.join(kind)).unwrap_or_default();
            for file in files.iter().filter(|file| id_of(file).is_some()) {
                let Ok(bytes) = read_start(file, LARGEST_FILE) else { continue };
                let saved = SavedInput { unit: Some(unit.to_owned()), bytes, is_of_finding: false };
                if let Some(fitting) = saved.decode(targets) {
                    adopted.push(fitting);
                } else if kind == QUEUE {
                    let moved = move_to(file, &node.join(ASIDE))?;
                    lock(&self.passed_over).add(&moved, Unfit::SetAside);
                }
            }
        }
        Ok(())
    }
}

/// A unit's name ends in a hash. Any other folder may be another fuzzer's, whose queue stays whole.
fn is_unit_name(name: &Path) -> bool {
    let hash = name.to_str().and_then(|name| name.rsplit_once('-')).map(|(_, hash)| hash);
    hash.is_some_and(|hash| hash.len() == 8 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
