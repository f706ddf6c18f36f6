//! Ctrl-C, SIGTERM and SIGHUP: the first asks the run to end and report, a second ends the process.

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::low_level;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering};
use std::time::Instant;

/// Signals this close together are one request: the `timeout` command signals its child, and then
/// its whole group.
const ECHO_MILLIS: u64 = 200;

const NEVER: u64 = u64::MAX;

/// The time of the first request, in milliseconds since the handlers were installed.
static REQUESTED_AT: AtomicU64 = AtomicU64::new(NEVER);

/// The signal that asked first.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

/// A second request ends the process at once, with `abort_status`.
pub fn install(abort_status: u8) -> std::io::Result<()> {
    let installed = Instant::now();
    // Gives the time since the first request.
    let request = move |signal| {
        let now = installed.elapsed().as_millis() as u64;
        let _ = SIGNAL.compare_exchange(0, signal, Ordering::Relaxed, Ordering::Relaxed);
        now.saturating_sub(REQUESTED_AT.fetch_min(now, Ordering::Relaxed))
    };
    let handle = move |signal| {
        if request(signal) > ECHO_MILLIS {
            low_level::exit(abort_status.into());
        }
    };
    for signal in [SIGINT, SIGTERM] {
        // SAFETY: reading the clock, an atomic and `_exit` are all allowed in a signal handler.
        unsafe { low_level::register(signal, move || handle(signal)) }?;
    }
    if !is_ignored(SIGHUP) {
        // A shell passes its own hang-up on, so this signal may come twice and never aborts.
        let hang_up = move || {
            request(SIGHUP);
        };
        // SAFETY: as above.
        unsafe { low_level::register(SIGHUP, hang_up) }?;
    }
    Ok(())
}

/// Whether this process was started with a signal ignored, as `nohup` does. rustix has no safe way
/// to ask.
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

/// Whether the system has asked for the end, and so the run is incomplete. Ctrl-C does not count,
/// since it is a user's way to say that the run was long enough.
pub fn is_terminated() -> bool {
    matches!(SIGNAL.load(Ordering::Relaxed), SIGTERM | SIGHUP)
}
