//! The options of the latest run, with which later commands build the same program.

use super::Store;
use super::file::read_start;
use super::own::{FORMAT_FILE, refuse_unless};
use anyhow::Result;
use std::path::Path;
use toml::Table;

pub const OPTIONS_FILE: &str = "options.toml";

/// Only its owner may read it. It is hidden, so that most ways of publishing a folder leave it out.
pub const PRIVATE_OPTIONS_FILE: &str = ".jmlfuzz-private.toml";

/// A shell's pattern can name many thousand sources.
pub const LARGEST_OPTIONS: usize = 16 << 20;

const HEADER: &str = "# Written by jmlfuzz. The next run replaces this file.\n";

/// Version 0.1.0 wrote no header, and only these keys.
const FIRST_KEYS: &str = "paths exclude driver classpath encoding strict grammar command \
    invalid-status memory-limit max-distance jvm-arg timeout allow-exception max-len max-calls \
    check-overflow allow-side-effects checker openjml rac-per-input";

#[derive(Default)]
pub struct RecordedOptions {
    pub shared: Table,
    /// Those that may hold passwords.
    pub private: Table,
}

/// Fails if the name is taken by a file that jmlfuzz did not write.
pub fn check(root: &Path) -> Result<()> {
    let path = root.join(OPTIONS_FILE);
    let is_of_first_version = |text: &str| {
        let is_known = |key: &String| FIRST_KEYS.split(' ').any(|known| known == key);
        let is_as_written = |table: Table| table.keys().all(is_known) && table.to_string() == text;
        FORMAT_FILE.is_in(root) && text.parse().is_ok_and(is_as_written)
    };
    refuse_unless(&path, || {
        let bytes = read_start(&path, LARGEST_OPTIONS).ok().filter(|_| !path.is_symlink());
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        text.is_some_and(|text| text.starts_with(HEADER.trim_end()) || is_of_first_version(&text))
    })
}

impl Store {
    pub fn write_options(
        &self,
        RecordedOptions { shared, private }: &RecordedOptions,
    ) -> Result<()> {
        check(&self.root)?;
        let private_file = self.root.join(PRIVATE_OPTIONS_FILE);
        if private.is_empty() {
            self.remove(&private_file)?;
        } else {
            let written =
                self.staging.replace_privately(&private_file, private.to_string().as_bytes());
            written.map_err(|error| self.unusable(&error))?;
        }
        let text = format!("{HEADER}{shared}");
        let written = self.staging.replace_durably(&self.root.join(OPTIONS_FILE), text.as_bytes());
        written.map_err(|error| self.unusable(&error))
    }
}
