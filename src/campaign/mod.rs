//! A campaign: many units over many workers, until a limit is reached or nothing new comes.

mod branches;
mod checked;
mod command;
mod explaining;
mod external_checker;
mod history;
mod lane;
mod merge;
mod notes;
mod recall;
mod relations;
mod remote;
mod replay;
mod rerun;
mod results;
mod schedule;
mod silences;
mod solving;
mod start;
mod supervise;
mod symptom;
mod timeline;
mod triage;
mod unsettled;

pub use checked::unchecked_parts;
pub use command::Subject;
pub use external_checker::OpenJmlChecker;
pub use merge::add_nodes;
pub use relations::Relation;
pub use remote::{Address, Servers, run_remote};
pub use replay::Witness;
pub use rerun::{Rerun, Rerunner};
pub use results::{Progress, Results, Status, TargetResult};
pub use timeline::Sample;
pub use unsettled::not_replayable;

use crate::finding::Finding;
use crate::interrupt;
use crate::java::Location;
use crate::jvm::Port;
use crate::project::Project;
use crate::search::Search;
use crate::store::{Earlier, Record, Saved, Stats, Store};
use crate::sync::lock;
use crate::worker::{Calls, ExternalChecker, SiteCounts, Workers};
use anyhow::Result;
use lane::Lane;
use recall::Recall;
use schedule::{Pool, Until};
use solving::Solving;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc;
use std::time::Duration;
use supervise::Supervisor;
use timeline::Timeline;
use triage::Triage;

/// The watchdog's patience while searching. A real verdict waits for the whole timeout.
pub const STALL: Duration = Duration::from_secs(2);

pub struct Settings {
    pub time: Option<Duration>,
    pub runs: Option<u64>,
    pub seed: u64,
    /// None for the usual node.
    pub named_node: Option<String>,
    pub workers: usize,
    /// One for each worker, or none if they are to take free ones.
    pub ports: Vec<Port>,
    pub fail_fast: bool,
    /// Whether Z3 is asked, if it is installed.
    pub uses_solver: bool,
    pub timeout: Duration,
    /// Encoded inputs to start from, for whichever unit they fit.
    pub seeds: Vec<Vec<u8>>,
    /// Those of other nodes, each for its own unit.
    pub gathered: Vec<Saved>,
    /// The open findings of other nodes.
    pub gathered_findings: Vec<Earlier>,
    /// True to make no new input, and to keep only those that are needed.
    pub only_replays: bool,
}

impl Settings {
    /// With no limit and no inputs, on all cores.
    pub fn new(timeout: Duration) -> Self {
        Self {
            time: None,
            runs: None,
            seed: 0,
            named_node: None,
            workers: std::thread::available_parallelism().map_or(1, usize::from),
            ports: Vec::new(),
            fail_fast: false,
            uses_solver: false,
            timeout,
            seeds: Vec::new(),
            gathered: Vec::new(),
            gathered_findings: Vec::new(),
            only_replays: false,
        }
    }
}

/// Follows a campaign while it runs.
pub trait Observer {
    fn progress(&mut self, progress: &Progress, findings: usize);
    /// These were found in one batch.
    fn found(&mut self, findings: &[Finding]);
    /// An input is being run without checks, which can take the whole timeout.
    fn judging(&mut self, location: &Location);
    /// The input of an earlier finding no longer fails.
    fn fixed(&mut self, finding: &Record);
    /// Something has happened to a server.
    fn warn(&mut self, text: &str);
}

enum Event {
    Found(Vec<Finding>),
    Judging(Location),
    Fixed(Box<Record>),
    Warning(String),
    LaneEnded,
}

struct Campaign<'a> {
    project: &'a Project,
    settings: &'a Settings,
    store: &'a Store,
    triage: Triage<'a>,
    recall: Recall<'a>,
    solving: Solving,
    pool: Mutex<Pool<'a>>,
    progress: Mutex<Progress>,
    timeline: Mutex<Timeline>,
    site_counts: Mutex<Vec<SiteCounts>>,
    runs_left: AtomicU64,
    has_failed: AtomicBool,
}

