//! SARIF 2.1.0, with all that GitHub's code scanning requires.
//! Findings are its results, and notes its notifications.

use super::fingerprint::line_hash;
use super::repository::Repository;
use super::rules::rule;
use crate::report::details::{Details, Finding, Note, StoredLocation};
use crate::report::text::{moment, printable};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT: &str = "%SRCROOT%";

pub fn render(details: &Details) -> String {
    let repository = &Repository::of(details);
    let rules: BTreeSet<_> = details
        .findings
        .iter()
        .chain(&details.accepted)
        .map(|finding| finding.kind.as_str())
        .collect();
    let kinds: BTreeSet<_> = details.notes.iter().map(|note| note.kind.as_str()).collect();
    let mut notifications: Vec<_> =
        details.notes.iter().map(|note| notification(details, repository, note)).collect();
    if details.has_tested_nothing() {
        let text = "Nothing was tested: no target ran on a valid input.";
        notifications.push(json!({ "level": "error", "message": { "text": text } }));
    }
    let root =
        format!("file://{}/", encoded(repository.root.to_string_lossy().trim_end_matches('/')));
    let run = json!({
        "tool": { "driver": {
            "name": "jmlfuzz",
            "version": details.version,
            "rules": rules.into_iter().map(rule).collect::<Vec<_>>(),
            "notifications": kinds.into_iter().map(|id| json!({ "id": id })).collect::<Vec<_>>(),
        } },
        "originalUriBaseIds": { ROOT: { "uri": root } },
        "invocations": [{
            "executionSuccessful": !details.has_tested_nothing(),
            "startTimeUtc": moment(details.started),
            "endTimeUtc": moment(details.ended),
            "toolExecutionNotifications": notifications,
        }],
        "results": results(details, repository),
        "properties": { "seed": details.seed, "runs": details.runs, "validRuns": details.valid_runs },
    });
    format!("{:#}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn results(details: &Details, repository: &Repository) -> Vec<Value> {
    let mut taken = BTreeSet::new();
    let mut result = |finding: &Finding| {
        let place = place_of(details, finding);
        let mut location = location(details, repository, &place);
        location["logicalLocations"] =
            json!([{ "fullyQualifiedName": finding.target, "kind": "function" }]);
        // Two exceptions from one line would otherwise become one alert.
        let hash = text_of(details, &place)
            .and_then(|text| line_hash(text, place.line?))
            .filter(|hash| taken.insert((finding.kind.clone(), place.file.clone(), hash.clone())))
            .unwrap_or_else(|| format!("{}:1", finding.id));
        json!({
            "ruleId": finding.kind,
            "level": "error",
            "message": message(finding.lines()),
            "locations": [location],
            "partialFingerprints": { "primaryLocationLineHash": hash, "jmlfuzzFinding/v1": finding.id },
            "properties": { "java": finding.java, "input": finding.input },
        })
    };
    let mut results: Vec<_> = details.findings.iter().map(&mut result).collect();
    for finding in &details.accepted {
        let mut suppression = json!({ "kind": "external", "status": "accepted" });
        if !finding.why.is_empty() {
            suppression["justification"] = printable(&finding.why).into();
        }
        let mut suppressed = result(finding);
        suppressed["suppressions"] = json!([suppression]);
        results.push(suppressed);
    }
    results
}

/// GitHub shows no result without a file and a line. A finding without a line gets the line of its
/// method, or else line 1. A server or a command has no file, so the saved input stands in.
fn place_of(details: &Details, finding: &Finding) -> StoredLocation {
    let StoredLocation { file, line } = &finding.place;
    let target = details.targets.iter().find(|target| target.name == finding.target);
    let declared = target.and_then(|target| target.place.as_ref()).filter(|it| it.file == *file);
    let line = line.or(declared.and_then(|place| place.line)).unwrap_or(1).max(1);
    let input = finding.input.as_ref().filter(|_| details.is_remote);
    StoredLocation { file: input.unwrap_or(file).clone(), line: Some(line) }
}

fn text_of<'a>(details: &'a Details, place: &StoredLocation) -> Option<&'a str> {
    details.files.iter().find(|file| file.path == place.file)?.text.as_deref()
}

fn notification(details: &Details, repository: &Repository, note: &Note) -> Value {
    // For a server or a command, the location holds an address or a program, and no source file.
    let place = note.place.iter().filter(|_| !details.is_remote);
    json!({
        "descriptor": { "id": note.kind },
        "level": if note.fails { "error" } else { "warning" },
        "message": message(std::iter::once(&note.message).chain(&note.code).cloned()),
        "locations": place.map(|place| location(details, repository, place)).collect::<Vec<_>>(),
    })
}

/// In SARIF's plain text, `{0}` is a placeholder and `[a](b)` a link. The escape for the
/// parenthesis is Java's, so statements still mean the same.
fn message(lines: impl Iterator<Item = String>) -> Value {
    let text = lines.map(|line| printable(&line)).collect::<Vec<_>>().join("\n");
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "]\\u0028") })
}

fn location(details: &Details, repository: &Repository, place: &StoredLocation) -> Value {
    let path = repository.path_of(&place.file);
    let uri = encoded(&path.to_string_lossy());
    let artifact = if path.is_absolute() {
        json!({ "uri": format!("file://{uri}") })
    } else {
        json!({ "uri": uri, "uriBaseId": ROOT })
    };
    let mut physical = json!({ "artifactLocation": artifact });
    if let Some(line) = place.line.filter(|&line| line > 0) {
        let text = text_of(details, place).and_then(|text| text.lines().nth(line - 1));
        let end = text.map_or(1, |text| text.encode_utf16().count()) + 1;
        physical["region"] =
            json!({ "startLine": line, "startColumn": 1, "endLine": line, "endColumn": end });
    }
    json!({ "physicalLocation": physical })
}

fn encoded(path: &str) -> String {
    let encode = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}
