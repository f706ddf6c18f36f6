//! Tells at the end of a run what was never exercised, so that "0 findings" is not taken for more
//! than it is: targets without a valid call, clauses without a verdict, relations without a pair.

mod changes;
mod relations;
mod silences;
mod targets;

use super::schedule::Slot;
use super::solving::Solving;
use crate::campaign::Results;
use crate::java::Location;
use crate::note::gap::Unexercised;
use crate::note::{GapNote, Note};
use crate::project::Project;
use crate::worker::Calls;

/// Adds the targets, the relations and the notes on both. The results must have their conjunct counts.
pub fn complete(
    results: &mut Results,
    project: &Project,
    slots: &[Slot<'_>],
    calls: &[Calls],
    solving: &Solving,
) {
    let Results { targets, relations, notes, conjunct_counts, coverage, .. } = results;
    *targets = targets::assess(project, slots, calls, solving, notes);
    // Two versions are compared with each other, and not with their contracts.
    if let Some(versions) = &project.versions {
        notes.extend(changes::notes(project, versions, coverage, calls));
        return;
    }
    let has_target = |file: &str| {
        project.targets.all.iter().any(|it| project.program.location_of(it.method).file == file)
    };
    let is_in_tests = |note: &Note| {
        note.location.as_ref().is_some_and(|at| project.is_in_tests(at) && !has_target(&at.file))
    };
    let silences = silences::notes(project, targets, slots, conjunct_counts);
    notes.extend(silences.into_iter().filter(|note| !is_in_tests(note)));
    *relations = relations::assess(project, conjunct_counts, notes);
}

fn unexercised(why: Unexercised, quote: String, location: Location) -> Note {
    Note::new(GapNote::Unexercised { why, quote }, Some(location))
}
