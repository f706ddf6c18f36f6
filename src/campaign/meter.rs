//! Counts what the lanes do, and tells them when the campaign is over.
//!
//! Runs are claimed before they are made, so `--runs N` gives exactly N with any number of lanes.
//! Time is counted for each lane, and only while it searches.

use super::Progress;
use super::run::Campaign;
use super::timeline::Timeline;
use crate::sync::lock;
use std::cell::Cell;
use std::ops::Range;
use std::time::Duration;

/// Why a lane stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    Interrupted,
    /// Some lane has met an error, which the campaign ends with.
    Failed,
    /// `--fail-fast`.
    FirstFinding,
    OutOfTime,
    OutOfRuns,
    Quiet,
    /// The engine has nothing left to try.
    Exhausted,
}

/// Without `--time` or `--runs`, a campaign ends after this many runs without news, or after this
/// long without news, whichever comes first. Programs differ a thousandfold in speed.
#[derive(Clone, Copy)]
pub struct QuietLimit {
    pub runs: u64,
    pub time: Duration,
}

/// What a lane has done since it last reported.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub runs: u64,
    pub valid_runs: u64,
    pub new_features: usize,
    /// Whether the [`QuietLimit`] starts anew.
    pub is_news: bool,
}

/// The counts of all lanes together.
#[derive(Default)]
pub struct Totals {
    pub progress: Progress,
    pub timeline: Timeline,
    /// Runs that have ended or are under way.
    claimed_runs: u64,
    at_last_news: Progress,
}

/// One lane's clock, and its access to the [`Totals`].
pub struct Meter<'c> {
    campaign: &'c Campaign<'c>,
    quiet_limit: Option<QuietLimit>,
    searched: Cell<Duration>,
}

impl<'c> Meter<'c> {
    pub fn new(campaign: &'c Campaign<'c>, quiet_limit: Option<QuietLimit>) -> Self {
        let quiet_limit = quiet_limit.filter(|_| !campaign.settings.has_limit());
        Self { campaign, quiet_limit, searched: Cell::default() }
    }

    pub fn stop_reason(&self) -> Option<StopReason> {
        self.campaign.cut_short().or_else(|| {
            let Totals { progress, at_last_news: then, .. } = &*lock(&self.campaign.totals);
            let is_quiet = |limit: QuietLimit| {
                progress.runs >= then.runs + limit.runs
                    || progress.searched >= then.searched + limit.time
            };
            if self.is_out_of_time() {
                Some(StopReason::OutOfTime)
            } else if self.campaign.settings.runs.is_some_and(|runs| progress.runs >= runs) {
                Some(StopReason::OutOfRuns)
            } else {
                self.quiet_limit.is_some_and(is_quiet).then_some(StopReason::Quiet)
            }
        })
    }

    /// Reserves up to so many runs, and gives their numbers. The range is empty if the last runs
    /// are under way in other lanes, which may yet give some back.
    pub fn claim_runs(&self, wanted: u64) -> Range<u64> {
        let claimed = &mut lock(&self.campaign.totals).claimed_runs;
        let first = *claimed;
        *claimed =
            first.saturating_add(wanted).min(self.campaign.settings.runs.unwrap_or(u64::MAX));
        first..*claimed
    }

    /// For runs that were claimed and not made, as when a batch is cut off or a server dies.
    pub fn give_back_runs(&self, runs: u64) {
        lock(&self.campaign.totals).claimed_runs -= runs;
    }

    pub fn has_unclaimed_runs(&self) -> bool {
        let claimed = lock(&self.campaign.totals).claimed_runs;
        self.campaign.settings.runs.is_none_or(|runs| claimed < runs)
    }

    /// Adds to the totals, and takes a sample for the timeline.
    pub fn count(&self, work: Work) {
        let findings = self.campaign.ledger.finding_count();
        let Totals { progress, timeline, at_last_news, .. } = &mut *lock(&self.campaign.totals);
        progress.runs += work.runs;
        progress.valid_runs += work.valid_runs;
        progress.features += work.new_features;
        progress.searched = progress.searched.max(self.searched());
        if work.is_news {
            *at_last_news = *progress;
        }
        timeline.record(progress, findings);
    }

    pub fn spend(&self, time: Duration) {
        self.searched.set(self.searched() + time);
    }

    /// For a lane that has had to wait. It would otherwise go on alone once the others' time is up.
    pub fn catch_up(&self) {
        self.searched.set(self.searched().max(lock(&self.campaign.totals).progress.searched));
    }

    pub fn searched(&self) -> Duration {
        self.searched.get()
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.campaign.settings.time.map(|time| time.saturating_sub(self.searched()))
    }

    pub fn is_out_of_time(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
    }
}
