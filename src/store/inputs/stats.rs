//! `fuzzer_stats` and `plot_data`, as AFL's tools read them.

use super::unit::UnitFolder;
use crate::store::file::{LARGEST_FILE, Staging, read_start};
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const PLOT_HEADER: &str = "# relative_time, cycles_done, cur_item, corpus_count, pending_total, \
    pending_favs, map_size, saved_crashes, saved_hangs, max_depth, execs_per_sec, total_execs, edges_found\n";

/// `plot_data` gets about this many rows each time the run's age doubles: some thousand in a year.
const ROWS_PER_DOUBLING: u32 = 100;

const STATS_FILE: &str = "fuzzer_stats";
const PLOT_FILE: &str = "plot_data";
const RUNS_COLUMN: usize = 11;

/// The time and the runs so far. As in AFL++, both go on when a campaign is resumed.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    seconds: u64,
    runs: u64,
}

impl Totals {
    /// Reads the last row of the plot. Another fuzzer's files of figures are renamed first.
    fn take_over(folder: &Path) -> io::Result<Self> {
        // Our file ends with the banner, and every AFL writes more fields after that.
        read_own(&folder.join(STATS_FILE), |stats| {
            stats.lines().last().is_none_or(|last| last.starts_with("afl_banner "))
        })?;
        let plot = read_own(&folder.join(PLOT_FILE), |plot| {
            plot.is_empty() || plot.starts_with(PLOT_HEADER)
        })?;
        let totals = |row: &str| {
            let number = |column| row.split(',').nth(column)?.trim().parse().ok();
            Some(Self { seconds: number(0)?, runs: number(RUNS_COLUMN)? })
        };
        Ok(plot.lines().rev().find_map(totals).unwrap_or_default())
    }
}

/// The text of a file, if it is jmlfuzz's own. Any other is renamed to `NAME.1` or the next that is free.
fn read_own(path: &Path, is_own: impl Fn(&str) -> bool) -> io::Result<String> {
    let is_free = |path: &Path| path.symlink_metadata().is_err();
    let text = read_start(path, LARGEST_FILE).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let own = text.filter(|text| !path.is_symlink() && is_own(text));
    if own.is_none() && !is_free(path) {
        let mut names = (1..u32::MAX).map(|number| path.with_extension(number.to_string()));
        fs::rename(path, names.find(|name| is_free(name)).unwrap_or_default())?;
    }
    Ok(own.unwrap_or_default())
}

/// One unit's figures for the current run.
pub struct Stats {
    pub runs: u64,
    pub entries_seen: usize,
    /// The size of the coverage map.
    pub entries: usize,
    pub timeout: Duration,
    pub is_final: bool,
}

impl Stats {
    /// afl-whatsup runs `fuzzer_stats` as a shell script, so the unit's name must be a plain one.
    /// jmlfuzz has no queue cycles and no pending entries; those fields are 0.
    pub(super) fn write(
        &self,
        name: &str,
        node: &mut UnitFolder,
        started: SystemTime,
        staging: &Staging,
    ) -> io::Result<()> {
        let timestamp = |time: Option<SystemTime>| {
            time.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default().as_secs()
        };
        let elapsed = started.elapsed().unwrap_or_default();
        let earlier = node.earlier.map_or_else(|| Totals::take_over(&node.path), Ok)?;
        node.earlier = Some(earlier);
        let seconds = earlier.seconds.saturating_add(elapsed.as_secs());
        let (runs, seen) = (earlier.runs.saturating_add(self.runs), self.entries_seen);
        let rate = format!("{:.2}", self.runs as f64 / elapsed.as_secs_f64().max(0.001));
        let density = format!("{:.2}%", 100.0 * seen as f64 / self.entries.max(1) as f64);
        let (queued, crashes, hangs) = (node.queue.len(), node.crashes.len(), node.hangs.len());
        let fields: [(&str, &dyn std::fmt::Display); 21] = [
            ("start_time", &timestamp(Some(started))),
            ("last_update", &timestamp(Some(SystemTime::now()))),
            ("run_time", &seconds),
            ("fuzzer_pid", &std::process::id()),
            ("cycles_done", &0),
            ("cycles_wo_finds", &0),
            ("execs_done", &runs),
            ("execs_per_sec", &rate),
            ("corpus_count", &queued),
            ("cur_item", &0),
            ("pending_favs", &0),
            ("pending_total", &0),
            ("bitmap_cvg", &density),
            ("edges_found", &seen),
            ("saved_crashes", &crashes),
            ("saved_hangs", &hangs),
            ("last_find", &timestamp(node.queue.last_saved)),
            ("last_crash", &timestamp(node.crashes.last_saved)),
            ("last_hang", &timestamp(node.hangs.last_saved)),
            ("exec_timeout", &self.timeout.as_millis()),
            ("afl_banner", &name),
        ];
        let lines = fields.map(|(name, value)| format!("{name:<17} : {value}\n"));
        staging.replace(&node.path.join(STATS_FILE), lines.concat().as_bytes())?;

        // AFL++ finds the fuzzers in a folder by this file.
        let setup = node.path.join("fuzzer_setup");
        if setup.symlink_metadata().is_err() {
            staging.replace(&setup, b"# written by jmlfuzz\n")?;
        }

        let is_due = node.plotted_at.is_none_or(|at| elapsed >= at + at / ROWS_PER_DOUBLING);
        if !(is_due || self.is_final) {
            return Ok(());
        }
        node.plotted_at = Some(elapsed);
        let mut plot =
            OpenOptions::new().create(true).append(true).open(node.path.join(PLOT_FILE))?;
        let length = plot.metadata()?.len();
        let header = if length == 0 { PLOT_HEADER } else { "" };
        let row = format!(
            "{header}{seconds}, 0, 0, {queued}, 0, 0, {density}, {crashes}, {hangs}, 0, {rate}, {runs}, {seen}\n"
        );
        // A full disk must not leave half a row.
        plot.write_all(row.as_bytes()).inspect_err(|_| drop(plot.set_len(length)))
    }
}
