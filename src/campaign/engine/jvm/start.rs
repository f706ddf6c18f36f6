//! The inputs that each unit starts from: those saved earlier, the seeds, and the simplest calls.

use super::schedule::Slot;
use crate::campaign::Settings;
use crate::input::Input;
use crate::java::MethodId;
use crate::project::{Project, Unit};
use crate::search::{Focus, Search};
use crate::store::InputStore;
use anyhow::Result;
use std::collections::{HashMap, HashSet};

pub fn first_slots<'a>(
    project: &'a Project,
    settings: &Settings,
    store: &InputStore,
) -> Result<Vec<Slot<'a>>> {
    let (targets, ends) = (&project.targets, ends_of_files(project));
    let aimed = files_of(project, targets.all.iter().map(|target| target.method));
    let changed =
        files_of(project, project.versions.iter().flat_map(|it| it.affected.iter().copied()));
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
        inputs.extend_from_slice(&unit.seeds);
        let mut openers = Vec::new();
        if settings.only_replays {
            // The first input that covers something is kept, so this order makes the corpus small.
            inputs.sort_by_cached_key(|input| shortest_first(unit.table.codec().to_bytes(input)));
            inputs.dedup();
        } else {
            openers.extend((0..unit.table.subjects).map(|each| unit.table.simplest_input(each)));
        }
        let search =
            Search::new(unit, settings.seed_for(&unit.name), inputs, settings.runs.is_some());
        let search = search.with_openers(openers);
        Ok(Slot::new(search.with_focus(focus(project, unit, &ends, [&aimed, &changed]))))
    };
    targets.units.iter().map(slot).collect()
}

/// The last counter of each file's code. A method's last counter is one of its step sites.
fn ends_of_files(project: &Project) -> Vec<(usize, &str)> {
    let sites = project.step_sites.iter();
    let mut ends: Vec<_> = sites.map(|(&counter, site)| (counter, &*site.location.file)).collect();
    ends.sort_unstable();
    ends.chunk_by(|a, b| a.1 == b.1).filter_map(|stretch| stretch.last().copied()).collect()
}

fn files_of(project: &Project, methods: impl Iterator<Item = MethodId>) -> HashSet<String> {
    let classes: HashSet<_> = methods.map(|method| method.class).collect();
    classes.into_iter().map(|class| project.program.file_of(class).at_line(None).file).collect()
}

/// A unit leaves the files of other targets to their own units. Under `--target` it also cares less
/// for all other code, which the user has not asked about.
fn focus(
    project: &Project,
    unit: &Unit,
    ends: &[(usize, &str)],
    [aimed, changed]: [&HashSet<String>; 2],
) -> Focus {
    if unit.table.tests_other_code() {
        return Focus::default();
    }
    let subjects = unit.table.callables[..unit.table.subjects].iter();
    let own = files_of(project, subjects.map(|subject| subject.method));
    let is_narrowed = project.targets.is_narrowed;

    let is_inside = |file: &str| {
        own.contains(file) || changed.contains(file) || !(is_narrowed || aimed.contains(file))
    };
    let ends: Vec<_> = ends.iter().map(|&(last, file)| (last, is_inside(file))).collect();
    let dependencies = is_narrowed.then_some(project.executable.counters);
    Focus::new(project.checking.counters as usize, &ends, dependencies)
}

fn shortest_first(bytes: Vec<u8>) -> (usize, Vec<u8>) {
    (bytes.len(), bytes)
}
