//! Reads what early versions of format 1 stored, before it held the typed fields that it has now.
//!
//! Those files have their facts only in English messages, so this is the one place where jmlfuzz
//! parses its own wording. The words here are frozen copies: they describe files that exist, and
//! must not follow when a message is reworded.

use super::findings::{CheckOptions, Facts};
use crate::note::Topic;
use serde_json::{Value, json};

/// Version 0.1.0 wrote `options.toml` without a header, and with only these keys.
const FIRST_OPTIONS: &str = "paths exclude driver classpath encoding strict grammar command \
    invalid-status memory-limit max-distance jvm-arg timeout allow-exception max-len max-calls \
    check-overflow allow-side-effects checker openjml rac-per-input";

/// Whether a text is an `options.toml` exactly as version 0.1.0 would have written it.
pub fn is_first_options_file(text: &str) -> bool {
    let is_known = |key: &String| FIRST_OPTIONS.split(' ').any(|known| known == key);
    let is_as_written =
        |table: toml::Table| table.keys().all(is_known) && table.to_string() == text;
    text.parse().is_ok_and(is_as_written)
}

/// Version 0.1.0 stored the values of `--jvm-arg` in a record as they are. None for any other record.
pub fn unsealed_checks(stored: &str) -> Option<CheckOptions> {
    let parts = stored.split_once("--jvm-arg=").filter(|_| !stored.starts_with("--command="));
    let (public, secret) = parts?;
    Some(CheckOptions { public: public.trim_end().to_owned(), secret: Some(secret.to_owned()) })
}

/// Adds `facts` to the record of a finding that has none.
pub fn complete_record(record: &mut Value) {
    if let Some(fields) = record.as_object_mut().filter(|fields| !fields.contains_key("facts")) {
        let text = |name| fields.get(name).and_then(Value::as_str).unwrap_or_default();
        let facts = json!(facts(text("kind"), text("message")));
        fields.insert("facts".to_owned(), facts);
    }
}

fn facts(kind: &str, message: &str) -> Facts {
    let (lead, rest) = message.split_once(": ").unwrap_or((message, ""));
    let before = |end| rest.split(end).next();
    let conjunct = match kind {
        "postcondition" | "relation" | "invariant" | "constraint" | "loop-invariant"
        | "assertion" | "undefined" => Some(rest),
        "null" => Some(message),
        "signals" => before(", for "),
        "variant" => rest.rsplit_once(": ").map(|(conjunct, _)| conjunct),
        "frame" => rest.split_once(", outside `").and_then(|(_, end)| end.strip_suffix('`')),
        "precondition" => Some(rest.trim_start_matches("no spec case applies; the nearest needs ")),
        _ => None,
    };
    let callee = lead.strip_prefix("precondition of ").and_then(|it| it.strip_suffix(" failed"));
    let exception = rest.split([':', ' ']).next().filter(|_| lead == "exception not allowed");
    let [conjunct, callee, exception] = [conjunct, callee, exception].map(|it| it.map(Into::into));
    Facts { conjunct, callee, exception }
}

/// Adds `cause` with its subject, and `heading`, to each note of a summary that has none.
pub fn complete_summary(summary: &mut Value) {
    let notes = summary.get_mut("notes").and_then(Value::as_array_mut).into_iter().flatten();
    for note in notes.filter_map(Value::as_object_mut).filter(|it| !it.contains_key("cause")) {
        let message = note.get("message").and_then(Value::as_str).unwrap_or_default();
        let mut added = json!(topic_of_message(message));
        if note.get("kind").is_some_and(|kind| kind == "unchecked") {
            added["heading"] = json!(message.split(": ").next());
        }
        note.extend(added.as_object().cloned().unwrap_or_default());
    }
}

