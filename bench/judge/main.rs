//! Scores `mutate`, `suggest` and `diff` on public datasets. `bench/README.md` has the method.

#[path = "../common/mod.rs"]
mod common;
mod mutants;
mod pairs;
mod plain;
mod preconditions;
mod stripped;

use anyhow::{Result, ensure};
use clap::Parser;
use common::dataset::program::{self, Program};
use common::jmlfuzz::{read_summary, timed};
use common::options::RunOptions;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Parser)]
struct Arguments {
    part: Option<Part>,
    /// The checkouts that the part needs
    datasets: Vec<PathBuf>,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// `mutate` on folders with one verified program each, such as Java-JML
    Mutate,
    /// `suggest` on such folders, without their preconditions
    Suggest,
    /// `diff` on a checkout of shrBadihi/EqBench
    Eqbench,
    /// `diff` on a checkout of jkoppel/QuixBugs
    Quixbugs,
}

/// Runs commands of jmlfuzz, each without a cache and with one worker.
struct Bench<'a> {
    options: &'a RunOptions,
    /// It gets a folder for each subject.
    root: PathBuf,
}

impl Bench<'_> {
    /// Gives the seconds that it took. Its output goes to a log that is named after the first word.
    fn jmlfuzz(&self, folder: &Path, words: &[&str]) -> Result<f64> {
        let mut command = Command::new(self.options.binary()?);
        command.current_dir(folder).args(words).env("XDG_CACHE_HOME", "/dev/null");
        timed(&mut command, &folder.join(format!("{}.log", words[0])))
    }

    /// Runs a command that fuzzes, for the time of the options, and gives its summary.
    fn fuzz(&self, folder: &Path, words: &[&str], output: &str, seed: u64) -> Result<Value> {
        let (time, seed) = (format!("{}ms", self.options.time.as_millis()), seed.to_string());
        let usual = ["-j", "1", "--timeout", "2s", "--time", &time, "--seed", &seed, "-o", output];
        self.jmlfuzz(folder, &[words, &usual].concat())?;
        summary(&folder.join(output))
    }
}

fn summary(output: &Path) -> Result<Value> {
    Ok(serde_json::from_str(&read_summary(output)?)?)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn main() -> Result<()> {
    let Arguments { part, datasets, run } = Arguments::parse();
    let Some(part) = part else {
        eprintln!("nothing is scored without a dataset: see `cargo bench --bench judge -- -h`");
        return Ok(());
    };
    ensure!(!datasets.is_empty(), "give the checkout of a dataset after the part's name");
    let temporary = tempfile::tempdir()?;
    let bench = Bench { options: &run, root: run.folder(&temporary)? };
    let programs = || -> Result<Vec<(usize, Program)>> {
        let mut all = Vec::new();
        for (number, dataset) in datasets.iter().enumerate() {
            let selected =
                program::verified(dataset)?.into_iter().filter(|it| it.is_selected_by(&run.only));
            all.extend(selected.map(|it| (number, it)));
        }
        Ok(all)
    };
    match part {
        Part::Mutate => mutants::score(&bench, &programs()?),
        Part::Suggest => preconditions::score(&bench, &programs()?),
        Part::Eqbench => pairs::score(&bench, pairs::of_eqbench(&datasets[0])?),
        Part::Quixbugs => pairs::score(&bench, pairs::of_quixbugs(&datasets[0])?),
    }
}
