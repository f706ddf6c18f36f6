//! The names that JML has declared at the parser's position. Any other name is left to javac.
//!
//! A pattern variable, as `s` in `x instanceof String s && s.isEmpty()`, is known only here: each
//! use becomes a cast of what was tested, so no later pass needs Java's rules for its scope.

use crate::contract::source::jml::syntax::{Expr, ExprKind, Local, TypeName};
use crate::java::{BinaryOp, Span, UnaryOp};
use crate::note::contract::Feature;
use std::collections::HashMap;
use std::sync::Arc;

/// A chain such as `a < b < c`, a pattern and a switch each copy an operand. Nested ones would
/// double without end, so no operand with more nodes than this is copied.
const LARGEST_COPIED_OPERAND: usize = 200;

pub fn may_be_copied(operand: &Expr) -> bool {
    operand.descendants().nth(LARGEST_COPIED_OPERAND).is_none()
}

#[derive(Default)]
pub struct Scope {
    /// Of two equal names, the later one hides the other.
    names: Vec<(String, Binding)>,
    /// All patterns so far, by the spans of their tests.
    patterns: HashMap<Span, Arc<Pattern>>,
    /// How many `\old` and `\other` are open.
    pub state_changes: usize,
}

enum Binding {
    Local(Arc<Local>),
    Pattern(Arc<Pattern>),
    /// javac resolves it, and it only hides other names.
    LambdaParameter,
}

struct Pattern {
    name: String,
    ty: TypeName,
    operand: Expr,
    /// [`Scope::state_changes`] at the test. A use under another count would read another state.
    state_changes: usize,
}

impl Scope {
    /// A mark to [`Self::leave`] at.
    pub fn enter(&self) -> usize {
        self.names.len()
    }

    pub fn leave(&mut self, mark: usize) {
        self.names.truncate(mark);
    }

    pub fn declares(&self, name: &str) -> bool {
        self.names.iter().any(|(own, _)| own == name)
    }

    pub fn declare(&mut self, local: &Arc<Local>) {
        self.names.push((local.name.clone(), Binding::Local(Arc::clone(local))));
    }

    pub fn declare_lambda_parameters(&mut self, names: &[String]) {
        self.names.extend(names.iter().map(|name| (name.clone(), Binding::LambdaParameter)));
    }

    /// Records the variable of an `instanceof`. Only [`Self::bind_patterns`] brings it into scope.
    pub fn add_pattern(&mut self, test: Span, name: String, ty: TypeName, operand: Expr) {
        let pattern = Pattern { name, ty, operand, state_changes: self.state_changes };
        self.patterns.insert(test, pattern.into());
    }

    /// Declares the pattern variables that a condition binds when it has a value. The rules are
    /// Java's, and for `a ==> b` those of `!a || b`.
    pub fn bind_patterns(&mut self, condition: &Expr, value: bool) {
        match &condition.kind {
            _ if self.patterns.is_empty() => {}
            ExprKind::InstanceOf(..) if value => {
                let bound = self.patterns.get(&condition.span).map(Arc::clone);
                self.names.extend(bound.map(|it| (it.name.clone(), Binding::Pattern(it))));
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

    /// The expression that a use of a name is.
    pub fn resolve(&self, name: String) -> ExprKind {
        match self.names.iter().rfind(|(declared, _)| *declared == name).map(|(_, it)| it) {
            Some(Binding::LambdaParameter) | None => ExprKind::Name(name),
            Some(Binding::Local(local)) => ExprKind::Local(Arc::clone(local)),
            Some(Binding::Pattern(pattern)) if pattern.state_changes != self.state_changes => {
                ExprKind::Unsupported(Feature::PatternInOtherState.into())
            }
            Some(Binding::Pattern(pattern)) if !may_be_copied(&pattern.operand) => {
                ExprKind::Unsupported(Feature::PatternOfLargeOperand.into())
            }
            Some(Binding::Pattern(pattern)) => {
                ExprKind::Cast(pattern.ty.clone(), pattern.operand.clone().into())
            }
        }
    }
}
