//! The passing tests of one program: fuzzed, exported and judged.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::common::jmlfuzz;
use crate::common::options::RunOptions;
use crate::common::process::stdout_of;
use crate::common::tools::{Outcome, Share, Tests, Tools};

/// How many random orders each suite must pass in, on each version of JUnit.
const ORDERS: u64 = 3;

pub struct Exporter<'a> {
    pub tools: &'a Tools,
    pub options: &'a RunOptions,
}

pub struct Suite {
    pub for_junit_4: Tests,
    pub slowest: Duration,
    pub branches_by_summary: Share,
    pub branches_by_jacoco: Share,
}

impl Exporter<'_> {
    /// Fuzzes the program whose `src` and `classes` are in a folder, and exports its passing tests.
    /// It is an error if any of them does not pass.
    pub fn suite(&self, folder: &Path) -> Result<Suite> {
        let mut run = self.options.run_command(Path::new("src"))?;
        fs::write(folder.join("run.txt"), run.current_dir(folder).output()?.stdout)?;
        let summary: Value = serde_json::from_str(&jmlfuzz::read_summary(&folder.join("out"))?)?;
        let branches = |name| serde_json::from_value(summary["branches"][name].clone());

        let (four, five) = (self.export(folder, 4)?, self.export(folder, 5)?);
        let (program, mut slowest) = (folder.join("classes"), Duration::ZERO);
        for tests in [&four, &five] {
            for seed in 0..ORDERS {
                let (outcome, time) = self.tools.run(tests, &program, seed)?;
                let version = tests.version;
                ensure!(outcome == Outcome::Passes, "no pass on JUnit {version}, in order {seed}");
                slowest = slowest.max(time);
            }
        }
        Ok(Suite {
            slowest,
            branches_by_summary: [branches("covered")?, branches("total")?],
            branches_by_jacoco: self.tools.branches(&five, &program)?,
            for_junit_4: four,
        })
    }

    /// Exports and compiles the tests for one version of JUnit.
    fn export(&self, folder: &Path, version: u8) -> Result<Tests> {
        let sources = folder.join(format!("junit{version}"));
        let mut export = Command::new(self.options.binary()?);
        export.args(["junit", "-o", "out", "--only", "passing", "--junit", &version.to_string()]);
        export.arg("--dest").arg(&sources).env("XDG_CACHE_HOME", "/dev/null");
        fs::write(sources.with_extension("txt"), stdout_of(export.current_dir(folder))?)?;
        self.tools.compile_tests(version, &sources, &folder.join("classes"), &[])
    }
}
