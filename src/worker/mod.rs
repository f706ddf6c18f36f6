//! Workers: JVMs that run batches of inputs against the instrumented program.
//!
//! The program shares its JVM with the agent, so it can hang or end that JVM, and can spoil what the
//! agent replies. A [`Worker`] therefore checks each reply, turns the loss of its JVM into a failure
//! of the input that was running, and starts a new JVM for the next batch. It only reports failures.
//! Whether one is a finding is for `campaign` to decide.

mod batch;
mod counts;
mod coverage;
mod dependencies;
mod executable;
mod failure;
mod memory;

mod outcome;
pub mod path;
mod request;
mod runner;
mod secrets;
mod setup;
mod tear_down;
mod tuning;
mod unguided;
mod variant;
mod watchdog;

pub use batch::Batch;
pub use counts::{Calls, ConjunctCounts};
pub use coverage::{ClassCoverage, Counter, Counters, LineCoverage, Tried};
pub use dependencies::{Constants, Dependencies};
pub use executable::Executable;
pub use failure::{Failure, FailureKind};
pub use memory::Feedback;

pub use outcome::{BatchResult, Outcome};
#[cfg(any(test, fuzzing))]
pub use outcome::{Bounds, read_question, read_result};
pub use request::{Budget, Mode};
pub use runner::{ExternalChecker, Worker, Workers};
pub use setup::{CallableSetup, FixtureSetup, HookSetup, ModulePath, Reserved, RunracSetup};
pub use variant::Variant;
