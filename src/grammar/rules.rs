//! Symbols and their rules, with what generating and shrinking need to know about them.

use super::layout::{self, Part};
use super::scopes::Mark;
use super::tree::Tree;
use crate::error::setup_error;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// A symbol is *flat* if none of its derivations is deeper than this, as for a digit.
const FLAT_DEPTH: usize = 3;

/// The most bytes or nodes in a symbol's smallest tree. A larger one could not be generated in
/// time.
const LARGEST_SMALLEST: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Symbol(usize),
    /// Never empty.
    Text(Box<str>),
}

#[derive(Default)]
pub struct Definition {
    /// With the angle brackets.
    pub name: String,
    pub alternatives: Vec<Alternative>,
    pub mark: Option<Mark>,
}

pub struct Alternative {
    pub items: Vec<Item>,
    /// Either all alternatives of a symbol have one, or none has.
    pub prob: Option<f64>,
}

/// Why some definitions make no grammar.
#[derive(Debug)]
pub enum Barren {
    /// The symbols that derive no text.
    Symbols(Vec<String>),
    /// A symbol whose smallest tree is too large.
    Huge(String),
    /// No text was found in which each name that is used is declared.
    Unbound,
}

/// The length of a tree's text, and then the number of its nodes.
pub type Size = (usize, usize);

#[derive(Debug)]
pub struct Rule {
    pub symbol: usize,
    pub items: Vec<Item>,
    /// The symbols among its items.
    pub children: Vec<usize>,
    /// Whether choosing only closing rules still gives a small tree: it is the symbol's smallest
    /// rule, or all its children are flat.
    pub is_closing: bool,
    pub prob: Option<f64>,
}

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    pub rules: Range<usize>,
    /// The symbol's closing rules.
    pub closing: Vec<usize>,
    /// The rule at the root of its smallest tree, and the size of that tree.
    pub smallest: (usize, Size),
    pub mark: Option<Mark>,
    pub part: Part,
}

/// A grammar in which every symbol derives some text.
#[derive(Debug)]
pub struct Grammar {
    pub(super) symbols: Vec<Symbol>,
    pub(super) rules: Vec<Rule>,
    pub(super) start: usize,
    pub(super) has_scopes: bool,
    /// The smallest tree, or with scopes the smallest that was found whose names are declared.
    pub(super) least: Tree,
}

pub fn symbols_in(items: &[Item]) -> impl Iterator<Item = usize> {
    items.iter().filter_map(|item| match item {
        Item::Symbol(symbol) => Some(*symbol),
        Item::Text(_) => None,
    })
}

impl Grammar {
    pub(super) fn new(definitions: Vec<Definition>, start: usize) -> Result<Self, Barren> {
        let (sizes, is_flat) = (smallest_sizes(&definitions), flat_symbols(&definitions));
        let named = definitions.iter().zip(&sizes).filter(|(_, size)| size.is_none());
        let unproductive: Vec<_> = named.map(|(it, _)| it.name.clone()).collect();
        if !unproductive.is_empty() {
            return Err(Barren::Symbols(unproductive));
        }
        let is_huge = |size: &Option<Size>| {
            size.is_some_and(|(length, nodes)| length.max(nodes) > LARGEST_SMALLEST)
        };
        if let Some(huge) = sizes.iter().position(is_huge) {
            return Err(Barren::Huge(definitions[huge].name.clone()));
        }
        let (mut symbols, mut rules) = (Vec::new(), Vec::new());
        for (symbol, Definition { name, alternatives, mark }) in definitions.into_iter().enumerate()
        {
            let (first, mut smallest) = (rules.len(), None);
            for Alternative { items, prob } in alternatives {
                let children: Vec<_> = symbols_in(&items).collect();
                let is_smallest = size_of(&items, &sizes) == sizes[symbol];
                smallest = smallest.or(is_smallest.then_some(rules.len()));
                let is_closing = is_smallest || children.iter().all(|&child| is_flat[child]);
                rules.push(Rule { symbol, items, children, is_closing, prob });
            }
            let own = first..rules.len();
            let closing = own.clone().filter(|&rule| rules[rule].is_closing).collect();
            let smallest = (smallest.unwrap_or(first), sizes[symbol].unwrap_or_default());
            symbols.push(Symbol { name, rules: own, closing, smallest, mark, part: Part::Word });
        }
        let has_scopes = symbols.iter().any(|symbol| symbol.mark.is_some());
        let mut grammar = Self { symbols, rules, start, has_scopes, least: Tree::default() };
        layout::assign_parts(&mut grammar, &is_flat);
        grammar.least = grammar.find_least().ok_or(Barren::Unbound)?;
        Ok(grammar)
    }

