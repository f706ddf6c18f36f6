//! Patterns: trees with holes, such as `((<sum>))`. An input *holds* a pattern if some subtree of
//! the input fits it.

use super::file::bracketed_start;
use super::parse::{Rejection, Token};
use super::rules::Grammar;
use super::tree::{Node, Sentence, Tree, Visit};
use fastrand::Rng;
use std::fmt::Write;

/// Stands between the symbol of a pattern's root and its text, as in `<sum> is 1+2`.
const ROOT_MARK: &str = " is ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern(pub(super) Tree);

impl Pattern {
    /// The pattern that only this sentence fits.
    pub fn of(sentence: &Sentence) -> Self {
        Self(sentence.tree.clone())
    }

    pub fn nodes(&self) -> usize {
        self.0.0.len()
    }

    /// The pattern with a hole in place of one subtree. None if that subtree's symbol has no other
    /// text anyway.
    pub fn with_hole(&self, grammar: &Grammar, at: usize) -> Option<Self> {
        let (extent, symbol) = (grammar.extent(&self.0, at), grammar.symbol_of(self.0.0[at]));
        let has_choice = |&node: &Node| grammar.symbols[grammar.symbol_of(node)].rules.len() > 1;
        let is_open = self.0.0[extent.clone()].iter().any(has_choice);
        is_open.then(|| Self(self.0.with(extent, &[Node::hole(symbol)])))
    }

    /// The patterns just below its root.
    pub fn parts(&self, grammar: &Grammar) -> Vec<Self> {
        let children = grammar.children(&self.0, 0).into_iter();
        children.map(|child| Self(Tree(self.0.0[child].to_vec()))).collect()
    }

    /// Fills the holes at random. Other parts may change too, where their names would be undeclared.
    pub fn instance(&self, grammar: &Grammar, rng: &mut Rng) -> Sentence {
        let mut nodes = Vec::new();
        for &node in &self.0.0 {
            if node.rule().is_some() {
                nodes.push(node);
            } else {
                let slack = 2 * Grammar::slack_for_part(rng) + 1;
                grammar.append_random(grammar.symbol_of(node), slack, rng, &mut nodes);
            }
        }
        grammar
            .bind(Tree(nodes), rng)
            .map_or_else(|| grammar.smallest(), |tree| grammar.sentence(tree))
    }

    /// The text that [`Self::read`] reads back. It names the root where the text alone would mean
    /// another symbol.
    pub fn written(&self, grammar: &Grammar) -> String {
        let mut pieces = vec![(String::new(), "")];
        grammar.walk(&self.0.0, |visit| match (visit, pieces.last_mut()) {
            (Visit::Text(piece), Some((text, _))) => text.push_str(piece),
            (Visit::Enter(at), Some((_, hole))) if self.0.0[at].rule().is_none() => {
                *hole = &grammar.symbols[grammar.symbol_of(self.0.0[at])].name;
                pieces.push((String::new(), ""));
            }
            _ => {}
        });
        let text: String =
            pieces.iter().map(|(text, hole)| escaped(grammar, text) + hole).collect();
        // Spaces at its ends would be lost on a screen.
        let text = text.strip_prefix(' ').map_or(text.clone(), |rest| format!("\\x20{rest}"));
        let text = text.strip_suffix(' ').map_or(text.clone(), |rest| format!("{rest}\\x20"));
        let root = self.root(grammar);
        match Self::read(grammar, &text).as_deref() {
            Ok([only]) if only.root(grammar) == root && named_root(grammar, &text).is_none() => {
                text
            }
            _ => format!("{}{ROOT_MARK}{text}", grammar.symbols[root].name),
        }
    }

    /// Reads a written pattern. Unless the text names its root, there is one pattern for each of
    /// the lowest symbols that derive it.
    pub fn read(grammar: &Grammar, text: &str) -> Result<Vec<Self>, Rejection> {
        let (root, text) = named_root(grammar, text).map_or((None, text), |it| (Some(it.0), it.1));
        let tokens = tokens(grammar, text);
        let trees = match (root, &tokens[..]) {
            (_, &[Token::Hole(symbol)]) if root.is_none_or(|root| root == symbol) => {
                vec![Tree(vec![Node::hole(symbol)])]
            }
            (Some(root), _) => grammar.derive(&[root], &tokens)?,
            (None, []) => return Err(Rejection::After(0)),
            (None, _) => {
                let mut trees =
                    grammar.derive(&(0..grammar.symbols.len()).collect::<Vec<_>>(), &tokens)?;
                let smallest = trees.iter().min_by_key(|tree| tree.0.len()).cloned();
                trees.retain(|tree| !only_wraps(grammar, tree) || Some(tree) == smallest.as_ref());
                trees
            }
        };
        Ok(trees.into_iter().map(Self).collect())
    }

    pub(super) fn root(&self, grammar: &Grammar) -> usize {
        grammar.symbol_of(self.0.0[0])
    }
}

fn named_root<'t>(grammar: &Grammar, text: &'t str) -> Option<(usize, &'t str)> {
    let name = bracketed_start(text)?;
    let rest = &text[name.len()..];
    let rest = if rest == ROOT_MARK.trim_end() { "" } else { rest.strip_prefix(ROOT_MARK)? };
    Some((grammar.symbol_named(name)?, rest))
}

/// Whether all the text and all the holes of a tree lie in one child of its root.
fn only_wraps(grammar: &Grammar, tree: &Tree) -> bool {
    let spans = grammar.spans(tree);
    let holes = |nodes: &[Node]| nodes.iter().filter(|node| node.rule().is_none()).count();
    let mut children = grammar.children(tree, 0).into_iter();
    children
        .any(|child| spans[child.start].0 == spans[0].0 && holes(&tree.0[child]) == holes(&tree.0))
}

fn symbol_at(grammar: &Grammar, text: &str) -> Option<usize> {
    grammar.symbol_named(bracketed_start(text)?)
}

fn escaped(grammar: &Grammar, text: &str) -> String {
    let mut written = String::new();
    for (at, character) in text.char_indices() {
        match character {
            '\n' => written.push_str("\\n"),
            '\r' => written.push_str("\\r"),
            '\t' => written.push_str("\\t"),
            '\\' => written.push_str("\\\\"),
            '<' if symbol_at(grammar, &text[at..]).is_some() => written.push_str("\\<"),
            // A pattern is quoted in an expression, and that in a shell.
            _ if character == '\'' || character.is_control() => {
                for byte in character.to_string().bytes() {
                    let _ = write!(written, "\\x{byte:02x}");
                }
            }
            _ => written.push(character),
        }
    }
    written
}

fn tokens(grammar: &Grammar, text: &str) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let hole = text.get(at..).and_then(|rest| symbol_at(grammar, rest));
        let code = text.get(at + 2..at + 4).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        let (token, length) = match (hole, &text.as_bytes()[at..], code) {
            (Some(symbol), ..) => (Token::Hole(symbol), grammar.symbols[symbol].name.len()),
            (_, [b'\\', b'x', ..], Some(code)) => (Token::Byte(code), 4),
            (_, [b'\\', b'n', ..], _) => (Token::Byte(b'\n'), 2),
            (_, [b'\\', b'r', ..], _) => (Token::Byte(b'\r'), 2),
            (_, [b'\\', b't', ..], _) => (Token::Byte(b'\t'), 2),
            (_, [b'\\', escaped @ (b'\\' | b'<'), ..], _) => (Token::Byte(*escaped), 2),
            (_, rest, _) => (Token::Byte(rest[0]), 1),
        };
        tokens.push(token);
        at += length;
    }
    tokens
}
