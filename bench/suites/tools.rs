//! JUnit, JaCoCo and PIT, as a user would run them.

use std::env::join_paths;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::common::jdk::Jdk;
use crate::common::process::stdout_of;
use crate::common::{files_under, in_project, jacoco, maven};

/// A suite that runs longer than this counts as endless. One that ends takes about a second.
const LIMIT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passes,
    Fails,
    Hangs,
}

/// Compiled tests for one version of JUnit.
pub struct Tests {
    pub version: u8,
    pub classes: PathBuf,
    pub names: Vec<String>,
}

/// A part and its whole, such as `[581, 597]` for mutants that were caught.
pub type Share = [usize; 2];

pub struct Tools {
    jdk: Jdk,
    jars: TempDir,
}

impl Tools {
    pub fn fetch() -> Result<Self> {
        let tools = Self { jdk: Jdk::find()?, jars: maven::jars("bench/suites/pom.xml")? };
        let sources = ["ShuffledRun", "CompileEach"]
            .map(|name| in_project(&format!("bench/suites/{name}.java")));
        tools.compile(&sources, &tools.class_path(4, &[])?, tools.jars.path())?;
        Ok(tools)
    }

    fn jar(&self, name: &str) -> PathBuf {
        self.jars.path().join(format!("{name}.jar"))
    }

    /// A class path of some folders and one version of JUnit.
    pub fn class_path(&self, version: u8, folders: &[&Path]) -> Result<OsString> {
        let junit: &[_] = if version == 4 {
            &["junit", "hamcrest-core"]
        } else {
            &["junit-platform-console-standalone"]
        };
        let folders = folders.iter().map(|folder| folder.to_path_buf());
        Ok(join_paths(folders.chain(junit.iter().map(|name| self.jar(name))))?)
    }

    pub fn compile(&self, sources: &[PathBuf], path: &OsString, classes: &Path) -> Result<()> {
        stdout_of(self.jdk.javac().arg("-cp").arg(path).arg("-d").arg(classes).args(sources))?;
        Ok(())
    }

    /// Compiles the `src` of each folder into its `classes`.
    pub fn compile_each(&self, folders: &[PathBuf]) -> Result<()> {
        stdout_of(
            self.jdk.java().arg("-cp").arg(self.jars.path()).arg("CompileEach").args(folders),
        )?;
        Ok(())
    }

    fn junit(
        &self,
        mut java: Command,
        tests: &Tests,
        program: &Path,
        seed: u64,
    ) -> Result<Command> {
        java.args(["-ea", "-cp"])
            .arg(self.class_path(tests.version, &[program, &tests.classes, self.jars.path()])?);
        if tests.version == 4 {
            java.args(["ShuffledRun", &seed.to_string()]).args(&tests.names);
        } else {
            java.args(["org.junit.platform.console.ConsoleLauncher", "execute"]);
            java.args(tests.names.iter().map(|name| format!("--select-class={name}")));
            java.args([
                "--fail-if-no-tests",
                "--config=junit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
                "--config=junit.jupiter.testclass.order.default=org.junit.jupiter.api.ClassOrderer$Random",
                &format!("--config=junit.jupiter.execution.order.random.seed={seed}"),
            ]);
        }
        Ok(java)
    }

    /// Runs tests in the order that a seed gives. The time includes the start of the JVM.
    pub fn run(&self, tests: &Tests, program: &Path, seed: u64) -> Result<(Outcome, Duration)> {
        let mut command = self.junit(self.jdk.java(), tests, program, seed)?;
        let started = Instant::now();
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        while started.elapsed() < LIMIT {
            if let Some(status) = child.try_wait()? {
                let outcome = if status.success() { Outcome::Passes } else { Outcome::Fails };
                return Ok((outcome, started.elapsed()));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        child.kill()?;
        child.wait()?;
        Ok((Outcome::Hangs, LIMIT))
    }

    /// The branches that JaCoCo sees the tests cover.
    pub fn branches(&self, tests: &Tests, program: &Path) -> Result<Share> {
        jacoco::branches(&self.jdk, self.jars.path(), program, |java| {
            self.junit(java, tests, program, 0)
        })
    }

    /// How many of the mutants that PIT makes by default are detected by some tests for JUnit 4.
    pub fn pit(&self, tests: &Tests, folder: &Path) -> Result<Share> {
        let (program, report) = (folder.join("classes"), folder.join("pit"));
        let mut java = self.jdk.java();
        // JUnit 5's jar is left out, since it holds a second copy of JUnit 4.
        let jars = fs::read_dir(&self.jars)?.flatten().map(|entry| entry.path());
        let jars = jars.filter(|jar| jar.extension().is_some_and(|ending| ending == "jar"));
        let jars = jars.filter(|jar| *jar != self.jar("junit-platform-console-standalone"));
        java.arg("-cp").arg(join_paths(jars.chain([program.clone(), tests.classes.clone()]))?);
        java.arg("org.pitest.mutationtest.commandline.MutationCoverageReport");
        java.arg("--targetClasses").arg(class_names(&program)?.join(","));
        java.args(["--outputFormats=CSV", "--targetTests"]);
        java.arg(tests.names.join(",")).arg("--mutableCodePaths").arg(program);
        stdout_of(
            java.arg("--sourceDirs").arg(folder.join("src")).arg("--reportDir").arg(&report),
        )?;
        let table = fs::read_to_string(report.join("mutations.csv"))?;
        let is_detected = |row: &&str| {
            matches!(row.split(',').nth(5), Some("KILLED" | "TIMED_OUT" | "MEMORY_ERROR"))
        };
        Ok([table.lines().filter(is_detected).count(), table.lines().count()])
    }
}

/// The names of the classes whose files, of source or of bytecode, lie under a folder.
pub fn class_names(root: &Path) -> Result<Vec<String>> {
    let name = |file: PathBuf| {
        let path = file.strip_prefix(root)?.with_extension("");
        Ok(path.to_str().context("a name is not UTF-8")?.replace('/', "."))
    };
    files_under(root).into_iter().map(name).collect()
}
