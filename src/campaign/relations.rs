//! How many pairs each two-run clause has judged, and why some have judged none.

use crate::contract::TwoRunClause;
use crate::java::Location;
use crate::note::{Note, NoteKind};
use crate::project::{Project, Unit};
use crate::worker::SiteCounts;

/// The start of the note on a clause without pairs. Another node may have had some.
pub const NO_PAIR: &str = "no pair of calls was compared";

pub struct Relation {
    pub location: Location,
    pub clause: String,
    /// Those whose calls were valid, met its condition and returned. Two calls that are the same
    /// only count where nothing may differ.
    pub pairs: u64,
}

/// A clause that the user has left out, or that another shard has, is none of this run's.
pub fn assess(project: &Project, counts: &[SiteCounts], notes: &mut Vec<Note>) -> Vec<Relation> {
    let (targets, mut relations) = (&project.targets, Vec::new());
    for clause in project.contracts.checked_two_run_clauses(&project.program) {
        let is_for_it =
            |unit: &Unit| unit.table.pairing.as_ref().is_some_and(|it| it.site == clause.site);
        let is_searched = targets.units.iter().any(is_for_it);
        if !is_searched && (targets.is_narrowed || targets.of_other_shards.iter().any(is_for_it)) {
            continue;
        }
        let mut note = |message: &str| {
            let message = format!("{message}: {}", clause.text);
            notes.push(Note::new(NoteKind::Unchecked, Some(clause.location.clone()), message));
        };
        let pairs = counts[clause.site].judged;
        if !is_searched {
            note(&format!("{NO_PAIR}, since jmlfuzz does not call its method itself"));
        } else if pairs == 0 {
            note(&format!("{NO_PAIR}, since {}", obstacle(project, &clause, counts)));
        } else if targets.with_static_inputs.contains(&clause.location) {
            note("static fields are the same for both calls, so what they may leak is not checked");
        }
        relations.push(Relation { location: clause.location, clause: clause.text, pairs });
    }
    relations
}

fn obstacle(project: &Project, clause: &TwoRunClause, counts: &[SiteCounts]) -> String {
    let never_held = clause
        .given
        .iter()
        .find(|&&site| counts[site].judged > 0 && counts[site].failed == counts[site].judged);
    match never_held.and_then(|&site| Some((counts[site].judged, project.site(site)?))) {
        Some((tried, site)) => format!("none of {tried} that differ met `{}`", site.text),
        None => "no two calls that differ were both valid for it and returned".to_owned(),
    }
}
