//! A worker: a JVM that runs batches of inputs, with a watchdog, restarted when it is lost.

mod batch;
mod counts;
mod coverage;
mod dependencies;
mod executable;
mod memory;
mod protocol;
mod secrets;
mod tear_down;
mod tuning;
mod unguided;

pub use batch::Batch;
pub use counts::{Calls, SiteCounts};
pub use coverage::{ClassCoverage, Counter, Counters, LineCoverage};
pub use dependencies::{Constants, Dependencies};
pub use executable::{CallableSetup, Executable, ModulePath, Runrac, Variant};
pub use memory::Feedback;
pub use protocol::{BatchResult, Budget, Failure, FailureKind, Mode, Outcome};
#[cfg(any(test, fuzzing))]
pub use protocol::{Bounds, read_question, read_result};

use crate::interrupt;
use crate::jvm::{Jvm, Killed, MOST_STARTS, Port, Request, despite_kills};
use anyhow::{Context, Result};
use memory::SharedMemory;
use std::time::{Duration, Instant};
use unguided::Unguided;

const TAKE_LOADED_CLASSES: u32 = 8;

/// The agent logs this when it fails itself, and not through the program.
const AGENT_FAULT: &str = "jmlfuzz agent fault";

/// After this long on one input the agent is asked to give it up, which saves a restart.
const ABANDON_AFTER: Duration = Duration::from_secs(1);

/// Before an input's first call, its classes may be building their tables.
const TIME_TO_INITIALISE: Duration = Duration::from_secs(10);

/// Another checker, whose word on validity counts instead of the embedded one's.
pub trait ExternalChecker: Sync {
    /// For the first of some encoded inputs, at least one: how many of its calls are valid before
    /// one is not. None where it cannot tell.
    fn count_valid_calls(&self, inputs: &[&[u8]]) -> Result<Vec<Option<usize>>>;
    /// For what a driver gives to `runrac`.
    fn admits_arguments(&self, main_class: &str, arguments: &[String]) -> Result<bool>;
}

/// Starts workers.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    pub executable: &'a Executable,
    pub external_checker: Option<&'a dyn ExternalChecker>,
}

impl<'a> Workers<'a> {
    pub fn start(self, variant: Variant, patience: Duration) -> Result<Worker<'a>> {
        let mut worker = self.prepare(variant, patience, None)?;
        worker.wake().map(|()| worker)
    }

    /// Its JVM starts once it is needed. Without a port, each JVM gets a free one.
    pub fn prepare(
        self,
        variant: Variant,
        patience: Duration,
        port: Option<&'a Port>,
    ) -> Result<Worker<'a>> {
        let memory = SharedMemory::create(self.executable)?;
        Ok(Worker {
            workers: self,
            variant,
            patience,
            port,
            needed_sites: Vec::new(),
            memory,
            jvm: None,
            time_to_initialise: TIME_TO_INITIALISE,
            loadings_known: 0,
            unguided: Unguided::default(),
        })
    }
}

pub struct Worker<'a> {
    workers: Workers<'a>,
    variant: Variant,
    /// How long one input may take before the JVM is killed.
    patience: Duration,
    port: Option<&'a Port>,
    /// For [`Variant::Muted`]: the sites that are evaluated all the same.
    pub needed_sites: Vec<usize>,
    memory: SharedMemory,
    jvm: Option<Jvm>,
    /// Nothing, once that has been waited for in vain.
    time_to_initialise: Duration,
    /// What [`SharedMemory::loadings`] gave when the JVM last told of its classes.
    loadings_known: i32,
    unguided: Unguided,
}

