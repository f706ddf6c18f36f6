//! Child processes that cannot outlive this one, however it ends.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::thread;

type Order = (Command, Sender<io::Result<Child>>);

/// Linux kills a child when the thread that started it ends, so one that never does starts them all.
static PARENT: LazyLock<Sender<Order>> = LazyLock::new(|| {
    let (orders, received) = mpsc::channel::<Order>();
    thread::spawn(move || {
        for (mut command, answer) in received {
            let _ = answer.send(command.spawn());
        }
    });
    orders
});

pub fn spawn(mut command: Command) -> io::Result<Child> {
    bind(&mut command);
    let (answer, answered) = mpsc::channel();
    PARENT.send((command, answer)).map_err(io::Error::other)?;
    answered.recv().map_err(io::Error::other)?
}

#[cfg(target_os = "linux")]
fn bind(command: &mut Command) {
    let parent = std::process::id();
    let die_with_parent = move || {
        // SAFETY: this option takes a signal's number, and touches no memory.
        unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
        let is_orphan = std::os::unix::process::parent_id() != parent;
        if is_orphan { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    };
    // SAFETY: between `fork` and `exec` it only makes two system calls, and allocates nothing.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, die_with_parent) };
}

/// Elsewhere, the agent's `ParentWatch` does it.
#[cfg(not(target_os = "linux"))]
fn bind(_: &mut Command) {}

/// Whether a person, a scheduler or a kernel short of memory ended it. A JVM answers the signals
/// that it can catch with a status of 128 more.
pub fn was_killed(status: ExitStatus) -> bool {
    let caught = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP];
    status.signal().is_some_and(|signal| signal == libc::SIGKILL || caught.contains(&signal))
        || status.code().is_some_and(|code| caught.contains(&(code - 128)))
}
