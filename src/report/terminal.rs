//! Findings, notes and the closing line, as the terminal shows them.

use super::columns::side_by_side;
use super::explanation::describe_explanation;
use super::text::{amount, counted, print, printable, share, valued};
use crate::campaign::{Rerun, Results, TargetStatus};
use crate::explain::Explanation;
use crate::finding::Finding;
use crate::junit::{Fate, Suite, Test, Version, Written};
use crate::note::{Note, NoteKind};
use console::style;
use std::path::Path;

/// A longer Java statement is cut short on the screen; `summary.json` has all of it.
const LONGEST_STATEMENT: usize = 2000;

/// Notes that only differ in what they quote are folded after this many.
const MOST_ALIKE_NOTES: usize = 3;

/// Findings that share an input are shown together, with that input once.
pub fn describe_findings(findings: &[Finding], output: &Path) -> String {
    let mut sorted: Vec<_> = findings.iter().collect();
    sorted.sort_by_key(|finding| (&finding.java, &finding.location));
    let mut lines = Vec::new();
    for group in sorted.chunk_by(|a, b| a.java == b.java) {
        for finding in group {
            let location = style(printable(&finding.location.to_string())).bold();
            lines.push(format!(
                "{location}: {}",
                style(printable(&finding.cause.to_string())).red().bold()
            ));
            if let (Some(number), Some(text)) = (finding.location.line, &finding.source_line) {
                lines.push(format!(
                    "    {} {}",
                    style(format!("{number} |")).dim(),
                    printable(text)
                ));
            }
            for (index, (expression, value)) in finding.values.iter().enumerate() {
                let lead = style(if index == 0 { "where" } else { "     " }).dim();
                lines.push(format!("    {lead} {}", printable(&valued(expression, value))));
            }
        }
        match group.iter().find_map(|finding| finding.sides.as_ref()) {
            Some(sides) => lines.extend(side_by_side(sides)),
            None => lines.extend(statements(&group[0].java)),
        }
        let ids: Vec<_> = group.iter().map(|finding| finding.id.as_str()).collect();
        let file = group[0].input.as_ref().map(|input| output.join(input));
        let place = file.map(|file| format!(", saved as {}", file.display()));
        let saved = format!("finding {}{}", ids.join(", "), place.unwrap_or_default());
        lines.push(format!("    {}\n", style(printable(&saved)).dim()));
    }
    lines.join("\n")
}

fn statements(java: &[String]) -> impl Iterator<Item = String> {
    java.iter().map(|statement| {
        let safe = printable(statement);
        format!("    {}", style(console::truncate_str(&safe, LONGEST_STATEMENT, " ...")).cyan())
    })
}

pub fn describe_note(note: &Note) -> String {
    let kind = match note.kind() {
        NoteKind::NoValidInput => style("NO VALID INPUT").red().bold(),
        kind => style(kind.name()).yellow(),
    };
    let place =
        note.location.as_ref().map(|location| format!("{}: ", printable(&location.to_string())));
    let mut lines =
        vec![format!("{}{kind}: {}", place.unwrap_or_default(), printable(&note.message()))];
    if let Some(excerpt) = &note.mistake {
        lines.extend(excerpt.to_string().lines().map(printable));
    }
    lines.extend(statements(&note.java));
    lines.join("\n")
}

/// With `folded`, only the first few `unchecked` notes with one heading are shown, and the rest counted.
pub fn print_notes<'a>(notes: impl Iterator<Item = &'a Note>, folded: bool) {
    let mut counts: Vec<(String, usize)> = Vec::new();
    for note in notes {
        if folded && note.kind() == NoteKind::Unchecked && note.mistake.is_none() {
            let heading = note.heading();
            let index =
                counts.iter().position(|(known, _)| *known == heading).unwrap_or(counts.len());
            counts.resize(counts.len().max(index + 1), (heading, 0));
            counts[index].1 += 1;
            if counts[index].1 > MOST_ALIKE_NOTES {
                continue;
            }
        }
        print(&describe_note(note));
    }
    for (heading, count) in counts.into_iter().filter(|&(_, count)| count > MOST_ALIKE_NOTES) {
        let (kind, more) = (style("unchecked").yellow(), count - MOST_ALIKE_NOTES);
        print(&format!("{kind}: {more} more in summary.json: {}", printable(&heading)));
    }
}

