//! Scores jmlfuzz on checkouts of the Java+JML datasets, and prints Markdown.

#[path = "../common/mod.rs"]
mod common;
mod report;
mod run;

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::Parser;
use tempfile::TempDir;

use crate::common::dataset::family::Family;
use crate::common::dataset::options::Options;
use crate::common::dataset::program::Program;
use crate::common::pool;
use crate::run::{Runner, Summary};

/// Fuzzes verified programs, which should give no finding, and their mutants, which should.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench datasets --")]
struct Arguments {
    #[command(flatten)]
    options: Options,
}

fn main() -> Result<()> {
    if !common::is_benchmarking() {
        return Ok(());
    }
    let Arguments { options } = Arguments::parse();
    let Some(families) = options.families()? else {
        eprintln!("no dataset is scored without a path: see `cargo bench --bench datasets -- -h`");
        return Ok(());
    };
    let temporary = TempDir::new()?;
    let options = options.run;
    let (binary, folder) = (options.binary()?, options.folder(&temporary)?);
    let runner = Runner { binary, folder, seed: options.seed, time: options.time };
    let failures = score(&families, &runner, options.jobs);
    ensure!(failures == 0, "{failures} runs failed, so the figures are incomplete");
    Ok(())
}

/// Prints the scores, and returns the number of runs that failed.
fn score(families: &[Family], runner: &Runner, jobs: NonZeroUsize) -> usize {
    let summaries = pool::map(families, jobs, |family| runner.verified(&family.verified));
    let verified: Vec<_> = families.iter().map(|family| &family.verified).zip(&summaries).collect();
    report::print_verified(&verified);

    let mut mutants: Vec<(&Program, &Summary)> = Vec::new();
    for (family, twin) in families.iter().zip(&summaries) {
        // If the verified twin's run failed, nobody can tell which of a mutant's findings count.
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
