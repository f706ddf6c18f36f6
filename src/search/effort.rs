//! What the search's own work counts as.
//!
//! *Effort* is counted in the program's steps, of about a nanosecond each, and not by a clock. So a
//! seed repeats a run. It decides which unit, which style of batch and which entry comes next.

/// The round trip to the worker.
pub const PER_BATCH: u64 = 30_000;

/// The worker's work around one run.
pub const PER_RUN: u64 = 40;

/// Starting a new JVM. A unit pays for the JVMs that it wears out.
pub const PER_JVM: u64 = 300_000_000;

/// Mutating and encoding an input's values.
pub const PER_RESHAPED: u64 = 100;

/// The same again for each call of a sequence.
pub const PER_RESHAPED_CALL: u64 = 100;

/// Reporting a refused input, and decoding it to grant its wish.
pub const PER_WISH: u64 = 1000;

/// Choosing the calls and the values of a walk's phrase.
pub const PER_PHRASE: u64 = 200;

/// Overwriting a scalar in an encoded input.
pub const PER_PATCHED: u64 = 2;

/// Evaluating one instance of a quantifier in a repair.
pub const PER_TURN: u64 = 40;

/// Parsing one byte of a text that is put into a sentence.
pub const PER_PARSED_BYTE: u64 = 2000;
