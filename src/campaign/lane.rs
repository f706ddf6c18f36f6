//! One worker's share of a campaign: it takes units in turn and runs their batches.

use super::schedule::{Offer, Turn};
use super::symptom::called_method;
use super::{Campaign, STALL};
use crate::interrupt;
use crate::search::Yield;
use crate::sync::lock;
use crate::worker::{Batch, Variant, Worker};
use anyhow::Result;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

/// Unless the run must be repeatable, a batch that takes longer than this is cut off.
const LONGEST_BATCH: Duration = Duration::from_millis(100);

/// A batch this slow spent its time where no steps are counted, so the clock is believed instead.
const SLOW_BATCH: Duration = Duration::from_millis(20);

/// In a long campaign, inputs that overran are judged this often, and not only at its end.
const OVERRUN_PERIOD: Duration = Duration::from_secs(30);
const OVERRUN_PERIOD_WHEN_FAILING_FAST: Duration = Duration::from_secs(1);

const PAUSE_WITHOUT_WORK: Duration = Duration::from_millis(2);

pub struct Lane<'c, 'a> {
    campaign: &'c Campaign<'a>,
    number: usize,
    worker: Worker<'a>,
    batch: Batch,
    /// The time spent searching; shrinking and confirming come on top.
    searched: Duration,
    overruns_judged_at: Duration,
}

impl<'c, 'a> Lane<'c, 'a> {
    pub fn run(campaign: &'c Campaign<'a>, number: usize) -> Result<()> {
        let port = campaign.settings.ports.get(number);
        let mut lane = Self {
            campaign,
            number,
            worker: campaign.triage.workers.prepare(Variant::Checked, STALL, port)?,
            batch: Batch::default(),
            searched: Duration::ZERO,
            overruns_judged_at: Duration::ZERO,
        };
        while !lane.must_stop() && campaign.recall.replay_one(&campaign.triage, &mut lane.worker)? {
        }
        while !lane.is_over() && lane.take_turn()? {
            let period = if campaign.settings.fail_fast {
                OVERRUN_PERIOD_WHEN_FAILING_FAST
            } else {
                OVERRUN_PERIOD
            };
            if lane.searched >= lane.overruns_judged_at + period {
                lane.settle_overruns()?;
            }
        }
        let counted = lane.worker.site_counts();
        for (total, own) in lock(&campaign.site_counts).iter_mut().zip(counted) {
            total.add(own);
        }
        lane.settle_overruns()
    }

    /// Tells whether there may be more to do.
    fn take_turn(&mut self) -> Result<bool> {
        let offer = lock(&self.campaign.pool).take(self.number);
        match offer {
            Offer::Turn(mut turn) => {
                let result = self.turn(&mut turn);
                lock(&self.campaign.pool).give_back(*turn);
                result?;
            }
            Offer::Later => {
                thread::sleep(PAUSE_WITHOUT_WORK);
                // Or it would go on alone once the others' time is up.
                self.searched = self.searched.max(lock(&self.campaign.progress).searched);
            }
            Offer::Done => return Ok(false),
        }
        Ok(true)
    }

    fn settle_overruns(&mut self) -> Result<()> {
        self.overruns_judged_at = self.searched;
        let Campaign { triage, has_failed, .. } = self.campaign;
        while !has_failed.load(Relaxed) && triage.settle_overrun(&mut self.worker)? {}
        self.campaign.sample();
        Ok(())
    }

    fn must_stop(&self) -> bool {
        let Campaign { settings, triage, has_failed, .. } = self.campaign;
        interrupt::requested()
            || has_failed.load(Relaxed)
            || (settings.fail_fast && triage.finding_count() > 0)
    }

    fn is_over(&self) -> bool {
        self.must_stop()
            || self.campaign.runs_left.load(Relaxed) == 0
            || self.campaign.settings.time.is_some_and(|time| self.searched >= time)
    }

    fn turn(&mut self, turn: &mut Turn<'a>) -> Result<()> {
        let Campaign { settings, store, pool, .. } = self.campaign;
        if turn.has_chores && !settings.only_replays {
            turn.search.offer(store.import(turn.search.unit)?);
        }
        self.worker.wake()?;
        turn.search.catch_up();
        self.solve(turn);
        self.worker.load(turn.search.feedback());
        let mut effort = 0;
        while effort < turn.length && !self.is_over() {
            let Some(spent) = self.step(turn)? else { break };
            effort += spent;
            self.campaign.sample();
        }
        if turn.has_chores {
            let runs = lock(pool).slots[turn.slot].tally.runs;
            self.campaign.write_stats(&turn.search, runs, false)?;
        }
        Ok(())
    }

