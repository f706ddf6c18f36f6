//! The engine for Java: each lane has a worker JVM, and searches one unit after another in batches.
//!
//! - `start` gathers each unit's first inputs, and `schedule` shares the units out among the lanes.
//! - `lane` runs the batches, and where the search is stuck, `solving` asks Z3 about a precondition
//!   and `concolic` about the code.
//! - `triage` turns failures into findings and notes, and `aide` does that beside the search.
//! - `recall` and `checked` replay earlier findings, and `rerun` any given inputs.
//! - `mutation` and `sampling` each run a `short_search` outside a campaign, for `mutate` and `suggest`.
//! - `branches` and `assess` tell at the end what was covered, and what was never exercised.
//!
//! Only `lane` is on the path of a batch. It is a plain thread, since a batch blocks anyway.

mod aide;
mod assess;
mod branches;
mod checked;
mod concolic;
mod explaining;
mod external_checker;
mod lane;
mod mutation;
mod recall;
mod rerun;
pub mod sampling;
mod schedule;
mod short_search;
mod solving;
mod start;
mod triage;

pub use checked::unchecked_parts;
pub use external_checker::OpenJmlChecker;
pub use mutation::{Counts, MutationScore, Survivor, Trial};
pub use recall::not_replayable;
pub use rerun::Rerunner;
pub use triage::{Shrinking, Witness};

use super::{Engine, Lane};
use crate::campaign::meter::{Meter, QuietLimit};
use crate::campaign::run::Campaign;
use crate::campaign::{Observer, Results, Settings};
use crate::interrupt;
use crate::progress;
use crate::project::Project;
use crate::search::Search;
use crate::store::{RunningNode, Stats};
use crate::sync::lock;
use crate::worker::{Calls, ConjunctCounts, Worker, Workers};
use aide::{Aide, Role};
use anyhow::Result;
use concolic::Concolic;
use lane::JvmLane;
use schedule::Schedule;
use solving::Solving;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;
use triage::Triage;

/// How long the watchdog lets one input run during the search. Before an input is called a hang, it
/// gets the whole of `--timeout` in a JVM of its own.
pub const STALL: Duration = Duration::from_secs(2);

struct JvmEngine<'a> {
    campaign: &'a Campaign<'a>,
    project: &'a Project,
    triage: Triage<'a, 'a>,
    solving: Solving,
    concolic: Concolic<'a>,
    schedule: Mutex<Schedule<'a>>,
    /// By the index of the callable.
    calls: Mutex<Vec<Calls>>,
    /// By the number of the conjunct. A lane adds its counts when it ends.
    conjunct_counts: Mutex<Vec<ConjunctCounts>>,
    /// How many lanes have not ended their search yet.
    searching_lanes: AtomicUsize,
    /// The worker that is to count the branches, if it has been started early.
    counter: Mutex<Option<Worker<'a>>>,
}

pub fn fuzz_project(
    project: &Project,
    workers: Workers<'_>,
    settings: &Settings,
    node: &RunningNode,
    observer: &mut impl Observer,
) -> Result<Results> {
    let campaign = &Campaign::new(settings, node);
    let reading = progress::step("Reading the saved inputs");
    let slots = start::first_slots(project, settings, campaign.inputs())?;
    drop(reading);
    let shrinking = Shrinking::for_search(settings.time.filter(|_| settings.runs.is_none()));
    let engine = JvmEngine {
        campaign,
        project,
        triage: Triage::new(project, workers, settings.timeout, shrinking, &campaign.ledger),
        solving: Solving::new(settings),
        concolic: Concolic::new(workers, settings),
        schedule: Schedule::new(slots, settings).into(),
        calls: vec![Calls::default(); project.targets.callables.len()].into(),
        conjunct_counts: vec![ConjunctCounts::default(); project.executable.counted_conjuncts]
            .into(),
        searching_lanes: settings.workers.into(),
        counter: Mutex::default(),
    };
    campaign.run(&engine, observer)
}

impl Engine for JvmEngine<'_> {
    fn lanes(&self) -> usize {
        self.campaign.settings.workers + usize::from(aide::is_wanted(self.campaign.settings))
    }

    /// The schedule gives up each unit by itself, and goes by effort so that a seed repeats a run.
    fn quiet_limit(&self) -> Option<QuietLimit> {
        None
    }

    fn open_lane<'l>(&'l self, number: usize, meter: &'l Meter<'l>) -> Result<impl Lane> {
        if number < self.campaign.settings.workers {
            JvmLane::new(self, number, meter).map(Role::Searcher)
        } else {
            Aide::new(self, meter).map(Role::Aide)
        }
    }

    fn conclude(&self) -> Result<Results> {
        let mut slots = std::mem::take(&mut lock(&self.schedule).slots);
        slots.sort_by_key(|slot| &slot.unit().name);
        let mut corpora = Vec::new();
        for slot in &mut slots {
            slot.idle.iter_mut().for_each(Search::catch_up);
            let search = &slot.idle[0];
            if self.campaign.settings.only_replays && !interrupt::requested() {
                self.campaign.inputs().keep_only(search.unit, search.kept_inputs())?;
            }
            self.write_stats(search, slot.tally.runs, true)?;
            corpora.push((&search.unit.table, search.kept_inputs().cloned().collect()));
        }
        let mut results = Results {
            kept_inputs: slots.iter().map(|slot| slot.idle[0].kept_inputs().count()).sum(),
            coverage: branches::count(self.triage.workers, lock(&self.counter).take(), corpora)?,
            conjunct_counts: std::mem::take(&mut *lock(&self.conjunct_counts)),
            notes: [
                self.project.notes.clone(),
                self.triage.notes(),
                self.project.executable.notes(),
            ]
            .concat(),
            versions: self.project.versions.clone(),
            ..Results::default()
        };
        let (program, targets) = (&self.project.program, &self.project.targets);
        results.branches_of_targets = targets.own_branches(program, &results.coverage);
        results.is_narrowed = targets.is_narrowed || !targets.of_other_shards.is_empty();
        assess::complete(&mut results, self.project, &slots, &lock(&self.calls), &self.solving);
        if !self.campaign.settings.only_replays {
            let searches: Vec<_> = slots.iter().map(|slot| &slot.idle[0]).collect();
            self.concolic.complete(&mut results, &searches);
        }
        Ok(results)
    }
}

impl JvmEngine<'_> {
    fn write_stats(&self, search: &Search<'_>, runs: u64, is_final: bool) -> Result<()> {
        let stats = Stats {
            runs,
            entries_seen: search.feedback().seen.len(),
            // Each counter has one entry for runs that return, and one for those that throw or fail.
            entries: 2 * self.project.executable.counters_in_use(),
            timeout: self.campaign.settings.timeout,
            is_final,
        };
        self.campaign.inputs().write_stats(search.unit, &stats)
    }
}
