//! The acceptance cases: one test for each folder in `tests/cases`, named `group::folder`.

#[path = "cli/support/jars.rs"]
mod jars;
#[expect(dead_code, reason = "the cases need only part of what the other tests do")]
#[path = "cli/support/sandbox.rs"]
mod sandbox;

use libtest_mimic::{Arguments, Trial};
use sandbox::{Sandbox, files_under, repository};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let files = files_under(&repository("tests/cases"));
    let answers = files.iter().filter(|file| file.ends_with("expected.json"));
    let trials: Vec<_> = answers.map(|answer| trial(answer.parent().unwrap())).collect();
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(case: &Path) -> Trial {
    let name = |folder: &Path| folder.file_name().unwrap().to_str().unwrap().to_owned();
    let (group, case) = (name(case.parent().unwrap()), case.to_owned());
    Trial::test(format!("{group}::{}", name(&case)), move || {
        // These cases are there to test the search, so Z3 must not solve them for it.
        let options: &[_] = if group == "search" { &["--no-solver"] } else { &[] };
        let is_deep =
            ["search", "grammars", "inputs", "drivers", "jazzer", "solver"].contains(&&*group);
        // The solver earns its time by the search's effort. These cases end at their finding.
        let runs = if group == "branches" {
            200_000_000
        } else if is_deep {
            200_000
        } else {
            50_000
        };
        check(&case, runs, options);
        Ok(())
    })
}

fn matches(wanted: &Value, got: &Value) -> bool {
    let agrees = |key: &str| match &wanted[key] {
        Value::Null => true,
        Value::Array(choices) => choices.contains(&got[key]),
        only => *only == got[key],
    };
    let in_file = |name: &str| Path::new(got["file"].as_str().unwrap()).ends_with(name);
    agrees("kind") && agrees("line") && wanted["file"].as_str().is_none_or(in_file)
}

fn check(case: &Path, usual_runs: u32, options: &[&str]) {
    let expected: Value =
        serde_json::from_slice(&fs::read(case.join("expected.json")).unwrap()).unwrap();
    let listed = |key: &str| expected[key].as_array().cloned().unwrap_or_default();
    let sandbox = Sandbox::of_case(case);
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
    for artifact in listed("jars") {
        let jar = jars::fetch(artifact.as_str().unwrap());
        arguments.extend(["--classpath".into(), jar.to_str().unwrap().into()]);
    }
    arguments.extend(options.iter().map(|&option| option.into()));
    if expected["stop_at_first"] == true {
        arguments.push("--fail-fast".into());
    }
    let runs = expected["runs"].as_u64().map_or(usual_runs, |runs| runs.try_into().unwrap());
    let run = sandbox.fuzz(runs, &arguments.iter().filter_map(Value::as_str).collect::<Vec<_>>());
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
