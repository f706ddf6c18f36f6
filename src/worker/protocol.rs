//! The request to run a batch, and its reply. The agent's `Batches` is the other side.

use super::Batch;
use crate::input::{Comparisons, Gap, Made, Pair};
use crate::jvm::{Reply, Request};
use anyhow::{Context, Result, ensure};

const RUN_BATCH: u32 = 0;
pub const COUNT_BRANCHES: u32 = 1;
pub const TAKE_TAPPED_CALLS: u32 = 7;
const QUESTION: i32 = 2;
const NO_VERDICT: i32 = -1;
const NO_SITE: usize = i32::MAX as usize;

/// As in the agent's `CallCursor`: a moment is the index of a call, above its repetition.
const REPETITION_BITS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Only inputs that add to the feedback, or fail in a new way, are reported.
    Search = 0,
    /// Every input is reported, and the feedback is left alone.
    Judge = 1,
    /// The same, with the operands that each input compared, and all its features.
    Trace = 2,
    /// The same, with what each input would add to the feedback.
    Measure = 3,
    /// Like `Judge`, with the classes loaded anew for each input.
    Afresh = 4,
    /// Like `Measure`, for the last call of each input alone.
    LastCall = 5,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub steps_per_run: u32,
    /// No input starts once the batch has taken this many.
    pub steps_per_batch: u32,
}

impl Budget {
    /// Enough for a quadratic algorithm on the longest default input, and about a millisecond.
    pub const FULL: Self = Self { steps_per_run: 1 << 20, steps_per_batch: 1 << 19 };
}

pub struct BatchResult {
    pub executed: usize,
    pub valid: usize,
    pub steps: u64,
    pub outcomes: Vec<Outcome>,
    /// Whether the JVM died or was killed. Only the culprit has an outcome then.
    pub is_lost: bool,
    /// Whether the unit writes static state, or may do so unseen.
    pub has_state: bool,
    /// Whether the threads that the program has left call for a new JVM.
    pub is_worn_out: bool,
    /// The input that came nearest to the goal of the batch.
    pub nearest: Option<(usize, Gap)>,
}

/// What one input did.
#[derive(Default)]
pub struct Outcome {
    pub index: usize,
    pub steps: u64,
    /// The calls that were valid, and so were made.
    pub made: Vec<Made>,
    /// The entries of the map, with their buckets, that no earlier run had reached.
    pub features: Vec<(usize, u8)>,
    /// The conjuncts that came nearer to holding than ever before.
    pub distances: Vec<(usize, u64)>,
    pub failures: Vec<Failure>,
    pub comparisons: Comparisons,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// The conjunct; or, when out of steps, the counter of the place that took them.
    pub site: usize,
    pub call: usize,
    /// How often that call had been made before, in a row.
    pub repetition: usize,
    /// The first `assume` of the run that was false, or could not be evaluated.
    pub assumption: Option<usize>,
    /// Whether a precondition on the way could not be evaluated.
    pub unconfirmed: bool,
    /// The class and the line of the topmost frame in the given sources.
    pub frame: Option<(String, usize)>,
    pub exception: String,
    pub message: String,
    /// By the number of the expression; None stands for the whole conjunct.
    pub values: Vec<(Option<usize>, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    ClauseFalse,
    ClauseUndefined,
    /// A clause could not be evaluated for this input.
    ClauseCut,
    Precondition,
    Exception,
    StackOverflow,
    OutOfMemory,
    Linkage,
    Exit,
    OutOfSteps,
    /// A method with a contract ran in a static initialiser or on another thread.
    Unwatched,
    OnlyExternalAdmits,
    OnlyExternalRejects,
    /// The guard stopped a side effect.
    Blocked,
    AssumptionFalse,
    Overflow,
    /// A precondition had no value, or a clause called a method outside its precondition.
    IllDefined,
    /// A throwable ended a thread that no call waited for. It came from an earlier input.
    ThreadEnded,
    /// The watchdog killed the JVM.
    Stalled,
    Died,
    /// Somebody else killed it, which says nothing about the input.
    Killed,
}

impl Failure {
    /// The site of an exception that the contract of one of the program's own calls forbids.
    pub const OF_INNER_CALL: usize = NO_SITE;
}

impl FailureKind {
    /// In the order of their numbers in the agent's `Failure`.
    const REPORTED: [Self; 18] = [
        Self::ClauseFalse,
        Self::ClauseUndefined,
        Self::ClauseCut,
        Self::Precondition,
        Self::Exception,
        Self::StackOverflow,
        Self::OutOfMemory,
        Self::Linkage,
        Self::Exit,
        Self::OutOfSteps,
        Self::Unwatched,
        Self::OnlyExternalAdmits,
        Self::OnlyExternalRejects,
        Self::Blocked,
        Self::AssumptionFalse,
        Self::Overflow,
        Self::IllDefined,
        Self::ThreadEnded,
    ];

