//! Starts child JVMs, alike on every machine.

use super::child::{Jvm, Killed, Process};
use super::{Jdk, Names, Port, PrivateFolder, guard, locale, option_files};
use crate::error::setup_error;
use anyhow::Result;
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};
use tempfile::TempDir;

const AGENT: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/java-agent/target/jmlfuzz-agent.jar"));

/// A JVM takes options from these variables, so they are removed. That leaves `--jvm-arg` as the
/// only way to pass an option, and `--jvm-arg` is recorded for replays.
pub const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

const OPTIONS: [&str; 4] =
    ["-XX:-UsePerfData", "-Djava.awt.headless=true", "-Duser.language=en", "-Duser.country=US"];

/// The JVM cuts the path of an agent at `=`, and a class path at `:`. Neither can be escaped.
const SEPARATORS: [char; 2] = ['=', ':'];

/// A JVM or a native library may not load without these.
const LIBRARY_VARIABLES: [&str; 2] = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"];

/// The most attempts at something whose JVM keeps being killed from outside, as by the kernel when
/// memory is short.
pub const MOST_STARTS: u32 = 5;

/// The start of the option with which a JVM stands still until a debugger attaches.
pub const AWAIT_DEBUGGER: &str = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y";

/// A JDK, and a private folder that holds the agent and whatever the JVMs need.
pub struct Launcher {
    jdk: Jdk,
    folder: PrivateFolder,
    /// Holds the agent instead of `folder`, if the path of that has one of the [`SEPARATORS`].
    agent_folder: Option<PrivateFolder>,
}

/// Where a JVM runs. By default it has only the agent on its class path, an empty working folder,
/// and a free port.
#[derive(Clone, Copy, Default)]
pub struct Placement<'a> {
    /// The working folder, for a driver.
    pub folder: Option<&'a Path>,
    pub port: Option<&'a Port>,
    /// The JVM's class path. If there is one, the agent is on the boot class path instead.
    pub program: Option<&'a [String]>,
}

/// The error for a temporary file that cannot be written.
pub fn no_room(error: &io::Error) -> anyhow::Error {
    setup_error(
        format!("cannot write to the temporary folder {}: {error}", env::temp_dir().display()),
        "make room there, or set TMPDIR to a writable folder",
    )
}

/// Does something again when a JVM that it needed was killed from outside.
pub fn despite_kills<T>(mut work: impl FnMut() -> Result<T>) -> Result<T> {
    for _ in 1..MOST_STARTS {
        match work() {
            Err(error) if error.is::<Killed>() => {}
            result => return result,
        }
    }
    work()
}

impl Launcher {
    pub fn new(jdk: Jdk) -> Result<Self> {
        let create = || {
            let folder = PrivateFolder::new_in(&std::path::absolute(env::temp_dir())?)?;
            let is_cut = folder.path().to_string_lossy().contains(SEPARATORS);
            let agent_folder =
                is_cut.then(|| PrivateFolder::new_in(Path::new("/tmp"))).transpose()?;
            let launcher = Self { jdk, folder, agent_folder };
            fs::write(launcher.agent_jar(), AGENT)?;
            guard::write_hook(launcher.agent_folder()).map(|()| launcher)
        };
        create().map_err(|error| no_room(&error))
    }

    pub fn jdk(&self) -> &Jdk {
        &self.jdk
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn agent_jar(&self) -> PathBuf {
        self.agent_folder().join("agent.jar")
    }

    fn agent_folder(&self) -> &Path {
        self.agent_folder.as_ref().unwrap_or(&self.folder).path()
    }

    /// The options that put a JVM under the guard on side effects.
    pub fn guard_options(&self) -> Vec<String> {
        guard::options(self.agent_folder())
    }

    /// Starts a JVM, and waits until it has connected.
    pub fn start(&self, main_class: &str, options: &[String]) -> Result<Jvm> {
        self.start_at(Placement::default(), main_class, options)
    }

    pub fn start_at(
        &self,
        placement: Placement<'_>,
        main_class: &str,
        options: &[String],
    ) -> Result<Jvm> {
        self.launch(Command::new(self.jdk.java()), placement, main_class, options)
    }

    /// Like [`Self::start_at`], without the user's environment variables.
    pub fn start_bare(
        &self,
        placement: Placement<'_>,
        main_class: &str,
        options: &[String],
    ) -> Result<Jvm> {
        let mut command = Command::new(self.jdk.java());
        let needed = LIBRARY_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?)));
        command.env_clear().envs(needed);
        self.launch(command, placement, main_class, options)
    }

    fn launch(
        &self,
        mut command: Command,
        placement: Placement<'_>,
        main_class: &str,
        options: &[String],
    ) -> Result<Jvm> {
        let mut free = None;
        let port = match placement.port {
            Some(port) => port,
            None => free.insert(Port::open(0)?),
        };
        let (scratch, log) = self.scratch_and_log().map_err(|error| no_room(&error))?;
        locale::use_utf_8(&mut command);
        command.args(OPTIONS).arg(format!("-D{}={}", Names::PARENT_PROPERTY, std::process::id()));
        command.args(guard::scratch_options(scratch.path()));
        command.args(placement.folder.map(|_| format!("-D{}=true", Names::DRIVER_PROPERTY)));
        let _files = option_files::add(&mut command, options, self.folder())
            .map_err(|error| no_room(&error))?;
        if let Some(program) = placement.program {
            let mut boot = OsString::from("-Xbootclasspath/a:");
            boot.push(self.agent_jar());
            command.arg(boot).arg("-cp").arg(program.join(":"));
        } else {
            command.arg("-cp").arg(self.agent_jar());
        }
        command.args([main_class, &port.number()?.to_string()]);
        for name in OPTION_VARIABLES {
            command.env_remove(name);
        }
        command.current_dir(placement.folder.unwrap_or(scratch.path()));
        command.stdin(Stdio::piped()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        // Ctrl-C must reach only this process, which still needs its JVMs to report.
        command.process_group(0);
        let child = crate::child::spawn(command).map_err(|error| {
            let cause = format!("cannot start {}: {error}", self.jdk.java().display());
            setup_error(cause, "run `jmlfuzz doctor`")
        })?;
        // The options may hold a password, and so stay out of the log.
        tracing::debug!(pid = child.id(), main_class, "started a JVM");
        let is_debugged = options.iter().any(|option| option.starts_with(AWAIT_DEBUGGER));
        Process::new(child, log, scratch).connect(port, is_debugged)
    }

    /// The log has no name, and is appended to so that it can be emptied at any time.
    fn scratch_and_log(&self) -> io::Result<(TempDir, File)> {
        let log = tempfile::Builder::new().append(true).tempfile_in(self.folder())?;
        Ok((TempDir::new_in(self.folder())?, log.into_file()))
    }
}

/// For a JVM that ends before the optimising compiler would pay.
pub const QUICK_JIT: &str = "-XX:TieredStopAtLevel=1";

/// The option for the collector that starts fastest and has the cheapest barriers. None if the
/// given options already choose a collector, since the JVM refuses two.
pub fn serial_collector(jvm_args: &[String]) -> Option<&'static str> {
    let mut options = jvm_args.iter().flat_map(|options| options.split_whitespace());
    (!options.any(|option| option.starts_with("-XX:+Use") && option.ends_with("GC")))
        .then_some("-XX:+UseSerialGC")
}
