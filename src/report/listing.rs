//! The output of `jmlfuzz list`.

use super::notes::{Verbosity, print_notes};
use super::text::{counted, print, printable};
use crate::contract::backend::checker::readable_copies;
use crate::contract::source::laws::law_method;
use crate::contract::{ClauseStatus, Law, clause_counts, statuses};
use crate::java::Location;
use crate::note::NoteKind;
use crate::project::Project;
use console::{StyledObject, style};
use std::collections::BTreeSet;

pub fn print_listing(project: &Project) {
    let (program, contracts) = (&project.program, &project.contracts);
    // The places whose problems have been shown beside their clauses, and need no note.
    let mut listed = BTreeSet::new();
    let mut headed = BTreeSet::new();
    for target in &project.targets.all {
        for class in
            program.with_supertypes(target.method.class).filter(|&class| headed.insert(class))
        {
            let clauses = statuses(program, contracts.conjuncts_of_class(class));
            if !clauses.is_empty() {
                print_heading(&program.classes[class].name, &program.file_of(class).at_line(None));
                print_clauses(clauses, true, &mut listed);
            }
        }
        print_heading(&target.name, &program.location_of(target.method));
        if let Err(reason) = &target.callable {
            print(&format!(
                "    {} {}",
                style("skipped:").yellow(),
                printable(&reason.to_string())
            ));
        }
        let own = statuses(program, contracts.conjuncts_of(program, target.method));
        let laws = law_method(contracts, program, target.method).map_or(&[][..], Law::of);
        if own.is_empty() && laws.is_empty() {
            let is_checked = project.checking.methods.binary_search(&target.method).is_ok();
            let text = if is_checked {
                "no contract of its own"
            } else {
                "no contract: only exceptions and hangs are looked for"
            };
            print(&format!("    {}", style(text).dim()));
        }
        print_clauses(own, target.callable.is_ok(), &mut listed);
        for law in laws {
            print(&format!("    {}  law  {}", checked(target.callable.is_ok()), law.statement()));
        }
    }
    let is_listed =
        |location: &Option<_>| location.as_ref().is_some_and(|location| listed.contains(location));
    let others = project.notes.iter().filter(|note| {
        note.kind() != NoteKind::Skipped && (note.mistake.is_some() || !is_listed(&note.location))
    });
    print("");
    print_notes(others, Verbosity::ALL);
    let skipped = project.targets.all.iter().filter(|target| target.callable.is_err()).count();
    let (clauses, in_full) = clause_counts(contracts, program);
    print(&format!(
        "{} ({skipped} skipped); {in_full} of the {} in the sources can be checked in full",
        counted(project.targets.all.len(), "target"),
        counted(clauses, "clause"),
    ));
}

/// Prints each file that has checks, with the generated Java in it.
pub fn print_checkers(project: &Project) {
    let stubs = project.stubs.iter().map(|stubs| (&stubs.program, &stubs.contracts));
    for (program, contracts) in std::iter::once((&project.program, &project.contracts)).chain(stubs)
    {
        for (file, java) in readable_copies(contracts, program) {
            let path = printable(&program.files[file].at_line(None).to_string());
            print(&style(format!("// {path}")).bold().to_string());
            java.lines().for_each(|line| print(&printable(&line.replace('\t', "    "))));
        }
    }
}

fn print_heading(name: &str, location: &Location) {
    print(&format!(
        "{}  {}",
        style(printable(name)).bold(),
        style(printable(&location.to_string())).dim()
    ));
}

fn checked(is_callable: bool) -> StyledObject<&'static str> {
    if is_callable { style("checked  ").green() } else { style("if called").yellow() }
}

fn print_clauses(clauses: Vec<ClauseStatus>, is_callable: bool, listed: &mut BTreeSet<Location>) {
    for clause in clauses {
        let status = match (&clause.problem, clause.partly_checked) {
            (None, _) => checked(is_callable),
            (Some(_), true) => style("partly   ").yellow(),
            (Some(_), false) => style("unchecked").yellow(),
        };
        print(&format!(
            "    {status} {:>4}  {}",
            clause.location.line.unwrap_or(0),
            printable(&clause.text)
        ));
        if let Some(problem) = clause.problem {
            print(&format!("{:20}{}", "", style(printable(&problem.to_string())).dim()));
            listed.insert(clause.location);
        }
    }
}
