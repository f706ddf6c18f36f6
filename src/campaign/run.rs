//! The campaign loop, which is the same for every engine.

use super::engine::{Engine, Lane, Step};
use super::ledger::Ledger;
use super::meter::{Meter, StopReason, Totals, Work};
use super::recall::Recall;
use super::supervise::supervise;
use super::{Observer, Progress, Results, Settings};
use crate::finding::FindingKind;
use crate::interrupt;
use crate::progress;
use crate::store::{InputStore, RunningNode};
use crate::sync::lock;
use anyhow::Result;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;
use tracing::debug;

const PAUSE_WITHOUT_WORK: Duration = Duration::from_millis(2);

/// What all lanes of a campaign share.
pub struct Campaign<'a> {
    pub settings: &'a Settings,
    pub node: &'a RunningNode,
    pub ledger: Ledger<'a>,
    pub(super) totals: Mutex<Totals>,
    has_failed: AtomicBool,
}

impl<'a> Campaign<'a> {
    pub fn new(settings: &'a Settings, node: &'a RunningNode) -> Self {
        let ledger = Ledger::new(Some(&node.store), &settings.register);
        Self {
            settings,
            node,
            ledger,
            totals: Mutex::default(),
            has_failed: AtomicBool::new(false),
        }
    }

    pub fn run(&self, engine: &impl Engine, observer: &mut impl Observer) -> Result<Results> {
        let earlier = self.node.store.records.open_findings().into_iter();
        let recall =
            Recall::new(&self.ledger, earlier.chain(self.settings.gathered_findings.clone()));
        supervise(self, engine.lanes(), |number| self.run_lane(engine, &recall, number), observer)?;

        let mut results = engine.conclude()?;
        let recalled = recall.close(self.cut_short().is_none())?;
        results
            .notes
            .extend([self.ledger.notes(), recalled.notes, self.node.store.notes()].concat());
        results.notes.sort();
        results.notes.dedup();
        let (findings, accepted) = self.ledger.ranked();
        let mut unseen = self.settings.register.unseen(&accepted);
        let was_sought = |name: &str| results.targets.iter().any(|target| target.name == name);
        unseen.retain(|it| {
            // Only `diff` can see a difference, and it sees nothing else.
            (it.kind == FindingKind::Difference.name()) == results.versions.is_some()
                && self.cut_short().is_none()
                && (!results.is_narrowed || was_sought(it.target()))
        });
        let Totals { progress, timeline, .. } = std::mem::take(&mut *lock(&self.totals));
        Ok(Results {
            seed: self.settings.seed,
            progress,
            timeline,
            findings,
            accepted,
            unseen,
            fixed: recalled.fixed,
            unsettled: recalled.unsettled,
            nodes: vec![self.node.name().to_owned()],
            ..results
        })
    }

    fn run_lane<E: Engine>(&self, engine: &E, recall: &Recall<'_>, number: usize) -> Result<()> {
        let meter = Meter::new(self, engine.quiet_limit());
        let mut lane = engine.open_lane(number, &meter)?;
        // Earlier findings come first, and count against neither `--time` nor `--runs`.
        let replaying = progress::step("Replaying the earlier findings");
        while self.cut_short().is_none()
            && lane.can_replay()
            && recall.replay_next(|earlier| lane.replay(earlier))?
        {}
        drop(replaying);
        while E::RECALLS_BEFORE_ANY_SEARCH && !recall.is_over() && self.cut_short().is_none() {
            thread::sleep(PAUSE_WITHOUT_WORK);
        }
        let reason = loop {
            if let Some(reason) = meter.stop_reason() {
                break reason;
            }
            match lane.search()? {
                Step::Searched => {}
                Step::Idle => {
                    thread::sleep(PAUSE_WITHOUT_WORK);
                    meter.catch_up();
                }
                Step::Exhausted => break StopReason::Exhausted,
            }
        };
        debug!(lane = number, ?reason, searched = ?meter.searched(), "a lane stops");
        lane.finish()?;
        // The timeline's last sample must have the findings that came after the last run.
        meter.count(Work::default());
        Ok(())
    }

    /// Why the campaign must end at once, without even replaying the earlier findings.
    pub fn cut_short(&self) -> Option<StopReason> {
        if self.has_failed() {
            Some(StopReason::Failed)
        } else if interrupt::requested() {
            Some(StopReason::Interrupted)
        } else {
            let has_enough = self.settings.fail_fast && self.ledger.finding_count() > 0;
            has_enough.then_some(StopReason::FirstFinding)
        }
    }

    pub(super) fn fail(&self) {
        self.has_failed.store(true, Relaxed);
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    pub fn progress(&self) -> Progress {
        lock(&self.totals).progress
    }

    pub fn inputs(&self) -> &'a InputStore {
        &self.node.store.inputs
    }
}
