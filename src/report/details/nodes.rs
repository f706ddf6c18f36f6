//! What the output folder knows beyond the latest run, so that a report is no greener than that.

use super::{Details, Finding, Note};
use crate::note::NoteKind;
use crate::store::{Life, Record, Survey};

impl Details {
    /// Adds the nodes that have not finished, and the open findings that the run does not speak of.
    pub fn add_other_nodes(&mut self, survey: &Survey) {
        for (node, record) in survey.latest() {
            let name = format!("finding {} ", record.id);
            let is_known = self.findings.iter().any(|finding| finding.id == record.id)
                || self.notes.iter().any(|note| note.message.contains(&name));
            if is_known || !record.state.is_open() {
                continue;
            }
            if node.life == Life::Finished && record.since < self.started {
                // The sources may have changed since, so the report cannot show it as a finding.
                let message = format!(
                    "node {} has the open {name}of {}: {}",
                    node.name, record.target, record.message
                );
                let place = Some(record.location().into());
                self.notes.push(Note { place, code: record.java.clone(), ..note(message, true) });
            } else {
                self.findings.push(finding(record.clone()));
            }
        }
        for node in survey.nodes.iter().filter(|node| !node.is_afl && node.life != Life::Finished) {
            let state = if node.life == Life::Running { "is still running" } else { "has died" };
            let message = format!("node {} {state}, and its own notes are missing here", node.name);
            self.notes.push(note(message, false));
        }
    }
}

fn note(message: String, fails: bool) -> Note {
    let kind = NoteKind::Unchecked.name().to_owned();
    Note { kind, place: None, message, code: Vec::new(), fails }
}

fn finding(record: Record) -> Finding {
    Finding {
        place: record.location().into(),
        id: record.id,
        kind: record.kind,
        target: record.target,
        message: record.message,
        source_line: None,
        java: record.java,
        sides: None,
        values: Vec::new(),
        input: Some(record.input),
        explanation: Vec::new(),
    }
}
