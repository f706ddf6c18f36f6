//! The scores, as Markdown.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::common::dataset::program::Program;
use crate::common::print_header;
use crate::run::{Remark, Summary};

pub struct Mutant<'a> {
    pub program: &'a Program,
    /// The result of the verified program that the mutant was made from.
    pub twin: &'a Summary,
    pub fate: &'a Result<Summary>,
}

impl Mutant<'_> {
    fn is_killed(&self) -> bool {
        self.fate.as_ref().is_ok_and(|summary| summary.kill(self.twin).is_some())
    }
}

pub fn print_verified(runs: &[(&Program, &Result<Summary>)]) {
    println!("\n## Verified programs\n");
    print_header(&["Program", "Covered", "Branches", "Findings", "Notes"]);
    let mut totals = [0; 4];
    let mut remarks = Vec::new();
    for (Program { name, .. }, result) in runs {
        match result {
            Ok(Summary { branches, findings, notes }) => {
                let cells = [branches.covered, branches.total, findings.len(), notes.len()];
                totals.iter_mut().zip(cells).for_each(|(total, cell)| *total += cell);
                print_row(name, cells);
                remarks.extend(findings.iter().map(|finding| describe(name, finding)));
            }
            Err(error) => remarks.push(format!("- {name}: FAILED: {error:#}")),
        }
    }
    print_row("All", totals);
    print_list("Findings", &remarks);
}

pub fn print_mutants(mutants: &[Mutant<'_>]) {
    println!("\n## Mutants\n");
    print_header(&["Program", "Killed", "Mutants", "Not counted"]);
    let killed = |group: &[Mutant<'_>]| group.iter().filter(|mutant| mutant.is_killed()).count();
    for family in mutants.chunk_by(|a, b| a.program.family() == b.program.family()) {
        let (name, excused) = (family[0].program.family(), kinds(&family[0].twin.findings));
        println!("| {name} | {} | {} | {excused} |", killed(family), family.len());
    }
    println!("| All | {} | {} | |", killed(mutants), mutants.len());

    let survivors = mutants.iter().filter(|mutant| !mutant.is_killed()).map(|mutant| {
        let name = &mutant.program.name;
        match mutant.fate {
            Ok(Summary { branches, notes, .. }) => {
                let notes = if notes.is_empty() { "none".to_owned() } else { kinds(notes) };
                format!(
                    "- {name}: {}/{} branches; notes: {notes}",
                    branches.covered, branches.total
                )
            }
            Err(error) => format!("- {name}: FAILED: {error:#}"),
        }
    });
    print_list("Survivors", &survivors.collect::<Vec<_>>());
}

fn print_row(name: &str, cells: [usize; 4]) {
    println!("| {name} | {} |", cells.map(|cell| cell.to_string()).join(" | "));
}

fn print_list(title: &str, items: &[String]) {
    if !items.is_empty() {
        println!("\n{title}:\n\n{}", items.join("\n"));
    }
}

fn describe(program: &str, finding: &Remark) -> String {
    let file = finding.file.as_deref().and_then(|file| file.rsplit('/').next()).unwrap_or_default();
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("- {program}, {file}{line}, `{}`: {}", finding.kind, finding.message)
}

fn kinds(remarks: &[Remark]) -> String {
    let kinds: BTreeSet<_> = remarks.iter().map(|remark| format!("`{}`", remark.kind)).collect();
    Vec::from_iter(kinds).join(", ")
}
