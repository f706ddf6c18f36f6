//! SARIF 2.1.0. Findings are its results, and notes its notifications.

use crate::report::details::{Details, Finding, Note, Place};
use crate::report::text::{moment, printable};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT: &str = "%SRCROOT%";

pub fn render(details: &Details) -> String {
    let rules: BTreeSet<_> = details.findings.iter().map(|finding| finding.kind.as_str()).collect();
    let kinds: BTreeSet<_> = details.notes.iter().map(|note| note.kind.as_str()).collect();
    let mut notifications: Vec<_> =
        details.notes.iter().map(|note| notification(details, note)).collect();
    if !details.is_tested() {
        let text = "Nothing was tested: no target got a valid input.";
        notifications.push(json!({ "level": "error", "message": { "text": text } }));
    }
    let root = format!("file://{}/", encoded(details.folder.trim_end_matches('/')));
    let run = json!({
        "tool": { "driver": {
            "name": "jmlfuzz",
            "version": details.version,
            "rules": rules.into_iter().map(rule).collect::<Vec<_>>(),
            "notifications": kinds.into_iter().map(|id| json!({ "id": id })).collect::<Vec<_>>(),
        } },
        "originalUriBaseIds": { ROOT: { "uri": root } },
        "invocations": [{
            "executionSuccessful": details.is_tested(),
            "startTimeUtc": moment(details.started),
            "endTimeUtc": moment(details.ended),
            "toolExecutionNotifications": notifications,
        }],
        "results": details.findings.iter().map(|finding| result(details, finding)).collect::<Vec<_>>(),
        "properties": { "seed": details.seed, "runs": details.runs, "validRuns": details.valid_runs },
    });
    format!("{:#}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn rule(kind: &str) -> Value {
    let summary = match kind {
        "postcondition" => "A postcondition is false",
        "signals" => "A signals clause is false",
        "exception" => "An exception that is not allowed leaves a method",
        "invariant" => "An invariant is false",
        "constraint" => "A history constraint is false",
        "precondition" => "A method is called outside its precondition",
        "assertion" => "An assertion fails",
        "relation" => "Two calls break a relates or determines clause",
        "loop-invariant" => "A loop invariant is false",
        "variant" => "A loop's variant is negative or does not fall",
        "frame" => "A location outside the frame changes",
        "null" => "A non-null result or field is null",
        "undefined" => "A clause is undefined",
        "overflow" => "Integer arithmetic overflows",
        "hang" => "A call does not end",
        "exit" => "The program ends the JVM",
        _ => return json!({ "id": kind }),
    };
    json!({ "id": kind, "shortDescription": { "text": summary }, "defaultConfiguration": { "level": "error" } })
}

fn result(details: &Details, finding: &Finding) -> Value {
    let mut location = location(details, &finding.place);
    location["logicalLocations"] =
        json!([{ "fullyQualifiedName": finding.target, "kind": "function" }]);
    json!({
        "ruleId": finding.kind,
        "level": "error",
        "message": message(finding.lines()),
        "locations": [location],
        "partialFingerprints": { "jmlfuzzFinding/v1": finding.id },
        "properties": { "java": finding.java, "input": finding.input },
    })
}

fn notification(details: &Details, note: &Note) -> Value {
    let place = note.place.iter().filter(|_| !details.is_remote);
    json!({
        "descriptor": { "id": note.kind },
        "level": if note.fails { "error" } else { "warning" },
        "message": message(std::iter::once(&note.message).chain(&note.code).cloned()),
        "locations": place.map(|place| location(details, place)).collect::<Vec<_>>(),
    })
}

/// In SARIF's plain text, `{0}` is a placeholder and `[a](b)` a link. The escape for the
/// parenthesis is Java's, so statements still mean the same.
fn message(lines: impl Iterator<Item = String>) -> Value {
    let text = lines.map(|line| printable(&line)).collect::<Vec<_>>().join("\n");
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "]\\u0028") })
}

/// A server's address stands where a file would, and is none.
fn location(details: &Details, place: &Place) -> Value {
    if details.is_remote {
        return json!({});
    }
    let path = Path::new(&place.file);
    let path = path.strip_prefix(&details.folder).unwrap_or(path);
    let uri = encoded(&path.to_string_lossy());
    let artifact = if path.is_absolute() {
        json!({ "uri": format!("file://{uri}") })
    } else {
        json!({ "uri": uri, "uriBaseId": ROOT })
    };
    let mut physical = json!({ "artifactLocation": artifact });
    if let Some(line) = place.line.filter(|&line| line > 0) {
        physical["region"] = json!({ "startLine": line });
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
