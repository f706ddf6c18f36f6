//! The HTML report: one page that runs no script and loads nothing. Its content security policy
//! forbids both.

mod chart;
mod clauses;
mod sources;

use super::markup::fill;
use crate::campaign::TargetStatus;
use crate::report::details::{Details, Note, Target};
use crate::report::text::moment;
use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const STYLE: &str = include_str!("style.css");
const TEMPLATES: [(&str, &str); 8] = [
    ("page.html", include_str!("page.html")),
    ("parts.html", include_str!("parts.html")),
    ("findings.html", include_str!("findings.html")),
    ("notes.html", include_str!("notes.html")),
    ("inputs.html", include_str!("inputs.html")),
    ("clauses.html", include_str!("clauses.html")),
    ("chart.html", include_str!("chart.html")),
    ("sources.html", include_str!("sources.html")),
];

/// A table of targets or files ends after this many, and says so.
const MOST_ROWS: usize = 2000;

#[derive(Serialize)]
struct TargetRow<'a> {
    #[serde(flatten)]
    target: &'a Target,
    /// The ids of the target's findings.
    findings: Vec<&'a str>,
}

pub fn render(details: &Details) -> Result<String> {
    let sources = sources::Sources::of(details);
    let rejected = details.rejections.iter().fold(0, |sum, each| each.calls.saturating_add(sum));
    let branches = details.branches();
    let context = context! {
        style => Value::from_safe_string(STYLE.to_owned()),
        style_hash => STANDARD.encode(Sha256::digest(STYLE)),
        run => context! {
            name => Path::new(&details.folder).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            version => details.version.as_str(),
            ended => moment(details.ended).replace('T', " ").replace('Z', " UTC"),
            seed => details.seed,
            time => duration(details.seconds),
            runs => details.runs,
            valid_runs => details.valid_runs,
            covered_branches => branches.covered,
            branches => branches.total(),
            is_of_targets => details.branches_of_targets.is_some(),
            is_remote => details.is_remote,
            is_of_server => details.is_remote && !details.is_of_command,
            host => if details.is_of_command { "a command" } else { "a server" },
            has_external_checker => details.has_external_checker,
            fuzzed => details.targets.iter().filter(|target| target.status == TargetStatus::Fuzzed).count(),
        },
        findings => Serde(&details.findings),
        accepted => Serde(&details.accepted),
        unseen => Serde(&details.unseen),
        note_count => details.notes.len(),
        notes => Serde(notes_by_cause(details)),
        targets => Serde(targets(details)),
        rejections => Serde(&details.rejections),
        rejected,
        clauses => Serde(clauses::Clauses::of(details)),
        chart => Serde(chart::Chart::of(&details.timeline)),
        anchors => Serde(sources.anchors()),
        sources => Serde(sources),
        most_rows => MOST_ROWS,
    };
    fill(&TEMPLATES, context)
}

/// The notes of one kind and cause.
#[derive(Default, Serialize)]
struct NoteGroup<'a> {
    kind: &'a str,
    cause: &'a str,
    count: usize,
    /// By the name of their file's class, which is empty for a note on the whole run.
    classes: BTreeMap<&'a str, Vec<&'a Note>>,
}

/// Rare causes come first, so that hundreds of unchecked clauses bury nothing.
fn notes_by_cause(details: &Details) -> Vec<NoteGroup<'_>> {
    let mut groups = BTreeMap::new();
    for note in &details.notes {
        let (kind, cause) = (note.kind.as_str(), note.cause.as_str());
        let group = groups.entry((kind, cause)).or_insert(NoteGroup {
            kind,
            cause,
            ..NoteGroup::default()
        });
        let class = note.place.as_ref().and_then(|at| Path::new(&at.file).file_stem()?.to_str());
        group.classes.entry(class.unwrap_or_default()).or_default().push(note);
        group.count += 1;
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| group.count);
    groups
}

/// Targets with findings come first, and then those that were not tested.
fn targets(details: &Details) -> Vec<TargetRow<'_>> {
    let findings = details.findings_by_target();
    let mut rows = Vec::new();
    for target in &details.targets {
        let own = findings.get(target.name.as_str()).into_iter().flatten();
        rows.push(TargetRow { target, findings: own.map(|finding| finding.id.as_str()).collect() });
    }
    rows.sort_by_key(|row| (row.findings.is_empty(), row.target.status == TargetStatus::Fuzzed));
    rows
}

/// As `40 ms`, `4.2 s` or `1h 5m 3s`.
fn duration(seconds: f64) -> String {
    match seconds {
        ..0.001 => "<1 ms".to_owned(),
        ..0.9995 => format!("{:.0} ms", 1000.0 * seconds),
        ..60.0 => format!("{} s", (10.0 * seconds).round() / 10.0),
        _ => humantime::format_duration(Duration::from_secs(seconds as u64)).to_string(),
    }
}
