//! The inputs that each unit starts from: those saved earlier, the seeds, and the simplest calls.

use super::schedule::Slot;
use crate::campaign::Settings;
use crate::input::Input;
use crate::project::{Targets, Unit};
use crate::search::Search;
use crate::store::InputStore;
use anyhow::Result;
use std::collections::HashMap;

pub fn first_slots<'a>(
    targets: &'a Targets,
    settings: &Settings,
    store: &InputStore,
) -> Result<Vec<Slot<'a>>> {
    // An input that fits no target of a narrowed run may well fit a target that was left out.
    let sets_aside = !targets.is_narrowed && !targets.has_pattern;
    let orphans = if sets_aside && !targets.has_driver() {
        store.adopt_orphans(targets)?
    } else {
        Vec::new()
    };
    let gathered = settings.gathered.iter().filter_map(|saved| saved.decode(targets));
    let mut by_unit: HashMap<_, Vec<Input>> = HashMap::new();
    for (unit, input) in orphans.into_iter().chain(gathered) {
        by_unit.entry(&unit.name).or_default().push(input);
    }
    let slot = |unit: &'a Unit| {
        let mut inputs = store.resume(unit, sets_aside)?;
        inputs.extend(by_unit.remove(&unit.name).unwrap_or_default());
        inputs
            .extend(settings.seeds.iter().filter_map(|bytes| unit.table.codec().read_seed(bytes)));
        if settings.only_replays {
            // The first input that covers something is kept, so this order makes the corpus small.
            inputs.sort_by_cached_key(|input| shortest_first(unit.table.codec().to_bytes(input)));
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
