//! One node's folders for one unit.

use super::folder::{InputFolder, content_hash, id_of, input_paths, move_to};
use super::peers::Peers;
use super::stats::Totals;
use crate::input::{CallTable, Input};
use crate::note::campaign::Unfit;
use crate::store::file::{Staging, read_start};
use crate::store::passed_over::PassedOver;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const QUEUE: &str = "queue";
pub const CRASHES: &str = "crashes";
pub const HANGS: &str = "hangs";
pub const ASIDE: &str = "aside";

/// AFL++'s secondary nodes import only from a folder that has this file.
const MAIN_NODE_MARK: &str = "is_main_node";

pub struct UnitFolder {
    pub path: PathBuf,
    pub queue: InputFolder,
    pub crashes: InputFolder,
    pub hangs: InputFolder,
    pub peers: Peers,
    /// The time of the last row in `plot_data`.
    pub plotted_at: Option<Duration>,
    /// Where earlier runs left off. None until this run writes its first figures.
    pub earlier: Option<Totals>,
    exists: bool,
}

/// The decoded input in a file, and its bytes, if it fits. A driver gets the start of a file that is
/// longer than `--max-len`.
pub fn read_input(table: &CallTable, file: &Path) -> Option<(Input, Vec<u8>)> {
    let most_bytes = if table.is_driver() { table.max_len } else { table.max_bytes() + 1 };
    let bytes = read_start(file, most_bytes).ok()?;
    Some((table.codec().decode_exactly(&bytes)?, bytes))
}

impl UnitFolder {
    /// Also gives the saved inputs that fit, failing ones first. With `sets_aside`, the other inputs
    /// of the queue are moved to `aside`, and those there that fit again come back.
    pub fn open(
        path: PathBuf,
        table: &CallTable,
        sets_aside: bool,
        passed_over: &mut PassedOver,
    ) -> io::Result<(Self, Vec<Input>)> {
        let [mut crashes, mut hangs, mut queue] =
            [CRASHES, HANGS, QUEUE].map(|name| InputFolder::new(path.join(name)));
        let (aside, mut inputs) = (path.join(ASIDE), Vec::new());
        for file in input_paths(&aside)? {
            queue.reserve_id(&file);
            if sets_aside && read_input(table, &file).is_some() {
                move_to(&file, &queue.path)?;
            }
        }
        for folder in [&mut crashes, &mut hangs, &mut queue] {
            for file in input_paths(&folder.path)? {
                folder.reserve_id(&file);
                let is_own = id_of(&file).is_some() && file.is_file();
                match read_input(table, &file) {
                    Some((input, bytes)) => {
                        inputs.push(input);
                        folder.adopt(file, &bytes);
                    }
                    None if !is_own => passed_over.add(&file, Unfit::Unusable),
                    None if sets_aside && folder.path.ends_with(QUEUE) => {
                        passed_over.add(&move_to(&file, &aside)?, Unfit::SetAside);
                    }
                    // A finding's record tells what has become of its input.
                    None => {}
                }
            }
        }
        let peers = Peers::of(&path);
        Ok((
            Self {
                path,
                queue,
                crashes,
                hangs,
                peers,
                plotted_at: None,
                earlier: None,
                exists: false,
            },
            inputs,
        ))
    }

    pub fn save_queued(&mut self, input: &[u8], staging: &Staging) -> io::Result<()> {
        self.create()?;
        let origin = self.peers.origin_of(input).map(|node| format!("sync:{node}"));
        self.queue.save(input, origin.as_deref().unwrap_or("+cov"), staging).map(drop)
    }

    pub fn save_failing(
        &mut self,
        input: &[u8],
        is_hang: bool,
        tag: &str,
        staging: &Staging,
    ) -> io::Result<PathBuf> {
        self.create()?;
        let folder = if is_hang { &mut self.hangs } else { &mut self.crashes };
        let path = folder.save(input, tag, staging)?;
        File::open(&path)?.sync_all().map(|()| path)
    }

    /// Sets aside all of the queue but these inputs.
    pub fn keep_only(&mut self, inputs: impl Iterator<Item = Vec<u8>>) -> io::Result<()> {
        let wanted: HashSet<_> = inputs.map(|input| content_hash(&input)).collect();
        let others = self.queue.release(|hash| wanted.contains(&hash));
        others.iter().try_for_each(|file| move_to(file, &self.path.join(ASIDE)).map(drop))
    }

    fn create(&mut self) -> io::Result<()> {
        if !self.exists {
            for folder in [&self.queue, &self.crashes, &self.hangs] {
                fs::create_dir_all(&folder.path)?;
            }
            File::options().create(true).append(true).open(self.path.join(MAIN_NODE_MARK))?;
            self.exists = true;
        }
        Ok(())
    }
}
