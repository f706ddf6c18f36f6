//! Which classes take part in the checking of invariants and constraints. A method of one class
//! may run on an object of a subclass, whose own invariants must then hold too. So each class of
//! such a family gets *dispatchers*: virtual methods that check an object as what it really is.

use crate::contract::model::Contracts;
use crate::java::{Class, ClassKind, Program};
use std::collections::HashSet;

/// One step in checking the clauses of a class. The names of its methods start with this word, and
/// the agent's `Invariants` looks `invariants` up by name.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Phase {
    /// At entry, for the `\old` in constraints.
    Save,
    Invariants,
    Constraints,
    Initially,
}

pub struct Families {
    /// For each class, whether it, a superclass or a subclass has clauses about its objects.
    is_bound: Vec<bool>,
    dispatches: Vec<bool>,
    /// The binary names of the classes with such clauses and of all that they extend, in the sources or not.
    bound_types: HashSet<String>,
    /// The phases that need dispatchers.
    pub phases: &'static [Phase],
}

impl Families {
    pub fn of(program: &Program, contracts: &Contracts) -> Self {
        let classes = 0..program.classes.len();
        let takes_part = |class: usize| {
            program.classes[class].kind != ClassKind::AnnotationType
                && !contracts.is_abandoned(program, class)
        };
        let has_clauses = |class: usize| {
            takes_part(class)
                && contracts.classes.get(&class).is_some_and(|own| own.of_objects.binds_methods())
        };
        let mut is_bound = vec![false; classes.len()];
        let mut bound_types = HashSet::new();
        for heir in classes.clone().filter(|&class| program.with_supertypes(class).any(has_clauses))
        {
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
            contracts.classes.values().any(|own| !own.of_objects.constraints.is_empty());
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

    /// Whether a value of a type may be an object with invariants.
    pub fn may_be_bound(&self, binary_name: &str) -> bool {
        self.bound_types.contains(binary_name)
    }

    /// Whether a class gets dispatchers.
    pub fn dispatches(&self, class: usize) -> bool {
        self.dispatches[class]
    }
}
