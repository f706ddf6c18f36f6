//! How many pairs each clause about two calls (`relates`, `determines`) has judged, and why
//! some have judged none.

use super::unexercised;
use crate::campaign::Relation;
use crate::contract::{self, TwoRunClause};
use crate::note::Note;
use crate::note::gap::{Unexercised, Unpaired};
use crate::project::{Project, Unit};
use crate::worker::ConjunctCounts;

/// Leaves out the clauses that the user has excluded, or that another shard has.
pub fn assess(
    project: &Project,
    counts: &[ConjunctCounts],
    notes: &mut Vec<Note>,
) -> Vec<Relation> {
    let (targets, mut relations) = (&project.targets, Vec::new());
    for clause in contract::checked_two_run_clauses(&project.contracts, &project.program) {
        let is_for_it = |unit: &Unit| {
            unit.table.pairing.as_ref().is_some_and(|it| it.conjunct == clause.first_claim)
        };
        let is_searched = targets.units.iter().any(is_for_it);
        if !is_searched && (targets.is_narrowed || targets.of_other_shards.iter().any(is_for_it)) {
            continue;
        }
        let pairs = counts[clause.first_claim].judged;
        let why = if !is_searched {
            Some(Unexercised::NoPair(Unpaired::NotCalled))
        } else if pairs == 0 {
            Some(Unexercised::NoPair(obstacle(project, &clause, counts)))
        } else {
            targets
                .with_static_inputs
                .contains(&clause.location)
                .then_some(Unexercised::StaticsNotVaried)
        };
        notes.extend(why.map(|why| unexercised(why, clause.text.clone(), clause.location.clone())));
        relations.push(Relation { location: clause.location, clause: clause.text, pairs });
    }
    relations
}

fn obstacle(project: &Project, clause: &TwoRunClause, counts: &[ConjunctCounts]) -> Unpaired {
    let never_held = clause.given.iter().find(|&&conjunct_id| {
        counts[conjunct_id].judged > 0 && counts[conjunct_id].failed == counts[conjunct_id].judged
    });
    match never_held
        .and_then(|&conjunct_id| Some((counts[conjunct_id].judged, project.conjunct(conjunct_id)?)))
    {
        Some((tried, conjunct)) => Unpaired::ConditionNeverHeld { tried, conjunct: conjunct.text },
        None => Unpaired::NoValidPair,
    }
}
