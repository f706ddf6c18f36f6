//! Runs, valid runs and branches in a fixed time.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::Options;
use crate::common::{jacoco, jmlfuzz, process};
use crate::measurement::{Spread, Tally, figure, geometric_mean};
use crate::rig::Rig;
use crate::subject::Subject;
use crate::table::Table;
use crate::tool::{Tool, Trial};

struct Sample {
    tally: Tally,
    branches: usize,
}

pub fn compare(rig: &Rig, options: &Options, subjects: &[Subject], seconds: u32) -> Result<()> {
    let table = Table::measure(rig, options, subjects, seconds, sample)?;
    let mut rates = vec![("Runs per second", Tally::runs_per_second as fn(Tally) -> f64)];
    if subjects.iter().all(Subject::has_objects) {
        rates.push(("Valid calls per second", Tally::valid_calls_per_second));
    } else if !subjects.iter().all(Subject::is_parser) {
        // A parser has no precondition, so its valid runs need no table of their own.
        rates.push(("Valid runs per second", Tally::valid_runs_per_second));
    }
    for (title, rate) in rates {
        let spread = |samples: &[Sample]| -> Spread {
            samples.iter().map(|sample| rate(sample.tally)).collect()
        };
        table.print(title, |samples| spread(samples).to_string());
        let lead = |tool: usize| {
            let median = |samples: &[Sample]| spread(samples).median();
            let lead = geometric_mean(table.rows().map(|row| median(&row[0]) / median(&row[tool])));
            if lead.is_finite() { figure(lead) } else { "∞".to_owned() }
        };
        let leads: Vec<_> = (0..table.tools.len()).map(lead).collect();
        println!("| The first's lead, geometric mean | {} |", leads.join(" | "));
    }
    table.print("Branches", |samples| {
        let spread: Spread = samples.iter().map(|sample| sample.branches as f64).collect();
        spread.show(|count| count.to_string())
    });
    Ok(())
}

fn sample(rig: &Rig, tool: Tool, trial: Trial<'_>) -> Result<Sample> {
    let Trial { subject, classes, folder, .. } = trial;
    let printed = process::stdout_of(&mut tool.command(rig, trial)?)?;
    let summary = tool.is_ours().then(|| jmlfuzz::read_summary(&folder.join("out"))).transpose()?;
    let tally = match &summary {
        Some(summary) => Tally::of_summary(summary)?,
        None => Tally::printed_in(&printed)?,
    };
    let branches = if let Some(summary) = summary.filter(|_| !subject.is_parser()) {
        let covered = serde_json::from_str::<Value>(&summary)?["branches"]["covered"].as_u64();
        covered.context("the summary has no branches")? as usize
    } else {
        let program = if subject.is_parser() { rig.jar(subject.name) } else { classes.to_owned() };
        let program = without_versions(&program)?;
        jacoco::branches(&rig.jdk, rig.jars.path(), program.path(), |java| {
            replay(rig, tool, trial, java)
        })?[0]
    };
    Ok(Sample { tally, branches })
}

/// Copies the classes of a folder or a jar. A multi-release jar has second versions of some classes
/// under `META-INF`, which JaCoCo would refuse, so those are left out.
pub fn without_versions(program: &Path) -> Result<TempDir> {
    let copy = TempDir::new()?;
    if program.is_dir() {
        for file in std::fs::read_dir(program)?.flatten() {
            std::fs::copy(file.path(), copy.path().join(file.file_name()))?;
        }
    } else {
        zip::ZipArchive::new(std::fs::File::open(program)?)?.extract(&copy)?;
        std::fs::remove_dir_all(copy.path().join("META-INF"))?;
    }
    Ok(copy)
}

fn replay(rig: &Rig, tool: Tool, trial: Trial<'_>, mut java: Command) -> Result<Command> {
    let harness = trial.subject.harness();
    java.arg("-cp").arg(rig.class_path(trial.classes, true)?);
    if tool == Tool::Zest && !trial.subject.is_parser() {
        java.args(["edu.berkeley.cs.jqf.fuzz.repro.ReproDriver", &harness, "zest"]);
    } else {
        java.args([&format!("-Dharness={harness}"), "Replay", "0"]);
    }
    java.args(tool.corpus(trial.folder)?);
    Ok(java)
}
