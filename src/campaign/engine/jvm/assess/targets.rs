//! Each target's status, and why some got no valid call.

use crate::campaign::engine::jvm::schedule::Slot;
use crate::campaign::engine::jvm::solving::Solving;
use crate::campaign::{TargetResult, TargetStatus};
use crate::input::{Callable, Form};
use crate::java::MethodId;
use crate::note::gap::Untested;
use crate::note::plan::Obstacle;
use crate::note::{CampaignNote, Cause, GapNote, Note, PlanNote};
use crate::project::{Project, Target};
use crate::worker::Calls;
use std::collections::{BTreeSet, HashMap};

/// The note on a target without a valid call names at most this many conjuncts.
const MOST_BLOCKERS: usize = 4;

/// With fewer runs than this for each method of a unit, the search has hardly tried to build objects.
const FEWEST_RUNS_TO_BLAME: u64 = 50;

/// What the search has done with one target.
struct Effort<'a> {
    project: &'a Project,
    solving: &'a Solving,
    target: &'a Target,
    calls: Calls,
    /// The units that call it.
    slots: &'a [&'a Slot<'a>],
}

/// `calls` goes by the index of the callable.
pub fn assess(
    project: &Project,
    slots: &[Slot<'_>],
    calls: &[Calls],
    solving: &Solving,
    notes: &mut Vec<Note>,
) -> Vec<TargetResult> {
    let mut slots_by_method: HashMap<MethodId, Vec<&Slot<'_>>> = HashMap::new();
    for slot in slots {
        for method in slot.unit().table.called().filter_map(Callable::called) {
            slots_by_method.entry(method).or_default().push(slot);
        }
    }
    // A generic method has a callable for each choice of types.
    let mut calls_by_method: HashMap<MethodId, Calls> = HashMap::new();
    for (callable, calls) in project.targets.callables.iter().zip(calls) {
        if let Some(method) = callable.called() {
            calls_by_method.entry(method).or_default().add(*calls);
        }
    }
    let result = |target: &Target| {
        let name = target.name.clone();
        if target.callable.is_err() {
            return TargetResult { name, status: TargetStatus::Skipped, calls: Calls::default() };
        }
        let (calls, slots) = (calls_by_method[&target.method], &slots_by_method[&target.method]);
        let (status, causes) = Effort { project, solving, target, calls, slots }.status();
        let location = project.program.location_of(target.method);
        notes.extend(causes.into_iter().map(|cause| Note::new(cause, Some(location.clone()))));
        TargetResult { name, status, calls }
    };
    project.targets.all.iter().map(result).collect()
}

impl Effort<'_> {
    fn status(&self) -> (TargetStatus, Vec<Cause>) {
        let Self { project, solving, target: Target { name, method, .. }, calls, slots } = *self;
        let is_unlinked = |slot: &&Slot<'_>| slot.tally.unlinked.contains(method);
        if calls.valid > 0 {
            let not_entered = |(conjunct_id, conjunct)| {
                let remarks = solving.remarks(project, slots, *method, &[conjunct_id]);
                GapNote::CaseNotEntered { target: name.clone(), conjunct, remarks }.into()
            };
            (TargetStatus::Fuzzed, self.blockers().into_iter().map(not_entered).collect())
        } else if slots.iter().all(|slot| slot.tally.is_retired)
            || (calls.all == 0 && slots.iter().any(is_unlinked))
        {
            // The triage has a note on the class that cannot be used.
            (TargetStatus::Skipped, Vec::new())
        } else if calls.all == 0 && !project.program.is_nameable(method.class) {
            let note = PlanNote::Skipped { target: name.clone(), obstacle: Obstacle::HiddenClass };
            (TargetStatus::Skipped, vec![note.into()])
        } else if calls.blocked > 0 {
            (
                TargetStatus::Skipped,
                vec![CampaignNote::EveryCallBlocked { target: name.clone() }.into()],
            )
        } else {
            let note = GapNote::NotTested { target: name.clone(), why: self.why_untested() };
            (TargetStatus::NoValidInput, vec![note.into()])
        }
    }

    fn why_untested(&self) -> Untested {
        let callable = self.target.callable.as_ref().ok();
        let callable = callable.map(|&index| &self.project.targets.callables[index]);
        let (conjunct_ids, conjuncts): (Vec<_>, Vec<_>) =
            self.blockers().into_iter().take(MOST_BLOCKERS).unzip();
        if !conjunct_ids.is_empty() {
            let remarks =
                self.solving.remarks(self.project, self.slots, self.target.method, &conjunct_ids);
            let reads_state =
                |&id: &usize| self.project.conjunct(id).is_some_and(|it| it.reads_state);
            let is_forced =
                self.project.targets.callables.iter().any(|it| it.form == Form::ForcedAssignment);
            let suggests_any_state = !is_forced && conjunct_ids.iter().any(reads_state);
            Untested::Rejected { calls: self.calls.all, conjuncts, remarks, suggests_any_state }
        } else if self.calls.all > 0 && self.project.stubs.is_some() {
            Untested::RunracNotReached
        } else if self.calls.all > 0 && callable.is_some_and(|it| it.is_fuzz_test()) {
            Untested::AssumptionsFailed { calls: self.calls.all }
        } else if self.calls.all > 0 {
            Untested::PreconditionTooCostly
        } else if self.slots.iter().any(|slot| has_had_its_chance(slot)) {
            Untested::NoObjects
        } else {
            Untested::NoTurn
        }
    }

    /// The conjuncts of the target's precondition that were tried and never held, each with its quote.
    fn blockers(&self) -> Vec<(usize, String)> {
        let nearest = |conjunct_id: &usize| {
            let searches = self.slots.iter().flat_map(|slot| &slot.idle);
            searches.filter_map(|search| search.feedback().distances.get(conjunct_id)).min()
        };
        let conjunct_ids = self.project.precondition_conjuncts(self.target.method).into_iter();
        let never_held: BTreeSet<_> = conjunct_ids
            .filter(|conjunct_id| nearest(conjunct_id).is_some_and(|&distance| distance > 0))
            .collect();
        let quoted =
            |conjunct_id| Some((conjunct_id, self.project.conjunct(conjunct_id)?.quoted()));
        let mut blockers: Vec<_> = never_held.into_iter().filter_map(quoted).collect();
        blockers.dedup_by(|(_, a), (_, b)| a == b);
        blockers
    }
}

fn has_had_its_chance(slot: &Slot<'_>) -> bool {
    let methods = slot.unit().table.called().count() as u64;
    slot.tally.is_seeded && slot.tally.runs >= FEWEST_RUNS_TO_BLAME * methods
}
