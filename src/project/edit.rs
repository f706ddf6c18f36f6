//! Adds text to a source file of the user's.

use super::read::encoding;
use super::{Options, Project};
use crate::error::setup_error;
use crate::java::{FileId, SourceFile};
use anyhow::Result;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use tempfile::NamedTempFile;

impl Project {
    /// The insertions are in the order of their offsets.
    pub fn add_to_source(
        &self,
        options: &Options,
        file: FileId,
        insertions: &[(usize, String)],
    ) -> Result<()> {
        let SourceFile { path, text, .. } = &self.program.files[file];
        let failed = |error| {
            setup_error(
                format!("cannot write {}: {error}", path.display()),
                "check its permissions, or add the clause by hand",
            )
        };
        let bytes = fs::read(path).map_err(failed)?;
        let decoded =
            encoding::decode(&bytes, options.encoding.or_else(|| self.modules.encoding_of(path)));
        if SourceFile::new(path.clone(), &decoded.text).text != *text {
            return Err(setup_error(
                format!("{} has changed since it was read", path.display()),
                "run the command again",
            ));
        }
        replace(path, &decoded.with_insertions(&bytes, insertions)).map_err(failed)
    }
}

/// Replaces the file in one step, so that a full disk loses nothing. A link to it stays a link, and
/// its permissions stay.
fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let mut staged = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    staged.write_all(content)?;
    staged.as_file().set_permissions(permissions)?;
    staged.as_file().sync_all()?;
    Ok(staged.persist(&path).map(drop)?)
}
