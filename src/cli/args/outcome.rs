//! The arguments that say where results are kept, and which of them fail the command.

use crate::cli::Exit;
use crate::finding::Finding;
use crate::note::{Note, NoteKind};
use crate::report::{Live, Verbosity, print};
use crate::store::Record;
use console::style;
use std::path::PathBuf;

pub const DEFAULT_OUTPUT: &str = "fuzzer-out";

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The folder for inputs and summary.json; a later command goes on from it
    #[arg(short = 'o', value_name = "DIR", default_value = DEFAULT_OUTPUT)]
    pub output: PathBuf,

    /// Exit with status 1 if there is a note of this kind; repeatable
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub fail_on: Vec<NoteKind>,

    /// Show every finding and every note in full, however many there are
    #[arg(long, short = 'v')]
    verbose: bool,
}

impl Arguments {
    pub fn verbosity(&self) -> Verbosity<'_> {
        Verbosity { shows_all: self.verbose, fail_on: &self.fail_on }
    }

    pub fn live(&self) -> Live<'_> {
        Live::new(&self.output, self.verbosity())
    }

    pub fn exit(&self, findings: &[Finding], notes: &[Note], is_tested: bool) -> Exit {
        if !findings.is_empty() || notes.iter().any(|note| self.fail_on.contains(&note.kind())) {
            Exit::Findings
        } else if is_tested {
            Exit::Clean
        } else {
            Exit::NothingTested
        }
    }
}

/// Names the open findings that were not judged, which make the status 1 even if nothing was found.
pub fn print_unsettled(records: &[Record]) {
    if !records.is_empty() {
        let ids: Vec<_> = records.iter().map(|record| record.id.as_str()).collect();
        let text = format!("Still open, and not judged: {}", ids.join(" "));
        print(&style(text).red().bold().to_string());
    }
}
