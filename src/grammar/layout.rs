//! Tells a grammar's blanks and comments from its content, so that they do not take up the text.
//!
//! A grammar that was made from a lexer and a parser has a symbol before each token for what the
//! lexer skips. Nothing in the file says so, but no other symbol is used like it.

use super::rules::{Grammar, Item, Rule, Symbol, reached};
use super::tree::Node;

/// A symbol for blanks and comments stands in at least so many rules, and in those of a tenth of
/// all symbols.
const LEAST_USES: usize = 12;
const SYMBOLS_PER_USE: usize = 10;

/// More than a name can be made of.
const CHARACTERS_OF_FREE_TEXT: usize = 80;

/// A single blank is looked for down to this depth, and with at most so many nodes.
const DEEPEST_BLANK: usize = 16;

#[derive(Debug, PartialEq, Eq)]
pub enum Part {
    /// It leads to the symbol that the content is mostly built of, such as an expression.
    Structure,
    /// Any other content, such as a name or a number.
    Word,
    /// What stands between tokens, with its tree for keeping two words apart.
    Filler(Vec<Node>),
    /// It only occurs inside a filler.
    InFiller,
}

impl Part {
    pub fn is_content(&self) -> bool {
        matches!(self, Self::Structure | Self::Word)
    }
}

pub fn assign_parts(grammar: &mut Grammar, is_flat: &[bool]) {
    let (count, mut users) = (grammar.symbols.len(), vec![Vec::new(); grammar.symbols.len()]);
    for rule in &grammar.rules {
        rule.children.iter().for_each(|&child| users[child].push(rule.symbol));
    }
    let has_ink = inked_symbols(grammar, &users);
    let fillers: Vec<_> = (single_blanks(grammar).into_iter().enumerate())
        .map(|(symbol, blank)| {
            let is_filler =
                || !has_ink[symbol] || stands_between_tokens(grammar, symbol, &users[symbol]);
            blank.filter(|_| !is_flat[symbol] && is_filler())
        })
        .collect();
    let is_content = reached(count, grammar.start, |symbol| {
        children(grammar, symbol).filter(|&child| fillers[child].is_none())
    });
    let core =
        (0..count).filter(|&it| is_content[it] && !is_flat[it]).max_by_key(|&it| users[it].len());
    let leads_to_core = grammar.symbols_leading_to(core.unwrap_or(grammar.start));
    for (symbol, filler) in fillers.into_iter().enumerate() {
        grammar.symbols[symbol].part = match filler {
            _ if is_content[symbol] && leads_to_core[symbol] => Part::Structure,
            _ if is_content[symbol] => Part::Word,
            Some(blank) if users[symbol].iter().any(|&user| is_content[user]) => {
                Part::Filler(blank)
            }
            _ => Part::InFiller,
        };
    }
    if let Some(header) = header(grammar) {
        let mut nothing = Vec::new();
        grammar.append_smallest(header, &mut nothing);
        grammar.symbols[header].part = Part::Filler(nothing);
    }
}

/// Optional free text before the structure, such as a line with `#!`.
fn header(grammar: &Grammar) -> Option<usize> {
    let mut parts = children(grammar, grammar.start);
    let first = parts
        .next()
        .filter(|&it| grammar.symbols[it].part == Part::Word && grammar.is_nullable(it))?;
    let is_inside = reached(grammar.symbols.len(), first, |symbol| children(grammar, symbol));
    let is_free = |(symbol, is_inside): (&Symbol, bool)| {
        is_inside && symbol.rules.len() >= CHARACTERS_OF_FREE_TEXT
    };
    let has_structure = parts.any(|it| grammar.symbols[it].part == Part::Structure);
    (has_structure && grammar.symbols.iter().zip(is_inside).any(is_free)).then_some(first)
}

fn children(grammar: &Grammar, symbol: usize) -> impl Iterator<Item = usize> {
    let rules = &grammar.rules[grammar.symbols[symbol].rules.clone()];
    rules.iter().flat_map(|rule| rule.children.iter().copied())
}

fn has_own_ink(rule: &Rule) -> bool {
    rule.items.iter().any(|item| matches!(item, Item::Text(text) if !text.trim().is_empty()))
}

/// For each symbol, whether it can derive more than blanks.
fn inked_symbols(grammar: &Grammar, users: &[Vec<usize>]) -> Vec<bool> {
    let inked: Vec<_> =
        grammar.rules.iter().filter(|it| has_own_ink(it)).map(|it| it.symbol).collect();
    // One more symbol stands for all texts that have ink.
    reached(users.len() + 1, users.len(), |symbol| {
        users.get(symbol).unwrap_or(&inked).iter().copied()
    })
}

/// A list of statements can be a blank too, and be used as often. But it holds most of its users.
fn stands_between_tokens(grammar: &Grammar, symbol: usize, users: &[usize]) -> bool {
    let count = grammar.symbols.len();
    users.len() >= LEAST_USES.max(count / SYMBOLS_PER_USE) && {
        let is_inside = reached(count, symbol, |symbol| children(grammar, symbol));
        4 * users.iter().filter(|&&user| is_inside[user]).count() < users.len()
    }
}

/// For each symbol, a small tree whose text is blank and not empty, with a space if there is one.
fn single_blanks(grammar: &Grammar) -> Vec<Option<Vec<Node>>> {
    let rank = |nodes: &[Node]| {
        let text = grammar.text_of(nodes);
        (text.len(), text != b" ", nodes.len())
    };
    let mut blanks = vec![None::<Vec<Node>>; grammar.symbols.len()];
    for _ in 0..DEEPEST_BLANK {
        for (index, rule) in grammar.rules.iter().enumerate().filter(|(_, it)| !has_own_ink(it)) {
            if let Some(nodes) = blank_by(grammar, index, &blanks)
                && blanks[rule.symbol].as_ref().is_none_or(|known| rank(&nodes) < rank(known))
            {
                blanks[rule.symbol] = Some(nodes);
            }
        }
    }
    blanks
}

/// One child gives the blank unless the rule itself has it, and the others are empty if they can be.
fn blank_by(grammar: &Grammar, index: usize, blanks: &[Option<Vec<Node>>]) -> Option<Vec<Node>> {
    let (rule, mut nodes) = (&grammar.rules[index], vec![Node::of(index)]);
    let mut has_blank = rule.items.len() > rule.children.len();
    for &child in &rule.children {
        let (length, size) = grammar.symbols[child].smallest.1;
        match &blanks[child] {
            Some(blank) if length > 0 || !has_blank => {
                nodes.extend(blank);
                has_blank = true;
            }
            _ if length == 0 && size <= DEEPEST_BLANK => grammar.append_smallest(child, &mut nodes),
            _ => return None,
        }
    }
    (has_blank && nodes.len() <= DEEPEST_BLANK).then_some(nodes)
}
