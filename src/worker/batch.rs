//! Encoded inputs, each after its length.

use super::protocol::TAKE_TAPPED_CALLS;
use super::{BatchResult, Budget, Mode, Worker};
use crate::input::{CallTable, Family, Input};
use crate::jvm::Request;
use anyhow::Result;
use std::time::Instant;

/// A batch is full at this size, well within the processor's caches. One more input may overshoot.
pub const FULL_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Batch {
    bytes: Vec<u8>,
    /// Where each input's encoding starts, and how many calls it has.
    inputs: Vec<(u32, u32)>,
    /// The inputs themselves, where getting them back would take a parser.
    with_trees: Vec<Input>,
    /// Tells the worker which batches are alike in the static state that they write.
    pub(super) unit: usize,
    /// Whether its inputs are mostly one call each.
    pub(super) are_alone: bool,
    /// The comparison whose nearest operands are wanted.
    pub goal: Option<i32>,
}

impl Batch {
    /// Holds the first of some inputs, as many as fit.
    pub fn of(table: &CallTable, inputs: &[Input]) -> Self {
        let mut batch = Self::default();
        for input in inputs {
            if batch.is_full() || !batch.push(table, input) {
                break;
            }
        }
        batch
    }

    /// Tells whether the input is small enough to be added.
    pub fn push(&mut self, table: &CallTable, input: &Input) -> bool {
        let start = self.bytes.len() + 4;
        self.bytes.extend_from_slice(&[0; 4]);
        table.encode(input, &mut self.bytes);
        let length = self.bytes.len() - start;
        if length > table.max_bytes() {
            self.bytes.truncate(start - 4);
            return false;
        }
        self.bytes[start - 4..start].copy_from_slice(&(length as u32).to_le_bytes());
        self.inputs.push((start as u32, input.calls.len() as u32));
        if table.has_grammar {
            self.with_trees.push(input.clone());
        }
        self.belong_to(table);
        true
    }

    /// For a driver.
    pub fn push_bytes(&mut self, table: &CallTable, bytes: &[u8]) {
        let start = self.bytes.len() + 4;
        self.bytes.extend_from_slice(&[0; 4]);
        table.encode_raw_head(bytes.len(), &mut self.bytes);
        self.bytes.extend_from_slice(bytes);
        let length = (self.bytes.len() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
        self.inputs.push((start as u32, 1));
        self.belong_to(table);
    }

    /// Adds at most so many of a family, whose inputs have that many calls.
    pub fn push_family(&mut self, table: &CallTable, family: &Family, calls: usize, most: usize) {
        let (start, stride) = (self.bytes.len(), 4 + family.base.len());
        let count = family.words.len().min(most).min((FULL_BYTES - start).div_ceil(stride));
        self.bytes.extend_from_slice(&(family.base.len() as u32).to_le_bytes());
        self.bytes.extend_from_slice(&family.base);
        // A few long copies take less time than many short ones.
        while let missing @ 1.. = start + count * stride - self.bytes.len() {
            self.bytes.extend_from_within(start..self.bytes.len().min(start + missing));
        }
        let copies = self.bytes[start..].chunks_exact_mut(stride).zip(&family.words);
        let spots = copies.map(|(copy, &word)| (&mut copy[4 + family.offset..], word));
        match family.size {
            1 => spots.for_each(overwrite::<1>),
            2 => spots.for_each(overwrite::<2>),
            4 => spots.for_each(overwrite::<4>),
            _ => spots.for_each(overwrite::<8>),
        }
        let starts = (0..count).map(|index| (start + index * stride + 4) as u32);
        self.inputs.extend(starts.map(|start| (start, calls as u32)));
        self.belong_to(table);
    }

    fn belong_to(&mut self, table: &CallTable) {
        self.unit = 2 * table.callables[0].index + usize::from(table.is_chained);
        self.are_alone = !table.is_chained;
    }

    /// The index in the program of its unit's first callable.
    pub(super) fn first_callable(&self) -> usize {
        self.unit / 2
    }

    /// One of its inputs, to be run again.
    pub(super) fn only(&self, index: usize) -> Self {
        let encoded = self.encoded(index);
        Self {
            bytes: [&(encoded.len() as u32).to_le_bytes(), encoded].concat(),
            inputs: vec![(4, self.inputs[index].1)],
            unit: self.unit,
            ..Self::default()
        }
    }

    pub fn clear(&mut self) {
        self.goal = None;
        self.bytes.clear();
        self.inputs.clear();
        self.with_trees.clear();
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

    pub fn input(&self, table: &CallTable, index: usize) -> Input {
        self.with_trees.get(index).cloned().unwrap_or_else(|| table.decode(self.encoded(index)))
    }

    pub fn encoded(&self, index: usize) -> &[u8] {
        let end = self.inputs.get(index + 1).map_or(self.bytes.len(), |next| next.0 as usize - 4);
        &self.bytes[self.inputs[index].0 as usize..end]
    }

    pub(super) fn calls_of(&self, index: usize) -> usize {
        self.inputs.get(index).map_or(0, |input| input.1 as usize)
    }
}

fn overwrite<const SIZE: usize>((bytes, word): (&mut [u8], u64)) {
    bytes[..SIZE].copy_from_slice(&word.to_le_bytes()[..SIZE]);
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
        table: &CallTable,
        batch: &Batch,
        mode: Mode,
        budget: Budget,
        stop_at: Option<Instant>,
    ) -> Result<BatchResult> {
        let mut result = self.run(batch, mode, budget, stop_at)?;
        if let (true, [outcome]) = (result.is_lost, &mut result.outcomes[..])
            && let Some(last) = outcome.made.first().filter(|last| last.call > 0)
        {
            let mut earlier = batch.input(table, outcome.index);
            earlier.calls.truncate(last.call);
            let again = self.run(&Batch::of(table, &[earlier]), Mode::Judge, budget, None)?;
            outcome.made.splice(..0, again.outcomes.into_iter().flat_map(|outcome| outcome.made));
        }
        Ok(result)
    }
}
