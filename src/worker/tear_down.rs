//! The end of a JVM that has run a harness. The agent's `Lifecycle` is the other side.

use super::{ABANDON_AFTER, TIME_TO_INITIALISE, Worker, secrets};
use crate::interrupt;
use crate::jvm::Request;
use crate::note::{Note, NoteKind};
use crate::sync::lock;
use std::time::Instant;

const TEAR_DOWN: u32 = 9;

impl Worker<'_> {
    /// Ends the JVM, after the `fuzzerTearDown` of a harness. If that fails it is only a note, since
    /// no input shows it.
    pub(super) fn tear_down(&mut self) {
        let executable = self.workers.executable;
        let Some(mut jvm) = self.jvm.take().filter(|_| executable.has_driver()) else { return };
        let (started, patience) = (Instant::now(), self.patience.max(TIME_TO_INITIALISE));
        let limit = || if interrupt::requested() { ABANDON_AFTER } else { patience };
        let reply = jvm.exchange(Request::new().integer(TEAR_DOWN), || started.elapsed() < limit());
        let trouble = match reply.ok().flatten().and_then(|mut reply| reply.text().ok()) {
            _ if self.memory.is_blocked() => {
                "was refused a side effect; --allow-side-effects permits it".to_owned()
            }
            Some(mut thrown) if !thrown.is_empty() => {
                secrets::conceal_in(&mut thrown, &executable.jvm_args);
                format!("threw {thrown}")
            }
            None if started.elapsed() >= patience => "did not end in time".to_owned(),
            _ => return,
        };
        let kind = if self.memory.is_blocked() { NoteKind::Blocked } else { NoteKind::Unconfirmed };
        let note = Note::new(kind, None, format!("fuzzerTearDown {trouble}"));
        lock(&executable.failed_tear_down).get_or_insert(note);
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.tear_down();
        self.jvm = self.unguided.jvm.take();
        self.tear_down();
    }
}
