//! The baseline that starts a JVM for every input.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::NamedTempFile;

use crate::jdk::Jdk;
use crate::machine::Placement;
use crate::measurement::Rate;
use crate::process;
use crate::subject::Subject;

/// Repeats one valid input. That favours this baseline, which pays for no search and no reject.
pub fn measure(
    jdk: &Jdk,
    classes: &Path,
    subject: &Subject,
    placement: Placement,
    seconds: u32,
) -> Result<Rate> {
    let input = NamedTempFile::new()?;
    fs::write(&input, subject.valid_input)?;
    let mut java = jdk.java();
    java.arg("-cp").arg(classes).arg(subject.harness_class());
    placement.apply_to(&mut java);

    let start = Instant::now();
    let mut runs = 0_u32;
    while start.elapsed() < Duration::from_secs(seconds.into()) {
        process::stdout_of(java.stdin(File::open(&input)?))?;
        runs += 1;
    }
    let runs_per_second = f64::from(runs) / start.elapsed().as_secs_f64();
    Ok(Rate { runs_per_second, valid_runs_per_second: runs_per_second })
}
