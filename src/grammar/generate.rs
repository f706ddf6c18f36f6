//! Makes random trees. Their size is bounded by a *slack*: how many rules may be chosen that are
//! not closing, and so let the tree grow.

use super::layout::Part;
use super::rules::{Grammar, Item, Symbol};
use super::tree::{Node, Sentence, Tree};
use crate::random::Draw;
use fastrand::Rng;

/// A whole input gets a slack of up to two to this power. Each power is as likely as the next.
const MOST_SLACK_BITS: u32 = 8;

/// After this many sentences that were too long, the smallest one is taken.
const MOST_ATTEMPTS: u32 = 64;

/// For so many names in a new tree, one declaration gets the name of an earlier one.
const NAMES_PER_REUSE: usize = 6;

/// With this much slack, a part of the structure is seldom left empty.
const AMPLE_SLACK: usize = 2;

const WORD_SHARE_ODDS: usize = 4;

/// One new sentence in this many may have next to no slack. Such a one is often empty.
const BARE_ODDS: usize = 16;
const LEAST_USUAL_SLACK: usize = 4;

/// One filler in this many is generated like any symbol, and so may be a comment. Of the others,
/// one in eight is a blank where none is needed.
const FREE_FILLER_ODDS: usize = 32;
const NEEDLESS_BLANK_ODDS: usize = 8;

/// Rules with a `prob` take no slack. So many of them may let a tree grow, and more for its slack.
const LEAST_LIBERTY: usize = 64;
const LIBERTY_PER_SLACK: usize = 8;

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
        let slack =
            rng.usize(1..=1 << bits) + if rng.one_in(BARE_ODDS) { 0 } else { LEAST_USUAL_SLACK };
        let attempt = |attempt: u32| {
            let mut nodes = Vec::new();
            self.append_random(
                self.start,
                slack >> (attempt % (slack.ilog2() + 2)),
                rng,
                &mut nodes,
            );
            let mut tree = Tree(nodes);
            for _ in 0..self.names(&tree).len() / NAMES_PER_REUSE {
                tree = self.with_name_reused(&tree, rng).unwrap_or(tree);
            }
            Some(self.sentence(self.bind(tree, rng)?))
        };
        let fitting =
            (0..MOST_ATTEMPTS).filter_map(attempt).find(|made| made.text.len() <= max_len);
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
        let (first, mut liberty) =
            (Item::Symbol(symbol), LEAST_LIBERTY + LIBERTY_PER_SLACK * slack);
        // The slack that a subtree leaves unused goes to the next one.
        let (mut waiting, mut unused, mut ends_in_word) =
            (vec![(&first, slack)], 0, symbol != self.start);
        while let Some((item, share)) = waiting.pop() {
            let index = match item {
                Item::Symbol(index) => *index,
                Item::Text(text) => {
                    ends_in_word = text.ends_with(char::is_alphanumeric);
                    continue;
                }
            };
            let (symbol, mut slack) = (&self.symbols[index], share + unused);
            let has_probs = self.rules[symbol.rules.start].prob.is_some();
            if let Part::Filler(blank) = &symbol.part
                && !(has_probs || nodes.is_empty() || rng.one_in(FREE_FILLER_ODDS))
            {
                if std::mem::take(&mut ends_in_word) || rng.one_in(NEEDLESS_BLANK_ODDS) {
                    nodes.extend(blank);
                } else {
                    self.append_smallest(index, nodes);
                }
                unused = slack;
                continue;
            }
            let room = if has_probs { &mut liberty } else { &mut slack };
            let chosen = self.choose_rule(symbol, *room, rng);
            let rule = &self.rules[chosen];
            nodes.push(Node::of(chosen));
            *room -= usize::from(!rule.is_closing);
            let mut before = rule.children.len();
            for item in rule.items.iter().rev() {
                before -= usize::from(matches!(item, Item::Symbol(_)));
                let has_share = before > 0 && self.gets_share(item, symbol, rng);
                let share =
                    if has_share { rng.usize(..=(2 * slack / (before + 1)).min(slack)) } else { 0 };
                waiting.push((item, share));
                slack -= share;
            }
            unused = slack;
        }
    }

    /// Within the structure, a word could use little of its share, and a filler none.
    fn gets_share(&self, item: &Item, parent: &Symbol, rng: &mut Rng) -> bool {
        let Item::Symbol(child) = item else { return false };
        parent.part != Part::Structure
            || self.symbols[*child].part == Part::Structure
            || rng.one_in(WORD_SHARE_ODDS)
    }

    fn choose_rule(&self, symbol: &Symbol, room: usize, rng: &mut Rng) -> usize {
        if room == 0 {
            return self.by_prob(symbol.closing.iter().copied(), rng);
        }
        let is_void =
            |&rule: &usize| self.rules[rule].items.is_empty() && self.rules[rule].prob.is_none();
        let tries = if room >= AMPLE_SLACK && symbol.part == Part::Structure { 4 } else { 1 };
        let mut drawn = std::iter::repeat_with(|| self.by_prob(symbol.rules.clone(), rng));
        let early = drawn.by_ref().take(tries - 1).find(|rule| !is_void(rule));
        early.or_else(|| drawn.next()).unwrap_or(symbol.rules.start)
    }

    /// One of some rules of a symbol. Without a `prob` above 0, they are all as likely.
    pub(super) fn by_prob(
        &self,
        mut rules: impl ExactSizeIterator<Item = usize> + Clone,
        rng: &mut Rng,
    ) -> usize {
        let total: f64 = rules.clone().map_while(|rule| self.rules[rule].prob).sum();
        let mut left = if total > 0.0 { total * rng.f64() } else { 0.0 };
        let hit = rules.clone().take_while(|_| total > 0.0).find(|&rule| {
            left -= self.rules[rule].prob.unwrap_or_default();
            left < 0.0
        });
        hit.or_else(|| rules.nth(rng.usize(..rules.len()))).unwrap_or_default()
    }
}
