//! How long a user waits for the first finding, against how long they wait for javac.

use std::io::{self, BufRead, BufReader};
use std::time::Instant;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::common::in_project;
use crate::jdk::Jdk;
use crate::machine::Placement;
use crate::measurement::median;
use crate::{jmlfuzz, process};

pub const REPETITIONS: usize = 5;
pub const EXAMPLE: &str = "examples/leap-year/buggy";
const SOURCE_FILE: &str = "LeapYear.java";
const FINDING: &str = "postcondition failed";

pub struct Latency {
    pub placement: Placement,
    pub finding_seconds: f64,
    pub javac_seconds: f64,
}

pub fn measure(jdk: &Jdk, placement: Placement) -> Result<Latency> {
    let (mut findings, mut compilations) = (Vec::new(), Vec::new());
    for _ in 0..REPETITIONS {
        findings.push(seconds_to_finding(placement)?);
        compilations.push(seconds_to_compile(jdk, placement)?);
    }
    Ok(Latency {
        placement,
        finding_seconds: median(findings),
        javac_seconds: median(compilations),
    })
}

fn seconds_to_finding(placement: Placement) -> Result<f64> {
    let output_folder = TempDir::new()?;
    let (reader, writer) = io::pipe()?;
    let mut command = jmlfuzz::command(&in_project(EXAMPLE), output_folder.path(), placement);
    command.stdout(writer.try_clone()?).stderr(writer);

    let start = Instant::now();
    let mut child = command.spawn().context("cannot start jmlfuzz")?;
    // The command holds the pipe's writing end, and reading would never finish while it does.
    drop(command);

    let mut seconds = None;
    let mut transcript = Vec::new();
    // The run is left to end by itself, so that no worker lingers into the next measurement.
    for line in BufReader::new(reader).lines() {
        let line = line?;
        if line.contains(FINDING) {
            seconds.get_or_insert(start.elapsed().as_secs_f64());
        }
        transcript.push(line);
    }
    let status = child.wait()?;
    seconds.with_context(|| {
        let transcript = transcript.join("\n");
        format!("jmlfuzz ended ({status}) without printing \"{FINDING}\":\n{transcript}")
    })
}

fn seconds_to_compile(jdk: &Jdk, placement: Placement) -> Result<f64> {
    let classes = TempDir::new()?;
    let mut javac = jdk.javac();
    javac.arg("-d").arg(classes.path());
    javac.arg(in_project(EXAMPLE).join(SOURCE_FILE));
    placement.apply_to(&mut javac);

    let start = Instant::now();
    process::stdout_of(&mut javac)?;
    Ok(start.elapsed().as_secs_f64())
}
