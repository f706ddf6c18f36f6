//! Shows the steps that are under way: as one changing line on a terminal, and otherwise as plain
//! lines on the standard error, for the steps that last.

use super::text::printable;
use crate::progress::{self, Activity};
use crate::sync::lock;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(100);

/// Without a terminal, a step gets a line after this long, and then ever more rarely.
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const SHORTEST_SILENCE: Duration = Duration::from_secs(10);
const LONGEST_SILENCE: Duration = Duration::from_mins(5);

static LINE: Mutex<Line> = Mutex::new(Line { bar: None, status: None });

/// The changing line of a terminal.
struct Line {
    /// None while the line is not on the screen.
    bar: Option<ProgressBar>,
    /// What it shows while no step is under way.
    status: Option<String>,
}

/// Steps are shown from [`Ticker::start`] on. Dropping this takes the changing line away.
pub struct Ticker(());

impl Ticker {
    pub fn start() -> Self {
        let (has_terminal, mut due) = (has_terminal(), DueTimes::default());
        // The thread is never joined, since a reader that has stalled may block it. A command does
        // its work without it, if it cannot be started.
        let _ = thread::Builder::new().spawn(move || {
            loop {
                thread::sleep(TICK);
                if has_terminal {
                    lock(&LINE).draw();
                } else if let Some(text) = due.next(&progress::under_way(), Instant::now()) {
                    let _ = io::stderr().write_all(format!("progress: {text}\n").as_bytes());
                }
            }
        });
        Self(())
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        set_status(None);
        above(|| ());
    }
}

/// Whether the standard output can show a changing line.
pub fn has_terminal() -> bool {
    !ProgressDrawTarget::stdout().is_hidden()
}

/// Sets what the changing line shows between steps.
pub fn set_status(status: Option<String>) {
    lock(&LINE).status = status;
}

/// Runs something that writes to the standard output, with the changing line out of its way.
pub fn above<T>(write: impl FnOnce() -> T) -> T {
    let mut line = lock(&LINE);
    line.clear();
    write()
}

impl Line {
    fn draw(&mut self) {
        let newest = progress::under_way().pop().map(|step| describe(&step, Instant::now()));
        let Some(text) = newest.or_else(|| self.status.clone()) else { return self.clear() };
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {wide_msg}");
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stdout())
                .with_style(style.expect("the template is well-formed"))
        });
        bar.set_message(text);
        bar.tick();
    }

    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

/// By the id of a step, the age at which it gets its next plain line.
#[derive(Default)]
struct DueTimes(HashMap<u64, Duration>);

impl DueTimes {
    /// The line for the newest step that is due, which stands for the older ones too.
    fn next(&mut self, steps: &[Activity], now: Instant) -> Option<String> {
        self.0.retain(|id, _| steps.iter().any(|step| step.id == *id));
        let is_due = |step: &Activity| {
            now - step.since >= self.0.get(&step.id).copied().unwrap_or(FIRST_LINE_AFTER)
        };
        let newest = steps.iter().rposition(is_due)?;
        for step in &steps[..=newest] {
            let age = now - step.since;
            self.0.insert(step.id, age + age.clamp(SHORTEST_SILENCE, LONGEST_SILENCE));
        }
        Some(describe(&steps[newest], now))
    }
}

/// As `Trying tests, 40 of 120 (3 s)`.
fn describe(step: &Activity, now: Instant) -> String {
    let parts = step.parts.map(|(done, all)| format!(", {done} of {all}"));
    let age = now - step.since;
    let age = (age >= FIRST_LINE_AFTER).then(|| format!(" ({} s)", age.as_secs()));
    [printable(&step.text), parts.unwrap_or_default(), age.unwrap_or_default()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn begun(id: u64, text: &str, since: Instant) -> Activity {
        Activity { id, text: text.to_owned(), since, parts: None }
    }

    /// The lines that some steps get, if they are looked at each second for so long.
    fn lines(steps: &[Activity], start: Instant, seconds: u64) -> Vec<String> {
        let mut due = DueTimes::default();
        (0..=seconds).filter_map(|at| due.next(steps, start + Duration::from_secs(at))).collect()
    }

    #[test]
    fn a_step_gets_a_line_after_two_seconds_and_then_ever_more_rarely() {
        let start = Instant::now();
        let steps = [begun(0, "Compiling", start)];
        assert!(lines(&steps, start, 1).is_empty());
        let ages = [2, 12, 24, 48].map(|age| format!("Compiling ({age} s)"));
        assert_eq!(lines(&steps, start, 60), ages);
    }

    #[test]
    fn a_step_inside_another_speaks_for_both_with_its_text_escaped() {
        let start = Instant::now();
        let inner = Activity { parts: Some((3, 8)), ..begun(1, "Judging A\u{1b}.java", start) };
        let steps = [begun(0, "Running", start), inner];
        assert_eq!(lines(&steps, start, 5), ["Judging A\\u{1b}.java, 3 of 8 (2 s)"]);
    }
}
