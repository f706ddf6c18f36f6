//! The block of a model method, which is Java but for the JML statements in it.

use super::builtin::builtin;
use super::{Parsed, Parser};
use crate::contract::ast::{Binder, Expr, ExprKind, Local, TypeName};
use crate::contract::clauses::JavaBlock;
use crate::contract::keywords::{self, ItemClause};
use crate::contract::typing::is_java_operator;
use crate::java::Span;

impl Parser<'_> {
    /// A block whose one Java statement is a `return`, and so may use all of JML's operators.
    pub(super) fn only_return(&mut self, claims: &mut Vec<Span>) -> Parsed<Expr> {
        self.expect("{")?;
        let mut skipped = Vec::new();
        let value = self.rest_of_block(&mut skipped)?;
        claims.extend(skipped);
        Ok(value)
    }

    /// Where an `assume` is false the method has no known value, and its callers get no verdict.
    fn rest_of_block(&mut self, skipped: &mut Vec<Span>) -> Parsed<Expr> {
        while !self.at("assume") && self.skip_claim(skipped).is_some() {}
        let keyword = self.peek();
        let is_assumed = self.eat("assume");
        if !is_assumed {
            self.expect("return")?;
        }
        let value = self.expression()?;
        self.expect(";")?;
        if !is_assumed {
            return self.expect("}").map(|()| value);
        }
        let test = self.node(keyword, builtin("assume", vec![value]));
        let (name, ty) = ("assumed".to_owned(), TypeName("boolean".to_owned()));
        let local = Local { name, ty, span: keyword.span, binder: Binder::Let };
        let rest = self.nested(|parser| parser.rest_of_block(skipped))?;
        Ok(self.node(keyword, ExprKind::Let(local.into(), test.into(), rest.into())))
    }

    /// The claims are those that it leaves out and that someone might expect to be checked.
    pub(super) fn java_block(&mut self, claims: &mut Vec<Span>) -> Parsed<JavaBlock> {
        let (opening, start) = (self.peek(), self.next);
        self.skip_brackets()?;
        let (span, end) = (self.span_from(opening), self.next);
        let mut replaced = Vec::new();
        self.next = start + 1;
        let mut starts_statement = true;
        while self.next < end {
            if starts_statement && let Some([keyword, end]) = self.plain_assumption() {
                replaced
                    .extend([(keyword, "jmlfuzz.runtime.contract.Builtins.assume("), (end, ");")]);
                continue;
            } else if starts_statement && let Some(claim) = self.skip_claim(claims) {
                replaced.push((claim, ""));
                continue;
            }
            let token = self.advance();
            // All its variables are ghosts, and all its assignments are `set` statements.
            let is_redundant = starts_statement && matches!(token.text, "ghost" | "set");
            if (is_redundant && !matches!(self.peek().text, "." | "=" | "(" | "["))
                || matches!(token.text, "nullable" | "non_null")
            {
                replaced.push((token.span, ""));
            }
            starts_statement = matches!(token.text, "{" | "}" | ";");
        }
        self.next = end;
        Ok(JavaBlock { span, replaced })
    }

    /// Takes an `assume` that javac can read and that calls nothing, since a call could be the
    /// method's own. Gives its keyword and its semicolon.
    fn plain_assumption(&mut self) -> Option<[Span; 2]> {
        self.attempt(|parser| {
            let keyword = parser.peek();
            parser.expect("assume")?;
            let is_plain = parser.expression()?.descendants().all(|expr| match expr.kind {
                // The operands of a chain such as `0 <= i < n` overlap.
                ExprKind::Binary(op, ref left, ref right) => {
                    is_java_operator(op) && left.span.end <= right.span.start
                }
                ExprKind::Integer(..)
                | ExprKind::Literal(_)
                | ExprKind::Name(_)
                | ExprKind::Field(..)
                | ExprKind::Index(..)
                | ExprKind::Unary(..) => true,
                _ => false,
            });
            let end = parser.peek().span;
            if is_plain && parser.eat(";") {
                Ok([keyword.span, end])
            } else {
                Err(parser.expected("Java"))
            }
        })
    }

    /// Skips a statement that changes nothing, such as an `assume` or a loop's invariant.
    fn skip_claim(&mut self, claims: &mut Vec<Span>) -> Option<Span> {
        use ItemClause::{
            Assert, Assume, LoopFrame, LoopInvariant, ProofHint, Unreachable, Variant,
        };
        let first = self.peek();
        let kind = keywords::item_clause(first.text).filter(|_| self.at_boundary())?;
        if !matches!(
            kind,
            Assert | Assume | Unreachable | LoopInvariant | Variant | LoopFrame | ProofHint
        ) || first.text == "check"
        {
            return None;
        }
        while !self.at_end() && !self.at("}") && !self.eat(";") {
            if self.at("(") {
                self.skip_brackets().ok()?;
            } else {
                self.advance();
            }
        }
        let span = self.span_from(first);
        claims.extend((kind != ProofHint).then_some(span));
        Some(span)
    }
}
