//! JUnit's XML, as CI servers read it and as Jenkins' `junit-10.xsd` allows it.
//! Only a target that was fuzzed without a finding passes.

use super::markup::fill;
use crate::campaign::TargetStatus;
use crate::report::details::{Details, Finding, Note, StoredLocation, Target};
use anyhow::Result;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;
use std::collections::BTreeMap;

/// The suite for the notes. The space keeps it apart from the suite of any class.
const NOTES_SUITE: &str = "jmlfuzz notes";

#[derive(Serialize)]
struct TestCase<'a> {
    name: String,
    place: Option<&'a StoredLocation>,
    /// The name of the element that says why it did not pass.
    outcome: Option<&'static str>,
    kind: &'a str,
    message: &'a str,
    lines: Vec<String>,
}

pub fn render(details: &Details) -> Result<String> {
    let mut findings = details.findings_by_target();
    let mut cases: Vec<_> = details
        .targets
        .iter()
        .map(|target| {
            let own = findings.remove(target.name.as_str());
            (target.name.as_str(), own.map_or_else(|| without_finding(target), |own| failed(&own)))
        })
        .collect();
    // A method that only makes the arguments of targets can fail too.
    cases.extend(findings.into_iter().map(|(name, own)| (name, failed(&own))));

    let mut suites: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, case) in cases {
        let (class, method) = name.split_once('#').unwrap_or((name, name));
        suites.entry(class).or_default().push(TestCase { name: method.to_owned(), ..case });
    }
    let notes: Vec<_> = details.notes.iter().map(noted).collect();
    // The schema has a place for the file of a suite, and none for that of a case.
    let suites = suites.into_iter().map(|(class, cases)| {
        let place = cases.iter().filter_map(|case| case.place).find(|place| place.line.is_some());
        (class, place.map(|place| &place.file), cases)
    });
    let suites: Vec<_> =
        suites.chain((!notes.is_empty()).then_some((NOTES_SUITE, None, notes))).collect();
    let all: Vec<_> =
        suites.iter().flat_map(|(_, _, cases)| cases).map(|case| case.outcome).collect();
    let context = context! {
        suites => Serde(&suites),
        outcomes => Serde(all),
        seconds => format!("{:.3}", details.seconds),
    };
    fill(&[("junit.xml", include_str!("junit.xml"))], context)
}

/// Many readers show one failure for each case, so one failure holds all the findings of a target.
fn failed<'a>(findings: &[&'a Finding]) -> TestCase<'a> {
    let describe = |finding: &&Finding| {
        let heading = format!("finding {} at {}", finding.id, finding.place);
        std::iter::once(heading).chain(finding.lines()).chain([String::new()]).collect::<Vec<_>>()
    };
    TestCase {
        name: String::new(),
        place: Some(&findings[0].place),
        outcome: Some("failure"),
        kind: &findings[0].kind,
        message: &findings[0].message,
        lines: findings.iter().flat_map(describe).collect(),
    }
}

fn without_finding(target: &Target) -> TestCase<'_> {
    let (outcome, message) = match target.status {
        TargetStatus::Fuzzed => (None, ""),
        TargetStatus::NoValidInput => (Some("skipped"), "not tested: it got no valid input"),
        TargetStatus::Skipped => (Some("skipped"), "not tested: it cannot be called"),
    };
    let lines = vec![format!("{} calls, {} valid", target.calls, target.valid_calls)];
    TestCase {
        name: String::new(),
        place: target.place.as_ref(),
        outcome,
        kind: "",
        message,
        lines,
    }
}

fn noted(note: &Note) -> TestCase<'_> {
    let place = note.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
    TestCase {
        name: format!("{place}{}: {}", note.kind, note.message),
        place: note.place.as_ref(),
        outcome: Some(if note.fails { "failure" } else { "skipped" }),
        kind: &note.kind,
        message: &note.message,
        lines: note.code.clone(),
    }
}
