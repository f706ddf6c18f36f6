//! What came of a batch. The agent's `BatchReply` writes it, in binary, since this is the hot path.

use super::failure::split_moment;
use super::request::BatchCodes;
use super::{Batch, Failure, FailureKind};
use crate::input::{Comparisons, Expectation, Gap, Language, Made, Pair, Source, Wish, units};
use crate::input::{Consumed, Portion};
use crate::java::Primitive;
use crate::jvm::Reply;
use anyhow::{Context, Result, ensure};
use std::sync::Arc;

pub struct BatchResult {
    /// How far the batch has got.
    pub executed: usize,
    /// How many of those inputs did not run, since their family had used up its allowance.
    pub skipped: usize,
    pub valid: usize,
    pub steps: u64,
    /// Only for the inputs that the [`super::Mode`] asks about.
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
    /// The entries of the coverage map, with their hit-count buckets, that no earlier run had reached.
    pub features: Vec<(usize, u8)>,
    /// The conjuncts that came nearer to holding than ever before.
    pub distances: Vec<(usize, u64)>,
    /// What the calls that were refused would need.
    pub wishes: Vec<Wish>,
    pub failures: Vec<Failure>,
    pub comparisons: Comparisons,
}

impl BatchResult {
    pub fn was_killed(&self) -> bool {
        let mut failures = self.outcomes.iter().flat_map(|outcome| &outcome.failures);
        self.is_lost && failures.any(|failure| failure.kind == FailureKind::Killed)
    }

    /// The position among the outcomes of the input with this index, if that input has failed because
    /// the watchdog had it given up.
    pub(super) fn position_of_abandoned(&self, index: Option<usize>) -> Option<usize> {
        self.outcomes.iter().position(|outcome| {
            let mut kinds = outcome.failures.iter().map(|failure| failure.kind);
            Some(outcome.index) == index
                && kinds.any(|kind| kind.is_overrun() || kind.needs_more_steps())
        })
    }

