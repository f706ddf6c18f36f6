//! Notes on what a whole run has left undone: targets, spec cases and clauses that no input
//! exercised, and earlier findings that it could not judge.
//!
//! Another node may have filled such a gap, so each of these notes has a [`Topic`] for `merge`.

use super::{NoteKind, Topic};
use derive_more::Display;

#[derive(Clone, Debug, Display)]
pub enum GapNote {
    #[display("{target} was not tested: {why}")]
    NotTested { target: String, why: Untested },
    #[display("{target}: no input entered the spec case that needs {conjunct}{}", z3(remarks))]
    CaseNotEntered { target: String, conjunct: String, remarks: Vec<SolverRemark> },
    /// The quote is the clause, or the name of the method.
    #[display("{why}: {quote}")]
    Unexercised { why: Unexercised, quote: String },
    #[display("the open finding {id} of {target} {doubt}{}: {message}", way_out(*doubt, id))]
    StaysOpen { id: String, target: String, message: String, doubt: Doubt },
    #[display("a node's finding {id} does not show now: {message}")]
    GoneInMerge { id: String, message: String },
}

/// Why a target got no valid call.
#[derive(Clone, Debug, Display)]
pub enum Untested {
    /// The conjuncts of its precondition that never held.
    #[display(
        "none of {calls} calls got past {}{}{}",
        conjuncts.join(", or "),
        if *suggests_any_state { "; --any-state also tries states that no calls lead to" } else { "" },
        z3(remarks)
    )]
    Rejected {
        calls: u64,
        conjuncts: Vec<String>,
        remarks: Vec<SolverRemark>,
        suggests_any_state: bool,
    },
    #[display("the driver never got as far as runrac, or the caller in jml/ always threw")]
    RunracNotReached,
    #[display("its precondition could not be evaluated within the budget")]
    PreconditionTooCostly,
    #[display("each of {calls} calls failed one of the test's assumptions")]
    AssumptionsFailed { calls: u64 },
    #[display("no valid call of a constructor gave the objects that it needs")]
    NoObjects,
    #[display("the time or the runs were used up before it was called; give it more")]
    NoTurn,
    #[display("no saved input is valid for it")]
    NoSavedInput,
    #[display("no node has saved a valid input for it")]
    NoInputInAnyNode,
    #[display("it called all {inputs} inputs invalid")]
    CommandRejectedAll { inputs: u64 },
}

/// How a contract that is checked has still said nothing.
#[derive(Clone, Debug, Display)]
pub enum Unexercised {
    #[display("no input was seen to run this changed method")]
    ChangedMethod,
    #[display("no input led to a valid call of this method")]
    NeverReached,
    #[display("no run got as far as this clause")]
    NoVerdict,
    #[display("the range of this quantifier was always empty")]
    EmptyRange,
    #[display("the left side of this `==>` was never true")]
    FalseAntecedent,
    #[display("no pair of calls was compared, since {_0}")]
    NoPair(Unpaired),
    #[display("static fields are the same for both calls, so what they may leak is not checked")]
    StaticsNotVaried,
}

/// Why a clause about two calls has judged no pair.
#[derive(Clone, Debug, Display)]
pub enum Unpaired {
    #[display("jmlfuzz does not call its method itself")]
    NotCalled,
    #[display("none of {tried} that differ met `{conjunct}`")]
    ConditionNeverHeld { tried: u64, conjunct: String },
    #[display("no two calls that differ were both valid for it and returned")]
    NoValidPair,
}

/// What Z3 has to say about a spec case that no input entered. Each is worded to follow "Z3".
#[derive(Clone, Debug, Display, PartialEq, Eq)]
pub enum SolverRemark {
    #[display("could help, and was not asked")]
    NotAsked,
    #[display("could help: install it, so that `z3` is on PATH")]
    NotInstalled,
    #[display("had no turn before the run ended")]
    NoTurn,
    #[display("found no answer in the time that it had")]
    Undecided,
    #[display("gave models that were no help, since it sees only part of the precondition")]
    ModelsRejected,
    #[display("failed: {_0}")]
    Failed(String),
    #[display(
        "proves {} unsatisfiable{}: {}",
        if *has_alternatives { "one spec case" } else { "it" },
        bounds.map(|bounds| bounds.to_string()).unwrap_or_default(),
        conflict(conjuncts)
    )]
    Refuted { conjuncts: Vec<String>, has_alternatives: bool, bounds: Option<ProofBounds> },
}

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
#[display(
    " within these bounds (lengths up to {longest}; {reach} turns of a quantifier or a loop, and \
     computed indices below that)"
)]
pub struct ProofBounds {
    pub longest: usize,
    pub reach: usize,
}

