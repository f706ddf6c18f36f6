//! One worker: it runs a batch, and replaces its JVM when that is lost.

use super::Outcome;
use super::memory::SharedMemory;
use super::outcome::{self, Bounds};
use super::path::Path;
use super::request::{Job, WorkerCommand, must_stop};
use super::setup::Launch;
use super::tear_down::tear_down;
use super::unguided::SecondTries;
use super::watchdog::{Patience, Watchdog};
use super::{
    Batch, BatchResult, Budget, Calls, ClassCoverage, ConjunctCounts, Dependencies, Executable,
    FailureKind, Feedback, Mode, Variant, secrets,
};
use crate::input::{CallTable, Input};
use crate::jvm::{Jvm, Killed, MOST_STARTS, Names, Port, Reply, Request, despite_kills};
use crate::observe::Sample;
use anyhow::{Context, Result};
use std::time::{Duration, Instant};

/// A checker such as OpenJML, which decides what is valid in the place of our own checkers.
pub trait ExternalChecker: Sync {
    /// Judges as many of the encoded inputs as it has time for, and at least the first. For each it
    /// gives the number of calls before the first invalid one, or None if it cannot tell.
    fn count_valid_calls(&self, inputs: &[&[u8]]) -> Result<Vec<Option<usize>>>;
    /// Whether the arguments that a driver has passed to `runrac` are valid.
    fn admits_arguments(&self, main_class: &str, arguments: &[String]) -> Result<bool>;
}

/// Starts workers for one program.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    pub executable: &'a Executable,
    pub external_checker: Option<&'a dyn ExternalChecker>,
}

impl<'a> Workers<'a> {
    /// `patience` is how long one input may take before the JVM is killed.
    pub fn start(self, variant: Variant, patience: Duration) -> Result<Worker<'a>> {
        let mut worker = self.prepare(variant, patience, None)?;
        worker.wake().map(|()| worker)
    }

    /// Like [`Self::start`], but the JVM starts only when it is first needed. Without a port, each
    /// JVM gets a free one.
    pub fn prepare(
        self,
        variant: Variant,
        patience: Duration,
        port: Option<&'a Port>,
    ) -> Result<Worker<'a>> {
        Ok(Worker {
            workers: self,
            variant,
            patience: Patience::new(patience),
            port,
            needed_conjuncts: Vec::new(),
            mutant: None,
            memory: SharedMemory::create(self.executable)?,
            jvm: None,
            unguided_jvm: None,
            second_tries: SecondTries::default(),
            loadings_known: 0,
        })
    }
}

pub struct Worker<'a> {
    workers: Workers<'a>,
    variant: Variant,
    patience: Patience,
    port: Option<&'a Port>,
    /// For [`Variant::Muted`]: the conjuncts that are evaluated all the same.
    pub needed_conjuncts: Vec<usize>,
    /// The counter of the mutant that is switched on.
    pub mutant: Option<usize>,
    memory: SharedMemory,
    jvm: Option<Jvm>,
    /// For [`SecondTries`]. It shares the memory with the usual JVM, and the two take turns.
    unguided_jvm: Option<Jvm>,
    second_tries: SecondTries,
    /// The value of [`SharedMemory::loadings`] when the JVM last listed the classes it had loaded.
    loadings_known: i32,
}

