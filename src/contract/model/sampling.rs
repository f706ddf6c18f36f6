//! Quantifiers without a finite range, which are tried on samples. One counterexample refutes a
//! `\forall` and one witness proves an `\exists`. Any other outcome leaves the quantifier open.

use super::{Body, Conjunct, Expr, ExprKind, Quantifier, Role, domain};
use crate::java::{BinaryOp, UnaryOp};

/// Whether a conjunct may hold a sampled quantifier. It must be a condition, since only those can
/// end without a verdict and do no harm.
pub fn may_be_sampled(conjunct: &Conjunct) -> bool {
    use Role::{Assert, Assume, Constraint, Ensures, Initially, Invariant};
    use Role::{LoopInvariant, Requires, Signals};
    let is_condition = matches!(conjunct.role, Requires | Ensures | Signals | Assert | Assume)
        || matches!(conjunct.role, Invariant | Constraint | Initially | LoopInvariant);
    let is_unbounded =
        |expr: &Expr| matches!(&expr.kind, ExprKind::Quantified(it) if domain::plan(it).is_err());
    is_condition && conjunct.descendants().any(is_unbounded)
}

/// The value of an open quantifier under which its conjunct is likeliest to hold. A conjunct that is
/// false even then is false for certain. None if either value might help, as beside a `<==>`.
pub fn favourable_value(conjunct: &Conjunct, quantifier: &Expr) -> Option<bool> {
    let Body::Value(condition) = &conjunct.body else { return None };
    favouring(condition, true, quantifier)
}

/// The value of an inner expression that helps an outer one to have the wanted value.
fn favouring(outer: &Expr, wanted: bool, inner: &Expr) -> Option<bool> {
    let operands = match &outer.kind {
        _ if outer.id == inner.id => return Some(wanted),
        ExprKind::Unary(UnaryOp::Not, operand) => vec![(&**operand, !wanted)],
        ExprKind::Binary(op, left, right) => match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::BitAnd | BinaryOp::BitOr => {
                vec![(&**left, wanted), (right, wanted)]
            }
            BinaryOp::Implies => vec![(&**left, !wanted), (right, wanted)],
            BinaryOp::FollowsFrom => vec![(&**left, wanted), (right, !wanted)],
            _ => return None,
        },
        ExprKind::Conditional(_, then, otherwise) => vec![(&**then, wanted), (otherwise, wanted)],
        ExprKind::Group(body) | ExprKind::Let(_, _, body) => vec![(&**body, wanted)],
        ExprKind::Quantified(all) if all.quantifier.is_logical() => {
            let of_range = wanted == (all.quantifier == Quantifier::Exists);
            all.range.iter().map(|range| (range, of_range)).chain([(&all.body, wanted)]).collect()
        }
        _ => return None,
    };
    operands.into_iter().find_map(|(operand, wanted)| favouring(operand, wanted, inner))
}
