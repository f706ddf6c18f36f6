//! Notes on inputs that went wrong in some way, and yet are no finding.

use super::NoteKind;
use crate::finding::{CommandFailure, FindingCause, Thrown};
use crate::java::{Location, simple_name};
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum TriageNote {
    // What a worker reports, and can never be a finding.
    #[display("{why}: {conjunct}")]
    ClauseCut { why: Unevaluated, conjunct: String },
    #[display("{method}: a class cannot be loaded or initialised: {exception}: {message}")]
    ClassUnusable { method: String, exception: String, message: String },
    #[display("{method}: a class's initialiser or the precondition {how}")]
    LostBeforeCall { method: String, how: EarlyLoss },
    #[display(
        "OpenJML accepts this input, and the embedded checker rejects it for {}",
        conjunct.as_ref().map_or("an exception".to_owned(), |text| format!("`{text}`"))
    )]
    OnlyOpenJmlAccepts { conjunct: Option<String> },
    #[display(
        "OpenJML rejects this input, and the embedded checker accepts it: {}",
        conjuncts.join("; ")
    )]
    OnlyOpenJmlRejects { conjuncts: Vec<String> },
    /// The attempt is in the guard's words, such as "delete a file".
    #[display(
        "{method} tried to {}, so that run was ended; --allow-side-effects permits it",
        attempt.as_deref().unwrap_or("have a side effect")
    )]
    Blocked { method: String, attempt: Option<String> },
    #[display("for some inputs, `{call}` is outside that method's precondition: {conjunct}")]
    ClauseBreaksPrecondition { call: String, conjunct: String },
    #[display("this is undefined for some inputs, which then count as invalid: {conjunct}")]
    UndefinedPrecondition { conjunct: String },
    #[display("{method} refuses some inputs, and no Javadoc announces it: {thrown}")]
    Refused { method: String, thrown: Thrown },
    #[display("{method} fails, but {excuse}: {thrown}")]
    Excused { method: String, excuse: Excuse, thrown: Thrown },
    #[display("{exception} ended a thread that no call has joined")]
    ThreadEnded { exception: String },
    #[display("a worker was killed from outside, perhaps for want of memory, and was replaced")]
    WorkerKilled,
    #[display("this is assumed, and can be false: {conjunct}")]
    AssumptionFalse { conjunct: String },
    #[display(
        "contracts are not checked in static initialisers or on other threads, and this call \
         reached one there"
    )]
    Unwatched,

    // A failure that could not be confirmed.
    #[display("{cause}, but the `assume` at {assume} was false or not evaluated")]
    AfterAssumption { cause: Box<FindingCause>, assume: Location },
    #[display("{_0}, but part of the precondition could not be evaluated")]
    PerhapsInvalid(Box<FindingCause>),
    #[display("the same calls give different results, so this is no finding: {_0}")]
    Nondeterministic(Box<FindingCause>),
    #[display("inputs take too many steps or too much memory to be compared: {method}")]
    Uncompared { method: String },
    #[display("this did not happen again in a fresh JVM: {_0}")]
    NotInFreshJvm(Box<FindingCause>),
    #[display(
        "this does not happen without jmlfuzz's other checks, which may have caused it: {_0}"
    )]
    CausedByChecks(Box<FindingCause>),

    // An input that exhausted a worker, and what the plain classes showed.
    #[display("it runs out of memory, about which a contract promises nothing")]
    MemoryBeyondContract,
    #[display("a worker ran out of memory here, and a fresh JVM did not finish in time")]
    MemoryThenTimeout,
    #[display("a worker ran out of memory here, but a fresh JVM does not")]
    MemoryOnlyInWorker,
    #[display("a worker died on this input, but a fresh JVM does not")]
    DeathOnlyInWorker,
    #[display("the run was interrupted before this could be told from a hang")]
    InterruptedBeforeTimeout,
    #[display("the call does not end, which its `diverges` clause may allow")]
    MayDiverge,
    #[display("inputs like this one {_0} to be checked, though this one ends")]
    TooCostly(Cost),

    // The command engine.
    #[display("once a hang was known, slow inputs were given up before --timeout")]
    GivenUpAfterHang,
    #[display(
        "failures beyond the first {most} kinds were not looked at; --max-distance groups more"
    )]
    TooManyGroups { most: usize },
    #[display("this did not happen a second time: {_0}")]
    CommandNotRepeated(CommandFailure),

    // The Kelinci engine.
    #[display("the server gave this input up before --timeout")]
    ServerGaveUp,
    #[display("this input crashed, but not in the same way a second time")]
    CrashNotRepeated,
}

