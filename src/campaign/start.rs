//! The inputs that each unit starts from.

use super::Settings;
use super::schedule::Slot;
use crate::hash::stable_hash;
use crate::input::Input;
use crate::project::{Targets, Unit};
use crate::search::Search;
use crate::store::Store;
use anyhow::Result;
use std::collections::HashMap;

pub fn first_slots<'a>(
    targets: &'a Targets,
    settings: &Settings,
    store: &Store,
) -> Result<Vec<Slot<'a>>> {
    // What fits no target of a narrowed run may well fit the others.
    let sorts = !targets.is_narrowed && !targets.has_pattern;
    let orphans =
        if sorts && !targets.has_driver() { store.adopt_orphans(targets)? } else { Vec::new() };
    let gathered = settings.gathered.iter().filter_map(|saved| saved.decode(targets));
    let mut by_unit: HashMap<_, Vec<Input>> = HashMap::new();
    for (unit, input) in orphans.into_iter().chain(gathered) {
        by_unit.entry(&unit.name).or_default().push(input);
    }
    let slot = |unit: &'a Unit| {
        let mut inputs = store.resume(unit, sorts)?;
        inputs.extend(by_unit.remove(&unit.name).unwrap_or_default());
        inputs.extend(settings.seeds.iter().filter_map(|bytes| unit.table.read_seed(bytes)));
        if settings.only_replays {
            // Of the inputs that cover something, the first is kept.
            inputs.sort_by_cached_key(|input| shortest_first(unit.table.to_bytes(input)));
            inputs.dedup();
        } else {
            inputs.extend((0..unit.table.subjects).map(|each| unit.table.simplest_input(each)));
        }
        Ok(Slot::new(Search::new(unit, settings.seed_for(&unit.name), inputs)))
    };
    targets.units.iter().map(slot).collect()
}

fn shortest_first(bytes: Vec<u8>) -> (usize, Vec<u8>) {
    (bytes.len(), bytes)
}

impl Settings {
    /// Each unit has its own stream, which adding or leaving out other units does not change. So
    /// has each named node, since a scheduler starts them all with the same options.
    pub(super) fn seed_for(&self, unit: &str) -> u64 {
        let node = self.named_node.as_deref().map_or(0, stable_hash);
        self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ u64::from(stable_hash(unit))
            ^ (u64::from(node) << 32)
    }
}
