//! LibAFL's byte mutators. LibAFL's schedulers and executors work on one input at a time, and so
//! are not used.

use libafl::mutators::{MutationId, MutatorsTuple, havoc_mutations_no_crossover};
use libafl::state::{HasMaxSize, HasRand};
use libafl_bolts::HasLen;
use libafl_bolts::rands::{Rand, StdRand};

/// The little that those mutators ask of a fuzzer's state.
struct State {
    rand: StdRand,
    max_size: usize,
}

impl HasRand for State {
    type Rand = StdRand;

    fn rand(&self) -> &StdRand {
        &self.rand
    }

    fn rand_mut(&mut self) -> &mut StdRand {
        &mut self.rand
    }
}

impl HasMaxSize for State {
    fn max_size(&self) -> usize {
        self.max_size
    }

    fn set_max_size(&mut self, max_size: usize) {
        self.max_size = max_size;
    }
}

/// Applies one mutator.
pub fn mutate(bytes: &mut Vec<u8>, max_size: usize, seed: u64) {
    let mut state = State { rand: StdRand::with_seed(seed), max_size };
    let mut mutators = havoc_mutations_no_crossover();
    let chosen = MutationId::from(state.rand.below_or_zero(mutators.len()));
    // A mutator that cannot apply leaves the bytes as they are, which is a fine input too.
    let _ = mutators.get_and_mutate(chosen, &mut state, bytes);
}
