//! The search in a program that a Kelinci server runs. All that comes back is AFL's hashed map.

use super::corpus::{Corpus, Entry, Worth};
use crate::input::{CallTable, Comparisons, Dictionary, Generator, Input};
use crate::kelinci::{Run, Status};
use fastrand::Rng;
use std::collections::VecDeque;

/// The longest stretch of numbers that one mutation adds.
const REACH: usize = 32;

/// For each entry of the map, the buckets of hit counts that some run has reached, one bit each.
struct SeenMap(Vec<u8>);

/// What a run has reached that no earlier run with the same status had.
pub struct Novelty {
    /// The entries of the map that are new altogether.
    pub entries: Vec<u16>,
    /// The number of new buckets, in new and in known entries.
    pub features: usize,
    /// Whether the input has joined the corpus.
    pub is_kept: bool,
}

impl SeenMap {
    fn new() -> Self {
        Self(vec![0; 1 << u16::BITS])
    }

    /// Gives the entries that no run had hit, and the number of new buckets.
    fn add(&mut self, run: &Run) -> (Vec<u16>, usize) {
        let (mut entries, mut buckets) = (Vec::new(), 0);
        for &(entry, count) in run.hits.iter().chain(&[Run::ALWAYS_HIT]) {
            let seen = &mut self.0[usize::from(entry)];
            entries.extend((*seen == 0).then_some(entry));
            buckets += usize::from(*seen & bucket(count) == 0);
            *seen |= bucket(count);
        }
        (entries, buckets)
    }
}

/// AFL's classes of hit counts, one bit each.
fn bucket(count: u8) -> u8 {
    1 << [1, 2, 3, 7, 15, 31, 127].partition_point(|&most| most < count)
}

pub struct RemoteSearch<'a> {
    table: &'a CallTable,
    dictionary: &'a Dictionary,
    rng: Rng,
    corpus: Corpus,
    waiting: VecDeque<Input>,
    /// As in AFL, runs that pass, crash and time out each have a map of their own.
    passing: SeenMap,
    crashing: SeenMap,
    timing_out: SeenMap,
}

impl<'a> RemoteSearch<'a> {
    pub fn new(
        table: &'a CallTable,
        dictionary: &'a Dictionary,
        seed: u64,
        seeds: Vec<Input>,
    ) -> Self {
        Self {
            table,
            dictionary,
            rng: Rng::with_seed(seed),
            corpus: Corpus::default(),
            waiting: seeds.into(),
            passing: SeenMap::new(),
            crashing: SeenMap::new(),
            timing_out: SeenMap::new(),
        }
    }

    /// These inputs run next, unchanged.
    pub fn offer(&mut self, inputs: Vec<Input>) {
        self.waiting.extend(inputs);
    }

    pub fn kept_inputs(&self) -> usize {
        self.corpus.valid().len()
    }

    pub fn next_input(&mut self) -> Input {
        self.waiting.pop_front().unwrap_or_else(|| {
            let parent = self.corpus.choose(&mut self.rng);
            let mut generator = Generator::new(self.table, self.dictionary, &mut self.rng, REACH);
            let Some(parent) = parent else { return generator.input() };
            let mut bytes = parent.bytes.clone();
            crate::input::mutate::mutate_bytes(&mut generator, &mut bytes, &parent.hints, &[]);
            Input::of_bytes(&bytes)
        })
    }

    /// Takes in a run's coverage, and keeps its input if that is worth mutating.
    pub fn observe(&mut self, input: &Input, run: &Run) -> Novelty {
        let (entries, features) = match run.status {
            Status::Ok => self.passing.add(run),
            Status::Crash => self.crashing.add(run),
            Status::Timeout => self.timing_out.add(run),
        };
        let is_kept = match run.status {
            Status::Ok => features > 0,
            // If every input crashes so far, the way on leads through those inputs.
            Status::Crash => !entries.is_empty(),
            Status::Timeout => false,
        };
        if is_kept {
            self.keep(input.clone());
        }
        Novelty { entries, features, is_kept }
    }

    /// Runs a crashing input again, and lets its entries count as new once more.
    pub fn retry_crash(&mut self, input: Input, entries: &[u16]) {
        for &entry in entries {
            self.crashing.0[usize::from(entry)] = 0;
        }
        self.waiting.push_back(input);
    }

    /// How many entries of the map passing runs have hit, and how many the map has.
    pub fn map_density(&self) -> (usize, usize) {
        (self.passing.0.iter().filter(|&&buckets| buckets != 0).count(), self.passing.0.len())
    }

    fn keep(&mut self, input: Input) {
        // The round trip costs about as much as a thousand bytes do.
        let cost = 1000 + input.bytes().count() as u64;
        self.corpus.add(
            Entry::new(self.table, input, Comparisons::default()).into(),
            Worth { cost, is_valid: true, is_minor: false },
        );
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn hit_counts_fall_into_afls_buckets() {
        let buckets = [1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 127, 128, 255].map(super::bucket);
        assert_eq!(buckets, [1, 2, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128]);
    }
}
