//! One child JVM and its control connection.

use super::{Names, Port, Reply, Request};
use crate::error::setup_error;
use crate::{child, interrupt};
use anyhow::{Result, anyhow, ensure};
use bytes::{Buf, BytesMut};
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::FileExt;
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// How often a wait for the JVM is broken off to look at the watchdog.
const TICK: Duration = Duration::from_millis(20);
const LONGEST_START: Duration = Duration::from_mins(2);

/// How long a JVM whose connection has ended may take to get an exit status.
const LONGEST_DEATH: Duration = Duration::from_millis(500);

const LARGEST_REPLY: usize = 1 << 30;
const LOG_LINES_SHOWN: usize = 20;

/// The log is emptied at this size. The agent silences `System.out`, but a program that writes to
/// the file descriptor itself would fill the disk.
const MOST_LOG_BYTES: u64 = 1 << 20;
const LOG_PERIOD: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
#[error("a JVM was killed from outside; if nobody did that, the machine may be short of memory")]
pub struct Killed;

/// Dropping it kills the JVM, and so does the death of this process.
pub(super) struct Process {
    child: Child,
    log: File,
    _scratch: TempDir,
}

impl Process {
    pub fn new(child: Child, log: File, scratch: TempDir) -> Self {
        Self { child, log, _scratch: scratch }
    }

    pub fn connect(mut self, port: &Port, is_debugged: bool) -> Result<Jvm> {
        let mut handshake = port.handshake()?;
        // If the JVM is dead already, the wait below says why.
        let _ =
            self.child.stdin.take().map(|mut stdin| stdin.write_all(handshake.secret.as_bytes()));
        let started = Instant::now();
        while self.child.try_wait()?.is_none() && (is_debugged || started.elapsed() < LONGEST_START)
        {
            ensure!(!(is_debugged && interrupt::requested()), "interrupted before the input ran");
            if let Some(stream) = handshake.admit()? {
                stream.set_nodelay(true)?;
                stream.set_read_timeout(Some(TICK))?;
                let (received, chunk) = (BytesMut::new(), vec![0; 1 << 16]);
                return Ok(Jvm { stream, received, chunk, log_seen_at: started, process: self });
            }
            thread::sleep(Duration::from_millis(1));
        }
        ensure!(!self.was_killed(), Killed);
        let cause = format!("the JVM did not start:\n{}", self.log_tail());
        let remedy = if cause.contains(Names::UNFIT_JDK) {
            "set JAVA_HOME to a JDK from 17 to 25, or pass --allow-side-effects if the program can do no harm (`jmlfuzz junit` always needs the guard)"
        } else if is_debugged {
            "if the port is taken, choose another with --debug=PORT"
        } else {
            "check --jvm-arg, or run `jmlfuzz doctor`"
        };
        Err(setup_error(cause, remedy))
    }

    fn was_killed(&mut self) -> bool {
        let started = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && started.elapsed() < LONGEST_DEATH {
            thread::sleep(Duration::from_millis(1));
        }
        self.child.try_wait().ok().flatten().is_some_and(child::was_killed)
    }

    fn log_length(&self) -> u64 {
        self.log.metadata().map_or(0, |log| log.len())
    }

    fn log_text(&self) -> String {
        let length = self.log_length();
        let mut end = vec![0; length.min(MOST_LOG_BYTES) as usize];
        let read = self.log.read_at(&mut end, length.saturating_sub(MOST_LOG_BYTES));
        String::from_utf8_lossy(&end[..read.unwrap_or(0)]).into_owned()
    }

    /// The last lines of the log. Of a long stack trace, the first lines are given instead.
    fn log_tail(&self) -> String {
        let log = self.log_text();
        let lines: Vec<_> = log.lines().collect();
        let first =
            lines.iter().rposition(|line| !line.starts_with('\t') && lines.len() > LOG_LINES_SHOWN);
        let shown = lines[first.unwrap_or(0).saturating_sub(2)..].iter().take(LOG_LINES_SHOWN);
        shown.copied().collect::<Vec<_>>().join("\n")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Jvm {
    stream: TcpStream,
    received: BytesMut,
    chunk: Vec<u8>,
    log_seen_at: Instant,
    process: Process,
}

impl Jvm {
    /// Sends a request and waits for the reply, for as long as `keep_waiting` returns true. None if
    /// the wait was given up or the JVM died. Either way the JVM is of no more use.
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
                ensure!(
                    length <= LARGEST_REPLY,
                    "the agent announced a reply of {length} bytes, and the limit is 1 GiB"
                );
                if self.received.len() >= 4 + length {
                    self.received.advance(4);
                    return Ok(Some(Reply(self.received.split_to(length).freeze())));
                }
            }
            self.bound_log();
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

    fn bound_log(&mut self) {
        if self.log_seen_at.elapsed() >= LOG_PERIOD {
            self.log_seen_at = Instant::now();
            if self.process.log_length() > MOST_LOG_BYTES {
                let _ = self.process.log.set_len(0);
            }
        }
    }

    /// Like [`Self::exchange`], for a request that runs none of the program's code.
    pub fn ask(&mut self, request: &mut Request) -> Result<Reply> {
        let reply = self.exchange(request, || true)?;
        reply.ok_or_else(|| if self.was_killed() { Killed.into() } else { self.fault() })
    }

    /// Whether a JVM that has hung up was killed from outside, as by the kernel or the user.
    pub fn was_killed(&mut self) -> bool {
        self.process.was_killed()
    }

    pub fn log_contains(&self, text: &str) -> bool {
        self.process.log_text().contains(text)
    }

    pub fn fault(&self) -> anyhow::Error {
        anyhow!("the agent's JVM failed:\n{}", self.process.log_tail())
    }
}
