//! Judges the tests that `jmlfuzz junit` exports, and prints Markdown.

#[path = "../common.rs"]
mod common;
#[path = "../datasets/family.rs"]
mod family;
#[path = "../jacoco.rs"]
mod jacoco;
#[path = "../jdk.rs"]
#[expect(dead_code, reason = "only the comparison prints the JDK's version")]
mod jdk;
#[path = "../maven.rs"]
mod maven;
#[path = "../datasets/options.rs"]
mod options;
#[path = "../datasets/pool.rs"]
mod pool;
#[path = "../process.rs"]
mod process;
#[path = "../datasets/program.rs"]
mod program;
mod suite;
mod tools;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use tempfile::TempDir;

use crate::common::print_header;
use crate::family::Family;
use crate::options::Options;
use crate::program::Program;
use crate::suite::{Exporter, Suite};
use crate::tools::{Share, Tools, Verdict};

/// Exports the passing tests of verified programs, and runs them on those and on their mutants.
/// Without a dataset, has PIT score the tests of the examples.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench suites --")]
struct Arguments {
    #[command(flatten)]
    options: Options,
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this program too, with arguments that are not meant for it.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let Arguments { options } = Arguments::parse();
    let (temporary, tools) = (TempDir::new()?, &Tools::fetch()?);
    let (binary, folder) = (&options.binary()?, options.folder(&temporary)?);
    let exporter = Exporter { tools, binary, seed: options.seed, time: options.time };
    match options.families()? {
        Some(families) => score_dataset(&families, &exporter, &folder, &options),
        None => score_examples(&exporter, &folder, &options),
    }
}

fn score_examples(exporter: &Exporter<'_>, root: &Path, options: &Options) -> Result<()> {
    let mut examples = program::mutants(&common::in_project("examples"))?;
    examples.retain(|each| each.name.ends_with("/correct") && each.is_selected_by(&options.only));
    // Without its grammar, a parser has findings and no passing tests.
    examples.retain(|each| !each.name.starts_with("json-flattener"));
    let folders = compile(exporter.tools, &examples, root)?;
    let scores = pool::map(&folders, options.jobs, |folder| -> Result<_> {
        let suite = exporter.suite(folder)?;
        Ok((suite.count, exporter.tools.pit(&suite.for_junit_4, folder)?))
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

fn score_dataset(
    families: &[Family],
    exporter: &Exporter<'_>,
    root: &Path,
    options: &Options,
) -> Result<()> {
    let scores = pool::map(families, options.jobs, |family| {
        let score = score_family(family, exporter, root);
        let outcome = score.as_ref().map_or_else(|error| format!("{error:#}"), |_| "done".into());
        eprintln!("{}: {outcome}", family.verified.name);
        score
    });
    print_header(&["Program", "Tests", "Slowest run", "summary.json", "JaCoCo", "Mutants caught"]);
    let (mut tests, mut totals, mut hangs, mut survivors) = (0, [[0; 2]; 3], 0, Vec::new());
    for (Family { verified, mutants }, score) in families.iter().zip(scores) {
        let (suite, verdicts) = score.context(verified.name.clone())?;
        let passing = mutants.iter().zip(&verdicts).filter(|&(_, &each)| each == Verdict::Passes);
        let passing: Vec<_> = passing.map(|(mutant, _)| mutant.name.as_str()).collect();
        let caught = [mutants.len() - passing.len(), mutants.len()];
        let shares = [suite.branches_by_summary, suite.branches_by_jacoco, caught];
        let (count, seconds) = (suite.count, suite.slowest.as_secs_f64());
        println!(
            "| {} | {count} | {seconds:.1} s | {} |",
            verified.name,
            shares.map(of).join(" | ")
        );
        totals.iter_mut().zip(shares).for_each(|(total, share)| *total = sum(*total, share));
        tests += count;
        hangs += verdicts.iter().filter(|&&each| each == Verdict::Hangs).count();
        survivors.extend(passing);
    }
    println!("| All | {tests} | | {} |", totals.map(of).join(" | "));
    println!(
        "\nCaught because a test does not end: {hangs}\n\nSurvivors: {}",
        survivors.join(", ")
    );
    Ok(())
}

/// The suite, and what it says of each mutant.
fn score_family(
    Family { verified, mutants }: &Family,
    exporter: &Exporter<'_>,
    root: &Path,
) -> Result<(Suite, Vec<Verdict>)> {
    let tools = exporter.tools;
    let own = compile(tools, std::slice::from_ref(verified), &root.join("verified"))?;
    let suite = exporter.suite(&own[0])?;
    let judge = |folder: PathBuf| Ok(tools.run(&suite.for_junit_4, &folder.join("classes"), 0)?.0);
    let verdicts = compile(tools, mutants, &root.join("mutants"))?.into_iter().map(judge);
    let verdicts = verdicts.collect::<Result<_>>()?;
    Ok((suite, verdicts))
}

/// Gives a folder for each program, with its `src` and its `classes`.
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
