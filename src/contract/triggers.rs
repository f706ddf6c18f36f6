//! Triggers: the conditions without which a clause says nothing. They are the left side of an
//! `==>` and the range of a quantifier. The workers count each under a site of its own.

use super::ast::{BinaryOp, Expr, ExprKind};
use super::part::{Part, PartId};
use crate::java::{FileId, Span};
use std::collections::HashMap;

pub struct Trigger {
    pub part: PartId,
    /// Of the left side, or of the whole quantifier.
    pub span: Span,
    pub is_range: bool,
}

#[derive(Default)]
pub struct Triggers {
    pub all: Vec<Trigger>,
    /// By the place of the implication or the quantifier.
    indices: HashMap<(FileId, Span), usize>,
}

impl Triggers {
    pub fn of(parts: &[Part]) -> Self {
        let mut triggers = Self::default();
        for (id, part) in parts.iter().enumerate() {
            for expr in part.descendants() {
                let (span, is_range) = match &expr.kind {
                    ExprKind::Binary(BinaryOp::Implies, left, _) => (left.span, false),
                    ExprKind::Quantified(_) => (expr.span, true),
                    _ => continue,
                };
                triggers.indices.entry((part.scope.file, expr.span)).or_insert_with(|| {
                    triggers.all.push(Trigger { part: id, span, is_range });
                    triggers.all.len() - 1
                });
            }
        }
        triggers
    }

    pub fn index_of(&self, part: &Part, expr: &Expr) -> Option<usize> {
        self.indices.get(&(part.scope.file, expr.span)).copied()
    }
}
