//! Compares jmlfuzz with the slowest and the fastest way to run inputs: one JVM for each input, and
//! a plain loop without a fuzzer.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::TempDir;

use crate::Options;
use crate::common::{in_project, jmlfuzz, print_header, process};
use crate::measurement::{Spread, Tally, figure};
use crate::rig::Rig;
use crate::subject::{self, Subject};
use crate::tool::{Tool, Trial};

const SECONDS: u32 = 5;

/// How many copies of the leap year's method are loaded, to see whether unused code slows a run.
const COPIES: [usize; 3] = [0, 100, 10_000];
const COPIES_PER_CLASS: usize = 100;

pub fn measure(rig: &Rig, options: &Options) -> Result<()> {
    let seconds = options.seconds.map_or(SECONDS, Into::into);
    let seeds = || 1..=options.seeds.get();
    let leap_year = &subject::contracts()[0];
    if let Some(project) = &options.project {
        return against_jvm_starts(rig, options, project);
    }
    against_jvm_starts(rig, options, &leap_year.source())?;

    println!("\nThe leap year, with more instrumented code loaded:\n");
    print_header(&["Copies of the method", "Runs per second"]);
    let crowds = COPIES.iter().map(|&copies| crowded(leap_year, copies));
    let crowds = crowds.collect::<Result<Vec<_>>>()?;
    let mut rates = vec![Vec::new(); crowds.len()];
    for seed in seeds() {
        for (crowd, rates) in crowds.iter().zip(&mut rates) {
            let target = ["--target", leap_year.class];
            rates.push(our_rate(rig, crowd.path(), &target, seed, seconds)?);
        }
    }
    for (copies, rates) in COPIES.iter().zip(rates) {
        println!("| {copies} | {} |", Spread::from_iter(rates));
    }

    println!("\nNanoseconds for one run:\n");
    print_header(&["", "jmlfuzz", "A plain loop", "Ratio"]);
    for subject in subject::contracts().iter().filter(|subject| options.wants(subject.name)) {
        let ours = 1e9 / our_rate(rig, &subject.source(), &[], 1, seconds)?;
        let plain = 1e9 / plain_loop(rig, subject, seconds)?;
        println!(
            "| `{}` | {} |",
            subject.name,
            [ours, plain, ours / plain].map(figure).join(" | ")
        );
    }
    Ok(())
}

fn against_jvm_starts(rig: &Rig, options: &Options, path: &Path) -> Result<()> {
    let seconds = options.seconds.map_or(SECONDS, Into::into);
    let (mut ours, mut starts) = (Vec::new(), Vec::new());
    for seed in 1..=options.seeds.get() {
        ours.push(our_rate(rig, path, &[], seed, seconds)?);
        starts.push(jvm_starts(rig, seconds)?);
    }
    let [ours, starts] = [ours, starts].map(Spread::from_iter);
    println!();
    print_header(&["Runs per second", "With one JVM for each input", "Ratio"]);
    println!("| {ours} | {starts} | {} |", figure(ours.median() / starts.median()));
    Ok(())
}

fn our_rate(rig: &Rig, path: &Path, flags: &[&str], seed: u32, seconds: u32) -> Result<f64> {
    let output = TempDir::new()?;
    let mut command = jmlfuzz::run_command(&rig.binary, path, output.path());
    command.args(["-j", "1", "--seed", &seed.to_string(), "--time", &format!("{seconds}s")]);
    rig.placement.apply_to(command.args(flags));
    process::stdout_of(&mut command)?;
    Ok(serde_json::from_str::<Tally>(&jmlfuzz::read_summary(output.path())?)?.runs_per_second())
}

/// Runs per second when each run starts a JVM. All runs check the same valid year. That favours this
/// baseline, which pays neither for a search nor for rejected inputs.
fn jvm_starts(rig: &Rig, seconds: u32) -> Result<f64> {
    let classes = TempDir::new()?;
    let once = in_project("bench/harnesses/examples/LeapYearOnce.java");
    process::stdout_of(rig.javac(&subject::contracts()[0], classes.path()).arg(once))?;
    let mut java = rig.jdk.java();
    rig.placement.apply_to(java.arg("-cp").arg(classes.path()).args(["LeapYearOnce", "2000"]));
    let (start, mut runs) = (Instant::now(), 0_u32);
    while start.elapsed() < Duration::from_secs(seconds.into()) {
        process::stdout_of(&mut java)?;
        runs += 1;
    }
    Ok(f64::from(runs) / start.elapsed().as_secs_f64())
}

/// A subject's sources with copies of its method, in classes that its static initialiser loads.
fn crowded(subject: &Subject, copies: usize) -> Result<TempDir> {
    let (folder, text) = (TempDir::new()?, fs::read_to_string(subject.source())?);
    let (head, body) = text.split_once('{').unwrap_or_default();
    let method = &body[body.find("public static").unwrap_or(0)..body.rfind('}').unwrap_or(0)];
    let mut loads = String::new();
    for class in 0..copies / COPIES_PER_CLASS {
        let copy = |number| method.replacen('(', &format!("{number}("), 1);
        let methods: String = (0..COPIES_PER_CLASS).map(copy).collect();
        let file = folder.path().join(format!("Crowd{class}.java"));
        fs::write(file, format!("class Crowd{class} {{ {methods} }}"))?;
        write!(loads, "new Crowd{class}();")?;
    }
    let file = folder.path().join(subject.class).with_extension("java");
    fs::write(file, format!("{head}{{ static {{ {loads} }} {body}"))?;
    Ok(folder)
}

/// Runs per second of a harness, uninstrumented, on the inputs that Jazzer has kept for it.
fn plain_loop(rig: &Rig, subject: &Subject, seconds: u32) -> Result<f64> {
    let (classes, folder) = (TempDir::new()?, TempDir::new()?);
    let (classes, folder) = (classes.path(), folder.path());
    process::stdout_of(&mut rig.javac(subject, classes))?;
    let trial = Trial { subject, classes, folder, seed: 1, seconds: 1 };
    process::stdout_of(&mut Tool::Jazzer.command(rig, trial)?)?;
    let mut java = rig.jdk.java();
    java.arg("-cp").arg(rig.class_path(classes, false)?);
    java.args([&format!("-Dharness={}", subject.harness()), "Replay", &seconds.to_string()]);
    rig.placement.apply_to(java.args(Tool::Jazzer.corpus(folder)?));
    Ok(Tally::printed_in(&process::stdout_of(&mut java)?)?.runs_per_second())
}
