//! Earley's parser, with Aycock and Horspool's treatment of empty rules. It takes any grammar, and
//! gives one of the derivations of an ambiguous text.

use super::rules::{Grammar, Item};
use super::tree::{Node, Sentence, Tree};
use rustc_hash::FxHashSet;

/// A parse is given up at these limits: about two seconds, and some hundred megabytes.
const MOST_STEPS: usize = 100_000_000;
const MOST_STATES: usize = 12_000_000;

/// A byte of the text, or in a pattern a hole for some symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Byte(u8),
    Hole(usize),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("it leaves the grammar after {0} bytes")]
    After(usize),
    #[error("it is too long, or too ambiguous, to be parsed")]
    TooCostly,
}

/// A rule that has been read up to a dot, and the first way that was found to get there.
#[derive(Clone, Copy)]
struct State {
    rule: u32,
    dot: u32,
    origin: u32,
    /// The state with the dot one item earlier. `child` is what was read since.
    previous: u32,
    child: Child,
}

#[derive(Clone, Copy)]
enum Child {
    None,
    Derived(u32),
    Empty,
    Hole,
}

struct Parser<'a> {
    grammar: &'a Grammar,
    tokens: &'a [Token],
    states: Vec<State>,
    /// For each position that is still to come, its states so far.
    sets: Vec<Vec<u32>>,
    /// For each position that is done, the states that wait for a symbol there, sorted by the
    /// symbol.
    waiting: Vec<Vec<(u32, u32)>>,
    /// For each symbol, one more than the last position at which it was predicted.
    predicted: Vec<usize>,
    /// The states that have got past a symbol at the current position.
    seen: FxHashSet<(u32, u32, u32)>,
    steps: usize,
}

impl Grammar {
    pub fn parse(&self, text: &[u8]) -> Result<Sentence, Rejection> {
        Ok(Sentence { tree: self.parse_as(self.start, text)?, text: text.to_vec() })
    }

    /// Like [`Self::parse`], but allows for the line break with which an editor ends a file.
    pub fn parse_file(&self, text: &[u8]) -> Result<Sentence, Rejection> {
        let line = text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n"));
        self.parse(text).or_else(|rejection| match line {
            Some(line) if rejection != Rejection::TooCostly => self.parse(line),
            _ => Err(rejection),
        })
    }

    pub(super) fn parse_as(&self, symbol: usize, text: &[u8]) -> Result<Tree, Rejection> {
        let tokens: Vec<_> = text.iter().copied().map(Token::Byte).collect();
        Ok(self.derive(&[symbol], &tokens)?.swap_remove(0))
    }

    /// One tree for each of the `roots` that derives the tokens. There is at least one.
    pub(super) fn derive(&self, roots: &[usize], tokens: &[Token]) -> Result<Vec<Tree>, Rejection> {
        let mut parser = Parser {
            grammar: self,
            tokens,
            states: Vec::new(),
            sets: vec![Vec::new(); tokens.len() + 1],
            waiting: Vec::new(),
            predicted: vec![0; self.symbols.len()],
            seen: FxHashSet::default(),
            steps: 0,
        };
        for &root in roots {
            parser.predict(root, 0);
        }
        let (mut last, mut reached) = (Vec::new(), 0);
        for position in 0..=tokens.len() {
            last = parser.close(position)?;
            reached = if last.is_empty() { reached } else { position };
        }
        let whole = |&root: &usize| {
            last.iter().find(|&&index| {
                let State { rule, dot, origin, .. } = parser.states[index as usize];
                let rule = &self.rules[rule as usize];
                (rule.symbol, rule.items.len(), origin) == (root, dot as usize, 0)
            })
        };
        let trees: Vec<_> = roots.iter().filter_map(whole).map(|&at| parser.tree(at)).collect();
        if trees.is_empty() { Err(Rejection::After(reached)) } else { Ok(trees) }
    }
}

