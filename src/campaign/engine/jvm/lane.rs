//! One worker JVM's share of a campaign: it takes units in turn, and runs their batches.

use super::schedule::{Offer, Turn};
use super::triage::{When, called_method};
use super::{JvmEngine, STALL, aide, recall};
use crate::campaign::engine::{Lane, Step};
use crate::campaign::meter::{Meter, Work};
use crate::campaign::recall::Replay;
use crate::search::Yield;
use crate::store::OpenFinding;
use crate::sync::lock;
use crate::worker::{Batch, Variant, Worker};
use anyhow::Result;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tracing::debug;

/// A batch that takes longer than this is cut off, unless `--runs` asks for a repeatable run.
const LONGEST_BATCH: Duration = Duration::from_millis(100);

/// A batch this slow has spent its time where no steps are counted, such as in the JDK. Its effort
/// is then taken from the clock.
const SLOW_BATCH: Duration = Duration::from_millis(20);

/// In a long campaign, inputs that overran are judged this often, and not only at its end.
const OVERRUN_PERIOD: Duration = Duration::from_secs(30);
const OVERRUN_PERIOD_WHEN_FAILING_FAST: Duration = Duration::from_secs(1);

pub struct JvmLane<'l, 'a> {
    engine: &'l JvmEngine<'a>,
    meter: &'l Meter<'l>,
    number: usize,
    worker: Worker<'a>,
    batch: Batch,
    overruns_judged_at: Duration,
}

impl Lane for JvmLane<'_, '_> {
    fn replay(&mut self, earlier: &OpenFinding) -> Result<Replay> {
        recall::replay(&self.engine.triage, &mut self.worker, earlier)
    }

    /// Takes one turn with one unit.
    fn search(&mut self) -> Result<Step> {
        if !self.meter.has_unclaimed_runs() {
            return Ok(Step::Idle);
        }
        let offer = lock(&self.engine.schedule).take(self.number);
        let step = match offer {
            Offer::Turn(mut turn) => {
                let result = self.take_turn(&mut turn);
                lock(&self.engine.schedule).give_back(*turn);
                result.map(|()| Step::Searched)?
            }
            Offer::Later => Step::Idle,
            Offer::Done => return Ok(Step::Exhausted),
        };
        let fails_fast = self.engine.campaign.settings.fail_fast;
        let period = if fails_fast { OVERRUN_PERIOD_WHEN_FAILING_FAST } else { OVERRUN_PERIOD };
        if self.meter.searched() >= self.overruns_judged_at + period {
            self.settle_overruns()?;
        }
        Ok(step)
    }

    fn finish(&mut self) -> Result<()> {
        let counted = self.worker.conjunct_counts();
        for (total, own) in lock(&self.engine.conjunct_counts).iter_mut().zip(counted) {
            total.add(own);
        }
        let JvmEngine { campaign, triage, searching_lanes, .. } = self.engine;
        searching_lanes.fetch_sub(1, Relaxed);
        while !campaign.has_failed() && triage.settle_handed_over(&mut self.worker)? {}
        self.settle_overruns()
    }
}

impl<'l, 'a> JvmLane<'l, 'a> {
    /// The worker's JVM starts only when it is first needed.
    pub fn new(engine: &'l JvmEngine<'a>, number: usize, meter: &'l Meter<'l>) -> Result<Self> {
        let port = engine.campaign.settings.ports.get(number);
        let worker = engine.triage.workers.prepare(Variant::Checked, STALL, port)?;
        Ok(Self {
            engine,
            meter,
            number,
            worker,
            batch: Batch::default(),
            overruns_judged_at: Duration::ZERO,
        })
    }

    fn settle_overruns(&mut self) -> Result<()> {
        self.overruns_judged_at = self.meter.searched();
        let JvmEngine { campaign, triage, .. } = self.engine;
        while !campaign.has_failed() && triage.settle_overrun(&mut self.worker)? {}
        Ok(())
    }

    fn take_turn(&mut self, turn: &mut Turn<'a>) -> Result<()> {
        let JvmEngine { campaign, schedule, .. } = self.engine;
        if turn.has_chores && !campaign.settings.only_replays {
            turn.search.offer(campaign.inputs().import(turn.search.unit)?);
        }
        self.worker.wake()?;
        turn.search.catch_up();
        self.solve(turn);
        self.worker.load(turn.search.feedback());
        let mut effort = 0;
        while effort < turn.length && self.meter.stop_reason().is_none() {
            let Some(spent) = self.run_batch(turn)? else { break };
            effort += spent;
        }
        if turn.has_chores {
            let runs = lock(schedule).slots[turn.slot].tally.runs;
            self.engine.write_stats(&turn.search, runs, false)?;
        }
        Ok(())
    }

