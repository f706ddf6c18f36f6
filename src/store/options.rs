//! The options of the latest run, with which later commands build the same program.

use super::file::read_start;
use super::migration::is_first_options_file;
use super::output::OutputFolder;
use super::own::{FORMAT_FILE, refuse_unless};
use anyhow::Result;
use std::path::Path;
use toml::Table;

pub const OPTIONS_FILE: &str = "options.toml";

/// Only its owner may read this file. It is hidden, so that most ways of publishing a folder leave it out.
pub const PRIVATE_OPTIONS_FILE: &str = ".jmlfuzz-private.toml";

/// Large, since a shell's `*.java` can name many thousand sources.
pub const LARGEST_OPTIONS: usize = 16 << 20;

const HEADER: &str = "# Written by jmlfuzz. The next run replaces this file.\n";

#[derive(Default)]
pub struct RecordedOptions {
    pub shared: Table,
    /// The options that may hold passwords.
    pub private: Table,
}

/// Fails if the name `options.toml` is taken by a file that jmlfuzz did not write.
pub fn check(root: &Path) -> Result<()> {
    let path = root.join(OPTIONS_FILE);
    let is_of_first_version = |text: &str| FORMAT_FILE.is_in(root) && is_first_options_file(text);
    refuse_unless(&path, || {
        let bytes = read_start(&path, LARGEST_OPTIONS).ok().filter(|_| !path.is_symlink());
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        text.is_some_and(|text| text.starts_with(HEADER.trim_end()) || is_of_first_version(&text))
    })
}

impl RecordedOptions {
    pub(super) fn write(&self, output: &OutputFolder) -> Result<()> {
        let OutputFolder { root, staging } = output;
        check(root)?;
        let private_file = root.join(PRIVATE_OPTIONS_FILE);
        if self.private.is_empty() {
            output.remove(&private_file)?;
        } else {
            let text = self.private.to_string();
            output.or_unusable(staging.replace_privately(&private_file, text.as_bytes()))?;
        }
        let text = format!("{HEADER}{}", self.shared);
        output.or_unusable(staging.replace_durably(&root.join(OPTIONS_FILE), text.as_bytes()))
    }
}
