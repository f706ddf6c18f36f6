//! Divides the units among the nodes of a campaign, for `--shard`.

use crate::project::Targets;
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0 to `count - 1`.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Units are dealt out to the shards in turn. With fewer units than shards, several shards
    /// search the same unit.
    fn holds(self, unit: usize, units: usize) -> bool {
        let (index, count) = (self.index as usize, self.count as usize);
        if units < count { index % units == unit } else { unit % count == index }
    }
}

impl Targets {
    /// Keeps this shard's units and their targets. The units are sorted, so that all nodes arrive
    /// at the same division. A target that cannot be called stays in every shard.
    pub(in crate::project) fn keep_to(&mut self, shard: Shard) {
        let mut units = std::mem::take(&mut self.units);
        units.sort_by(|a, b| (a.only_shares_state, &a.name).cmp(&(b.only_shares_state, &b.name)));
        let count = units.len();
        for (index, unit) in units.into_iter().enumerate() {
            let is_own = shard.holds(index, count);
            (if is_own { &mut self.units } else { &mut self.of_other_shards }).push(unit);
        }
        let subjects =
            self.units.iter().flat_map(|unit| &unit.table.callables[..unit.table.subjects]);
        let own: HashSet<_> = subjects.filter_map(|callable| callable.called()).collect();
        self.all.retain(|target| target.callable.is_err() || own.contains(&target.method));
    }
}

#[cfg(test)]
mod tests {
    use super::Shard;

    #[test]
    fn no_unit_is_left_out_and_no_shard_is_idle() {
        for (units, count) in (1..12).flat_map(|units| (1..12).map(move |count| (units, count))) {
            let shards = || (0..count).map(|index| Shard { index, count });
            let holders = |unit| shards().filter(|shard| shard.holds(unit, units)).count();
            assert!((0..units).all(|unit| holders(unit) == 1 || units < count as usize));
            assert!((0..units).all(|unit| holders(unit) > 0));
            assert!(shards().all(|shard| (0..units).any(|unit| shard.holds(unit, units))));
        }
    }
}
