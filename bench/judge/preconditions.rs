//! `suggest` on verified programs whose `requires` clauses have been taken out.

use crate::common::dataset::program::Program;
use crate::common::pool;
use crate::stripped::Source;
use crate::{Bench, items, summary, text};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const COMPARED_INPUTS: &str = "100000";

/// A method that throws without its preconditions.
struct Row {
    method: String,
    clause: Option<String>,
    /// Whether a new run with the clause calls it, and finds no exception in it.
    is_clean: bool,
    has_valid_call: bool,
    /// None if the original precondition could not be compared with the clause.
    matches: Option<bool>,
}

pub fn score(bench: &Bench<'_>, programs: &[(usize, Program)]) -> Result<()> {
    ensure!(!programs.is_empty(), "--only matches no program");
    let all = pool::map(programs, bench.options.jobs, |(dataset, program)| {
        rows(bench, program, &program.copy_under(&bench.root.join(dataset.to_string()))?)
    });
    let mut table = Vec::new();
    for ((dataset, program), rows) in programs.iter().zip(all) {
        match rows {
            Ok(rows) => table.extend(rows.into_iter().map(|row| (*dataset, row))),
            Err(error) => println!("{}: not run: {error:#}", program.name),
        }
    }
    for (_, Row { method, clause, is_clean, matches, .. }) in &table {
        println!(
            "{method}: clean {is_clean}, matches {matches:?}: {}",
            clause.as_deref().unwrap_or("no clause")
        );
    }
    println!(
        "\n| Dataset | Methods that throw | With a clause | Clean | Clause without a valid call | Same as the original | Not comparable |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for dataset in table.iter().map(|it| it.0).collect::<BTreeSet<_>>() {
        let count = |test: fn(&Row) -> bool| {
            table.iter().filter(|it| it.0 == dataset && test(&it.1)).count().to_string()
        };
        let counts = [
            count(|_| true),
            count(|it| it.clause.is_some()),
            count(|it| it.is_clean),
            count(|it| it.clause.is_some() && !it.has_valid_call),
            count(|it| it.matches == Some(true)),
            count(|it| it.clause.is_some() && it.matches.is_none()),
        ];
        println!("| {} | {} |", dataset + 1, counts.join(" | "));
    }
    Ok(())
}

/// There are none for a program without preconditions.
fn rows(bench: &Bench<'_>, program: &Program, folder: &Path) -> Result<Vec<Row>> {
    let mut sources = Vec::new();
    for name in &program.files {
        let file = folder.join("src").join(name);
        let source = Source::new(String::from_utf8_lossy(&fs::read(&file)?).into_owned());
        fs::write(file, source.stripped())?;
        sources.push((name, source));
    }
    if !sources.iter().any(|(_, source)| source.has_preconditions()) {
        return Ok(Vec::new());
    }
    let targets_of = |summary: &Value, kinds: &[&str]| -> BTreeSet<String> {
        let findings = items(&summary["findings"]).filter(|it| kinds.contains(&text(&it["kind"])));
        findings.map(|it| text(&it["target"]).to_owned()).collect()
    };
    let seed = bench.options.seed;
    let throwing =
        targets_of(&bench.fuzz(folder, &["run", "src"], "before", seed)?, &["exception"]);
    if throwing.is_empty() {
        return Ok(Vec::new());
    }
    bench.jmlfuzz(folder, &["suggest", "--write", "-o", "before", "--seed", &seed.to_string()])?;
    let suggestions: Value =
        serde_json::from_slice(&fs::read(folder.join("before/suggestions.json"))?)?;
    let after = bench.fuzz(folder, &["run", "src"], "after", seed + 1000)?;
    // A clause on a helper turns the helper's exception into a broken precondition in its caller.
    let still_failing = targets_of(&after, &["exception", "precondition"]);
    let row = |method: String| -> Result<Row> {
        let suggestion = items(&suggestions["suggestions"])
            .find(|it| it["method"] == method && it["requires"].is_string());
        let has_valid_call =
            items(&after["targets"]).any(|it| it["name"] == method && it["valid_calls"] != 0);
        let matches =
            suggestion.map(|it| matches(bench, program, &sources, it)).transpose()?.flatten();
        let (clause, is_clean) = (
            suggestion.map(|it| text(&it["requires"]).to_owned()),
            has_valid_call && !still_failing.contains(&method),
        );
        Ok(Row { is_clean: is_clean && clause.is_some(), method, clause, has_valid_call, matches })
    };
    throwing.into_iter().map(row).collect()
}

/// Has jmlfuzz look for an input on which the clause and the original precondition disagree.
fn matches(
    bench: &Bench<'_>,
    program: &Program,
    sources: &[(&String, Source)],
    suggestion: &Value,
) -> Result<Option<bool>> {
    let temporary = tempfile::tempdir()?;
    let (folder, file) = (program.copy_under(temporary.path())?, text(&suggestion["file"]));
    let (_, source) = sources
        .iter()
        .find(|(name, _)| Path::new(file).ends_with(name))
        .context("a file is unknown")?;
    let (class, name) =
        text(&suggestion["method"]).split_once('#').context("a method has no class")?;
    let is_constructor = name.starts_with(&format!("{class}(")) || name.starts_with('<');
    let line = suggestion["line"].as_u64().context("a method has no line")? as usize;
    let Some(code) = source.with_comparison(line, is_constructor, text(&suggestion["requires"]))
    else {
        return Ok(None);
    };
    fs::write(folder.join(file), code)?;
    let seed = bench.options.seed.to_string();
    let words = [
        "run",
        "src",
        "--target",
        "*#matches",
        "--runs",
        COMPARED_INPUTS,
        "-j",
        "1",
        "--seed",
        &seed,
        "-o",
        "out",
    ];
    if bench.jmlfuzz(&folder, &words).is_err() {
        return Ok(None);
    }
    let summary = summary(&folder.join("out"))?;
    let is_unchecked = items(&summary["notes"])
        .any(|it| it["kind"] == "unchecked" && text(&it["message"]).contains("<==> ("));
    let differs = items(&summary["findings"]).any(|it| text(&it["target"]).contains("#matches("));
    Ok((differs || !is_unchecked).then_some(!differs))
}