impl Worker<'_> {
    fn start_jvm(&self) -> Result<Jvm> {
        let Workers { executable, external_checker } = self.workers;
        despite_kills(|| {
            executable.start(
                self.variant,
                &self.needed_sites,
                &self.memory,
                external_checker.is_some(),
                self.port,
            )
        })
    }

    /// Starts the JVM unless it is running.
    pub fn wake(&mut self) -> Result<()> {
        if self.jvm.is_none() {
            self.jvm = Some(self.start_jvm()?);
        }
        Ok(())
    }

    /// Replaces what the worker takes for already seen.
    pub fn load(&mut self, feedback: &Feedback) {
        self.memory.load(feedback, self.workers.executable.counters_in_use());
    }

    pub fn dependencies(&self) -> &Dependencies {
        &self.workers.executable.dependencies
    }

    /// Lets the next input that reaches a conjunct count as the nearest yet.
    pub fn forget_distance(&mut self, site: usize) {
        self.memory.set_distance(site, u64::MAX);
    }

    /// What has become of the calls of a callable since the last time of asking.
    pub fn take_calls(&mut self, callable: usize) -> Calls {
        self.memory.take_calls(callable)
    }

    /// What this worker's searches have done with each conjunct so far.
    pub fn site_counts(&mut self) -> Vec<SiteCounts> {
        self.memory.site_counts()
    }

    /// Runs a batch, or as much of it as fits the budget and ends before `stop_at`.
    pub fn run(
        &mut self,
        batch: &Batch,
        mode: Mode,
        budget: Budget,
        stop_at: Option<Instant>,
    ) -> Result<BatchResult> {
        let can_repeat = matches!(mode, Mode::Judge | Mode::Afresh) && !self.variant.gathers();
        let mut result = self.run_with_second_try(batch, mode, budget, stop_at)?;
        for _ in 1..MOST_STARTS {
            if can_repeat && result.was_killed() {
                result = self.run_with_second_try(batch, mode, budget, stop_at)?;
            }
        }
        Ok(result)
    }

    fn run_once(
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
        let verdicts = self.verdicts(batch, stop_at)?;
        self.memory.write_batch(batch);
        let mut watchdog = Watchdog {
            memory: &self.memory,
            patience: self.patience,
            time_to_initialise: self.time_to_initialise,
            stop_at,
            watched: None,
            gave_up: false,
        };
        let mut request = protocol::run_request(mode, batch, budget, verdicts.as_deref());
        while let Some(mut reply) = jvm.exchange(&mut request, || watchdog.keeps_waiting())? {
            let Some((main_class, arguments)) = protocol::read_question(&reply)? else {
                let executable = self.workers.executable;
                let entries = 2 * executable.counters_in_use();
                let bounds = protocol::Bounds { entries, sites: executable.sites };
                let mut result = protocol::read_result(&mut reply, batch, bounds)?;
                for failure in result.outcomes.iter_mut().flat_map(|each| &mut each.failures) {
                    secrets::conceal(failure, &executable.jvm_args);
                }
                self.jvm = self.take_loaded_classes(jvm)?;
                if result.is_worn_out && !self.variant.gathers() {
                    self.tear_down();
                }
                return Ok(result);
            };
            let external_checker = self
                .workers
                .external_checker
                .context("the agent asked for a checker that there is not")?;
            request = Request::new();
            request.flag(external_checker.admits_arguments(&main_class, &arguments)?);
            watchdog.excuse_delay();
        }
        if jvm.log_contains(AGENT_FAULT) && !self.memory.is_blocked() {
            return Err(jvm.fault());
        }
        // Whatever a program does once it has been refused a side effect is not held against it.
        let kind = if self.memory.is_blocked() {
            FailureKind::Blocked
        } else if watchdog.gave_up {
            FailureKind::Stalled
        } else if jvm.was_killed() {
            FailureKind::Killed
        } else {
            FailureKind::Died
        };
        if kind == FailureKind::Stalled && self.memory.calls_started() == 0 {
            self.time_to_initialise = Duration::ZERO;
        }
        let culprit = self.memory.running().filter(|&index| index < batch.len()).unwrap_or(0);
        Ok(BatchResult::lost(kind, batch, culprit, self.memory.calls_started()))
    }

    /// Gives the JVM back, unless a thread of the program has ended it meanwhile.
    fn take_loaded_classes(&mut self, mut jvm: Jvm) -> Result<Option<Jvm>> {
        let loadings = self.memory.loadings();
        if self.variant.instruments_dependencies() && self.loadings_known != loadings {
            self.loadings_known = loadings;
            let asked = jvm.exchange(Request::new().integer(TAKE_LOADED_CLASSES), || true)?;
            let Some(mut reply) = asked else { return Ok(None) };
            self.dependencies().record(&reply.text()?)?;
        }
        Ok(Some(jvm))
    }

    /// The external checker's verdicts on as many inputs as there is time for. A driver asks for its own.
    fn verdicts(
        &self,
        batch: &Batch,
        stop_at: Option<Instant>,
    ) -> Result<Option<Vec<Option<usize>>>> {
        let judges_calls = self.variant.is_checked() && self.workers.executable.runrac.is_none();
        let Some(external_checker) = self.workers.external_checker.filter(|_| judges_calls) else {
            return Ok(None);
        };
        let inputs: Vec<_> = (0..batch.len()).map(|index| batch.encoded(index)).collect();
        let mut verdicts = Vec::new();
        while verdicts.len() < inputs.len() && (verdicts.is_empty() || !must_stop(stop_at)) {
            verdicts.extend(external_checker.count_valid_calls(&inputs[verdicts.len()..])?);
        }
        Ok(Some(verdicts))
    }

    /// JaCoCo's counters for each class. None if the JVM was lost, and its counts with it.
    pub fn count_branches(&mut self) -> Result<Option<Vec<ClassCoverage>>> {
        let Some(jvm) = &mut self.jvm else { return Ok(None) };
        match jvm.ask(Request::new().integer(protocol::COUNT_BRANCHES)) {
            Err(error) if error.is::<Killed>() => Ok(None),
            reply => reply?.list(ClassCoverage::read).map(Some),
        }
    }
}

