//! A failure that does not replay alone may need the static state that earlier inputs left behind.

use super::Witness;
use super::replayer::Replayer;
use crate::input::{CallTable, Input, Oracle, Strings, trim};
use crate::interrupt;
use crate::worker::{Batch, Worker};
use anyhow::Result;

/// Some state, such as a system property, is reset only by a fresh JVM. Shrinking then needs a JVM for
/// each candidate, and starts at most this many.
const MOST_FRESH_JVMS: usize = 24;

/// What ran before a failing input: the inputs before `index` in its batch, and the corpus.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub batch: &'a Batch,
    pub index: usize,
    pub corpus: &'a [&'a Input],
}

impl History<'_> {
    /// Three sequences that end with the input: one after its batch, one after the corpus, and one
    /// after copies of itself.
    fn candidates(self, table: &CallTable, input: &Input) -> [Input; 3] {
        [
            after((0..self.index).rev().map(|index| self.batch.input(table, index)), table, input),
            after(self.corpus.iter().rev().copied().cloned(), table, input),
            after(std::iter::repeat(input.clone()), table, input),
        ]
    }
}

/// Puts as many earlier inputs before an input as the limits allow. `earlier` gives the latest first.
fn after(earlier: impl Iterator<Item = Input>, table: &CallTable, input: &Input) -> Input {
    let (mut calls, mut bytes) = (0, 0);
    let fitting = std::iter::once(input.clone()).chain(earlier).take_while(|each| {
        calls += each.total_calls();
        bytes += table.codec().to_bytes(each).len();
        calls <= table.max_calls && bytes <= table.max_bytes()
    });
    let mut joined = Input::default();
    fitting.collect::<Vec<_>>().iter().rev().for_each(|each| joined.append(each));
    joined
}

/// Finds a sequence that shows the failure in a fresh JVM: the input, after the earlier calls it needs.
pub fn confirm(
    replayer: &Replayer<'_>,
    worker: &mut Worker<'_>,
    input: &Input,
    history: History<'_>,
) -> Result<Option<Witness>> {
    for joined in history.candidates(replayer.table, input) {
        if joined.calls.len() <= input.calls.len() {
            continue;
        }
        let Some(whole) = replayer.confirm(&joined)? else { continue };
        let shrunk = replayer.shrink_afresh(worker, whole.clone())?;
        if let Some(confirmed) = replayer.confirm(&shrunk.input)? {
            return Ok(Some(confirmed));
        }
        let trimmed = trim(replayer.table, whole.input, &mut InFreshJvms { replayer, started: 0 })?;
        // Chance can make a failure come once, so it must come again.
        return replayer.confirm(&trimmed);
    }
    Ok(None)
}

struct InFreshJvms<'a> {
    replayer: &'a Replayer<'a>,
    started: usize,
}

impl Oracle for InFreshJvms<'_> {
    fn first_accepted(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        for candidate in candidates {
            if !self.has_patience() {
                break;
            }
            self.started += 1;
            if let Some(witness) = self.replayer.confirm_with(candidate, Strings::Literals)? {
                return Ok(Some(witness.input));
            }
        }
        Ok(None)
    }

    fn has_patience(&self) -> bool {
        self.started < MOST_FRESH_JVMS && !interrupt::requested()
    }
}
