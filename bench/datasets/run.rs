//! One run of jmlfuzz on one program.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use serde::Deserialize;

use crate::common::dataset::program::Program;
use crate::common::jmlfuzz;

#[derive(Deserialize)]
pub struct Summary {
    pub branches: Branches,
    pub findings: Vec<Remark>,
    pub notes: Vec<Remark>,
}

#[derive(Deserialize)]
pub struct Branches {
    pub covered: usize,
    pub total: usize,
}

/// A finding or a note.
#[derive(Deserialize)]
pub struct Remark {
    pub kind: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl Summary {
    /// The finding that kills this mutant: one of a kind that its verified twin does not give. Kinds
    /// are compared and not lines, since a mutant's lines may have moved. That errs against jmlfuzz.
    pub fn kill(&self, twin: &Self) -> Option<&Remark> {
        self.findings.iter().find(|own| twin.findings.iter().all(|known| known.kind != own.kind))
    }
}

/// A verified program gets at least this long. A finding of its own that it had no time for would
/// count as a kill in each of its mutants.
const LEAST_TIME_FOR_TWINS: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Runner {
    pub binary: PathBuf,
    pub folder: PathBuf,
    pub seed: u64,
    pub time: Duration,
}

impl Runner {
    pub fn verified(&self, program: &Program) -> Result<Summary> {
        let patient = Self { time: self.time.max(LEAST_TIME_FOR_TWINS), ..self.clone() };
        let result = patient.run(program, &self.folder.join("verified"), None).map(|run| run.0);
        announce(program, &result, |summary| format!("{} findings", summary.findings.len()));
        result
    }

    pub fn mutant(&self, program: &Program, twin: &Summary) -> Result<Summary> {
        let result = match self.run(program, &self.folder.join("mutants"), Some(twin)) {
            // The run was stopped for a finding that turns out not to count. The printed text does
            // not name kinds, so only the summary shows that. Repeat the run for its full time.
            Ok((summary, true)) if summary.kill(twin).is_none() => {
                self.run(program, &self.folder.join("repeated"), None)
            }
            result => result,
        };
        let result = result.map(|run| run.0);
        announce(program, &result, |summary| {
            summary.kill(twin).map_or("survives", |finding| &finding.kind).to_owned()
        });
        result
    }

    /// Fuzzes a copy of the program. Given a twin, stops at the first finding that seems to kill the
    /// mutant. Also returns whether the run was stopped.
    fn run(
        &self,
        program: &Program,
        group: &Path,
        twin: Option<&Summary>,
    ) -> Result<(Summary, bool)> {
        let folder = program.copy_under(group)?;
        let (reader, writer) = io::pipe()?;
        let mut log = File::create(folder.join("log.txt"))?;
        // The command is dropped at once: while it holds the pipe, reading would never finish.
        let mut child = jmlfuzz::run_command(&self.binary, Path::new("src"), Path::new("out"))
            .args(["-j", "1", "--seed", &self.seed.to_string()])
            .args(["--time", &format!("{}ms", self.time.as_millis())])
            .current_dir(&folder)
            .env_remove("CLICOLOR_FORCE")
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()
            .context("cannot start jmlfuzz")?;

        let mut watch = twin.map(Watch::new);
        let (mut was_stopped, mut error) = (false, String::new());
        for line in BufReader::new(reader).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            writeln!(log, "{line}")?;
            if !was_stopped && watch.as_mut().is_some_and(|watch| watch.sees_a_kill(&line)) {
                was_stopped = true;
                interrupt(&child)?;
            }
            if line.starts_with("error") || line.contains("panicked") {
                error = line;
            }
        }
        let status = child.wait()?;
        let summary = jmlfuzz::read_summary(&folder.join("out"))
            .with_context(|| format!("jmlfuzz ended ({status}) {error}"))?;
        Ok((serde_json::from_str(&summary).context("cannot read summary.json")?, was_stopped))
    }
}

/// Reads what a run prints, and waits for a finding that is not worded like one of the twin's.
struct Watch {
    /// How the messages of the twin's findings start, such as `: postcondition failed`.
    known_leads: Vec<String>,
    /// How many of the printed findings start in such a way.
    known: usize,
    printed: usize,
}

impl Watch {
    fn new(twin: &Summary) -> Self {
        let lead = |finding: &Remark| {
            format!(": {}", finding.message.split(':').next().unwrap_or_default())
        };
        Self { known_leads: twin.findings.iter().map(lead).collect(), known: 0, printed: 0 }
    }

    fn sees_a_kill(&mut self, line: &str) -> bool {
        let closing =
            line.strip_prefix("    finding ").and_then(|rest| rest.split_once(", saved as "));
        if let Some((ids, _)) = closing {
            self.printed += ids.split(", ").count();
        } else if self.known_leads.iter().any(|lead| line.contains(lead)) {
            self.known += 1;
        }
        self.printed > self.known
    }
}

/// Stops a run as Ctrl-C does, after which jmlfuzz still writes its summary.
fn interrupt(child: &Child) -> io::Result<()> {
    Ok(kill_process(Pid::from_child(child), Signal::INT)?)
}

fn announce(program: &Program, result: &Result<Summary>, describe: impl Fn(&Summary) -> String) {
    let outcome = result.as_ref().map_or_else(|error| format!("{error:#}"), describe);
    eprintln!("{}: {outcome}", program.name);
}
