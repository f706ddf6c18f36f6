//! Asks Maven or Gradle how a project is built: its modules, sources, libraries and options.
//!
//! The tool runs the real build and reports what it gave to javac, so no build file needs a change.
//! Its answer is cached for as long as the files in the answer's `WatchedFiles` stay the same. A
//! plug-in gives the same facts unasked, from the build that it runs in.

mod answer;
mod facts;
mod gradle;
mod maven;
mod processors;
mod watch;

pub use answer::Module;

use crate::error::setup_error;
use crate::interrupt;
use crate::jvm::Launcher;
use crate::progress;
use crate::project::cache::{Cache, Digest, Key};
use answer::Answer;
use anyhow::{Result, bail};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, io, thread};

/// Names the file in which a plug-in has put the facts of one module.
const FACTS_VARIABLE: &str = "JMLFUZZ_FACTS";

const LOG_LINES_SHOWN: usize = 20;
const TICK: Duration = Duration::from_millis(20);
const WITHOUT_THE_TOOL: &str = "or give the source folders and --classpath instead";

/// If a folder has the build files of both tools, the first is asked.
const TOOLS: [&Tool; 2] = [&maven::MAVEN, &gradle::GRADLE];

/// Everything in which Maven and Gradle differ.
struct Tool {
    name: &'static str,
    program: &'static str,
    /// The name of the script, such as `mvnw`, with which a project pins its version of the tool.
    wrapper: &'static str,
    /// The goal or task that the user can run to reproduce a failed build.
    goal: &'static str,
    build_files: &'static [&'static str],
    /// The prefixes of the environment variables that the tool reads.
    variables: &'static [&'static str],
    /// Finds the root folder of the build that a module's folder belongs to.
    root_of: fn(&Path) -> PathBuf,
    /// Adds the arguments that make the tool build the project and write its facts.
    prepare: fn(&mut Command, &Launcher) -> io::Result<()>,
    /// Lists the files that configure the build at a root, besides those that the tool reports.
    scripts: fn(&Path) -> Vec<PathBuf>,
    /// Picks the lines of a log that say why the build failed.
    complaint: fn(&str) -> Vec<&str>,
}

/// A project that a build tool manages.
pub struct BuildToolProject {
    tool: &'static Tool,
    root: PathBuf,
    /// The folders that the user has named: the root, or some of its modules.
    chosen: Vec<PathBuf>,
    /// The facts, if a plug-in has given them.
    told: Option<String>,
}

impl Tool {
    fn builds(&self, folder: &Path) -> bool {
        self.build_files.iter().any(|name| folder.join(name).is_file())
    }
}

/// Whether a build tool writes to a folder, going by its name.
fn is_build_output(folder: &Path) -> bool {
    (folder.ends_with("target") || folder.ends_with("build"))
        && folder.parent().is_some_and(|module| TOOLS.iter().any(|tool| tool.builds(module)))
}

impl BuildToolProject {
    /// None unless each path is a folder with a build file, and all belong to one build.
    pub fn recognise(paths: &[PathBuf]) -> Option<Self> {
        let chosen: Vec<_> =
            paths.iter().map(|path| path.canonicalize().ok()).collect::<Option<_>>()?;
        let tool = TOOLS.into_iter().find(|tool| chosen.iter().all(|each| tool.builds(each)))?;
        let root = (tool.root_of)(chosen.first()?);
        let is_one_build = chosen[1..].iter().all(|each| (tool.root_of)(each) == root);
        is_one_build.then_some(Self { tool, root, chosen, told: None })
    }

    /// None unless a plug-in has started this process, and the only path is that of its module.
    pub fn of_plugin(paths: &[PathBuf]) -> Option<Self> {
        let told = fs::read_to_string(env::var_os(FACTS_VARIABLE)?).ok()?;
        let facts = facts::Facts::parse(&told);
        let tool = TOOLS.into_iter().find(|tool| Some(tool.name) == facts.first("tool"))?;
        let root = facts.paths("module").next()?;
        let is_named = matches!(paths, [only] if only.canonicalize().is_ok_and(|it| it == root));
        is_named.then(|| Self { tool, chosen: vec![root.clone()], root, told: Some(told) })
    }

    pub fn is_of_plugin(&self) -> bool {
        self.told.is_some()
    }

    /// The nearest project that a file or folder lies in.
    pub fn around(path: &Path) -> Option<Self> {
        path.canonicalize().ok()?.ancestors().find_map(|folder| Self::recognise(&[folder.into()]))
    }

    pub fn tool_name(&self) -> &'static str {
        self.tool.name
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn chooses(&self, module: &Module) -> bool {
        self.chosen.iter().any(|folder| *folder == self.root || module.folder.starts_with(folder))
    }

