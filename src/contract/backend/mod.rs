//! The back ends, each of which makes something else out of the typed model.
//!
//! Invariant: a back end reads only the model. It imports nothing from `source`, and its main match
//! over `ExprKind` has no wildcard arm, so a new kind of expression does not compile until each back
//! end has said what it makes of it. `checker` defines what a clause means; the other two may
//! understand less of a clause, but never anything different.

pub mod checker;
pub mod formula;
pub mod junit;

/// When the Java for an expression runs, and which state it reads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Time {
    Entry,
    Exit,
    /// At exit, but inside `\old`: state comes from what was saved at entry.
    ExitLookingBack,
}
