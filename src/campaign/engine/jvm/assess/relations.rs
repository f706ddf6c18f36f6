//! How many pairs each clause about two calls (`relates`, `determines`) has judged, and why
//! some have judged none.

use super::unexercised;
use crate::campaign::Relation;
use crate::contract::{self, TwoRunClause};
use crate::note::Note;
use crate::note::gap::{Unexercised, Unpaired};
use crate::project::{Project, Unit};
use crate::worker::SiteCounts;

/// Leaves out the clauses that the user has excluded, or that another shard has.
pub fn assess(project: &Project, counts: &[SiteCounts], notes: &mut Vec<Note>) -> Vec<Relation> {
    let (targets, mut relations) = (&project.targets, Vec::new());
    for clause in contract::checked_two_run_clauses(&project.contracts, &project.program) {
        let is_for_it = |unit: &Unit| {
            unit.table.pairing.as_ref().is_some_and(|it| it.site == clause.first_claim)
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

fn obstacle(project: &Project, clause: &TwoRunClause, counts: &[SiteCounts]) -> Unpaired {
    let never_held = clause
        .given
        .iter()
        .find(|&&site| counts[site].judged > 0 && counts[site].failed == counts[site].judged);
    match never_held.and_then(|&site| Some((counts[site].judged, project.conjunct(site)?))) {
        Some((tried, site)) => Unpaired::ConditionNeverHeld { tried, conjunct: site.text },
        None => Unpaired::NoValidPair,
    }
}
