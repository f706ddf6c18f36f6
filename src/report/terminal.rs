//! Findings, notes and the closing line, as the terminal shows them.

use super::columns::side_by_side;
use super::explanation::describe_explanation;
use super::notes::{Verbosity, print_notes, print_unstored_notes};
use super::overview::{print_overview, print_unseen};
use super::text::{amount, counted, print, printable, share, valued};
use crate::campaign::{Rerun, Results, TargetStatus};
use crate::explain::Explanation;
use crate::finding::{Finding, FindingCause};
use crate::junit::{Fate, Suite, Test, Version, Written};
use crate::note::Note;
use console::style;
use std::path::Path;

/// A longer Java statement is cut short on the screen; `summary.json` has all of it.
const LONGEST_STATEMENT: usize = 2000;

/// Findings that share an input are shown together, with that input once.
pub fn describe_findings(group: &[&Finding], output: &Path) -> String {
    let mut lines = Vec::new();
    for finding in group {
        let location = style(printable(&finding.location.to_string())).bold();
        lines.push(format!(
            "{location}: {}",
            style(printable(&finding.cause.to_string())).red().bold()
        ));
        if let (Some(number), Some(text)) = (finding.location.line, &finding.source_line) {
            lines.push(format!("    {} {}", style(format!("{number} |")).dim(), printable(text)));
        }
        for (index, (expression, value)) in finding.values.iter().enumerate() {
            let lead = style(if index == 0 { "where" } else { "     " }).dim();
            lines.push(format!("    {lead} {}", printable(&valued(expression, value))));
        }
        for remark in &finding.remarks {
            lines.push(format!("    {}", style(printable(&remark.to_string())).yellow()));
        }
    }
    match group.iter().find_map(|finding| Some((finding.sides.as_ref()?, &finding.cause))) {
        Some((sides, FindingCause::Difference(_))) => {
            lines.extend(side_by_side(sides, ["old", "new"]));
        }
        Some((sides, _)) => lines.extend(side_by_side(sides, ["one call", "the other"])),
        None => lines.extend(statements(&group[0].java)),
    }
    let ids: Vec<_> = group.iter().map(|finding| finding.id.as_str()).collect();
    let file = group[0].input.as_ref().map(|input| output.join(input));
    let place = file.map(|file| format!(", saved as {}", file.display()));
    let state = if group.iter().all(|it| it.accepted.is_some()) { "accepted " } else { "" };
    let saved = format!("{state}finding {}{}", ids.join(", "), place.unwrap_or_default());
    lines.push(format!("    {}\n", style(printable(&saved)).dim()));
    lines.join("\n")
}

pub(super) fn statements(java: &[String]) -> impl Iterator<Item = String> {
    java.iter().map(|statement| {
        let safe = printable(statement);
        format!("    {}", style(console::truncate_str(&safe, LONGEST_STATEMENT, " ...")).cyan())
    })
}

/// Prints the notes that were not known before the run, and the totals.
pub fn print_results(results: &Results, known_before: &[Note], verbosity: Verbosity<'_>) {
    let known: std::collections::BTreeSet<_> = known_before.iter().collect();
    print_notes(results.notes.iter().filter(|note| !known.contains(note)), verbosity);
    print_unseen(&results.unseen, verbosity.shows_all);
    print_overview(&results.findings, verbosity.shows_all);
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
    let whose = if results.branches_of_targets.is_some() { " of the targets" } else { "" };
    parts.push(format!("{}/{} branches{whose}", branches.covered, branches.total()));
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
    if let Some(versions) = &results.versions {
        parts.push(format!("{} affected by changes", counted(versions.affected.len(), "method")));
    }
    parts.extend((!results.fixed.is_empty()).then(|| format!("{} fixed", results.fixed.len())));
    parts.extend(totals(&results.notes, &results.findings, &results.accepted));
    print(&format!("{} in {:.1} s", parts.join(", "), progress.searched.as_secs_f64()));
    if results.targets.is_empty() {
        print("Nothing was fuzzed: no method has changed.");
    } else if count(TargetStatus::Fuzzed) == 0 {
        print(
            &style("Nothing was tested: no target ran on a valid input.").red().bold().to_string(),
        );
    }
    if let Some(mutants) = &results.mutants {
        super::mutants::print_mutants(mutants, verbosity.shows_all);
    }
}

fn totals(
    notes: &[Note],
    findings: &[Finding],
    accepted: &[Finding],
) -> impl Iterator<Item = String> {
    let accepted = (!accepted.is_empty()).then(|| format!("{} accepted", accepted.len()));
    let found = style(counted(findings.len(), "finding")).bold();
    let found = if findings.is_empty() { found } else { found.red() };
    (!notes.is_empty())
        .then(|| counted(notes.len(), "note"))
        .into_iter()
        .chain(accepted)
        .chain([found.to_string()])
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
pub fn print_rerun(rerun: &Rerun<'_>, unfit: usize, verbosity: Verbosity<'_>) {
    print_unstored_notes(&rerun.notes, verbosity);
    print_overview(&rerun.findings, verbosity.shows_all);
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

pub fn print_export(
    rerun: &Rerun<'_>,
    unfit: usize,
    suites: &[Suite],
    (notes, verbosity): (&[Note], Verbosity<'_>),
) {
    print_unstored_notes(notes, verbosity);
    print_overview(&rerun.findings, verbosity.shows_all);
    let tests = tests_by_fate(suites.iter().flat_map(|suite| &suite.tests));
    print_totals(rerun, unfit, notes, Some(tests));
}

fn tests_by_fate<'a>(tests: impl Iterator<Item = &'a Test>) -> String {
    let word = |test: &Test| match test.fate {
        Fate::Passes => "passing",
        Fate::Fails | Fate::Hangs => "failing",
        Fate::Accepted | Fate::Exits | Fate::Unseen | Fate::Strays(_) => "disabled",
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
    parts.extend(totals(notes, &rerun.findings, &rerun.accepted).chain(tests));
    print(&parts.join(", "));
    if rerun.valid.is_empty() {
        print(&style("Nothing was tested: no input is valid.").red().bold().to_string());
    }
}
