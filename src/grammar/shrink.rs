//! The trees that may be simpler than a given one.

use super::rules::Grammar;
use super::tree::{Node, Tree};
use std::ops::Range;

/// A cut takes at least this share of a tree's nodes.
const MOST_PIECES: usize = 16;

/// So many of the subtrees inside a node are tried in its place.
const HOISTED_IN_CUTS: usize = 2;
const HOISTED_IN_REDUCTIONS: usize = 32;

/// Each differs from some tree in one subtree. Those nearer to the root come first.
type Candidates<'a> = Box<dyn Iterator<Item = Tree> + 'a>;

impl Grammar {
    /// A few that lack much of the tree, from some node on.
    pub fn cuts<'a>(&'a self, tree: &'a Tree, from: usize) -> Candidates<'a> {
        self.at_each_node(tree, from, move |old| {
            let is_large = old.len() * MOST_PIECES >= tree.0.len();
            let mut all =
                if is_large { self.hoisted(tree, old, HOISTED_IN_CUTS) } else { Vec::new() };
            all.retain(|nodes| nodes.len() < old.len());
            all
        })
    }

    /// All that are worth a try, from some node on.
    pub fn reductions<'a>(&'a self, tree: &'a Tree, from: usize) -> Candidates<'a> {
        self.at_each_node(tree, from, move |old| {
            [self.hoisted(tree, old, HOISTED_IN_REDUCTIONS), self.by_each_rule(tree, old)].concat()
        })
    }

    fn at_each_node<'a>(
        &'a self,
        tree: &'a Tree,
        from: usize,
        replacements: impl Fn(&Range<usize>) -> Vec<Vec<Node>> + 'a,
    ) -> Candidates<'a> {
        Box::new((from..tree.0.len()).flat_map(move |at| {
            let old = self.extent(tree, at);
            let mut all = replacements(&old);
            all.dedup();
            all.retain(|nodes| nodes[..] != tree.0[old.clone()]);
            all.into_iter().map(move |new| tree.with(old.clone(), &new))
        }))
    }

    /// The smallest tree of the symbol, and some from inside the old one. The last of those comes
    /// first, since it drops a long list or a deep nesting at once.
    fn hoisted(&self, tree: &Tree, old: &Range<usize>, most: usize) -> Vec<Vec<Node>> {
        let (symbol, mut all) = (self.symbol_of(tree.0[old.start]), vec![Vec::new()]);
        self.append_smallest(symbol, &mut all[0]);
        let inside = (old.start + 1..old.end).filter(|&at| self.symbol_of(tree.0[at]) == symbol);
        let inside: Vec<_> = inside.collect();
        let sampled = inside.iter().step_by(inside.len().div_ceil(most).max(1)).rev();
        let hoisted = inside.last().into_iter().chain(sampled);
        all.extend(hoisted.map(|&at| tree.0[self.extent(tree, at)].to_vec()));
        all
    }

    /// With the smallest children, and with the old ones where they fit.
    fn by_each_rule(&self, tree: &Tree, old: &Range<usize>) -> Vec<Vec<Node>> {
        let (symbol, mut all) = (self.symbol_of(tree.0[old.start]), Vec::new());
        let children = self.children(tree, old.start);
        for rule in self.symbols[symbol].rules.clone() {
            for keeps_children in [false, true] {
                let (mut nodes, mut left) = (vec![Node::of(rule)], children.clone());
                left.retain(|_| keeps_children);
                for &child in &self.rules[rule].children {
                    match left.iter().position(|part| self.symbol_of(tree.0[part.start]) == child) {
                        Some(kept) => nodes.extend_from_slice(&tree.0[left.remove(kept)]),
                        None => self.append_smallest(child, &mut nodes),
                    }
                }
                all.push(nodes);
            }
        }
        all
    }
}
