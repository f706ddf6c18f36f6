//! The source files, line by line with their coverage.

use super::MOST_ROWS;
use crate::campaign::{MutationScore, Survivor};
use crate::report::details::{Details, File, Finding};
use crate::report::export::lines::{Merged, merge};
use crate::report::mutants::describe_counts;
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
    /// The counts of all mutants, after `mutate`.
    mutants: Option<String>,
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
    /// The counts of the mutants of each method that starts here.
    scores: Vec<String>,
    survivors: Vec<&'a Survivor>,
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
        let mut files: Vec<_> = shown.collect();
        if let Some(mutants) = &details.mutants {
            for file in &mut files {
                file.add_mutants(mutants);
            }
        }
        let mutants = details.mutants.as_ref().map(|it| describe_counts(&it.counts));
        Self {
            left_out: details.files.len() - files.len(),
            files,
            lines: MOST_LINES - room,
            mutants,
        }
    }

    /// For each file whose text is shown, its number on the page and that of its last line.
    pub fn anchors(&self) -> BTreeMap<&'a str, (usize, usize)> {
        let shown = self.files.iter().enumerate().filter(|(_, file)| !file.lines.is_empty());
        shown.map(|(index, file)| (file.path, (index, file.lines.len()))).collect()
    }
}

impl<'a> Shown<'a> {
    fn add_mutants(&mut self, mutants: &'a MutationScore) {
        let index =
            |file: &str, line: Option<usize>| line.filter(|_| file == self.path)?.checked_sub(1);
        for method in &mutants.methods {
            if let Some(line) =
                index(&method.place.file, method.place.line).and_then(|it| self.lines.get_mut(it))
            {
                line.scores.push(describe_counts(&method.counts));
            }
        }
        for survivor in &mutants.survivors {
            if let Some(line) = index(&survivor.place.file, survivor.place.line)
                .and_then(|it| self.lines.get_mut(it))
            {
                line.survivors.push(survivor);
            }
        }
    }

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
                scores: Vec::new(),
                survivors: Vec::new(),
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
