//! Clauses about a class, a loop or a point in the code.

use super::clause::not_checked;
use super::heap::as_locations;
use super::{Parsed, Parser};
use crate::contract::model::Problem;
use crate::contract::source::jml::keywords::{self, ItemClause, MethodClause};
use crate::contract::source::jml::lexer::{Token, TokenKind};
use crate::contract::source::jml::syntax::{Annotation, Expr, ExprKind, Item, ItemKind};
use crate::java::{BinaryOp, Primitive};
use crate::note::contract::{Feature, Unchecked};

impl<'a> Parser<'a> {
    /// In code, KeY calls a loop's frame `assignable`, and OpenJML takes `invariant` for a loop's.
    pub(super) fn item_keyword(&self) -> Option<ItemClause> {
        let word = self.peek().text;
        match (keywords::item_clause(word), keywords::method_clause(word)) {
            (Some(ItemClause::Invariant), _) if self.in_code => Some(ItemClause::LoopInvariant),
            (_, Some(MethodClause::Assignable)) if self.in_code => Some(ItemClause::LoopFrame),
            // KeY's `accessible field : ...` is about the class. Taken for a spec case of the next
            // method, it would admit any input.
            _ if word == "accessible" && self.has_colon_after_name() => Some(ItemClause::Foreign),
            // OpenJML's type of sets was once called `set<T>`.
            (Some(ItemClause::Set), _) if self.ahead(1).text == "<" => None,
            (kind, _) => kind,
        }
    }

    fn has_colon_after_name(&self) -> bool {
        let after_keyword = self.tokens[self.next + 1..].iter();
        let mut others =
            after_keyword.filter(|token| token.kind != TokenKind::Word && token.text != ".");
        others.next().is_some_and(|token| token.text == ":")
    }

    pub(super) fn item(&mut self, clause: ItemClause, is_static: bool, into: &mut Annotation) {
        let (keyword, start) = (self.peek(), self.next);
        self.advance();
        let parsed =
            self.item_body(clause, keyword).and_then(|kind| self.end_clause().map(|()| kind));
        if parsed.is_err() {
            self.next = start;
            self.skip_clause();
        }
        let span = self.span_from(keyword);
        let kind = match parsed {
            Ok(kind) => kind,
            Err(_) if clause == ItemClause::ProofHint => return,
            Err(problem) if clause == ItemClause::Assume => ItemKind::Assume(Err(problem)),
            Err(problem) if clause == ItemClause::Set => {
                ItemKind::Set(self.assigned_names(start), Err(problem))
            }
            // The loop's other frame clauses must not be taken for all that it may write.
            Err(problem) if clause == ItemClause::LoopFrame => ItemKind::LoopFrame(Some(Expr {
                span,
                kind: ExprKind::Unsupported(problem.reason),
            })),
            Err(problem) => return into.unchecked.push((span, problem)),
        };
        into.items.push(Item { span, is_static, kind });
    }

    fn item_body(&mut self, clause: ItemClause, keyword: Token<'a>) -> Parsed<ItemKind> {
        self.heap_names()?;
        // In `assert ok : message`, what stands before the colon is no name of the clause.
        let is_message = self.ahead(2).kind == TokenKind::String || self.ahead(3).text == ";";
        if !(is_message && matches!(clause, ItemClause::Assert | ItemClause::Assume)) {
            self.skip_label();
        }
        let kind = match clause {
            ItemClause::Invariant => ItemKind::Invariant(self.expression()?),
            ItemClause::Constraint => ItemKind::Constraint(self.expression()?),
            ItemClause::Initially => ItemKind::Initially(self.expression()?),
            ItemClause::Axiom => ItemKind::Axiom(self.expression()?),
            ItemClause::Represents => ItemKind::Represents(self.representation(keyword)?),
            ItemClause::In => ItemKind::InGroups(self.comma_separated(Self::group)?),
            ItemClause::Maps => self.mapping()?,
            ItemClause::Import => {
                self.skip_to(";");
                ItemKind::Import
            }
            ItemClause::Assert => ItemKind::Assert(Some(self.assertion()?)),
            ItemClause::Assume => ItemKind::Assume(Ok(self.assertion()?)),
            ItemClause::Unreachable => {
                self.skip_to(";");
                ItemKind::Assert(None)
            }
            ItemClause::Set => {
                let start = self.next - 1;
                let update = self.update(keyword)?;
                ItemKind::Set(self.assigned_names(start), Ok(update))
            }
            ItemClause::LoopInvariant => ItemKind::LoopInvariant(self.expression()?),
            ItemClause::Variant => ItemKind::Variant(self.expression()?),
            ItemClause::LoopFrame => ItemKind::LoopFrame(self.locations(keyword)?),
            ItemClause::ProofHint | ItemClause::Foreign => return Err(not_checked(keyword)),
        };
        let unsupported = match (clause, self.peek().text) {
            (ItemClause::Constraint, "for") => Feature::ConstraintOnSomeMethods,
            (ItemClause::Variant, ",") => Feature::LexicographicVariant,

            _ => return Ok(kind),
        };
        Err(Problem::unsupported(keyword.span.start, unsupported))
    }

