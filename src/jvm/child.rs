//! One child JVM and its control connection.

use super::{Jdk, Reply, Request, guard};
use crate::error::setup_error;
use crate::interrupt;
use anyhow::{Context, Result, anyhow, ensure};
use bytes::{Buf, BytesMut};
use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};
use tempfile::{NamedTempFile, TempDir};

const AGENT: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/java-agent/target/jmlfuzz-agent.jar"));

/// How often a wait for the JVM is broken off to look at the watchdog.
const TICK: Duration = Duration::from_millis(20);
const LONGEST_START: Duration = Duration::from_mins(2);
const LARGEST_REPLY: usize = 1 << 30;
const LOG_LINES_SHOWN: usize = 20;

/// The start of the option with which a JVM stands still until a debugger attaches.
pub const AWAIT_DEBUGGER: &str = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y";

/// A JDK, and a private folder that holds the agent and whatever the JVMs need.
pub struct Launcher {
    jdk: Jdk,
    folder: TempDir,
}

impl Launcher {
    pub fn new(jdk: Jdk) -> Result<Self> {
        let unwritable = |error| {
            let cause = format!(
                "cannot write to the temporary folder {}: {error}",
                env::temp_dir().display()
            );
            setup_error(cause, "make room there, or set TMPDIR to a writable folder")
        };
        let temporary = std::path::absolute(env::temp_dir()).map_err(unwritable)?;
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder =
            tempfile::Builder::new().prefix("jmlfuzz-").permissions(private).tempdir_in(temporary);
        let launcher = Self { jdk, folder: folder.map_err(unwritable)? };
        fs::write(launcher.agent_jar(), AGENT).map_err(unwritable)?;
        guard::write_hook(launcher.folder()).map_err(unwritable)?;
        Ok(launcher)
    }

    pub fn jdk(&self) -> &Jdk {
        &self.jdk
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn agent_jar(&self) -> PathBuf {
        self.folder().join("agent.jar")
    }

    /// Starts a JVM in an empty folder of its own, and waits until it has connected.
    pub fn start(&self, main_class: &str, options: &[String]) -> Result<Jvm> {
        self.start_in(None, main_class, options)
    }

    /// The same, in another folder if one is given.
    pub fn start_in(
        &self,
        folder: Option<&Path>,
        main_class: &str,
        options: &[String],
    ) -> Result<Jvm> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .context("cannot listen on the loopback address")?;
        let scratch = TempDir::new_in(self.folder())?;
        let log = NamedTempFile::new_in(self.folder())?;
        let child = Command::new(self.jdk.java())
            .args(["-XX:-UsePerfData", "-Djava.awt.headless=true"])
            .args(
                folder
                    .is_none()
                    .then(|| guard::scratch_options(scratch.path()))
                    .into_iter()
                    .flatten(),
            )
            .args(options)
            .arg("-cp")
            .arg(self.agent_jar())
            .args([main_class, &listener.local_addr()?.port().to_string()])
            .current_dir(folder.unwrap_or(scratch.path()))
            .stdin(Stdio::piped())
            .stdout(log.as_file().try_clone()?)
            .stderr(log.as_file().try_clone()?)
            // Ctrl-C must reach only this process, which still needs its JVMs to report.
            .process_group(0)
            .spawn()
            .map_err(|error| {
                setup_error(
                    format!("cannot start {}: {error}", self.jdk.java().display()),
                    "run `jmlfuzz doctor`",
                )
            })?;
        let mut process = Process { child, log, _scratch: scratch };
        let is_debugged = options.iter().any(|option| option.starts_with(AWAIT_DEBUGGER));
        let stream = process.await_connection(&listener, is_debugged)?;
        Ok(Jvm { stream, received: BytesMut::new(), chunk: vec![0; 1 << 16], process })
    }
}

/// Dropping it kills the JVM. So does this process dying, which closes the JVM's standard input.
struct Process {
    child: Child,
    log: NamedTempFile,
    _scratch: TempDir,
}

