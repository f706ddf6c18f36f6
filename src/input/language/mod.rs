//! The texts that a program accepts at some place: those of a regular expression, or a list of
//! words such as the keys of a map.
//!
//! [`dialect`] turns Java's syntax into that of `regex-syntax`, which parses it. [`write`] makes
//! texts, and [`spans`] finds which part of an expression stands for which part of a text.
//!
//! Invariant: a language only proposes texts, and the program judges them. So anchors and
//! lookaround are ignored, and a text may now and then fail to match.

mod dialect;
mod spans;
#[cfg(test)]
mod tests;
mod write;

pub use spans::Span;

use super::model::units;
use regex_syntax::hir::{Class, Hir, HirKind};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Each traced run names its languages anew. A thread remembers this many, so that a corpus shares
/// them and no expression is parsed over and over.
const MOST_REMEMBERED: usize = 1024;

const PRINTABLE: RangeInclusive<u32> = 0x20..=0x7e;

/// A language as the program states it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// With the flags of `java.util.regex.Pattern`.
    Regex(String, i32),
    Words(Vec<String>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Language {
    /// Each node follows its parts, so the last is the whole.
    nodes: Vec<Node>,
}

/// A part of an expression. It names its own parts by their indices.
#[derive(Debug, PartialEq, Eq)]
enum Node {
    /// UTF-16 code units.
    Text(Vec<i64>),
    Class(Characters),
    Sequence(Vec<usize>),
    Choice(Vec<usize>),
    Repeat {
        part: usize,
        least: usize,
        most: usize,
    },
    /// A capturing group, with its number.
    Group {
        part: usize,
        number: usize,
    },
    /// A back reference to the group with this number.
    Again(usize),
}

#[derive(Debug, PartialEq, Eq)]
struct Characters {
    /// Code points, in ascending order.
    ranges: Vec<RangeInclusive<u32>>,
    /// Those of them that are printable ASCII.
    printable: Vec<u32>,
}

impl Characters {
    fn new(ranges: Vec<RangeInclusive<u32>>) -> Self {
        let mut all = Self { ranges, printable: Vec::new() };
        all.printable = PRINTABLE.filter(|&point| all.contain(point)).collect();
        all
    }

    fn contain(&self, point: u32) -> bool {
        let at = self.ranges.partition_point(|range| *range.end() < point);
        self.ranges.get(at).is_some_and(|range| range.contains(&point))
    }
}

impl Language {
    /// None for an expression that cannot be read.
    pub fn of(source: Source) -> Option<Arc<Self>> {
        thread_local! {
            static KNOWN: RefCell<HashMap<Source, Option<Arc<Language>>>> = RefCell::default();
        }
        KNOWN.with_borrow_mut(|known| {
            if known.len() >= MOST_REMEMBERED {
                known.clear();
            }
            known
                .entry(source)
                .or_insert_with_key(|source| Self::read(source).map(Arc::new))
                .clone()
        })
    }

    fn read(source: &Source) -> Option<Self> {
        let mut language = Self { nodes: Vec::new() };
        match source {
            Source::Regex(expression, flags) => {
                language.add(&regex_syntax::parse(&dialect::translate(expression, *flags)).ok()?);
            }
            Source::Words(words) => {
                language.nodes.extend(words.iter().map(|word| Node::Text(units(word))));
                language.nodes.push(Node::Choice((0..words.len()).collect()));
            }
        }
        Some(language)
    }

    fn add(&mut self, hir: &Hir) -> usize {
        let mut all = |parts: &[Hir]| parts.iter().map(|part| self.add(part)).collect();
        let node = match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Node::Text(Vec::new()),
            HirKind::Literal(literal) => Node::Text(units(&String::from_utf8_lossy(&literal.0))),
            HirKind::Class(Class::Unicode(class)) => Node::Class(Characters::new(
                class.iter().map(|range| range.start().into()..=range.end().into()).collect(),
            )),
            HirKind::Class(Class::Bytes(class)) => Node::Class(Characters::new(
                class.iter().map(|range| range.start().into()..=range.end().into()).collect(),
            )),
            HirKind::Concat(parts) => Node::Sequence(all(parts)),
            HirKind::Alternation(parts) => Node::Choice(all(parts)),
            HirKind::Repetition(repeated) => Node::Repeat {
                part: self.add(&repeated.sub),
                least: repeated.min as usize,
                most: repeated.max.map_or(usize::MAX, |most| most as usize),
            },
            HirKind::Capture(group) => {
                match dialect::role_of(group.name.as_deref().unwrap_or("")) {
                    dialect::Role::Group(number) => {
                        Node::Group { part: self.add(&group.sub), number }
                    }
                    dialect::Role::Again(number) => Node::Again(number),
                }
            }
        };
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn whole(&self) -> usize {
        self.nodes.len() - 1
    }
}
