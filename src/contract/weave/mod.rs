//! Weaving: putting generated Java into copies of the source files, for javac to compile. The JML
//! source does so to learn types, and the checker back end to make the checks.
//!
//! Invariant: generated code holds no line break, so every line of a copy keeps its number, and
//! stack traces and coverage speak of the user's own lines.

mod blame;
mod code;
mod edits;
mod header;

pub use blame::{blame, blame_conjunct, javac_problem};
pub use code::{Code, Mark};
pub(super) use code::{emit, open};
pub use edits::{Copies, Edits};
pub use header::{Header, Visibility, of_run};
