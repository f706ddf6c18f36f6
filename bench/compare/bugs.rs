//! The time to each planted bug.

use std::io::{self, BufRead, BufReader};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::common::{jmlfuzz, process};
use crate::measurement::{Spread, Tally};
use crate::rig::Rig;
use crate::table::Table;
use crate::tool::{Tool, Trial};
use crate::{Options, subject};

const SECONDS: u32 = 10;

/// The exit status of Jazzer, and of `ZestMain`, after a finding.
const OTHERS_FOUND: i32 = 77;

/// In seconds; infinite if the bug was not found.
struct Sample {
    /// From the sources to the report: compiling, starting and searching.
    whole: f64,
    /// From the first input to the one that fails.
    search: f64,
}

pub fn compare(rig: &Rig, options: &Options) -> Result<()> {
    let table = Table::measure(rig, options, &subject::planted_bugs(), SECONDS, sample)?;
    for (title, seconds) in [
        ("Seconds from the sources to the finding", (|sample| sample.whole) as fn(&Sample) -> f64),
        ("Of those, seconds of search", |sample| sample.search),
    ] {
        table.print(title, |samples| samples.iter().map(seconds).collect::<Spread>().to_string());
    }
    Ok(())
}

fn sample(rig: &Rig, tool: Tool, trial: Trial<'_>) -> Result<Sample> {
    let command = tool.command(rig, trial)?;
    let start = Instant::now();
    if !tool.is_ours() {
        process::stdout_of(&mut rig.javac(trial.subject, trial.classes))?;
    }
    let (status, lines) = timed_lines(command, start)?;
    let transcript = lines.iter().map(|(_, line)| &line[..]).collect::<Vec<_>>().join("\n");
    if status == Some(0) || (tool.is_ours() && status == Some(3)) {
        return Ok(Sample { whole: f64::INFINITY, search: f64::INFINITY });
    }
    let found = if tool.is_ours() { 1 } else { OTHERS_FOUND };
    ensure!(status == Some(found), "{} ended with {status:?}:\n{transcript}", tool.title());
    let (search, report) = if tool.is_ours() {
        let summary = jmlfuzz::read_summary(&trial.folder.join("out"))?;
        let calls = &serde_json::from_str::<Value>(&summary)?["findings"][0]["java"];
        let first_call = calls[0].as_str().context("the finding has no calls")?.to_owned();
        (serde_json::from_str::<Tally>(&summary)?.seconds, first_call)
    } else {
        let report = if tool == Tool::Zest { "{\"runs\"" } else { "== Java Exception" };
        (Tally::printed_in(&transcript)?.seconds, report.to_owned())
    };
    let reported = lines.iter().find(|(_, line)| line.contains(&report));
    let (whole, _) = reported.with_context(|| format!("no `{report}` in:\n{transcript}"))?;
    Ok(Sample { whole: *whole, search })
}

/// A line of output, with the seconds after which it was printed.
type TimedLine = (f64, String);

/// Runs a command to its end, and returns its exit status and its output.
fn timed_lines(mut command: Command, start: Instant) -> Result<(Option<i32>, Vec<TimedLine>)> {
    let (reader, writer) = io::pipe()?;
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // The command holds the pipe's writing end, and reading would never finish while it does.
    drop(command);
    let timed =
        |line: Vec<u8>| (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&line).into());
    let lines = BufReader::new(reader).split(b'\n').map_while(Result::ok).map(timed).collect();
    Ok((child.wait()?.code(), lines))
}
