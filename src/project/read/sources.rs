//! Finds and reads the source files.

use super::encoding;
use crate::contract::has_foreign_text_in_code;
use crate::error::setup_error;
use crate::java::SourceFile;
use crate::note::{BuildNote, Note};
use crate::project::target::pattern;
use anyhow::Result;
use encoding_rs::Encoding;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub const MODULE_INFO: &str = "module-info.java";

const WHAT_TO_GIVE: &str = "give .java files, jars, or folders of sources or classes";

/// Far above any that a person writes.
const LARGEST_SOURCE: u64 = 16 << 20;

#[derive(Default)]
pub struct Sources {
    pub java: Vec<PathBuf>,
    /// Separate files of specifications.
    pub jml: Vec<PathBuf>,
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A module's declaration is not compiled with the other sources.
pub fn is_java(path: &Path) -> bool {
    has_extension(path, "java") && !path.ends_with(MODULE_INFO)
}

pub fn is_compiled(path: &Path) -> bool {
    has_extension(path, "jar") || has_extension(path, "class")
}

fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// A file itself, or those below a folder that are not hidden and can be reached.
pub fn files_in(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_in_but(path, |_| false)
}

pub fn files_in_but(
    path: &Path,
    is_skipped: fn(&Path) -> bool,
) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(move |entry| is_visible(entry) && !is_skipped(entry.path()));
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}

pub fn find(paths: &[PathBuf]) -> Result<Sources> {
    let mut sources = Sources { java: Vec::new(), jml: Vec::new() };
    let mut seen = HashSet::new();
    for root in paths {
        check_root(root)?;
        for entry in WalkDir::new(root)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_visible)
        {
            let entry = match entry {
                Ok(entry) => entry,
                // A link in a circle, or to nothing, hides no source.
                Err(error)
                    if error
                        .io_error()
                        .is_none_or(|cause| cause.kind() == std::io::ErrorKind::NotFound) =>
                {
                    continue;
                }
                Err(error) => {
                    return Err(setup_error(
                        format!("cannot read the sources: {error}"),
                        "check the folder's permissions",
                    ));
                }
            };
            let path = entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned();
            let is_source = is_java(&path) && !crate::project::is_exported(&path);
            if entry.file_type().is_file() && is_source && seen.insert(path.canonicalize()?) {
                sources.java.push(path.clone());
            }
            let companion = path.with_extension("jml");
            if (is_source || companion == path)
                && companion.is_file()
                && seen.insert(companion.canonicalize()?)
            {
                sources.jml.push(companion);
            }
        }
    }
    if sources.java.is_empty() {
        let searched: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        return Err(setup_error(
            format!("no Java sources in {}", searched.join(", ")),
            WHAT_TO_GIVE,
        ));
    }
    Ok(sources)
}

pub fn check_root(root: &Path) -> Result<()> {
    let shown = root.display();
    match fs::metadata(root) {
        Err(error) => Err(setup_error(format!("cannot read {shown}: {error}"), WHAT_TO_GIVE)),
        Ok(found) if found.is_file() && is_compiled(root) => Err(setup_error(
            format!("{shown} is compiled, and the other paths are not"),
            "fuzz sources and classes in separate runs; libraries go in --classpath",
        )),
        Ok(found)
            if found.is_file() && !has_extension(root, "java") && !has_extension(root, "jml") =>
        {
            Err(setup_error(format!("{shown} is not a Java source file"), WHAT_TO_GIVE))
        }
        Ok(_) => Ok(()),
    }
}

pub fn is_excluded(path: &Path, patterns: &[&String]) -> bool {
    patterns.iter().any(|pattern| pattern::matches_path(pattern, path))
}

pub fn read(
    path: &Path,
    chosen: Option<&'static Encoding>,
    notes: &mut Vec<Note>,
) -> Result<SourceFile> {
    let unreadable = |error| {
        setup_error(
            format!("cannot read {}: {error}", path.display()),
            "check its permissions, or --exclude it",
        )
    };
    if fs::metadata(path).map_err(unreadable)?.len() > LARGEST_SOURCE {
        let cause = format!(
            "{} is larger than {} MiB, the limit for a source",
            path.display(),
            LARGEST_SOURCE >> 20
        );
        return Err(setup_error(cause, "--exclude it, or compile it and give it with --classpath"));
    }
    let decoded = encoding::decode(&fs::read(path).map_err(unreadable)?, chosen);
    let file = SourceFile::new(path.to_owned(), &decoded.text);
    // In a comment, a wrong guess does no harm.
    if (decoded.guess.is_some() || decoded.is_malformed) && has_foreign_text_in_code(&file.text) {
        let Some(guess) = decoded.guess else {
            let cause = format!("{} is not valid in its encoding", path.display());
            return Err(setup_error(
                cause,
                "name the right one with --encoding, or leave that out to have it guessed",
            ));
        };
        notes.push(Note::new(BuildNote::GuessedEncoding(guess.name()), Some(file.at_line(None))));
    }
    Ok(file)
}
