//! Writes test classes to their files.
//!
//! Invariant: no file of the user's is ever overwritten or removed. A checksum in the first line of
//! an exported file shows whether anyone has edited it, and an edited file is the user's.

pub(super) mod earlier;
pub(super) mod imports;
pub(super) mod layout;
pub(super) mod source;

use super::{Only, Suite};
use crate::error::setup_error;
use crate::project::{EXPORT_MARK, Project, is_exported};
use crate::store::replace;
use anyhow::Result;
use earlier::tests_to_keep;
use sha2::{Digest, Sha256};
use source::{Version, render};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub struct Written {
    pub path: PathBuf,
    /// The files that would have been chosen, had they not been the user's.
    pub spared: Vec<PathBuf>,
    /// How many tests of an earlier export stay in the file. A file with no test at all was
    /// removed.
    pub kept: usize,
}

/// The JUnit version of the user's own tests in a folder. None unless they all use the same one.
pub fn version_in_use(root: &Path) -> Option<Version> {
    let files = WalkDir::new(root).into_iter().flatten().map(DirEntry::into_path);
    let files = files.filter(|file| {
        file.is_file() && file.extension().is_some_and(|end| end == "java") && !is_exported(file)
    });
    let mut unused = vec![Version::Four, Version::Five];
    for text in files.filter_map(|file| fs::read(file).ok()) {
        let text = String::from_utf8_lossy(&text);
        unused.retain(|version| !text.contains(version.telltale()));
    }
    match unused[..] {
        [Version::Four] => Some(Version::Five),
        [Version::Five] => Some(Version::Four),
        _ => None,
    }
}

/// Puts the line with the checksum before a text. It ignores line ends, which Git may change.
fn marked(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let checksum =
        Sha256::digest(&text).iter().take(6).fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    format!("{EXPORT_MARK}{checksum:012x}\n{text}")
}

fn is_unedited(path: &Path) -> bool {
    let is_file = path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
    let text = is_file.then(|| fs::read_to_string(path).ok()).flatten().unwrap_or_default();
    text.split_once('\n').is_some_and(|(_, rest)| marked(rest) == text.replace("\r\n", "\n"))
}

/// Writes a suite below `root`, the folder of the unnamed package. None if there is no test, and no
/// file of earlier ones.
pub fn write_suite(
    project: &Project,
    suite: &Suite,
    version: Version,
    only: Option<Only>,
    root: &Path,
) -> Result<Option<Written>> {
    let program = &project.program;
    let class = &program.classes[suite.class];
    let folder = root.join(program.package_of(suite.class).replace('.', "/"));
    let name = |suffix: &str| format!("{}{suffix}", class.simple_name());
    let path = |suffix: &str| folder.join(name(suffix) + ".java");
    let suffixes = || {
        ["Test", "FuzzTest"]
            .map(str::to_owned)
            .into_iter()
            .chain((2..).map(|number| format!("Fuzz{number}Test")))
    };
    let is_taken = |suffix: &String| {
        program.class_index(&format!("{}{suffix}", class.binary_name)).is_some()
            || path(suffix).symlink_metadata().is_ok()
    };
    // An earlier export stays where it is, even once a better name is free.
    let earlier = suffixes()
        .take(suffixes().take_while(is_taken).count() + 2)
        .find(|suffix| is_unedited(&path(suffix)));
    if earlier.is_none() && suite.tests.is_empty() {
        return Ok(None);
    }
    let old = earlier
        .as_ref()
        .map(|suffix| fs::read_to_string(path(suffix)))
        .transpose()?
        .unwrap_or_default();
    let kept = tests_to_keep(&old, project, suite, only);
    let suffix =
        earlier.or_else(|| suffixes().find(|suffix| !is_taken(suffix))).unwrap_or_default();
    let spared = suffixes().take_while(|other| *other != suffix).map(|other| path(&other));
    let spared = spared.filter(|path| path.exists()).collect();
    let written = Written { path: path(&suffix), spared, kept: kept.len() };
    let shown = written.path.display();
    if !kept.is_empty() && Version::of_export(&old) != version {
        let number = Version::of_export(&old).number();
        return Err(setup_error(
            format!(
                "{shown} holds tests for JUnit {number}, which this export would not write anew"
            ),
            format!(
                "give --junit {number}, or remove that file, or choose another folder with --dest"
            ),
        ));
    }
    let result = if kept.is_empty() && suite.tests.is_empty() {
        // The earlier tests may be just those that have now been found to do harm.
        fs::remove_file(&written.path)
    } else {
        let text = marked(&render(project, suite, &kept, &name(&suffix), version));
        fs::create_dir_all(&folder).and_then(|()| replace(&written.path, text.as_bytes()))
    };
    result.map_err(|error| {
        let help = "choose another folder with --dest, or check its permissions and free space";
        setup_error(format!("cannot write {shown}: {error}"), help)
    })?;
    Ok(Some(written))
}
