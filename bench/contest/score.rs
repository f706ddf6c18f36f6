//! Scores the tests of one class.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::common::files_under;
use crate::common::tools::{Mutants, Outcome, Share, Tests, Tools};
use crate::library::Library;

#[derive(Default)]
pub struct Score {
    pub tests: usize,
    pub branches: Share,
    /// None if PIT was not asked.
    pub mutants: Option<Mutants>,
}

pub struct Scorer<'a> {
    pub tools: &'a Tools,
    pub library: &'a Library,
    pub asks_pit: bool,
}

impl Scorer<'_> {
    /// It is an error unless the tests in `folder` compile and pass on both versions of JUnit.
    pub fn score(&self, class: &str, folder: &Path) -> Result<Score> {
        // JaCoCo and PIT judge what this folder holds: the class itself, without nested classes.
        let program = folder.join("classes");
        self.library.extract(class, &program)?;
        let four = self.passing_tests(4, folder, &program)?;
        self.passing_tests(5, folder, &program)?;
        Ok(Score {
            tests: four.count,
            branches: self.tools.branches(&four, &program)?,
            mutants: self.asks_pit.then(|| self.tools.pit(&four, folder)).transpose()?,
        })
    }

    fn passing_tests(&self, version: u8, folder: &Path, program: &Path) -> Result<Tests> {
        let (sources, jars) =
            (folder.join(format!("junit{version}")), self.library.with_dependencies());
        ensure!(!files_under(&sources).is_empty(), "no test was exported for JUnit {version}");
        let tests = self.tools.compile_tests(version, &sources, program, &jars)?;
        let (outcome, _) = self.tools.run(&tests, program, 0)?;
        ensure!(outcome != Outcome::Hangs, "the tests for JUnit {version} do not end");
        ensure!(outcome == Outcome::Passes, "a test fails: see junit{version}.log");
        Ok(tests)
    }
}
