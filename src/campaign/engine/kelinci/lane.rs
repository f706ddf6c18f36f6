//! One lane of a campaign against servers: it feeds its pool, and deals with each outcome in turn.

use super::KelinciEngine;
use super::crash::{Confirmation, Crash};
use super::pool::{Attempt, Outcome, Pool, Server};
use crate::campaign::engine::{Lane, Step};
use crate::campaign::events::Event;
use crate::campaign::meter::{Meter, Work};
use crate::campaign::recall::{Replay, Successor};
use crate::finding::FindingCause;
use crate::input::Input;
use crate::interrupt;
use crate::kelinci::Status;
use crate::note::gap::Doubt;
use crate::note::{CampaignNote, TriageNote};
use crate::store::OpenFinding;
use crate::sync::lock;
use anyhow::Result;
use std::time::{Duration, Instant};
use tracing::debug;

/// How often AFL's statistics are written, and other nodes' inputs imported.
const CHORES_PERIOD: Duration = Duration::from_secs(2);

pub struct KelinciLane<'l, 'a> {
    engine: &'l KelinciEngine<'a>,
    meter: &'l Meter<'l>,
    pool: Pool,
    chores_due_at: Duration,
}

impl Lane for KelinciLane<'_, '_> {
    fn can_replay(&self) -> bool {
        self.pool.has_idle_server_up()
    }

    fn replay(&mut self, earlier: &OpenFinding) -> Result<Replay> {
        let table = &self.engine.unit.table;
        let input = match earlier
            .bytes(table.max_len)
            .and_then(|bytes| table.codec().decode_exactly(bytes))
        {
            // The finding is not from a server, and this one may run quite another program.
            _ if !earlier.has_same_checks => return Ok(Replay::NotRun(Doubt::OtherOptions)),
            None => return Ok(Replay::NotRun(Doubt::Unfit)),
            Some(input) => input,
        };
        match self.pool.run_now(input) {
            Some((server, Outcome::Ran(attempt))) if attempt.run.status == Status::Ok => {
                self.pool.put_back(server);
                Ok(Replay::Passed(None))
            }
            Some((server, Outcome::Ran(attempt))) => {
                let mut is_finding = self.examine(server, attempt, true)?;
                if let Some((server, confirmed)) = self.pool.wait() {
                    is_finding = self.digest(server, confirmed)?;
                }
                Ok(Replay::Failed(Vec::from_iter(is_finding.then_some(Successor::Certain))))
            }
            lost => {
                lost.map(|(server, outcome)| self.digest(server, outcome)).transpose()?;
                Ok(Replay::NotRun(Doubt::NoVerdict))
            }
        }
    }

    fn search(&mut self) -> Result<Step> {
        let (engine, meter) = (self.engine, self.meter);
        if meter.searched() >= self.chores_due_at {
            self.chores_due_at = meter.searched() + CHORES_PERIOD;
            let imported = engine.campaign.inputs().import(engine.unit)?;
            lock(&engine.search).offer(imported);
            engine.write_stats(false)?;
        }
        let next_input = || meter.claim_runs(1).next().map(|_| lock(&engine.search).next_input());
        let has_worked = self.take_outcome(|pool| pool.next_outcome(next_input))?;
        Ok(if engine.attendance.is_deserted(meter.is_out_of_time()) {
            Step::Exhausted
        } else if has_worked {
            Step::Searched
        } else {
            Step::Idle
        })
    }

    fn finish(&mut self) -> Result<()> {
        while self.take_outcome(Pool::wait)? {}
        // The last servers may have been lost in those runs, and the campaign must end with that.
        self.engine.attendance.is_deserted(self.meter.is_out_of_time());
        Ok(())
    }
}

impl<'l, 'a> KelinciLane<'l, 'a> {
    pub fn new(engine: &'l KelinciEngine<'a>, meter: &'l Meter<'l>, pool: Pool) -> Self {
        let mut lane = Self { engine, meter, pool, chores_due_at: Duration::ZERO };
        for (server, error) in std::mem::take(&mut lane.pool.absent) {
            lane.lose(server, error, None);
        }
        lane
    }

