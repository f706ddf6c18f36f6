//! One server's share of the campaign. If it dies, it is tried again while the others go on.

use super::Remote;
use super::failures::run_once;
use crate::campaign::Event;
use crate::campaign::unsettled::Doubt;
use crate::input::Input;
use crate::interrupt;
use crate::kelinci::{Client, Status};
use crate::note::NoteKind;
use crate::store::{Earlier, Fate, Record};
use crate::sync::lock;
use anyhow::Result;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

/// Without a limit, the run ends after this many inputs in a row without anything new, or after as
/// long a wait, whichever comes first: servers differ a thousandfold in speed.
const QUIET_RUNS: u64 = 100_000;
const QUIET_TIME: Duration = Duration::from_mins(1);

const CHORES_PERIOD: Duration = Duration::from_secs(2);
const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// The run gives up once all servers have been down for this long.
const LONGEST_DESERTION: Duration = Duration::from_secs(30);

pub struct Lane<'r, 'a> {
    remote: &'r Remote<'a>,
    client: &'r mut Client,
    /// The time spent searching, or waiting for the server.
    searched: Duration,
    is_down: bool,
}

impl<'r, 'a> Lane<'r, 'a> {
    pub fn run(remote: &'r Remote<'a>, client: &'r mut Client) -> Result<()> {
        let mut lane = Self { remote, client, searched: Duration::ZERO, is_down: false };
        let mut chores_due_at = Duration::ZERO;
        while lane.goes_on() {
            if lane.searched >= chores_due_at {
                chores_due_at = lane.searched + CHORES_PERIOD;
                let imported = remote.store.import(remote.unit)?;
                lock(&remote.state).search.offer(imported);
                remote.write_stats(false)?;
            }
            let started = Instant::now();
            if let Err(error) = lane.client.reach() {
                lane.lose(error, None, started);
            } else {
                lane.recall()?;
                lane.step()?;
            }
        }
        Ok(())
    }

    fn goes_on(&self) -> bool {
        let (settings, state) = (self.remote.settings, lock(&self.remote.state));
        let (runs_then, time_then) = state.last_news;
        let is_dry = state.progress.runs >= runs_then + QUIET_RUNS
            || state.progress.searched >= time_then + QUIET_TIME;
        let is_over = interrupt::requested()
            || self.remote.has_failed.load(Relaxed)
            || state.desertion.is_some()
            || settings.time.is_some_and(|time| self.searched >= time)
            || settings.runs.is_some_and(|runs| state.progress.runs >= runs)
            || (settings.time.is_none() && settings.runs.is_none() && is_dry)
            || (settings.fail_fast && !state.findings.is_empty());
        !is_over
    }

    /// Marks the earlier findings whose inputs pass. The others are among the first inputs.
    fn recall(&mut self) -> Result<()> {
        let Remote { store, unit, settings, state, events, .. } = self.remote;
        while let Some(earlier) = { lock(state).earlier.pop() } {
            let Earlier { record, saved, has_same_checks, .. } = earlier;
            let whole = saved.filter(|saved| saved.bytes.len() <= unit.table.max_len);
            let input = whole.and_then(|saved| unit.table.decode_exactly(&saved.bytes));
            let Some(input) = input.filter(|_| has_same_checks) else {
                let doubt = if has_same_checks { Doubt::Unfit } else { Doubt::OtherOptions };
                lock(state).open.push((record, doubt));
                continue;
            };
            let Ok(run) = run_once(self.client, &input, settings.timeout) else {
                lock(state).open.push((record, Doubt::NoVerdict));
                continue;
            };
            if run.status == Status::Ok {
                let fixed = Record { state: Fate::Fixed, ..record };
                store.write_record(fixed.clone())?;
                let _ = events.send(Event::Fixed(fixed.clone().into()));
                lock(state).fixed.push(fixed);
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let (remote, started) = (self.remote, Instant::now());
        let mut state = lock(&remote.state);
        if remote.settings.runs.is_some_and(|runs| state.claimed_runs >= runs) {
            // The last runs are under way on other servers, and one of those may yet die.
            drop(state);
            thread::sleep(Duration::from_millis(1));
            return Ok(());
        }
        state.claimed_runs += 1;
        let input = state.search.next_input();
        drop(state);
        let run = match run_once(self.client, &input, remote.settings.timeout) {
            Ok(run) => run,
            Err(error) => {
                lock(&remote.state).claimed_runs -= 1;
                self.lose(error, Some(&input), started);
                return Ok(());
            }
        };
        let took = started.elapsed();
        self.searched += took;
        if std::mem::take(&mut self.is_down) {
            lock(&remote.state).servers_up += 1;
            self.warn(format!("the server at {} is back", self.client.name()));
        }
        let is_kept = remote.examine(self.client, &input, &run, took)?;
        if is_kept {
            remote.store.save_queued(remote.unit, &input)?;
        }
        let state = &mut *lock(&remote.state);
        state.progress.runs += 1;
        state.progress.valid_runs += 1;
        state.progress.searched = state.progress.searched.max(self.searched);
        if is_kept {
            state.search.keep(input);
            state.last_news = (state.progress.runs, state.progress.searched);
        }
        state.timeline.record(&state.progress, state.findings.len());
        Ok(())
    }

    /// The input is not tried again, since it may be what ended the server.
    fn lose(&mut self, error: anyhow::Error, input: Option<&Input>, since: Instant) {
        let (remote, name) = (self.remote, self.client.name());
        if !std::mem::replace(&mut self.is_down, true) {
            let mut state = lock(&remote.state);
            (state.servers_up, state.lost_at) = (state.servers_up - 1, Instant::now());
            drop(state);
            self.warn(format!("{error}; it will be tried again"));
            let when = if input.is_some() {
                "went away, and gave no result for this input"
            } else {
                "was down"
            };
            remote.note(NoteKind::Unchecked, &format!("the server at {name} {when}"), input);
        }
        thread::sleep(RETRY_PAUSE);
        self.searched += since.elapsed();
        let mut state = lock(&remote.state);
        let is_time_up = remote.settings.time.is_some_and(|time| self.searched >= time);
        if state.servers_up == 0 && (is_time_up || state.lost_at.elapsed() >= LONGEST_DESERTION) {
            state.desertion.get_or_insert(error);
        }
    }

    fn warn(&self, text: String) {
        let _ = self.remote.events.send(Event::Warning(text));
    }
}
