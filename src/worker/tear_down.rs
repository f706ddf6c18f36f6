//! The end of a JVM that has run a harness. The agent's `Lifecycle` is the other side.

use super::memory::SharedMemory;
use super::request::WorkerCommand;
use super::watchdog::{ABANDON_AFTER, Patience, TIME_TO_INITIALISE};
use super::{Executable, secrets};
use crate::interrupt;
use crate::jvm::{Jvm, Request};
use crate::note::WorkerNote;
use crate::sync::lock;
use std::time::Instant;

/// Ends the JVM, after the `fuzzerTearDown` of a harness. If that method fails, the result is only a
/// note, since no input shows the failure.
pub fn tear_down(mut jvm: Jvm, executable: &Executable, memory: &SharedMemory, patience: Patience) {
    if !executable.has_driver() {
        return;
    }
    let (started, patience) = (Instant::now(), patience.in_a_call.max(TIME_TO_INITIALISE));
    let limit = || if interrupt::requested() { ABANDON_AFTER } else { patience };
    let mut request = Request::of(&WorkerCommand::TearDown);
    let reply = jvm.exchange(&mut request, || started.elapsed() < limit());
    let note = match reply.ok().flatten().and_then(|mut reply| reply.text().ok()) {
        _ if memory.is_blocked() => WorkerNote::TearDownBlocked,
        Some(mut thrown) if !thrown.is_empty() => {
            secrets::conceal_in(&mut thrown, &executable.jvm_args);
            WorkerNote::TearDownThrew { thrown }
        }
        None if started.elapsed() >= patience => WorkerNote::TearDownStalled,
        _ => return,
    };
    lock(&executable.failed_tear_down).get_or_insert(note);
}
