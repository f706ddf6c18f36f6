//! Decides what becomes of the open findings of earlier runs. An engine replays each, and then the
//! finding is reported again, marked as fixed, replaced by another finding, or left open with a note.
//!
//! A finding is fixed only if its input has passed the very check that it once failed. In any doubt
//! it stays open.

use super::events::Event;
use super::ledger::Ledger;
use crate::finding::{Finding, FindingKind};
use crate::interrupt;
use crate::java::Location;
use crate::note::gap::Doubt;
use crate::note::{GapNote, Note};
use crate::store::{FindingState, OpenFinding, Record};
use crate::sync::lock;
use anyhow::Result;
use std::sync::Mutex;
use tracing::debug;

/// What an engine saw when it ran the input of an earlier finding.
#[derive(Debug)]
pub enum Replay {
    /// The input could not be run, or gave no result.
    NotRun(Doubt),
    /// The input passes, or is no longer valid. A doubt says why that may prove nothing.
    Passed(Option<Doubt>),
    /// The input still fails, and the engine's triage has the failure. If the finding does not show
    /// again under its own id, any of these replaces it.
    Failed(Vec<Successor>),
}

/// What can stand for an earlier finding whose input now fails in another way, or on another line.
/// Triage may take until the end of the campaign, so this is only tested then.
#[derive(Debug)]
pub enum Successor {
    /// The failure is sure to be reported, as a finding or as a note that the input ends after all.
    Certain,
    FindingAt(Location),
    /// A hang, an exit or an exception in a call of the earlier finding's target.
    CrashOfTarget,
}

pub struct Recall<'a> {
    ledger: &'a Ledger<'a>,
    count: usize,
    waiting: Mutex<Vec<OpenFinding>>,
    replayed: Mutex<Vec<(OpenFinding, Replay)>>,
}

#[derive(Default)]
pub struct Recalled {
    pub fixed: Vec<Record>,
    /// The findings that stay open, and must not let the command end with status 0.
    pub unsettled: Vec<Record>,
    /// One for each finding that stays open without having shown again.
    pub notes: Vec<Note>,
}

impl<'a> Recall<'a> {
    /// Findings that the ledger has already need no replay. If several nodes have one id, the first
    /// record counts.
    pub fn new(ledger: &'a Ledger<'a>, earlier: impl IntoIterator<Item = OpenFinding>) -> Self {
        let mut waiting: Vec<_> =
            earlier.into_iter().filter(|each| !ledger.has_found(&each.record.id)).collect();
        waiting.sort_by(|a, b| a.record.id.cmp(&b.record.id));
        waiting.dedup_by(|a, b| a.record.id == b.record.id);
        waiting.reverse();
        Self { ledger, count: waiting.len(), waiting: waiting.into(), replayed: Mutex::default() }
    }

    /// Has an engine replay one finding. False if none was left.
    pub fn replay_next(&self, replay: impl FnOnce(&OpenFinding) -> Result<Replay>) -> Result<bool> {
        let Some(earlier) = lock(&self.waiting).pop() else { return Ok(false) };
        let replay = match replay(&earlier)? {
            // Another input still fails there, and has just written the record anew.
            _ if self.ledger.has_found(&earlier.record.id) => Replay::Failed(Vec::new()),
            // A run that Ctrl-C has cut off can look like one that passed.
            Replay::Passed(_) if interrupt::requested() => Replay::NotRun(Doubt::NotReplayed),
            Replay::Passed(_) if !earlier.has_same_checks => {
                Replay::Passed(Some(Doubt::OtherOptions))
            }
            replay => replay,
        };
        debug!(id = earlier.record.id, ?replay, "an earlier finding was replayed");
        match replay {
            Replay::NotRun(Doubt::Unfit) => self.mark(&earlier, FindingState::Unfit)?,
            Replay::Passed(None) if earlier.is_own => {
                self.mark(&earlier, FindingState::Fixed)?;
                let fixed = earlier.record.in_state(FindingState::Fixed);
                self.ledger.events.send(Event::Fixed(fixed.into()));
            }
            Replay::NotRun(_) | Replay::Passed(_) | Replay::Failed(_) => {}
        }
        lock(&self.replayed).push((earlier, replay));
        Ok(true)
    }

    /// Whether each earlier finding has been replayed to its end.
    pub fn is_over(&self) -> bool {
        lock(&self.replayed).len() == self.count
    }

    /// Call this once triage is over. After a run that was cut short, `is_whole` is false, and no
    /// finding is replaced: it might still have shown again.
    pub fn close(&self, is_whole: bool) -> Result<Recalled> {
        let waiting = std::mem::take(&mut *lock(&self.waiting)).into_iter();
        let mut all = std::mem::take(&mut *lock(&self.replayed));
        all.extend(waiting.map(|earlier| (earlier, Replay::NotRun(Doubt::NotReplayed))));
        all.retain(|(earlier, _)| !self.ledger.has_found(&earlier.record.id));
        all.sort_by_key(|(earlier, _)| (earlier.record.location(), earlier.record.id.clone()));
        let (findings, mut recalled) = (self.ledger.findings(), Recalled::default());
        for (earlier, replay) in all {
            let has_come = |successor: &Successor| successor.is_among(&findings, &earlier.record);
            match replay {
                Replay::Passed(None) => {
                    recalled.fixed.extend(earlier.is_own.then_some(earlier.record));
                }
                Replay::Passed(Some(doubt)) | Replay::NotRun(doubt) => {
                    recalled.leave_open(earlier.record, doubt);
                }
                Replay::Failed(_) if !is_whole => {
                    recalled.leave_open(earlier.record, Doubt::NotReplayed);
                }
                Replay::Failed(successors) if successors.iter().any(has_come) => {
                    self.mark(&earlier, FindingState::Changed)?;
                }
                Replay::Failed(_) => recalled.leave_open(earlier.record, Doubt::NoVerdict),
            }
        }
        recalled.unsettled.retain(|record| !self.ledger.register.accepts(record));
        Ok(recalled)
    }

    fn mark(
        &self,
        OpenFinding { record, is_own, .. }: &OpenFinding,
        state: FindingState,
    ) -> Result<()> {
        let Some(store) = self.ledger.store.filter(|_| *is_own && record.state != state) else {
            return Ok(());
        };
        debug!(id = record.id, ?state, "an earlier finding changes its state");
        store.records.write(&record.in_state(state))
    }
}

impl Successor {
    fn is_among(&self, findings: &[Finding], earlier: &Record) -> bool {
        use FindingKind::{Exception, Exit, Hang};
        match self {
            Self::Certain => true,
            Self::FindingAt(location) => findings
                .iter()
                .any(|found| found.location == *location || found.also_at.contains(location)),
            Self::CrashOfTarget => findings.iter().any(|found| {
                found.target == earlier.target
                    && matches!(found.cause.kind(), Hang | Exit | Exception)
            }),
        }
    }
}

impl Recalled {
    fn leave_open(&mut self, record: Record, doubt: Doubt) {
        debug!(id = record.id, ?doubt, "an earlier finding stays open");
        self.notes.push(stays_open(&record, doubt));
        self.unsettled.extend(doubt.fails_the_command().then_some(record));
    }
}

pub fn stays_open(record: &Record, doubt: Doubt) -> Note {
    let Record { id, target, message, .. } = record.clone();
    Note::new(GapNote::StaysOpen { id, target, message, doubt }, Some(record.location()))
}
