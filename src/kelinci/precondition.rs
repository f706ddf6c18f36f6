//! `bridge --precondition`: the user's own command, whose exit status says whether an input is valid.

use crate::child;
use crate::error::setup_error;
use anyhow::Result;
use rustix::process::{Resource, getrlimit};
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const INPUT_MARK: &str = "@@";
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

pub enum Validity {
    Valid,
    Invalid,
    /// AFL's timeout ran out before the command ended.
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
        // afl-fuzz may end the bridge with SIGKILL, which must not leave an endless check behind.
        child::die_with_parent(&mut command);
        Ok(Self { text: text.to_owned(), command })
    }

    pub(super) fn check(&mut self, keep_waiting: impl FnMut() -> bool) -> Result<Validity> {
        let child = self.command.spawn().map_err(|error| {
            setup_error(
                format!("cannot start the precondition `{}`: {error}", self.text),
                "its first word must be a program; no shell reads the command",
            )
        })?;
        let Some(status) = await_exit(child, keep_waiting)? else { return Ok(Validity::GivenUp) };
        match status.code() {
            Some(0) => Ok(Validity::Valid),
            Some(1) => Ok(Validity::Invalid),
            _ => Err(setup_error(
                format!("the precondition `{}` ended with {status}", self.text),
                "it must exit 0 for a valid input and 1 for an invalid one; try it by hand",
            )),
        }
    }
}

/// Splits the command into the program and its arguments, of which at least one must name the file.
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

/// AFL may cap the address space, and the command inherits that. A JVM that cannot reserve its heap
/// exits 1, which would make every input invalid.
fn reject_memory_cap() -> Result<()> {
    const ROOM_FOR_A_JVM: u64 = 4 << 30;
    if let Some(limit @ ..ROOM_FOR_A_JVM) = getrlimit(Resource::As).current {
        let cause = format!("the precondition would get only {} MiB", limit >> 20);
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
            child::kill_group(&child);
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