    /// Fails unless some sentence has at most `max_len` bytes.
    pub fn check_length(&self, max_len: usize) -> anyhow::Result<()> {
        match self.smallest().text.len() {
            length if length > max_len => Err(setup_error(
                format!(
                    "the grammar's shortest input has {length} bytes, and {max_len} are allowed"
                ),
                "raise --max-len",
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn is_nullable(&self, symbol: usize) -> bool {
        self.symbols[symbol].smallest.1.0 == 0
    }

    /// For each symbol, whether its trees can hold one of the goal.
    pub(super) fn symbols_leading_to(&self, goal: usize) -> Vec<bool> {
        let mut users = vec![Vec::new(); self.symbols.len()];
        for rule in &self.rules {
            rule.children.iter().for_each(|&child| users[child].push(rule.symbol));
        }
        reached(self.symbols.len(), goal, |symbol| users[symbol].iter().copied())
    }

    pub(super) fn symbol_named(&self, name: &str) -> Option<usize> {
        self.symbols.iter().position(|symbol| symbol.name == name)
    }
}

/// For each of some symbols, whether the steps from a first one come to it.
pub fn reached<I: Iterator<Item = usize>>(
    count: usize,
    first: usize,
    next: impl Fn(usize) -> I,
) -> Vec<bool> {
    let (mut is_reached, mut waiting) = (vec![false; count], vec![first]);
    while let Some(symbol) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[symbol], true) {
            waiting.extend(next(symbol));
        }
    }
    is_reached
}

fn size_of(items: &[Item], sizes: &[Option<Size>]) -> Option<Size> {
    items.iter().try_fold((0_usize, 1_usize), |(length, nodes), item| {
        let part = match item {
            Item::Symbol(symbol) => sizes[*symbol]?,
            Item::Text(text) => (text.len(), 0),
        };
        Some((length.saturating_add(part.0), nodes.saturating_add(part.1)))
    })
}

/// The size of each symbol's smallest tree, and None for a symbol that derives no text. This is
/// Knuth's extension of Dijkstra's algorithm.
pub fn smallest_sizes(definitions: &[Definition]) -> Vec<Option<Size>> {
    let mut sizes = vec![None; definitions.len()];
    let (mut users, mut rules) = (vec![Vec::new(); definitions.len()], Vec::new());
    let mut known = BinaryHeap::new();
    for (symbol, definition) in definitions.iter().enumerate() {
        for Alternative { items, .. } in &definition.alternatives {
            symbols_in(items).for_each(|child| users[child].push(rules.len()));
            rules.push((symbol, items, symbols_in(items).count()));
            known.extend(size_of(items, &sizes).map(|size| Reverse((size, symbol))));
        }
    }
    while let Some(Reverse((size, symbol))) = known.pop() {
        if sizes[symbol].is_some() {
            continue;
        }
        sizes[symbol] = Some(size);
        for &user in &users[symbol] {
            let (owner, items, unknown) = &mut rules[user];
            *unknown -= 1;
            if *unknown == 0 {
                known.extend(size_of(items, &sizes).map(|size| Reverse((size, *owner))));
            }
        }
    }
    sizes
}

fn flat_symbols(definitions: &[Definition]) -> Vec<bool> {
    (0..FLAT_DEPTH).fold(vec![false; definitions.len()], |is_flat, _| {
        let is_flat_rule = |it: &Alternative| symbols_in(&it.items).all(|child| is_flat[child]);
        definitions.iter().map(|it| it.alternatives.iter().all(is_flat_rule)).collect()
    })
}
