//! One worker's share of a campaign: it takes units in turn and runs their batches.

use super::schedule::Slot;
use super::symptom::called_method;
use super::{Campaign, STALL, lock};
use crate::interrupt;
use crate::search::{Failing, Yield};
use crate::worker::{Batch, FailureKind, Variant, Worker};
use anyhow::Result;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Unless the run must be repeatable, a batch that takes longer than this is cut off.
const LONGEST_BATCH: Duration = Duration::from_millis(100);

/// A batch this slow spent its time where no steps are counted, so the clock is believed instead.
const SLOW_BATCH: Duration = Duration::from_millis(20);

/// In a long campaign, inputs that overran are judged this often, and not only at its end.
const OVERRUN_PERIOD: Duration = Duration::from_secs(30);
const OVERRUN_PERIOD_WHEN_FAILING_FAST: Duration = Duration::from_secs(1);

const STATS_PERIOD: Duration = Duration::from_secs(5);

pub struct Lane<'c, 'a> {
    campaign: &'c Campaign<'a>,
    worker: Worker<'a>,
    batch: Batch,
    /// The time spent searching; shrinking and confirming come on top.
    searched: Duration,
    overruns_judged_at: Duration,
}

impl<'c, 'a> Lane<'c, 'a> {
    pub fn run(campaign: &'c Campaign<'a>) -> Result<()> {
        let worker = campaign.triage.workers.start(Variant::Checked, STALL)?;
        let mut lane = Self {
            campaign,
            worker,
            batch: Batch::default(),
            searched: Duration::ZERO,
            overruns_judged_at: Duration::ZERO,
        };
        while !lane.is_over() {
            let Some(mut slot) = lock(&campaign.pool).take() else { break };
            let result = lane.turn(&mut slot);
            lock(&campaign.pool).idle.push(slot);
            result?;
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

    fn settle_overruns(&mut self) -> Result<()> {
        self.overruns_judged_at = self.searched;
        while self.campaign.triage.settle_overrun(&mut self.worker)? {}
        self.campaign.sample();
        Ok(())
    }

    fn is_over(&self) -> bool {
        let Campaign { settings, triage, runs_left, has_failed, .. } = self.campaign;
        interrupt::requested()
            || has_failed.load(Relaxed)
            || runs_left.load(Relaxed) == 0
            || settings.time.is_some_and(|time| self.searched >= time)
            || (settings.fail_fast && triage.finding_count() > 0)
    }

    fn turn(&mut self, slot: &mut Slot<'a>) -> Result<()> {
        let end = slot.tally.effort + slot.turn_length();
        self.worker.load(slot.search.feedback());
        while slot.tally.effort < end && !slot.tally.is_retired && !self.is_over() {
            self.step(slot)?;
            self.campaign.sample();
        }
        if slot.tally.stats_written_at.is_none_or(|at| at.elapsed() >= STATS_PERIOD) {
            self.campaign.write_stats(slot)?;
        }
        Ok(())
    }

    fn step(&mut self, slot: &mut Slot<'a>) -> Result<()> {
        let Campaign { settings, triage, runs_left, store, .. } = self.campaign;
        let wanted = slot.search.batch_size() as u64;
        let before =
            runs_left.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(wanted)));
        let claimed = before.unwrap_or(0).min(wanted);
        if claimed == 0 {
            return Ok(());
        }
        let is_repeatable = settings.runs.is_some();
        let time_left = settings.time.map(|time| time.saturating_sub(self.searched));
        let allowed = time_left.into_iter().chain((!is_repeatable).then_some(LONGEST_BATCH)).min();

        let started = Instant::now();
        let stop_at = allowed.and_then(|allowed| started.checked_add(allowed));
        let mut gain =
            slot.search.step(&mut self.worker, &mut self.batch, claimed as usize, stop_at)?;
        runs_left.fetch_add(claimed - gain.runs, Relaxed);
        let unit = slot.search.unit;
        for input in &gain.kept {
            store.save_queued(&unit.folder, &unit.menu.to_bytes(input))?;
        }
        let elapsed = started.elapsed();
        self.searched += elapsed;
        if elapsed > SLOW_BATCH && !is_repeatable {
            gain.effort = gain.effort.max(elapsed.as_nanos() as u64);
        }
        self.count(slot, &gain);
        triage.examine(
            &mut self.worker,
            unit,
            &slot.search.kept_inputs(),
            &self.batch,
            gain.failing,
        )
    }

    fn count(&mut self, slot: &mut Slot<'a>, gain: &Yield) {
        let mut progress = lock(&self.campaign.progress);
        progress.runs += gain.runs;
        progress.valid_runs += gain.valid_runs;
        progress.features += gain.new_features;
        progress.searched = progress.searched.max(self.searched);
        let mut any_call = false;
        let menu = &slot.search.unit.menu;
        for (index, callable) in menu.called().enumerate() {
            let (invalid, valid) = self.worker.take_calls(callable.index);
            let calls = &mut progress.calls[callable.index];
            calls.all += invalid + valid;
            calls.valid += valid;
            any_call |= calls.all > 0 && index < menu.subjects;
        }
        let tally = &mut slot.tally;
        tally.runs += gain.runs;
        tally.effort += gain.effort;
        tally.effort_since_progress =
            if gain.is_progress { 0 } else { tally.effort_since_progress + gain.effort };
        for Failing { input, failures, .. } in &gain.failing {
            let unlinked = failures.iter().filter(|failure| failure.kind == FailureKind::Linkage);
            tally.unlinked.extend(unlinked.map(|failure| called_method(menu, input, failure)));
        }
        // Each subject has had its simplest input once none is waiting.
        tally.is_retired =
            !(any_call || tally.unlinked.is_empty() || slot.search.has_waiting_inputs());
    }
}
