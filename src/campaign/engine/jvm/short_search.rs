//! A search of one unit that saves nothing and triages nothing. Its caller looks at each batch.

use crate::input::Input;
use crate::interrupt;
use crate::project::Unit;
use crate::search::{Search, Yield};
use crate::worker::{Batch, Worker};
use anyhow::Result;
use std::time::{Duration, Instant};

/// The first inputs load the classes, and so have a time of their own.
const MOST_TIME_TO_START: Duration = Duration::from_secs(1);

pub struct ShortSearch<'a> {
    search: Search<'a>,
    /// The latest batch.
    pub batch: Batch,
    time_left: Duration,
    time_to_start: Duration,
}

impl<'a> ShortSearch<'a> {
    /// The worker must run nothing else until the search is over.
    pub fn start(
        worker: &mut Worker<'_>,
        (unit, first_inputs): (&'a Unit, Vec<Input>),
        seed: u64,
        time: Duration,
    ) -> Result<Self> {
        let openers = (0..unit.table.subjects).map(|each| unit.table.simplest_input(each));
        let search = Search::new(unit, seed, first_inputs, false).with_openers(openers.collect());
        worker.wake()?;
        worker.load(search.feedback());
        Ok(Self {
            search,
            batch: Batch::default(),
            time_left: time,
            time_to_start: MOST_TIME_TO_START,
        })
    }

    /// Runs one batch. None once the time is used up.
    pub fn step(&mut self, worker: &mut Worker<'_>) -> Result<Option<Yield>> {
        if self.time_left.is_zero() || interrupt::requested() {
            return Ok(None);
        }
        let (started, size) = (Instant::now(), self.search.batch_size());
        let is_starting = self.search.has_waiting_inputs() && !self.time_to_start.is_zero();
        let time = if is_starting { &mut self.time_to_start } else { &mut self.time_left };
        let gain = self.search.step(worker, &mut self.batch, size, started.checked_add(*time))?;
        self.search.correct_effort(started.elapsed());
        *time = time.saturating_sub(started.elapsed());
        for (index, callable) in self.search.unit.table.called().enumerate() {
            if worker.take_calls(callable.index).valid > 0 {
                self.search.mark_called(index);
            }
        }
        Ok(Some(gain))
    }
}