impl Process {
    fn await_connection(&mut self, listener: &TcpListener, is_debugged: bool) -> Result<TcpStream> {
        let secret = secret()?;
        // If the JVM is dead already, the wait below says why.
        let _ = self.child.stdin.as_mut().map(|stdin| stdin.write_all(secret.as_bytes()));
        let mut greeting = Request::new();
        let greeting = greeting.text(&secret).framed();
        listener.set_nonblocking(true)?;
        let started = Instant::now();
        while self.child.try_wait()?.is_none() && (is_debugged || started.elapsed() < LONGEST_START)
        {
            ensure!(!(is_debugged && interrupt::requested()), "interrupted before the input ran");
            let Ok((mut stream, _)) = listener.accept() else {
                thread::sleep(Duration::from_millis(1));
                continue;
            };
            stream.set_nonblocking(false)?;
            stream.set_read_timeout(Some(Duration::from_secs(5)))?;
            let mut received = vec![0; greeting.len()];
            if stream.read_exact(&mut received).is_ok() && received == greeting {
                stream.set_nodelay(true)?;
                stream.set_read_timeout(Some(TICK))?;
                return Ok(stream);
            }
        }
        let cause = format!("the JVM did not start:\n{}", self.log_tail());
        let remedy = if cause.contains(guard::UNFIT_JDK) {
            "set JAVA_HOME to a JDK from 17 to 25, or pass --allow-side-effects if the program can do no harm"
        } else if is_debugged {
            "if the port is taken, choose another with --debug=PORT"
        } else {
            "check --jvm-arg and JAVA_TOOL_OPTIONS, or run `jmlfuzz doctor`"
        };
        Err(setup_error(cause, remedy))
    }

    fn log_tail(&self) -> String {
        let log = fs::read(self.log.path()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().collect();
        let first =
            lines.iter().rposition(|line| !line.starts_with('\t') && lines.len() > LOG_LINES_SHOWN);
        lines[first.unwrap_or(0).saturating_sub(2)..]
            .iter()
            .take(LOG_LINES_SHOWN)
            .copied()
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Thirty-two hexadecimal digits, by which the JVM proves to be the child that was started.
fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    fs::File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub struct Jvm {
    stream: TcpStream,
    received: BytesMut,
    chunk: Vec<u8>,
    process: Process,
}

impl Jvm {
    /// Sends a request and waits for the reply, for as long as `keep_waiting` says. None if that
    /// ran out or the JVM died; either way it is of no more use.
    pub fn exchange(
        &mut self,
        request: &mut Request,
        mut keep_waiting: impl FnMut() -> bool,
    ) -> Result<Option<Reply>> {
        if self.stream.write_all(request.framed()).is_err() {
            return Ok(None);
        }
        loop {
            if let Some(length) =
                self.received.first_chunk().map(|&header| u32::from_be_bytes(header) as usize)
            {
                ensure!(length <= LARGEST_REPLY, "the agent announced a reply of {length} bytes");
                if self.received.len() >= 4 + length {
                    self.received.advance(4);
                    return Ok(Some(Reply(self.received.split_to(length).freeze())));
                }
            }
            match self.stream.read(&mut self.chunk) {
                Ok(length @ 1..) => self.received.extend_from_slice(&self.chunk[..length]),
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                    ) && keep_waiting() => {}
                _ => return Ok(None),
            }
        }
    }

    /// Like [`Self::exchange`], for a request that runs none of the program's code.
    pub fn ask(&mut self, request: &mut Request) -> Result<Reply> {
        self.exchange(request, || true)?.ok_or_else(|| self.fault())
    }

    pub fn log_contains(&self, text: &str) -> bool {
        fs::read(self.process.log.path())
            .is_ok_and(|log| String::from_utf8_lossy(&log).contains(text))
    }

    pub fn fault(&self) -> anyhow::Error {
        anyhow!("the agent's JVM failed:\n{}", self.process.log_tail())
    }
}

/// The option for the collector that starts fastest and has the cheapest barriers. None if the
/// user has chosen one, since the JVM refuses two.
pub fn serial_collector(jvm_args: &[String]) -> Option<&'static str> {
    let inherited = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"]
        .map(|name| env::var(name).unwrap_or_default());
    let mut options =
        jvm_args.iter().chain(&inherited).flat_map(|options| options.split_whitespace());
    (!options.any(|option| option.starts_with("-XX:+Use") && option.ends_with("GC")))
        .then_some("-XX:+UseSerialGC")
}
