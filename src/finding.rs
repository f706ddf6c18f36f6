//! Findings: failures on a valid input that have been confirmed by running the input again.
//!
//! A finding is data. [`FindingCause`] holds what went wrong, and its `Display` is the only place
//! where a finding's message is worded.

use crate::hash::stable_hash;
use crate::java::Location;
use derive_more::Display;
use humantime::format_duration;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Finding {
    /// The fingerprint, unless the output folder knows the finding by another id.
    pub id: String,
    /// The same in each checkout, and after edits elsewhere in the code.
    pub fingerprint: String,
    /// A hash of the file and line, which is the id in a record without a fingerprint.
    pub id_of_line: String,
    /// Why the user has accepted it, if they have. The reason may be empty.
    pub accepted: Option<String>,
    /// The same line in other overloads, where they fail alike.
    pub also_at: Vec<Location>,
    pub cause: FindingCause,
    /// The method that the fuzzer called, or the command line, or the server's address.
    pub target: String,
    pub location: Location,
    pub source_line: Option<String>,
    /// The Java statements that reproduce the failure.
    pub java: Vec<String>,
    /// For a clause about two calls, the statements that lead to each call. For a difference, the
    /// statements and the outcome in each version.
    pub sides: Option<[Vec<String>; 2]>,
    /// The sub-expressions of the failed clause, with their values.
    pub values: Vec<(String, String)>,
    pub remarks: Vec<Remark>,
    /// The saved input, relative to the output folder. A replay of one input saves none.
    pub input: Option<PathBuf>,
}

impl Finding {
    /// The id is a hash of `identity`: a text that is the same whenever the same fault is found
    /// again, such as the kind with the text of the line. Stored findings are matched by their ids.
    pub fn new(identity: &str, cause: FindingCause, target: String, location: Location) -> Self {
        Self {
            id: id_for(identity),
            fingerprint: id_for(identity),
            id_of_line: id_for(identity),
            accepted: None,
            also_at: Vec::new(),
            cause,
            target,
            location,
            source_line: None,
            java: Vec::new(),
            sides: None,
            values: Vec::new(),
            remarks: Vec::new(),
            input: None,
        }
    }
}

/// Something in a finding's run that a prover may have been told to ignore.
#[derive(Clone, Debug, Display)]
pub enum Remark {
    #[display("this run overflows at {at}: {operation}; --assume-no-overflow leaves such runs out")]
    Overflow { operation: String, at: Location },
    #[display("this run computes {value} at {at}; --assume-finite leaves such runs out")]
    NotFinite { value: String, at: Location },
    #[display("an argument is NaN or infinite; --assume-finite leaves such runs out")]
    ArgumentNotFinite,
}

pub fn id_for(identity: &str) -> String {
    format!("{:06x}", stable_hash(identity) >> 8)
}

/// How surely a finding is a fault that needs a fix. The surest comes first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Worth {
    /// A contract, a law or an assertion is broken.
    Promise,
    Hang,
    /// The JVM has thrown, so no one has thought of the case.
    Accident,
    Other,
}

impl Worth {
    pub fn of(kind: FindingKind, exception: Option<&str>, message: &str) -> Self {
        const ACCIDENTS: [&str; 7] = [
            "ArrayIndexOutOfBoundsException",
            "ArrayStoreException",
            "ClassCastException",
            "NegativeArraySizeException",
            "NullPointerException",
            "StackOverflowError",
            "StringIndexOutOfBoundsException",
        ];
        let name = exception.and_then(|class| class.strip_prefix("java.lang."));
        match kind {
            FindingKind::Hang => Self::Hang,
            // Any other of that class comes from one of the JDK's own checks.
            FindingKind::Exception if message.ends_with("ArithmeticException: / by zero") => {
                Self::Accident
            }
            FindingKind::Exception if name.is_some_and(|it| ACCIDENTS.contains(&it)) => {
                Self::Accident
            }
            FindingKind::Exception | FindingKind::Exit => Self::Other,
            _ => Self::Promise,
        }
    }
}

