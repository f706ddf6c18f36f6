//! What is known of one method that throws: its samples, and the best clause for them.

use super::clause::{Clause, Numbers};
use super::learn::{Samples, learn};
use super::terms::Term;
use crate::java::MethodId;
use crate::observe::{Ending, Sample};

/// Beyond so many samples of one ending, only those that refute the clause are kept, and as many.
const MOST_SAMPLES: usize = 3000;

const FEWEST_PASSING: usize = 500;
const SEEDS: usize = 8;

pub struct Study {
    pub method: MethodId,
    /// The name of the unit that is searched for it.
    pub unit: String,
    pub terms: Vec<Term>,
    pub clause: Clause,
    pub examples: Vec<Example>,
    /// How many of the examples return, throw, and overflow the stack.
    counts: [usize; 3],
    /// How many were kept since the clause was learnt, only because they refute it.
    refuting: usize,
}

pub struct Example {
    pub ending: Ending,
    pub numbers: Vec<Option<f64>>,
    /// Encoded, since it must outlast the build that it came from.
    pub input: Vec<u8>,
}

impl Study {
    pub fn new(method: MethodId, unit: String, terms: Vec<Term>) -> Self {
        Self {
            method,
            unit,
            terms,
            clause: Clause::default(),
            examples: Vec::new(),
            counts: [0; 3],
            refuting: 0,
        }
    }

    pub fn add(
        &mut self,
        Sample { ending, numbers, .. }: Sample,
        encode: impl FnOnce() -> Vec<u8>,
    ) {
        let Some(kind) = [Ending::Returns, Ending::Throws, Ending::StackOverflow]
            .iter()
            .position(|&it| it == ending)
        else {
            return;
        };
        let refutes = !self.clause.0.is_empty()
            && self.clause.admits(&numbers) != (ending == Ending::Returns);
        if self.counts[kind] < MOST_SAMPLES || (refutes && self.refuting < MOST_SAMPLES) {
            self.refuting += usize::from(self.counts[kind] >= MOST_SAMPLES);
            self.counts[kind] += 1;
            self.examples.push(Example { ending, numbers, input: encode() });
        }
    }

    /// Tells whether the clause has changed.
    pub fn learn(&mut self, in_code: &[i64]) -> bool {
        let of = |ending| self.ending_in(ending).map(|it| &it.numbers[..]).collect();
        let samples = Samples {
            passing: of(Ending::Returns),
            throwing: of(Ending::Throws),
            overflowing: of(Ending::StackOverflow),
        };
        let clause = learn(&self.terms, in_code, &samples);
        self.refuting = 0;
        std::mem::replace(&mut self.clause, clause) != self.clause
    }

    pub fn ending_in(&self, ending: Ending) -> impl Iterator<Item = &Example> {
        self.examples.iter().filter(move |it| it.ending == ending)
    }

    /// Inputs for a search to start from: simple ones of each ending that the clause admits.
    pub fn seeds(&self) -> impl Iterator<Item = &[u8]> {
        [Ending::Returns, Ending::Throws].into_iter().flat_map(|ending| {
            let mut admitted: Vec<_> =
                self.ending_in(ending).filter(|it| self.clause.admits(&it.numbers)).collect();
            admitted.sort_by_key(|it| it.complexity());
            admitted.into_iter().take(SEEDS).map(|it| &it.input[..])
        })
    }

    /// Whether so few calls were seen to return that a clause may shut out whole kinds of them.
    pub fn is_starved(&self) -> bool {
        self.counts[0] < FEWEST_PASSING
    }

    pub fn jml(&self) -> String {
        self.clause.jml(&self.terms, &self.examples.iter().map(|it| -> &Numbers { &it.numbers }))
    }
}

impl Example {
    /// Lower for an input that is easier to read.
    pub fn complexity(&self) -> (bool, usize, u64) {
        let size: f64 = self.numbers.iter().flatten().map(|it| it.abs()).sum();
        (self.ending == Ending::StackOverflow, self.input.len(), size as u64)
    }
}