    /// Asks Z3 about one spec case that the search has not entered, if it is time for that.
    fn solve(&mut self, turn: &mut Turn<'a>) {
        let Campaign { solving, pool, progress, .. } = self.campaign;
        if !turn.search.has_near_misses() {
            return;
        }
        let tally = lock(pool).slots[turn.slot].tally.clone();
        let (started, time_left) = (Instant::now(), self.time_left());
        let Some(spent) = solving.attempt(&mut turn.search, &tally, time_left) else { return };
        self.searched += started.elapsed();
        let mut progress = lock(progress);
        progress.searched = progress.searched.max(self.searched);
        drop(progress);
        lock(pool).slots[turn.slot].tally.effort += spent;
    }

    fn time_left(&self) -> Option<Duration> {
        self.campaign.settings.time.map(|time| time.saturating_sub(self.searched))
    }

    /// Gives the effort of one batch. None if the unit is to have no more.
    fn step(&mut self, turn: &mut Turn<'a>) -> Result<Option<u64>> {
        let Campaign { settings, triage, runs_left, store, .. } = self.campaign;
        let search = &mut turn.search;
        let most = if settings.only_replays { search.waiting_inputs() } else { usize::MAX };
        let wanted = search.batch_size().min(most) as u64;
        let before =
            runs_left.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(wanted)));
        let claimed = before.unwrap_or(0).min(wanted);
        if claimed == 0 {
            return Ok(None);
        }
        let is_repeatable = settings.runs.is_some();
        let allowed =
            self.time_left().into_iter().chain((!is_repeatable).then_some(LONGEST_BATCH)).min();

        let started = Instant::now();
        let stop_at = allowed.and_then(|allowed| started.checked_add(allowed));
        let mut gain = search.step(&mut self.worker, &mut self.batch, claimed as usize, stop_at)?;
        runs_left.fetch_add(claimed - gain.runs, Relaxed);
        let unit = search.unit;
        gain.kept.iter().try_for_each(|input| store.save_queued(unit, input))?;
        let elapsed = started.elapsed();
        // Finding out that a class never initialises must not use up the others' time.
        if !(self.learns_of_unusable_methods(turn.slot, &gain) && elapsed >= STALL) {
            self.searched += elapsed;
        }
        if elapsed > SLOW_BATCH && !is_repeatable {
            gain.effort = gain.effort.max(elapsed.as_nanos() as u64);
        }
        let is_retired = self.count(turn, &gain, elapsed);
        let corpus = &turn.search.kept_inputs();
        triage.examine(&mut self.worker, unit, corpus, &self.batch, gain.failing)?;
        Ok((!is_retired).then_some(gain.effort))
    }

    fn learns_of_unusable_methods(&self, slot: usize, gain: &Yield) -> bool {
        if gain.failing.is_empty() {
            return false;
        }
        let slot = &mut lock(&self.campaign.pool).slots[slot];
        let (table, known) = (&slot.unit().table, slot.tally.unlinked.len());
        for failing in &gain.failing {
            let called = |failure| called_method(table, &failing.input, failure);
            slot.tally.unlinked.extend(failing.unusable().map(called));
        }
        slot.tally.unlinked.len() > known
    }

    /// Tells whether the unit is retired.
    fn count(&mut self, turn: &Turn<'a>, gain: &Yield, elapsed: Duration) -> bool {
        let table = &turn.search.unit.table;
        let mut progress = lock(&self.campaign.progress);
        progress.runs += gain.runs;
        progress.valid_runs += gain.valid_runs;
        progress.features += gain.new_features;
        progress.searched = progress.searched.max(self.searched);
        let mut any_call = false;
        for (index, callable) in table.called().enumerate() {
            let calls = &mut progress.calls[callable.index];
            calls.add(self.worker.take_calls(callable.index));
            any_call |= calls.all > 0 && index < table.subjects;
        }
        drop(progress);

        self.campaign.solving.earn(gain.effort);
        let tally = &mut lock(&self.campaign.pool).slots[turn.slot].tally;
        tally.runs += gain.runs;
        tally.effort += gain.effort;
        tally.time += elapsed;
        tally.effort_since_progress =
            if gain.is_progress { 0 } else { tally.effort_since_progress + gain.effort };
        // Each subject has had its simplest input once none is waiting.
        tally.is_seeded |= !turn.search.has_waiting_inputs();
        tally.is_retired = tally.is_seeded && !any_call && !tally.unlinked.is_empty();
        tally.is_retired
    }
}
