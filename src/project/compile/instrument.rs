//! The plan that the agent's `Instrumenter` reads, and what its report tells the search.

use super::compiler::{Instrumented, InstrumentedClass, LeftAlone};
use super::messages::{CheckedMethod, InstrumentationPlan, InvokerPlan, LineRange, OverflowClass};
use crate::contract::{self, Checking, Contracts, OverflowScope};
use crate::input::Dictionary;
use crate::java::{MethodId, Program};
use crate::note::{BuildNote, Note};
use crate::project::StepSite;
use std::collections::{BTreeSet, HashMap};

pub fn plan(
    program: &Program,
    checking: &Checking,
    (overflow, assumes_finite): (&[OverflowScope], bool),
    invokers: Vec<InvokerPlan>,
    makes_mutants: bool,
) -> InstrumentationPlan {
    let checked_method = |(number, &id): (usize, &MethodId)| CheckedMethod {
        class_name: program.classes[id.class].binary_name.clone(),
        name: program.method(id).name.clone(),
        descriptor: program.method(id).descriptor.clone(),
        number,
        is_in_companion: checking.in_companions.contains(&id),
    };
    let overflow_class = |scope: &OverflowScope| OverflowClass {
        class_name: program.classes[scope.class].binary_name.clone(),
        by_default: scope.by_default,
        exceptions: scope
            .exceptions
            .iter()
            .map(|&(first, last)| LineRange { first, last })
            .collect(),
    };
    InstrumentationPlan {
        first_counter: checking.counters,
        checked_methods: checking.methods.iter().enumerate().map(checked_method).collect(),
        logs_writes: checking.logs_writes,
        overflow: overflow.iter().map(overflow_class).collect(),
        assumes_finite,
        makes_mutants,
        invokers,
    }
}

/// The constants in the code and the contracts of each file.
pub fn constants(
    program: &Program,
    contracts: &Contracts,
    classes: &[InstrumentedClass],
) -> Vec<Dictionary> {
    let mut by_file = vec![Dictionary::default(); program.files.len()];
    for class in classes {
        let Some(index) = program.class_index(&class.name) else { continue };
        let mut found = Dictionary::default();
        class.constants.add_to(&mut found);
        let written = contract::constants(contracts, program, index);
        found.integers.extend(written.integers);
        found.floats.extend(written.floats);
        found.strings.extend(written.strings);
        by_file[program.classes[index].file].merge(&found);
    }
    by_file
}

/// The loops, calls and allocations that spend steps, by their counters. A hang is blamed on one.
pub fn step_sites(program: &Program, classes: &[InstrumentedClass]) -> HashMap<usize, StepSite> {
    let mut sites = HashMap::new();
    for class in classes {
        if let Some(file) = program.class_index(&class.name).map(|index| program.file_of(index)) {
            sites.extend(class.step_sites.iter().map(|site| {
                (
                    site.counter,
                    StepSite {
                        kind: site.kind,
                        location: file.at_line(Some(site.line).filter(|&line| line > 0)),
                    },
                )
            }));
        }
    }
    sites
}

pub fn uninstrumented_notes<'a>(
    program: &'a Program,
    Instrumented { classes, left_alone, .. }: &'a Instrumented,
) -> impl Iterator<Item = Note> + 'a {
    let file_of =
        |class: &str| program.class_index(class).map(|class| program.file_of(class).at_line(None));
    let whole = left_alone.iter().map(move |LeftAlone { name, reason }| {
        let note = BuildNote::UninstrumentedClass { class: name.clone(), reason: reason.clone() };
        Note::new(note, file_of(name))
    });
    let methods = classes
        .iter()
        .flat_map(|class| class.uninstrumented.iter().map(move |method| (&class.name, method)));
    whole.chain(methods.map(move |(class, method)| {
        let (name, location) = match program.find_method(class, &method.name, &method.descriptor) {
            Some(id) => (program.display_name(id), Some(program.location_of(id))),
            None => (format!("{class}#{}", method.name), file_of(class)),
        };
        Note::new(BuildNote::MethodTooLarge(name), location)
    }))
}

impl Instrumented {
    /// Adds the classes of the old version, whose counters follow. They count as the classes of the
    /// same names, so their constants and their coverage guide the search alike.
    pub fn absorb(&mut self, old: &mut Self) {
        self.counters = old.counters;
        self.classes.append(&mut old.classes);
        self.left_alone.append(&mut old.left_alone);
    }

    pub fn class_names(&self) -> Vec<String> {
        let names = self.classes.iter().map(|class| &class.name);
        let all: BTreeSet<_> =
            names.chain(self.left_alone.iter().map(|class| &class.name)).collect();
        all.into_iter().cloned().collect()
    }
}
