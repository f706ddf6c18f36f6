//! Finishes a draft: leaves out what cannot be built or is not needed, and numbers the rest.

use super::depths::{Depths, complete};
use super::draft::Draft;
use super::obstacles::obstacle;
use crate::input::{Callable, Pool};
use crate::java::MethodId;
use crate::note::plan::Obstacle;
use std::collections::{BTreeMap, BTreeSet};

pub struct Settled {
    /// Each with its identity, whose hash is its signature. The subjects come first.
    pub callables: Vec<(String, Callable)>,
    pub subjects: usize,
    pub static_helpers: Vec<usize>,
    pub pools: Vec<Pool>,
    pub is_chained: bool,
    pub obstacles: Vec<(MethodId, Obstacle)>,
}

pub fn settle(mut draft: Draft<'_>) -> Settled {
    let depths = complete(&mut draft);
    let (subjects, stuck): (Vec<usize>, Vec<usize>) =
        draft.subjects.iter().partition(|&&entry| depths.entries[entry].is_some());
    let explained =
        |entry: usize| (draft.entries[entry].callable.method, obstacle(&draft, entry, &depths));
    let obstacles = stuck.into_iter().map(explained).collect();

    let kept = needed(&draft, &subjects, &depths);
    let indices: BTreeMap<_, _> = kept.iter().copied().zip(0..).collect();
    let index_of = |entry: &usize| indices.get(entry).copied();
    let pool = |pool: usize| {
        let mut producers = draft.schemas.wanted[pool].producers.clone();
        producers.sort_by_key(|&producer| {
            (depths.entries[producer], draft.entries[producer].callable.operands.len(), producer)
        });
        producers.dedup();
        Pool {
            givers: (0..kept.len()).filter(|&index| draft.gives(kept[index], pool)).collect(),
            producers: producers.iter().filter_map(index_of).collect(),
            holder: None,
        }
    };
    let entries = kept.iter().map(|&entry| &draft.entries[entry]);
    let mut settled = Settled {
        callables: entries.map(|entry| (entry.identity.clone(), entry.callable.clone())).collect(),
        subjects: subjects.len(),
        static_helpers: draft.static_helpers.iter().filter_map(index_of).collect(),
        pools: (0..draft.schemas.wanted.len()).map(pool).collect(),
        is_chained: draft.is_for_class || kept.len() > 1,
        obstacles,
    };
    add_holders(&mut draft, &mut settled);
    settled
}

/// The subjects, and then all entries that serve them.
fn needed(draft: &Draft<'_>, subjects: &[usize], depths: &Depths) -> Vec<usize> {
    let (mut kept, mut seen) =
        (subjects.to_vec(), subjects.iter().copied().collect::<BTreeSet<_>>());
    let mut more = [&draft.static_helpers[..], &draft.views].concat();
    for next in 0.. {
        kept.extend(
            more.drain(..).filter(|&entry| depths.entries[entry].is_some() && seen.insert(entry)),
        );
        let Some(&entry) = kept.get(next) else { break };
        for operand in &draft.entries[entry].callable.operands {
            operand.visit(&mut |schema| {
                let wanted = schema.pool.map(|pool| &draft.schemas.wanted[pool]);
                more.extend(
                    wanted.iter().flat_map(|wanted| wanted.producers.iter().chain(&wanted.helpers)),
                );
            });
        }
    }
    kept
}

/// Adds a holder for each type of array or collection that an input can have two of.
fn add_holders(draft: &mut Draft<'_>, settled: &mut Settled) {
    let mut users: BTreeMap<usize, Vec<MethodId>> = BTreeMap::new();
    for (_, callable) in &settled.callables {
        for operand in &callable.operands {
            operand.visit(&mut |schema| {
                let occurrences =
                    if settled.is_chained || !std::ptr::eq(schema, operand) { 2 } else { 1 };
                if let Some(pool) = schema.pool.filter(|_| schema.is_mutable()) {
                    users.entry(pool).or_default().extend([callable.method].repeat(occurrences));
                }
            });
        }
    }
    let (program, contracts) = (draft.scope.catalogue.program, draft.scope.catalogue.contracts);
    for (pool, users) in users.into_iter().filter(|(_, users)| users.len() > 1) {
        let ty = draft.schemas.wanted[pool].ty.clone();
        let Some(schema) = draft.schemas.named_schema(&ty) else { continue };
        // A failure after a call of a doubted method is unconfirmed, and a holder must not count as
        // such a call.
        let sure = users.iter().find(|&&user| !contracts.is_doubted(program, user));
        let holder = Callable::holder(*sure.unwrap_or(&users[0]), schema);
        settled.pools[pool].holder = Some(settled.callables.len());
        settled.pools[pool].givers.push(settled.callables.len());
        settled.callables.push((ty.text(), holder));
    }
}
