//! A folder of inputs, named as AFL names them.

use crate::store::file::{Staging, visible_entries};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

pub struct InputFolder {
    pub path: PathBuf,
    next_id: usize,
    /// The files by a hash of their content, so that a resumed run saves nothing twice.
    files: HashMap<u64, PathBuf>,
    pub last_saved: Option<SystemTime>,
}

/// The entries that may be inputs. AFL puts a `README.txt` among its crashes.
pub fn input_paths(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = visible_entries(folder)?;
    paths.retain(|path| !path.ends_with("README.txt"));
    Ok(paths)
}

pub fn content_hash(content: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(content);
    hasher.finish()
}

/// The number in a name such as `id:000042,+cov`.
pub fn id_of(path: &Path) -> Option<usize> {
    let number = path.file_name()?.to_str()?.strip_prefix("id:")?.split(',').next()?;
    number.parse::<u32>().ok().map(|id| id as usize)
}

/// Moves a file to a folder, which need not exist, and gives its path afterwards. The file stays
/// where it is if its name is taken there.
pub fn move_to(file: &Path, folder: &Path) -> io::Result<PathBuf> {
    let moved = folder.join(file.file_name().unwrap_or_default());
    if moved.symlink_metadata().is_ok() {
        return Ok(file.to_owned());
    }
    fs::create_dir_all(folder)?;
    fs::rename(file, &moved).map(|()| moved)
}

impl InputFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, next_id: 0, files: HashMap::new(), last_saved: None }
    }

    /// Makes sure that no new file gets the id of an existing one.
    pub fn reserve_id(&mut self, file: &Path) {
        self.next_id = self.next_id.max(id_of(file).map_or(0, |id| id + 1));
    }

    pub fn adopt(&mut self, file: PathBuf, content: &[u8]) {
        self.files.insert(content_hash(content), file);
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    /// Forgets the files whose hashes are not wanted, and gives their paths.
    pub fn release(&mut self, is_wanted: impl Fn(u64) -> bool) -> Vec<PathBuf> {
        self.files.extract_if(|&hash, _| !is_wanted(hash)).map(|(_, file)| file).collect()
    }

    /// Saves an input unless the folder has it already, and gives its file either way.
    pub fn save(&mut self, input: &[u8], tag: &str, staging: &Staging) -> io::Result<PathBuf> {
        let hash = content_hash(input);
        while !self.files.contains_key(&hash) {
            let path = self.path.join(format!("id:{:06},{tag}", self.next_id));
            match staging.stage(input)?.persist_noclobber(&path) {
                Ok(_) => drop(self.files.insert(hash, path)),
                // `replay` and `reduce` may save beside a run.
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(failed) => return Err(failed.error),
            }
            self.next_id += 1;
            self.last_saved = Some(SystemTime::now());
        }
        Ok(self.files[&hash].clone())
    }
}
