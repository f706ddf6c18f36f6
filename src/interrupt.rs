//! Ctrl-C and SIGTERM: the first asks the run to end and report, a second ends the process.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED_STATUS: i32 = 130;

/// `timeout` signals its child and then its whole group, which is one request and not two.
const ECHO_MILLIS: u64 = 200;

const NEVER: u64 = u64::MAX;

/// In milliseconds since the handlers were installed.
static REQUESTED_AT: AtomicU64 = AtomicU64::new(NEVER);

pub fn install() -> std::io::Result<()> {
    let installed = Instant::now();
    let handle = move || {
        let now = installed.elapsed().as_millis() as u64;
        let first = REQUESTED_AT.fetch_min(now, Ordering::Relaxed);
        if now.saturating_sub(first) > ECHO_MILLIS {
            low_level::exit(INTERRUPTED_STATUS);
        }
    };
    for signal in [SIGINT, SIGTERM] {
        // SAFETY: reading the clock, an atomic and `_exit` are all allowed in a signal handler.
        unsafe { low_level::register(signal, handle) }?;
    }
    Ok(())
}

pub fn requested() -> bool {
    REQUESTED_AT.load(Ordering::Relaxed) != NEVER
}
