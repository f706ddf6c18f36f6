//! Tells the files that jmlfuzz wrote from others of the same name, which are never replaced.

use super::file::read_start;
use crate::error::setup_error;
use anyhow::Result;
use std::path::Path;

/// This many bytes at the start of a file tell whether jmlfuzz wrote it.
const START_BYTES: usize = 512;

/// A file's name, and how jmlfuzz starts such a file, without white space.
#[derive(Clone, Copy)]
pub struct OwnFile<'a> {
    pub name: &'a str,
    pub start: &'a str,
}

pub const FORMAT_FILE: OwnFile<'_> = OwnFile { name: "format.json", start: r#"{"format":1}"# };
pub const SUMMARY_FILE: OwnFile<'_> =
    OwnFile { name: "summary.json", start: r#"{"format":1,"seed":"# };
pub const DETAILS_FILE: OwnFile<'_> =
    OwnFile { name: "details.json", start: r#"{"format":1,"version":""# };
pub const STATUS_FILE: OwnFile<'_> = OwnFile { name: "status.json", start: r#"{"host":""# };

impl OwnFile<'_> {
    /// Whether a folder has this file as jmlfuzz writes it. A file that breaks off within the
    /// expected start counts too, since it holds nothing to lose.
    pub fn is_in(self, folder: &Path) -> bool {
        let path = folder.join(self.name);
        !path.is_symlink()
            && read_start(&path, START_BYTES).is_ok_and(|mut found| {
                let is_whole = found.len() < START_BYTES;
                found.retain(|byte| !byte.is_ascii_whitespace());
                let start = self.start.as_bytes();
                found.starts_with(start) || (is_whole && start.starts_with(&found))
            })
    }

    /// Fails if the file's name is taken in a folder by something that jmlfuzz did not write.
    pub fn check(self, folder: &Path) -> Result<()> {
        refuse_unless(&folder.join(self.name), || self.is_in(folder))
    }
}

/// Fails if something is at the path that is not jmlfuzz's own.
pub fn refuse_unless(path: &Path, is_own: impl Fn() -> bool) -> Result<()> {
    // Another node may remove or replace the file between the two looks, so there is a second try.
    if (0..2).any(|_| path.symlink_metadata().is_err() || is_own()) {
        return Ok(());
    }
    Err(setup_error(
        format!("{} is in the way, and jmlfuzz did not write it", path.display()),
        "move it, or choose another folder; it was left as it is",
    ))
}
