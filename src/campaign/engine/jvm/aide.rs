//! The lane that does not search. Under `--time`, it does beside the search what would otherwise
//! come on top of that time: it judges the failures that the other lanes hand over, and prepares
//! the count of branches.

use super::lane::JvmLane;
use super::{JvmEngine, STALL, branches};
use crate::campaign::Settings;
use crate::campaign::engine::{Lane, Step};
use crate::campaign::meter::Meter;
use crate::campaign::recall::Replay;
use crate::host;
use crate::store::OpenFinding;
use crate::sync::lock;
use crate::worker::{Variant, Worker};
use anyhow::Result;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The count of branches is prepared this long before the end. A large library takes a second.
const TIME_TO_PREPARE: Duration = Duration::from_secs(3);

/// Whether a campaign has an aide. Which failure is judged first then depends on the clock, so one
/// that a seed must repeat has none. Nor has one that is to stop at its first finding, or one on a
/// single core, where the aide would only take the search's time.
pub fn is_wanted(settings: &Settings) -> bool {
    settings.time.is_some() && settings.runs.is_none() && !settings.fail_fast && host::cores() > 1
}

pub struct Aide<'l, 'a> {
    engine: &'l JvmEngine<'a>,
    meter: &'l Meter<'l>,
    worker: Worker<'a>,
    /// A hang is judged by the clock, so its JVM must not share a core with the search.
    has_own_core: bool,
    has_prepared: bool,
}

impl<'l, 'a> Aide<'l, 'a> {
    /// The worker's JVM starts only at the first failure.
    pub fn new(engine: &'l JvmEngine<'a>, meter: &'l Meter<'l>) -> Result<Self> {
        let worker = engine.triage.workers.prepare(Variant::Checked, STALL, None)?;
        let has_own_core = engine.campaign.settings.has_spare_core();
        Ok(Self { engine, meter, worker, has_own_core, has_prepared: false })
    }

    /// Does the most urgent job. False if there is none.
    fn work(&mut self) -> Result<bool> {
        let JvmEngine { triage, counter, campaign, .. } = self.engine;
        if triage.settle_handed_over(&mut self.worker)? {
            return Ok(true);
        }
        let left = self.meter.time_left().unwrap_or(Duration::MAX);
        // An overrun waits as long as it can without delaying the end, since a simpler one may come.
        let is_due = left <= self.meter.searched().min(campaign.settings.timeout);
        if self.has_own_core && is_due && triage.settle_overrun(&mut self.worker)? {
            return Ok(true);
        }
        if left <= self.meter.searched().min(TIME_TO_PREPARE) && !self.has_prepared {
            self.has_prepared = true;
            let prepared = branches::prepare(triage.workers)?;
            *lock(counter) = Some(prepared);
        }
        Ok(false)
    }

    /// Ends when the search does, even if that is before the time is up.
    fn step(&mut self) -> Result<Step> {
        if self.engine.searching_lanes.load(Relaxed) == 0 {
            return Ok(Step::Exhausted);
        }
        self.meter.catch_up();
        Ok(if self.work()? { Step::Searched } else { Step::Idle })
    }

    fn finish(&mut self) -> Result<()> {
        let JvmEngine { campaign, triage, .. } = self.engine;
        while !campaign.has_failed()
            && (triage.settle_handed_over(&mut self.worker)?
                || (self.has_own_core && triage.settle_overrun(&mut self.worker)?))
        {}
        Ok(())
    }
}

/// Any lane of the JVM engine.
pub enum Role<'l, 'a> {
    Searcher(JvmLane<'l, 'a>),
    Aide(Aide<'l, 'a>),
}

impl Lane for Role<'_, '_> {
    fn can_replay(&self) -> bool {
        matches!(self, Self::Searcher(_))
    }

    fn replay(&mut self, earlier: &OpenFinding) -> Result<Replay> {
        match self {
            Self::Searcher(lane) => lane.replay(earlier),
            Self::Aide(aide) => {
                super::recall::replay(&aide.engine.triage, &mut aide.worker, earlier)
            }
        }
    }

    fn search(&mut self) -> Result<Step> {
        match self {
            Self::Searcher(lane) => lane.search(),
            Self::Aide(aide) => aide.step(),
        }
    }

    fn finish(&mut self) -> Result<()> {
        match self {
            Self::Searcher(lane) => lane.finish(),
            Self::Aide(aide) => aide.finish(),
        }
    }
}
