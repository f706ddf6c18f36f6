//! Has jmlfuzz write the tests for one class.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::common::jmlfuzz::{self, Reach};
use crate::common::options::RunOptions;
use crate::common::process::stdout_of;
use crate::common::tools::Share;
use crate::library::Library;

/// The file in a class's folder that holds its [`Generation`].
const RECORD: &str = "generation.json";

/// What is known of a class before any of its tests has run.
#[derive(Serialize, Deserialize)]
pub struct Generation {
    /// The branches of the class that the run's saved inputs cover.
    pub branches: Share,
    /// The targets that got a valid call.
    pub targets: Share,
    pub run_seconds: f64,
    pub junit_seconds: f64,
}

impl Generation {
    pub fn kept_in(folder: &Path) -> Result<Self> {
        let text = fs::read(folder.join(RECORD)).context("no tests were generated")?;
        Ok(serde_json::from_slice(&text)?)
    }
}

pub struct Generator<'a> {
    pub options: &'a RunOptions,
    pub library: &'a Library,
    /// jmlfuzz's cache, which all classes share.
    pub cache: &'a Path,
}

impl Generator<'_> {
    /// Has jmlfuzz read the library, so that the first class is timed like the others.
    pub fn warm_cache(&self, class: &str, folder: &Path) -> Result<()> {
        let mut list = self.jmlfuzz(folder)?;
        list.arg("list").arg(&self.library.jar).args(["--target", class, "--classpath"]);
        stdout_of(list.arg(self.library.path_of_dependencies()?)).map(drop)
    }

    /// Leaves the passing tests in `junit4` and `junit5` under `folder`.
    pub fn generate(&self, class: &str, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        let mut run = self.options.run_command(&self.library.jar)?;
        run.args(["--target", class, "--classpath"]).arg(self.library.path_of_dependencies()?);
        run.env("XDG_CACHE_HOME", self.cache).current_dir(folder);
        let run_seconds = jmlfuzz::timed(&mut run, &folder.join("run.txt"))?;
        let export = |version: &str| {
            let (mut junit, name) = (self.jmlfuzz(folder)?, format!("junit{version}"));
            junit.args(["junit", "-o", "out", "--only", "passing", "--junit", version]);
            jmlfuzz::timed(junit.args(["--dest", &name]), &folder.join(format!("{name}.txt")))
        };
        // The first export is timed, since the second may find more in the cache.
        let junit_seconds = export("5")?;
        export("4")?;
        let generation = Generation {
            branches: self.branches_of_run(class, folder)?,
            targets: Reach::of_run(&folder.join("out"))?.share(),
            run_seconds,
            junit_seconds,
        };
        Ok(fs::write(folder.join(RECORD), serde_json::to_string(&generation)?)?)
    }

    fn branches_of_run(&self, class: &str, folder: &Path) -> Result<Share> {
        let mut report = self.jmlfuzz(folder)?;
        let text =
            stdout_of(report.args(["report", "-o", "out", "--format", "jacoco", "--dest", "-"]))?;
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let report = roxmltree::Document::parse_with_options(&text, options)?;
        let name = class.replace('.', "/");
        let mut classes = report.descendants().filter(|node| node.has_tag_name("class"));
        let class = classes.find(|node| node.attribute("name") == Some(&name));
        let mut counters = class.context("the run's report lacks the class")?.children();
        let branches = counters.find(|node| node.attribute("type") == Some("BRANCH"));
        let count = |name| branches.and_then(|it| it.attribute(name)).map_or(Ok(0), str::parse);
        Ok([count("covered")?, count("covered")? + count("missed")?])
    }

    fn jmlfuzz(&self, folder: &Path) -> Result<Command> {
        let mut command = Command::new(self.options.binary()?);
        command.env("XDG_CACHE_HOME", self.cache).current_dir(folder);
        Ok(command)
    }
}
