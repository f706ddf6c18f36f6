//! The time to each leak of the stack machine, with derived pairs and with independent ones.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::Options;
use crate::common::{in_project, jmlfuzz, print_header};
use crate::measurement::Spread;
use crate::rig::Rig;
use crate::techniques::Removal;

/// Without this technique, jmlfuzz makes the two calls of a pair independently.
pub const TECHNIQUE: &str = "deriving";

const LEAKS: [&str; 6] = ["Add", "Push", "Load", "StoreValue", "StoreAddress", "StoreCheck"];
const SECONDS: u32 = 10;

/// The time to a leak, and the length of the program that shows it. Infinite if it was not found.
struct Sample {
    seconds: f64,
    instructions: f64,
}

pub fn compare(rig: &Rig, options: &Options) -> Result<()> {
    println!();
    print_header(&[
        "Leak",
        "Derived: seconds",
        "Instructions",
        "Independent: seconds",
        "Instructions",
    ]);
    let independent = Removal::of(TECHNIQUE)?.binary();
    for leak in LEAKS {
        let mut cells = Vec::new();
        for binary in [&rig.binary, &independent] {
            let seeds = 1..=options.seeds.get();
            let samples = seeds.map(|seed| sample(rig, options, leak, binary, seed));
            let samples = samples.collect::<Result<Vec<_>>>()?;
            let spread =
                |figure: fn(&Sample) -> f64| samples.iter().map(figure).collect::<Spread>();
            cells.push(spread(|each| each.seconds).to_string());
            cells.push(
                spread(|each| each.instructions)
                    .show(|count| count.to_string().replace("inf", "none")),
            );
        }
        println!("| `leakIn{leak}` | {} |", cells.join(" | "));
    }
    Ok(())
}

fn sample(rig: &Rig, options: &Options, leak: &str, binary: &Path, seed: u32) -> Result<Sample> {
    let (output, seconds) = (TempDir::new()?, options.seconds.map_or(SECONDS, Into::into));
    let sources = in_project("examples/stack-machine/buggy");
    let mut command = jmlfuzz::run_command(binary, &sources, output.path());
    command.args(["--target", &format!("StackMachine#leakIn{leak}"), "--fail-fast", "-j", "1"]);
    command.args(["--seed", &seed.to_string(), "--time", &format!("{seconds}s")]);
    rig.placement.apply_to(&mut command);
    let status = command.output()?.status;
    ensure!(matches!(status.code(), Some(0 | 1)), "jmlfuzz ended with {status}");

    let summary: Value = serde_json::from_str(&jmlfuzz::read_summary(output.path())?)?;
    let call = summary["findings"][0]["sides"][0].as_array().and_then(|side| side.last()?.as_str());
    Ok(match call {
        None => Sample { seconds: f64::INFINITY, instructions: f64::INFINITY },
        Some(call) => Sample {
            seconds: summary["seconds"].as_f64().unwrap_or(f64::INFINITY),
            instructions: elements_in(call) as f64,
        },
    })
}

/// Counts the instructions in a finding's Java. Each is a variable, or a call of the constructor.
fn elements_in(call: &str) -> usize {
    call.matches("new Instruction(").count() + call.matches("instruction").count()
}
