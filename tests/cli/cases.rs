//! The acceptance cases in `tests/cases`.

use crate::support::{Sandbox, files_under, repository};
use serde_json::Value;
use std::fs;
use std::path::Path;

fn matches(wanted: &Value, got: &Value) -> bool {
    let agrees = |key: &str| match &wanted[key] {
        Value::Null => true,
        Value::Array(choices) => choices.contains(&got[key]),
        only => *only == got[key],
    };
    let in_file = |name: &str| Path::new(got["file"].as_str().unwrap()).ends_with(name);
    agrees("kind") && agrees("line") && wanted["file"].as_str().is_none_or(in_file)
}

/// A copy of a case, in whose Java files `{case}` has become the folder of that copy.
pub fn set_up(case: &Path) -> Sandbox {
    let sandbox = Sandbox::copy_of(case);
    let folder = sandbox.path("");
    let sources = files_under(&folder).into_iter();
    for file in sources.filter(|file| file.extension().is_some_and(|ending| ending == "java")) {
        // Some cases are in other encodings on purpose, and those name no folder.
        if let Ok(text) = fs::read_to_string(&file) {
            fs::write(file, text.replace("{case}", folder.to_str().unwrap().trim_end_matches('/')))
                .unwrap();
        }
    }
    sandbox
}

fn check(case: &Path, options: &[&str]) {
    let expected: Value =
        serde_json::from_slice(&fs::read(case.join("expected.json")).unwrap()).unwrap();
    let listed = |key: &str| expected[key].as_array().cloned().unwrap_or_default();
    let sandbox = set_up(case);
    let mut arguments = listed("args");
    let classes = tempfile::tempdir().unwrap();
    if let Some(library) = expected["library"].as_str() {
        let (sources, classes) =
            (files_under(&sandbox.path(library)), classes.path().to_str().unwrap());
        let sources = sources.iter().map(|file| file.to_str().unwrap());
        sandbox.javac(&["-d", classes].into_iter().chain(sources).collect::<Vec<_>>());
        fs::remove_dir_all(sandbox.path(library)).unwrap();
        arguments.extend(["--classpath".into(), classes.into()]);
    }
    arguments.extend(options.iter().map(|&option| option.into()));
    if expected["stop_at_first"] == true {
        arguments.push("--fail-fast".into());
    }
    let run =
        sandbox.fuzz(200_000, &arguments.iter().filter_map(Value::as_str).collect::<Vec<_>>());
    let context = format!("{}\n{}", case.display(), run.text);

    let status = expected["exit"].as_i64().unwrap_or((!listed("findings").is_empty()).into());
    assert_eq!(i64::from(run.status), status, "{context}");
    for words in listed("says") {
        assert!(
            run.text.to_lowercase().contains(&words.as_str().unwrap().to_lowercase()),
            "{context}"
        );
    }
    for name in listed("unchanged").iter().map(|name| name.as_str().unwrap()) {
        assert_eq!(fs::read(sandbox.path(name)).unwrap(), fs::read(case.join(name)).unwrap());
    }
    for name in listed("absent").iter().map(|name| name.as_str().unwrap()) {
        assert!(!sandbox.path(name).exists(), "{name} was created in {context}");
    }
    if status == 2 {
        return;
    }
    let true_findings = [listed("findings"), listed("may_find")].concat();
    let count = run.list("findings").len();
    assert!((listed("findings").len()..=true_findings.len()).contains(&count), "{context}");
    for got in run.list("findings") {
        let is_listed = true_findings.iter().any(|wanted| matches(wanted, got));
        assert!(is_listed, "unexpected {got} in {context}");
    }
    for key in ["findings", "notes"] {
        for wanted in listed(key) {
            assert!(
                run.list(key).iter().any(|got| matches(&wanted, got)),
                "missed {wanted} in {context}"
            );
        }
    }
    for unwanted in listed("no_notes") {
        let is_absent = !run.list("notes").iter().any(|got| matches(&unwanted, got));
        assert!(is_absent, "unwanted {unwanted} in {context}");
    }
    if expected["all_branches"] == true {
        let branches = &run.summary["branches"];
        assert!(branches["total"] != 0 && branches["covered"] == branches["total"], "{context}");
    }
}

fn check_all(group: &str) {
    check_all_with(group, &[]);
}

fn check_all_with(group: &str, options: &[&str]) {
    let files = files_under(&repository("tests/cases").join(group));
    let cases: Vec<_> = files.iter().filter(|file| file.ends_with("expected.json")).collect();
    assert!(!cases.is_empty());
    for expected in cases {
        check(expected.parent().unwrap(), options);
    }
}

#[test]
fn basic_contracts_give_the_right_findings() {
    check_all("basic");
}

#[test]
fn files_are_read_as_people_save_them() {
    check_all("files");
}

#[test]
fn drivers_and_projects_run_unchanged() {
    check_all("drivers");
}

#[test]
fn contracts_on_objects_give_the_right_findings() {
    check_all("contracts");
}

#[test]
fn unruly_programs_do_no_harm() {
    check_all("unruly");
}

#[test]
fn search_alone_finds_what_is_well_hidden() {
    check_all_with("search", &["--no-solver"]);
}

#[test]
fn two_run_clauses_give_the_right_findings() {
    check_all("relations");
}

#[test]
fn z3_meets_the_preconditions_that_search_cannot() {
    check_all("solver");
}

#[test]
fn only_sentences_reach_a_parser() {
    check_all("grammars");
}

#[test]
fn verdicts_follow_the_rules_of_jml() {
    check_all("verdicts");
}
