//! A worker: a JVM that runs batches of inputs, with a watchdog, restarted when it is lost.

mod batch;
mod image;
mod memory;
mod protocol;

pub use batch::Batch;
pub use image::{CallableSetup, Gate, Image, Variant};
pub use memory::Feedback;
pub use protocol::{BatchResult, Budget, Failure, FailureKind, Mode, Outcome};

use crate::interrupt;
use crate::jvm::{Jvm, Request};
use anyhow::{Context, Result};
use memory::SharedMemory;
use protocol::Question;
use std::time::{Duration, Instant};

/// The agent logs this when it fails itself, and not through the program.
const AGENT_FAULT: &str = "jmlfuzz agent fault";

/// After this long on one input the agent is asked to give it up, which saves a restart.
const ABANDON_AFTER: Duration = Duration::from_secs(1);

/// Another checker, whose word on validity counts instead of the embedded one's.
pub trait Referee: Sync {
    /// For one call of an encoded input. None if it cannot tell.
    fn admits_call(&self, input: &[u8], call: usize) -> Result<Option<bool>>;
    /// For what a driver gives to `runrac`.
    fn admits_arguments(&self, main_class: &str, arguments: &[String]) -> Result<bool>;
}

/// Starts workers.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    pub image: &'a Image,
    pub referee: Option<&'a dyn Referee>,
}

impl<'a> Workers<'a> {
    pub fn start(self, variant: Variant, patience: Duration) -> Result<Worker<'a>> {
        let mut worker = Worker {
            workers: self,
            variant,
            patience,
            memory: SharedMemory::create(self.image)?,
            jvm: None,
        };
        worker.jvm = Some(worker.start_jvm()?);
        Ok(worker)
    }
}

pub struct Worker<'a> {
    workers: Workers<'a>,
    variant: Variant,
    /// How long one input may take before the JVM is killed.
    patience: Duration,
    memory: SharedMemory,
    jvm: Option<Jvm>,
}

impl Worker<'_> {
    fn start_jvm(&self) -> Result<Jvm> {
        self.workers.image.start(self.variant, &self.memory, self.workers.referee.is_some())
    }

    /// Replaces what the worker takes for already seen.
    pub fn load(&mut self, feedback: &Feedback) {
        self.memory.load(feedback);
    }

    /// Lets the next input that reaches a conjunct count as the nearest yet.
    pub fn forget_distance(&mut self, site: usize) {
        self.memory.set_distance(site, u64::MAX);
    }

    /// How many invalid and valid calls of a callable were tried since the last time of asking.
    pub fn take_calls(&mut self, callable: usize) -> (u64, u64) {
        self.memory.take_calls(callable)
    }

    /// Runs a batch, or as much of it as fits the budget and ends before `stop_at`.
    pub fn run(
        &mut self,
        batch: &Batch,
        mode: Mode,
        budget: Budget,
        stop_at: Option<Instant>,
    ) -> Result<BatchResult> {
        let mut jvm = match self.jvm.take() {
            Some(jvm) => jvm,
            None => self.start_jvm()?,
        };
        self.memory.write_batch(batch);
        let mut watchdog = Watchdog {
            memory: &self.memory,
            patience: self.patience,
            stop_at,
            watched: None,
            gave_up: false,
        };
        let mut request = protocol::run_request(mode, batch.len(), budget);
        while let Some(mut reply) = jvm.exchange(&mut request, || watchdog.keeps_waiting())? {
            let Some(question) = protocol::read_question(&reply)? else {
                self.jvm = Some(jvm);
                return protocol::read_result(&mut reply, batch.len());
            };
            request = Request::new();
            request.flag(self.answer(&question, batch)?);
            watchdog.excuse_delay();
        }
        if jvm.log_contains(AGENT_FAULT) {
            return Err(jvm.fault());
        }
        let kind = if watchdog.gave_up { FailureKind::Stalled } else { FailureKind::Died };
        let culprit = self.memory.running().filter(|&index| index < batch.len()).unwrap_or(0);
        Ok(BatchResult::lost(kind, culprit, self.memory.calls_started()))
    }

    fn answer(&self, question: &Question, batch: &Batch) -> Result<bool> {
        let referee =
            self.workers.referee.context("the agent asked for a checker that there is not")?;
        match question {
            Question::Arguments { main_class, arguments } => {
                referee.admits_arguments(main_class, arguments)
            }
            Question::Call { call, embedded_admits } => {
                let running = self.memory.running().filter(|&index| index < batch.len());
                let input = batch.encoded(running.context("the agent asked about no input")?);
                Ok(referee.admits_call(input, *call)?.unwrap_or(*embedded_admits))
            }
        }
    }

    /// The covered branches and all branches. None if the JVM was lost, and its counts with it.
    pub fn count_branches(&mut self) -> Result<Option<(usize, usize)>> {
        let Some(jvm) = &mut self.jvm else { return Ok(None) };
        let mut reply = jvm.ask(Request::new().integer(protocol::COUNT_BRANCHES))?;
        Ok(Some((reply.count()?, reply.count()?)))
    }
}

struct Watchdog<'a> {
    memory: &'a SharedMemory,
    patience: Duration,
    stop_at: Option<Instant>,
    /// The input last seen running, and since when.
    watched: Option<(Option<usize>, Instant)>,
    gave_up: bool,
}

impl Watchdog<'_> {
    /// The time that a referee took is not the input's.
    fn excuse_delay(&mut self) {
        self.watched = None;
        self.keeps_waiting();
    }
    fn keeps_waiting(&mut self) -> bool {
        let (now, running) = (Instant::now(), self.memory.running());
        let since =
            self.watched.filter(|&(index, _)| index == running).map_or(now, |(_, since)| since);
        self.watched = Some((running, since));
        let interrupted = interrupt::requested();
        if interrupted || self.stop_at.is_some_and(|stop_at| now >= stop_at) {
            self.memory.request_stop();
        }
        let waited = now - since;
        if let Some(index) = running.filter(|_| waited >= ABANDON_AFTER) {
            self.memory.request_abandon(index);
        }
        self.gave_up = waited >= self.patience || (interrupted && waited >= ABANDON_AFTER);
        !self.gave_up
    }
}
