//! Contracts: from the notations in which people write them to the code that checks them.
//!
//! ```text
//! source/jml          ->  model  ->  backend/checker   Java that checks a running program
//! source/annotations             ->  backend/junit     assertions for exported tests
//! source/laws                    ->  backend/formula   terms for repair and for the solver
//!                                ->  query             descriptions, notes and counts for reports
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
pub use model::{Behavior, ConjunctId, Contracts, Declaration, Law, Nullable, Origin, SpecCase};
pub use query::{
    ClauseStatus, ConjunctDescription, Counting, OverflowScope, Owned, Promise, Silence,
    TwoRunClause, Written, WrittenCase, WrittenClause, checked_two_run_clauses, claims,
    clause_counts, constants, describe, inventory, may_interfere, needed_by, notes,
    overflow_scopes, owner_if_beyond_repair, precondition_notes, sampling_notes, statuses,
    triggers, two_run_clauses,
};
#[cfg(any(test, fuzzing))]
pub use source::jml::parse;
pub use source::jml::{Layers, has_foreign_text_in_code, java_annotations, words};
pub use weave::Copies;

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
