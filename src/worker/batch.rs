//! A batch: encoded inputs, each after its length, as the worker reads them from shared memory.
//!
//! In the place of a length there may be a *head*: minus the number of inputs in a family, or
//! [`BatchCodes::WALK`]. The steps that the family or the walk is allowed follow it.

use super::request::BatchCodes;
use crate::input::{CallTable, Family, Input};
use std::ops::Range;

/// A batch is full at this size, well within the processor's caches. One more input may overshoot.
pub const FULL_BYTES: usize = 256 << 10;

/// The most bytes that stand before an input: a head, an allowance and a length.
pub const FRAMING_BYTES: usize = 12;

#[derive(Clone, Default)]
pub struct Batch {
    bytes: Vec<u8>,
    /// Where each input's encoding starts, and how many calls it has.
    inputs: Vec<(u32, u32)>,
    /// The inputs themselves, if they hold derivation trees. Getting those back would take a parser.
    with_trees: Vec<Input>,
    /// Tells the worker which batches are alike in the static state that they write.
    pub(super) unit: usize,
    /// Whether its inputs are mostly one call each.
    pub(super) are_lone_calls: bool,
    /// The comparison for which the input with the nearest operands is wanted.
    pub goal: Option<i32>,
    /// The indices of the inputs that are walks.
    pub walks: Range<usize>,
}

impl Batch {
    /// A batch of as many of the inputs as fit, from the first on.
    pub fn of(table: &CallTable, inputs: &[Input]) -> Self {
        let mut batch = Self::default();
        for input in inputs {
            if batch.is_full() || !batch.push(table, input) {
                break;
            }
        }
        batch
    }

    /// Adds an input, unless its encoding is too large. Tells whether it was added.
    pub fn push(&mut self, table: &CallTable, input: &Input) -> bool {
        let start = self.bytes.len() + 4;
        self.bytes.extend_from_slice(&[0; 4]);
        table.codec().encode(input, &mut self.bytes);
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

    /// Adds a driver's input.
    pub fn push_bytes(&mut self, table: &CallTable, bytes: &[u8]) {
        let start = self.bytes.len() + 4;
        self.bytes.extend_from_slice(&[0; 4]);
        table.codec().encode_raw_head(bytes.len(), &mut self.bytes);
        self.bytes.extend_from_slice(bytes);
        let length = (self.bytes.len() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
        self.inputs.push((start as u32, 1));
        self.belong_to(table);
    }

    /// Adds a walk of so many calls. It ends early once it has taken `allowance` steps.
    pub fn push_walk(&mut self, table: &CallTable, encoded: &[u8], calls: usize, allowance: u32) {
        self.push_words([BatchCodes::WALK as u32, allowance, encoded.len() as u32]);
        let first = if self.walks.is_empty() { self.len() } else { self.walks.start };
        self.inputs.push((self.bytes.len() as u32, calls as u32));
        self.bytes.extend_from_slice(encoded);
        self.walks = first..self.len();
        self.belong_to(table);
    }

    /// Adds at most `most` inputs of a family. Each of them has `calls` calls. Once they have taken
    /// `allowance` steps together, the rest are passed over.
    pub fn push_family(
        &mut self,
        table: &CallTable,
        family: &Family,
        (calls, most): (usize, usize),
        allowance: u32,
    ) {
        let (room, stride) = (FULL_BYTES - self.bytes.len(), 4 + family.base.len());
        let count = family.words.len().min(most).min(room.div_ceil(stride));
        self.push_words([count.wrapping_neg() as u32, allowance, family.base.len() as u32]);
        let start = self.bytes.len() - 4;
        self.bytes.extend_from_slice(&family.base);
        Family::repeat(&mut self.bytes, start, count);
        family.write_words(&mut self.bytes[start..], stride, 4);
        let starts = (0..count).map(|index| (start + index * stride + 4) as u32);
        self.inputs.extend(starts.map(|start| (start, calls as u32)));
        self.belong_to(table);
    }

    fn push_words(&mut self, words: [u32; 3]) {
        self.bytes.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
    }

    fn belong_to(&mut self, table: &CallTable) {
        self.unit = 2 * table.callables[0].index + usize::from(table.is_chained);
        self.are_lone_calls = !table.is_chained;
    }

    /// The index in the program of its unit's first callable.
    pub(super) fn first_callable(&self) -> usize {
        self.unit / 2
    }

    /// A batch with just one of these inputs.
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
        (self.goal, self.walks) = (None, 0..0);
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
        self.with_trees
            .get(index)
            .cloned()
            .unwrap_or_else(|| table.codec().decode(self.encoded(index)))
    }

    pub fn encoded(&self, index: usize) -> &[u8] {
        let (before, rest) = self.bytes.split_at(self.inputs[index].0 as usize);
        &rest[..before.last_chunk().map_or(0, |&length| u32::from_le_bytes(length)) as usize]
    }

    pub(super) fn calls_of(&self, index: usize) -> usize {
        self.inputs.get(index).map_or(0, |input| input.1 as usize)
    }
}
