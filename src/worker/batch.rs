//! Encoded inputs, each after its length.

use super::protocol::TAKE_TAPPED_CALLS;
use super::{BatchResult, Budget, Mode, Worker};
use crate::jvm::Request;
use crate::value::{Input, Menu};
use anyhow::Result;
use std::time::Instant;

/// A batch is full at this size, well within the processor's caches. One more input may overshoot.
pub const FULL_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Batch {
    bytes: Vec<u8>,
    /// Where each input's encoding starts, and how many calls it has.
    inputs: Vec<(u32, u32)>,
    /// Tells the worker which batches are alike in the static state that they write.
    pub(super) unit: usize,
}

impl Batch {
    /// Holds the first of some inputs, as many as fit.
    pub fn of(menu: &Menu, inputs: &[Input]) -> Self {
        let mut batch = Self::default();
        for input in inputs {
            if batch.is_full() || !batch.push(menu, input) {
                break;
            }
        }
        batch
    }

    /// Tells whether the input is small enough to be added.
    pub fn push(&mut self, menu: &Menu, input: &Input) -> bool {
        let start = self.bytes.len() + 4;
        self.bytes.extend_from_slice(&[0; 4]);
        menu.encode(input, &mut self.bytes);
        let length = self.bytes.len() - start;
        if length > menu.max_bytes() {
            self.bytes.truncate(start - 4);
            return false;
        }
        self.bytes[start - 4..start].copy_from_slice(&(length as u32).to_le_bytes());
        self.inputs.push((start as u32, input.calls.len() as u32));
        self.unit = 2 * menu.callables[0].index + usize::from(menu.is_chained);
        true
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.inputs.clear();
    }

    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    pub fn is_full(&self) -> bool {
        self.bytes.len() >= FULL_BYTES
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn input(&self, menu: &Menu, index: usize) -> Input {
        menu.decode(self.encoded(index))
    }

    pub fn encoded(&self, index: usize) -> &[u8] {
        let end = self.inputs.get(index + 1).map_or(self.bytes.len(), |next| next.0 as usize - 4);
        &self.bytes[self.inputs[index].0 as usize..end]
    }

    pub(super) fn calls_of(&self, index: usize) -> usize {
        self.inputs.get(index).map_or(0, |input| input.1 as usize)
    }
}

impl Worker<'_> {
    /// As JSON, the calls that a tapped driver has made since the last time of asking. None if the
    /// JVM was lost.
    pub fn take_tapped_calls(&mut self) -> Result<Option<String>> {
        let Some(jvm) = &mut self.jvm else { return Ok(None) };
        jvm.ask(Request::new().integer(TAKE_TAPPED_CALLS))?.text().map(Some)
    }

    /// Like [`Self::run`]. A lost JVM cannot tell which of the earlier calls of its input were valid,
    /// so those are run once more.
    pub fn run_inputs(
        &mut self,
        menu: &Menu,
        batch: &Batch,
        mode: Mode,
        budget: Budget,
        stop_at: Option<Instant>,
    ) -> Result<BatchResult> {
        let mut result = self.run(batch, mode, budget, stop_at)?;
        if let (true, [outcome]) = (result.is_lost, &mut result.outcomes[..])
            && let Some(last) = outcome.made.first().filter(|last| last.call > 0)
        {
            let mut earlier = batch.input(menu, outcome.index);
            earlier.calls.truncate(last.call);
            let again = self.run(&Batch::of(menu, &[earlier]), Mode::Judge, budget, None)?;
            outcome.made.splice(..0, again.outcomes.into_iter().flat_map(|outcome| outcome.made));
        }
        Ok(result)
    }
}
