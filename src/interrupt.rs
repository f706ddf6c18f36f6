//! Ctrl-C, SIGTERM and SIGHUP: the first asks the run to end and report, a second ends the process.

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::low_level;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering};
use std::time::Instant;

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED_STATUS: i32 = 130;

/// `timeout` signals its child and then its whole group, which is one request and not two.
const ECHO_MILLIS: u64 = 200;

const NEVER: u64 = u64::MAX;

/// In milliseconds since the handlers were installed.
static REQUESTED_AT: AtomicU64 = AtomicU64::new(NEVER);

/// The signal that asked first.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

pub fn install() -> std::io::Result<()> {
    let installed = Instant::now();
    // Gives the time since the first request.
    let request = move |signal| {
        let now = installed.elapsed().as_millis() as u64;
        let _ = SIGNAL.compare_exchange(0, signal, Ordering::Relaxed, Ordering::Relaxed);
        now.saturating_sub(REQUESTED_AT.fetch_min(now, Ordering::Relaxed))
    };
    let handle = move |signal| {
        if request(signal) > ECHO_MILLIS {
            low_level::exit(INTERRUPTED_STATUS);
        }
    };
    for signal in [SIGINT, SIGTERM] {
        // SAFETY: reading the clock, an atomic and `_exit` are all allowed in a signal handler.
        unsafe { low_level::register(signal, move || handle(signal)) }?;
    }
    if !is_ignored(SIGHUP) {
        // A shell passes its hang-up on, so this one may well come twice.
        let hang_up = move || {
            request(SIGHUP);
        };
        // SAFETY: as above.
        unsafe { low_level::register(SIGHUP, hang_up) }?;
    }
    Ok(())
}

/// As under `nohup`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

pub fn requested() -> bool {
    REQUESTED_AT.load(Ordering::Relaxed) != NEVER
}

/// Whether the system has asked for the end. Ctrl-C is a user's way to say that it was enough.
pub fn is_terminated() -> bool {
    matches!(SIGNAL.load(Ordering::Relaxed), SIGTERM | SIGHUP)
}
