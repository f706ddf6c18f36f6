//! Changes a tree a little. Each mutation gives a tree of the same grammar.

use super::rules::Grammar;
use super::tree::{Node, Sentence, Tree};
use crate::random::{Draw, Weighted};
use fastrand::Rng;
use std::ops::Range;

/// Repeating a recursion adds at most this many nodes.
const MOST_REPEATED: usize = 2048;

/// New text is parsed as the symbol of its node, and then as those of a few nodes above, as long as
/// their text is short.
const MOST_LEVELS: usize = 4;
const LONGEST_REPARSED: usize = 64;

/// With scopes, one mutation in this many gives a declaration the name of another.
const REUSE_ODDS: usize = 8;

/// One mutation in this many may change a blank or a comment.
const FILLER_ODDS: usize = 4;

/// Each replaces the subtree of one node by another of the same symbol.
#[derive(Clone, Copy)]
enum TreeMutation {
    FromMate,
    FromSameTree,
    /// By a subtree from inside it.
    Hoist,
    RepeatRecursion,
    OtherRule,
    /// By a random one. The others fall back on this, where they find no subtree.
    Regenerate,
}

const TREE_MUTATIONS: Weighted<TreeMutation> = Weighted::new(&[
    (TreeMutation::FromMate, 4),
    (TreeMutation::FromSameTree, 1),
    (TreeMutation::Hoist, 2),
    (TreeMutation::RepeatRecursion, 1),
    (TreeMutation::OtherRule, 4),
    (TreeMutation::Regenerate, 4),
]);

/// `mate` is another tree of the grammar, to take subtrees from.
pub fn mutate_tree(grammar: &Grammar, tree: &Tree, mate: &Tree, rng: &mut Rng) -> Tree {
    let renamed =
        (grammar.has_scopes && rng.one_in(REUSE_ODDS)).then(|| grammar.with_name_reused(tree, rng));
    let changed = renamed.flatten().unwrap_or_else(|| with_other_subtree(grammar, tree, mate, rng));
    grammar.bind(changed, rng).unwrap_or_else(|| tree.clone())
}

fn with_other_subtree(grammar: &Grammar, tree: &Tree, mate: &Tree, rng: &mut Rng) -> Tree {
    let old = grammar.extent(tree, node_with_choice(grammar, tree, rng));
    let symbol = grammar.symbol_of(tree.0[old.start]);
    let inside = old.start + 1..old.end;
    let mutation = rng.weighted(&TREE_MUTATIONS);
    let mut copy =
        |from: &Tree, among| Some(from.0[subtree(grammar, from, among, symbol, rng)?].into());
    let changed = match mutation {
        TreeMutation::FromMate => copy(mate, 0..mate.0.len()),
        TreeMutation::FromSameTree => copy(tree, 0..tree.0.len()),
        TreeMutation::Hoist => copy(tree, inside),
        TreeMutation::RepeatRecursion => subtree(grammar, tree, inside, symbol, rng)
            .map(|inner| repeated(tree, &old, &inner, rng)),
        TreeMutation::OtherRule => Some(by_other_rule(grammar, tree, &old, rng)),
        TreeMutation::Regenerate => None,
    };
    let changed = changed.unwrap_or_else(|| {
        let mut nodes = Vec::new();
        grammar.append_random(symbol, Grammar::slack_for_part(rng), rng, &mut nodes);
        nodes
    });
    tree.with(old, &changed)
}

/// A random node whose symbol has more than one rule, or else the root.
fn node_with_choice(grammar: &Grammar, tree: &Tree, rng: &mut Rng) -> usize {
    let first = rng.usize(..tree.0.len());
    let takes_fillers = rng.one_in(FILLER_ODDS);
    let has_choice = |&at: &usize| {
        let symbol = &grammar.symbols[grammar.symbol_of(tree.0[at])];
        symbol.rules.len() > 1 && (takes_fillers || symbol.part.is_content())
    };
    (first..tree.0.len()).find(has_choice).unwrap_or(0)
}

/// The subtree of some symbol that comes first after a random node of `among`, wrapping around.
fn subtree(
    grammar: &Grammar,
    tree: &Tree,
    among: Range<usize>,
    symbol: usize,
    rng: &mut Rng,
) -> Option<Range<usize>> {
    let first = rng.choice(among.clone())?;
    let mut nodes = (first..among.end).chain(among.start..first);
    nodes.find(|&at| grammar.symbol_of(tree.0[at]) == symbol).map(|at| grammar.extent(tree, at))
}

/// Derives a node by a random rule. The old subtree, or else its children, fill the places that
/// they fit. So a list gets one more element, or a sum becomes the product of the same operands.
fn by_other_rule(grammar: &Grammar, tree: &Tree, old: &Range<usize>, rng: &mut Rng) -> Vec<Node> {
    let rule =
        grammar.by_prob(grammar.symbols[grammar.symbol_of(tree.0[old.start])].rules.clone(), rng);
    let (mut nodes, mut parts) = (vec![Node::of(rule)], grammar.children(tree, old.start));
    if rng.bool() {
        parts = vec![old.clone()];
    }
    for &child in &grammar.rules[rule].children {
        match parts.iter().position(|part| grammar.symbol_of(tree.0[part.start]) == child) {
            Some(fitting) => nodes.extend_from_slice(&tree.0[parts.remove(fitting)]),
            None => grammar.append_random(child, Grammar::slack_for_part(rng), rng, &mut nodes),
        }
    }
    nodes
}

/// Puts `wanted` in the place of `found`, or of any node's text if that is None. None if the
/// grammar does not allow the result.
pub fn replace_text(
    grammar: &Grammar,
    Sentence { tree, text }: &Sentence,
    found: Option<&[u8]>,
    wanted: &[u8],
    rng: &mut Rng,
) -> Option<Tree> {
    let (spans, first) = (grammar.spans(tree), rng.usize(..tree.0.len()));
    let holds = |&at: &usize| found.is_none_or(|found| text[spans[at].0.clone()] == *found);
    let mut at = (first..spans.len()).chain(0..first).find(holds)?;
    let old = spans[at].0.clone();
    for _ in 0..MOST_LEVELS {
        let (around, parent) = &spans[at];
        if around.len() - old.len() > LONGEST_REPARSED {
            break;
        }
        let new = [&text[around.start..old.start], wanted, &text[old.end..around.end]].concat();
        if let Ok(parsed) = grammar.parse_as(grammar.symbol_of(tree.0[at]), &new) {
            return grammar.bind(tree.with(grammar.extent(tree, at), &parsed.0), rng);
        }
        at = *parent;
    }
    None
}

/// Repeats what lies between a subtree and an inner one of the same symbol, so that `(x)` becomes
/// `(((x)))`.
fn repeated(tree: &Tree, outer: &Range<usize>, inner: &Range<usize>, rng: &mut Rng) -> Vec<Node> {
    let (before, after) = (&tree.0[outer.start..inner.start], &tree.0[inner.end..outer.end]);
    let doublings = rng.u32(..).trailing_zeros().min(10);
    let more = rng.usize(1..=1 << doublings).min(MOST_REPEATED / (before.len() + after.len()));
    [&before.repeat(1 + more), &tree.0[inner.clone()], &after.repeat(1 + more)].concat()
}
