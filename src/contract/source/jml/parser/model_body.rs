//! The block of a model method, which is Java but for the JML statements in it.

use super::{Parsed, Parser};
use crate::contract::model::{Binder, Builtin};
use crate::contract::runtime::BUILTINS;
use crate::contract::source::jml::keywords::{self, ItemClause};
use crate::contract::source::jml::syntax::{Expr, ExprKind, JavaBlock, Local, TypeName};
use crate::java::Span;
use crate::note::contract::Wanted;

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
        let test = self.node(keyword, ExprKind::Builtin(Builtin::ASSUME, vec![value]));
        let (name, ty) = ("assumed".to_owned(), TypeName("boolean".to_owned()));
        let local = Local { name, ty, span: keyword.span, binder: Binder::Let };
        let rest = self.nested(|parser| parser.rest_of_block(skipped))?;
        Ok(self.node(keyword, ExprKind::Let(local.into(), test.into(), rest.into())))
    }

    /// Takes any other block. The JML statements in it are left out, and `claims` gets the places of
    /// those that someone might expect to be checked.
    pub(super) fn java_block(&mut self, claims: &mut Vec<Span>) -> Parsed<JavaBlock> {
        let (opening, start) = (self.peek(), self.next);
        self.skip_brackets()?;
        let (span, end) = (self.span_from(opening), self.next);
        let mut replaced = Vec::new();
        self.next = start + 1;
        let mut starts_statement = true;
        while self.next < end {
            if starts_statement && let Some([keyword, end]) = self.plain_assumption() {
                let call = format!("{BUILTINS}.{}(", Builtin::ASSUME.method);
                replaced.extend([(keyword, call), (end, ");".to_owned())]);
                continue;
            } else if starts_statement && let Some(claim) = self.skip_claim(claims) {
                replaced.push((claim, String::new()));
                continue;
            }
            let token = self.advance();
            // `ghost` and `set` say nothing here: all variables of a model method are ghosts.
            let is_redundant = starts_statement && matches!(token.text, "ghost" | "set");
            if (is_redundant && !matches!(self.peek().text, "." | "=" | "(" | "["))
                || matches!(token.text, "nullable" | "non_null")
            {
                replaced.push((token.span, String::new()));
            }
            starts_statement = matches!(token.text, "{" | "}" | ";");
        }
        self.next = end;
        Ok(JavaBlock { span, replaced })
    }

    /// Takes an `assume` whose condition is plain Java and calls nothing, since a call might recurse
    /// into the model method. Gives the places of its keyword and its semicolon.
    fn plain_assumption(&mut self) -> Option<[Span; 2]> {
        self.attempt(|parser| {
            let keyword = parser.peek();
            parser.expect("assume")?;
            let is_plain = parser.expression()?.descendants().all(|expr| match expr.kind {
                // The operands of a chain such as `0 <= i < n` overlap.
                ExprKind::Binary(op, ref left, ref right) => {
                    op.is_in_java() && left.span.end <= right.span.start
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
                Err(parser.expected(Wanted::Expression))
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
