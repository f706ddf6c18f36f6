//! What a run starts from, and what it takes over from other nodes.

use super::Store;
use super::file::{LARGEST_FILE, read_start, visible_entries};
use super::folder::{id_of, input_paths, move_to};
use super::passed_over::Reason;
use super::saved::Saved;
use super::unit::{ASIDE, CRASHES, HANGS, QUEUE, UnitFolder};
use crate::input::Input;
use crate::project::{Targets, Unit};
use crate::sync::lock;
use anyhow::Result;
use std::collections::HashSet;
use std::io;
use std::path::Path;

impl Store {
    /// What earlier runs of this node saved for a unit. With `sorts`, what no longer fits is set
    /// aside.
    pub fn resume(&self, unit: &Unit, sorts: bool) -> Result<Vec<Input>> {
        let path = self.root.join(&unit.folder).join(&self.node.name);
        let opened = UnitFolder::open(path, &unit.table, sorts, &mut lock(&self.passed_over));
        let (folder, inputs) = opened.map_err(|error| self.unusable(&error))?;
        lock(&self.units).insert(unit.folder.clone(), std::sync::Mutex::new(folder).into());
        Ok(inputs)
    }

    /// What the other nodes have saved for a unit since the last time of asking.
    pub fn import(&self, unit: &Unit) -> Result<Vec<Input>> {
        self.with_unit(unit, |folder| {
            Ok(folder.peers.import(&unit.table, &mut lock(&self.passed_over)))
        })
    }

    /// After an edit, a method may belong to another unit. Gives the inputs of units that are no
    /// more, each for a unit that it fits, and sets the others aside.
    pub fn adopt_orphans<'t>(&self, targets: &'t Targets) -> Result<Vec<(&'t Unit, Input)>> {
        let known: HashSet<_> = targets.every_unit().map(|unit| &*unit.folder).collect();
        let adopt = || {
            let mut adopted = Vec::new();
            for folder in visible_entries(&self.root)? {
                let name = folder.strip_prefix(&self.root).unwrap_or(&folder);
                if !known.contains(name) && is_unit_name(name) {
                    self.adopt_from(name, targets, &mut adopted)?;
                }
            }
            Ok(adopted)
        };
        adopt().map_err(|error| self.unusable(&error))
    }

    fn adopt_from<'t>(
        &self,
        unit: &Path,
        targets: &'t Targets,
        adopted: &mut Vec<(&'t Unit, Input)>,
    ) -> io::Result<()> {
        let node = self.root.join(unit).join(&self.node.name);
        for kind in [CRASHES, HANGS, ASIDE, QUEUE] {
            // It need not be a folder that this user may read.
            let files = input_paths(&node.join(kind)).unwrap_or_default();
            for file in files.iter().filter(|file| id_of(file).is_some()) {
                let Ok(bytes) = read_start(file, LARGEST_FILE) else { continue };
                let saved = Saved { unit: Some(unit.to_owned()), bytes, is_of_finding: false };
                if let Some(fitting) = saved.decode(targets) {
                    adopted.push(fitting);
                } else if kind == QUEUE {
                    let moved = move_to(file, &node.join(ASIDE))?;
                    lock(&self.passed_over).add(&moved, Reason::SetAside);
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
