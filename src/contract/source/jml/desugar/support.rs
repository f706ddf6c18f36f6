//! Finds what rules a conjunct out before javac is asked: Java has no counterpart for it, so it
//! could not even be typed.

use crate::contract::model::{Conjunct, Problem, Role};
use crate::contract::source::jml::Draft;
use crate::contract::source::jml::syntax::{Expr, ExprKind};
use crate::note::contract::{Feature, Misplaced};

pub fn first_problem(conjunct: &Conjunct, draft: &Draft) -> Option<Problem> {
    let is_inside_other = |inner: &Expr| {
        let holds = |outer: &Expr| matches!(&outer.kind, ExprKind::Other(it) if it.span.contains(inner.span.start));
        draft.expr.descendants().any(holds)
    };
    let in_expression = draft.expr.descendants().find_map(|expr| {
        let at = expr.span.start;
        match &expr.kind {
            ExprKind::Unsupported(reason) => Some(Problem::unsupported(at, reason.clone())),
            ExprKind::Other(_) if !matches!(conjunct.role, Role::Relates | Role::Given) => {
                Some(Problem::mistake(at, Misplaced::OtherOutsideRelates))
            }
            ExprKind::Other(_) if is_inside_other(expr) => {
                Some(Problem::mistake(at, Misplaced::OtherInOther))
            }
            ExprKind::OldAt(..) if conjunct.past.is_none() => {
                Some(Problem::mistake(at, Misplaced::NoLabel))
            }
            ExprKind::Fresh(_) if conjunct.role.is_two_run() => {
                Some(Problem::unsupported(at, Feature::FreshInPair))
            }
            ExprKind::Cast(ty, _)
            | ExprKind::InstanceOf(_, ty)
            | ExprKind::New(ty, _)
            | ExprKind::ArrayOf(ty, _) => ty.problem(at),
            _ => None,
        }
    });
    let at = conjunct.clause.span.start;
    in_expression.or_else(|| draft.variables().find_map(|local| local.ty.problem(at)))
}
