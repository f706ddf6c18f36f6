//! The notes on clauses that are checked, and yet have said nothing in a whole run.

use super::results::{NEVER_REACHED, Status, TargetResult};
use crate::contract::Silence;
use crate::java::MethodId;
use crate::note::{Note, NoteKind};
use crate::project::Project;
use crate::worker::SiteCounts;
use std::collections::HashSet;

/// The start of the note on a clause that was never evaluated. Another node may have done that.
pub const NO_VERDICT: &str = "no run got as far as this clause";

/// The results are those of the project's targets, in their order.
pub fn notes(
    project: &Project,
    results: &[TargetResult],
    unreached: &[MethodId],
    counts: &[SiteCounts],
) -> Vec<Note> {
    let (program, contracts, targets) = (&project.program, &project.contracts, &project.targets);
    let (mut fuzzed, mut untested) =
        (HashSet::new(), unreached.iter().copied().collect::<HashSet<_>>());
    for (target, result) in targets.all.iter().zip(results) {
        if result.status == Status::Fuzzed {
            fuzzed.extend(program.lineage(target.method));
        } else {
            untested.insert(target.method);
        }
    }
    let classes: HashSet<_> =
        fuzzed.iter().flat_map(|id| program.with_supertypes(id.class)).collect();
    // A method that was not tested has a note of its own, and what the user has left out needs none.
    let is_whole = !targets.is_narrowed && targets.of_other_shards.is_empty();
    let is_news = |silence: &Silence| match silence.method {
        Some(id) => fuzzed.contains(&id) || (is_whole && !untested.contains(&id)),
        None => is_whole || classes.contains(&silence.class),
    };
    let note = |kind, silence: Silence, message: &str| {
        Note::new(kind, Some(silence.location), format!("{message}: {}", silence.text))
    };
    let never_reached = |&id: &MethodId| {
        let message = format!("{NEVER_REACHED} {}", program.display_name(id));
        Note::new(NoteKind::Unchecked, Some(program.location_of(id)), message)
    };
    let mut notes: Vec<_> = unreached.iter().map(never_reached).collect();
    for claim in contracts.claims(program).into_iter().filter(is_news) {
        if claim.sites.iter().all(|&site| counts[site].judged + counts[site].cut == 0) {
            notes.push(note(NoteKind::Unchecked, claim, NO_VERDICT));
        }
    }
    for (trigger, is_range) in contracts.triggers(program).filter(|(it, _)| is_news(it)) {
        if trigger.sites.iter().all(|&site| counts[site].entered == 0 && counts[site].rejected > 0)
        {
            let message = if is_range {
                "the range of this quantifier was always empty"
            } else {
                "the left side of this `==>` was never true"
            };
            notes.push(note(NoteKind::Vacuous, trigger, message));
        }
    }
    notes
}
