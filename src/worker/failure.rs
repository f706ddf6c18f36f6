//! Failures: what went wrong in one run, as a worker sees it. A failure is not yet a finding.

use super::request::BatchCodes;
use crate::jvm::{Reply, shared_enum};
use anyhow::{Context, Result};

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// The conjunct that failed. For `OutOfSteps`, the counter of the place that took the steps.
    pub site: usize,
    /// The index of the call in the input.
    pub call: usize,
    /// How often that call had been made before, in a row.
    pub repetition: usize,
    /// The first `assume` of the run that was false, or could not be evaluated.
    pub assumption: Option<usize>,
    /// Whether a precondition on the way could not be evaluated, so that the call may be invalid.
    pub unconfirmed: bool,
    /// The class and the line of the topmost stack frame in the given sources.
    pub frame: Option<(String, usize)>,
    /// The class of what was thrown. Empty if nothing was.
    pub exception: String,
    pub message: String,
    /// The values in the failed conjunct, each with the number of its expression. None stands for
    /// the whole conjunct.
    pub values: Vec<(Option<usize>, String)>,
}

shared_enum! {
    /// The ways in which a run can go wrong.
    pub enum FailureKind {
        ClauseFalse,
        /// A clause has no value, as when it divides by zero.
        ClauseUndefined,
        /// A clause could not be evaluated for this input, as when it ran out of steps.
        ClauseCut,
        /// The program called a method outside its precondition.
        Precondition,
        Exception,
        StackOverflow,
        OutOfMemory,
        /// A class could not be loaded or initialised.
        Linkage,
        /// The program called `System.exit`, or the like.
        Exit,
        OutOfSteps,
        /// A method with a contract ran unchecked, in a static initialiser or on another thread.
        Unwatched,
        /// The external checker takes a call for valid, and ours does not.
        OnlyExternalAdmits,
        /// The external checker takes a call for invalid, and ours does not.
        OnlyExternalRejects,
        /// The guard stopped a side effect.
        Blocked,
        AssumptionFalse,
        /// Integer arithmetic overflowed in code that is checked for it.
        Overflow,
        /// A precondition had no value, or a clause called a method outside its precondition.
        IllDefined,
        /// A throwable ended a thread that no call waited for. It came from an earlier input.
        ThreadEnded,
        /// The watchdog killed the JVM. The agent never reports this kind or the following ones.
        Stalled,
        /// The JVM ended by itself.
        Died,
        /// The JVM was killed from outside, which says nothing about the input.
        Killed,
    }
}

impl Failure {
    /// The site of an exception that the contract of one of the program's own calls forbids.
    pub const OF_INNER_CALL: usize = BatchCodes::NO_SITE;

    /// For a run that lost its JVM, of which nothing more is known.
    pub(super) fn bare(kind: FailureKind, call: usize, repetition: usize) -> Self {
        Self {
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
        }
    }

    /// The agent's `BatchReply` is the other side.
    pub(super) fn read(reply: &mut Reply) -> Result<Self> {
        let kind = FailureKind::from_repr(reply.count()?);
        let kind = kind.filter(|kind| !kind.is_fatal() && *kind != FailureKind::Killed);
        let (site, (call, repetition)) = (reply.count()?, split_moment(reply.count()?));
        Ok(Self {
            kind: kind.context("the agent reported an unknown failure")?,
            site,
            call,
            repetition,
            assumption: Some(reply.count()?).filter(|&site| site != BatchCodes::NO_SITE),
            unconfirmed: reply.flag()?,
            frame: Some((reply.text()?, reply.count()?)).filter(|(class, _)| !class.is_empty()),
            exception: reply.text()?,
            message: reply.text()?,
            values: reply.list(|it| Ok((usize::try_from(it.integer()?).ok(), it.text()?)))?,
        })
    }
}

impl FailureKind {
    /// Whether the run took too long. Only a run of the plain program can tell if it is a hang.
    pub fn is_overrun(self) -> bool {
        matches!(self, Self::OutOfSteps | Self::Stalled)
    }

    /// Whether the program has cost the worker its JVM.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Stalled | Self::Died)
    }

    /// Whether a larger budget might have avoided it.
    pub fn is_exhaustion(self) -> bool {
        matches!(self, Self::OutOfSteps | Self::ClauseCut)
    }
}

/// The index of a call, and how often that call had been repeated.
pub(super) fn split_moment(moment: usize) -> (usize, usize) {
    (moment >> BatchCodes::REPETITION_BITS, moment % (1 << BatchCodes::REPETITION_BITS))
}
