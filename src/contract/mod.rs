//! Contracts: from the notations in which people write them to the code that checks them.
//!
//! ```text
//! source/jml  ->  model  ->  backend/checker   Java that checks a running program
//!                        ->  backend/junit     assertions for exported tests
//!                        ->  backend/formula   terms for repair and for the solver
//!                        ->  query             descriptions, notes and counts for reports
//! ```
//!
//! `weave` puts generated Java into copies of the sources, and `runtime` names the agent's classes.
//!
//! Invariant: a conjunct is either checked or has a problem, and each problem becomes a note.

pub mod backend;
mod model;
mod query;
mod runtime;
pub mod source;
mod weave;

pub use backend::checker::Checking;
pub use backend::junit::{declarable, field_access};
pub use model::{ConjunctId, Contracts};
pub use query::{
    ClauseStatus, ConjunctDescription as Site, Counting, OverflowScope, Owned, Promise, Silence,
    TwoRunClause, Written, WrittenCase, WrittenClause, clause_counts, constants, notes,
    overflow_scopes, precondition_notes, statuses, two_run_clauses,
};
#[cfg(any(test, fuzzing))]
pub use source::jml::parse;
pub use source::jml::{Layers, has_foreign_text_in_code, java_annotations};
pub use weave::Copies;

use crate::java::{MethodId, Program};

/// The queries that other folders ask most, as methods.
impl Contracts {
    pub fn site(&self, program: &Program, id: ConjunctId) -> Option<Site> {
        query::describe(self, program, id)
    }

    pub fn site_count(&self) -> usize {
        self.counted()
    }

    pub fn precondition_sites(&self, program: &Program, id: MethodId) -> Vec<ConjunctId> {
        self.precondition_conjuncts(program, id)
    }

    pub fn sites_needed_by(&self, program: &Program, id: ConjunctId) -> Vec<ConjunctId> {
        query::needed_by(self, program, id)
    }

    pub fn may_interfere(&self) -> bool {
        query::may_interfere(self)
    }

    pub fn owner_if_beyond_repair(&self, program: &Program, id: ConjunctId) -> Option<MethodId> {
        query::owner_if_beyond_repair(self, program, id)
    }

    pub fn inventory(&self, program: &Program) -> Vec<Owned> {
        query::inventory(self, program)
    }

    pub fn claims(&self, program: &Program) -> Vec<Silence> {
        query::claims(self, program)
    }

    pub fn triggers(&self, program: &Program) -> impl Iterator<Item = (Silence, bool)> {
        query::triggers(self, program)
    }

    pub fn two_run_clauses(&self, program: &Program, id: MethodId) -> Vec<TwoRunClause> {
        query::two_run_clauses(self, program, id)
    }

    pub fn checked_two_run_clauses(&self, program: &Program) -> Vec<TwoRunClause> {
        query::checked_two_run_clauses(self, program)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_source_knows_the_syntax_of_a_source() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/contract");
        for folder in ["backend", "model", "query", "weave"] {
            for file in walkdir::WalkDir::new(root.join(folder)).into_iter().map(Result::unwrap) {
                let text = std::fs::read_to_string(file.path()).unwrap_or_default();
                assert!(!text.contains("source::"), "{} imports a source", file.path().display());
            }
        }
    }
}
