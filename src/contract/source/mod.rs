//! The sources of contracts. Each folder here reads one notation and yields the typed model.
//!
//! Invariant: only a source reads the text of a file. It decides once what each name refers to and
//! how each operation behaves, and no back end imports anything from here.

pub mod annotations;
pub mod javadoc;
pub mod jml;
pub mod laws;