    pub fn is_overrun(self) -> bool {
        matches!(self, Self::OutOfSteps | Self::Stalled)
    }

    /// Whether it is the end of the JVM, by the program's doing.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Stalled | Self::Died)
    }

    /// Whether a larger budget might have avoided it.
    pub fn is_exhaustion(self) -> bool {
        matches!(self, Self::OutOfSteps | Self::ClauseCut)
    }
}

impl BatchResult {
    pub fn was_killed(&self) -> bool {
        let mut failures = self.outcomes.iter().flat_map(|outcome| &outcome.failures);
        self.is_lost && failures.any(|failure| failure.kind == FailureKind::Killed)
    }

    /// Only the last call that began is known to have been made: see [`super::Worker::run_inputs`].
    pub(super) fn lost(
        kind: FailureKind,
        batch: &Batch,
        culprit: usize,
        calls_started: usize,
    ) -> Self {
        let (call, repetition) = split_moment(calls_started.saturating_sub(1));
        let call = call.min(batch.calls_of(culprit).saturating_sub(1));
        let last =
            (calls_started > 0).then_some(Made { call, times: repetition + 1, thrown: None });
        let failure = Failure {
            kind,
            site: 0,
            call,
            repetition,
            assumption: None,
            unconfirmed: false,
            frame: None,
            exception: String::new(),
            message: String::new(),
            values: Vec::new(),
        };
        let outcome = Outcome {
            index: culprit,
            made: last.into_iter().collect(),
            failures: vec![failure],
            ..Outcome::default()
        };
        Self {
            executed: culprit + 1,
            valid: calls_started.min(1),
            steps: 0,
            outcomes: vec![outcome],
            is_lost: true,
            has_state: false,
            is_worn_out: false,
            nearest: None,
        }
    }
}

/// With a external checker's verdicts, only the inputs that have one are run.
pub fn run_request(
    mode: Mode,
    batch: &Batch,
    budget: Budget,
    verdicts: Option<&[Option<usize>]>,
) -> Request {
    let mut request = Request::new();
    request.integer(RUN_BATCH).integer(mode as u32).count(batch.unit);
    request.count(verdicts.map_or(batch.len(), <[_]>::len));
    request.integer(budget.steps_per_run).integer(budget.steps_per_batch);
    request.count(batch.bytes().len()).flag(batch.are_alone).flag(batch.goal.is_some());
    if let Some(site) = batch.goal {
        request.integer(site as u32);
    }
    request.flag(verdicts.is_some());
    for verdict in verdicts.unwrap_or_default() {
        let valid_calls = verdict.map(|calls| i32::try_from(calls).unwrap_or(i32::MAX));
        request.integer(valid_calls.unwrap_or(NO_VERDICT) as u32);
    }
    request
}

/// The class and the arguments that a driver has given to `runrac`, in the middle of a batch. None
/// if the reply is the batch's result, which is then left unread.
pub fn read_question(reply: &Reply) -> Result<Option<(String, Vec<String>)>> {
    let mut question = reply.clone();
    if question.integer()? != QUESTION {
        return Ok(None);
    }
    Ok(Some((question.text()?, question.list(Reply::text)?)))
}

/// The numbers that a worker may name.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub entries: usize,
    pub sites: usize,
}

impl Outcome {
    /// The program shares its JVM with the agent, so nothing that comes back is taken on trust.
    fn is_within(&self, bounds: Bounds, calls: usize) -> bool {
        self.features.iter().all(|&(entry, _)| entry < bounds.entries)
            && self.distances.iter().all(|&(site, _)| site < bounds.sites)
            && self.made.is_sorted_by(|a, b| a.call < b.call)
            && self.made.iter().all(|made| made.call < calls)
            && self.failures.iter().all(|failure| failure.call < calls)
    }
}

