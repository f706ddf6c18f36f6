//! Makes random trees. Their size is bounded by a *slack*: how many rules may be chosen that are
//! not closing, and so let the tree grow.

use super::rules::Grammar;
use super::tree::{Node, Sentence, Tree};
use fastrand::Rng;

/// A whole input gets a slack of up to two to this power. Each power is as likely as the next.
const MOST_SLACK_BITS: u32 = 8;

/// After this many sentences that were too long, the smallest one is taken.
const MOST_ATTEMPTS: u32 = 64;

impl Grammar {
    /// The sentence with some index for a seed. It does not depend on what was generated before.
    pub fn generate_nth(&self, seed: u64, index: u64, max_len: usize) -> Sentence {
        // Neighbouring seeds give overlapping streams of numbers, so the seeds are scrambled first.
        let scrambled = |value| Rng::with_seed(value).u64(..);
        self.generate(&mut Rng::with_seed(scrambled(scrambled(seed) ^ index)), max_len)
    }

    /// A random sentence. It has at most `max_len` bytes, if any sentence does.
    pub fn generate(&self, rng: &mut Rng, max_len: usize) -> Sentence {
        let bits = rng.u32(1..=MOST_SLACK_BITS);
        let slack = rng.usize(1..=1 << bits);
        let attempt = |attempt: u32| {
            let mut nodes = Vec::new();
            self.append_random(self.start, slack >> attempt.min(bits + 1), rng, &mut nodes);
            self.sentence(Tree(nodes))
        };
        let fitting = (0..MOST_ATTEMPTS).map(attempt).find(|made| made.text.len() <= max_len);
        fitting.unwrap_or_else(|| self.smallest())
    }

    /// The slack for a new subtree, which is mostly small.
    pub(super) fn slack_for_part(rng: &mut Rng) -> usize {
        let doublings = rng.u32(..).trailing_zeros().min(MOST_SLACK_BITS - 2);
        rng.usize(..=2 << doublings)
    }

    pub(super) fn append_random(
        &self,
        symbol: usize,
        slack: usize,
        rng: &mut Rng,
        nodes: &mut Vec<Node>,
    ) {
        // The slack that a subtree leaves unused goes to the next one.
        let (mut waiting, mut next, mut unused) = (Vec::new(), Some((symbol, slack)), 0);
        while let Some((symbol, share)) = next.take().or_else(|| waiting.pop()) {
            let (symbol, mut slack) = (&self.symbols[symbol], share + unused);
            let chosen = if slack == 0 {
                symbol.closing[rng.usize(..symbol.closing.len())]
            } else {
                rng.usize(symbol.rules.clone())
            };
            let rule = &self.rules[chosen];
            nodes.push(Node::of(chosen));
            slack -= usize::from(!rule.is_closing);
            for (before, &child) in rule.children.iter().enumerate().skip(1).rev() {
                let share = rng.usize(..=(2 * slack / (before + 1)).min(slack));
                waiting.push((child, share));
                slack -= share;
            }
            next = rule.children.first().map(|&first| (first, 0));
            unused = slack;
        }
    }
}
