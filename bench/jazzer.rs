//! The Jazzer baseline, set up for the most runs per second that it can do with coverage guidance.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::jdk::Jdk;
use crate::machine::Placement;
use crate::maven;
use crate::measurement::Rate;
use crate::process;
use crate::subject::Subject;

/// On one core the parallel collector was slower, and a small young generation was no faster.
const COLLECTOR: &str = "-XX:+UseSerialGC";

/// libFuzzer's own settings stay: `-entropic=0` gave more runs on the sorted array, but fewer
/// valid ones.
const SPEED_FLAGS: [&str; 3] = [
    // Edge coverage only: tracing a comparison or a division is a call into native code.
    "--trace=cov",
    // No sanitizers or other method hooks: they look for faults that no contract here speaks of.
    "--custom_hook_excludes=**",
    // Counting is not under test. The harness stays instrumented, so its precondition guides.
    "--instrumentation_excludes=Tally",
];

pub struct Jazzer {
    jars: PathBuf,
}

impl Jazzer {
    pub fn fetch() -> Result<Self> {
        Ok(Self { jars: maven::jars("bench/pom.xml", "jazzer")? })
    }

    pub fn measure(
        &self,
        jdk: &Jdk,
        classes: &Path,
        subject: &Subject,
        placement: Placement,
        seed: u32,
        seconds: u32,
    ) -> Result<Rate> {
        // Jazzer writes a crash file and a reproducer to its working directory if a check fails.
        let scratch = TempDir::new()?;
        let mut java = jdk.java();
        java.current_dir(&scratch)
            .args([COLLECTOR, "-cp"])
            .arg(env::join_paths([&self.jars.join("*"), classes])?)
            .arg("com.code_intelligence.jazzer.Jazzer")
            .arg(format!("--target_class={}", subject.harness_class()))
            .args(SPEED_FLAGS)
            .arg(format!("-max_len={}", subject.max_input_bytes))
            .arg(format!("-seed={seed}"))
            // libFuzzer overruns this by up to a second; the tally holds the true time.
            .arg(format!("-max_total_time={seconds}"));
        placement.apply_to(&mut java);

        let printed = process::stdout_of(&mut java)?;
        let tally = printed
            .lines()
            .rfind(|line| line.starts_with('{'))
            .context("the Jazzer harness printed no tally")?;
        Rate::from_json(tally)
    }
}
