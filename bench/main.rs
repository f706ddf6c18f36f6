//! Compares jmlfuzz with Jazzer and with one JVM start per input, and prints Markdown tables.
//!
//! `cargo bench` takes ten seconds per measurement; `cargo bench --bench compare -- 3` takes three.
//! With `--project FOLDER` it measures a JMLKelinci project instead of the examples.

mod common;
mod first_finding;
mod jazzer;
mod jdk;
mod jmlfuzz;
mod jvm_per_input;
mod machine;
mod maven;
mod measurement;
mod process;
mod report;
mod subject;

use std::env;
use std::num::NonZeroU32;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::jazzer::Jazzer;
use crate::jdk::Jdk;
use crate::machine::Placement;
use crate::measurement::{Comparison, Rate};
use crate::subject::SUBJECTS;

const USAGE: &str = "usage: cargo bench --bench compare -- [SECONDS] [--project FOLDER]";
const DEFAULT_SECONDS: u32 = 10;

/// libFuzzer takes the seed 0 to mean "pick one", so these start at 1.
const SEEDS: [u32; 3] = [1, 2, 3];

fn main() -> Result<()> {
    let (bench_flags, mut arguments): (Vec<_>, Vec<_>) =
        env::args().skip(1).partition(|argument| argument == "--bench");
    // `cargo test --all-targets` runs this program too, without `--bench`.
    if bench_flags.is_empty() {
        return Ok(());
    }
    let project = arguments.iter().position(|argument| argument == "--project");
    let project = project.map(|at| arguments.drain(at..).nth(1).context(USAGE)).transpose()?;
    let seconds = parse_seconds(&arguments)?;
    let jdk = Jdk::find()?;
    let placement = Placement::one_core_if_possible()?;

    report::print_setup(&machine::cpu_model(), &jdk.version()?, placement);
    if let Some(project) = project {
        return compare_project(&jdk, Path::new(&project), placement, seconds);
    }
    let comparisons = compare_rates(&jdk, placement, seconds)?;
    report::print_rates(&comparisons, SEEDS.len(), seconds);

    eprintln!("measuring the time to the first finding");
    let mut latencies = vec![first_finding::measure(&jdk, Placement::Unpinned)?];
    if placement != Placement::Unpinned {
        latencies.push(first_finding::measure(&jdk, placement)?);
    }
    report::print_latencies(&latencies);
    Ok(())
}

fn parse_seconds(arguments: &[String]) -> Result<u32> {
    match arguments {
        [] => Ok(DEFAULT_SECONDS),
        [seconds] => seconds
            .parse()
            .map(NonZeroU32::get)
            .with_context(|| format!("`{seconds}` is not a positive whole number of seconds")),
        _ => bail!(USAGE),
    }
}

fn compare_rates(jdk: &Jdk, placement: Placement, seconds: u32) -> Result<Vec<Comparison>> {
    let jazzer = Jazzer::fetch()?;
    let compiled = subject::compile_with_harnesses(jdk)?;
    let classes = compiled.path();

    let mut comparisons = Vec::new();
    for subject in &SUBJECTS {
        let (mut ours, mut jazzers, mut jvm_starts) = (Vec::new(), Vec::new(), Vec::new());
        let mut peak_kib = None;
        // The tools take turns, so that a change in the machine's load hits them alike.
        for seed in SEEDS {
            eprintln!("measuring {}, seed {seed}", subject.example);
            let run = jmlfuzz::measure(subject, placement, seed, seconds)?;
            ours.push(run.rate);
            peak_kib = peak_kib.max(run.peak_kib);
            jazzers.push(jazzer.measure(jdk, classes, subject, placement, seed, seconds)?);
            jvm_starts.push(jvm_per_input::measure(jdk, classes, subject, placement, seconds)?);
        }
        comparisons.push(Comparison {
            example: subject.example,
            jmlfuzz: Rate::median(&ours),
            jazzer: Rate::median(&jazzers),
            jvm_per_input: Rate::median(&jvm_starts),
            peak_kib,
        });
    }
    Ok(comparisons)
}

/// The baseline starts a JVM for the first subject, whose own work is next to nothing.
fn compare_project(jdk: &Jdk, project: &Path, placement: Placement, seconds: u32) -> Result<()> {
    let classes = subject::compile_with_harnesses(jdk)?;
    let (mut ours, mut jvm_starts) = (Vec::new(), Vec::new());
    for seed in SEEDS {
        ours.push(jmlfuzz::measure_path(project, &[], placement, seed, seconds)?.rate);
        jvm_starts.push(jvm_per_input::measure(
            jdk,
            classes.path(),
            &SUBJECTS[0],
            placement,
            seconds,
        )?);
    }
    report::print_project(Rate::median(&ours), Rate::median(&jvm_starts));
    Ok(())
}
