//! What a running worker can be asked. The agent's `WorkerMain` and `Batches` are the other side.

use super::Batch;
use crate::interrupt;
use crate::jvm::{Request, message, shared_constants, shared_enum};
use std::time::Instant;

shared_enum! {
    /// The first field of each request to a worker that is set up.
    pub enum WorkerCommand {
        /// Run the batch that is in the shared memory. A `RunBatch` follows.
        RunBatch,
        /// Give JaCoCo's counters for each class of the program.
        CountBranches,
        /// Give the calls that a tapped driver has made since this was last asked.
        TakeTappedCalls,
        /// Give the classes of dependencies that were loaded since this was last asked.
        TakeLoadedClasses,
        /// Give the path of the latest input, which only a recording JVM knows.
        TakePath,
        /// Give the samples that the latest batch of a search has taken.
        TakeSamples,
        /// Call the `fuzzerTearDown` of a harness, and give what it threw.
        TearDown,
    }
}

shared_enum! {
    /// Which inputs of a batch are reported, and what is said about them.
    pub enum Mode {
        /// Only inputs that add to the feedback, or fail in a new way, are reported.
        Search,
        /// Every input is reported, and the feedback is left alone.
        Judge,
        /// Like `Judge`, with the operands that each input compared, and all of its coverage.
        Trace,
        /// Like `Judge`, with the coverage that each input would add to the feedback.
        Measure,
        /// Like `Judge`, with the program's classes loaded anew for each input. For every second input,
        /// the reference makes its calls first.
        Afresh,
        /// Like `Measure`, for the last call of each input alone.
        LastCall,
        /// Like `Afresh`, and each overflow, NaN and infinity in the code is reported as a failure. The
        /// worker is of no other use afterwards.
        Arithmetic,
    }
}

shared_constants! {
    /// The numbers with a meaning of their own in the request for a batch, and in its reply.
    pub struct BatchCodes {
        /// Among external verdicts: the checker could not tell.
        const NO_VERDICT: i32 = -1;
        /// No conjunct has this number.
        const NO_CONJUNCT: usize = i32::MAX as usize;
        /// A reply that starts with this is no result. It asks about the arguments of `runrac`.
        const QUESTION: i32 = 2;
        /// A moment in a run is the index of a call, shifted left by so many bits, plus how often
        /// that call has been repeated.
        const REPETITION_BITS: u32 = 16;
        /// In a batch, in the place of a length: the next input is a walk.
        const WALK: i32 = i32::MIN;
        /// The ceiling of a run that only its own budgets limit.
        const NO_CEILING: u32 = i32::MAX as u32;
    }
}

message! {
    /// How to run the batch that is in the shared memory.
    struct RunBatch {
        mode: Mode,
        /// Batches of one unit are expected to write the same static state.
        unit: usize,
        /// The index of the unit's first callable.
        first_callable: usize,
        /// How many inputs to run at most.
        inputs: usize,
        /// The length of the batch.
        bytes: usize,
        steps_per_run: u32,
        steps_per_batch: u32,
        /// The most steps that a run and its checks may take together.
        ceiling: u32,
        /// Whether the inputs are mostly one call each, for which there is a faster loop.
        are_lone_calls: bool,
        /// The comparison for which the input with the nearest operands is wanted.
        goal: Option<i32>,
        /// For each input, how many of its calls an external checker has found valid.
        external_verdicts: Option<Vec<i32>>,
        /// The counter of the mutant that is switched on.
        mutant: Option<usize>,
    }
}

/// Limits in steps, which are calls, turns of loops and allocations. Unlike time, they repeat exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub steps_per_run: u32,
    /// No input starts once the batch has taken this many steps.
    pub steps_per_batch: u32,
    /// The most steps that a run and its checks may take together. Reaching it is no failure.
    pub ceiling: u32,
}

impl Budget {
    /// Enough for a quadratic algorithm on the longest default input, and about a millisecond.
    pub const FULL: Self =
        Self { steps_per_run: 1 << 20, steps_per_batch: 1 << 19, ceiling: BatchCodes::NO_CEILING };
}

/// A batch, and how to run it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub batch: &'a Batch,
    pub mode: Mode,
    pub budget: Budget,
    pub stop_at: Option<Instant>,
    pub mutant: Option<usize>,
}

impl Job<'_> {
    /// With an external checker's verdicts, only the inputs that have a verdict are run.
    pub fn request(self, verdicts: Option<Vec<Option<usize>>>) -> Request {
        let encode = |valid_calls: Option<usize>| match valid_calls {
            Some(calls) => i32::try_from(calls).unwrap_or(i32::MAX),
            None => BatchCodes::NO_VERDICT,
        };
        Request::of(&WorkerCommand::RunBatch).with(&RunBatch {
            mode: self.mode,
            unit: self.batch.unit,
            first_callable: self.batch.first_callable(),
            inputs: verdicts.as_ref().map_or(self.batch.len(), Vec::len),
            bytes: self.batch.bytes().len(),
            steps_per_run: self.budget.steps_per_run,
            steps_per_batch: self.budget.steps_per_batch,
            ceiling: self.budget.ceiling,
            are_lone_calls: self.batch.are_lone_calls,
            goal: self.batch.goal,
            mutant: self.mutant,
            external_verdicts: verdicts.map(|verdicts| verdicts.into_iter().map(encode).collect()),
        })
    }
}

pub fn must_stop(stop_at: Option<Instant>) -> bool {
    interrupt::requested() || stop_at.is_some_and(|stop_at| Instant::now() >= stop_at)
}