    /// For a batch that lost its JVM. Of the culprit's calls, only the last that began is known to
    /// have been made: see [`super::Worker::run_inputs`].
    pub(super) fn lost(
        kind: FailureKind,
        batch: &Batch,
        culprit: usize,
        calls_started: usize,
    ) -> Self {
        let (call, repetition) = split_moment(calls_started.saturating_sub(1));
        let call = call.min(batch.calls_of(culprit).saturating_sub(1));
        let last = (calls_started > 0).then_some(Made::new(call, repetition + 1));
        let outcome = Outcome {
            index: culprit,
            made: last.into_iter().collect(),
            failures: vec![Failure::bare(kind, call, repetition)],
            ..Outcome::default()
        };
        Self {
            executed: culprit + 1,
            skipped: 0,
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

/// The class and the arguments that a driver has given to `runrac`, in the middle of a batch. None
/// if the reply is the batch's result, which is then left unread.
pub fn read_question(reply: &Reply) -> Result<Option<(String, Vec<String>)>> {
    let mut question = reply.clone();
    if question.integer()? != BatchCodes::QUESTION {
        return Ok(None);
    }
    Ok(Some((question.text()?, question.list(Reply::text)?)))
}

/// How many entries of the coverage map and how many conjuncts there are for a reply to name.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub entries: usize,
    pub conjuncts: usize,
}

impl Outcome {
    /// The program shares its JVM with the agent, so nothing that comes back is taken on trust.
    fn is_within(&self, bounds: Bounds, calls: usize) -> bool {
        self.features.iter().all(|&(entry, _)| entry < bounds.entries)
            && self.distances.iter().all(|&(conjunct, _)| conjunct < bounds.conjuncts)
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
    let (executed, skipped) = (reply.count()?, reply.count()?);
    let (valid, steps) = (reply.count()?, read_steps(reply)?);
    let is_sound = |outcome: &Outcome| {
        outcome.index < executed && outcome.is_within(bounds, batch.calls_of(outcome.index))
    };
    let is_consistent =
        valid + skipped <= executed && executed <= batch.len() && outcomes.iter().all(is_sound);
    ensure!(is_consistent, "the agent reported inputs, calls or counters that there are not");
    let (has_state, is_worn_out) = (reply.flag()?, reply.flag()?);
    let nearest = if reply.flag()? { Some((reply.count()?, read_gap(reply)?)) } else { None };
    let nearest = nearest.filter(|&(index, _)| index < executed);
    let is_lost = false;
    Ok(BatchResult {
        executed,
        skipped,
        valid,
        steps,
        outcomes,
        is_lost,
        has_state,
        is_worn_out,
        nearest,
    })
}

fn read_outcome(reply: &mut Reply) -> Result<Outcome> {
    let (index, steps, mut made) = (reply.count()?, read_steps(reply)?, read_made(reply)?);
    let (is_whole, consumed) = (reply.flag()?, reply.list(read_consumed)?);
    if let Some(last) = made.last_mut().filter(|_| is_whole) {
        last.consumed = Some(consumed[..].into());
    }
    Ok(Outcome {
        index,
        steps,
        made,
        features: reply
            .list(|reply| reply.word().map(|feature| ((feature >> 8) as usize, feature as u8)))?,
        distances: pairs(reply, Reply::word)?
            .into_iter()
            .map(|(conjunct, distance)| (conjunct as usize, distance as u64))
            .collect(),
        wishes: reply.list(read_wish)?,
        failures: reply.list(Failure::read)?,
        comparisons: if reply.flag()? {
            read_comparisons(reply, consumed)?
        } else {
            Comparisons::default()
        },
    })
}

fn read_consumed(reply: &mut Reply) -> Result<Consumed> {
    let (portion, descriptor) = (Portion::from_repr(reply.count()?), reply.count()?);
    let primitive = Primitive::ALL.into_iter().find(|it| it.descriptor() as usize == descriptor);
    let (portion, primitive) = portion.zip(primitive).context("the agent named an unknown type")?;
    Ok(Consumed {
        portion,
        primitive,
        taken: reply.count()?,
        missing: reply.word()?.max(0) as usize,
        range: (reply.word()?, reply.word()?),
        scalars: reply.list(Reply::word)?,
    })
}

fn read_wish(reply: &mut Reply) -> Result<Wish> {
    Ok(Wish { call: reply.count()?, parameter: reply.count()?, words: reply.list(Reply::word)? })
}

/// The count is capped far above any budget, so that a spoilt reply cannot overflow a sum.
fn read_steps(reply: &mut Reply) -> Result<u64> {
    Ok(reply.word()?.clamp(0, 1 << 40) as u64)
}

fn read_made(reply: &mut Reply) -> Result<Vec<Made>> {
    let mut made: Vec<Made> = Vec::new();
    for moment in reply.list(Reply::word)? {
        let (call, repetition) = split_moment(moment as usize);
        made.pop_if(|last| last.call == call);
        made.push(Made::new(call, repetition + 1));
    }
    for (moment, class) in reply.list(|reply| Ok((reply.count()?, reply.text()?)))? {
        if let Some(made) = made.iter_mut().find(|made| made.call == split_moment(moment).0) {
            made.thrown = Some(class.into());
        }
    }
    Ok(made)
}

fn read_comparisons(reply: &mut Reply, consumed: Vec<Consumed>) -> Result<Comparisons> {
    Ok(Comparisons {
        consumed,
        integers: pairs(reply, Reply::word)?,
        floats: pairs(reply, |reply| Ok(f64::from_bits(reply.word()? as u64)))?,
        strings: pairs(reply, |reply| reply.list(Reply::word))?,
        arrays: pairs(reply, |reply| reply.list(Reply::word))?,
        unequal: reply.list(read_gap)?,
        expectations: read_expectations(reply)?,
        lookups: reply.list(read_lookups)?.concat(),
    })
}

/// The agent's `Expectations` writes each language, and then the texts that were held to it.
fn read_expectations(reply: &mut Reply) -> Result<Vec<Expectation>> {
    let texts = |reply: &mut Reply| reply.list(Reply::text);
    let regexes =
        reply.list(|reply| Ok((Source::Regex(reply.text()?, reply.integer()?), texts(reply)?)))?;
    let words = reply.list(|reply| Ok((Source::Words(texts(reply)?), texts(reply)?)))?;
    let mut all = Vec::new();
    for (source, found) in regexes.into_iter().chain(words) {
        if let Some(language) = Language::of(source) {
            all.extend(found.iter().map(|text| Expectation::new(language.clone(), units(text))));
        }
    }
    Ok(all)
}

fn read_lookups(reply: &mut Reply) -> Result<Vec<(i64, Arc<[i64]>)>> {
    let keys: Arc<[i64]> = reply.list(Reply::word)?.into();
    reply.list(|reply| Ok((reply.word()?, Arc::clone(&keys))))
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
