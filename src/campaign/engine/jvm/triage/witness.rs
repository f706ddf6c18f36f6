//! A failing input, cut down to the calls that were really made.

use crate::finding::Remark;
use crate::input::{CallTable, Input, Made, Strings};
use crate::worker::{Failure, Outcome};

/// An input that made only valid calls, and how it failed.
#[derive(Clone)]
pub struct Witness {
    pub input: Input,
    pub failure: Failure,
    /// Whether the failure needs the input's strings as literals, which are interned, or as new objects.
    pub strings: Strings,
    /// What else happened in its run, and may be the cause.
    pub remarks: Vec<Remark>,
}

/// Tells the failure that is looked for from the others of an input.
pub type Wanted<'a> = &'a dyn Fn(&Input, &Failure) -> bool;

impl Witness {
    /// Drops the invalid calls, and those after the failure. None if no call had begun.
    pub fn new(table: &CallTable, input: &Input, made: &[Made], failure: &Failure) -> Option<Self> {
        let input = calls_until(table, input, made, failure);
        let call = input.calls.len().checked_sub(1)?;
        Some(Self {
            input,
            failure: Failure { call, ..failure.clone() },
            strings: Strings::Literals,
            remarks: Vec::new(),
        })
    }

    /// The first failure of a run that is wanted, if any is.
    pub(super) fn find(
        table: &CallTable,
        input: &Input,
        outcome: &Outcome,
        is_wanted: Wanted<'_>,
    ) -> Option<Self> {
        let failure = outcome.failures.iter().find(|failure| is_wanted(input, failure))?;
        Self::new(table, input, &outcome.made, failure)
    }
}

/// The calls that were made, up to the one that failed.
pub fn calls_until(table: &CallTable, input: &Input, made: &[Made], failure: &Failure) -> Input {
    let mut kept = made[..made.partition_point(|made| made.call <= failure.call)].to_vec();
    if let Some(last) = kept.last_mut().filter(|last| last.call == failure.call) {
        last.times = last.times.min(failure.repetition + 1);
    }
    table.pruner().keeping(input, &kept)
}
