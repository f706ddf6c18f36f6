//! The version of all that is stored. `tests/stored` has a sample of each version.

use super::file::{Staging, read_json};
use super::own::{FORMAT_FILE, SUMMARY_FILE};
use crate::error::setup_error;
use anyhow::Result;
use serde::Deserialize;
use std::io;
use std::path::Path;

/// Raised whenever an older jmlfuzz would misread or spoil the folder.
pub const FORMAT: u64 = 1;

#[derive(Deserialize)]
struct Header {
    format: u64,
}

/// Refuses a folder that a later jmlfuzz has written to. AFL's folders have no version at all.
pub fn check_format(root: &Path) -> Result<()> {
    let formats =
        [FORMAT_FILE, SUMMARY_FILE].map(|file| read_json::<Header>(&root.join(file.name)));
    match formats.into_iter().flatten().map(|header| header.format).max() {
        Some(newer) if newer > FORMAT => Err(setup_error(
            format!(
                "{} has the newer format {newer}, and this jmlfuzz reads up to format {FORMAT}",
                root.display()
            ),
            "upgrade jmlfuzz, or choose another output folder with -o; nothing was changed",
        )),
        _ => Ok(()),
    }
}

/// Marks the folder with the current format.
pub fn stamp(root: &Path, staging: &Staging) -> io::Result<()> {
    let text = format!("{{\"format\": {FORMAT}}}\n");
    staging.replace_durably(&root.join(FORMAT_FILE.name), text.as_bytes())
}