impl Parser<'_> {
    /// Works through the states of a position, and gives them.
    fn close(&mut self, position: usize) -> Result<Vec<u32>, Rejection> {
        let (grammar, mut waiting, mut next) = (self.grammar, Vec::new(), 0);
        self.seen.clear();
        while let Some(&index) = self.sets[position].get(next) {
            next += 1;
            let State { rule, dot, origin, .. } = self.states[index as usize];
            let rule = &grammar.rules[rule as usize];
            match rule.items.get(dot as usize) {
                Some(Item::Text(text)) if self.has_text(position, text) => {
                    self.advance(index, Child::None, position + text.len());
                }
                Some(&Item::Symbol(symbol)) => {
                    waiting.push((symbol as u32, index));
                    self.predict(symbol, position);
                    if grammar.is_nullable(symbol) {
                        self.advance_once(index, Child::Empty, position);
                    }
                    if self.tokens.get(position) == Some(&Token::Hole(symbol)) {
                        self.advance(index, Child::Hole, position + 1);
                    }
                }
                None if (origin as usize) < position => {
                    self.complete(index, rule.symbol as u32, origin as usize, position);
                }
                _ => {}
            }
            if self.steps > MOST_STEPS || self.states.len() > MOST_STATES {
                return Err(Rejection::TooCostly);
            }
        }
        waiting.sort_unstable();
        self.waiting.push(waiting);
        Ok(std::mem::take(&mut self.sets[position]))
    }

    fn has_text(&self, position: usize, text: &str) -> bool {
        let ahead = self.tokens[position..].iter().copied().take(text.len());
        ahead.eq(text.bytes().map(Token::Byte))
    }

    fn predict(&mut self, symbol: usize, position: usize) {
        if std::mem::replace(&mut self.predicted[symbol], position + 1) == position + 1 {
            return;
        }
        for rule in self.grammar.symbols[symbol].rules.clone() {
            let first = self.grammar.rules[rule].items.first();
            if !matches!(first, Some(Item::Text(text)) if !self.has_text(position, text)) {
                let (rule, origin) = (rule as u32, position as u32);
                self.add(State { rule, dot: 0, origin, previous: 0, child: Child::None }, position);
            }
        }
    }

    fn complete(&mut self, index: u32, symbol: u32, origin: usize, position: usize) {
        let mut at = self.waiting[origin].partition_point(|&(other, _)| other < symbol);
        while let Some(&(_, waiter)) = self.waiting[origin].get(at).filter(|it| it.0 == symbol) {
            self.advance_once(waiter, Child::Derived(index), position);
            at += 1;
        }
    }

    fn advance_once(&mut self, index: u32, child: Child, position: usize) {
        let State { rule, dot, origin, .. } = self.states[index as usize];
        self.steps += 1;
        if self.seen.insert((rule, dot, origin)) {
            self.advance(index, child, position);
        }
    }

    fn advance(&mut self, previous: u32, child: Child, position: usize) {
        let state = self.states[previous as usize];
        self.add(State { dot: state.dot + 1, previous, child, ..state }, position);
    }

    fn add(&mut self, state: State, position: usize) {
        self.sets[position].push(self.states.len() as u32);
        self.states.push(state);
    }

    /// The tree of a finished state. A state only refers to earlier ones, so this ends even where
    /// the grammar has a cycle.
    fn tree(&self, root: u32) -> Tree {
        let (mut nodes, mut waiting) = (Vec::new(), vec![(Child::Derived(root), 0)]);
        while let Some((child, symbol)) = waiting.pop() {
            match child {
                Child::None => {}
                Child::Empty => self.grammar.append_smallest(symbol, &mut nodes),
                Child::Hole => nodes.push(Node::hole(symbol)),
                Child::Derived(index) => {
                    let mut state = self.states[index as usize];
                    nodes.push(Node::of(state.rule as usize));
                    for item in self.grammar.rules[state.rule as usize].items.iter().rev() {
                        if let Item::Symbol(symbol) = item {
                            waiting.push((state.child, *symbol));
                        }
                        state = self.states[state.previous as usize];
                    }
                }
            }
        }
        Tree(nodes)
    }
}
