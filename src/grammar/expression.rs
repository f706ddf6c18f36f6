//! Expressions over patterns, with `and`, `or` and `not`.

use super::pattern::Pattern;
use super::rules::Grammar;
use crate::error::setup_error;
use anyhow::Result;

/// Deeper nesting is refused, since reading it would overflow the stack.
const DEEPEST: usize = 64;
/// A finding's id has this many hexadecimal digits.
const ID_LENGTH: usize = 6;

const HELP: &str = "join finding ids and patterns with and, or, not and parentheses, as in \
                    \"not 3fa1c2 and ('<digit>/0' or '((<sum>))')\"";

/// A condition on a tree. `T` is an [`Atom`] as it was read, and then a [`Pattern`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression<T> {
    Holds(T),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// Names a pattern: by the id of a finding that was explained, or by its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Atom {
    Finding(String),
    Written(String),
}

impl Expression<Atom> {
    pub fn parse(text: &str) -> Result<Self> {
        let mut reader = Reader { rest: text };
        let whole = reader.any(0).filter(|_| reader.rest.trim().is_empty());
        whole.ok_or_else(|| {
            let place = match reader.rest.trim() {
                "" => "at its end".to_owned(),
                rest => format!("at `{rest}`"),
            };
            setup_error(format!("the expression `{text}` cannot be read {place}"), HELP)
        })
    }

    /// Reads the patterns. `of_finding` gives the written pattern of a finding.
    pub fn resolve(
        &self,
        grammar: &Grammar,
        of_finding: &mut impl FnMut(&str) -> Result<String>,
    ) -> Result<Expression<Pattern>> {
        let mut each = |parts: &[Self]| -> Result<Vec<_>> {
            parts.iter().map(|part| part.resolve(grammar, of_finding)).collect()
        };
        match self {
            Self::All(parts) => Ok(Expression::All(each(parts)?)),
            Self::Any(parts) => Ok(Expression::Any(each(parts)?)),
            Self::Not(inner) => Ok(Expression::Not(inner.resolve(grammar, of_finding)?.into())),
            Self::Holds(Atom::Finding(id)) => Expression::written(grammar, &of_finding(id)?),
            Self::Holds(Atom::Written(text)) => Expression::written(grammar, text),
        }
    }
}

impl Expression<Pattern> {
    /// A written pattern may be derived from several symbols, and holds if any of those trees does.
    pub fn written(grammar: &Grammar, text: &str) -> Result<Self> {
        let patterns = Pattern::read(grammar, text).map_err(|_| {
            setup_error(
                format!("no symbol of the grammar derives the pattern `{text}`"),
                "a pattern is the whole text of one symbol, with names such as <digit> for the \
                 parts that are free; quote it with '' if it has words or parentheses at its ends",
            )
        })?;
        Ok(Self::Any(patterns.into_iter().map(Self::Holds).collect()))
    }
}

struct Reader<'t> {
    rest: &'t str,
}

impl<'t> Reader<'t> {
    fn any(&mut self, depth: usize) -> Option<Expression<Atom>> {
        let mut terms = Vec::new();
        while terms.is_empty() || self.keyword("or") {
            let mut factors = Vec::new();
            while factors.is_empty() || self.keyword("and") {
                factors.push(self.factor(depth)?);
            }
            terms.push(joined(factors, Expression::All));
        }
        Some(joined(terms, Expression::Any))
    }

    fn keyword(&mut self, word: &str) -> bool {
        after_keyword(self.rest.trim_start(), word).map(|rest| self.rest = rest).is_some()
    }

    fn factor(&mut self, depth: usize) -> Option<Expression<Atom>> {
        self.rest = self.rest.trim_start();
        if depth > DEEPEST {
            return None;
        } else if self.keyword("not") {
            return Some(Expression::Not(self.factor(depth + 1)?.into()));
        } else if let Some(quoted) = self.rest.strip_prefix('\'') {
            let (text, rest) = quoted.split_once('\'')?;
            self.rest = rest;
            return Some(Expression::Holds(Atom::Written(text.to_owned())));
        }
        let bare = self.bare();
        if opens_group(bare) {
            self.rest = &self.rest[1..];
            let group = self.any(depth + 1)?;
            self.rest = self.rest.trim_start().strip_prefix(')')?;
            return Some(group);
        }
        let mut text = bare;
        while text.ends_with(')') && text.matches(')').count() > text.matches('(').count() {
            text = text[..text.len() - 1].trim_end();
        }
        self.rest = &self.rest[text.len()..];
        let atom = if is_id(text) { Atom::Finding } else { Atom::Written };
        (!text.is_empty()).then(|| Expression::Holds(atom(text.to_owned())))
    }

    /// The unquoted text up to the next `and` or `or`.
    fn bare(&self) -> &'t str {
        let is_end = |&(at, _): &(usize, &str)| {
            let next = self.rest[at..].trim_start();
            ["and", "or"].iter().any(|word| after_keyword(next, word).is_some())
        };
        let end = self.rest.match_indices(char::is_whitespace).find(is_end);
        self.rest[..end.map_or(self.rest.len(), |(at, _)| at)].trim_end()
    }
}

fn after_keyword<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let is_break = |next: char| next.is_whitespace() || next == '(' || next == '\'';
    text.strip_prefix(word).filter(|rest| rest.chars().next().is_none_or(is_break))
}

/// Whether a leading parenthesis groups expressions. Around an unquoted pattern, it is part of the
/// pattern.
fn opens_group(bare: &str) -> bool {
    let inside = bare.trim_start_matches(|next: char| next == '(' || next.is_whitespace());
    bare.starts_with('(')
        && (bare.matches('(').count() > bare.matches(')').count()
            || inside.starts_with('\'')
            || after_keyword(inside, "not").is_some()
            || is_id(inside.trim_end_matches([')', ' '])))
}

fn is_id(text: &str) -> bool {
    text.len() == ID_LENGTH && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn joined<T>(
    mut parts: Vec<Expression<T>>,
    join: fn(Vec<Expression<T>>) -> Expression<T>,
) -> Expression<T> {
    if parts.len() == 1 { parts.swap_remove(0) } else { join(parts) }
}
