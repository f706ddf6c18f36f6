//! Measures how jmlfuzz scales with workers, with the size of a project and with time.

#[path = "../common/mod.rs"]
mod common;
mod generated;
mod usage;

use anyhow::{Context, Result, bail, ensure};
use common::jmlfuzz::{BUILT_BINARY, read_summary, run_command};
use common::{in_project, print_header};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};
use tempfile::TempDir;
use usage::Usage;

const USAGE: &str = "usage: cargo bench --bench scale -- [workers | size | minutes N [SOURCES]]";
const SEEDS: [u32; 3] = [1, 2, 3];
const SAMPLES: u32 = 10;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // `cargo test --all-targets` runs this program too, without `--bench`.
        [] => Ok(()),
        ["--bench"] => workers().and_then(|()| size()),
        ["workers", "--bench"] => workers(),
        ["size", "--bench"] => size(),
        ["minutes", count, "--bench"] => minutes(count.parse()?, generated::project(200)?.path()),
        ["minutes", count, sources, "--bench"] => minutes(count.parse()?, Path::new(sources)),
        _ => bail!(USAGE),
    }
}

fn start(sources: &Path, output: &Path, options: &[String]) -> Result<Child> {
    let mut command = run_command(Path::new(BUILT_BINARY), sources, output);
    command.args(options).stdout(Stdio::piped()).spawn().context("cannot start jmlfuzz")
}

fn finish(child: Child) -> Result<()> {
    let status = child.wait_with_output()?.status;
    ensure!(matches!(status.code(), Some(0 | 1)), "jmlfuzz ended with {status}");
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn figure(json: &str, name: &str) -> Result<f64> {
    serde_json::from_str::<Value>(json)?[name].as_f64().with_context(|| format!("no {name}"))
}

/// Compares the rate of one worker with that of two.
fn workers() -> Result<()> {
    print_header(&["Program", "Seconds", "One worker", "Two workers", "Ratio"]);
    let (few, many) = (generated::project(20)?, generated::project(200)?);
    let programs = [
        ("`leap-year`, one unit", in_project("examples/leap-year/correct"), 10, &SEEDS[..]),
        ("`binary-search`, one unit", in_project("examples/binary-search/correct"), 10, &SEEDS),
        ("20 methods, 11 units", few.path().to_owned(), 20, &SEEDS),
        ("200 methods, 110 units", many.path().to_owned(), 90, &SEEDS[..1]),
    ];
    for (name, sources, seconds, seeds) in programs {
        let mut rates = [Vec::new(), Vec::new()];
        for (seed, workers) in seeds.iter().flat_map(|seed| [(seed, 1), (seed, 2)]) {
            let output = TempDir::new()?;
            let options =
                [format!("-j{workers}"), format!("--seed={seed}"), format!("--time={seconds}s")];
            finish(start(&sources, output.path(), &options)?)?;
            let summary = read_summary(output.path())?;
            rates[workers - 1].push(figure(&summary, "runs")? / figure(&summary, "seconds")? / 1e6);
        }
        let [one, two] = rates.map(median);
        println!("| {name} | {seconds} | {one:.2}M | {two:.2}M | {:.2} |", two / one);
    }
    Ok(())
}

/// Measures the time until the search starts, and the memory, for a small and a large project.
fn size() -> Result<()> {
    print_header(&["Methods", "Set-up", "Against 200", "Peak of the Rust process"]);
    let mut smallest = None;
    for methods in [200, 2000] {
        let (project, mut times, mut peak) = (generated::project(methods)?, Vec::new(), 0);
        for seed in SEEDS {
            let (output, started) = (TempDir::new()?, Instant::now());
            let options = [format!("--seed={seed}"), "--time=10s".into()];
            let mut child = start(project.path(), output.path(), &options)?;
            let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines();
            lines.find(|line| line.as_ref().is_ok_and(|line| line.starts_with("Fuzzing")));
            times.push(started.elapsed().as_secs_f64());
            let reader = thread::spawn(|| lines.count());
            while !reader.is_finished() {
                peak = peak.max(Usage::of(child.id()).peak_mib);
                thread::sleep(Duration::from_millis(10));
            }
            finish(child)?;
        }
        let time = median(times);
        let ratio = time / *smallest.get_or_insert(time);
        println!("| {methods} | {time:.1} s | {ratio:.1} | {peak} MiB |");
    }
    Ok(())
}

/// Samples the rate, the memory and the file descriptors of one long run, to show any leak.
fn minutes(count: u32, sources: &Path) -> Result<()> {
    print_header(&[
        "Minute",
        "Runs/s",
        "Rust MiB",
        "Its descriptors",
        "JVMs MiB",
        "Their descriptors",
    ]);
    let (output, length) = (TempDir::new()?, Duration::from_mins(count.into()));
    // The run lasts a little longer, so that it is still going at the last sample.
    let time = format!("--time={}s", length.as_secs() + 5);
    let mut child = start(sources, output.path(), &["--seed=1".into(), time])?;
    let text = child.stdout.take().context("no output")?;
    thread::spawn(|| BufReader::new(text).lines().count());
    let mut before = (0.0, 0.0);
    for sample in 1..=SAMPLES {
        thread::sleep(length / SAMPLES);
        let status = fs::read_to_string(output.path().join("nodes/main/status.json"))?;
        let now = (figure(&status, "runs")?, figure(&status, "seconds")?);
        let (own, jvms) = (Usage::of(child.id()), Usage::of_children(child.id()));
        println!(
            "| {} | {:.2}M | {} | {} | {} | {} |",
            f64::from(sample * count) / f64::from(SAMPLES),
            (now.0 - before.0) / (now.1 - before.1) / 1e6,
            own.resident_mib,
            own.descriptors,
            jvms.resident_mib,
            jvms.descriptors,
        );
        before = now;
    }
    finish(child)
}
