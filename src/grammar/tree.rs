//! Derivation trees. They are flat vectors, so that a change is a splice and no depth overflows the
//! stack.

use super::rules::{Grammar, Item};
use std::ops::Range;

const HOLE: u32 = 1 << 31;

/// A rule, or in a pattern a hole, which any tree of the hole's symbol fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(u32);

/// The nodes in pre-order: each before its children.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree(pub(super) Vec<Node>);

/// A tree of the start symbol, with its text in UTF-8.
#[derive(Debug)]
pub struct Sentence {
    pub tree: Tree,
    pub text: Vec<u8>,
}

/// Sentences are equal if their texts are, since a program only sees the text.
impl PartialEq for Sentence {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Sentence {}

/// What a walk over a tree meets, from left to right.
pub enum Visit<'a> {
    Enter(usize),
    Text(&'a str),
    Leave(usize),
}

impl Node {
    pub(super) fn of(rule: usize) -> Self {
        Self(rule as u32)
    }

    pub(super) fn hole(symbol: usize) -> Self {
        Self(HOLE | symbol as u32)
    }

    /// None for a hole.
    pub(super) fn rule(self) -> Option<usize> {
        (self.0 < HOLE).then_some(self.0 as usize)
    }
}

impl Tree {
    /// The first node at which two trees differ.
    pub fn first_difference(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).take_while(|(one, other)| one == other).count()
    }

    /// A copy with new nodes in place of a subtree.
    pub(super) fn with(&self, old: Range<usize>, new: &[Node]) -> Self {
        Self([&self.0[..old.start], new, &self.0[old.end..]].concat())
    }
}

impl Grammar {
    pub(super) fn symbol_of(&self, node: Node) -> usize {
        node.rule().map_or((node.0 & !HOLE) as usize, |rule| self.rules[rule].symbol)
    }

    /// The range of the nodes in the subtree at `at`.
    pub(super) fn extent(&self, tree: &Tree, at: usize) -> Range<usize> {
        let (mut end, mut missing) = (at, 1);
        while missing > 0 {
            missing += tree.0[end].rule().map_or(0, |rule| self.rules[rule].children.len());
            (end, missing) = (end + 1, missing - 1);
        }
        at..end
    }

    /// The extents of a node's children.
    pub(super) fn children(&self, tree: &Tree, at: usize) -> Vec<Range<usize>> {
        let count = tree.0[at].rule().map_or(0, |rule| self.rules[rule].children.len());
        let mut next = at + 1;
        let child = |_| {
            let extent = self.extent(tree, next);
            next = extent.end;
            extent
        };
        (0..count).map(child).collect()
    }

    #[inline]
    pub(super) fn walk<'g>(&'g self, nodes: &[Node], mut visit: impl FnMut(Visit<'g>)) {
        let items = |at: usize| nodes[at].rule().map_or(&[][..], |rule| &self.rules[rule].items);
        let (mut above, mut entered) = (Vec::with_capacity(32), 0);
        let mut current = (0, items(0).iter());
        visit(Visit::Enter(0));
        loop {
            match current.1.next() {
                Some(Item::Text(text)) => visit(Visit::Text(text)),
                Some(Item::Symbol(_)) => {
                    entered += 1;
                    visit(Visit::Enter(entered));
                    above.push(std::mem::replace(&mut current, (entered, items(entered).iter())));
                }
                None => {
                    visit(Visit::Leave(current.0));
                    let Some(parent) = above.pop() else { return };
                    current = parent;
                }
            }
        }
    }

    pub fn sentence(&self, tree: Tree) -> Sentence {
        Sentence { text: self.text_of(&tree.0), tree }
    }

    pub(super) fn text_of(&self, nodes: &[Node]) -> Vec<u8> {
        let mut text = Vec::with_capacity(nodes.len());
        self.walk(nodes, |visit| match visit {
            Visit::Text(piece) if piece.len() == 1 => text.push(piece.as_bytes()[0]),
            Visit::Text(piece) => text.extend_from_slice(piece.as_bytes()),
            _ => {}
        });
        text
    }

    /// For each node: the range of its text in the tree's text, and its parent.
    pub(super) fn spans(&self, tree: &Tree) -> Vec<(Range<usize>, usize)> {
        let (mut spans, mut length, mut open) = (Vec::with_capacity(tree.0.len()), 0, 0);
        self.walk(&tree.0, |visit| match visit {
            Visit::Enter(at) => spans.push((length..length, std::mem::replace(&mut open, at))),
            Visit::Text(piece) => length += piece.len(),
            Visit::Leave(at) => (spans[at].0.end, open) = (length, spans[at].1),
        });
        spans
    }

    pub(super) fn append_smallest(&self, symbol: usize, nodes: &mut Vec<Node>) {
        let mut waiting = vec![symbol];
        while let Some(symbol) = waiting.pop() {
            let rule = self.symbols[symbol].smallest.0;
            nodes.push(Node::of(rule));
            waiting.extend(self.rules[rule].children.iter().rev());
        }
    }

    pub fn smallest(&self) -> Sentence {
        self.sentence(self.least.clone())
    }
}
