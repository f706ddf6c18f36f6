//! A grammar for a subset of Java, with its scopes and without: how many of its programs javac
//! compiles, and how far they get in the compiler Janino.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::Options;
use crate::common::{files_under, in_project, jmlfuzz, print_header, process};
use crate::measurement::Spread;
use crate::rig::Rig;

const SECONDS: u32 = 30;
const PROGRAMS: usize = 1000;

pub fn compare(rig: &Rig, options: &Options) -> Result<()> {
    let (folder, scoped) = (TempDir::new()?, in_project("bench/grammars/java.json"));
    let (plain, classes) = (folder.path().join("plain.json"), folder.path().join("classes"));
    let whole: Value = serde_json::from_slice(&fs::read(&scoped)?)?;
    fs::write(&plain, whole["[grammar]"].to_string())?;
    let libraries = std::env::join_paths([rig.jar("janino"), rig.jar("commons-compiler")])?;
    let mut javac = rig.jdk.javac();
    javac.arg("-cp").arg(libraries).arg("-d").arg(&classes);
    process::stdout_of(javac.arg(in_project("bench/grammars/JaninoDriver.java")))?;
    println!();
    print_header(&["Java grammar", "Compile with javac", "Mean bytes", "Branches in Janino"]);
    for (name, grammar) in [("With scopes", scoped), ("Without", plain)] {
        let (count, bytes) = compiling(rig, &grammar)?;
        let samples =
            (1..=options.seeds.get()).map(|seed| branches(rig, options, &classes, &grammar, seed));
        let spread: Spread = samples.collect::<Result<Vec<_>>>()?.into_iter().collect();
        println!(
            "| {name} | {count} of {PROGRAMS} | {bytes} | {} |",
            spread.show(|it| it.to_string())
        );
    }
    Ok(())
}

/// How many of the generated programs compile, and their mean size.
fn compiling(rig: &Rig, grammar: &Path) -> Result<(usize, usize)> {
    let (texts, work) = (TempDir::new()?, TempDir::new()?);
    let mut generate = Command::new(&rig.binary);
    generate.args(["grammar", "generate", "--seed", "1", "--count", &PROGRAMS.to_string()]);
    process::stdout_of(generate.arg(grammar).arg("--dest").arg(texts.path()))?;
    let sizes = files_under(texts.path()).into_iter().map(|file| Ok(fs::read(file)?.len()));
    let mut java = rig.jdk.java();
    java.arg(in_project("bench/grammars/CountCompiling.java")).args([texts.path(), work.path()]);
    Ok((process::stdout_of(&mut java)?.trim().parse()?, sizes.sum::<Result<usize>>()? / PROGRAMS))
}

fn branches(
    rig: &Rig,
    options: &Options,
    classes: &Path,
    grammar: &Path,
    seed: u32,
) -> Result<f64> {
    let (folder, seconds) = (TempDir::new()?, options.seconds.map_or(SECONDS, Into::into));
    let output = folder.path().join("out");
    let mut command = jmlfuzz::run_command(&rig.binary, classes, &output);
    command.current_dir(folder.path()).args(["-j", "1", "--seed", &seed.to_string()]);
    command.args(["--driver", "JaninoDriver", "--time", &format!("{seconds}s"), "--grammar"]);
    command.arg(grammar).arg(rig.jar("janino")).arg("--classpath").arg(rig.jar("commons-compiler"));
    rig.placement.apply_to(&mut command);
    jmlfuzz::timed(&mut command, &folder.path().join("log"))?;
    let summary: Value = serde_json::from_str(&jmlfuzz::read_summary(&output)?)?;
    summary["branches"]["covered"].as_f64().context("the summary has no branches")
}
