//! Switch expressions. Each becomes a chain of conditionals, with one test for each arm.

use super::scope::may_be_copied;
use super::{Parsed, Parser};
use crate::contract::source::jml::lexer::Token;
use crate::contract::source::jml::syntax::{Expr, ExprKind};
use crate::java::{BinaryOp, Span};
use crate::note::contract::{Feature, Wanted};

impl<'a> Parser<'a> {
    pub(super) fn switch(&mut self) -> Parsed<Expr> {
        let first = self.advance();
        self.expect("(")?;
        let selector = self.expression()?;
        self.expect(")")?;
        let start = self.next;
        self.expect("{")?;
        let is_small = may_be_copied(&selector);
        let arms = if is_small { self.nested(|parser| parser.arms(&selector))? } else { None };
        let Some(mut arms) = arms else {
            self.next = start;
            self.skip_brackets()?;
            return Ok(self.unsupported(first, Feature::SwitchWithStatements));
        };
        // Java demands that some arm applies, so the last one needs no test.
        arms.sort_by_key(|arm| arm.test.is_none());
        let last = arms.pop().ok_or_else(|| self.expected(Wanted::Token("case")))?;
        let end = self.span_from(first).end;
        let chain = arms.into_iter().rfold(last.value, |otherwise, Arm { start, test, value }| {
            let Some(test) = test else { return value };
            let kind = ExprKind::Conditional(test.into(), value.into(), otherwise.into());
            Expr { span: Span::new(start, end), kind }
        });
        Ok(match chain.kind {
            kind @ ExprKind::Conditional(..) if chain.span.end == end => self.node(first, kind),
            _ => chain,
        })
    }

    /// Takes the arms and the closing brace. None if an arm holds statements.
    fn arms(&mut self, selector: &Expr) -> Parsed<Option<Vec<Arm>>> {
        let mut arms = Vec::new();
        while !self.eat("}") {
            self.descend()?;
            let keyword = self.peek();
            let test = if self.eat("default") { None } else { self.labels(keyword, selector)? };
            if !self.eat("->") || self.at("{") || self.at("throw") {
                return Ok(None);
            }
            let value = match &test {
                Some(test) => self.given_that(test, true, Self::expression),
                None => self.expression(),
            }?;
            self.expect(";")?;
            arms.push(Arm { start: keyword.span.start, test, value });
        }
        Ok(Some(arms))
    }

    /// The test for the labels of an arm. None for `case null, default`.
    fn labels(&mut self, keyword: Token<'a>, selector: &Expr) -> Parsed<Option<Expr>> {
        self.expect("case")?;
        let named_type = |parser: &mut Self| {
            let ty = parser.type_name()?;
            if parser.at_name() { Ok(ty) } else { Err(parser.expected(Wanted::Name)) }
        };
        if let Some(ty) = self.attempt(named_type) {
            let test = self.instance_test(keyword, selector.clone(), ty);
            if !self.eat("when") {
                return Ok(Some(test));
            }
            let guard = self.given_that(&test, true, |parser| parser.binary(0))?;
            let both = ExprKind::Binary(BinaryOp::And, test.into(), guard.into());
            return Ok(Some(self.node(keyword, both)));
        }
        let mut labels = Vec::new();
        while !matches!(self.peek().text, "->" | ":" | "") {
            labels.push(self.advance().text);
        }
        let test = ExprKind::IsCase(selector.clone().into(), labels.concat());
        Ok((labels.last() != Some(&"default")).then(|| self.node(keyword, test)))
    }
}

struct Arm {
    start: usize,
    /// None for the default.
    test: Option<Expr>,
    value: Expr,
}
