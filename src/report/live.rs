//! What is shown while a campaign runs: its findings, and its counts. On a terminal the counts are
//! in the changing line, and in a pipe they are plain lines.

use super::notes::Verbosity;
use super::status::describe_record;
use super::terminal::describe_findings;
use super::text::{amount, counted, print, print_warning, share};
use super::ticker;
use crate::campaign::{Observer, Progress, Settings};
use crate::finding::Finding;
use crate::project::Shard;
use crate::store::Record;
use std::path::Path;
use std::time::Duration;

/// In a pipe, a line of progress comes after this long, and then ever more rarely.
const FIRST_LINE_AFTER: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_mins(5);

/// Once findings have filled this many lines, further ones are left to the closing table.
const MOST_LINES: usize = 36;

pub struct Live<'a> {
    output: &'a Path,
    pub verbosity: Verbosity<'a>,
    /// How many lines the findings have filled. None once the user knows that no more will be shown.
    lines: Option<usize>,
    has_terminal: bool,
    next_line_at: Duration,
    /// The search time at which the last status was shown. That time stands still during triage.
    shown_at: Duration,
}

impl<'a> Live<'a> {
    pub fn new(output: &'a Path, verbosity: Verbosity<'a>) -> Self {
        let has_terminal = ticker::has_terminal();
        Self {
            output,
            verbosity,
            lines: Some(0),
            has_terminal,
            next_line_at: FIRST_LINE_AFTER,
            shown_at: Duration::ZERO,
        }
    }

    pub fn announce(targets: usize, settings: &Settings, shard: Option<Shard>) {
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
        print(&line);
    }
}

impl Drop for Live<'_> {
    fn drop(&mut self) {
        ticker::set_status(None);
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
        if self.has_terminal {
            ticker::set_status(Some(line));
        } else if progress.searched >= self.next_line_at {
            self.next_line_at = progress.searched + progress.searched.min(LONGEST_SILENCE);
            print(&line);
        }
    }

    fn found(&mut self, findings: &[Finding]) {
        let shows_all = self.verbosity.shows_all;
        let mut shown: Vec<_> =
            findings.iter().filter(|it| shows_all || it.accepted.is_none()).collect();
        shown.sort_by_key(|finding| (&finding.java, &finding.location));
        for group in shown.chunk_by(|a, b| a.java == b.java) {
            let Some(lines) = self.lines else { return };
            if lines >= MOST_LINES && !shows_all {
                print(
                    "Further findings are in the table at the end; --verbose shows each at once.\n",
                );
                self.lines = None;
            } else {
                let text = describe_findings(group, self.output);
                self.lines = Some(lines + text.lines().count() + 1);
                print(&text);
            }
        }
    }

    fn fixed(&mut self, finding: &Record) {
        print(&describe_record(finding, false));
    }

    fn warn(&mut self, text: &str) {
        print_warning(text);
    }
}
