//! The user's own process that says whether an input is valid.

use crate::error::setup_error;
use anyhow::Result;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const INPUT_MARK: &str = "@@";
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

pub enum Verdict {
    Valid,
    Invalid,
    GivenUp,
}

pub struct Precondition {
    text: String,
    command: Command,
}

impl Precondition {
    pub fn new(text: &str, file: &Path) -> Result<Self> {
        let words = words(text, file)?;
        reject_memory_cap()?;
        let mut command = Command::new(&words[0]);
        // A group of its own, so that a timeout ends its children too.
        command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::null()).process_group(0);
        #[cfg(target_os = "linux")]
        die_with_parent(&mut command);
        Ok(Self { text: text.to_owned(), command })
    }

    pub(super) fn check(&mut self, keep_waiting: impl FnMut() -> bool) -> Result<Verdict> {
        let child = self.command.spawn().map_err(|error| {
            setup_error(
                format!("cannot start the precondition `{}`: {error}", self.text),
                "its first word must be a program; no shell reads the command",
            )
        })?;
        let Some(status) = await_exit(child, keep_waiting)? else { return Ok(Verdict::GivenUp) };
        match status.code() {
            Some(0) => Ok(Verdict::Valid),
            Some(1) => Ok(Verdict::Invalid),
            _ => Err(setup_error(
                format!("the precondition `{}` ended with {status}", self.text),
                "it must exit 0 for a valid input and 1 for an invalid one; try it by hand",
            )),
        }
    }
}

/// The program, and at least one argument that names the file.
fn words(text: &str, file: &Path) -> Result<Vec<OsString>> {
    let unfit = |why: &str| {
        let cause = format!("the precondition `{text}` {why}");
        setup_error(cause, "write it as in --precondition './check --strict @@'")
    };
    // afl-fuzz has put the path in the place of @@ already, and a space in it must not split it.
    let marked = match file.to_str() {
        Some(path) if file.is_absolute() && !text.contains(INPUT_MARK) => {
            text.replace(path, INPUT_MARK)
        }
        _ => text.to_owned(),
    };
    let words = shell_words::split(&marked).map_err(|_| unfit("has an unclosed quote"))?;
    if words.first().is_some_and(|program| program.contains(INPUT_MARK)) {
        return Err(unfit("would run the input as a program"));
    } else if !words.iter().any(|word| word.contains(INPUT_MARK)) {
        return Err(unfit("has no @@, so it would not see the input"));
    }
    let with_path = |word: &String| {
        let parts: Vec<_> = word.split(INPUT_MARK).map(OsString::from).collect();
        parts.join(file.as_os_str())
    };
    Ok(words.iter().map(with_path).collect())
}

/// afl-fuzz may end with a SIGKILL for the bridge, which must not leave an endless check behind.
#[cfg(target_os = "linux")]
fn die_with_parent(command: &mut Command) {
    // SAFETY: the closure makes one system call, which is allowed between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
}

/// A JVM that cannot reserve its heap exits 1, which would make every input invalid.
fn reject_memory_cap() -> Result<()> {
    const ROOM_FOR_A_JVM: libc::rlim_t = 4 << 30;
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: the pointer is to the struct that getrlimit fills.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) };
    if limit.rlim_cur < ROOM_FOR_A_JVM {
        let cause = format!("the precondition would get only {} MiB", limit.rlim_cur >> 20);
        return Err(setup_error(cause, "give afl-fuzz `-m none`"));
    }
    Ok(())
}

fn await_exit(
    mut child: Child,
    mut keep_waiting: impl FnMut() -> bool,
) -> Result<Option<ExitStatus>> {
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        } else if !keep_waiting() {
            // SAFETY: the child is not yet reaped, so its id still names its own group.
            unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
            child.wait()?;
            return Ok(None);
        }
        thread::sleep((started.elapsed() / 16).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_stays_one_word_whether_or_not_afl_has_filled_it_in() {
        let file = Path::new("/my out/it's");
        for text in ["check '$a; b' --in=@@", "check '$a; b' --in=/my out/it's"] {
            assert_eq!(words(text, file).unwrap(), ["check", "$a; b", "--in=/my out/it's"]);
        }
    }

    #[test]
    fn a_command_that_cannot_check_the_file_is_an_error() {
        for text in ["", "check", "check '@@", "@@"] {
            assert!(words(text, Path::new("/input")).is_err(), "{text}");
        }
    }
}
