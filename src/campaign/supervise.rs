//! Runs each lane on a thread, and meanwhile keeps the screen and the node's status file up to date.
//!
//! An error or a panic in one lane stops all the others, and then reaches the caller.

use super::Observer;
use super::events::Event;
use super::run::Campaign;
use anyhow::Result;
use std::thread;
use std::time::{Duration, Instant};

const REFRESH: Duration = Duration::from_millis(100);
const HEARTBEAT: Duration = Duration::from_secs(1);

pub fn supervise(
    campaign: &Campaign<'_>,
    lanes: usize,
    run_lane: impl Fn(usize) -> Result<()> + Sync,
    observer: &mut impl Observer,
) -> Result<()> {
    let run_lane = &|number| {
        let _farewell = Farewell(campaign);
        run_lane(number).inspect_err(|_| campaign.fail())
    };
    thread::scope(|scope| {
        let threads: Vec<_> =
            (0..lanes).map(|number| scope.spawn(move || run_lane(number))).collect();
        let (mut running, mut beaten_at, mut published) = (lanes, Instant::now(), Ok(()));
        while running > 0 {
            match campaign.ledger.events.next_within(REFRESH) {
                Some(Event::Found(findings)) => observer.found(&findings),
                Some(Event::Fixed(finding)) => observer.fixed(&finding),
                Some(Event::Warning(text)) => observer.warn(&text),
                Some(Event::LaneEnded) => running -= 1,
                None => observer.progress(&campaign.progress(), campaign.ledger.finding_count()),
            }
            if published.is_ok() && (running == 0 || beaten_at.elapsed() >= HEARTBEAT) {
                beaten_at = Instant::now();
                published = publish(campaign).inspect_err(|_| campaign.fail());
            }
        }
        let joined = threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        joined.and(published)
    })
}

fn publish(campaign: &Campaign<'_>) -> Result<()> {
    let progress = campaign.progress();
    campaign.node.publish(|status| {
        (status.runs, status.valid_runs) = (progress.runs, progress.valid_runs);
        (status.seconds, status.features) = (progress.searched.as_secs_f64(), progress.features);
    })
}

/// Reports the end of a lane when it is dropped, which a panic does too.
struct Farewell<'c>(&'c Campaign<'c>);

impl Drop for Farewell<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.fail();
        }
        self.0.ledger.events.send(Event::LaneEnded);
    }
}
