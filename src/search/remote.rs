//! The search in a program that a Kelinci server runs. All that comes back is AFL's hashed map.

use super::corpus::{Corpus, Entry, Worth};
use crate::input::{CallTable, Comparisons, Dictionary, Generator, Input};
use fastrand::Rng;
use std::collections::VecDeque;

/// The longest stretch of numbers that one change adds.
const REACH: usize = 32;

/// The buckets of hit counts that runs have reached, by their place in the map.
pub struct SeenMap(Vec<u8>);

impl Default for SeenMap {
    fn default() -> Self {
        Self(vec![0; 1 << u16::BITS])
    }
}

impl SeenMap {
    /// Adds a run's hits, and gives the places that no run had reached and the number of new buckets.
    pub fn add(&mut self, hits: &[(u16, u8)]) -> (Vec<u16>, usize) {
        let (mut places, mut buckets) = (Vec::new(), 0);
        for &(place, count) in hits {
            let seen = &mut self.0[usize::from(place)];
            places.extend((*seen == 0).then_some(place));
            buckets += usize::from(*seen & bucket(count) == 0);
            *seen |= bucket(count);
        }
        (places, buckets)
    }

    pub fn forget(&mut self, places: &[u16]) {
        for &place in places {
            self.0[usize::from(place)] = 0;
        }
    }

    pub fn places_seen(&self) -> usize {
        self.0.iter().filter(|&&buckets| buckets != 0).count()
    }

    pub fn places(&self) -> usize {
        self.0.len()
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
        }
    }

    /// They run next, as they are.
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
            generator.mutate_bytes(&mut bytes, &parent.hints, &[]);
            Input::of_bytes(&bytes)
        })
    }

    pub fn keep(&mut self, input: Input) {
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
