//! The end of a JVM that has run a harness. The agent's `Lifecycle` is the other side.

use super::memory::SharedMemory;
use super::request::WorkerCommand;
use super::watchdog::{ABANDON_AFTER, Patience, TIME_TO_INITIALISE};
use super::{Executable, secrets};
use crate::interrupt;
use crate::jvm::{Jvm, Request};
use crate::note::WorkerNote;
use crate::sync::lock;
use std::collections::BTreeSet;
use std::time::Instant;

/// Ends the JVM, after the tear-down of its fuzz tests. If that fails, the result is only a note,
/// since no input shows the failure.
pub fn tear_down(mut jvm: Jvm, executable: &Executable, memory: &SharedMemory, patience: Patience) {
    let fixtures = executable.callables.iter().filter_map(|it| it.fixture.as_ref());
    let hooks = fixtures.flat_map(|it| it.after_each.iter().chain(&it.after_all));
    let names = Vec::from_iter(hooks.map(|it| &*it.name).collect::<BTreeSet<_>>()).join(" or ");
    if names.is_empty() {
        return;
    }
    let (started, patience) = (Instant::now(), patience.in_a_call.max(TIME_TO_INITIALISE));
    let limit = || if interrupt::requested() { ABANDON_AFTER } else { patience };
    let mut request = Request::of(&WorkerCommand::TearDown);
    let reply = jvm.exchange(&mut request, || started.elapsed() < limit());
    let note = match reply.ok().flatten().and_then(|mut reply| reply.text().ok()) {
        _ if memory.is_blocked() => WorkerNote::TearDownBlocked(names),
        Some(mut thrown) if !thrown.is_empty() => {
            secrets::conceal_in(&mut thrown, &executable.jvm_args);
            WorkerNote::TearDownThrew(thrown)
        }
        None if started.elapsed() >= patience => WorkerNote::TearDownStalled(names),
        _ => return,
    };
    lock(&executable.failed_tear_down).get_or_insert(note);
}
