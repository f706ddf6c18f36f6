//! Notes on the terminal: each in full while they are few, and else counted by kind and cause.

use super::terminal::statements;
use super::text::{counted, fitted, print, printable};
use crate::note::{Note, NoteKind};
use console::style;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Notes that would fill more lines than this are counted.
const MOST_LINES: usize = 20;

/// The rarer causes of one kind are counted together.
const MOST_CAUSES: usize = 3;

/// How much the user wants to read.
#[derive(Clone, Copy)]
pub struct Verbosity<'a> {
    pub shows_all: bool,
    /// Notes of these kinds fail the command, so each is shown.
    pub fail_on: &'a [NoteKind],
}

impl Verbosity<'_> {
    pub const ALL: Self = Self { shows_all: true, fail_on: &[] };
}

pub fn describe_note(note: &Note) -> String {
    let place =
        note.location.as_ref().map(|location| format!("{}: ", printable(&location.to_string())));
    let (kind, message) = (label(note.kind()), printable(&note.message()));
    let mut lines = vec![format!("{}{kind}: {message}", place.unwrap_or_default())];
    if let Some(excerpt) = &note.mistake {
        lines.extend(excerpt.to_string().lines().map(printable));
    }
    lines.extend(statements(&note.java));
    lines.join("\n")
}

fn label(kind: NoteKind) -> String {
    match kind {
        NoteKind::NoValidInput => style("NO VALID INPUT").red().bold().to_string(),
        kind => style(kind.name()).yellow().to_string(),
    }
}

/// For notes that the report will have too.
pub fn print_notes<'a>(notes: impl Iterator<Item = &'a Note>, verbosity: Verbosity<'_>) {
    print_within(MOST_LINES, notes, verbosity);
}

/// For notes that are stored nowhere. Only refusals are counted.
pub fn print_unstored_notes(notes: &[Note], verbosity: Verbosity<'_>) {
    print_within(usize::MAX, notes.iter(), verbosity);
}

fn print_within<'a>(
    most_lines: usize,
    notes: impl Iterator<Item = &'a Note>,
    verbosity: Verbosity<'_>,
) {
    let is_urgent = |note: &&Note| {
        verbosity.shows_all || note.mistake.is_some() || verbosity.fail_on.contains(&note.kind())
    };
    let notes: Vec<_> = notes.collect();
    let is_refusal = |note: &&Note| note.kind() == NoteKind::Refused;
    let others = notes.iter().filter(|note| !is_urgent(note) && !is_refusal(note));
    let are_few = others.map(|note| 1 + note.java.len()).sum::<usize>() <= most_lines;
    let mut by_kind: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for note in notes {
        if is_urgent(&note) || (are_few && !is_refusal(&note)) {
            print(&describe_note(note));
        } else {
            by_kind.entry(note.kind()).or_default().push(note);
        }
    }
    let refusals = by_kind.remove(&NoteKind::Refused);
    if !by_kind.is_empty() {
        print("Notes, by kind and cause; --verbose and `jmlfuzz report` show each:");
    }
    for (kind, alike) in by_kind {
        let causes = by_cause(&alike);
        let (shown, rare) = causes.split_at(causes.len().min(MOST_CAUSES));
        let rest = rare.iter().map(|(_, count)| count).sum();
        let rest = (rest > 0).then(|| (counted(rare.len(), "other cause"), rest));
        for (cause, count) in shown.iter().cloned().chain(rest) {
            print(&fitted(&format!("{count:>5} {}: {}", label(kind), printable(&cause))));
        }
    }
    if let Some(refusals) = refusals {
        let causes =
            by_cause(&refusals).into_iter().map(|(cause, count)| format!("{count} {cause}"));
        let causes = printable(&causes.collect::<Vec<_>>().join(", "));
        let (kind, places) = (label(NoteKind::Refused), counted(refusals.len(), "place"));
        print(&fitted(&format!(
            "{kind}: {places} where no Javadoc announces the exception: {causes}"
        )));
    }
}

/// The commonest cause comes first.
fn by_cause(notes: &[&Note]) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::new();
    for note in notes {
        *counts.entry(note.cause_in_short()).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}