/// The kinds of finding, as `summary.json` and SARIF's rules name them.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumString,
)]
#[strum(serialize_all = "kebab-case")]
pub enum FindingKind {
    Postcondition,
    Signals,
    Exception,
    Invariant,
    Constraint,
    Precondition,
    Assertion,
    LoopInvariant,
    Variant,
    Frame,
    Null,
    Undefined,
    Overflow,
    Hang,
    Exit,
    Relation,
    Law,
    Difference,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What went wrong. A lone `String` is the source text of the conjunct that failed.
#[derive(Clone, Debug, Display)]
pub enum FindingCause {
    #[display("postcondition failed: {_0}")]
    Postcondition(String),
    #[display("relation failed: {_0}")]
    Relation(String),
    #[display("law broken: {statement}{}", after(", but it threw ", thrown.as_ref()))]
    Law { statement: &'static str, thrown: Option<Thrown> },
    #[display("invariant failed: {_0}")]
    Invariant(String),
    #[display("constraint failed: {_0}")]
    Constraint(String),
    #[display("loop invariant failed: {_0}")]
    LoopInvariant(String),
    #[display("assertion failed: {_0}")]
    JmlAssertion(String),
    #[display("undefined clause: {_0}")]
    Undefined(String),
    /// Non-null is JML's default and has no source text, so the contract says how it failed.
    Null(String),
    #[display(
        "signals clause failed: {conjunct}{}{}",
        after(", for ", thrown.as_ref()),
        after(" at ", thrown_at.as_ref())
    )]
    Signals { conjunct: String, thrown: Option<Thrown>, thrown_at: Option<Location> },
    /// `values` tells how the variant failed to fall.
    #[display("variant failed: {conjunct}{}", after(": ", values.as_ref()))]
    Variant { conjunct: String, values: Option<String> },
    #[display("frame broken: {} changed, outside `{clause}`", after("", changed.as_ref()))]
    Frame { clause: String, changed: Option<ChangedPlace> },
    /// The program has called `callee` outside its precondition.
    #[display(
        "precondition of {callee} failed: {}{conjunct}",
        if *has_alternatives { "no spec case applies; the nearest needs " } else { "" }
    )]
    Precondition { callee: String, conjunct: String, has_alternatives: bool },
    #[display("integer overflow{}", after(": ", operation.as_ref()))]
    Overflow { operation: Option<String> },
    /// An `OutOfMemoryError` names the JVM option that limited the heap, since Java's own limit
    /// grows with the machine and the call may well fit into that.
    #[display(
        "exception not allowed: {thrown}{}",
        heap_limit.as_ref().map(|limit| format!(" (with {limit})")).unwrap_or_default()
    )]
    Exception { thrown: Thrown, heap_limit: Option<String> },
    #[display("assertion failed: {_0}")]
    JavaAssertion(Thrown),
    #[display("exit: the program ends the JVM")]
    Exit,
    #[display("hang: the call does not end within {}", format_duration(*timeout))]
    Hang { timeout: Duration },
    #[display("difference: {}", _0.describe(["the old version", "the new one"]))]
    Difference(Box<Difference>),
    /// Kelinci's protocol tells nothing more about a crash.
    #[display("the server reports a crash")]
    ServerCrash,
    /// The headline is the line of the command's output that names the error.
    #[display("{failure}{}", after(": ", headline.as_ref()))]
    Command { failure: CommandFailure, headline: Option<String> },
}

/// What one call does in two versions of the program. Each pair has the old version first.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Difference {
    /// The first part that differs, such as `result[2]`, and its values. None if the two calls do not
    /// even end alike.
    pub part: Option<(String, [String; 2])>,
    /// As in "returns {1, 2}", or "leaves a as {2, 1}".
    pub outcomes: [String; 2],
}

impl Difference {
    /// `names` are what the two versions are called.
    pub fn describe(&self, [first, second]: [&str; 2]) -> String {
        match (&self.part, &self.outcomes) {
            (Some((part, [old, new])), _) => {
                format!("{part} is {old} in {first}, and {new} in {second}")
            }
            (None, [old, new]) => format!("{first} {old}, and {second} {new}"),
        }
    }

    /// For each version, some statements with its outcome after them.
    pub fn sides(&self, java: &[String]) -> [Vec<String>; 2] {
        self.outcomes.each_ref().map(|outcome| [java, &[format!("// {outcome}")]].concat())
    }
}