/// Why an earlier finding stays open, although it has not shown again.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
pub enum Doubt {
    #[display("lies outside these targets, and was not replayed")]
    OtherTarget,
    #[display("lies outside --pattern, and was not replayed")]
    OutsidePattern,
    #[display("is not judged under these options, which are not those that it was found with")]
    OtherOptions,
    #[display("does not show, but some JML of its file is wrong")]
    WrongJml,
    #[display(
        "cannot be replayed, since its input is gone or no longer fits the sources, the grammar, \
         --max-len or --max-calls"
    )]
    Unfit,
    #[display("does not show, but a check that it needs no longer runs")]
    CheckDidNotRun,
    #[display("does not show, but its input was not judged to the end")]
    NoVerdict,
    #[display("was not judged before the run was stopped")]
    NotReplayed,
}

impl Doubt {
    /// False where the user has asked for a run without the finding, or where its own check passed.
    pub fn fails_the_command(self) -> bool {
        match self {
            Self::OtherTarget | Self::OutsidePattern | Self::OtherOptions | Self::WrongJml => false,
            Self::Unfit | Self::CheckDidNotRun | Self::NoVerdict | Self::NotReplayed => true,
        }
    }
}

impl GapNote {
    pub fn kind(&self) -> NoteKind {
        use Unexercised::{EmptyRange, FalseAntecedent};
        match self {
            Self::NotTested { .. } => NoteKind::NoValidInput,
            Self::Unexercised { why: EmptyRange | FalseAntecedent, .. } => NoteKind::Vacuous,
            Self::StaysOpen { doubt: Doubt::Unfit, .. } => NoteKind::Skipped,
            Self::CaseNotEntered { .. }
            | Self::Unexercised { .. }
            | Self::StaysOpen { .. }
            | Self::GoneInMerge { .. } => NoteKind::Unchecked,
        }
    }

    pub(super) fn cause_in_short(&self) -> Option<String> {
        Some(match self {
            Self::NotTested { why: Untested::Rejected { .. }, .. } => {
                "no call got past the precondition".to_owned()
            }
            Self::NotTested { why, .. } => why.to_string(),
            Self::CaseNotEntered { .. } => "no input entered a spec case".to_owned(),
            Self::StaysOpen { doubt, .. } => format!("an open finding {doubt}"),
            Self::GoneInMerge { .. } => "a node's finding does not show now".to_owned(),
            Self::Unexercised { .. } => return None,
        })
    }

    pub(super) fn heading(&self) -> Option<String> {
        match self {
            Self::CaseNotEntered { target, .. } => Some(target.clone()),
            Self::Unexercised { why, .. } => Some(why.to_string()),
            Self::NotTested { .. } | Self::StaysOpen { .. } | Self::GoneInMerge { .. } => None,
        }
    }

    pub(super) fn topic(&self) -> Topic {
        match self.clone() {
            Self::NotTested { target, .. } => Topic::NotTested { target },
            Self::CaseNotEntered { target, conjunct, .. } => {
                Topic::CaseNotEntered { target, conjunct }
            }
            Self::Unexercised { why, quote } => match why {
                Unexercised::NeverReached => Topic::NeverReached,
                Unexercised::NoVerdict | Unexercised::EmptyRange | Unexercised::FalseAntecedent => {
                    Topic::SilentClause
                }
                Unexercised::NoPair(_) => Topic::NoPair { clause: quote },
                Unexercised::StaticsNotVaried | Unexercised::ChangedMethod => Topic::Other,
            },
            Self::StaysOpen { id, .. } | Self::GoneInMerge { id, .. } => {
                Topic::OpenFinding { finding: id }
            }
        }
    }
}

fn z3(remarks: &[SolverRemark]) -> String {
    remarks.iter().map(|remark| format!("; Z3 {remark}")).collect::<Vec<_>>().concat()
}

fn conflict(conjuncts: &[String]) -> String {
    match conjuncts {
        [only] => format!("{only} is never true"),
        _ => format!("{} conflict", conjuncts.join(" and ")),
    }
}

fn way_out(doubt: Doubt, id: &str) -> String {
    let advice = doubt.fails_the_command().then(|| format!(" (`jmlfuzz dismiss {id}` closes it)"));
    advice.unwrap_or_default()
}
