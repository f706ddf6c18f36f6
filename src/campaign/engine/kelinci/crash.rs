//! Confirms and shrinks a crash on a server.
//!
//! A server tells nothing about a crash but its coverage map. So two inputs crash in the same way if
//! both hit the map entries that made the crash new.

use crate::input::{CallTable, Input, Oracle, shrink};
use crate::interrupt;
use crate::kelinci::{Run, Status};
use anyhow::Result;
use std::time::{Duration, Instant};

const LONGEST_SHRINKING: Duration = Duration::from_secs(10);

pub struct Crash {
    pub input: Input,
    /// The map entries that a smaller input must hit too, or it has slid to another crash.
    pub entries: Vec<u16>,
    /// For the input of an earlier finding, the entries are all that it hit. Those that a second
    /// run misses are then dropped: Kelinci's own probes differ a little from run to run.
    pub is_recalled: bool,
}

pub enum Confirmation {
    Shrunk(Input),
    NotRepeated,
    ServerLost,
}

impl Crash {
    /// `run` gives None once the server is gone.
    pub fn confirm(
        &self,
        table: &CallTable,
        mut run: impl FnMut(&Input) -> Option<Run>,
    ) -> Confirmation {
        let Some(again) = run(&self.input) else { return Confirmation::ServerLost };
        let mut entries = self.entries.clone();
        entries.retain(|&entry| !self.is_recalled || again.has_hit(entry));
        let mut oracle = StillCrashes { run, entries, started: Instant::now(), is_lost: false };
        if !oracle.is_same_crash(&again) {
            return Confirmation::NotRepeated;
        }
        shrink(table, self.input.clone(), &mut oracle)
            .map_or(Confirmation::ServerLost, Confirmation::Shrunk)
    }
}

struct StillCrashes<R> {
    run: R,
    entries: Vec<u16>,
    started: Instant,
    is_lost: bool,
}

impl<R> StillCrashes<R> {
    fn is_same_crash(&self, run: &Run) -> bool {
        run.status == Status::Crash && self.entries.iter().all(|&entry| run.has_hit(entry))
    }
}

impl<R: FnMut(&Input) -> Option<Run>> Oracle for StillCrashes<R> {
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        for candidate in candidates {
            match (self.run)(candidate) {
                Some(run) if self.is_same_crash(&run) => return Ok(Some(candidate.clone())),
                Some(_) => {}
                None => self.is_lost = true,
            }
            if !self.has_patience() {
                break;
            }
        }
        Ok(None)
    }

    fn has_patience(&self) -> bool {
        self.started.elapsed() < LONGEST_SHRINKING && !self.is_lost && !interrupt::requested()
    }
}
