//! Valid calls per second in each program of Java-JML, as a share of those of a static method.

use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::Options;
use crate::common::dataset::program;
use crate::common::{jmlfuzz, print_header};
use crate::measurement::{Spread, Tally, figure, geometric_mean};
use crate::rig::Rig;
use crate::subject;

/// As when the datasets are scored.
const SECONDS: u32 = 5;

/// The static method is measured again before each so many programs, so that a change in the
/// machine's speed hits both alike.
const PROGRAMS_PER_YARDSTICK: usize = 10;

pub fn measure(rig: &Rig, options: &Options) -> Result<()> {
    let checkout = options.dataset.as_ref().context("the part `dataset` needs --dataset FOLDER")?;
    let mut programs = program::verified(checkout)?;
    programs.retain(|program| options.wants(&program.name));
    let (yardstick, copies) = (subject::contracts()[0], TempDir::new()?);
    let seconds = options.seconds.map_or(SECONDS, Into::into);
    let (mut of_yardstick, mut samples) = (Vec::new(), vec![Vec::new(); programs.len()]);
    for seed in 1..=options.seeds.get() {
        for (index, program) in programs.iter().enumerate() {
            eprintln!("measuring {}, seed {seed}", program.name);
            if index % PROGRAMS_PER_YARDSTICK == 0 {
                of_yardstick.push(rate(rig, &yardstick.source(), seed, seconds)?);
            }
            let sources = program.copy_under(copies.path())?.join("src");
            samples[index].push(rate(rig, &sources, seed, seconds)?);
        }
    }
    let static_rate = Spread::from_iter(of_yardstick);
    let rates: Vec<_> = samples.into_iter().map(Spread::from_iter).collect();
    println!("\nMedian and range of {} seeds, {seconds} s each:\n", options.seeds);
    print_header(&["", "Valid calls per second", "Share"]);
    let row = |name: &str, rate: &str, median: f64| {
        println!("| {name} | {rate} | {} |", figure(median / static_rate.median()));
    };
    row(
        &format!("The static `{}`", yardstick.name),
        &static_rate.to_string(),
        static_rate.median(),
    );
    for (program, rate) in programs.iter().zip(&rates) {
        row(&program.name, &rate.to_string(), rate.median());
    }
    let mean = geometric_mean(rates.iter().map(Spread::median));
    row(&format!("Geometric mean of {}", programs.len()), &figure(mean), mean);
    Ok(())
}

fn rate(rig: &Rig, sources: &Path, seed: u32, seconds: u32) -> Result<f64> {
    let folder = TempDir::new()?;
    let output = folder.path().join("out");
    let mut command = jmlfuzz::run_command(&rig.binary, sources, &output);
    command.args(["-j", "1", "--seed", &seed.to_string(), "--time", &format!("{seconds}s")]);
    rig.placement.apply_to(&mut command);
    jmlfuzz::timed(&mut command, &folder.path().join("log"))?;
    Ok(Tally::of_summary(&jmlfuzz::read_summary(&output)?)?.valid_calls_per_second())
}