    /// Waits for one outcome of the search, and deals with it. False if no job was under way.
    fn take_outcome(
        &mut self,
        wait: impl FnOnce(&mut Pool) -> Option<(Server, Outcome)>,
    ) -> Result<bool> {
        let (started, is_searching) = (Instant::now(), self.pool.is_searching());
        let Some((server, outcome)) = wait(&mut self.pool) else { return Ok(false) };
        let runs = u64::from(matches!(outcome, Outcome::Ran(_)));
        if let Outcome::Lost(_, Some(_)) = outcome {
            self.meter.give_back_runs(1);
        }
        self.digest(server, outcome)?;
        if is_searching {
            self.meter.spend(started.elapsed());
        }
        if runs > 0 {
            // A server does not say whether a precondition held, so every run counts as valid.
            self.meter.count(Work { runs, valid_runs: runs, ..Work::default() });
        }
        Ok(true)
    }

    /// Tells whether the outcome is a finding, be it new or known.
    fn digest(&mut self, server: Server, outcome: Outcome) -> Result<bool> {
        match outcome {
            Outcome::Ran(attempt) => return self.examine(server, attempt, false),
            Outcome::Connected => self.pool.put_back(server),
            Outcome::Lost(error, input) => self.lose(server, error, input.as_ref()),
            Outcome::Confirmed(crash, confirmation) => {
                self.pool.put_back(server);
                return self.settle(crash, confirmation);
            }
        }
        Ok(false)
    }

    /// As in AFL, a failure is triaged only if it hits a map entry that no other failure of its kind
    /// has hit. That of an earlier finding always is. Tells whether the run is a finding already,
    /// which a crash is not before it has been confirmed.
    fn examine(&mut self, mut server: Server, attempt: Attempt, is_recalled: bool) -> Result<bool> {
        let (engine, Attempt { input, run, had_whole_timeout }) = (self.engine, attempt);
        if std::mem::take(&mut server.is_down) {
            engine.attendance.came_back();
            self.warn(format!("the server at {} is back", server.client.name()));
        }
        let novelty = lock(&engine.search).observe(&input, &run);
        let (entries, features, is_kept) = (novelty.entries, novelty.features, novelty.is_kept);
        if is_kept {
            engine.campaign.inputs().save_queued(engine.unit, &input)?;
        }
        if features > 0 {
            self.meter.count(Work { new_features: features, is_news: is_kept, ..Work::default() });
        }
        let is_triaged = (is_recalled || !entries.is_empty()) && !interrupt::requested();
        if is_triaged && run.status == Status::Crash {
            debug!(entries = entries.len(), is_recalled, "a crash is run again and shrunk");
            let entries =
                if is_recalled { run.hits.iter().map(|hit| hit.0).collect() } else { entries };
            self.pool.confirm(server, Crash { input, entries, is_recalled }, engine.unit.clone());
            return Ok(false);
        }
        self.pool.put_back(server);
        if is_triaged && run.status == Status::Timeout {
            if had_whole_timeout {
                let hang = FindingCause::Hang { timeout: engine.campaign.settings.timeout };
                return engine.report(hang, &input).map(|()| true);
            }
            engine.note(TriageNote::ServerGaveUp, Some(&input));
        }
        Ok(false)
    }

    fn settle(&self, crash: Crash, confirmation: Confirmation) -> Result<bool> {
        match confirmation {
            Confirmation::Shrunk(input) => {
                return self.engine.report(FindingCause::ServerCrash, &input).map(|()| true);
            }
            Confirmation::NotRepeated => {
                self.engine.note(TriageNote::CrashNotRepeated, Some(&crash.input));
            }
            Confirmation::ServerLost => {
                lock(&self.engine.search).retry_crash(crash.input, &crash.entries);
            }
        }
        Ok(false)
    }

    /// The input is not tried again, since it may be what ended the server.
    fn lose(&mut self, mut server: Server, error: anyhow::Error, input: Option<&Input>) {
        let was_up = !std::mem::replace(&mut server.is_down, true);
        if was_up {
            self.warn(format!("{error}; it will be tried again"));
            let server = server.client.name().to_owned();
            let note = match input {
                Some(_) => CampaignNote::ServerLostInRun { server },
                None => CampaignNote::ServerDown { server },
            };
            self.engine.note(note, input);
        }
        self.engine.attendance.missed(was_up, error);
        self.pool.put_back(server);
    }

    fn warn(&self, text: String) {
        self.engine.campaign.ledger.events.send(Event::Warning(text));
    }
}
