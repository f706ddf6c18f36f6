//! Runs the command once, in a process group of its own that ends with it.

use super::{Command, Ending, INPUT_MARK, Run, memory};
use crate::{child, interrupt};
use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, WaitId, WaitIdOptions, setrlimit, waitid};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// This much is kept of the start of an output, and as much of its end.
const KEPT_BYTES: usize = 8 << 10;

/// How often the limits are checked.
const WATCH_PERIOD: Duration = Duration::from_millis(20);

/// A process closes its output a moment before it can be seen to have ended, so the wait for that
/// starts short and doubles.
const FIRST_PAUSE: Duration = Duration::from_micros(20);

/// After the end, the pipes are read at most this often, since a stray process may keep writing.
const LAST_READS: usize = 64;

pub struct Runner<'a> {
    pub command: &'a Command,
    folder: TempDir,
}

/// One of a process's outputs.
struct Stream {
    /// None once the process has closed it.
    pipe: Option<File>,
    start: Vec<u8>,
    end: Vec<u8>,
    has_gap: bool,
}

impl<'a> Runner<'a> {
    pub fn new(command: &'a Command) -> Result<Self> {
        Ok(Self { command, folder: TempDir::new().context("cannot make a folder for the inputs")? })
    }

    pub fn run(&self, input: &[u8], timeout: Duration) -> Result<Run> {
        let file = self.file();
        fs::write(&file, input).with_context(|| format!("cannot write {}", file.display()))?;
        let started = Instant::now();
        let mut process = self.start().map_err(|error| self.command.cannot_start(error))?;
        let pipes =
            [process.stderr.take().map(OwnedFd::from), process.stdout.take().map(OwnedFd::from)];
        let mut streams = pipes.map(Stream::new);
        let cut = self.watch(&process, &mut streams, started, timeout);
        child::kill_group(&process);
        // The process may have left its group.
        let _ = process.kill();
        let (status, took) = (process.wait()?, started.elapsed());
        (0..LAST_READS).all(|_| read_some(&mut streams, Duration::ZERO));

        let is_invalid =
            |code| self.command.invalid_statuses.iter().any(|&it| i32::from(it) == code);
        let ending = cut.unwrap_or(match status.code() {
            Some(code) if is_invalid(code) => Ending::Invalid,
            Some(0) => Ending::Passed,
            Some(code) => Ending::Status(code),
            None => Ending::Signal(status.signal().unwrap_or_default()),
        });
        let [error, output] = streams.map(Stream::text);
        let output = if error.trim().is_empty() { output } else { error };
        Ok(Run { ending, output: output.replace(&*file.to_string_lossy(), INPUT_MARK), took })
    }

    /// The file for the input. `@@.c` gives it the ending `.c`, for a compiler that goes by the name.
    fn file(&self) -> PathBuf {
        let mut endings = self.command.words.iter().filter_map(|word| word.split_once(INPUT_MARK));
        let is_plain = |next: char| next == '.' || next.is_ascii_alphanumeric();
        let ending = endings.next().and_then(|(_, rest)| rest.split(|next| !is_plain(next)).next());
        self.folder.path().join(format!("input{}", ending.unwrap_or_default()))
    }

    fn start(&self) -> io::Result<Child> {
        let (words, stem) = (&self.command.words, self.folder.path().join("input"));
        let mut process = std::process::Command::new(&words[0]);
        process
            .args(words[1..].iter().map(|word| word.replace(INPUT_MARK, &stem.to_string_lossy())));
        let names_file = words[1..].iter().any(|word| word.contains(INPUT_MARK));
        process.stdin(if names_file { Stdio::null() } else { File::open(self.file())?.into() });
        process.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        let dump_no_core = || {
            let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
            Ok(())
        };
        // SAFETY: between `fork` and `exec` it makes one system call, and allocates nothing.
        unsafe { process.pre_exec(dump_no_core) };
        child::spawn(process)
    }

    /// Waits until the process ends, or else gives the reason to end it.
    fn watch(
        &self,
        process: &Child,
        streams: &mut [Stream; 2],
        started: Instant,
        timeout: Duration,
    ) -> Option<Ending> {
        let (mut pause, mut weighed_at) = (FIRST_PAUSE, Duration::ZERO);
        while !has_ended(process) {
            let elapsed = started.elapsed();
            if interrupt::requested() {
                return Some(Ending::Interrupted);
            } else if elapsed >= timeout {
                return Some(Ending::OutOfTime);
            } else if elapsed >= weighed_at + WATCH_PERIOD {
                weighed_at = elapsed;
                if memory::of_group(process.id()) > self.command.memory_limit {
                    return Some(Ending::OutOfMemory);
                }
            }
            if streams.iter().any(|stream| stream.pipe.is_some()) {
                read_some(streams, WATCH_PERIOD);
            } else {
                std::thread::sleep(pause);
                pause = (2 * pause).min(WATCH_PERIOD);
            }
        }
        None
    }
}

/// The process is not reaped, so that its id still names its group.
fn has_ended(process: &Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    matches!(waitid(WaitId::Pid(Pid::from_child(process)), options), Ok(Some(_)))
}

/// Reads from each stream that has something within some time. Tells whether any had.
fn read_some(streams: &mut [Stream; 2], patience: Duration) -> bool {
    let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref());
    let mut watched: Vec<_> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
    let _ = poll(&mut watched, Timespec::try_from(patience).ok().as_ref());
    let are_ready: Vec<_> = watched.iter().map(|pipe| !pipe.revents().is_empty()).collect();
    let open = streams.iter_mut().filter(|stream| stream.pipe.is_some());
    open.zip(&are_ready).filter(|(_, is_ready)| **is_ready).for_each(|(stream, _)| stream.read());
    are_ready.contains(&true)
}

impl Stream {
    fn new(pipe: Option<OwnedFd>) -> Self {
        Self { pipe: pipe.map(File::from), start: Vec::new(), end: Vec::new(), has_gap: false }
    }

    fn read(&mut self) {
        let mut buffer = [0; KEPT_BYTES];
        let Some(Ok(count @ 1..)) = self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) else {
            self.pipe = None;
            return;
        };
        let (first, rest) = buffer[..count].split_at(count.min(KEPT_BYTES - self.start.len()));
        self.start.extend_from_slice(first);
        self.end.extend_from_slice(rest);
        self.has_gap |= self.end.drain(..self.end.len().saturating_sub(KEPT_BYTES)).count() > 0;
    }

    /// The start and the end of the output, without the two lines that the gap between them has cut.
    fn text(mut self) -> String {
        if self.has_gap {
            let is_break = |&byte: &u8| byte == b'\n';
            self.start.truncate(self.start.iter().rposition(is_break).unwrap_or(KEPT_BYTES));
            self.end.drain(..self.end.iter().position(is_break).unwrap_or(0));
        }
        String::from_utf8_lossy(&[self.start, self.end].concat()).into_owned()
    }
}
