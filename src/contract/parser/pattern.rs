//! Pattern variables. Each use becomes a cast of what was tested, so no later pass knows them.

use super::expression::LARGEST_COPIED_OPERAND;
use super::{Binding, Parser};
use crate::contract::ast::{BinaryOp, Expr, ExprKind, TypeName, UnaryOp};
use crate::contract::lexer::Token;
use std::sync::Arc;

pub struct Pattern {
    name: String,
    ty: TypeName,
    operand: Expr,
    /// The parser's count where it stands.
    state_changes: usize,
}

impl Parser<'_> {
    /// After the type: takes the variable, if one follows, and gives the test.
    pub(super) fn instance_test(&mut self, first: Token<'_>, operand: Expr, ty: TypeName) -> Expr {
        let name = (self.at_name() && !(self.peek().starts_line && self.at_boundary()))
            .then(|| self.advance().text.to_owned());
        let test = self.node(first, ExprKind::InstanceOf(operand.clone().into(), ty.clone()));
        if let Some(name) = name {
            let pattern = Pattern { name, ty, operand, state_changes: self.state_changes };
            self.patterns.insert(test.span, pattern.into());
        }
        test
    }

    /// Runs a rule with the variables in scope that a condition binds when it has some value.
    pub(super) fn given_that<T>(
        &mut self,
        condition: &Expr,
        value: bool,
        rule: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let declared = self.scope.len();
        self.bind_patterns(condition, value);
        let result = rule(self);
        self.scope.truncate(declared);
        result
    }

    /// Java's rules, and for `a ==> b` those of `!a || b`.
    pub(super) fn bind_patterns(&mut self, condition: &Expr, value: bool) {
        match &condition.kind {
            _ if self.patterns.is_empty() => {}
            ExprKind::InstanceOf(..) if value => {
                let bound = self.patterns.get(&condition.span).map(Arc::clone);
                self.scope.extend(bound.map(|it| (it.name.clone(), Binding::Pattern(it))));
            }
            ExprKind::Unary(UnaryOp::Not, operand) => self.bind_patterns(operand, !value),
            ExprKind::Binary(
                op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Implies),
                left,
                right,
            ) if value == (*op == BinaryOp::And) => {
                self.bind_patterns(left, *op != BinaryOp::Or);
                self.bind_patterns(right, value);
            }
            _ => {}
        }
    }

    pub(super) fn pattern_use(&self, pattern: &Pattern) -> ExprKind {
        let place = if pattern.state_changes != self.state_changes {
            "inside `\\old` or `\\other`"
        } else if pattern.operand.descendants().nth(LARGEST_COPIED_OPERAND).is_some() {
            "of so large an expression"
        } else {
            return ExprKind::Cast(pattern.ty.clone(), pattern.operand.clone().into());
        };
        ExprKind::Unsupported(format!("a pattern variable {place} is not supported"))
    }
}
