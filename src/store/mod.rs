//! The output folder, `fuzzer-out`: saved inputs, records of findings, and the nodes that share them.
//!
//! Whoever reads the folder sees only whole files, since each is written out of sight and renamed
//! into place. No input is ever deleted, and no file that jmlfuzz did not write is ever replaced.
//! A node writes only under its own name, so nodes need no lock between them.
//!
//! - [`RunningNode`] is a campaign's exclusive claim on a node's name, and holds its [`Store`].
//! - [`Survey`] reads what all nodes have left, and changes nothing.
//! - `migration` is the only code that knows what older versions wrote.

mod explanations;
mod export;
mod file;
mod findings;
mod format;
mod inputs;
mod migration;
mod nodes;
mod options;
mod output;
mod own;
mod passed_over;

pub use explanations::{read_explanation, write_explanation};
pub use export::{read_details, write_export};
pub use file::{LARGEST_FILE, read_start, replace, visible_entries};
pub use findings::{
    ACCEPTED_FILE, Acceptance, CheckOptions, FindingState, OpenFinding, Origin, Record, Register,
    UncheckedPart, dismiss, not_open, open_findings,
};
pub use format::{FORMAT, check_format};
pub use inputs::{InputStore, SavedInput, Stats, all_saved, saved_finding, seed_files, unit_of};
pub use migration::topic_of_message;
pub use nodes::{Identity, Life, MERGED_NODE, Node, RunningNode, Survey, now, parse_node_name};
pub use options::{LARGEST_OPTIONS, OPTIONS_FILE, PRIVATE_OPTIONS_FILE, RecordedOptions};
pub use own::refuse_unless;

use crate::finding::Finding;
use crate::input::Input;
use crate::note::Note;
use crate::project::Unit;
use anyhow::Result;
use findings::RecordStore;
use nodes::NodeFolder;
use output::OutputFolder;
use std::path::Path;

/// What one node has saved: its inputs, and the records of its findings.
pub struct Store {
    pub inputs: InputStore,
    pub records: RecordStore,
}

impl Store {
    fn new(output: &OutputFolder, node: &NodeFolder, sealed_checks: Option<String>) -> Self {
        Self {
            inputs: InputStore::new(output.clone(), &node.name),
            records: RecordStore::new(output.clone(), node.clone(), sealed_checks),
        }
    }

    /// For `replay` and `reduce`, which claim no node and so may work beside a run. Their findings
    /// stay open like a run's, in the usual node or else in the first that has run. In a folder
    /// without any run, only the inputs are saved.
    pub fn beside_runs(root: &Path, identity: &Identity) -> Result<Self> {
        let nodes = Survey::of(root)?.nodes.into_iter().filter(|node| !node.is_afl);
        let has_run = nodes
            .map(|node| node.name)
            .min_by_key(|name| (*name != identity.node, name == MERGED_NODE));
        let output = OutputFolder::open(root)?;
        let node = NodeFolder::new(root, has_run.as_ref().unwrap_or(&identity.node));
        let checks = has_run.map(|_| identity.checks.seal(&node)).transpose();
        Ok(Self::new(&output, &node, output.or_unusable(checks)?))
    }

    /// Once this returns, the finding outlasts the process, and knows the file of its input.
    pub fn save_finding(&self, unit: &Unit, finding: &mut Finding, input: &Input) -> Result<()> {
        finding.input = Some(self.inputs.save_failing(unit, finding, input)?);
        self.records.add(finding)
    }

    /// A note on each group of stored files that could not be used.
    pub fn notes(&self) -> Vec<Note> {
        [self.inputs.notes(), self.records.notes()].concat()
    }
}
