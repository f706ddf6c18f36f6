//! Child processes that cannot outlive this one, however it ends.

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::thread;

type Order = (Command, Sender<io::Result<Child>>);

/// Linux kills a bound child when the *thread* that started it ends. So all children are started by
/// this one thread, which never ends.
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
    die_with_parent(&mut command);
    let (answer, answered) = mpsc::channel();
    PARENT.send((command, answer)).map_err(io::Error::other)?;
    answered.recv().map_err(io::Error::other)?
}

/// Has the kernel kill the child when the thread that spawns it ends. Only a caller on the main
/// thread can do without [`spawn`].
#[cfg(target_os = "linux")]
pub fn die_with_parent(command: &mut Command) {
    let parent = std::process::id();
    let bind = move || {
        let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
        // The parent may have died before the signal was set.
        let is_orphan = std::os::unix::process::parent_id() != parent;
        if is_orphan { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    };
    // SAFETY: between `fork` and `exec` it only makes two system calls, and allocates nothing.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, bind) };
}

/// Other systems have no such means. There the agent's `ParentWatch` ends a JVM.
#[cfg(not(target_os = "linux"))]
pub fn die_with_parent(_: &mut Command) {}

/// Kills the process group that a child leads. The child must not have been reaped yet, or its id
/// could name another group by now.
pub fn kill_group(leader: &Child) {
    let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
}

/// Whether a child was ended from outside: by a person, a scheduler or a kernel short of memory. A
/// JVM that catches such a signal exits with 128 plus its number.
pub fn was_killed(status: ExitStatus) -> bool {
    let caught = [SIGTERM, SIGINT, SIGHUP];
    status.signal().is_some_and(|signal| signal == SIGKILL || caught.contains(&signal))
        || status.code().is_some_and(|code| caught.contains(&(code - 128)))
}
