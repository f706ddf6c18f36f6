//! What the output folder knows beyond the latest run, so that a report does not look clean
//! while another node has an open finding.

use super::{Details, Finding};
use crate::finding::Worth;
use crate::note::{CampaignNote, Note};
use crate::store::{Life, Record, Register, Survey, topic_of_message};

impl Details {
    /// Sets apart the findings that have been accepted since the run.
    pub fn set_accepted_apart(&mut self, register: &Register) {
        for finding in std::mem::take(&mut self.findings) {
            match register.why_accepted(&finding.id, &finding.kind) {
                Some(why) => self.accepted.push(Finding { why: why.to_owned(), ..finding }),
                None => self.findings.push(finding),
            }
        }
    }

    /// Adds the nodes that have not finished, and the open findings that the run does not speak of.
    pub fn add_other_nodes(&mut self, survey: &Survey, register: &Register) {
        let noted = self.noted_findings.clone().unwrap_or_else(|| {
            self.notes.iter().filter_map(|note| topic_of_message(&note.message).finding()).collect()
        });
        for (node, record) in survey.latest() {
            let is_known = noted.contains(&record.id)
                || self.findings.iter().chain(&self.accepted).any(|it| it.id == record.id);
            if is_known || !record.state.is_open() {
                continue;
            }
            if node.life == Life::Finished
                && record.since < self.started
                && !register.accepts(record)
            {
                // The sources may have changed since, so the report cannot show it as a finding.
                let Record { id, target, message, java, .. } = record.clone();
                let cause =
                    CampaignNote::OpenInOtherNode { node: node.name.clone(), id, target, message };
                self.add_note(&Note { java, ..Note::new(cause, Some(record.location())) }, true);
            } else {
                self.findings.push(finding(record.clone()));
            }
        }
        self.findings.sort_by_key(|finding| finding.worth);
        for node in survey.nodes.iter().filter(|node| !node.is_afl && node.life != Life::Finished) {
            let (node, is_running) = (node.name.clone(), node.life == Life::Running);
            self.add_note(
                &Note::new(CampaignNote::NodeNotReported { node, is_running }, None),
                false,
            );
        }
    }
}

fn finding(record: Record) -> Finding {
    Finding {
        place: record.location().into(),
        worth: record
            .known_kind()
            .map(|kind| Worth::of(kind, record.facts.exception.as_deref(), &record.message)),
        also_at: Vec::new(),
        why: String::new(),
        id: record.id,
        kind: record.kind,
        target: record.target,
        message: record.message,
        source_line: None,
        java: record.java,
        sides: None,
        values: Vec::new(),
        remarks: Vec::new(),
        input: Some(record.input),
        explanation: Vec::new(),
    }
}
