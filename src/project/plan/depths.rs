//! Finds out which callables of a draft can be given all their operands.

use super::draft::Draft;
use super::schemas::Role;
use super::stubs;
use super::supply::{supply, supply_from_afar, supply_further};
use crate::input::{Kind, Schema};
use std::collections::BTreeSet;

/// For each entry and each pool, how deeply calls must be nested to get it. None if no calls can.
pub struct Depths {
    pub entries: Vec<Option<usize>>,
    pub pools: Vec<Option<usize>>,
}

/// Supplies each pool, and then the pools that the new entries want. Real objects come first: a pool
/// gets a stub only when nothing else is left to try.
pub fn complete(draft: &mut Draft<'_>) -> Depths {
    let (mut supplied, mut furthered) = (0, 0);
    let (mut widened, mut stubbed) = (BTreeSet::new(), BTreeSet::new());
    loop {
        while supplied < draft.schemas.wanted.len() {
            supply(draft, supplied);
            supplied += 1;
        }
        let depths = depths(draft);
        let mut starved = BTreeSet::new();
        for operand in draft.entries.iter().flat_map(|entry| &entry.callable.operands) {
            starved.extend(pools_of_calls(operand).filter(|&pool| depths.pools[pool].is_none()));
        }
        // Constants alone seldom reach all of a class's code.
        let has_only_constants = |&pool: &usize| {
            let wanted = &draft.schemas.wanted[pool];
            wanted.producers.is_empty()
                && draft.scope.catalogue.program.class_of(&wanted.ty).is_some()
        };
        let poor = starved.iter().copied().chain((0..supplied).filter(has_only_constants));
        let poor: Vec<_> = poor.filter(|&pool| widened.insert(pool)).collect();
        if !poor.is_empty() {
            for pool in poor {
                supply_from_afar(draft, pool);
            }
        } else if furthered < supplied {
            (std::mem::replace(&mut furthered, supplied)..supplied)
                .for_each(|pool| supply_further(draft, pool));
        } else if !add_stubs(draft, &starved, &mut stubbed) && !drop_answers(draft, &depths) {
            return depths;
        }
    }
}

/// Tells whether any pool was left to try. Those without producers go first, since their stubs may
/// let the real producers of the others be called.
fn add_stubs(
    draft: &mut Draft<'_>,
    starved: &BTreeSet<usize>,
    stubbed: &mut BTreeSet<usize>,
) -> bool {
    let wanted = &draft.schemas.wanted;
    let is_open = |&pool: &usize| matches!(wanted[pool].role, Role::Any | Role::Receiver(_));
    let left: Vec<_> = starved.difference(stubbed).copied().filter(is_open).collect();
    let rank = |&pool: &usize| (wanted[pool].producers.is_empty(), wanted[pool].level);
    let highest = left.iter().map(rank).max();
    let next: Vec<_> = left.into_iter().filter(|pool| Some(rank(pool)) == highest).collect();
    stubbed.extend(&next);
    for &pool in &next {
        stubs::supply(draft, pool);
    }
    !next.is_empty()
}

/// Lets stubs do without the answers that cannot be had. Tells whether that has changed any.
fn drop_answers(draft: &mut Draft<'_>, depths: &Depths) -> bool {
    let is_lacking =
        |schema: &Schema| pools_of_calls(schema).any(|pool| depths.pools[pool].is_none());
    // The deepest goes first, since its stub may be an answer of the others.
    let stuck = (0..depths.entries.len()).rev().filter(|&entry| depths.entries[entry].is_none());
    { stuck }.any(|entry| {
        draft.entries[entry].callable.stub.is_some()
            && stubs::drop_answers(draft, entry, is_lacking)
    })
}

/// Null and empty collections end a recursive type. But a callable that could be given nothing else
/// would be tested in name only, so it is left out, which may starve other pools in turn.
fn depths(draft: &Draft<'_>) -> Depths {
    let mut is_out = vec![false; draft.entries.len()];
    loop {
        let depths = least_depths(draft, &is_out);
        let is_hollow = |entry: usize| {
            let operands = draft.entries[entry].callable.operands.iter();
            depths.entries[entry].is_some()
                && operands.flat_map(pools_of_calls).any(|pool| depths.pools[pool].is_none())
        };
        let hollow: Vec<_> = (0..is_out.len()).filter(|&entry| is_hollow(entry)).collect();
        if hollow.is_empty() {
            return depths;
        }
        for entry in hollow {
            is_out[entry] = true;
        }
    }
}

fn least_depths(draft: &Draft<'_>, is_out: &[bool]) -> Depths {
    let mut depths = Depths {
        entries: vec![None; draft.entries.len()],
        pools: vec![None; draft.schemas.wanted.len()],
    };
    for depth in 0.. {
        let is_ready = |&entry: &usize| {
            let operands = &draft.entries[entry].callable.operands;
            !is_out[entry]
                && depths.entries[entry].is_none()
                && operands.iter().all(|operand| has_simplest(operand, &depths.pools))
        };
        let ready: Vec<_> = (0..draft.entries.len()).filter(is_ready).collect();
        if ready.is_empty() {
            break;
        }
        for entry in ready {
            depths.entries[entry] = Some(depth);
        }
        for (wanted, known) in draft.schemas.wanted.iter().zip(&mut depths.pools) {
            *known = wanted.producers.iter().filter_map(|&producer| depths.entries[producer]).min();
        }
    }
    depths
}

/// The pools in a schema that only calls can fill.
pub fn pools_of_calls(operand: &Schema) -> impl Iterator<Item = usize> + use<> {
    let mut pools = Vec::new();
    operand.visit(&mut |schema| pools.extend(schema.pool.filter(|_| schema.needs_call())));
    pools.into_iter()
}

/// Whether a schema's simplest value can be had, given the pools that can be filled so far.
fn has_simplest(schema: &Schema, pools: &[Option<usize>]) -> bool {
    let Kind::Object(recipes) = &schema.kind else { return true };
    match recipes.first() {
        Some(recipe) => recipe.parts.iter().all(|part| has_simplest(part, pools)),
        None => schema.nullable || schema.pool.is_some_and(|pool| pools[pool].is_some()),
    }
}
