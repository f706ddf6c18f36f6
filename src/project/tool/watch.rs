//! The files that a build tool's answer depends on.

use super::is_build_output;
use crate::project::cache::{Cache, Digest, Key, changed_at};
use crate::project::read::sources::{files_in, files_in_but, has_extension};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;
use std::{env, fs};

/// The paths whose change makes the answer stale. Each is a file or a folder, and need not exist.
#[derive(Default, Serialize, Deserialize)]
pub struct WatchedFiles {
    /// Build files and settings. The environment variables that they mention are watched too.
    pub scripts: BTreeSet<PathBuf>,
    /// Files that some step of the build reads, such as a parser generator's grammar.
    pub inputs: BTreeSet<PathBuf>,
    /// The folders of sources and resources.
    pub folders: BTreeSet<PathBuf>,
    /// The files in `folders` whose contents are not watched, since jmlfuzz compiles them itself.
    pub by_name: BTreeSet<PathBuf>,
    /// What the build wrote. Of class files only the names count, since an IDE may recompile them.
    pub outputs: BTreeSet<PathBuf>,
    /// Files that only have to exist, such as the jars of libraries.
    pub needed: BTreeSet<PathBuf>,
}

impl WatchedFiles {
    pub fn fingerprint(&self, cache: &Cache) -> Digest {
        let mut key = Key::new("watch");
        let made = self.outputs.iter().flat_map(|output| files_in(output));
        let (classes, made): (Vec<_>, Vec<_>) = made.partition(|file| has_extension(file, "class"));
        for file in self.read_by_the_build().iter().chain(&made) {
            cache.add_contents(key.add_name(file), file);
        }
        for file in self.by_name.iter().chain(&self.needed).chain(&classes) {
            key.add_name(file).add([file.exists().into()]);
        }
        let scripts = self.scripts.iter().flat_map(|path| files_in_but(path, is_build_output));
        let texts: Vec<_> = scripts.flat_map(fs::read).collect();
        let words = texts.iter().flat_map(|text| text.split(|&byte| !is_name_part(byte)));
        let words: BTreeSet<_> = words.collect();
        let named = env::vars_os().filter(|(name, _)| words.contains(name.as_encoded_bytes()));
        // A shell sets `_` anew for each command.
        for (name, value) in named.filter(|(name, _)| name != "_").collect::<BTreeSet<_>>() {
            key.add(name.as_encoded_bytes()).add(value.as_encoded_bytes());
        }
        key.digest()
    }

    /// Whether a file that the build reads has changed since `start`. The build may have seen the
    /// old contents, so its answer must not be cached.
    pub fn was_edited_since(&self, start: SystemTime) -> bool {
        let since = start..=SystemTime::now();
        let mut files = self.read_by_the_build().into_iter().flat_map(fs::metadata);
        files.any(|file| since.contains(&changed_at(&file)))
    }

    fn read_by_the_build(&self) -> BTreeSet<PathBuf> {
        let files = |path: &PathBuf| files_in_but(path, is_build_output);
        let in_folders = self.folders.iter().flat_map(files);
        let others =
            in_folders.filter(|file| !self.by_name.contains(file) && !has_extension(file, "jml"));
        self.scripts.iter().chain(&self.inputs).flat_map(files).chain(others).collect()
    }
}

fn is_name_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
