//! What the rest of jmlfuzz asks about contracts, for its search, its findings and its reports.
//!
//! Invariant: each answer is computed from the typed model alone, and so holds for every source.

mod definedness;
mod describe;
mod inventory;
mod muting;
mod notes;
mod search;
mod silences;

pub use definedness::owner_if_beyond_repair;
pub use describe::{ConjunctDescription, Promise, describe};
pub use inventory::{
    ClauseStatus, Counting, Owned, Written, WrittenCase, WrittenClause, clause_counts, inventory,
    statuses,
};
pub use muting::{can_be_muted, may_interfere, needed_by};
pub use notes::{notes, precondition_notes, sampling_notes};
pub use search::{
    OverflowScope, TwoRunClause, checked_two_run_clauses, constants, overflow_scopes,
    two_run_clauses,
};
pub use silences::{Silence, claims, triggers};
