//! Judges the tests that `jmlfuzz junit` exports, and prints Markdown.

#[path = "../common/mod.rs"]
mod common;
mod suite;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use tempfile::TempDir;

use crate::common::dataset::family::Family;
use crate::common::dataset::options::Options;
use crate::common::dataset::program::{self, Program};
use crate::common::tools::{Outcome, Share, Tools};
use crate::common::{in_project, pool, print_header};
use crate::suite::{Exporter, Suite};

/// Exports the passing tests of verified programs, and runs them on those and on their mutants.
/// Without a dataset, has PIT score the tests of the examples.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench suites --")]
struct Arguments {
    #[command(flatten)]
    options: Options,
}

fn main() -> Result<()> {
    if !common::is_benchmarking() {
        return Ok(());
    }
    let Arguments { options } = Arguments::parse();
    let (temporary, tools) = (TempDir::new()?, &Tools::fetch()?);
    let (folder, exporter) =
        (options.run.folder(&temporary)?, Exporter { tools, options: &options.run });
    match options.families()? {
        Some(families) => score_dataset(&families, &exporter, &folder),
        None => score_examples(&exporter, &folder),
    }
}

fn score_examples(exporter: &Exporter<'_>, root: &Path) -> Result<()> {
    let options = exporter.options;
    let mut examples = program::mutants(&in_project("examples"))?;
    examples.retain(|each| each.name.ends_with("/correct") && each.is_selected_by(&options.only));
    // Without its grammar, a parser has findings and no passing tests.
    examples
        .retain(|each| !["json-flattener", "optimiser"].iter().any(|it| each.name.starts_with(it)));
    let folders = compile(exporter.tools, &examples, root)?;
    let scores = pool::map(&folders, options.jobs, |folder| -> Result<_> {
        let suite = exporter.suite(folder)?;
        Ok((suite.for_junit_4.count, exporter.tools.pit(&suite.for_junit_4, folder)?.detected()))
    });
    print_header(&["Example", "Tests", "PIT's mutants detected"]);
    let (mut tests, mut detected) = (0, [0; 2]);
    for (example, score) in examples.iter().zip(scores) {
        let (count, share) = score.context(example.name.clone())?;
        println!("| {} | {count} | {} |", example.family(), of(share));
        (tests, detected) = (tests + count, sum(detected, share));
    }
    println!("| All | {tests} | {} |", of(detected));
    Ok(())
}

fn score_dataset(families: &[Family], exporter: &Exporter<'_>, root: &Path) -> Result<()> {
    let scores = pool::map(families, exporter.options.jobs, |family| {
        let score = score_family(family, exporter, root);
        let outcome = score.as_ref().map_or_else(|error| format!("{error:#}"), |_| "done".into());
        eprintln!("{}: {outcome}", family.verified.name);
        score
    });
    print_header(&["Program", "Tests", "Slowest run", "summary.json", "JaCoCo", "Mutants caught"]);
    let (mut tests, mut totals, mut hangs, mut survivors) = (0, [[0; 2]; 3], 0, Vec::new());
    for (Family { verified, mutants }, score) in families.iter().zip(scores) {
        let (suite, outcomes) = score.context(verified.name.clone())?;
        let passing = mutants.iter().zip(&outcomes).filter(|&(_, &each)| each == Outcome::Passes);
        let passing: Vec<_> = passing.map(|(mutant, _)| mutant.name.as_str()).collect();
        let caught = [mutants.len() - passing.len(), mutants.len()];
        let shares = [suite.branches_by_summary, suite.branches_by_jacoco, caught];
        let (count, seconds) = (suite.for_junit_4.count, suite.slowest.as_secs_f64());
        println!(
            "| {} | {count} | {seconds:.1} s | {} |",
            verified.name,
            shares.map(of).join(" | ")
        );
        totals.iter_mut().zip(shares).for_each(|(total, share)| *total = sum(*total, share));
        tests += count;
        hangs += outcomes.iter().filter(|&&each| each == Outcome::Hangs).count();
        survivors.extend(passing);
    }
    println!("| All | {tests} | | {} |", totals.map(of).join(" | "));
    println!(
        "\nCaught because a test does not end: {hangs}\n\nSurvivors: {}",
        survivors.join(", ")
    );
    Ok(())
}

/// The tests of a verified program, and their outcome on each of its mutants.
fn score_family(
    Family { verified, mutants }: &Family,
    exporter: &Exporter<'_>,
    root: &Path,
) -> Result<(Suite, Vec<Outcome>)> {
    let tools = exporter.tools;
    let own = compile(tools, std::slice::from_ref(verified), &root.join("verified"))?;
    let suite = exporter.suite(&own[0])?;
    let judge = |folder: PathBuf| Ok(tools.run(&suite.for_junit_4, &folder.join("classes"), 0)?.0);
    let outcomes = compile(tools, mutants, &root.join("mutants"))?.into_iter().map(judge);
    let outcomes = outcomes.collect::<Result<_>>()?;
    Ok((suite, outcomes))
}

/// Copies and compiles programs. Returns a folder for each, with its `src` and its `classes`.
fn compile(tools: &Tools, programs: &[Program], root: &Path) -> Result<Vec<PathBuf>> {
    let folders = programs.iter().map(|program| program.copy_under(root));
    let folders = folders.collect::<Result<Vec<_>>>()?;
    tools.compile_each(&folders)?;
    Ok(folders)
}

fn sum(one: Share, other: Share) -> Share {
    [one[0] + other[0], one[1] + other[1]]
}

fn of([part, whole]: Share) -> String {
    format!("{part} of {whole}")
}
