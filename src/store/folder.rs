//! A folder of inputs, named as AFL names them.

use super::staged;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

/// Larger files are no inputs of ours, and are not read.
const LARGEST_INPUT: u64 = 64 << 20;

pub struct InputFolder {
    path: PathBuf,
    exists: bool,
    next_id: usize,
    /// The files by a hash of their content, so that a resumed run saves nothing twice.
    files: HashMap<u64, PathBuf>,
    pub last_saved: Option<SystemTime>,
}

/// The visible files of a folder with their contents, by name.
pub fn read_inputs(folder: &Path) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden
            && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_INPUT)
    });
    paths.sort();
    paths.into_iter().map(|path| fs::read(&path).map(|content| (path, content))).collect()
}

fn content_hash(content: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(content);
    hasher.finish()
}

fn id_of(path: &Path) -> Option<usize> {
    path.file_name()?
        .to_str()?
        .strip_prefix("id:")?
        .split(',')
        .next()?
        .parse::<u32>()
        .ok()
        .map(|id| id as usize)
}

impl InputFolder {
    /// Adds the inputs that are there to a list. The folder need not exist.
    pub fn open(path: &Path, inputs: &mut Vec<Vec<u8>>) -> io::Result<Self> {
        let exists = path.is_dir();
        let mut folder = Self {
            path: path.to_owned(),
            exists,
            next_id: 0,
            files: HashMap::new(),
            last_saved: None,
        };
        for (file, content) in if exists { read_inputs(path)? } else { Vec::new() } {
            folder.next_id = folder.next_id.max(id_of(&file).map_or(0, |id| id + 1));
            folder.files.insert(content_hash(&content), file);
            inputs.push(content);
        }
        Ok(folder)
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    pub fn create(&mut self) -> io::Result<()> {
        if !self.exists {
            fs::create_dir_all(&self.path)?;
            self.exists = true;
        }
        Ok(())
    }

    /// Gives the file that holds an input, which may have been there before.
    pub fn save(&mut self, input: &[u8], tag: &str) -> io::Result<PathBuf> {
        let hash = content_hash(input);
        while !self.files.contains_key(&hash) {
            let path = self.path.join(format!("id:{:06},{tag}", self.next_id));
            self.next_id += 1;
            match staged(&path, input)?.persist_noclobber(&path) {
                Ok(_) => self.files.insert(hash, path),
                // Another run shares the folder.
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => continue,
                Err(failed) => return Err(failed.error),
            };
            self.last_saved = Some(SystemTime::now());
        }
        Ok(self.files[&hash].clone())
    }
}