pub fn read_result(reply: &mut Reply, batch: &Batch, bounds: Bounds) -> Result<BatchResult> {
    let mut outcomes = Vec::new();
    while reply.flag()? {
        outcomes.push(read_outcome(reply)?);
    }
    let (executed, valid, steps) = (reply.count()?, reply.count()?, read_steps(reply)?);
    let is_sound = |outcome: &Outcome| {
        outcome.index < executed && outcome.is_within(bounds, batch.calls_of(outcome.index))
    };
    let is_consistent =
        valid <= executed && executed <= batch.len() && outcomes.iter().all(is_sound);
    ensure!(is_consistent, "the agent reported inputs, calls or counters that there are not");
    let (has_state, is_worn_out) = (reply.flag()?, reply.flag()?);
    let nearest = if reply.flag()? { Some((reply.count()?, read_gap(reply)?)) } else { None };
    let nearest = nearest.filter(|&(index, _)| index < executed);
    let is_lost = false;
    Ok(BatchResult { executed, valid, steps, outcomes, is_lost, has_state, is_worn_out, nearest })
}

fn read_outcome(reply: &mut Reply) -> Result<Outcome> {
    Ok(Outcome {
        index: reply.count()?,
        steps: read_steps(reply)?,
        made: read_made(reply)?,
        features: reply
            .list(|reply| reply.word().map(|feature| ((feature >> 8) as usize, feature as u8)))?,
        distances: pairs(reply, Reply::word)?
            .into_iter()
            .map(|(site, distance)| (site as usize, distance as u64))
            .collect(),
        failures: reply.list(read_failure)?,
        comparisons: if reply.flag()? { read_comparisons(reply)? } else { Comparisons::default() },
    })
}

/// Far more than any budget, and too few to overflow a sum.
fn read_steps(reply: &mut Reply) -> Result<u64> {
    Ok(reply.word()?.clamp(0, 1 << 40) as u64)
}

fn split_moment(moment: usize) -> (usize, usize) {
    (moment >> REPETITION_BITS, moment % (1 << REPETITION_BITS))
}

fn read_made(reply: &mut Reply) -> Result<Vec<Made>> {
    let mut made: Vec<Made> = Vec::new();
    for moment in reply.list(Reply::word)? {
        let (call, repetition) = split_moment(moment as usize);
        made.pop_if(|last| last.call == call);
        made.push(Made { call, times: repetition + 1, thrown: None });
    }
    for (moment, class) in reply.list(|reply| Ok((reply.count()?, reply.text()?)))? {
        if let Some(made) = made.iter_mut().find(|made| made.call == split_moment(moment).0) {
            made.thrown = Some(class.into());
        }
    }
    Ok(made)
}

fn read_failure(reply: &mut Reply) -> Result<Failure> {
    let kind = FailureKind::REPORTED.get(reply.count()?);
    let (site, (call, repetition)) = (reply.count()?, split_moment(reply.count()?));
    Ok(Failure {
        kind: *kind.context("the agent reported an unknown failure")?,
        site,
        call,
        repetition,
        assumption: Some(reply.count()?).filter(|&site| site != NO_SITE),
        unconfirmed: reply.flag()?,
        frame: Some((reply.text()?, reply.count()?)).filter(|(class, _)| !class.is_empty()),
        exception: reply.text()?,
        message: reply.text()?,
        values: reply.list(|reply| Ok((usize::try_from(reply.integer()?).ok(), reply.text()?)))?,
    })
}

fn read_comparisons(reply: &mut Reply) -> Result<Comparisons> {
    Ok(Comparisons {
        integers: pairs(reply, Reply::word)?,
        floats: pairs(reply, |reply| Ok(f64::from_bits(reply.word()? as u64)))?,
        strings: pairs(reply, |reply| reply.list(Reply::word))?,
        arrays: pairs(reply, |reply| reply.list(Reply::word))?,
        unequal: reply.list(read_gap)?,
    })
}

fn read_gap(reply: &mut Reply) -> Result<Gap> {
    let (site, distance) = (reply.integer()?, reply.word()? as u64);
    let (are_floating, a, b) = (reply.flag()?, reply.word()?, reply.word()?);
    let [first, second] = [a, b].map(|bits| f64::from_bits(bits as u64));
    let operands = if are_floating { Pair::Floats(first, second) } else { Pair::Integers(a, b) };
    Ok(Gap { site, distance, operands })
}

fn pairs<T>(reply: &mut Reply, item: impl Fn(&mut Reply) -> Result<T>) -> Result<Vec<(T, T)>> {
    (0..reply.count()? / 2).map(|_| Ok((item(reply)?, item(reply)?))).collect()
}