/// The topic of a note of which only the message was stored.
pub fn topic_of_message(message: &str) -> Topic {
    let starts = |start: &&str| message.starts_with(start);
    let open = ["the open finding ", "a node's finding "].into_iter().find(starts);
    let silences = [
        "no run got as far as this clause",
        "the range of this quantifier was always empty",
        "the left side of this `==>` was never true",
    ];
    if let Some(start) = open {
        let id = message[start.len()..].split(' ').next().unwrap_or_default();
        Topic::OpenFinding { finding: id.to_owned() }
    } else if let Some((target, rest)) =
        message.split_once(": no input entered the spec case that needs ")
    {
        let conjunct = rest.split("; Z3 ").next().unwrap_or_default();
        Topic::CaseNotEntered { target: target.to_owned(), conjunct: conjunct.to_owned() }
    } else if let Some((target, _)) = message.split_once(" was not tested:") {
        Topic::NotTested { target: target.to_owned() }
    } else if starts(&"no input led to a valid call of this method:") {
        Topic::NeverReached
    } else if starts(&"no pair of calls was compared") {
        let parts = message.split_once("`: ").or_else(|| message.split_once(": "));
        Topic::NoPair { clause: parts.unwrap_or_default().1.to_owned() }
    } else if silences.iter().any(starts) {
        Topic::SilentClause
    } else {
        Topic::Other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_record_gets_the_facts_that_its_message_holds() {
        let conjunct = |text| json!({ "conjunct": text });
        let lead = "precondition of A#g(int) failed: no spec case applies; the nearest needs n > 0";
        let memory =
            "exception not allowed: java.lang.OutOfMemoryError: Java heap space (with -Xmx1g)";
        for (kind, message, facts) in [
            ("postcondition", "postcondition failed: b ? 1 : 2", conjunct("b ? 1 : 2")),
            ("signals", "signals clause failed: n > 0, for E: no at A.java:3", conjunct("n > 0")),
            ("variant", "variant failed: n - i: it went from 1 to 1", conjunct("n - i")),
            ("frame", "frame broken: a[0] changed, outside `pure`", conjunct("pure")),
            ("precondition", lead, json!({ "conjunct": "n > 0", "callee": "A#g(int)" })),
            ("exception", memory, json!({ "exception": "java.lang.OutOfMemoryError" })),
            ("hang", "hang: the call does not end within 20s", json!({})),
        ] {
            let mut record = json!({ "kind": kind, "message": message });
            complete_record(&mut record);
            assert_eq!(record["facts"], facts, "{message}");
        }
    }

    #[test]
    fn an_old_note_gets_the_topic_that_its_message_holds() {
        for (message, topic) in [
            (
                "A#f(int) was not tested: none of 9 calls got past `n != n` (A.java:1)",
                json!({ "cause": "not-tested", "target": "A#f(int)" }),
            ),
            (
                "A#f(): no input entered the spec case that needs `b` (A.java:1); Z3 failed: no",
                json!({ "cause": "case-not-entered", "target": "A#f()", "conjunct": "`b` (A.java:1)" }),
            ),
            (
                "no pair of calls was compared, since none of 5 that differ met `b ? c : d`: relates r;",
                json!({ "cause": "no-pair", "clause": "relates r;" }),
            ),
            (
                "the open finding 3d99eb of A#f() lies outside these targets, and was not replayed: x",
                json!({ "cause": "open-finding", "finding": "3d99eb" }),
            ),
            (
                "no input led to a valid call of this method: A#g()",
                json!({ "cause": "never-reached" }),
            ),
            ("no run got as far as this clause: ensures b;", json!({ "cause": "silent-clause" })),
            ("the left side of this `==>` was never true: b", json!({ "cause": "silent-clause" })),
            ("this is assumed, and can be false: b", json!({ "cause": "other" })),
        ] {
            assert_eq!(json!(topic_of_message(message)), topic, "{message}");
        }
    }

    #[test]
    fn what_is_stored_already_is_left_as_it_is() {
        let note = json!({ "message": "A#f() was not tested: x", "cause": "other" });
        let stored = json!({ "notes": [note], "kind": "null", "message": "x", "facts": {} });
        let mut read = stored.clone();
        complete_summary(&mut read);
        complete_record(&mut read);
        assert_eq!(read, stored);
    }
}
