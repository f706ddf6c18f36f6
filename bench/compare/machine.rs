//! Pins processes to one core, and names the processor. Both work only on Linux.

use std::process::Command;
use std::{fmt, fs, io};

/// The cores that a measured process, and every process that it starts, may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    Unpinned,
    #[cfg(target_os = "linux")]
    Core(usize),
}

#[cfg(target_os = "linux")]
impl Placement {
    /// Picks the last core that this process may use, since the first tends to serve interrupts.
    pub fn one_core_if_possible() -> io::Result<Self> {
        let mut allowed = no_cores();
        // SAFETY: the pointer is to a live set of the size that is passed.
        if unsafe { libc::sched_getaffinity(0, size_of_val(&allowed), &raw mut allowed) } != 0 {
            return Err(io::Error::last_os_error());
        }
        let core = (0..8 * size_of_val(&allowed))
            // SAFETY: the index is below the number of bits in the set.
            .rfind(|&core| unsafe { libc::CPU_ISSET(core, &allowed) });
        Ok(core.map_or(Self::Unpinned, Self::Core))
    }

    pub fn apply_to(self, command: &mut Command) {
        use std::os::unix::process::CommandExt;

        let Self::Core(core) = self else { return };
        let mut cores = no_cores();
        // SAFETY: `core` was found in a set of the same size.
        unsafe { libc::CPU_SET(core, &mut cores) };
        let pin = move || {
            // SAFETY: the pointer is to a live set of the size that is passed.
            match unsafe { libc::sched_setaffinity(0, size_of_val(&cores), &raw const cores) } {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            }
        };
        // SAFETY: `pin` makes one system call; it neither allocates nor locks after the fork.
        unsafe { command.pre_exec(pin) };
    }
}

#[cfg(target_os = "linux")]
fn no_cores() -> libc::cpu_set_t {
    // SAFETY: the set is an array of integers, and all zeros is the empty set.
    unsafe { std::mem::zeroed() }
}

#[cfg(not(target_os = "linux"))]
#[expect(
    clippy::unnecessary_wraps,
    clippy::unused_self,
    reason = "the signatures match those for Linux"
)]
impl Placement {
    pub fn one_core_if_possible() -> io::Result<Self> {
        Ok(Self::Unpinned)
    }

    pub fn apply_to(self, _command: &mut Command) {}
}

impl fmt::Display for Placement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unpinned => "unpinned",
            #[cfg(target_os = "linux")]
            Self::Core(_) => "pinned to one core",
        })
    }
}

pub fn cpu_model() -> String {
    proc_field("/proc/cpuinfo", "model name").unwrap_or_else(|| "unknown".to_owned())
}

fn proc_field(path: &str, name: &str) -> Option<String> {
    fs::read_to_string(path)
        .ok()?
        .lines()
        .filter_map(|line| line.split_once(':'))
        .find(|(key, _)| key.trim() == name)
        .map(|(_, value)| value.trim().to_owned())
}
