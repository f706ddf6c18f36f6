//! The trees to try in place of a given one, when an input is shrunk.

use super::rules::Grammar;
use super::tree::{Node, Tree};
use std::ops::Range;

/// A cut removes at least one part in this many of a tree's nodes.
const MOST_PIECES: usize = 16;

/// How many of the subtrees inside a node are tried in its place.
const HOISTED_IN_CUTS: usize = 2;
const HOISTED_IN_REDUCTIONS: usize = 32;

/// Trees that differ from the given one in one subtree. Changes nearer to the root come first.
pub type Candidates<'a> = Box<dyn Iterator<Item = Tree> + 'a>;

/// A few trees that lack a large part, for the nodes from `from` on.
pub fn cuts<'a>(grammar: &'a Grammar, tree: &'a Tree, from: usize) -> Candidates<'a> {
    at_each_node(grammar, tree, from, move |old| {
        let is_large = old.len() * MOST_PIECES >= tree.0.len();
        let mut all =
            if is_large { hoisted(grammar, tree, old, HOISTED_IN_CUTS) } else { Vec::new() };
        all.retain(|nodes| nodes.len() < old.len());
        all
    })
}

/// All trees that are worth a try, for the nodes from `from` on.
pub fn reductions<'a>(grammar: &'a Grammar, tree: &'a Tree, from: usize) -> Candidates<'a> {
    at_each_node(grammar, tree, from, move |old| {
        [hoisted(grammar, tree, old, HOISTED_IN_REDUCTIONS), by_each_rule(grammar, tree, old)]
            .concat()
    })
}

fn at_each_node<'a>(
    grammar: &'a Grammar,
    tree: &'a Tree,
    from: usize,
    replacements: impl Fn(&Range<usize>) -> Vec<Vec<Node>> + 'a,
) -> Candidates<'a> {
    Box::new((from..tree.0.len()).flat_map(move |at| {
        let old = grammar.extent(tree, at);
        let mut all = replacements(&old);
        all.dedup();
        all.retain(|nodes| nodes[..] != tree.0[old.clone()]);
        all.into_iter().map(move |new| tree.with(old.clone(), &new))
    }))
}

/// The smallest tree of a node's symbol, and some subtrees of that symbol from inside the node. The
/// innermost comes first, since it drops a long list or a deep nesting at once.
fn hoisted(grammar: &Grammar, tree: &Tree, old: &Range<usize>, most: usize) -> Vec<Vec<Node>> {
    let (symbol, mut all) = (grammar.symbol_of(tree.0[old.start]), vec![Vec::new()]);
    grammar.append_smallest(symbol, &mut all[0]);
    let inside = (old.start + 1..old.end).filter(|&at| grammar.symbol_of(tree.0[at]) == symbol);
    let inside: Vec<_> = inside.collect();
    let sampled = inside.iter().step_by(inside.len().div_ceil(most).max(1)).rev();
    let hoisted = inside.last().into_iter().chain(sampled);
    all.extend(hoisted.map(|&at| tree.0[grammar.extent(tree, at)].to_vec()));
    all
}

/// The node derived by each of its symbol's rules: with the smallest children, and with the old
/// children where they fit.
fn by_each_rule(grammar: &Grammar, tree: &Tree, old: &Range<usize>) -> Vec<Vec<Node>> {
    let (symbol, mut all) = (grammar.symbol_of(tree.0[old.start]), Vec::new());
    let children = grammar.children(tree, old.start);
    for rule in grammar.symbols[symbol].rules.clone() {
        for keeps_children in [false, true] {
            let (mut nodes, mut left) = (vec![Node::of(rule)], children.clone());
            left.retain(|_| keeps_children);
            for &child in &grammar.rules[rule].children {
                match left.iter().position(|part| grammar.symbol_of(tree.0[part.start]) == child) {
                    Some(kept) => nodes.extend_from_slice(&tree.0[left.remove(kept)]),
                    None => grammar.append_smallest(child, &mut nodes),
                }
            }
            all.push(nodes);
        }
    }
    all
}
