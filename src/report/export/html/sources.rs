//! The source files, line by line with their coverage.

use super::MOST_ROWS;
use crate::report::details::{Details, File, Finding};
use crate::report::export::lines::{Merged, merge};
use crate::worker::{Counters, LineCoverage};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// This many lines make about 3 MB of the page. Further files are listed with their figures only.
const MOST_LINES: usize = 25_000;

#[derive(Serialize)]
pub struct Sources<'a> {
    /// Files with findings come first, and then those with most branches missed.
    files: Vec<Shown<'a>>,
    /// How many files there was no room to list.
    left_out: usize,
    lines: usize,
}

#[derive(Serialize)]
struct Shown<'a> {
    path: &'a str,
    counters: Counters,
    findings: usize,
    has_text: bool,
    has_classes: bool,
    unmeasured: Vec<&'a str>,
    /// Empty if there is no text, or no room for it.
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    text: &'a str,
    state: Option<State>,
    /// The covered branches and all branches of the line, if it has any.
    branches: Option<(u32, u64)>,
    findings: Vec<&'a Finding>,
    /// What was done about its missed branches.
    tried: BTreeSet<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum State {
    Covered,
    Partly,
    Missed,
}

impl<'a> Sources<'a> {
    pub fn of(details: &'a Details) -> Self {
        let mut findings: HashMap<&str, Vec<&Finding>> = HashMap::new();
        for finding in &details.findings {
            findings.entry(&finding.place.file).or_default().push(finding);
        }
        let own = |file: &File| findings.get(file.path.as_str()).map_or(&[][..], Vec::as_slice);
        let mut files: Vec<_> =
            details.files.iter().map(|file| (file, merge(file.classes.iter()))).collect();
        files.sort_by_key(|(file, merged)| {
            (own(file).is_empty(), Reverse(merged.counters.branches.missed))
        });
        files.truncate(MOST_ROWS);
        let mut room = MOST_LINES;
        let shown =
            files.iter().map(|(file, merged)| Shown::of(file, merged, own(file), &mut room));
        let files: Vec<_> = shown.collect();
        Self { left_out: details.files.len() - files.len(), files, lines: MOST_LINES - room }
    }

    /// For each file whose text is shown, its number on the page and that of its last line.
    pub fn anchors(&self) -> BTreeMap<&'a str, (usize, usize)> {
        let shown = self.files.iter().enumerate().filter(|(_, file)| !file.lines.is_empty());
        shown.map(|(index, file)| (file.path, (index, file.lines.len()))).collect()
    }
}

impl<'a> Shown<'a> {
    fn of(file: &'a File, merged: &Merged, findings: &[&'a Finding], room: &mut usize) -> Self {
        let text = file.text.as_deref().filter(|text| text.lines().count() <= *room);
        let line = |(text, number)| {
            let coverage = merged.lines.get(&number);
            let branches = coverage.map(|line| (line.branches.covered, line.branches.total()));
            Line {
                text,
                state: coverage.map(State::of),
                branches: branches.filter(|&(_, total)| total > 0),
                findings: findings
                    .iter()
                    .copied()
                    .filter(|finding| finding.place.line == Some(number))
                    .collect(),
                tried: file
                    .classes
                    .iter()
                    .filter_map(|class| class.tried.get(&number))
                    .flatten()
                    .map(ToString::to_string)
                    .collect(),
            }
        };
        let lines: Vec<_> = text.unwrap_or_default().lines().zip(1..).map(line).collect();
        *room -= lines.len();
        let unmeasured = file.classes.iter().filter(|class| !class.is_measured);
        Self {
            path: &file.path,
            counters: merged.counters,
            findings: findings.len(),
            has_text: file.text.is_some(),
            has_classes: !file.classes.is_empty(),
            unmeasured: unmeasured.map(|class| class.name.as_str()).collect(),
            lines,
        }
    }
}

impl State {
    fn of(&LineCoverage { instructions, branches }: &LineCoverage) -> Self {
        match <[u32; 2]>::from(instructions + branches) {
            [0, _] => Self::Covered,
            [_, 0] => Self::Missed,
            [_, _] => Self::Partly,
        }
    }
}