    fn skip_to(&mut self, text: &str) {
        while !self.at(text) && !self.at(";") && !self.at_end() {
            self.advance();
        }
    }

    /// The message in `assert ok : message` is parsed and dropped.
    fn assertion(&mut self) -> Parsed<Expr> {
        let predicate = self.expression()?;
        if self.eat(":") {
            self.expression()?;
        }
        // KeY's script for the proof says nothing about a run.
        if self.eat("\\by") {
            self.skip_brackets()?;
        }
        Ok(predicate)
    }

    fn group(&mut self) -> Parsed<String> {
        if self.eat("this") || self.eat("super") {
            self.expect(".")?;
        }
        Ok(self.name()?.text.to_owned())
    }

    fn mapping(&mut self) -> Parsed<ItemKind> {
        let field = self.group()?;
        self.skip_to("\\into");
        self.expect("\\into")?;
        Ok(ItemKind::Maps { field, groups: self.comma_separated(Self::group)? })
    }

    fn representation(&mut self, keyword: Token<'_>) -> Parsed<Expr> {
        let field = self.postfix()?;
        if self.at("\\such_that") {
            return Err(Problem::unsupported(keyword.span.start, Unchecked::SuchThat));
        } else if self.at("<") && self.ahead(1).text == "-" {
            self.next += 2;
        } else {
            self.expect("=")?;
        }
        let first = self.peek();
        let mut items = self.comma_separated(Self::expression)?;
        // A list, or all the elements of an array, can only be meant as locations.
        let value = match &items[..] {
            [only] if !matches!(only.kind, ExprKind::Slice { first: None, .. }) => items.remove(0),
            [only] => as_locations(only.clone()),
            _ => self.node(first, ExprKind::LocationSet { items, unfolds: true }),
        };
        Ok(self.node(keyword, ExprKind::Assignment(field.into(), Some(value.into()))))
    }

    /// What follows `set`: an assignment, an increment or a call. `x += e` becomes `x = x + e`.
    fn update(&mut self, keyword: Token<'a>) -> Parsed<Expr> {
        let first = self.peek();
        let is_step = |token: Token<'_>| matches!(token.text, "++" | "--");
        let prefix = is_step(first).then(|| self.advance());
        let target = self.postfix()?;
        if prefix.is_none() && matches!(target.kind, ExprKind::Call { .. } | ExprKind::Builtin(..))
        {
            return Ok(target);
        }
        let operator = prefix.unwrap_or(self.peek());
        let symbol = operator.text.get(..operator.text.len().saturating_sub(1));
        let op = symbol.and_then(|it| it.parse::<BinaryOp>().ok()).filter(|op| !op.is_comparison());
        let value = match op {
            None => {
                self.expect("=")?;
                self.expression()?
            }
            Some(op) => {
                self.next += usize::from(prefix.is_none());
                let one = Expr { span: operator.span, kind: ExprKind::Integer(1, Primitive::Int) };
                let operand = if is_step(operator) { one } else { self.expression()? };
                self.node(first, ExprKind::Binary(op, target.clone().into(), operand.into()))
            }
        };
        Ok(self.node(keyword, ExprKind::Assignment(target.into(), Some(value.into()))))
    }

    /// The names left of the `=` in the statement that ends here, outside of any brackets.
    fn assigned_names(&self, start: usize) -> Vec<String> {
        let mut open = 0;
        let mut names = Vec::new();
        for token in &self.tokens[start + 1..self.next.max(start + 1)] {
            match token.text {
                "[" => open += 1,
                "]" => open -= 1,
                operator if operator.ends_with('=') && open == 0 => break,
                name if token.kind == TokenKind::Word && open == 0 => names.push(name.to_owned()),
                _ => {}
            }
        }
        names
    }
}
