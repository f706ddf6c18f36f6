//! The trees to try in place of a given one, when an input is shrunk.

use super::rules::Grammar;
use super::tree::{Node, Tree};
use fastrand::Rng;
use std::collections::{BTreeSet, HashSet};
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
    let others = at_each_node(grammar, tree, from, move |old| others_for(grammar, tree, old));
    Box::new(others.chain(renamings(grammar, tree)))
}

fn others_for(grammar: &Grammar, tree: &Tree, old: &Range<usize>) -> Vec<Vec<Node>> {
    [hoisted(grammar, tree, old, HOISTED_IN_REDUCTIONS), by_each_rule(grammar, tree, old)].concat()
}

/// Each name with a simpler text in all its places. Changed in only one, it would mean something else.
fn renamings<'a>(grammar: &'a Grammar, tree: &'a Tree) -> impl Iterator<Item = Tree> + 'a {
    let names = grammar.names(tree).into_iter();
    let names: Vec<_> = names.map(|name| (grammar.text_of(&tree.0[name.clone()]), name)).collect();
    let mut seen = HashSet::new();
    let firsts: Vec<_> = names.iter().filter(|(text, _)| seen.insert(text)).cloned().collect();
    let changes = firsts.into_iter().flat_map(move |(old, extent)| {
        let name = Tree(tree.0[extent].to_vec());
        let others = (0..name.0.len()).map(|at| grammar.extent(&name, at)).flat_map(|part| {
            others_for(grammar, &name, &part).into_iter().map(move |new| (part.clone(), new))
        });
        let texts =
            others.map(|(part, new)| (old.clone(), grammar.text_of(&name.with(part, &new).0)));
        texts.filter(|(old, new)| (new.len(), new) < (old.len(), old)).collect::<BTreeSet<_>>()
    });
    changes.filter_map(move |(old, new)| {
        let mut places = names.iter().rev().filter(|(text, _)| *text == old);
        let renamed = places
            .try_fold(tree.clone(), |tree, (_, name)| grammar.renamed(&tree, name.start, &new));
        bound(grammar, renamed?)
    })
}

/// Always the same for one tree, so that shrinking can be repeated.
fn bound(grammar: &Grammar, tree: Tree) -> Option<Tree> {
    grammar.bind(tree, &mut Rng::with_seed(0))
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
        all.into_iter().filter_map(move |new| bound(grammar, tree.with(old.clone(), &new)))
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
