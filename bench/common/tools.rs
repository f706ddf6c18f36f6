//! JUnit, JaCoCo and PIT, as a user would run them.
//!
//! No guard stands between these tests and the machine. So each JVM that runs them gets an empty
//! folder of its own, as its working folder, its home and its place for temporary files.

use std::env::join_paths;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::jdk::{Jdk, QUICK_START};
use super::process::stdout_of;
use super::{files_under, in_project, jacoco, maven};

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
    /// How many test methods there are.
    pub count: usize,
    /// The jars that the tests need beside JUnit and the classes under test.
    libraries: Vec<PathBuf>,
}

/// A part and its whole, such as `[581, 597]` for mutants that were caught.
pub type Share = [usize; 2];

/// What became of the mutants that PIT made.
#[derive(Clone, Copy, Default)]
pub struct Mutants {
    /// Those on which a test fails.
    pub killed: usize,
    /// Those on which a test runs out of time or memory.
    pub exhausting: usize,
    pub all: usize,
}

impl Mutants {
    /// PIT's own score.
    pub fn detected(self) -> Share {
        [self.killed + self.exhausting, self.all]
    }
}

pub struct Tools {
    jdk: Jdk,
    jars: TempDir,
}

impl Tools {
    pub fn fetch() -> Result<Self> {
        let tools = Self { jdk: Jdk::find()?, jars: maven::jars("bench/suites/pom.xml")? };
        let sources = ["ShuffledRun", "CompileEach"]
            .map(|name| in_project(&format!("bench/suites/{name}.java")));
        tools.compile(&sources, &tools.class_path(4, &[], &[])?, tools.jars.path())?;
        Ok(tools)
    }

    fn jar(&self, name: &str) -> PathBuf {
        self.jars.path().join(format!("{name}.jar"))
    }

    /// A class path of some folders, some jars and one version of JUnit.
    fn class_path(&self, version: u8, folders: &[&Path], jars: &[PathBuf]) -> Result<OsString> {
        let junit: &[_] = if version == 4 {
            &["junit", "hamcrest-core"]
        } else {
            &["junit-platform-console-standalone"]
        };
        let given = folders.iter().map(|folder| folder.to_path_buf()).chain(jars.iter().cloned());
        Ok(join_paths(given.chain(junit.iter().map(|name| self.jar(name))))?)
    }

    fn compile(&self, sources: &[PathBuf], path: &OsString, classes: &Path) -> Result<()> {
        let mut javac = self.jdk.javac();
        javac.arg(format!("-J{QUICK_START}")).args(["-proc:none", "-cp"]).arg(path);
        stdout_of(javac.arg("-d").arg(classes).args(sources))?;
        Ok(())
    }

    /// Compiles the tests in the folder `sources`, into a folder beside it.
    pub fn compile_tests(
        &self,
        version: u8,
        sources: &Path,
        program: &Path,
        libraries: &[PathBuf],
    ) -> Result<Tests> {
        let (files, classes) = (files_under(sources), sources.with_extension("classes"));
        self.compile(&files, &self.class_path(version, &[program], libraries)?, &classes)?;
        let mut count = 0;
        for file in &files {
            count += fs::read_to_string(file)?.matches("@Test").count();
        }
        let (names, libraries) = (class_names(sources)?, libraries.to_vec());
        Ok(Tests { version, classes, names, count, libraries })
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
        room: &Room,
    ) -> Result<Command> {
        let folders = [program, &tests.classes, self.jars.path()];
        java.current_dir(room.path()).args(room.properties());
        java.args(["-ea", "-cp"]).arg(self.class_path(
            tests.version,
            &folders,
            &tests.libraries,
        )?);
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

    /// Runs tests in the order that a seed gives. The time includes the start of the JVM. What
    /// JUnit prints goes to a file `junitVERSION.log` beside the folder `program`.
    pub fn run(&self, tests: &Tests, program: &Path, seed: u64) -> Result<(Outcome, Duration)> {
        let room = Room::new()?;
        let log = File::create(program.with_file_name(format!("junit{}.log", tests.version)))?;
        let mut command = self.junit(self.jdk.java(), tests, program, seed, &room)?;
        let started = Instant::now();
        let mut child =
            command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?;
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

    /// The branches of the classes in the folder `program` that JaCoCo sees the tests cover.
    pub fn branches(&self, tests: &Tests, program: &Path) -> Result<Share> {
        let room = Room::new()?;
        jacoco::branches(&self.jdk, self.jars.path(), program, |java| {
            self.junit(java, tests, program, 0, &room)
        })
    }

    /// Has PIT mutate the `classes` of a folder with its default operators, and try some tests for
    /// JUnit 4 on the mutants. Its table is left in that folder, as `pit/mutations.csv`.
    pub fn pit(&self, tests: &Tests, folder: &Path) -> Result<Mutants> {
        let (program, report, room) = (folder.join("classes"), folder.join("pit"), Room::new()?);
        let mut java = self.jdk.java();
        // JUnit 5's jar is left out, since it holds a second copy of JUnit 4.
        let jars = fs::read_dir(&self.jars)?.flatten().map(|entry| entry.path());
        let jars = jars.filter(|jar| jar.extension().is_some_and(|ending| ending == "jar"));
        let jars = jars.filter(|jar| *jar != self.jar("junit-platform-console-standalone"));
        let own = [program.clone(), tests.classes.clone()];
        let path = join_paths(jars.chain(own).chain(tests.libraries.iter().cloned()))?;
        java.current_dir(room.path()).args([QUICK_START, "-cp"]).arg(path);
        java.arg("org.pitest.mutationtest.commandline.MutationCoverageReport");
        // With the JVM's default heap, a mutant that allocates without end would fill a quarter of
        // the machine's memory.
        let for_tests = [QUICK_START, "-XX:+UseSerialGC", "-Xmx1g"].join(",");
        java.arg(format!("--jvmArgs={for_tests},{}", room.properties().join(",")));
        java.arg("--targetClasses").arg(class_names(&program)?.join(","));
        java.args(["--outputFormats=CSV", "--targetTests"]);
        java.arg(tests.names.join(",")).arg("--mutableCodePaths").arg(program);
        stdout_of(java.arg("--sourceDirs").arg(room.path()).arg("--reportDir").arg(&report))?;
        let table = fs::read_to_string(report.join("mutations.csv"))?;
        let count = |wanted: &[&str]| {
            let statuses = table.lines().filter_map(|row| row.split(',').nth(5));
            statuses.filter(|status| wanted.contains(status)).count()
        };
        Ok(Mutants {
            killed: count(&["KILLED"]),
            exhausting: count(&["TIMED_OUT", "MEMORY_ERROR"]),
            all: table.lines().count(),
        })
    }
}

/// An empty folder for one JVM. It lies inside another, so that its parent is disposable too.
struct Room(TempDir);

impl Room {
    fn new() -> Result<Self> {
        let room = Self(TempDir::new()?);
        fs::create_dir(room.path())?;
        Ok(room)
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("room")
    }

    fn properties(&self) -> [String; 2] {
        ["java.io.tmpdir", "user.home"].map(|name| format!("-D{name}={}", self.path().display()))
    }
}

/// The names of the classes whose files, of source or of bytecode, lie under a folder.
fn class_names(root: &Path) -> Result<Vec<String>> {
    let name = |file: PathBuf| {
        let path = file.strip_prefix(root)?.with_extension("");
        Ok(path.to_str().context("a name is not UTF-8")?.replace('/', "."))
    };
    files_under(root).into_iter().map(name).collect()
}
