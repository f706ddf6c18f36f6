//! Random choices for generators and mutators.
//!
//! A seed must repeat a run. So each choice here draws exactly one number, even where there is
//! nothing to choose from, and a change to any table of weights changes what a seed gives.

use fastrand::Rng;

const MOST_TOTAL_WEIGHT: usize = 64;

/// Choices with their weights. The weights are spelt out at compile time, so a choice costs one
/// look-up.
pub struct Weighted<T> {
    slots: [T; MOST_TOTAL_WEIGHT],
    total: usize,
}

impl<T: Copy> Weighted<T> {
    pub const fn new(weights: &[(T, usize)]) -> Self {
        let (mut slots, mut total, mut row) = ([weights[0].0; MOST_TOTAL_WEIGHT], 0, 0);
        while row < weights.len() {
            let end = total + weights[row].1;
            while total < end {
                slots[total] = weights[row].0;
                total += 1;
            }
            row += 1;
        }
        Self { slots, total }
    }

    /// Each choice, as often as its weight says.
    #[cfg(test)]
    pub fn slots(&self) -> &[T] {
        &self.slots[..self.total]
    }
}

pub trait Draw {
    /// A number below `bound`, or 0 if that is 0.
    fn below(&mut self, bound: usize) -> usize;

    /// A count of doublings, of which each further one is half as likely. Long inputs are slow, so
    /// sizes grow by this.
    fn doublings(&mut self) -> u32;

    #[inline]
    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    #[inline]
    fn pick<'t, T>(&mut self, choices: &'t [T]) -> Option<&'t T> {
        choices.get(self.below(choices.len()))
    }

    /// Like [`Self::pick`], for choices that are known not to be empty.
    #[inline]
    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    #[inline]
    fn weighted<T: Copy>(&mut self, table: &Weighted<T>) -> T {
        table.slots[self.below(table.total)]
    }

    /// Mostly 0, and else -1 or 1: a step to either side of a boundary.
    #[inline]
    fn wobble(&mut self) -> i64 {
        self.one_of(&[0, 0, -1, 1])
    }
}

impl Draw for Rng {
    /// Unlike `Rng::usize`, this never rejects a draw. The bias is far too small to matter here.
    #[inline]
    fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.u32(..)) * bound as u64) >> 32) as usize
    }

    #[inline]
    fn doublings(&mut self) -> u32 {
        self.u32(..).trailing_zeros().min(20)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_come_up_in_proportion_to_their_weights() {
        let (table, mut rng) = (Weighted::new(&[(0, 1), (1, 0), (2, 3)]), Rng::with_seed(1));
        let mut counts = [0; 3];
        (0..40_000).for_each(|_| counts[rng.weighted(&table)] += 1);
        assert_eq!(counts.map(|count| (count + 500) / 1000), [10, 0, 30]);
    }
}
