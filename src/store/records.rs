//! One small file for each finding that a node has reported, written before it is shown.

use super::file::{read_json, visible_entries};
use super::node::{NodeFolder, is_plain_name};
use super::passed_over::{PassedOver, Reason};
use crate::finding::Finding;
use crate::java::Location;
use serde::{Deserialize, Serialize};
use std::path::{Component, Path};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

const FOLDER: &str = "findings";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Open,
    /// Its input no longer fails in that way.
    Fixed,
    /// Its input now gives a finding at another line, or a note.
    Changed,
    /// Its input no longer fits the sources.
    Unfit,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    pub state: Fate,
    /// When it got that state, in milliseconds since 1970.
    pub since: u64,
    pub kind: String,
    pub target: String,
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
    pub java: Vec<String>,
    /// Within the output folder.
    pub input: String,
    /// The options that decided what counts as a failure.
    pub checks: String,
}

impl Record {
    pub fn of(finding: &Finding, checks: &str) -> Self {
        Self {
            id: finding.id.clone(),
            state: Fate::Open,
            since: 0,
            kind: finding.kind.name().to_owned(),
            target: finding.target.clone(),
            file: finding.location.file.clone(),
            line: finding.location.line,
            message: finding.message.clone(),
            java: finding.java.clone(),
            input: finding.input.iter().map(|path| path.to_string_lossy()).collect(),
            checks: checks.to_owned(),
        }
    }

    pub fn location(&self) -> Location {
        Location { file: self.file.clone(), line: self.line }
    }

    /// Its id and its input become paths, which must stay within the output folder.
    fn is_sound(&self) -> bool {
        let mut parts = Path::new(&self.input).components();
        is_plain_name(&self.id) && parts.all(|part| matches!(part, Component::Normal(_)))
    }
}

impl NodeFolder {
    pub fn records(&self, passed_over: &mut PassedOver) -> Vec<Record> {
        let read = |file: std::path::PathBuf| {
            let record = read_json(&file).ok().filter(Record::is_sound);
            if record.is_none() {
                passed_over.add(&file, Reason::Unusable);
            }
            record
        };
        let files = visible_entries(&self.path.join(FOLDER)).unwrap_or_default();
        files.into_iter().filter_map(read).collect()
    }

    pub fn write_record(&self, record: Record) -> io::Result<()> {
        let since = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let record = Record { since: since.as_millis() as u64, ..record };
        let folder = self.path.join(FOLDER);
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{}.json", record.id));
        self.staging().replace_durably(&path, &serde_json::to_vec_pretty(&record)?)
    }
}
