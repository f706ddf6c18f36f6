//! A campaign: many units over many workers, until a limit is reached or nothing new comes.

mod branches;
mod history;
mod lane;
mod notes;
mod referee;
mod remote;
mod replay;
mod rerun;
mod results;
mod schedule;
mod symptom;
mod timeline;
mod triage;

pub use referee::OpenJmlReferee;
pub use remote::{Server, run_remote};
pub use replay::Witness;
pub use rerun::{Rerun, Rerunner};
pub use results::{Progress, Results, Status, TargetResult};
pub use timeline::Sample;

use crate::finding::Finding;
use crate::hash::stable_hash;
use crate::java::Location;
use crate::project::{Project, Unit};
use crate::search::Search;
use crate::store::{Stats, Store};
use crate::worker::{Referee, SiteCounts, Workers};
use anyhow::Result;
use lane::Lane;
use results::Calls;
use schedule::{Pool, Slot, Tally};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};
use timeline::Timeline;
use triage::Triage;

const REFRESH: Duration = Duration::from_millis(100);

/// The watchdog's patience while searching. A real verdict waits for the whole timeout.
pub const STALL: Duration = Duration::from_secs(2);

pub struct Settings {
    pub time: Option<Duration>,
    pub runs: Option<u64>,
    pub seed: u64,
    pub workers: usize,
    pub fail_fast: bool,
    pub timeout: Duration,
    /// Encoded inputs to start from, for whichever unit they fit.
    pub seeds: Vec<Vec<u8>>,
}

/// Follows a campaign while it runs.
pub trait Observer {
    fn progress(&mut self, progress: &Progress, findings: usize);
    /// These were found in one batch.
    fn found(&mut self, findings: &[Finding]);
    /// An input is being run without checks, which can take the whole timeout.
    fn judging(&mut self, location: &Location);
}

enum Event {
    Found(Vec<Finding>),
    Judging(Location),
    LaneEnded,
}

struct Campaign<'a> {
    project: &'a Project,
    settings: &'a Settings,
    store: &'a Store,
    triage: Triage<'a>,
    pool: Mutex<Pool<'a>>,
    progress: Mutex<Progress>,
    timeline: Mutex<Timeline>,
    site_counts: Mutex<Vec<SiteCounts>>,
    runs_left: AtomicU64,
    has_failed: AtomicBool,
}

/// A panic in one lane ends the campaign anyway, so what it left behind will do for the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(
    project: &Project,
    referee: Option<&dyn Referee>,
    settings: &Settings,
    store: &Store,
    observer: &mut impl Observer,
) -> Result<Results> {
    let slots = project
        .targets
        .units
        .iter()
        .map(|unit| first_slot(unit, settings, store))
        .collect::<Result<_>>()?;
    let workers = Workers { image: &project.image, referee };
    let (events, received) = mpsc::channel();
    let calls = vec![Calls::default(); project.targets.callables.len()];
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
        pool: Mutex::new(Pool::new(slots, settings.time.is_none() && settings.runs.is_none())),
        progress: Mutex::new(Progress { calls, ..Progress::default() }),
        timeline: Mutex::default(),
        site_counts: Mutex::new(vec![SiteCounts::default(); project.image.sites]),
        runs_left: AtomicU64::new(settings.runs.unwrap_or(u64::MAX)),
        has_failed: AtomicBool::new(false),
    };
    campaign.run_lanes(&events, &received, observer)?;
    campaign.results()
}

fn first_slot<'a>(unit: &'a Unit, settings: &Settings, store: &Store) -> Result<Slot<'a>> {
    let saved = store.saved_inputs(&unit.folder)?;
    let seeds = saved
        .iter()
        .chain(&settings.seeds)
        .filter_map(|bytes| unit.menu.decode_exactly(bytes))
        .collect();
    // Each unit has its own stream, which adding or leaving out other units does not change.
    let seed =
        settings.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(stable_hash(&unit.name));
    Ok(Slot { search: Search::new(unit, seed, seeds), tally: Tally::default() })
}

/// Reports that a lane has ended, however it did.
struct Farewell<'a>(&'a Sender<Event>);

impl Drop for Farewell<'_> {
    fn drop(&mut self) {
        let _ = self.0.send(Event::LaneEnded);
    }
}

impl<'a> Campaign<'a> {
    fn run_lanes(
        &self,
        events: &Sender<Event>,
        received: &Receiver<Event>,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let mut running = self.settings.workers;
        thread::scope(|scope| {
            let lane = || {
                let _farewell = Farewell(events);
                Lane::run(self).inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed))
            };
            let lanes: Vec<_> = (0..running).map(|_| scope.spawn(lane)).collect();
            while running > 0 {
                match received.recv_timeout(REFRESH) {
                    Ok(Event::Found(findings)) => observer.found(&findings),
                    Ok(Event::Judging(location)) => observer.judging(&location),
                    Ok(Event::LaneEnded) => running -= 1,
                    Err(_) => {
                        let progress = lock(&self.progress).clone();
                        observer.progress(&progress, self.triage.finding_count());
                    }
                }
            }
            lanes.into_iter().try_for_each(|lane| {
                lane.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn sample(&self) {
        let findings = self.triage.finding_count();
        lock(&self.timeline).record(&lock(&self.progress), findings);
    }

    fn write_stats(&self, slot: &mut Slot<'a>) -> Result<()> {
        slot.tally.stats_written_at = Some(Instant::now());
        let stats = Stats {
            name: &slot.search.unit.name,
            runs: slot.tally.runs,
            entries_seen: slot.search.feedback().seen.len(),
            entries: 2 * self.project.image.counters,
            timeout: self.settings.timeout,
        };
        self.store.write_stats(&slot.search.unit.folder, &stats)
    }

    fn results(self) -> Result<Results> {
        let mut slots = std::mem::take(&mut lock(&self.pool).idle);
        slots.sort_by_key(|slot| &slot.search.unit.name);
        slots.iter_mut().try_for_each(|slot| self.write_stats(slot))?;
        let corpora = slots
            .iter()
            .map(|slot| (&slot.search.unit.menu, slot.search.kept_inputs().cloned().collect()));
        let coverage = branches::count(self.triage.workers, corpora.collect())?;

        let progress = lock(&self.progress).clone();
        let (targets, mut notes) = results::assess_targets(self.project, &slots, &progress);
        notes.extend(results::unreached_contracts(self.project, &slots));
        let ledger = lock(&self.triage.ledger);
        notes.extend(self.project.notes.iter().cloned().chain(ledger.notes()));
        notes.sort();
        notes.dedup();
        let mut findings = ledger.findings.clone();
        findings.sort_by(|a, b| (&a.location, &a.id).cmp(&(&b.location, &b.id)));
        Ok(Results {
            seed: self.settings.seed,
            progress,
            timeline: std::mem::take(&mut lock(&self.timeline)),
            coverage,
            site_counts: std::mem::take(&mut lock(&self.site_counts)),
            targets,
            findings,
            notes,
        })
    }
}
