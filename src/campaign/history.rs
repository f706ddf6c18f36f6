//! A failure that does not replay alone may need what earlier inputs left behind.

use super::replay::{Replayer, Witness};
use crate::input::{CallTable, Input, Oracle, trim};
use crate::interrupt;
use crate::worker::{Batch, Worker};
use anyhow::Result;
use std::time::Duration;

/// What only a fresh JVM forgets, such as a system property, is costly to shrink against.
const MOST_FRESH_JVMS: usize = 24;

/// Where a failing input ran.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub batch: &'a Batch,
    pub index: usize,
    pub corpus: &'a [&'a Input],
}

impl History<'_> {
    /// The input after those before it in its batch, after the corpus, and after itself.
    fn candidates(self, table: &CallTable, input: &Input) -> [Input; 3] {
        [
            after((0..self.index).rev().map(|index| self.batch.input(table, index)), table, input),
            after(self.corpus.iter().rev().copied().cloned(), table, input),
            after(std::iter::repeat(input.clone()), table, input),
        ]
    }
}

/// Puts as many inputs before one as there is room for. They come latest first.
fn after(earlier: impl Iterator<Item = Input>, table: &CallTable, input: &Input) -> Input {
    let (mut calls, mut bytes) = (0, 0);
    let fitting = std::iter::once(input.clone()).chain(earlier).take_while(|each| {
        calls += each.total_calls();
        bytes += table.to_bytes(each).len();
        calls <= table.max_calls && bytes <= table.max_bytes()
    });
    let mut joined = Input::default();
    fitting.collect::<Vec<_>>().iter().rev().for_each(|each| joined.append(each));
    joined
}

impl Replayer<'_> {
    /// A sequence with the earlier calls that the failure needs, which shows it in a fresh JVM.
    pub fn confirm_with_history(
        &self,
        worker: &mut Worker<'_>,
        input: &Input,
        history: History<'_>,
        patience: Duration,
    ) -> Result<Option<Witness>> {
        for joined in history.candidates(self.table, input) {
            if joined.calls.len() <= input.calls.len() {
                continue;
            }
            let Some(whole) = self.confirm(&joined, patience)? else { continue };
            let shrunk = self.shrink_afresh(worker, whole.clone())?;
            if let Some(confirmed) = self.confirm(&shrunk.input, patience)? {
                return Ok(Some(confirmed));
            }
            let mut oracle = InFreshJvms { replayer: self, patience, started: 0 };
            // Chance can make a failure come once, so it must come again.
            return self.confirm(&trim(self.table, whole.input, &mut oracle)?, patience);
        }
        Ok(None)
    }
}

struct InFreshJvms<'a> {
    replayer: &'a Replayer<'a>,
    patience: Duration,
    started: usize,
}

impl Oracle for InFreshJvms<'_> {
    fn first_failing(&mut self, candidates: &[Input]) -> Result<Option<Input>> {
        for candidate in candidates {
            if !self.has_patience() {
                break;
            }
            self.started += 1;
            if let Some(witness) = self.replayer.see_fresh(candidate, self.patience)? {
                return Ok(Some(witness.input));
            }
        }
        Ok(None)
    }

    fn has_patience(&self) -> bool {
        self.started < MOST_FRESH_JVMS && !interrupt::requested()
    }
}