/// Why an exception is the fault of the input, though no `throw` statement says so.
#[derive(Clone, Debug, Display)]
pub enum Excuse {
    #[display("`{parameter}` is out of range for what its Javadoc calls it")]
    OutOfRange { parameter: String },
    #[display("`{parameter}` has asked for that much")]
    HugeSize { parameter: String },
    #[display("its Javadoc takes `{parameter}` for a valid {what}")]
    Malformed { parameter: String, what: &'static str },
    #[display("the Javadoc of {by}, which it calls, announces that")]
    Announced { by: String },
    #[display("`{parameter}` is not finite")]
    NotFinite { parameter: String },
    #[display("`{parameter}` is zero")]
    ZeroDivisor { parameter: String },
    #[display("its Javadoc announces an exception for a result that is out of range")]
    Overflow,
    #[display("it only passes its arguments on to its superclass in a library")]
    PassedOn,
    #[display("{member} is deprecated or internal, and no --target asks for it")]
    Unsupported { member: String },
    #[display("its object has been closed")]
    Closed,
    #[display("the JDK is closed to reflection without --jvm-arg=--add-opens")]
    ClosedModule,
}

/// Holds the agent's words for what stopped the evaluation, unless the budget did.
#[derive(Clone, Debug, Display)]
#[display(
    "for some inputs, this could not be evaluated {}",
    _0.as_deref().unwrap_or("within its budget")
)]
pub struct Unevaluated(pub Option<String>);

#[derive(Clone, Copy, Debug, Display)]
pub enum EarlyLoss {
    #[display("ends the JVM")]
    Died,
    #[display("does not end")]
    Stalled,
    #[display("takes too much time or memory")]
    Exhausted,
}

#[derive(Clone, Copy, Debug, Display)]
pub enum Cost {
    #[display("take too long")]
    Time,
    #[display("allocate too much")]
    Allocation,
    #[display("recurse too deeply")]
    Recursion,
}

impl TriageNote {
    pub fn kind(&self) -> NoteKind {
        match self {
            Self::ClauseCut { .. } | Self::Unwatched | Self::TooManyGroups { .. } => {
                NoteKind::Unchecked
            }
            Self::ClassUnusable { .. }
            | Self::LostBeforeCall { how: EarlyLoss::Died | EarlyLoss::Stalled, .. } => {
                NoteKind::Skipped
            }
            Self::OnlyOpenJmlAccepts { .. } | Self::OnlyOpenJmlRejects { .. } => {
                NoteKind::Disagreement
            }
            Self::Blocked { .. } => NoteKind::Blocked,
            Self::Refused { .. } | Self::Excused { .. } => NoteKind::Refused,
            Self::ClauseBreaksPrecondition { .. } | Self::UndefinedPrecondition { .. } => {
                NoteKind::IllDefined
            }
            Self::AssumptionFalse { .. } => NoteKind::Assume,
            Self::ThreadEnded { .. }
            | Self::AfterAssumption { .. }
            | Self::PerhapsInvalid(_)
            | Self::MayDiverge => NoteKind::Unconfirmed,
            Self::WorkerKilled
            | Self::Nondeterministic(_)
            | Self::NotInFreshJvm(_)
            | Self::CausedByChecks(_)
            | Self::DeathOnlyInWorker
            | Self::CommandNotRepeated(_)
            | Self::CrashNotRepeated => NoteKind::Flaky,
            Self::MemoryBeyondContract | Self::MemoryThenTimeout | Self::MemoryOnlyInWorker => {
                NoteKind::Memory
            }
            Self::LostBeforeCall { how: EarlyLoss::Exhausted, .. }
            | Self::InterruptedBeforeTimeout
            | Self::TooCostly(_)
            | Self::Uncompared { .. }
            | Self::GivenUpAfterHang
            | Self::ServerGaveUp => NoteKind::Slow,
        }
    }

    pub(super) fn cause_in_short(&self) -> Option<String> {
        Some(match self {
            Self::Refused { thrown, .. } | Self::Excused { thrown, .. } => {
                simple_name(&thrown.class)
            }
            Self::ClassUnusable { exception, .. } => {
                format!("a class cannot be loaded or initialised: {exception}")
            }
            Self::LostBeforeCall { how, .. } => format!("an initialiser or a precondition {how}"),
            Self::Blocked { attempt, .. } => format!("a method tried to {}", attempt.as_ref()?),
            Self::AfterAssumption { .. } | Self::PerhapsInvalid(_) => {
                "a failure on an input that may be invalid".to_owned()
            }
            // The other messages say the cause first, and their particulars after a colon.
            _ => self.to_string().split(": ").next()?.to_owned(),
        })
    }

    pub(super) fn heading(&self) -> Option<String> {
        if let Self::ClauseCut { why, .. } = self { Some(why.to_string()) } else { None }
    }
}
