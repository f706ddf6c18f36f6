//! A real JSON parser, with a grammar and with bytes alone.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::Options;
use crate::common::{in_project, jmlfuzz, print_header, process};
use crate::measurement::{Spread, Tally};
use crate::rig::Rig;

const SECONDS: u32 = 20;

pub fn compare(rig: &Rig, options: &Options) -> Result<()> {
    let (classes, mut javac) = (TempDir::new()?, rig.jdk.javac());
    javac.arg("-cp").arg(rig.jar("gson")).arg("-d").arg(classes.path());
    process::stdout_of(javac.arg(in_project("bench/grammars/StrictGsonDriver.java")))?;
    let mut rows = [("With the grammar", true, Vec::new()), ("Bytes alone", false, Vec::new())];
    for seed in 1..=options.seeds.get() {
        for (_, has_grammar, samples) in &mut rows {
            samples.push(sample(rig, options, classes.path(), *has_grammar, seed)?);
        }
    }
    println!();
    print_header(&["Gson", "Inputs per second", "Valid inputs per second", "Branches"]);
    for (name, _, samples) in rows {
        let [all, valid, branches] =
            [0, 1, 2].map(|at| samples.iter().map(|it| it[at]).collect::<Spread>());
        println!("| {name} | {all} | {valid} | {} |", branches.show(|count| count.to_string()));
    }
    Ok(())
}

/// The inputs per second, the valid inputs per second, and the branches of one run.
fn sample(
    rig: &Rig,
    options: &Options,
    classes: &Path,
    has_grammar: bool,
    seed: u32,
) -> Result<[f64; 3]> {
    let (folder, seconds) = (TempDir::new()?, options.seconds.map_or(SECONDS, Into::into));
    let (output, counts) = (folder.path().join("out"), folder.path().join("counts"));
    let mut command = jmlfuzz::run_command(&rig.binary, classes, &output);
    command.current_dir(folder.path()).args(["-j", "1", "--seed", &seed.to_string()]);
    command.args(["--driver", "StrictGsonDriver", "--time", &format!("{seconds}s")]);
    command.arg(format!("--jvm-arg=-Dcounts={}", counts.display())).arg(rig.jar("gson"));
    if has_grammar {
        command.arg("--grammar").arg(in_project("examples/json-flattener/json.json"));
    }
    rig.placement.apply_to(&mut command);
    process::stdout_of(&mut command)?;

    let (summary, counts) = (jmlfuzz::read_summary(&output)?, fs::read(counts)?);
    let &[all, valid] = counts.as_chunks().0 else { anyhow::bail!("the driver left no counts") };
    let share = u64::from_be_bytes(valid) as f64 / u64::from_be_bytes(all) as f64;
    let rate = serde_json::from_str::<Tally>(&summary)?.runs_per_second();
    let branches = serde_json::from_str::<Value>(&summary)?["branches"]["covered"].as_f64();
    Ok([rate, rate * share, branches.context("the summary has no branches")?])
}
