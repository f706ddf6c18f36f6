//! `summary.json`. Fields may be added; none may be removed or change its meaning.

use crate::campaign::{Relation, Results};
use crate::finding::{Finding, FindingCause};
use crate::note::{Note, NoteKind};
use crate::store::{Acceptance, FORMAT, Record};
use serde_json::{Value, json};

pub fn summary_json(results: &Results, was_stopped: bool) -> String {
    let branches = results.branches();
    let targets = results.targets.iter().map(|target| {
        json!({ "name": target.name, "status": target.status, "calls": target.calls.all, "valid_calls": target.calls.valid })
    });
    let mut summary = json!({
        "format": FORMAT,
        "seed": results.seed,
        "seconds": results.progress.searched.as_micros() as f64 / 1e6,
        "runs": results.progress.runs,
        "valid_runs": results.progress.valid_runs,
        "branches": { "covered": branches.covered, "total": branches.total() },
        "targets": targets.collect::<Vec<_>>(),
        "relations": results.relations.iter().map(relation).collect::<Vec<_>>(),
        "findings": results.findings.iter().map(finding).collect::<Vec<_>>(),
        "accepted": results.accepted.iter().map(finding).collect::<Vec<_>>(),
        "accepted_not_seen": results.unseen.iter().map(unseen).collect::<Vec<_>>(),
        "notes": results.notes.iter().map(note).collect::<Vec<_>>(),
        "fixed": results.fixed.iter().map(earlier).collect::<Vec<_>>(),
        "unsettled": results.unsettled.iter().map(earlier).collect::<Vec<_>>(),
        "nodes": results.nodes,
        "stopped": was_stopped,
    });
    if let Some(versions) = &results.versions {
        summary["only_in_old"] = json!(versions.only_in_old);
        summary["only_in_new"] = json!(versions.only_in_new);
    }
    if let Some(mutants) = &results.mutants {
        summary["mutants"] = json!(mutants);
    }
    format!("{summary:#}\n")
}

fn relation(Relation { location, clause, pairs }: &Relation) -> Value {
    json!({ "file": location.file, "line": location.line, "clause": clause, "pairs": pairs })
}

fn finding(finding: &Finding) -> Value {
    let values = finding
        .values
        .iter()
        .map(|(expression, value)| json!({ "expression": expression, "value": value }));
    let mut fields = json!({
        "id": finding.id,
        "kind": finding.cause.kind().name(),
        "target": finding.target,
        "file": finding.location.file,
        "line": finding.location.line,
        "message": finding.cause.to_string(),
        "java": finding.java,
        "values": values.collect::<Vec<_>>(),
        "input": finding.input.as_ref().map(|path| path.to_string_lossy()),
    });
    if let Some(sides) = &finding.sides {
        fields["sides"] = json!(sides);
    }
    if let FindingCause::Difference(difference) = &finding.cause {
        [fields["old"], fields["new"]] = difference.outcomes.clone().map(Value::from);
    }
    if !finding.remarks.is_empty() {
        fields["remarks"] = finding.remarks.iter().map(ToString::to_string).collect();
    }
    if !finding.also_at.is_empty() {
        let places = finding.also_at.iter().map(|at| json!({ "file": at.file, "line": at.line }));
        fields["also_at"] = places.collect();
    }
    if let Some(why) = &finding.accepted {
        fields["why"] = json!(why);
    }
    fields
}

fn unseen(entry @ Acceptance { id, kind, why, .. }: &Acceptance) -> Value {
    json!({ "id": id, "kind": kind, "target": entry.target(), "why": why })
}

fn earlier(Record { id, kind, target, file, line, message, java, input, .. }: &Record) -> Value {
    json!({
        "id": id, "kind": kind, "target": target, "file": file, "line": line,
        "message": message, "java": java, "input": input,
    })
}

fn note(note: &Note) -> Value {
    let (message, heading) = (note.message(), note.heading());
    let excerpt = note.mistake.as_ref().map(|excerpt| format!("\n{excerpt}")).unwrap_or_default();
    let mut fields = json!({
        "kind": note.kind().name(),
        "file": note.location.as_ref().map(|location| &location.file),
        "line": note.location.as_ref().and_then(|location| location.line),
        "message": format!("{message}{excerpt}"),
        "java": note.java,
    });
    // `cause` with its subject, and `heading`, let a merge treat the note without reading its message.
    for (name, value) in json!(note.topic()).as_object().into_iter().flatten() {
        fields[name] = value.clone();
    }
    if note.kind() == NoteKind::Unchecked && heading != message {
        fields["heading"] = heading.into();
    }
    fields
}
