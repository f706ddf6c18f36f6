//! One small file for each finding that a node has reported, written before it is shown.

use super::file::{read_json, visible_entries};
use super::node::{NodeFolder, is_plain_name};
use super::passed_over::{PassedOver, Reason};
use crate::finding::Finding;
use crate::java::Location;
use serde::{Deserialize, Serialize};
use std::path::{Component, Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

const FOLDER: &str = "findings";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Open,
    /// Its input no longer fails in that way.
    Fixed,
    /// Its input now gives another finding, or is merely slow where it did not end.
    Changed,
    /// It is still open, but its input no longer fits the sources.
    Unfit,
    /// The user has closed it.
    Dismissed,
}

impl Fate {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Unfit)
    }
}

/// What a run's findings come from.
pub struct Origin {
    /// As the user named them.
    pub sources: Vec<String>,
    pub unchecked: Vec<UncheckedPart>,
}

/// A clause that is not checked in full, or code that runs without checks.
pub struct UncheckedPart {
    pub location: Location,
    /// The method or class whose clause it is. None for code.
    pub owner: Option<String>,
    /// It stays the same when the part moves to another line.
    pub digest: u32,
}

impl UncheckedPart {
    /// Whether it may be what a finding depends on: its clause, its target's contract, or the
    /// precondition of the method that its message names.
    pub fn bears_on(&self, record: &Record) -> bool {
        let is_named = |owner: &String| {
            *owner == record.target || record.message.contains(&format!(" of {owner} "))
        };
        self.location.file == record.file || self.owner.as_ref().is_some_and(is_named)
    }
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
    /// Those of the run that found it.
    #[serde(default)]
    pub sources: Vec<String>,
    /// The digests of the parts that bear on it and were unchecked even then, and so cannot hide it.
    #[serde(default)]
    pub unchecked: Vec<u32>,
}

impl Record {
    pub fn of(finding: &Finding, checks: &str, origin: Option<&Origin>) -> Self {
        let record = Self {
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
            sources: origin.map(|origin| origin.sources.clone()).unwrap_or_default(),
            unchecked: Vec::new(),
        };
        let parts = origin.iter().flat_map(|origin| &origin.unchecked);
        let unchecked = parts.filter(|part| part.bears_on(&record)).map(|part| part.digest);
        Self { unchecked: unchecked.collect(), ..record }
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
        let read = |file: PathBuf| {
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
        self.put_record(&Record { since: since.as_millis() as u64, ..record })
    }

    /// The same, with the time that it has.
    pub fn put_record(&self, record: &Record) -> io::Result<()> {
        let (folder, name) = self.place_of(record);
        fs::create_dir_all(&folder)?;
        self.staging().replace_durably(&folder.join(name), &serde_json::to_vec_pretty(record)?)
    }

    /// The folder of a record, and its name there.
    pub fn place_of(&self, record: &Record) -> (PathBuf, String) {
        (self.path.join(FOLDER), format!("{}.json", record.id))
    }
}
