//! A batch: encoded inputs, each after its length, as the worker reads them from shared memory.

use crate::input::{CallTable, Family, Input};

/// A batch is full at this size, well within the processor's caches. One more input may overshoot.
pub const FULL_BYTES: usize = 256 << 10;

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

    /// Adds at most `most` inputs of a family. Each of them has `calls` calls.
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
        self.with_trees
            .get(index)
            .cloned()
            .unwrap_or_else(|| table.codec().decode(self.encoded(index)))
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