/// Prints the notes that were not known before the run, and the totals.
pub fn print_results(results: &Results, known_before: &[Note]) {
    let known: std::collections::BTreeSet<_> = known_before.iter().collect();
    print_notes(results.notes.iter().filter(|note| !known.contains(note)), true);
    let count = |status| results.targets.iter().filter(|target| target.status == status).count();
    let mut parts = vec![counted(count(TargetStatus::Fuzzed), "method")];
    for (status, words) in
        [(TargetStatus::NoValidInput, "without a valid input"), (TargetStatus::Skipped, "skipped")]
    {
        if count(status) > 0 {
            parts.push(style(format!("{} {words}", count(status))).yellow().to_string());
        }
    }
    let (progress, branches) = (&results.progress, results.branches());
    parts.push(format!("{}/{} branches", branches.covered, branches.total()));
    parts.retain(|_| !results.is_of_command);
    parts.push(format!(
        "{} runs ({} valid)",
        amount(progress.runs as f64),
        share(progress.valid_runs, progress.runs)
    ));
    if !results.relations.is_empty() {
        let pairs: u64 = results.relations.iter().map(|relation| relation.pairs).sum();
        parts.push(format!("{} pairs compared", amount(pairs as f64)));
    }
    parts.extend((!results.fixed.is_empty()).then(|| format!("{} fixed", results.fixed.len())));
    parts.extend(totals(&results.notes, &results.findings));
    print(&format!("{} in {:.1} s", parts.join(", "), progress.searched.as_secs_f64()));
    if count(TargetStatus::Fuzzed) == 0 {
        print(
            &style("Nothing was tested: no target ran on a valid input.").red().bold().to_string(),
        );
    }
}

fn totals(notes: &[Note], findings: &[Finding]) -> impl Iterator<Item = String> {
    let found = style(counted(findings.len(), "finding")).bold();
    let found = if findings.is_empty() { found } else { found.red() };
    (!notes.is_empty()).then(|| counted(notes.len(), "note")).into_iter().chain([found.to_string()])
}

pub fn print_explanation(explanation: &Explanation) {
    print(&style(format!("What matters in {}, as sampled:", explanation.id)).bold().to_string());
    for line in describe_explanation(explanation) {
        print(&format!("    {}", printable(&line)));
    }
    print("");
}

pub fn print_calls(java: &[String]) {
    print(&format!("Replaying\n{}\n", statements(java).collect::<Vec<_>>().join("\n")));
}

/// `unfit` is the number of inputs that fit no target, and so were not run.
pub fn print_rerun(rerun: &Rerun<'_>, unfit: usize) {
    print_notes(rerun.notes.iter(), false);
    print_totals(rerun, unfit, &rerun.notes, None);
}

pub fn print_suite(suite: &Suite, written: &Written) {
    let name = |path: &Path| printable(&path.to_string_lossy());
    for path in &written.spared {
        print(&format!("Kept {}, which is not as jmlfuzz wrote it", name(path)));
    }
    let (path, tests) = (name(&written.path), tests_by_fate(suite.tests.iter()));
    print(&match written.kept {
        0 if suite.tests.is_empty() => format!("Removed {path}: all of its tests are now left out"),
        0 => format!("Wrote {path}: {tests}"),
        kept => format!("Wrote {path}: {tests}, beside {} written earlier", counted(kept, "test")),
    });
}

pub fn print_other_junit(root: &Path, version: Version) {
    let (root, number) = (printable(&root.to_string_lossy()), version.number());
    print(&format!(
        "Your tests in {root} use JUnit {number}. If the build has no other, run this again with --junit {number}."
    ));
}

pub fn print_export(rerun: &Rerun<'_>, unfit: usize, suites: &[Suite], notes: &[Note]) {
    print_notes(notes.iter(), false);
    let tests = tests_by_fate(suites.iter().flat_map(|suite| &suite.tests));
    print_totals(rerun, unfit, notes, Some(tests));
}

fn tests_by_fate<'a>(tests: impl Iterator<Item = &'a Test>) -> String {
    let word = |test: &Test| match test.fate {
        Fate::Passes => "passing",
        Fate::Fails | Fate::Hangs => "failing",
        Fate::Exits | Fate::Unseen | Fate::Strays(_) => "disabled",
    };
    let fates: Vec<_> = tests.map(word).collect();
    let count = |word| (fates.iter().filter(|&&fate| fate == word).count(), word);
    let counts =
        ["passing", "failing", "disabled"].map(count).into_iter().filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, word)| format!("{count} {word}")).collect();
    let detail = if fates.is_empty() { String::new() } else { format!(" ({})", counts.join(", ")) };
    counted(fates.len(), "test") + &detail
}

fn print_totals(rerun: &Rerun<'_>, unfit: usize, notes: &[Note], tests: Option<String>) {
    let mut parts = vec![counted(rerun.valid.len(), "valid input")];
    for (count, words) in
        [(rerun.invalid, "outside the preconditions"), (unfit, "fitting no target")]
    {
        parts.extend((count > 0).then(|| style(format!("{count} {words}")).yellow().to_string()));
    }
    parts.extend(totals(notes, &rerun.findings).chain(tests));
    print(&parts.join(", "));
    if rerun.valid.is_empty() {
        print(&style("Nothing was tested: no input is valid.").red().bold().to_string());
    }
}
