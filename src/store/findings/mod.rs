//! The records of findings: one small file for each, in `nodes/NAME/findings/`.
//!
//! A record is written before its finding is shown, so a killed run loses none. Only the node that
//! has a record changes it, apart from `jmlfuzz dismiss`.

mod accepted;
mod open;
mod record;
mod register;
mod sealing;

pub use accepted::{ACCEPTED_FILE, Acceptance, Accepted};
pub use open::{OpenFinding, dismiss, not_open, open_findings};
pub use record::{Facts, FindingState, Origin, Record, UncheckedPart};
pub use register::Register;
pub use sealing::{CheckOptions, seal_old_records};

use super::file::{read_json, visible_entries};
use super::migration;
use super::nodes::NodeFolder;
use super::output::OutputFolder;
use super::own::OwnFile;
use super::passed_over::PassedOver;
use crate::finding::Finding;
use crate::note::Note;
use crate::note::campaign::Unfit;
use crate::sync::lock;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::{fs, io};

const FOLDER: &str = "findings";

/// One node's records.
pub struct RecordStore {
    output: OutputFolder,
    node: NodeFolder,
    /// The [`CheckOptions`] as a record holds them. None if no record is to be written.
    sealed_checks: Option<String>,
    origin: OnceLock<Origin>,
    passed_over: Mutex<PassedOver>,
}

impl RecordStore {
    pub(super) fn new(
        output: OutputFolder,
        node: NodeFolder,
        sealed_checks: Option<String>,
    ) -> Self {
        Self { output, node, sealed_checks, origin: OnceLock::new(), passed_over: Mutex::default() }
    }

    /// Says which build the findings of this run come from. Call it before the first of them.
    pub fn set_origin(&self, origin: Origin) {
        self.origin.get_or_init(|| origin);
    }

    pub fn open_findings(&self) -> Vec<OpenFinding> {
        let records = read_records(&self.node, &mut lock(&self.passed_over)).into_iter();
        let read = |record: Record| {
            let has_same_checks = self.sealed_checks.as_ref() == Some(&record.checks);
            let finding = OpenFinding::read(&self.output.root, record, has_same_checks);
            OpenFinding { is_own: true, ..finding }
        };
        records.filter(|record| record.state.is_open()).map(read).collect()
    }

    pub(super) fn add(&self, finding: &Finding) -> Result<()> {
        let Some(checks) = &self.sealed_checks else { return Ok(()) };
        self.write(&Record::of(finding, checks, self.origin.get()))
    }

    pub fn write(&self, record: &Record) -> Result<()> {
        let start = &format!(r#"{{"id":"{}""#, record.id);
        OwnFile { name: &record.file_name(), start }.check(&self.node.path.join(FOLDER))?;
        self.output.or_unusable(write_record(&self.node, record))
    }

    pub(super) fn notes(&self) -> Vec<Note> {
        lock(&self.passed_over).notes()
    }
}

pub fn read_records(node: &NodeFolder, passed_over: &mut PassedOver) -> Vec<Record> {
    let read = |file: PathBuf| {
        let record = read_json(&file).ok().and_then(|mut stored| {
            migration::complete_record(&mut stored);
            serde_json::from_value(stored).ok().filter(Record::is_sound)
        });
        if record.is_none() {
            passed_over.add(&file, Unfit::Unusable);
        }
        record
    };
    let files = visible_entries(&node.path.join(FOLDER)).unwrap_or_default();
    files.into_iter().filter_map(read).collect()
}

fn write_record(node: &NodeFolder, record: &Record) -> io::Result<()> {
    let folder = node.path.join(FOLDER);
    fs::create_dir_all(&folder)?;
    let text = serde_json::to_vec_pretty(record)?;
    node.staging().replace_durably(&folder.join(record.file_name()), &text)
}
