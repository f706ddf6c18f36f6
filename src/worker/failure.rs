//! Failures: what went wrong in one run, as a worker sees it. A failure is not yet a finding.

use super::request::BatchCodes;
use crate::contract::Law;
use crate::finding::ChangedPlace;
use crate::jvm::{Reply, shared_enum};
use crate::observe::Difference;
use anyhow::{Context, Result};

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// The conjunct that failed. For `OutOfSteps`, see [`Self::step_counter`].
    pub conjunct: usize,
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
    /// The superclasses of what was thrown, nearest first, with a space before each.
    pub superclasses: String,
    /// For a clause that failed as an exception left its method: the class of that exception.
    pub under_way: Option<String>,
    /// The message of either exception, or else details such as the values of a variant.
    pub message: String,
    /// For a broken frame condition.
    pub changed: Option<ChangedPlace>,
    /// The values in the failed conjunct, each with the number of its expression. None stands for
    /// the whole conjunct.
    pub values: Vec<(Option<usize>, String)>,
    /// What the program and its reference did. Besides a `Difference`, this is set for a call that
    /// has run out of steps or stack in only one of the two.
    pub difference: Option<Box<Difference>>,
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
        /// The code computed NaN or an infinity. Only `Mode::Arithmetic` reports that.
        NotFinite,
        /// A precondition had no value, or a clause called a method outside its precondition.
        IllDefined,
        /// A throwable ended a thread that no call waited for. It came from an earlier input.
        ThreadEnded,
        /// The program threw an exception on purpose, and nothing announces it.
        Refused,
        /// A law of the JDK is broken. The failure has the law in the place of a conjunct, and as
        /// its frame the class of the object.
        Law,
        /// A call has done something else in the reference.
        Difference,
        /// A call has run out of steps, stack or memory, so that the versions cannot be compared.
        Uncompared,
        /// The watchdog killed the JVM. The agent never reports this kind or the following ones.
        Stalled,
        /// The JVM ended by itself.
        Died,
        /// The JVM was killed from outside, which says nothing about the input.
        Killed,
    }
}

shared_enum! {
    /// The sorts of place that can change outside a frame condition.
    enum PlaceKind {
        Field,
        Element,
        Content,
    }
}

impl Failure {
    /// Stands for the conjunct, for an exception that the contract of one of the program's own calls forbids.
    pub const OF_INNER_CALL: usize = BatchCodes::NO_CONJUNCT;

    /// For `OutOfSteps`: the counter of the loop, call or allocation that took the steps. It is sent
    /// in the place of a conjunct.
    pub fn step_counter(&self) -> usize {
        self.conjunct
    }

    /// The class of what was thrown, and then its superclasses.
    pub fn exception_classes(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.exception).chain(self.superclasses.split_whitespace())
    }

    pub fn law(&self) -> Option<Law> {
        Law::from_repr(self.conjunct).filter(|_| self.kind == FailureKind::Law)
    }

    /// For a run that lost its JVM, of which nothing more is known.
    pub(super) fn bare(kind: FailureKind, call: usize, repetition: usize) -> Self {
        Self {
            kind,
            conjunct: 0,
            call,
            repetition,
            assumption: None,
            unconfirmed: false,
            frame: None,
            exception: String::new(),
            superclasses: String::new(),
            under_way: None,
            message: String::new(),
            changed: None,
            values: Vec::new(),
            difference: None,
        }
    }

    /// The agent's `BatchReply` is the other side.
    pub(super) fn read(reply: &mut Reply) -> Result<Self> {
        let kind = FailureKind::from_repr(reply.count()?);
        let kind = kind.filter(|kind| !kind.is_fatal() && *kind != FailureKind::Killed);
        let (conjunct, (call, repetition)) = (reply.count()?, split_moment(reply.count()?));
        Ok(Self {
            kind: kind.context("the agent reported an unknown failure")?,
            conjunct,
            call,
            repetition,
            assumption: Some(reply.count()?)
                .filter(|&conjunct| conjunct != BatchCodes::NO_CONJUNCT),
            unconfirmed: reply.flag()?,
            frame: Some((reply.text()?, reply.count()?)).filter(|(class, _)| !class.is_empty()),
            exception: reply.text()?,
            superclasses: reply.text()?,
            under_way: Some(reply.text()?).filter(|class| !class.is_empty()),
            message: reply.text()?,
            changed: if reply.flag()? { Some(read_change(reply)?) } else { None },
            values: reply.list(|it| Ok((usize::try_from(it.integer()?).ok(), it.text()?)))?,
            difference: reply.flag()?.then(|| Difference::read(reply).map(Box::new)).transpose()?,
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
    pub fn needs_more_steps(self) -> bool {
        matches!(self, Self::OutOfSteps | Self::ClauseCut | Self::Uncompared)
    }
}

fn read_change(reply: &mut Reply) -> Result<ChangedPlace> {
    let kind = PlaceKind::from_repr(reply.count()?).context("the agent named an unknown place")?;
    let (name, index) = (reply.text()?, reply.count()?);
    Ok(match kind {
        PlaceKind::Field => ChangedPlace::Field(name),
        PlaceKind::Element => ChangedPlace::Element { index, array_type: name },
        PlaceKind::Content => ChangedPlace::Content { class: name },
    })
}

/// The index of a call, and how often that call had been repeated.
pub(super) fn split_moment(moment: usize) -> (usize, usize) {
    (moment >> BatchCodes::REPETITION_BITS, moment % (1 << BatchCodes::REPETITION_BITS))
}
