//! Symbols and their rules, with what generating and shrinking need to know about them.

use crate::error::setup_error;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// A symbol is *flat* if none of its derivations is deeper than this, as for a digit.
const FLAT_DEPTH: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Symbol(usize),
    /// Never empty.
    Text(Box<str>),
}

/// For each symbol, its name with the angle brackets, and its alternatives.
pub type Definitions = Vec<(String, Vec<Vec<Item>>)>;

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
}

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    pub rules: Range<usize>,
    /// The symbol's closing rules.
    pub closing: Vec<usize>,
    /// The rule at the root of its smallest tree, and the size of that tree.
    pub smallest: (usize, Size),
}

/// A grammar in which every symbol derives some text.
#[derive(Debug)]
pub struct Grammar {
    pub(super) symbols: Vec<Symbol>,
    pub(super) rules: Vec<Rule>,
    pub(super) start: usize,
}

pub fn symbols_in(items: &[Item]) -> impl Iterator<Item = usize> {
    items.iter().filter_map(|item| match item {
        Item::Symbol(symbol) => Some(*symbol),
        Item::Text(_) => None,
    })
}

impl Grammar {
    /// An error gives the symbols that derive no text.
    pub(super) fn new(definitions: Definitions, start: usize) -> Result<Self, Vec<String>> {
        let (sizes, is_flat) = (smallest_sizes(&definitions), flat_symbols(&definitions));
        let named = definitions.iter().zip(&sizes).filter(|(_, size)| size.is_none());
        let unproductive: Vec<_> = named.map(|((name, _), _)| name.clone()).collect();
        if !unproductive.is_empty() {
            return Err(unproductive);
        }
        let (mut symbols, mut rules) = (Vec::new(), Vec::new());
        for (symbol, (name, alternatives)) in definitions.into_iter().enumerate() {
            let (first, mut smallest) = (rules.len(), None);
            for items in alternatives {
                let children: Vec<_> = symbols_in(&items).collect();
                let is_smallest = size_of(&items, &sizes) == sizes[symbol];
                smallest = smallest.or(is_smallest.then_some(rules.len()));
                let is_closing = is_smallest || children.iter().all(|&child| is_flat[child]);
                rules.push(Rule { symbol, items, children, is_closing });
            }
            let own = first..rules.len();
            let closing = own.clone().filter(|&rule| rules[rule].is_closing).collect();
            let smallest = (smallest.unwrap_or(first), sizes[symbol].unwrap_or_default());
            symbols.push(Symbol { name, rules: own, closing, smallest });
        }
        Ok(Self { symbols, rules, start })
    }

    /// Fails unless some sentence has at most `max_len` bytes.
    pub fn check_length(&self, max_len: usize) -> anyhow::Result<()> {
        match self.symbols[self.start].smallest.1 {
            (length, _) if length > max_len => Err(setup_error(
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

    pub(super) fn symbol_named(&self, name: &str) -> Option<usize> {
        self.symbols.iter().position(|symbol| symbol.name == name)
    }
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
pub fn smallest_sizes(definitions: &Definitions) -> Vec<Option<Size>> {
    let mut sizes = vec![None; definitions.len()];
    let (mut users, mut rules) = (vec![Vec::new(); definitions.len()], Vec::new());
    let mut known = BinaryHeap::new();
    for (symbol, (_, alternatives)) in definitions.iter().enumerate() {
        for items in alternatives {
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

fn flat_symbols(definitions: &Definitions) -> Vec<bool> {
    (0..FLAT_DEPTH).fold(vec![false; definitions.len()], |is_flat, _| {
        let is_flat_rule = |items: &Vec<Item>| symbols_in(items).all(|child| is_flat[child]);
        definitions.iter().map(|(_, alternatives)| alternatives.iter().all(is_flat_rule)).collect()
    })
}