fn must_stop(stop_at: Option<Instant>) -> bool {
    interrupt::requested() || stop_at.is_some_and(|stop_at| Instant::now() >= stop_at)
}

/// How far a batch has come. Any change starts the watchdog's clock again.
#[derive(Clone, Copy, PartialEq)]
struct Stage {
    running: Option<usize>,
    is_calling: bool,
    /// Adding probes to a large library takes seconds, and would do so again in the next JVM.
    loadings: i32,
    set_ups: i32,
}

struct Watchdog<'a> {
    memory: &'a SharedMemory,
    patience: Duration,
    time_to_initialise: Duration,
    stop_at: Option<Instant>,
    /// What was last seen, and since when.
    watched: Option<(Stage, Instant)>,
    gave_up: bool,
}

impl Watchdog<'_> {
    /// The time that a external checker took is not the input's.
    fn excuse_delay(&mut self) {
        self.watched = None;
        self.keeps_waiting();
    }
    fn keeps_waiting(&mut self) -> bool {
        let (now, running) = (Instant::now(), self.memory.running());
        let is_calling = self.memory.calls_started() > 0;
        let (loadings, set_ups) = (self.memory.loadings(), self.memory.set_ups());
        let stage = Stage { running, is_calling, loadings, set_ups };
        let since = self.watched.filter(|&(seen, _)| seen == stage).map_or(now, |(_, since)| since);
        self.watched = Some((stage, since));
        if must_stop(self.stop_at) {
            self.memory.request_stop();
        }
        let waited = now - since;
        if let Some(index) = running.filter(|_| waited >= ABANDON_AFTER) {
            self.memory.request_abandon(index);
        }
        let has_no_verdict = interrupt::requested() || self.memory.is_blocked();
        let patience =
            if is_calling { self.patience } else { self.patience.max(self.time_to_initialise) };
        self.gave_up = waited >= patience || (has_no_verdict && waited >= ABANDON_AFTER);
        !self.gave_up
    }
}
