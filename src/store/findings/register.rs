//! What is known of findings before a command starts: the ids that they have had, and which of them
//! the user has accepted.

use super::{Acceptance, Accepted, Record};
use crate::finding::Finding;
use crate::store::Survey;
use anyhow::Result;
use std::path::Path;

#[derive(Clone, Default)]
pub struct Register {
    records: Vec<Record>,
    pub accepted: Accepted,
}

impl Register {
    pub fn read(output: &Path) -> Result<Self> {
        Self::of(&Survey::of(output)?)
    }

    pub fn of(survey: &Survey) -> Result<Self> {
        let records = survey.records().into_iter().cloned().collect();
        Ok(Self { records, accepted: Accepted::read()? })
    }

    /// Gives a finding the id of its record, unless another finding has taken that, and tells it
    /// whether it is accepted.
    pub fn recognise(&self, finding: &mut Finding, is_taken: impl Fn(&str) -> bool) {
        let (kind, message) = (finding.cause.kind().name(), finding.cause.to_string());
        let free = || self.records.iter().filter(|it| it.kind == kind && !is_taken(&it.id));
        // A record without a fingerprint has the id of its line, which may have moved since.
        let by_line = || free().filter(|it| it.fingerprint.is_none());
        let is_alike = |it: &&Record| {
            it.state.is_open()
                && (&it.file, &it.target, &it.message)
                    == (&finding.location.file, &finding.target, &message)
        };
        let record = free()
            .find(|it| it.fingerprint.as_ref() == Some(&finding.fingerprint))
            .or_else(|| by_line().find(|it| it.id == finding.id_of_line))
            .or_else(|| by_line().find(is_alike));
        if let Some(record) = record {
            finding.id.clone_from(&record.id);
        }
        let ids = [&*finding.id, &finding.fingerprint, &finding.id_of_line];
        finding.accepted = self.acceptance(&ids, kind).map(|it| it.why.clone());
    }

    /// Why the finding with an id is accepted, if it is. The reason may be empty.
    pub fn why_accepted(&self, id: &str, kind: &str) -> Option<&str> {
        let record = self.records.iter().find(|record| record.id == id);
        let ids = [id, record.map_or(id, Record::lasting_id)];
        self.acceptance(&ids, kind).map(|it| &*it.why)
    }

    pub fn accepts(&self, record: &Record) -> bool {
        self.why_accepted(&record.id, &record.kind).is_some()
    }

    /// The lines of the file that stand for none of these findings.
    pub fn unseen(&self, findings: &[Finding]) -> Vec<Acceptance> {
        let is_seen = |entry: &&Acceptance| {
            let ids = |it: &Finding| {
                entry.is_for(&[&it.id, &it.fingerprint, &it.id_of_line], it.cause.kind().name())
            };
            findings.iter().any(ids)
        };
        self.accepted.entries.iter().filter(|it| !is_seen(it)).cloned().collect()
    }

    fn acceptance(&self, ids: &[&str], kind: &str) -> Option<&Acceptance> {
        self.accepted.entries.iter().find(|entry| entry.is_for(ids, kind))
    }
}
