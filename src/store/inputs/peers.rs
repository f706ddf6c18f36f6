//! Imports the inputs that other nodes have saved in a sync folder, whether jmlfuzz or AFL runs them.

use super::folder::{content_hash, input_paths};
use super::unit::{CRASHES, HANGS, QUEUE, read_input};
use crate::input::{CallTable, Input};
use crate::note::campaign::Unfit;
use crate::store::file::visible_entries;
use crate::store::nodes::is_plain_name;
use crate::store::passed_over::PassedOver;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Peers {
    own: PathBuf,
    /// The files that have been seen, by the hashes of their paths.
    files: HashMap<u64, Sight>,
    /// The node that first had each input, by the hash of its content.
    origins: HashMap<u64, Arc<str>>,
}

/// AFL writes in place, so a file counts as whole only once its length has stayed the same.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sight {
    Read { length: u64 },
    Settled,
}

impl Peers {
    /// The peers are the folders beside this node's own.
    pub fn of(own: &Path) -> Self {
        Self { own: own.to_owned(), files: HashMap::new(), origins: HashMap::new() }
    }

    pub fn origin_of(&self, input: &[u8]) -> Option<&str> {
        self.origins.get(&content_hash(input)).map(Arc::as_ref)
    }

    /// The inputs that are new since the last call. Trouble with another node's folder is a note,
    /// never an error.
    pub fn import(&mut self, table: &CallTable, passed_over: &mut PassedOver) -> Vec<Input> {
        let nodes = self.own.parent().and_then(|sync| visible_entries(sync).ok());
        let mut inputs = Vec::new();
        for node in nodes.unwrap_or_default() {
            let name = node.file_name().and_then(|name| name.to_str());
            let Some(name) = name.filter(|name| is_plain_name(name) && node != self.own) else {
                continue;
            };
            let name = Arc::<str>::from(name);
            for folder in [CRASHES, HANGS, QUEUE].map(|kind| node.join(kind)) {
                let Ok(files) = input_paths(&folder) else {
                    if self.is_new(&folder) {
                        passed_over.add(&folder, Unfit::Unusable);
                    }
                    continue;
                };
                for file in files {
                    inputs.extend(self.read(table, &file, &name, passed_over));
                }
            }
        }
        inputs
    }

    fn read(
        &mut self,
        table: &CallTable,
        file: &Path,
        node: &Arc<str>,
        passed_over: &mut PassedOver,
    ) -> Option<Input> {
        if !self.is_new(file) {
            return None;
        }
        let Some((input, bytes)) = read_input(table, file) else {
            // A file that has gone was renamed, or set aside by its own node.
            if file.symlink_metadata().is_ok() {
                passed_over.add(file, Unfit::Unusable);
            }
            return None;
        };
        let hash = content_hash(&bytes);
        let is_known = self.origins.contains_key(&hash);
        self.origins.entry(hash).or_insert_with(|| Arc::clone(node));
        (!is_known).then_some(input)
    }

    fn is_new(&mut self, file: &Path) -> bool {
        let key = content_hash(file.as_os_str().as_encoded_bytes());
        let before = self.files.get(&key).copied();
        if before == Some(Sight::Settled) {
            return false;
        }
        let length = file.metadata().map_or(0, |found| found.len());
        let is_new = before != Some(Sight::Read { length });
        self.files.insert(key, if is_new { Sight::Read { length } } else { Sight::Settled });
        is_new
    }
}
