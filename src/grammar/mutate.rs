//! Changes a tree a little. Each change gives a tree of the same grammar.

use super::rules::Grammar;
use super::tree::{Node, Sentence, Tree};
use fastrand::Rng;
use std::ops::Range;

/// Repeating a recursion adds at most so many nodes.
const MOST_REPEATED: usize = 2048;

/// New text is tried as the symbol of a node, and as those of a few nodes above, while it is short.
const MOST_LEVELS: usize = 4;
const LONGEST_REPARSED: usize = 64;

impl Grammar {
    /// The mate is another tree of this grammar, to take subtrees from.
    pub fn mutate(&self, tree: &Tree, mate: &Tree, rng: &mut Rng) -> Tree {
        let old = self.extent(tree, self.node_with_choice(tree, rng));
        let symbol = self.symbol_of(tree.0[old.start]);
        let inside = old.start + 1..old.end;
        let changed = match rng.u32(..16) {
            0..=3 => self.subtree(mate, 0..mate.0.len(), symbol, rng).map(|new| mate.0[new].into()),
            4 => self.subtree(tree, 0..tree.0.len(), symbol, rng).map(|new| tree.0[new].into()),
            5 | 6 => self.subtree(tree, inside, symbol, rng).map(|new| tree.0[new].into()),
            7 => self.subtree(tree, inside, symbol, rng).map(|new| repeated(tree, &old, &new, rng)),
            8..=11 => Some(self.by_other_rule(tree, &old, rng)),
            _ => None,
        };
        let changed = changed.unwrap_or_else(|| {
            let mut nodes = Vec::new();
            self.append_random(symbol, Self::slack_for_part(rng), rng, &mut nodes);
            nodes
        });
        tree.with(old, &changed)
    }

    fn node_with_choice(&self, tree: &Tree, rng: &mut Rng) -> usize {
        let first = rng.usize(..tree.0.len());
        let has_choice = |&at: &usize| self.symbols[self.symbol_of(tree.0[at])].rules.len() > 1;
        (first..tree.0.len()).find(has_choice).unwrap_or(0)
    }

    /// The first of a symbol after a random one among some nodes, going round.
    fn subtree(
        &self,
        tree: &Tree,
        among: Range<usize>,
        symbol: usize,
        rng: &mut Rng,
    ) -> Option<Range<usize>> {
        let first = rng.choice(among.clone())?;
        let mut nodes = (first..among.end).chain(among.start..first);
        nodes.find(|&at| self.symbol_of(tree.0[at]) == symbol).map(|at| self.extent(tree, at))
    }

    /// The old subtree and its children fill the places that they fit. So a list gets one more
    /// element, or a sum becomes the product of the same operands.
    fn by_other_rule(&self, tree: &Tree, old: &Range<usize>, rng: &mut Rng) -> Vec<Node> {
        let rule = rng.usize(self.symbols[self.symbol_of(tree.0[old.start])].rules.clone());
        let (mut nodes, mut parts) = (vec![Node::of(rule)], self.children(tree, old.start));
        if rng.bool() {
            parts = vec![old.clone()];
        }
        for &child in &self.rules[rule].children {
            match parts.iter().position(|part| self.symbol_of(tree.0[part.start]) == child) {
                Some(fitting) => nodes.extend_from_slice(&tree.0[parts.remove(fitting)]),
                None => self.append_random(child, Self::slack_for_part(rng), rng, &mut nodes),
            }
        }
        nodes
    }

    /// Puts a text in the place of another, or with none in any place, if the grammar allows that.
    pub fn replace_text(
        &self,
        Sentence { tree, text }: &Sentence,
        found: Option<&[u8]>,
        wanted: &[u8],
        rng: &mut Rng,
    ) -> Option<Tree> {
        let (spans, first) = (self.spans(tree), rng.usize(..tree.0.len()));
        let holds = |&at: &usize| found.is_none_or(|found| text[spans[at].0.clone()] == *found);
        let mut at = (first..spans.len()).chain(0..first).find(holds)?;
        let old = spans[at].0.clone();
        for _ in 0..MOST_LEVELS {
            let (around, parent) = &spans[at];
            if around.len() - old.len() > LONGEST_REPARSED {
                break;
            }
            let new = [&text[around.start..old.start], wanted, &text[old.end..around.end]].concat();
            if let Ok(parsed) = self.parse_as(self.symbol_of(tree.0[at]), &new) {
                return Some(tree.with(self.extent(tree, at), &parsed.0));
            }
            at = *parent;
        }
        None
    }
}

/// What lies between a subtree and an inner one of the same symbol, several times over.
fn repeated(tree: &Tree, outer: &Range<usize>, inner: &Range<usize>, rng: &mut Rng) -> Vec<Node> {
    let (before, after) = (&tree.0[outer.start..inner.start], &tree.0[inner.end..outer.end]);
    let doublings = rng.u32(..).trailing_zeros().min(10);
    let more = rng.usize(1..=1 << doublings).min(MOST_REPEATED / (before.len() + after.len()));
    [&before.repeat(1 + more), &tree.0[inner.clone()], &after.repeat(1 + more)].concat()
}
