//! Which integer operations of a specification are exact, and which wrap as Java's do.

use super::Contracts;
use super::ast::{BinaryOp, Expr, ExprKind, Quantifier, UnaryOp};
use super::attach::Declaration;
use crate::java::{MethodId, Program};

impl Contracts {
    /// Whether the specifications of a class, or of a method in it, use Java's arithmetic.
    pub(super) fn wraps(&self, program: &Program, class: usize, method: Option<MethodId>) -> bool {
        let scopes = method
            .map(Declaration::Method)
            .into_iter()
            .chain(program.enclosing(class).map(Declaration::Class));
        let mut modifiers =
            scopes.filter_map(|scope| self.attached.modifiers.get(&scope)).flatten();
        let mode = modifiers.find(|modifier| {
            modifier.word.starts_with("spec_") && modifier.word.ends_with("_math")
        });
        mode.is_some_and(|mode| mode.word == "spec_java_math")
    }

    /// Whether an expression, if it is an integer, is one without bounds: a `\bigint`, or the
    /// result of arithmetic where that does not wrap. A shift is as its left operand is.
    pub(super) fn is_unbounded(&self, expr: &Expr, wraps: bool) -> bool {
        let is_so = |operand: &Expr| self.is_unbounded(operand, wraps);
        match &expr.kind {
            ExprKind::Binary(op, left, _) if op.is_shift() => is_so(left),
            ExprKind::Binary(op, left, right) => {
                BinaryOp::is_arithmetic(*op) && (!wraps || is_so(left) || is_so(right))
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => !wraps || is_so(operand),
            ExprKind::Unary(UnaryOp::Plus, operand)
            | ExprKind::Old(operand)
            | ExprKind::Other(operand)
            | ExprKind::Let(_, _, operand) => is_so(operand),
            ExprKind::Conditional(_, then, otherwise) => is_so(then) || is_so(otherwise),
            ExprKind::Arithmetic { wraps, operand } => self.is_unbounded(operand, *wraps),
            ExprKind::Quantified(all) => {
                !wraps && matches!(all.quantifier, Quantifier::Sum | Quantifier::Product)
            }
            ExprKind::Cast(ty, _) => ty.is_bigint(),
            ExprKind::Local(local) => local.ty.is_bigint(),
            _ => expr.member_name().is_some_and(|name| {
                let mut members = self.members.named(name).peekable();
                members.peek().is_some() && members.all(|member| member.local.ty.is_bigint())
            }),
        }
    }
}
