//! Everything that people and programs get to read: the terminal, `summary.json`, and the exported
//! reports.
//!
//! Text from the program or from an input reaches the terminal only through [`printable`], and a
//! template only through its escaping. Exported reports are made from `details.json` alone.

mod columns;
mod details;
mod explanation;
mod export;
mod listing;
mod live;
mod mutants;
mod notes;
mod overview;
mod status;
mod submissions;
mod suggestions;
mod summary;
mod terminal;
mod text;
mod ticker;

pub use details::{Circumstances, Details};
pub use export::{Format, is_report};
pub use listing::{print_checkers, print_listing};
pub use live::Live;
pub use notes::{Verbosity, print_notes};
pub use status::describe_status;
pub use submissions::{Submission, is_table, print_submissions, submissions_csv};
pub use suggestions::{print_suggestions, suggestions_json};
pub use summary::summary_json;
pub use terminal::{
    print_calls, print_explanation, print_export, print_other_junit, print_rerun, print_results,
    print_suite,
};
pub use text::{counted, print, print_bytes, print_warning, printable};
pub use ticker::Ticker;
