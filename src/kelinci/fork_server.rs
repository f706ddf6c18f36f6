//! AFL's fork server protocol, spoken without a fork for each input.
//!
//! For each run AFL writes a word, reads a process id, and then reads that process's wait status. At a
//! timeout it kills the process. So one idle child is *parked*, only to be the id that AFL kills.

use super::Status;
use crate::error::setup_error;
use anyhow::{Context, Result};
use byteorder::{NativeEndian, ReadBytesExt, WriteBytesExt};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::consts::{SIGABRT, SIGKILL};
use std::fs::File;
use std::io::ErrorKind;
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, RawFd};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// The descriptors at which AFL leaves its two pipes.
const CONTROL: RawFd = 198;
const STATUS: RawFd = 199;

/// Announces a 64 KiB map. With a hello of 0 AFL++ scans 8 MiB after each run, and its newer hello
/// breaks the versions before 4.20.
const HELLO: u32 = 0xC001_FFFF;

const TICK: Duration = Duration::from_millis(5);

pub struct ForkServer {
    /// Both pipes stay open until the process ends: AFL kills its fork server as soon as one
    /// closes, which would cut off an error message.
    control: ManuallyDrop<File>,
    status: ManuallyDrop<File>,
    /// The process that AFL takes for the run, and kills at a timeout.
    parked: Option<Child>,
}

impl ForkServer {
    /// None unless AFL has left its pipes open.
    pub fn inherited() -> Option<Self> {
        let claim = |descriptor| {
            // SAFETY: this only sets a flag, and fails if the descriptor is closed.
            let open = unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) } == 0;
            // SAFETY: it is open, and was inherited, so nothing else in this process owns it.
            open.then(|| ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) }))
        };
        Some(Self { status: claim(STATUS)?, control: claim(CONTROL)?, parked: None })
    }

    pub(super) fn greet(&mut self) -> Result<()> {
        self.send(HELLO)
    }

    /// Waits until AFL wants a run. False once it has gone.
    pub(super) fn start_run(&mut self) -> Result<bool> {
        let last_timed_out = match self.control.read_u32::<NativeEndian>() {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(false),
            word => word.context("cannot read from afl-fuzz")? != 0,
        };
        // AFL may have killed the child just as the last run ended. If that death were noticed
        // during this run, it would count as a crash.
        if last_timed_out || !self.parked_lives() {
            self.dismiss_parked();
            self.parked = Some(park()?);
        }
        self.send(self.parked.as_ref().map_or(0, Child::id))?;
        Ok(true)
    }

    /// False once AFL has timed the run out, or has gone.
    pub(super) fn run_is_wanted(&mut self) -> bool {
        self.parked_lives() && !self.has_afl_gone(Duration::ZERO)
    }

    pub(super) fn end_run(&mut self, status: Status) -> Result<()> {
        let signal = match status {
            Status::Ok => 0,
            Status::Crash => SIGABRT,
            Status::Timeout => {
                // AFL believes only its own timer: a SIGKILL before that is a crash.
                while self.parked_lives() && !self.has_afl_gone(TICK) {}
                SIGKILL
            }
        };
        self.send(signal as u32)
    }

    /// AFL writes nothing during a run, so any event on its pipe then is the end of the pipe.
    fn has_afl_gone(&self, patience: Duration) -> bool {
        let mut control = [PollFd::new(&*self.control, PollFlags::IN)];
        poll(&mut control, Timespec::try_from(patience).ok().as_ref()).is_ok_and(|ready| ready > 0)
    }

    fn parked_lives(&mut self) -> bool {
        self.parked.as_mut().is_some_and(|child| matches!(child.try_wait(), Ok(None)))
    }

    fn dismiss_parked(&mut self) {
        if let Some(mut child) = self.parked.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }

    fn send(&mut self, word: u32) -> Result<()> {
        match self.status.write_u32::<NativeEndian>(word) {
            // AFL has gone, which the next read finds too.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write to afl-fuzz"),
        }
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        self.dismiss_parked();
    }
}

/// `cat` sleeps on a pipe from this process, so it ends with it even after a SIGKILL.
fn park() -> Result<Child> {
    Command::new("cat").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().map_err(|error| {
        setup_error(format!("cannot start `cat` for afl-fuzz to time: {error}"), "put it on PATH")
    })
}
