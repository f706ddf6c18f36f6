//! Everything under the output folder. Files are renamed into place, and none is ever deleted.

mod export;
mod folder;
mod saved;
mod stats;

pub use export::{read_details, write_export};
pub use folder::read_inputs;
pub use saved::{Saved, all_saved, saved_finding};
pub use stats::Stats;

use crate::error::setup_error;
use anyhow::{Context, Result};
use folder::InputFolder;
use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

const SUMMARY_FILE: &str = "summary.json";
const DETAILS_FILE: &str = "details.json";
pub const OPTIONS_FILE: &str = "options.toml";

pub struct Store {
    root: PathBuf,
    started: SystemTime,
    nodes: Mutex<HashMap<PathBuf, Node>>,
}

/// One unit's folders.
struct Node {
    path: PathBuf,
    queue: InputFolder,
    crashes: InputFolder,
    hangs: InputFolder,
}

impl Store {
    pub fn open(root: &Path) -> Result<Self> {
        fs::create_dir_all(root)
            .and_then(|()| tempfile::tempfile_in(root))
            .map_err(|error| unwritable(root, &error))?;
        Ok(Self { root: root.to_owned(), started: SystemTime::now(), nodes: Mutex::default() })
    }

    /// What earlier runs saved for a unit. A unit goes by its folder within the output folder.
    pub fn saved_inputs(&self, unit: &Path) -> Result<Vec<Vec<u8>>> {
        let path = self.root.join(unit);
        let mut inputs = Vec::new();
        let mut open = |name: &str| {
            let folder = path.join(name);
            InputFolder::open(&folder, &mut inputs)
                .with_context(|| format!("cannot read {}", folder.display()))
        };
        let (crashes, hangs, queue) = (open("crashes")?, open("hangs")?, open("queue")?);
        self.nodes
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(unit.to_owned(), Node { path, queue, crashes, hangs });
        Ok(inputs)
    }

    pub fn save_queued(&self, unit: &Path, input: &[u8]) -> Result<()> {
        self.with_node(unit, |node| {
            node.create()?;
            node.queue.save(input, "+cov").map(drop)
        })
    }

    /// Gives the file's path within the output folder.
    pub fn save_finding(
        &self,
        unit: &Path,
        is_hang: bool,
        id: &str,
        input: &[u8],
    ) -> Result<PathBuf> {
        let path = self.with_node(unit, |node| {
            node.create()?;
            let folder = if is_hang { &mut node.hangs } else { &mut node.crashes };
            folder.save(input, &format!("finding:{id}"))
        })?;
        Ok(path.strip_prefix(&self.root)?.to_owned())
    }

    /// Does nothing for a unit that has saved no input, since AFL's tools divide by their number.
    pub fn write_stats(&self, unit: &Path, stats: &Stats<'_>) -> Result<()> {
        self.with_node(unit, |node| {
            if node.queue.len() > 0 { stats.write(node, self.started) } else { Ok(()) }
        })
    }

    pub fn write_summary(&self, json: &str) -> Result<()> {
        self.write(SUMMARY_FILE, json)
    }

    pub fn write_details(&self, json: &str) -> Result<()> {
        self.write(DETAILS_FILE, json)
    }

    pub fn write_options(&self, toml: &str) -> Result<()> {
        self.write(OPTIONS_FILE, toml)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        replace(&self.root.join(name), text.as_bytes())
            .map_err(|error| unwritable(&self.root, &error))
    }

    fn with_node<T>(
        &self,
        unit: &Path,
        action: impl FnOnce(&mut Node) -> io::Result<T>,
    ) -> Result<T> {
        let mut nodes = self.nodes.lock().unwrap_or_else(PoisonError::into_inner);
        let node = nodes.get_mut(unit).context("a unit's folder was used before it was read")?;
        action(node).map_err(|error| unwritable(&self.root, &error))
    }
}

impl Node {
    fn create(&mut self) -> io::Result<()> {
        [&mut self.queue, &mut self.crashes, &mut self.hangs]
            .into_iter()
            .try_for_each(InputFolder::create)
    }
}

fn unwritable(root: &Path, error: &io::Error) -> anyhow::Error {
    setup_error(
        format!("cannot write to the output folder {}: {error}", root.display()),
        "choose another with -o, or check its permissions and free space",
    )
}

/// A hidden file with some content beside a path, ready to be renamed to it.
fn staged(path: &Path, content: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // Less the umask, as for any ordinary file.
    let mut file = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    file.write_all(content)?;
    Ok(file)
}

pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    staged(path, content)?.persist(path).map(drop).map_err(io::Error::from)
}
