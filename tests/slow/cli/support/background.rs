//! A command that goes on while the test looks at it.

use crate::support::{Run, Sandbox};
use std::fs::{self, File};
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;

/// Only a broken product takes this long, however busy the machine is.
const PATIENCE: Duration = Duration::from_mins(2);

pub struct Background<'a> {
    sandbox: &'a Sandbox,
    child: Child,
    log: NamedTempFile,
}

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(10));
    }
}

/// For a process that the test has started, itself or through jmlfuzz.
pub fn signal(pid: u32, signal: i32) {
    // SAFETY: `kill` takes no pointer.
    unsafe { libc::kill(pid as i32, signal) };
}

/// The state of a process and its parent. None once it has gone.
fn state_and_parent(pid: u32) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.to_owned(), fields.next()?.parse().ok()?))
}

pub fn is_alive(pid: u32) -> bool {
    state_and_parent(pid).is_some_and(|(state, _)| state != "Z")
}

pub fn command_line(pid: u32) -> Vec<String> {
    let words = fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    words.split_terminator('\0').map(str::to_owned).collect()
}

impl Sandbox {
    pub fn start(&self, arguments: &[&str]) -> Background<'_> {
        self.start_command(&mut self.command(arguments))
    }

    pub fn start_command(&self, command: &mut Command) -> Background<'_> {
        let log = NamedTempFile::new().unwrap();
        let output = || File::options().append(true).open(log.path()).unwrap();
        let child = command.stdout(output()).stderr(output()).spawn().unwrap();
        Background { sandbox: self, child, log }
    }
}

impl Background<'_> {
    pub fn text(&self) -> String {
        super::without_progress(&String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()))
    }

    #[track_caller]
    pub fn await_text(&mut self, words: &str) {
        wait_until(|| {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let text = self.text();
            assert!(!has_ended || text.contains(words), "no {words:?} in:\n{text}");
            text.contains(words)
        });
    }

    pub fn children(&self) -> Vec<u32> {
        let entries = fs::read_dir("/proc").unwrap().flatten();
        let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_child = |&pid: &u32| {
            state_and_parent(pid)
                .is_some_and(|(state, parent)| state != "Z" && parent == self.child.id())
        };
        pids.filter(is_child).collect()
    }

    pub fn signal(&self, number: i32) {
        signal(self.child.id(), number);
    }

    /// The status is -1 if a signal has ended it.
    pub fn wait(mut self) -> Run {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        let (status, text) = (self.child.wait().unwrap().code().unwrap_or(-1), self.text());
        assert!(!text.contains("panicked"), "{text}");
        Run { status, text, summary: self.sandbox.summary() }
    }

    pub fn end_with(self, number: i32) -> Run {
        self.signal(number);
        self.wait()
    }
}

impl Drop for Background<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
