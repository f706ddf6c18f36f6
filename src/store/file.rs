//! Whole files: written out of sight and renamed into place, and read only up to a limit.

use rustix::fs::{Mode, OFlags};
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Larger files are none of ours, and are not read.
pub const LARGEST_FILE: usize = 64 << 20;

const STAGED_PREFIX: &str = ".jmlfuzz-staged-";

/// A folder in which files wait until they are whole. It must be on the file system of their
/// destination, or the rename would fail.
#[derive(Clone)]
pub struct Staging(pub PathBuf);

impl Staging {
    pub fn stage(&self, content: &[u8]) -> io::Result<NamedTempFile> {
        // The umask applies to this mode, as for any ordinary file.
        self.stage_with_mode(content, 0o666)
    }

    fn stage_with_mode(&self, content: &[u8], mode: u32) -> io::Result<NamedTempFile> {
        let mut file = tempfile::Builder::new()
            .prefix(STAGED_PREFIX)
            .permissions(fs::Permissions::from_mode(mode))
            .tempfile_in(&self.0)?;
        file.as_file_mut().write_all(content)?;
        Ok(file)
    }

    pub fn replace(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        Ok(self.stage(content)?.persist(path).map(drop)?)
    }

    /// Like [`Self::replace`], for a file that must also outlast a loss of power.
    pub fn replace_durably(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        persist_durably(self.stage(content)?, path)
    }

    /// Like [`Self::replace_durably`], for a file that no other user may read.
    pub fn replace_privately(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        persist_durably(self.stage_with_mode(content, 0o600)?, path)
    }

    /// Removes what a killed run left half-written. No other run may be using the folder.
    pub fn sweep(&self) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(STAGED_PREFIX.as_bytes()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn persist_durably(file: NamedTempFile, path: &Path) -> io::Result<()> {
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}

pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    Staging(path.parent().unwrap_or(Path::new(".")).to_owned()).replace(path, content)
}

/// The first bytes of a regular file. A named pipe is an error, and not a wait without end.
pub fn read_start(path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut content = Vec::new();
    file.take(most_bytes as u64).read_to_end(&mut content)?;
    Ok(content)
}

pub fn may_be_input(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE as u64)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    Ok(serde_json::from_slice(&read_start(path, LARGEST_FILE)?)?)
}

/// The entries of a folder that are not hidden, by name. A missing folder has no entries.
pub fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(Vec::new());
        }
        entries => entries?,
    };
    let mut names = entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort();
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}