/// A Java exception or error.
#[derive(Clone, Debug, Display)]
#[display("{class}{}", after(": ", message.as_ref()))]
pub struct Thrown {
    pub class: String,
    pub message: Option<String>,
}

/// What changed, though a frame condition forbids it. The agent cannot tell whose field or which
/// array that was.
#[derive(Clone, Debug, Display, PartialEq, Eq)]
pub enum ChangedPlace {
    #[display("the field `{_0}`")]
    Field(String),
    /// The type is without its package, as `int[]` or `String[]`.
    #[display("element {index} of one {array_type}")]
    Element { index: usize, array_type: String },
    /// What one of the JDK's collections or builders holds.
    #[display("the content of one {class}")]
    Content { class: String },
}

/// How a run of `--command` failed.
#[derive(Clone, Copy, Debug, Display)]
pub enum CommandFailure {
    #[display("exit status {_0}")]
    Status(i32),
    #[display("ended by {}", signal_name(*_0))]
    Signal(i32),
    #[display("hang: it does not end within {}", format_duration(*timeout))]
    Hang { timeout: Duration },
    #[display("it takes more than {} MiB", limit_bytes >> 20)]
    OutOfMemory { limit_bytes: u64 },
}

impl FindingCause {
    pub fn worth(&self) -> Worth {
        let thrown = if let Self::Exception { thrown, .. } = self { Some(thrown) } else { None };
        Worth::of(self.kind(), thrown.map(|it| &*it.class), &self.to_string())
    }

    pub fn kind(&self) -> FindingKind {
        match self {
            Self::Postcondition(_) => FindingKind::Postcondition,
            Self::Relation(_) => FindingKind::Relation,
            Self::Law { .. } => FindingKind::Law,
            Self::Difference(_) => FindingKind::Difference,
            Self::Invariant(_) => FindingKind::Invariant,
            Self::Constraint(_) => FindingKind::Constraint,
            Self::LoopInvariant(_) => FindingKind::LoopInvariant,
            Self::JmlAssertion(_) | Self::JavaAssertion(_) => FindingKind::Assertion,
            Self::Undefined(_) => FindingKind::Undefined,
            Self::Null(_) => FindingKind::Null,
            Self::Signals { .. } => FindingKind::Signals,
            Self::Variant { .. } => FindingKind::Variant,
            Self::Frame { .. } => FindingKind::Frame,
            Self::Precondition { .. } => FindingKind::Precondition,
            Self::Overflow { .. } => FindingKind::Overflow,
            Self::Exception { .. } | Self::ServerCrash => FindingKind::Exception,
            Self::Hang { .. } | Self::Command { failure: CommandFailure::Hang { .. }, .. } => {
                FindingKind::Hang
            }
            Self::Exit | Self::Command { .. } => FindingKind::Exit,
        }
    }

    /// The source text of the part of a contract that failed, if a contract did.
    pub fn conjunct(&self) -> Option<&str> {
        match self {
            Self::Postcondition(conjunct)
            | Self::Relation(conjunct)
            | Self::Invariant(conjunct)
            | Self::Constraint(conjunct)
            | Self::LoopInvariant(conjunct)
            | Self::JmlAssertion(conjunct)
            | Self::Undefined(conjunct)
            | Self::Null(conjunct)
            | Self::Signals { conjunct, .. }
            | Self::Variant { conjunct, .. }
            | Self::Frame { clause: conjunct, .. }
            | Self::Precondition { conjunct, .. } => Some(conjunct),
            Self::Overflow { .. }
            | Self::Difference(_)
            | Self::Law { .. }
            | Self::Exception { .. }
            | Self::JavaAssertion(_)
            | Self::Exit
            | Self::Hang { .. }
            | Self::ServerCrash
            | Self::Command { .. } => None,
        }
    }
}

/// A separator and a detail, or nothing if there is no detail.
fn after(separator: &str, detail: Option<impl std::fmt::Display>) -> String {
    detail.map(|detail| format!("{separator}{detail}")).unwrap_or_default()
}

fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), str::to_owned)
}
