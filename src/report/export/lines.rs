//! The coverage of a source file, from that of its classes.

use crate::worker::{ClassCoverage, Counter, Counters, LineCoverage};
use std::collections::BTreeMap;

pub struct Merged {
    pub lines: BTreeMap<usize, LineCoverage>,
    pub counters: Counters,
}

/// As in JaCoCo, a line that several classes share counts once. Unmeasured classes are left out.
pub fn merge<'a>(classes: impl Iterator<Item = &'a ClassCoverage> + Clone) -> Merged {
    let classes = classes.filter(|class| class.is_measured);
    let mut lines: BTreeMap<usize, LineCoverage> = BTreeMap::new();
    for (&number, own) in classes.clone().flat_map(|class| &class.lines) {
        let line = lines.entry(number).or_default();
        line.instructions = line.instructions + own.instructions;
        line.branches = line.branches + own.branches;
    }
    let covered = lines.values().filter(|line| line.instructions.covered > 0).count();
    let counted = Counter { missed: (lines.len() - covered) as u32, covered: covered as u32 };
    let counters = Counters { lines: counted, ..classes.map(|class| class.counters).sum() };
    Merged { lines, counters }
}
