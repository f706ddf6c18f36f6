//! What a run's counts tell of clauses that are checked, and yet have said nothing.

use super::Contracts;
use super::part::{PartId, Role};
use crate::java::{Location, MethodId, Program};
use std::collections::BTreeMap;

/// A clause, or a condition in one, that may turn out to have had no effect.
pub struct Silence {
    pub location: Location,
    pub text: String,
    pub class: usize,
    pub method: Option<MethodId>,
    /// It had an effect if one of these was counted.
    pub sites: Vec<usize>,
}

impl Contracts {
    /// The clauses that claim something of the program. A clause about exceptions holds of each
    /// call that returns, and clauses about two calls are counted as pairs, so neither is here.
    pub fn claims(&self, program: &Program) -> Vec<Silence> {
        let mut clauses: BTreeMap<_, Vec<PartId>> = BTreeMap::new();
        for (id, part) in self.parts.iter().enumerate() {
            let is_claim = matches!(
                part.role,
                Role::Ensures
                    | Role::Invariant
                    | Role::Constraint
                    | Role::Initially
                    | Role::Assert
                    | Role::LoopInvariant
                    | Role::Variant
            );
            if is_claim && part.expr.is_some() && self.is_checked(id) {
                clauses.entry((part.scope.file, part.clause)).or_default().push(id);
            }
        }
        let silence = |ids: Vec<PartId>| Silence {
            sites: ids.iter().map(|id| self.first_site + id).collect(),
            ..self.silence(program, ids[0], self.parts[ids[0]].clause)
        };
        clauses.into_values().map(silence).collect()
    }

    /// Each with whether it is the range of a quantifier, and not the left side of an `==>`.
    pub fn triggers(&self, program: &Program) -> impl Iterator<Item = (Silence, bool)> {
        self.triggers.all.iter().enumerate().map(|(index, trigger)| {
            let sites = vec![self.trigger_site(index)];
            (
                Silence { sites, ..self.silence(program, trigger.part, trigger.span) },
                trigger.is_range,
            )
        })
    }

    pub(super) fn trigger_site(&self, index: usize) -> usize {
        self.first_site + self.parts.len() + index
    }

    fn silence(&self, program: &Program, id: PartId, quoted: crate::java::Span) -> Silence {
        let part = &self.parts[id];
        Silence {
            location: program.files[part.scope.file].at_offset(part.clause.start),
            text: self.short_quote(part.scope.file, quoted),
            class: part.scope.class,
            method: part.scope.method,
            sites: Vec::new(),
        }
    }
}
