//! Runs a campaign's lanes, each on a thread, and tells the screen and the store how they get on.

use super::{Event, Observer, Progress};
use crate::store::Store;
use anyhow::Result;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

const REFRESH: Duration = Duration::from_millis(100);
const HEARTBEAT: Duration = Duration::from_secs(1);

pub struct Supervisor<'a> {
    pub store: &'a Store,
    pub events: &'a Sender<Event>,
    pub received: &'a Receiver<Event>,
    /// Set to make the lanes end.
    pub has_failed: &'a AtomicBool,
}

/// Reports that a lane has ended, however it did.
struct Farewell<'a>(&'a Sender<Event>, &'a AtomicBool);

impl Drop for Farewell<'_> {
    fn drop(&mut self) {
        self.1.fetch_or(thread::panicking(), Ordering::Relaxed);
        let _ = self.0.send(Event::LaneEnded);
    }
}

impl Supervisor<'_> {
    /// `state` gives the progress and the number of findings.
    pub fn run(
        &self,
        lanes: usize,
        lane: impl Fn(usize) -> Result<()> + Sync,
        state: impl Fn() -> (Progress, usize),
        observer: &mut impl Observer,
    ) -> Result<()> {
        let Self { events, has_failed, .. } = *self;
        let fail = |_: &anyhow::Error| has_failed.store(true, Ordering::Relaxed);
        let lane = &|index| {
            let _farewell = Farewell(events, has_failed);
            lane(index).inspect_err(fail)
        };
        thread::scope(|scope| {
            let threads: Vec<_> =
                (0..lanes).map(|index| scope.spawn(move || lane(index))).collect();
            let (mut running, mut beaten_at, mut published) = (lanes, Instant::now(), Ok(()));
            while running > 0 {
                match self.received.recv_timeout(REFRESH) {
                    Ok(Event::Found(findings)) => observer.found(&findings),
                    Ok(Event::Judging(location)) => observer.judging(&location),
                    Ok(Event::Fixed(finding)) => observer.fixed(&finding),
                    Ok(Event::Warning(text)) => observer.warn(&text),
                    Ok(Event::LaneEnded) => running -= 1,
                    Err(_) => {
                        let (progress, findings) = state();
                        observer.progress(&progress, findings);
                    }
                }
                if published.is_ok() && (running == 0 || beaten_at.elapsed() >= HEARTBEAT) {
                    beaten_at = Instant::now();
                    published = self.publish(&state().0).inspect_err(fail);
                }
            }
            let joined = threads.into_iter().try_for_each(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            joined.and(published)
        })
    }

    fn publish(&self, progress: &Progress) -> Result<()> {
        self.store.publish(|status| {
            (status.runs, status.valid_runs) = (progress.runs, progress.valid_runs);
            (status.seconds, status.features) =
                (progress.searched.as_secs_f64(), progress.features);
        })
    }
}
