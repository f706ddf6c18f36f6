//! Scores jmlfuzz on checkouts of the Java+JML datasets, and prints Markdown.

#[path = "../common.rs"]
mod common;
mod pool;
mod program;
mod report;
mod run;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Parser;
use tempfile::TempDir;

use crate::program::Program;
use crate::run::{Runner, Summary};

/// Fuzzes verified programs, which should give no finding, and their mutants, which should.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench datasets --")]
struct Arguments {
    /// A checkout of Java-JML: one folder for each verified program
    verified: Option<PathBuf>,

    /// A checkout of the mutants, or its folder that holds PROGRAM/bugN/
    mutants: Option<PathBuf>,

    /// The jmlfuzz to score
    #[arg(long, default_value = common::BUILT_BINARY)]
    binary: PathBuf,

    /// Only the programs whose name matches, such as Time or 'Stack*/bug1?'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,

    /// The seed of each run
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// How long each program is fuzzed
    #[arg(long, default_value = "5s", value_parser = humantime::parse_duration)]
    time: Duration,

    /// How many programs run at once, each with one worker
    #[arg(short, long, default_value = "1")]
    jobs: NonZeroUsize,

    /// A new or empty folder that keeps each run's sources, log and output
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,

    /// Cargo adds this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// A verified program, and those of its mutants that were asked for.
struct Family {
    verified: Program,
    mutants: Vec<Program>,
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this program too, with arguments that are not meant for it.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let arguments = Arguments::parse();
    let Some(verified) = &arguments.verified else {
        eprintln!("no dataset is scored without a path: see `cargo bench --bench datasets -- -h`");
        return Ok(());
    };
    let mutants = arguments.mutants.as_deref().map(program::mutants).transpose()?;
    let families =
        select(program::verified(verified)?, mutants.unwrap_or_default(), &arguments.only)?;

    let temporary = TempDir::new()?;
    let folder = arguments.keep.as_deref().unwrap_or(temporary.path());
    let runner = Runner::new(&arguments.binary, folder, arguments.seed, arguments.time)?;
    let failures = score(&families, &runner, arguments.jobs);
    ensure!(failures == 0, "{failures} runs failed, so the figures are incomplete");
    Ok(())
}

/// A verified program runs whenever one of its mutants does, since it tells what counts.
fn select(verified: Vec<Program>, mutants: Vec<Program>, only: &[String]) -> Result<Vec<Family>> {
    let mut families: Vec<_> =
        verified.into_iter().map(|verified| Family { verified, mutants: Vec::new() }).collect();
    for mutant in mutants.into_iter().filter(|mutant| mutant.is_selected_by(only)) {
        let twin = families.iter_mut().find(|family| family.verified.has_the_files_of(&mutant));
        let Some(twin) = twin else {
            bail!(
                "no verified program has the same Java files as {}; give the whole of Java-JML",
                mutant.name
            );
        };
        twin.mutants.push(mutant);
    }
    families.retain(|family| family.verified.is_selected_by(only) || !family.mutants.is_empty());
    ensure!(!families.is_empty(), "--only matches no program; names are like Time or Time/bug3");
    Ok(families)
}

/// Gives the number of runs that failed.
fn score(families: &[Family], runner: &Runner, jobs: NonZeroUsize) -> usize {
    let summaries = pool::map(families, jobs, |family| runner.verified(&family.verified));
    let verified: Vec<_> = families.iter().map(|family| &family.verified).zip(&summaries).collect();
    report::print_verified(&verified);

    let mut mutants: Vec<(&Program, &Summary)> = Vec::new();
    for (family, twin) in families.iter().zip(&summaries) {
        // Without the twin's findings, nobody can tell which of a mutant's count.
        if let Ok(twin) = twin {
            mutants.extend(family.mutants.iter().map(|mutant| (mutant, twin)));
        }
    }
    let fates = pool::map(&mutants, jobs, |(mutant, twin)| runner.mutant(mutant, twin));
    if !mutants.is_empty() {
        let scored = mutants.iter().zip(&fates);
        let scored = scored.map(|(&(program, twin), fate)| report::Mutant { program, twin, fate });
        report::print_mutants(&scored.collect::<Vec<_>>());
    }
    summaries.iter().chain(&fates).filter(|summary| summary.is_err()).count()
}
