//! AFL's fork server protocol, spoken without a fork for each input.

use super::Status;
use crate::error::setup_error;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, RawFd};
use std::process::{Child, Command, Stdio};

const CONTROL: RawFd = 198;
const STATUS: RawFd = 199;

/// Announces a 64 KiB map. With a hello of 0 AFL++ scans 8 MiB after each run, and its newer hello
/// breaks the versions before 4.20.
const HELLO: u32 = 0xC001_FFFF;

const TICK_MILLISECONDS: libc::c_int = 5;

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
        let mut last_timed_out = [0; 4];
        match self.control.read_exact(&mut last_timed_out) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(false),
            result => result.context("cannot read from afl-fuzz")?,
        }
        // AFL may have killed the child just as the last run ended. If that death were noticed
        // during this run, it would count as a crash.
        if last_timed_out != [0; 4] || !self.parked_lives() {
            self.dismiss_parked();
            self.parked = Some(park()?);
        }
        self.send(self.parked.as_ref().map_or(0, Child::id))?;
        Ok(true)
    }

    /// False once AFL has timed the run out, or has gone.
    pub(super) fn run_is_wanted(&mut self) -> bool {
        self.parked_lives() && !control_stirs(0)
    }

    pub(super) fn end_run(&mut self, status: Status) -> Result<()> {
        let signal = match status {
            Status::Ok => 0,
            Status::Crash => libc::SIGABRT,
            Status::Timeout => {
                // AFL believes only its own timer: a SIGKILL before that is a crash.
                while self.parked_lives() && !control_stirs(TICK_MILLISECONDS) {}
                libc::SIGKILL
            }
        };
        self.send(signal as u32)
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
        match self.status.write_all(&word.to_ne_bytes()) {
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

/// AFL writes nothing during a run, so any event then is the end of its pipe.
fn control_stirs(wait_milliseconds: libc::c_int) -> bool {
    let mut control = libc::pollfd { fd: CONTROL, events: libc::POLLIN, revents: 0 };
    // SAFETY: the pointer is to one pollfd, as the count says.
    unsafe { libc::poll(&raw mut control, 1, wait_milliseconds) > 0 }
}
