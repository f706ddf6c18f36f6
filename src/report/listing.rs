//! The output of `jmlfuzz list`.

use super::terminal::print_notes;
use super::text::{counted, print, printable};
use crate::note::NoteKind;
use crate::project::Project;
use console::style;
use std::collections::BTreeSet;

pub fn print_listing(project: &Project) {
    let program = &project.program;
    let mut listed = BTreeSet::new();
    let (mut clauses, mut checked) = (0, 0);
    for target in &project.targets.all {
        let location = style(printable(&program.location_of(target.method).to_string())).dim();
        print(&format!("{}  {location}", style(printable(&target.name)).bold()));
        if let Err(reason) = &target.callable {
            print(&format!("    {} {}", style("skipped:").yellow(), printable(reason)));
        }
        let own = project.contracts.clauses(program, target.method);
        if own.is_empty() {
            print(&format!(
                "    {}",
                style("no contract: only exceptions and hangs are looked for").dim()
            ));
        }
        for clause in own {
            let status = match (&clause.problem, clause.partly_checked) {
                (None, _) if target.callable.is_err() => style("if called").yellow(),
                (None, _) => style("checked  ").green(),
                (Some(_), true) => style("partly   ").yellow(),
                (Some(_), false) => style("unchecked").yellow(),
            };
            print(&format!(
                "    {status} {:>4}  {}",
                clause.location.line.unwrap_or(0),
                printable(&clause.text)
            ));
            clauses += 1;
            checked += usize::from(clause.problem.is_none() && target.callable.is_ok());
            if let Some(problem) = clause.problem {
                print(&format!("{:20}{}", "", style(printable(&problem)).dim()));
                listed.insert(clause.location);
            }
        }
    }
    let is_listed =
        |location: &Option<_>| location.as_ref().is_some_and(|location| listed.contains(location));
    let others = project.notes.iter().filter(|note| {
        note.kind != NoteKind::Skipped && (note.mistake.is_some() || !is_listed(&note.location))
    });
    print("");
    print_notes(others, false);
    let skipped = project.targets.all.iter().filter(|target| target.callable.is_err()).count();
    print(&format!(
        "{} ({skipped} skipped); {checked} of their {} will be checked in full",
        counted(project.targets.all.len(), "target"),
        counted(clauses, "clause"),
    ));
}
