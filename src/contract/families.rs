//! Which classes take part in the checking of invariants and constraints. A method of one class
//! may run on an object of a subclass, so a whole family shares the methods that check them.

use super::Contracts;
use crate::java::{Class, ClassKind, Program};
use std::collections::HashSet;

/// One step in checking what a class promises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// At entry, for the `\old` in constraints.
    Save,
    Invariants,
    Constraints,
    Initially,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Invariants => "invariants",
            Self::Constraints => "constraints",
            Self::Initially => "initially",
        }
    }
}

pub struct Families {
    /// For each class, whether one of its objects may have promises to keep.
    is_bound: Vec<bool>,
    dispatches: Vec<bool>,
    /// The binary names of all that a class with promises extends, in the sources or not.
    bound_types: HashSet<String>,
    /// Those that some object needs around its methods.
    pub phases: &'static [Phase],
}

impl Families {
    pub fn of(program: &Program, contracts: &Contracts) -> Self {
        let classes = 0..program.classes.len();
        let takes_part = |class: usize| {
            program.classes[class].kind != ClassKind::AnnotationType
                && !contracts.is_abandoned(program, class)
        };
        let promises = |class: usize| {
            takes_part(class)
                && contracts.by_class.get(&class).is_some_and(|own| !own.of_objects.is_empty())
        };
        let mut is_bound = vec![false; classes.len()];
        let mut bound_types = HashSet::new();
        for heir in classes.clone().filter(|&class| program.with_supertypes(class).any(promises)) {
            let Class { binary_name, supertypes, .. } = &program.classes[heir];
            bound_types.extend(supertypes.iter().chain([binary_name]).cloned());
            for class in program.with_supertypes(heir) {
                is_bound[class] = takes_part(class);
            }
        }
        let dispatches = classes
            .map(|class| {
                takes_part(class) && program.with_supertypes(class).any(|above| is_bound[above])
            })
            .collect();
        let has_constraints =
            contracts.by_class.values().any(|own| !own.of_objects.constraints.is_empty());
        let phases: &[_] = if has_constraints {
            &[Phase::Save, Phase::Invariants, Phase::Constraints]
        } else {
            &[Phase::Invariants]
        };
        Self { is_bound, dispatches, bound_types, phases }
    }

    pub fn is_bound(&self, class: usize) -> bool {
        self.is_bound[class]
    }

    /// Whether a value of a type may be an object with promises to keep.
    pub fn may_be_bound(&self, binary_name: &str) -> bool {
        self.bound_types.contains(binary_name)
    }

    /// Whether a class declares the methods that check an object of any class in its family.
    pub fn dispatches(&self, class: usize) -> bool {
        self.dispatches[class]
    }
}
