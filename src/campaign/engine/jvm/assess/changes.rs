//! The changed methods that a comparison of two versions has never run.

use super::unexercised;
use crate::java::MethodId;
use crate::note::Note;
use crate::note::gap::Unexercised;
use crate::project::{Project, Versions};
use crate::worker::{Calls, ClassCoverage};
use std::collections::{BTreeSet, HashSet};

/// A target is left out: it has had a valid call, or else has a note of its own.
pub fn notes(
    project: &Project,
    versions: &Versions,
    coverage: &[ClassCoverage],
    calls: &[Calls],
) -> Vec<Note> {
    let Project { program, targets, .. } = project;
    let mut reached = HashSet::new();
    for class in coverage {
        let covered = class.methods.iter().filter(|it| it.counters.instructions.covered > 0);
        reached.extend(covered.filter_map(|it| {
            program.find_method(&class.name.replace('/', "."), &it.name, &it.descriptor)
        }));
    }
    let called = targets.callables.iter().filter(|it| it.is_target || calls[it.index].valid > 0);
    let called: BTreeSet<MethodId> = called.map(|it| it.method).collect();
    let is_missed = |id: &MethodId| {
        !reached.contains(id)
            && !called.contains(id)
            && program.has_code(*id)
            && !project.is_in_tests(&program.location_of(*id))
    };
    let note = |id| {
        unexercised(Unexercised::ChangedMethod, program.display_name(id), program.location_of(id))
    };
    versions.to_reach(targets).filter(is_missed).map(note).collect()
}
