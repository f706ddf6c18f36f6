//! Finds out which callables of a draft can be given all their operands.

use super::draft::Draft;
use super::supply::{supply, supply_from_afar};
use crate::input::{Kind, Schema};
use std::collections::BTreeSet;

/// For each entry and each pool, how deeply calls must be nested to get it. None if no calls can.
pub struct Depths {
    pub entries: Vec<Option<usize>>,
    pub pools: Vec<Option<usize>>,
}

/// Supplies each pool, and then the pools that the new entries want.
pub fn complete(draft: &mut Draft<'_>) -> Depths {
    let (mut supplied, mut widened) = (0, BTreeSet::new());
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
        starved
            .retain(|&pool| draft.schemas.wanted[pool].barred.is_empty() && widened.insert(pool));
        if starved.is_empty() {
            return depths;
        }
        for pool in starved {
            supply_from_afar(draft, pool);
        }
    }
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
