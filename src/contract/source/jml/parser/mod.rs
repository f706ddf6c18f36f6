//! A recursive-descent parser for JML. It never fails as a whole: a clause that does not parse
//! becomes a [`Problem`], and the next one is read.
//!
//! This file moves through the tokens, `scope` knows the declared names, and each other file holds
//! the rules for one area of the grammar.

mod annotation;
mod clause;
mod declaration;
mod expression;
mod heap;
mod item;
mod literal;
mod model_body;
mod primary;
mod scope;
mod switch;
mod two_run;
mod types;

use crate::contract::model::Problem;
use crate::contract::source::jml::keywords;
use crate::contract::source::jml::lexer::{Token, TokenKind, tokenize};
use crate::contract::source::jml::syntax::{Annotation, Local};
use crate::java::{self, Span};
use crate::note::contract::{Hint, SyntaxError, Unexpected, Wanted};
use scope::Scope;
use std::sync::Arc;

/// The limit on the height of an expression's tree, over which every later pass recurses.
const GREATEST_DEPTH: usize = 256;

type Parsed<T> = Result<T, Problem>;

/// Parses the JML in a part of a file's JML layer. In a method's body, `ghosts` are the ghost
/// variables in scope there.
pub fn parse(jml: &str, within: Span, ghosts: Option<&[Arc<Local>]>) -> Annotation {
    let tokens = tokenize(jml, within);
    let mut parser = Parser { tokens, in_code: ghosts.is_some(), ..Parser::default() };
    for ghost in ghosts.unwrap_or_default() {
        parser.scope.declare(ghost);
    }
    parser.annotation()
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    /// The index of the next token.
    next: usize,
    depth: usize,
    /// Whether the JML stands in a method's body, where some keywords mean something else.
    in_code: bool,
    scope: Scope,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.next + distance).min(self.tokens.len() - 1)]
    }

    fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    fn at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(!self.at_end());
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &'static str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(Wanted::Token(text))) }
    }

    /// The mistake of finding the next token, and not what is wanted.
    fn expected(&self, wanted: Wanted) -> Problem {
        self.expected_with(wanted, None)
    }

    fn expected_with(&self, wanted: Wanted, guess: Option<Hint>) -> Problem {
        let token = self.peek();
        let found = token.text.lines().next().map(str::to_owned);
        let hints = self.hint().into_iter().chain(guess).collect();
        let error = SyntaxError::Unexpected(Unexpected { wanted, found, hints }.into());
        Problem::mistake(token.span.start, error)
    }

    fn hint(&self) -> Option<Hint> {
        let (token, after) = (self.peek(), self.ahead(1));
        let before = self.tokens[self.next.saturating_sub(1)].text;
        let touches = after.span.start == token.span.end;
        Some(match (before, token.text, after.text) {
            (_, "=", ">") if touches => Hint::Implication,
            (_, "=", "<") if touches => Hint::Meant("<="),
            ("<=", ">", _) => Hint::Equivalence,
            (_, "=", _) => Hint::Comparison,
            (_, "->", _) => Hint::Implication,
            ("forall", ..) => Hint::Meant("\\forall"),
            ("exists", ..) => Hint::Meant("\\exists"),
            _ => return None,
        })
    }

    /// Skips the name that a clause or a spec case may have, as in `requires positive: n > 0`.
    fn skip_label(&mut self) {
        self.next += if self.at_name() && self.ahead(1).text == ":" { 2 } else { 0 };
    }

    fn at_name(&self) -> bool {
        let token = self.peek();
        token.kind == TokenKind::Word
            && !token.text.starts_with('\\')
            && !java::is_reserved(token.text)
    }

    fn name(&mut self) -> Parsed<Token<'a>> {
        if self.at_name() { Ok(self.advance()) } else { Err(self.expected(Wanted::Name)) }
    }

    /// The span from a token up to the last one taken.
    fn span_from(&self, first: Token<'_>) -> Span {
        let last = self.tokens[self.next.saturating_sub(1)].span;
        Span::new(first.span.start, last.end.max(first.span.end))
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= GREATEST_DEPTH {
            return Ok(());
        }
        Err(Problem::mistake(self.peek().span.start, SyntaxError::TooDeep(GREATEST_DEPTH)))
    }

    /// Runs a rule one level deeper. The variables that the rule declares go out of scope after it.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (depth, declared) = (self.depth, self.scope.enter());
        let result = self.descend().and_then(|()| rule(self));
        self.depth = depth;
        self.scope.leave(declared);
        result
    }

    /// Runs a rule, and takes no token if it does not match.
    fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let start = self.next;
        let result = rule(self).ok();
        if result.is_none() {
            self.next = start;
        }
        result
    }

    fn comma_separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Skips from an opening bracket past the one that closes it.
    fn skip_brackets(&mut self) -> Parsed<()> {
        let opener = self.peek();
        let mut open = 0_usize;
        while !self.at_end() {
            match self.advance().text {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open = open.saturating_sub(1),
                _ => {}
            }
            if open == 0 {
                return Ok(());
            }
        }
        Err(Problem::mistake(opener.span.start, SyntaxError::NeverClosed(opener.text.to_owned())))
    }

    /// Whether a clause, a case or a declaration starts here. Many keywords make good variable
    /// names too, so the token after the word must not continue an expression.
    fn at_boundary(&self) -> bool {
        let (token, after) = (self.peek(), self.ahead(1));
        let continues = after.kind == TokenKind::Symbol
            && !matches!(after.text, "(" | "!" | "-" | "~" | ";" | "{|");
        let is_variable = self.scope.declares(token.text);
        matches!(token.text, "" | "{|" | "|}" | "@")
            || (token.kind == TokenKind::Word
                && keywords::starts_annotation(token.text)
                && !continues
                && !is_variable)
    }

    /// Skips the rest of a clause.
    fn skip_clause(&mut self) {
        loop {
            let last = self.advance();
            let at_break = last.text == ";" || self.peek().starts_line;
            if self.at_end() || self.at("|}") || self.at("also") || (at_break && self.at_boundary())
            {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests;
