//! Reads what a report is made from, and puts the report where the user wants it.

use super::own::{DETAILS_FILE, SUMMARY_FILE};
use super::{Life, Node, Survey, replace};
use crate::error::setup_error;
use crate::user_file;
use anyhow::Result;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// This many bytes at the start of a file tell whether it is a report.
const START_BYTES: u64 = 512;

/// Large, since the details hold the text of all sources.
const LARGEST_DETAILS: usize = 1 << 30;

/// The file with the details of the latest run, and its content.
pub fn read_details(root: &Path, survey: &Survey) -> Result<(PathBuf, Vec<u8>)> {
    let path = root.join(DETAILS_FILE.name);
    if !matches!(path.try_exists(), Ok(false)) {
        let help = "-o takes the output folder of a run; check it and its permissions";
        let bytes = user_file::read(&path, "the details of a run", LARGEST_DETAILS, help)?;
        return Ok((path, bytes));
    }
    let own = survey.nodes.iter().filter(|node| !node.is_afl && node.life != Life::Finished);
    let (cause, help) = if let Some(node) = own.max_by_key(|node| node.status.started) {
        (
            unfinished(root, node, survey),
            "`jmlfuzz merge` sums up all that is saved, and a report can follow it",
        )
    } else if root.join(SUMMARY_FILE.name).exists() {
        (
            format!("the run in {} left no {}", root.display(), DETAILS_FILE.name),
            "do a new `jmlfuzz run`, which goes on from the saved inputs",
        )
    } else {
        (
            format!("no run has ended in {}", root.display()),
            "do a `jmlfuzz run` first, or name its folder with -o",
        )
    };
    Err(setup_error(cause, help))
}

/// Why there is nothing to report on, with the findings that a report would have had.
fn unfinished(root: &Path, node: &Node, survey: &Survey) -> String {
    let state =
        if node.life == Life::Running { "is still going on" } else { "died before its end" };
    let open = survey.records().into_iter().filter(|record| record.state.is_open());
    let open = open.map(|each| {
        format!("\n  open finding {} at {}: {}", each.id, each.location(), each.message)
    });
    format!("the latest run in {} {state}{}", root.display(), open.collect::<String>())
}

/// An existing file is replaced only if it is empty, or if `may_replace` accepts its start.
pub fn write_export(dest: &Path, text: &str, may_replace: impl Fn(&str) -> bool) -> Result<()> {
    let name = dest.display();
    let failed = |error: io::Error| {
        let help = "choose another file with --dest, or check its permissions and free space";
        setup_error(format!("cannot write {name}: {error}"), help)
    };
    // Writes to the target of a symbolic link, so that the link itself stays.
    let path = dest.canonicalize().unwrap_or_else(|_| dest.to_owned());
    if path.is_file() {
        let mut start = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(START_BYTES).read_to_end(&mut start))
            .map_err(failed)?;
        if !start.is_empty() && !may_replace(&String::from_utf8_lossy(&start)) {
            let cause = format!("{name} exists, and is no report of jmlfuzz's");
            return Err(setup_error(cause, "remove it, or choose another file with --dest"));
        }
    } else if path.symlink_metadata().is_ok() || dest.as_os_str().as_encoded_bytes().ends_with(b"/")
    {
        let cause = format!("{name} is not a regular file");
        return Err(setup_error(
            cause,
            "--dest takes the name of a file, or - for the standard output",
        ));
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| replace(&path, text.as_bytes()))
        .map_err(failed)
}
