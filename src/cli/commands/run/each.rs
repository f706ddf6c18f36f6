//! `jmlfuzz run --each`: one run for each submission, and one table.

use super::{Arguments, Ended, conclude, fuzz_sources};
use crate::cli::exit::Exit;
use crate::error::setup_error;
use crate::hash::stable_hash;
use crate::interrupt;
use crate::note::{Note, NoteKind};
use crate::project::missing_file;
use crate::report::{Submission, is_table, print, print_submissions, printable, submissions_csv};
use crate::store::{RecordedOptions, write_export};
use anyhow::Result;
use console::style;
use std::path::{Path, PathBuf};
use toml::Value;

const TABLE: &str = "submissions.csv";
const FOLDER: &str = "submissions";
const CLEAN: &str = "clean";
const INCOMPLETE: &str = "incomplete";
const NOT_RUN: &str = "not run";

pub fn run(arguments: &Arguments, record: &RecordedOptions) -> Result<Exit> {
    let sources = &arguments.program.sources;
    let specification = [&sources.paths[..], &sources.spec].concat();
    if let Some(missing) = specification.iter().chain(&arguments.each).find(|path| !path.exists()) {
        let help = "write the specification first, and then --each with the submissions";
        return Err(setup_error(format!("{} is not there", missing.display()), help));
    }
    // A shell's pattern for all submissions may well match the specification and the output too.
    let real = |path: &PathBuf| path.canonicalize().ok();
    let others: Vec<_> =
        specification.iter().chain([&arguments.outcome.output]).map(real).collect();
    let mut table = Vec::new();
    let submissions: Vec<_> =
        arguments.each.iter().filter(|path| !others.contains(&real(path))).cloned().collect();
    for submission in &submissions {
        let output =
            arguments.outcome.output.join(FOLDER).join(folder_name(submission, &submissions));
        let row = Submission {
            name: submission.display().to_string(),
            output: output.display().to_string(),
            verdict: NOT_RUN,
            ..Submission::default()
        };
        if interrupt::requested() {
            table.push(row);
            continue;
        } else if let Some(file) = missing_file(&specification, submission, &submissions) {
            table.push(Submission {
                verdict: INCOMPLETE,
                detail: format!("it has no {file}"),
                ..row
            });
            continue;
        }
        print(&style(printable(&format!("== {}", row.name))).bold().to_string());
        let mut own = arguments.clone();
        (own.program.sources.paths, own.program.sources.spec) =
            (vec![submission.clone()], specification.clone());
        own.outcome.output = output;
        table.push(judge(&own, record, row));
        print("");
    }
    let file = arguments.outcome.output.join(TABLE);
    let written = write_export(&file, &submissions_csv(&table)?, is_table);
    print_submissions(&table);
    written?;
    print(&format!("Wrote {}", printable(&file.to_string_lossy())));
    Ok(match table.iter().find(|row| row.verdict != CLEAN) {
        _ if table.is_empty() => Exit::NothingTested,
        None => Exit::Clean,
        Some(row) if row.verdict == NOT_RUN && interrupt::is_terminated() => Exit::Terminated,
        Some(_) => Exit::Findings,
    })
}

/// An error is this submission's verdict, and stops no other.
fn judge(arguments: &Arguments, record: &RecordedOptions, mut row: Submission) -> Submission {
    let sources = &arguments.program.sources;
    let mut shared = record.shared.clone();
    for (key, paths) in [("paths", &sources.paths), ("spec", &sources.spec)] {
        shared.insert(
            key.to_owned(),
            Value::Array(paths.iter().map(|it| Value::from(&*it.to_string_lossy())).collect()),
        );
    }
    let record = RecordedOptions { shared, private: record.private.clone() };
    let mut fuzz = || -> Result<_> {
        let ended = fuzz_sources(
            arguments,
            &arguments.node.role()?,
            &record,
            &mut arguments.outcome.live(),
            false,
        )?;
        let Ended { results, .. } = &ended;
        let gap = results.notes.iter().find(|note| is_gap(note, &sources.spec));
        let first = results.findings.first().map(|it| format!("{}: {}", it.location, it.cause));
        let (is_complete, branches) =
            (gap.is_none() && !interrupt::requested(), results.branches());
        row.detail = first.or(gap.map(Note::message)).unwrap_or_default();
        (row.findings, row.notes) = (results.findings.len(), results.notes.len());
        (row.branches, row.valid_runs) =
            ((branches.covered.into(), branches.total()), results.progress.valid_runs);
        Ok(match conclude(ended, &arguments.outcome)? {
            Exit::Findings => "findings",
            Exit::Clean if is_complete => CLEAN,
            _ => INCOMPLETE,
        })
    };
    match fuzz() {
        Ok(verdict) => Submission { verdict, ..row },
        Err(_) if interrupt::requested() => row,
        Err(error) => {
            let detail = format!("{error:#}");
            detail.lines().for_each(|line| print(&printable(line)));
            Submission { verdict: "error", detail, ..row }
        }
    }
}

/// Whether a note says that some of the specification was not held against the submission, as when
/// a method is missing, or that a failure could not be confirmed.
fn is_gap(note: &Note, specification: &[PathBuf]) -> bool {
    let is_of_specification =
        |file: &str| specification.iter().any(|path| Path::new(file).starts_with(path));
    match note.kind() {
        _ if note.mistake.is_some() => true,
        NoteKind::Unchecked => {
            note.location.as_ref().is_some_and(|at| is_of_specification(&at.file))
        }
        NoteKind::Unconfirmed
        | NoteKind::Uninstrumented
        | NoteKind::Skipped
        | NoteKind::NoValidInput
        | NoteKind::Blocked => true,
        _ => false,
    }
}

/// The submission's own name, with a hash of its path if another has that name too.
fn folder_name(submission: &Path, all: &[PathBuf]) -> String {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let own = name(submission);
    let is_shared =
        all.iter().any(|other| other != submission && name(other).eq_ignore_ascii_case(&own));
    if is_shared || own.is_empty() {
        format!("{own}-{:08x}", stable_hash(&submission.to_string_lossy()))
    } else {
        own
    }
}
