//! The arguments that say where results are kept, and which of them fail the command.

use super::Exit;
use crate::finding::Finding;
use crate::note::{Note, NoteKind};
use std::path::PathBuf;

pub const DEFAULT_OUTPUT: &str = "fuzzer-out";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The folder for inputs and summary.json; a later command goes on from it
    #[arg(short = 'o', value_name = "DIR", default_value = DEFAULT_OUTPUT)]
    pub output: PathBuf,

    /// Exit with status 1 if there is a note of this kind; repeatable
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub fail_on: Vec<NoteKind>,
}

impl Arguments {
    pub fn exit(&self, findings: &[Finding], notes: &[Note], is_tested: bool) -> Exit {
        if !findings.is_empty() || notes.iter().any(|note| self.fail_on.contains(&note.kind)) {
            Exit::Findings
        } else if is_tested {
            Exit::Clean
        } else {
            Exit::NothingTested
        }
    }
}