impl Worker<'_> {
    /// Starts the JVM unless it is running.
    pub fn wake(&mut self) -> Result<()> {
        self.jvm = Some(self.take_jvm(self.variant)?);
        Ok(())
    }

    /// Replaces the coverage and distances that the worker counts as already reached.
    pub fn load(&mut self, feedback: &Feedback) {
        self.memory.load(feedback, self.workers.executable.counters_in_use());
    }

    pub fn dependencies(&self) -> &Dependencies {
        &self.workers.executable.dependencies
    }

    /// Lets the next input that reaches a conjunct count as the nearest yet.
    pub fn forget_distance(&mut self, conjunct: usize) {
        self.memory.set_distance(conjunct, u64::MAX);
    }

    /// Counts the calls of a callable since this was last asked.
    pub fn take_calls(&mut self, callable: usize) -> Calls {
        self.memory.take_calls(callable)
    }

    /// What this worker's searches have done with each conjunct so far.
    pub fn conjunct_counts(&mut self) -> Vec<ConjunctCounts> {
        self.memory.conjunct_counts()
    }

    /// JaCoCo's counters for each class. None if the JVM was lost, and its counts with it.
    pub fn count_branches(&mut self) -> Result<Option<Vec<ClassCoverage>>> {
        let Some(jvm) = &mut self.jvm else { return Ok(None) };
        match jvm.ask(&mut Request::of(&WorkerCommand::CountBranches)) {
            Err(error) if error.is::<Killed>() => Ok(None),
            reply => ClassCoverage::read_all(&mut reply?).map(Some),
        }
    }

    /// The calls that a tapped driver has made since this was last asked, as JSON. None if the JVM
    /// was lost.
    pub fn take_tapped_calls(&mut self) -> Result<Option<String>> {
        let Some(jvm) = &mut self.jvm else { return Ok(None) };
        jvm.ask(&mut Request::of(&WorkerCommand::TakeTappedCalls))?.text().map(Some)
    }

    /// The samples that a search has taken in its latest batch, of the callables that have readings.
    pub fn take_samples(&mut self, batch: &Batch) -> Result<Vec<Sample>> {
        let Some(jvm) = &mut self.jvm else { return Ok(Vec::new()) };
        let reply = jvm.exchange(&mut Request::of(&WorkerCommand::TakeSamples), || true)?;
        reply.map_or(Ok(Vec::new()), |mut reply| Sample::read_all(&mut reply, batch.len()))
    }

    /// Runs one input in a [`Variant::Recording`] JVM. None if the JVM was lost.
    pub fn record(&mut self, alone: &Batch, stop_at: Option<Instant>) -> Result<Option<Path>> {
        self.run(alone, Mode::Judge, Budget::FULL, stop_at)?;
        let Some(jvm) = &mut self.jvm else { return Ok(None) };
        let mut request = Request::of(&WorkerCommand::TakePath);
        let reply = jvm.exchange(&mut request, || true)?;
        if reply.is_none() {
            self.jvm = None;
        }
        reply.map(|mut reply| Path::read(&mut reply)).transpose()
    }

    /// Runs a batch, or as much of it as fits the budget and ends before `stop_at`.
    pub fn run(
        &mut self,
        batch: &Batch,
        mode: Mode,
        budget: Budget,
        stop_at: Option<Instant>,
    ) -> Result<BatchResult> {
        let job = Job { batch, mode, budget, stop_at, mutant: self.mutant };
        let can_repeat = matches!(mode, Mode::Judge | Mode::Afresh) && !self.variant.gathers();
        let mut result = self.run_with_second_try(job)?;
        for _ in 1..MOST_STARTS {
            if can_repeat && result.was_killed() {
                result = self.run_with_second_try(job)?;
            }
        }
        Ok(result)
    }

    /// Runs one input with the full budget.
    pub fn run_alone(&mut self, table: &CallTable, input: &Input, mode: Mode) -> Result<Outcome> {
        let result =
            self.run(&Batch::of(table, std::slice::from_ref(input)), mode, Budget::FULL, None)?;
        Ok(result.outcomes.into_iter().next().unwrap_or_default())
    }

    /// Like [`Self::run`], but the outcome of an input that lost its JVM also says which of its
    /// earlier calls were valid. Those calls are run once more to find that out.
    pub fn run_inputs(
        &mut self,
        table: &CallTable,
        batch: &Batch,
        mode: Mode,
        budget: Budget,
        stop_at: Option<Instant>,
    ) -> Result<BatchResult> {
        let mut result = self.run(batch, mode, budget, stop_at)?;
        if let (true, [outcome]) = (result.is_lost, &mut result.outcomes[..])
            && let Some(last) = outcome.made.first().filter(|last| last.call > 0)
        {
            let mut earlier = batch.input(table, outcome.index);
            earlier.calls.truncate(last.call);
            let again = self.run(&Batch::of(table, &[earlier]), Mode::Judge, budget, None)?;
            outcome.made.splice(..0, again.outcomes.into_iter().flat_map(|outcome| outcome.made));
        }
        Ok(result)
    }

    fn run_with_second_try(&mut self, job: Job<'_>) -> Result<BatchResult> {
        let unit = job.batch.unit;
        if self.second_tries.is_better_unguided(unit) {
            return self.run_once(Variant::Unguided, job);
        }
        let mut result = self.run_once(self.variant, job)?;
        if self.variant != Variant::Checked || self.memory.loadings() == 0 {
            return Ok(result);
        }
        let cut_off = result.position_of_abandoned(self.memory.abandoned());
        let may_try = self.second_tries.count_runs(unit, result.executed);
        let Some(position) = cut_off.filter(|_| may_try) else { return Ok(result) };

        let index = result.outcomes[position].index;
        let alone = Job { batch: &job.batch.only(index), stop_at: None, ..job };
        let mut again = self.run_once(Variant::Unguided, alone)?;
        let has_ended =
            !again.is_lost && again.position_of_abandoned(self.memory.abandoned()).is_none();
        self.second_tries.count_try(unit, has_ended);
        if self.second_tries.is_better_unguided(unit) {
            let caller = &self.workers.executable.callables[job.batch.first_callable()];
            self.dependencies().give_up_on(&caller.owner);
        }
        if has_ended {
            again.outcomes.iter_mut().for_each(|outcome| outcome.index = index);
            result.outcomes.splice(position..=position, again.outcomes);
        }
        Ok(result)
    }

    fn run_once(&mut self, variant: Variant, job: Job<'_>) -> Result<BatchResult> {
        let mut jvm = self.take_jvm(variant)?;
        let mut request = job.request(self.external_verdicts(job)?);
        self.memory.write_batch(job.batch);
        let mut watchdog = Watchdog::new(&self.memory, self.patience, job.stop_at);
        while let Some(mut reply) = jvm.exchange(&mut request, || watchdog.keeps_waiting())? {
            let Some((main_class, arguments)) = outcome::read_question(&reply)? else {
                let result = self.read_result(&mut reply, job.batch)?;
                self.keep_jvm(variant, jvm, result.is_worn_out)?;
                return Ok(result);
            };
            let checker = self.workers.external_checker;
            let checker = checker.context("the agent asked for a checker that there is not")?;
            request = Request::of(&checker.admits_arguments(&main_class, &arguments)?);
            watchdog.restart_clock();
        }
        let has_stalled = watchdog.gave_up;
        self.blame_running_input(&mut jvm, job.batch, has_stalled)
    }

    fn read_result(&self, reply: &mut Reply, batch: &Batch) -> Result<BatchResult> {
        let executable = self.workers.executable;
        let bounds = Bounds {
            entries: 2 * executable.counters_in_use(),
            conjuncts: executable.counted_conjuncts,
        };
        let mut result = outcome::read_result(reply, batch, bounds)?;
        for failure in result.outcomes.iter_mut().flat_map(|outcome| &mut outcome.failures) {
            secrets::conceal(failure, &executable.jvm_args);
        }
        Ok(result)
    }

    /// The result of a batch whose JVM has died, or is about to be killed.
    fn blame_running_input(
        &mut self,
        jvm: &mut Jvm,
        batch: &Batch,
        has_stalled: bool,
    ) -> Result<BatchResult> {
        // Whatever a program does once it has been refused a side effect is not held against it.
        let kind = if self.memory.is_blocked() {
            FailureKind::Blocked
        } else if jvm.log_contains(Names::AGENT_FAULT) {
            return Err(jvm.fault());
        } else if has_stalled {
            FailureKind::Stalled
        } else if jvm.was_killed() {
            FailureKind::Killed
        } else {
            FailureKind::Died
        };
        let calls_started = self.memory.calls_started();
        if kind == FailureKind::Stalled && calls_started == 0 {
            self.patience.stop_allowing_for_initialisers();
        }
        let culprit = self.memory.running().filter(|&index| index < batch.len()).unwrap_or(0);
        tracing::debug!(?kind, culprit, calls_started, "a worker has lost its JVM");
        Ok(BatchResult::lost(kind, batch, culprit, calls_started))
    }

    /// The external checker's verdicts on as many inputs as there is time for. A driver gets none,
    /// since it asks for its own through `runrac`.
    fn external_verdicts(&self, job: Job<'_>) -> Result<Option<Vec<Option<usize>>>> {
        let judges_calls = self.variant.is_checked() && self.workers.executable.runrac.is_none();
        let Some(checker) = self.workers.external_checker.filter(|_| judges_calls) else {
            return Ok(None);
        };
        let inputs: Vec<_> = (0..job.batch.len()).map(|index| job.batch.encoded(index)).collect();
        let mut verdicts = Vec::new();
        while verdicts.len() < inputs.len() && (verdicts.is_empty() || !must_stop(job.stop_at)) {
            verdicts.extend(checker.count_valid_calls(&inputs[verdicts.len()..])?);
        }
        Ok(Some(verdicts))
    }

    fn slot(&mut self, variant: Variant) -> &mut Option<Jvm> {
        if variant == self.variant { &mut self.jvm } else { &mut self.unguided_jvm }
    }

    /// The running JVM, or a new one. It is killed unless it is handed to [`Self::keep_jvm`].
    fn take_jvm(&mut self, variant: Variant) -> Result<Jvm> {
        if let Some(jvm) = self.slot(variant).take() {
            return Ok(jvm);
        }
        let launch = Launch {
            executable: self.workers.executable,
            variant,
            needed_conjuncts: &self.needed_conjuncts,
            memory: &self.memory,
            has_external_checker: self.workers.external_checker.is_some(),
            port: self.port,
        };
        despite_kills(|| launch.start())
    }

    /// After a batch: learns which classes the JVM has loaded, and keeps it if it is still of use.
    fn keep_jvm(&mut self, variant: Variant, mut jvm: Jvm, is_worn_out: bool) -> Result<()> {
        let loadings = self.memory.loadings();
        // What goes wrong only in a recording must not be noted of the search.
        let is_told = variant.instruments_dependencies() && variant != Variant::Recording;
        if is_told && self.loadings_known != loadings {
            self.loadings_known = loadings;
            let mut request = Request::of(&WorkerCommand::TakeLoadedClasses);
            // A thread of the program may have ended the JVM since the batch.
            let Some(mut reply) = jvm.exchange(&mut request, || true)? else { return Ok(()) };
            self.dependencies().record(reply.json()?);
        }
        if is_worn_out && !variant.gathers() {
            tracing::debug!("replacing a JVM in which the program has left too many threads");
            tear_down(jvm, self.workers.executable, &self.memory, self.patience);
        } else {
            *self.slot(variant) = Some(jvm);
        }
        Ok(())
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        for jvm in [self.jvm.take(), self.unguided_jvm.take()].into_iter().flatten() {
            tear_down(jvm, self.workers.executable, &self.memory, self.patience);
        }
    }
}
