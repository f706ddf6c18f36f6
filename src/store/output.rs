//! Writes into the output folder, and words the errors in doing so for the user.

use super::check_format;
use super::file::Staging;
use super::own::OwnFile;
use crate::error::setup_error;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Clone)]
pub struct OutputFolder {
    pub root: PathBuf,
    pub staging: Staging,
}

impl OutputFolder {
    /// Makes the folder if need be, and fails early if it cannot be written to.
    pub fn open(root: &Path) -> Result<Self> {
        check_format(root)?;
        let output = Self { root: root.to_owned(), staging: Staging(root.to_owned()) };
        output.or_unusable(fs::create_dir_all(root).and_then(|()| tempfile::tempfile_in(root)))?;
        Ok(output)
    }

    /// Replaces a file durably, unless the file that is there is not jmlfuzz's own.
    pub fn write(&self, folder: &Path, file: OwnFile<'_>, text: &str) -> Result<()> {
        file.check(folder)?;
        self.or_unusable(self.staging.replace_durably(&folder.join(file.name), text.as_bytes()))
    }

    pub fn remove(&self, path: &Path) -> Result<()> {
        match fs::remove_file(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => self.or_unusable(removed),
        }
    }

    pub fn or_unusable<T>(&self, result: io::Result<T>) -> Result<T> {
        result.map_err(|error| unusable(&self.root, &error))
    }
}

pub fn unusable(root: &Path, error: &io::Error) -> anyhow::Error {
    let help = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "make room and run it again: all that was saved is whole, and the run goes on from there"
        }
        _ => "choose another with -o, or check its permissions and free space",
    };
    setup_error(format!("cannot write to the output folder {}: {error}", root.display()), help)
}
