//! Finds the inputs in a folder that the user has named, and in the folders within it.

use super::folder::input_paths;
use super::saved::{KINDS, input_folders};
use super::unit::QUEUE;
use crate::store::file::visible_entries;
use crate::store::nodes::NODES;
use crate::store::own::FORMAT_FILE;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// One of these beside a queue shows that a fuzzer has made the folder.
const FUZZER_FILES: [&str; 4] = ["fuzzer_stats", "fuzzer_setup", "is_main_node", "plot_data"];

/// Hidden entries are left out. In an output folder of AFL or jmlfuzz, only the inputs are taken.
/// Symbolic links are followed, but no folder is entered twice.
pub fn seed_files(root: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(root)?;
    let (mut files, mut entered) = (Vec::new(), HashSet::new());
    let mut waiting = vec![root.to_owned()];
    while let Some(path) = waiting.pop() {
        if path.is_file() {
            files.push(path);
        } else if path.is_dir() && entered.insert(path.canonicalize()?) {
            let entries = entries(&path)
                .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
            waiting.extend(entries.into_iter().rev());
        }
    }
    Ok(files)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let has = |name: &str| folder.join(name).exists();
    if has(NODES) && FORMAT_FILE.is_in(folder) {
        Ok(input_folders(folder))
    } else if has(QUEUE) && FUZZER_FILES.into_iter().any(has) {
        Ok(KINDS.map(|kind| folder.join(kind)).into())
    } else if KINDS.iter().any(|kind| folder.ends_with(kind)) {
        input_paths(folder)
    } else {
        visible_entries(folder)
    }
}
