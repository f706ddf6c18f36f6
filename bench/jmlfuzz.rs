//! The rate and the memory of jmlfuzz itself.

use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::machine::{self, Placement};
use crate::measurement::Rate;
use crate::subject::Subject;
use crate::{common, process};

/// The kernel forgets a process's peak when it exits, so the peak is read while it runs.
const MEMORY_POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Run {
    pub rate: Rate,
    pub peak_kib: Option<u32>,
}

/// `jmlfuzz run SOURCES -o OUTPUT`.
pub fn command(sources: &Path, output: &Path, placement: Placement) -> Command {
    let mut command = common::run_command(Path::new(common::BUILT_BINARY), sources, output);
    placement.apply_to(&mut command);
    command
}

pub fn measure(subject: &Subject, placement: Placement, seed: u32, seconds: u32) -> Result<Run> {
    let target = format!("{}#{}", subject.class, subject.method);
    measure_path(&subject.folder(), &["--target", &target], placement, seed, seconds)
}

/// The sources must be free of findings.
pub fn measure_path(
    path: &Path,
    options: &[&str],
    placement: Placement,
    seed: u32,
    seconds: u32,
) -> Result<Run> {
    let output_folder = TempDir::new()?;
    let mut command = command(path, output_folder.path(), placement);
    command
        .args(options)
        .args(["-j", "1"])
        .args(["--seed", &seed.to_string()])
        .args(["--time", &format!("{seconds}s")])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());

    let child = command.spawn().context("cannot start jmlfuzz")?;
    let pid = child.id();
    let waiter = thread::spawn(|| child.wait_with_output());
    let mut peak_kib = None;
    while !waiter.is_finished() {
        peak_kib = peak_kib.max(machine::peak_resident_kib(pid));
        thread::sleep(MEMORY_POLL_INTERVAL);
    }
    let output = waiter.join().expect("waiting for a child does not panic")?;
    process::ensure_success(&command, &output)?;

    let summary = common::read_summary(output_folder.path())?;
    Ok(Run { rate: Rate::from_json(&summary)?, peak_kib })
}