    /// Asks about a spec case that the search has not entered, or else about the code, if it is time
    /// for that.
    fn solve(&self, turn: &mut Turn<'a>) {
        let JvmEngine { solving, concolic, schedule, .. } = self.engine;
        let (tally, started) = (lock(schedule).slots[turn.slot].tally.clone(), Instant::now());
        let (search, time_left) = (&mut turn.search, self.meter.time_left());
        if let Some(effort) =
            search.has_near_misses().then(|| solving.attempt(search, &tally, time_left)).flatten()
        {
            self.meter.spend(started.elapsed());
            lock(schedule).slots[turn.slot].tally.effort += effort;
        } else {
            concolic.attempt(search, &tally, self.meter);
        }
    }

    /// Gives the effort of the batch. None if the turn must end here.
    fn run_batch(&mut self, turn: &mut Turn<'a>) -> Result<Option<u64>> {
        let JvmEngine { campaign, triage, .. } = self.engine;
        let (search, unit) = (&turn.search, turn.search.unit);
        let most =
            if campaign.settings.only_replays { search.waiting_inputs() } else { usize::MAX };
        let claimed = self.meter.claim_runs(search.batch_size().min(most) as u64);
        let size = claimed.end - claimed.start;
        if size == 0 {
            return Ok(None);
        }
        let is_repeatable = campaign.settings.runs.is_some();
        let longest = (!is_repeatable).then_some(LONGEST_BATCH);
        let allowed = self.meter.time_left().into_iter().chain(longest).min();

        let started = Instant::now();
        let stop_at = allowed.and_then(|allowed| started.checked_add(allowed));
        let mut gain =
            turn.search.step(&mut self.worker, &mut self.batch, size as usize, stop_at)?;
        self.meter.give_back_runs(size - gain.runs);
        gain.kept.iter().try_for_each(|input| campaign.inputs().save_queued(unit, input))?;
        let elapsed = started.elapsed();
        // Waiting in vain for one class to initialise must not use up the other units' time.
        if !(self.learns_of_unusable_methods(turn.slot, &gain) && elapsed >= STALL) {
            self.meter.spend(elapsed);
        }
        if !is_repeatable {
            turn.search.correct_effort(elapsed);
        }
        if elapsed > SLOW_BATCH && !is_repeatable {
            gain.effort = gain.effort.max(elapsed.as_nanos() as u64);
        }
        let is_retired = self.count(turn, &gain, elapsed);
        triage.examine(
            &mut self.worker,
            if aide::is_wanted(campaign.settings) { When::Meanwhile } else { When::Now },
            unit,
            &turn.search.kept_inputs(),
            &self.batch,
            gain.failing,
        )?;
        Ok((!is_retired).then_some(gain.effort))
    }

    fn learns_of_unusable_methods(&self, slot: usize, gain: &Yield) -> bool {
        if gain.failing.is_empty() {
            return false;
        }
        let slot = &mut lock(&self.engine.schedule).slots[slot];
        let (table, known) = (&slot.unit().table, slot.tally.unlinked.len());
        for failing in &gain.failing {
            let called = |failure| called_method(table, &failing.input, failure);
            slot.tally.unlinked.extend(failing.unusable().map(called));
        }
        slot.tally.unlinked.len() > known
    }

    /// Adds a batch to the campaign's counts and the unit's. Tells whether the unit is now retired.
    fn count(&mut self, turn: &mut Turn<'a>, gain: &Yield, elapsed: Duration) -> bool {
        let Yield { runs, valid_runs, new_features, is_progress, effort, .. } = *gain;
        self.meter.count(Work { runs, valid_runs, new_features, is_news: is_progress });
        self.engine.solving.earn(effort);

        let (unit, mut is_any_target_called) = (turn.search.unit, false);
        let mut all_calls = lock(&self.engine.calls);
        for (index, callable) in unit.table.called().enumerate() {
            let calls = &mut all_calls[callable.index];
            calls.add(self.worker.take_calls(callable.index));
            if calls.valid > 0 {
                turn.search.mark_called(index);
            }
            is_any_target_called |= calls.all > 0 && index < unit.table.subjects;
        }
        drop(all_calls);

        let tally = &mut lock(&self.engine.schedule).slots[turn.slot].tally;
        tally.runs += runs;
        tally.effort += effort;
        tally.time += elapsed;
        tally.time_since_progress =
            if is_progress { Duration::ZERO } else { tally.time_since_progress + elapsed };
        tally.effort_since_progress =
            if is_progress { 0 } else { tally.effort_since_progress + effort };
        let entries_seen = turn.search.feedback().seen.len();
        if entries_seen > tally.entries_seen {
            (tally.entries_seen, tally.at_last_entry) = (entries_seen, (tally.effort, tally.time));
        }
        self.engine.concolic.earn(tally, effort, elapsed);
        tally.is_seeded |= !turn.search.has_waiting_inputs();
        // The first inputs include the simplest call of each target, so each has been tried by now.
        tally.is_retired = tally.is_seeded && !is_any_target_called && !tally.unlinked.is_empty();
        if tally.is_retired {
            debug!(unit = unit.name, "a unit is retired, since its classes cannot be used");
        }
        tally.is_retired
    }
}
