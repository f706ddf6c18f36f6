//! The notes on clauses that are checked, and yet have said nothing in a whole run.

use super::unexercised;
use crate::campaign::engine::jvm::schedule::Slot;
use crate::campaign::{TargetResult, TargetStatus};
use crate::contract::{self, Silence};
use crate::java::MethodId;
use crate::note::Note;
use crate::note::gap::Unexercised;
use crate::project::Project;
use crate::worker::ConjunctCounts;
use std::collections::HashSet;

/// `results` has one entry for each of the project's targets, in their order.
pub fn notes(
    project: &Project,
    results: &[TargetResult],
    slots: &[Slot<'_>],
    counts: &[ConjunctCounts],
) -> Vec<Note> {
    let (program, contracts, targets) = (&project.program, &project.contracts, &project.targets);
    let unreached = unreached_contracts(project, slots);
    let (mut fuzzed, mut untested) =
        (HashSet::new(), unreached.iter().copied().collect::<HashSet<_>>());
    for (target, result) in targets.all.iter().zip(results) {
        if result.status == TargetStatus::Fuzzed {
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
    let never_reached = |&id: &MethodId| {
        unexercised(Unexercised::NeverReached, program.display_name(id), program.location_of(id))
    };
    let mut notes: Vec<_> = unreached.iter().map(never_reached).collect();
    let sampled = contract::sampling_notes(contracts, program).into_iter();
    notes.extend(sampled.filter(|(id, _)| counts[*id].cut > 0).map(|(_, note)| note));
    for claim in contract::claims(contracts, program).into_iter().filter(is_news) {
        if claim
            .counted
            .iter()
            .all(|&conjunct_id| counts[conjunct_id].judged + counts[conjunct_id].cut == 0)
        {
            notes.push(unexercised(Unexercised::NoVerdict, claim.text, claim.location));
        }
    }
    for (trigger, is_range) in contract::triggers(contracts, program).filter(|(it, _)| is_news(it))
    {
        if trigger.counted.iter().all(|&conjunct_id| {
            counts[conjunct_id].entered == 0 && counts[conjunct_id].rejected > 0
        }) {
            let why = if is_range { Unexercised::EmptyRange } else { Unexercised::FalseAntecedent };
            notes.push(unexercised(why, trigger.text, trigger.location));
        }
    }
    notes
}

/// The private and abstract methods whose contracts no input reached. Targets are left out, since
/// their status says the same. In a narrowed run or a shard, an unreached contract is no news.
fn unreached_contracts(project: &Project, slots: &[Slot<'_>]) -> Vec<MethodId> {
    let targets = &project.targets;
    let reached: HashSet<_> =
        slots.iter().flat_map(|slot| slot.idle[0].feedback().counters_seen()).collect();
    let is_target = |id| targets.all.binary_search_by_key(&id, |target| target.method).is_ok();
    let unreached = project.checking.case_counters.iter().filter(|(id, counters)| {
        !targets.is_narrowed
            && targets.of_other_shards.is_empty()
            && !is_target(*id)
            && !counters.clone().any(|counter| reached.contains(&(counter as usize)))
    });
    unreached.map(|&(id, _)| id).collect()
}
