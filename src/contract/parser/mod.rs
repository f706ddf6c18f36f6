//! A recursive-descent parser for JML. It never fails as a whole: a clause that does not parse
//! becomes a [`Problem`], and the next one is read.

mod annotation;
mod builtin;
mod clause;
mod declaration;
mod expression;
mod item;
mod literal;
mod model_body;
mod pattern;
mod primary;
mod switch;
mod two_run;
mod types;

pub use literal::string_content;

use super::ast::{Local, Problem};
use super::clauses::Annotation;
use super::keywords;
use super::lexer::{Token, TokenKind, tokenize};
use crate::java;
use crate::java::Span;
use pattern::Pattern;
use std::collections::HashMap;
use std::sync::Arc;

/// The height of an expression's tree. Every later pass recurses over it.
const GREATEST_DEPTH: usize = 256;

type Parsed<T> = Result<T, Problem>;

/// Parses the JML in a part of a file's JML layer. In a method's body, `ghosts` are the ghost
/// variables in scope there.
pub fn parse(jml: &str, within: Span, ghosts: Option<&[Arc<Local>]>) -> Annotation {
    let tokens = tokenize(jml, within);
    let mut parser = Parser { tokens, in_code: ghosts.is_some(), ..Parser::default() };
    for ghost in ghosts.unwrap_or_default() {
        parser.declare(ghost);
    }
    parser.annotation()
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    in_code: bool,
    /// The names that the specification has declared.
    scope: Vec<(String, Binding)>,
    /// All patterns so far, by the span of their tests.
    patterns: HashMap<Span, Arc<Pattern>>,
    /// How many `\old` and `\other` are open.
    state_changes: usize,
}

/// What a declared name stands for.
#[derive(Clone)]
enum Binding {
    Local(Arc<Local>),
    Pattern(Arc<Pattern>),
    /// Java resolves the parameters of a lambda.
    LambdaParameter,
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

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Problem {
        let token = self.peek();
        let found = match token.kind {
            TokenKind::End => "the end of the annotation".to_owned(),
            _ => format!("`{}`", token.text.lines().next().unwrap_or_default()),
        };
        let hint = self.hint().map(|hint| format!("; {hint}")).unwrap_or_default();
        Problem::mistake(token.span.start, format!("expected {what}, found {found}{hint}"))
    }

    /// What was likely meant, where parsing stops at one of the usual slips.
    fn hint(&self) -> Option<&'static str> {
        let (token, after) = (self.peek(), self.ahead(1));
        let before = self.tokens[self.next.saturating_sub(1)].text;
        let touches = after.span.start == token.span.end;
        Some(match (before, token.text, after.text) {
            (_, "=", ">") if touches => "an implication is written `==>`",
            (_, "=", "<") if touches => "did you mean `<=`?",
            ("<=", ">", _) => "an equivalence is written `<==>`",
            (_, "=", _) => "a comparison is written `==`",
            (_, "->", _) => "an implication is written `==>`",
            ("forall", ..) => "did you mean `\\forall`?",
            ("exists", ..) => "did you mean `\\exists`?",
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
        if self.at_name() { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    /// From a token up to the last one taken.
    fn span_from(&self, first: Token<'_>) -> Span {
        let last = self.tokens[self.next.saturating_sub(1)].span;
        Span::new(first.span.start, last.end.max(first.span.end))
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= GREATEST_DEPTH {
            return Ok(());
        }
        let message = format!("it nests more than {GREATEST_DEPTH} levels deep; split it");
        Err(Problem::mistake(self.peek().span.start, message))
    }

    /// Runs a rule one level down. The variables that it declares end with it.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (depth, declared) = (self.depth, self.scope.len());
        let result = self.descend().and_then(|()| rule(self));
        self.depth = depth;
        self.scope.truncate(declared);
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
        Err(Problem::mistake(opener.span.start, format!("this `{}` is never closed", opener.text)))
    }

    /// Whether a clause, a case or a declaration starts here. Many keywords make good variable
    /// names too, so the token after the word must not continue an expression.
    fn at_boundary(&self) -> bool {
        let (token, after) = (self.peek(), self.ahead(1));
        let continues = after.kind == TokenKind::Symbol
            && !matches!(after.text, "(" | "!" | "-" | "~" | ";" | "{|");
        let is_variable = self.scope.iter().any(|(name, _)| name == token.text);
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