    /// All modules that compile Java, each after those that it depends on.
    pub(super) fn modules(
        &self,
        launcher: &Launcher,
        cache: &Cache,
        is_offline: bool,
    ) -> Result<Vec<Module>> {
        if let Some(told) = &self.told {
            return Ok(Answer::read(told, &self.root, Vec::new()).modules);
        }
        // Locks the root folder, since two builds at once would overwrite each other's files. A
        // second jmlfuzz waits here, and then finds the answer in the cache.
        let _step = progress::step(format!("Building with {}", self.tool.name));
        let _turn = File::open(&self.root).inspect(|folder| drop(folder.lock()));
        let key = self.key(launcher, cache);
        if let Some(known) = remembered(cache, &key) {
            return Ok(known.modules);
        }
        let asked_at = SystemTime::now();
        let facts = self.ask(launcher, is_offline)?;
        let answer = Answer::read(&facts, &self.root, (self.tool.scripts)(&self.root));
        let fingerprint = answer.watch.fingerprint(cache);
        if !answer.watch.was_edited_since(asked_at) {
            cache.put(&key, &[&serde_json::to_vec(&answer)?, &fingerprint]);
        }
        Ok(answer.modules)
    }

    fn key(&self, launcher: &Launcher, cache: &Cache) -> Key {
        let mut key = cache.key(self.tool.name, launcher.jdk());
        key.add_name(&self.root);
        let mut variables: Vec<_> = env::vars_os().collect();
        variables.sort();
        for (name, value) in variables {
            let name = name.to_string_lossy();
            if self.tool.variables.iter().any(|start| name.starts_with(start)) {
                key.add(&*name).add(value.as_encoded_bytes());
            }
        }
        key
    }

    fn ask(&self, launcher: &Launcher, is_offline: bool) -> Result<String> {
        let Tool { name, goal, .. } = self.tool;
        let (answer, log) = (launcher.folder().join("answer"), launcher.folder().join("build.log"));
        fs::write(&answer, "")?;
        let (mut command, shown) = self.command()?;
        crate::jvm::avoid_ascii_locale(&mut command);
        (self.tool.prepare)(command.args(is_offline.then_some("--offline")), launcher)?;
        let output = File::create(&log)?;
        command.current_dir(&self.root).env("JMLFUZZ_ANSWER", &answer).stdin(Stdio::null());
        command.stdout(output.try_clone()?).stderr(output);
        let status = self.run(command)?;
        if status.success() {
            return Ok(String::from_utf8_lossy(&fs::read(answer)?).into_owned());
        }
        let log = console::strip_ansi_codes(&String::from_utf8_lossy(&fs::read(log)?)).into_owned();
        let mut lines = (self.tool.complaint)(&log);
        if lines.is_empty() {
            lines = log.lines().rev().take(LOG_LINES_SHOWN).collect();
            lines.reverse();
        }
        lines.truncate(LOG_LINES_SHOWN);
        let cause = format!("{name} cannot build the project ({status})\n{}", lines.join("\n"));
        let root = self.root.display();
        Err(setup_error(
            cause.trim_end(),
            format!("make `{shown} {goal}` succeed in {root}, {WITHOUT_THE_TOOL}"),
        ))
    }

    /// The command for the project's wrapper or else the installed tool, and how the user would
    /// type it.
    fn command(&self) -> Result<(Command, String)> {
        let Tool { name, program, wrapper, .. } = self.tool;
        let script = self.root.join(wrapper);
        if which::which(&script).is_ok() {
            return Ok((Command::new(script), format!("./{wrapper}")));
        } else if script.is_file() && which::which(program).is_err() {
            // A wrapper that was committed on Windows is not executable.
            let mut shell = Command::new("/bin/sh");
            shell.arg(script);
            return Ok((shell, format!("sh {wrapper}")));
        }
        let missing = |_| {
            let root = self.root.display();
            setup_error(
                format!(
                    "{root} is a {name} project, but `{program}` is not on PATH, \
                     and there is no executable `{wrapper}`"
                ),
                format!("install {name}, {WITHOUT_THE_TOOL}"),
            )
        };
        Ok((Command::new(which::which(program).map_err(missing)?), (*program).to_owned()))
    }

    fn run(&self, command: Command) -> Result<ExitStatus> {
        let name = self.tool.name;
        let program = command.get_program().to_owned();
        let mut child = crate::child::spawn(command).map_err(|error| {
            let cause = format!("cannot start {}: {error}", program.display());
            setup_error(cause, format!("mend it or install {name} anew, {WITHOUT_THE_TOOL}"))
        })?;
        loop {
            let status = child.try_wait()?;
            if interrupt::requested() {
                let _ = child.kill().and_then(|()| child.wait());
                bail!("interrupted while {name} was building the project");
            } else if let Some(status) = status {
                return Ok(status);
            }
            thread::sleep(TICK);
        }
    }
}

fn remembered(cache: &Cache, key: &Key) -> Option<Answer> {
    let [answer, fingerprint] = &cache.get(key)?[..] else { return None };
    let answer: Answer = serde_json::from_slice(answer).ok()?;
    (Digest::try_from(&fingerprint[..]).ok()? == answer.watch.fingerprint(cache)).then_some(answer)
}