pub fn run(
    project: &Project,
    external_checker: Option<&dyn ExternalChecker>,
    settings: &Settings,
    store: &Store,
    observer: &mut impl Observer,
) -> Result<Results> {
    let slots = start::first_slots(&project.targets, settings, store)?;
    let until = match (settings.time, settings.runs) {
        _ if settings.only_replays => Until::Replayed,
        (None, None) => Until::Dry,
        _ => Until::Limit,
    };
    let workers = Workers { executable: &project.executable, external_checker };
    let (events, received) = mpsc::channel();
    let calls = vec![Calls::default(); project.targets.callables.len()];
    let earlier = store.open_findings().into_iter().chain(settings.gathered_findings.clone());
    let campaign = Campaign {
        project,
        settings,
        store,
        triage: Triage {
            project,
            workers,
            timeout: settings.timeout,
            shrinks: true,
            store: Some(store),
            events: events.clone(),
            ledger: Mutex::default(),
        },
        recall: Recall::new(Some(store), earlier),
        solving: Solving::new(settings),
        pool: Mutex::new(Pool::new(slots, settings.workers, until)),
        progress: Mutex::new(Progress { calls, ..Progress::default() }),
        timeline: Mutex::default(),
        site_counts: Mutex::new(vec![SiteCounts::default(); project.executable.sites]),
        runs_left: AtomicU64::new(settings.runs.unwrap_or(u64::MAX)),
        has_failed: AtomicBool::new(false),
    };
    let supervisor = Supervisor {
        store,
        events: &events,
        received: &received,
        has_failed: &campaign.has_failed,
    };
    supervisor.run(
        settings.workers,
        |index| Lane::run(&campaign, index),
        || (lock(&campaign.progress).clone(), campaign.triage.finding_count()),
        observer,
    )?;
    campaign.results()
}

impl Campaign<'_> {
    fn sample(&self) {
        let findings = self.triage.finding_count();
        lock(&self.timeline).record(&lock(&self.progress), findings);
    }

    fn write_stats(&self, search: &Search<'_>, runs: u64, is_final: bool) -> Result<()> {
        let stats = Stats {
            runs,
            entries_seen: search.feedback().seen.len(),
            entries: 2 * self.project.executable.counters_in_use(),
            timeout: self.settings.timeout,
            is_final,
        };
        self.store.write_stats(search.unit, &stats)
    }

    fn results(self) -> Result<Results> {
        let mut slots = std::mem::take(&mut lock(&self.pool).slots);
        slots.sort_by_key(|slot| &slot.unit().name);
        let mut corpora = Vec::new();
        for slot in &mut slots {
            slot.idle.iter_mut().for_each(Search::catch_up);
            let search = &slot.idle[0];
            if self.settings.only_replays && !interrupt::requested() {
                self.store.keep_only(search.unit, search.kept_inputs())?;
            }
            self.write_stats(search, slot.tally.runs, true)?;
            corpora.push((&search.unit.table, search.kept_inputs().cloned().collect()));
        }
        let kept_inputs = slots.iter().map(|slot| slot.idle[0].kept_inputs().count()).sum();
        let coverage = branches::count(self.triage.workers, corpora)?;

        let progress = lock(&self.progress).clone();
        let (targets, mut notes) =
            results::assess_targets(self.project, &slots, &progress, &self.solving);
        let unreached = results::unreached_contracts(self.project, &slots);
        let site_counts = std::mem::take(&mut *lock(&self.site_counts));
        notes.extend(silences::notes(self.project, &targets, &unreached, &site_counts));
        let relations = relations::assess(self.project, &site_counts, &mut notes);
        let ledger = lock(&self.triage.ledger);
        let was_cut_short =
            interrupt::requested() || (self.settings.fail_fast && !ledger.findings.is_empty());
        let recalled = self.recall.close(&ledger.findings, !was_cut_short)?;
        notes.extend(self.project.notes.iter().cloned().chain(ledger.notes()));
        notes.extend(recalled.unsettled.notes.into_iter().chain(self.store.notes()));
        notes.extend(self.project.executable.notes());
        notes.sort();
        notes.dedup();
        let mut findings = ledger.findings.clone();
        findings.sort_by(|a, b| (&a.location, &a.id).cmp(&(&b.location, &b.id)));
        Ok(Results {
            seed: self.settings.seed,
            progress,
            timeline: std::mem::take(&mut lock(&self.timeline)),
            coverage,
            kept_inputs,
            site_counts,
            relations,
            targets,
            findings,
            fixed: recalled.fixed,
            unsettled: recalled.unsettled.records,
            nodes: vec![self.store.node().to_owned()],
            notes,
            ..Results::default()
        })
    }
}
