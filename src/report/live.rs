//! What is shown while a campaign runs: one changing line on a terminal, plain lines in a pipe.

use super::status::describe_record;
use super::terminal::describe_findings;
use super::text::{amount, counted, print, print_warning, printable, share};
use crate::campaign::{Observer, Progress, Settings};
use crate::finding::Finding;
use crate::java::Location;
use crate::project::Shard;
use crate::store::Record;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::path::Path;
use std::time::Duration;

/// In a pipe, a line of progress comes after this long, and then ever more rarely.
const FIRST_LINE_AFTER: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_mins(5);

pub struct Live<'a> {
    output: &'a Path,
    /// Hidden unless the standard output is a terminal.
    bar: ProgressBar,
    next_line_at: Duration,
    /// The search time at which the last status was shown. That time stands still during triage, and
    /// the line about the triage then stays.
    shown_at: Duration,
}

impl<'a> Live<'a> {
    pub fn new(output: &'a Path) -> Self {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stdout());
        bar.set_style(
            ProgressStyle::with_template("{spinner} {wide_msg}")
                .expect("the template is well-formed"),
        );
        Self { output, bar, next_line_at: FIRST_LINE_AFTER, shown_at: Duration::ZERO }
    }

    /// Shows what is going on, on a terminal only.
    pub fn status(&self, text: &str) {
        self.bar.set_message(text.to_owned());
        self.bar.enable_steady_tick(Duration::from_millis(100));
    }

    /// Runs something that prints, with the changing line out of its way.
    pub fn above<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    /// Takes the changing line away for good.
    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }

    pub fn announce(&self, targets: usize, settings: &Settings, shard: Option<Shard>) {
        let node = settings.named_node.as_ref().map(|node| format!(", as node {node}"));
        let part = shard.map(|shard| format!(" (one shard of {})", shard.count));
        let line = format!(
            "Fuzzing {}{} with {}, seed {}{}",
            counted(targets, "target"),
            part.unwrap_or_default(),
            counted(settings.workers, "worker"),
            settings.seed,
            node.unwrap_or_default(),
        );
        self.above(|| print(&line));
    }
}

impl Drop for Live<'_> {
    fn drop(&mut self) {
        self.finish();
    }
}

impl Observer for Live<'_> {
    fn progress(&mut self, progress: &Progress, findings: usize) {
        if std::mem::replace(&mut self.shown_at, progress.searched) == progress.searched {
            return;
        }
        let (seconds, runs) = (progress.searched.as_secs_f64(), progress.runs as f64);
        let line = format!(
            "{seconds:.0} s: {} runs, {}/s, {} valid, coverage {}, {}",
            amount(runs),
            amount(runs / seconds),
            share(progress.valid_runs, progress.runs),
            counted(progress.features, "feature"),
            counted(findings, "finding"),
        );
        if !self.bar.is_hidden() {
            self.status(&line);
        } else if progress.searched >= self.next_line_at {
            self.next_line_at = progress.searched + progress.searched.min(LONGEST_SILENCE);
            print(&line);
        }
    }

    fn found(&mut self, findings: &[Finding]) {
        self.above(|| print(&describe_findings(findings, self.output)));
    }

    fn fixed(&mut self, finding: &Record) {
        self.above(|| print(&describe_record(finding)));
    }

    fn warn(&mut self, text: &str) {
        self.above(|| print_warning(text));
    }

    fn judging(&mut self, location: &Location) {
        self.status(&format!(
            "Seeing whether a slow input ends, at {}",
            printable(&location.to_string())
        ));
    }
}
