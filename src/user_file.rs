//! Reads a whole file that the user has named, up to a stated limit.

use crate::error::setup_error;
use anyhow::Result;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// `what` is the kind of file, as in "a grammar". `help` is the remedy if it cannot be read.
pub fn read(path: &Path, what: &str, most_bytes: usize, help: &str) -> Result<Vec<u8>> {
    let name = path.display();
    let unreadable = |error| setup_error(format!("cannot read {name}: {error}"), help);
    let (file, mut content) = (File::open(path).map_err(unreadable)?, Vec::new());
    let length = file.metadata().map_err(unreadable)?.len();
    if length <= most_bytes as u64 {
        // A pipe or a device has no length, and may have no end.
        file.take(most_bytes as u64 + 1).read_to_end(&mut content).map_err(unreadable)?;
        if content.len() <= most_bytes {
            return Ok(content);
        }
    }
    Err(too_large(path, what, most_bytes))
}

/// Fails if the files that were found in a folder are too large together.
pub fn check_total(folder: &Path, files: &[PathBuf], what: &str, most_bytes: usize) -> Result<()> {
    let lengths = files.iter().filter_map(|file| Some(file.metadata().ok()?.len()));
    if lengths.fold(0, u64::saturating_add) > most_bytes as u64 {
        return Err(too_large(folder, what, most_bytes));
    }
    Ok(())
}

fn too_large(path: &Path, what: &str, most_bytes: usize) -> anyhow::Error {
    setup_error(
        format!("{} is larger than {} MiB, the limit for {what}", path.display(), most_bytes >> 20),
        "check that it is the right one, and leave it out or cut it short",
    )
}
