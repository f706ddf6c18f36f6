//! Tells a postcondition that is undefined by its own mistake from one that a wrong result makes so.

use super::{Contracts, path_to};
use crate::contract::ast::{BinaryOp, Binder, Expr, ExprKind};
use crate::contract::part::Role;
use crate::java::{MethodId, Program};

impl Contracts {
    /// The method of a postcondition that does not speak of the result, and whose indices, divisors
    /// and dereferences depend on nothing that the call may change.
    pub fn owner_if_beyond_repair(&self, program: &Program, site: usize) -> Option<MethodId> {
        let id = site.checked_sub(self.first_site)?;
        let part = self.parts.get(id).filter(|part| matches!(part.role, Role::Ensures))?;
        let owner = part.scope.method.filter(|&owner| !program.method(owner).is_constructor())?;
        let cases = path_to(&self.by_method.get(&owner)?.cases, id)?;
        let frame = cases.iter().flat_map(|case| &case.assignable).next();
        let frame = frame.and_then(|&frame| self.parts[frame].expr.as_ref());

        let fields =
            || program.with_supertypes(owner.class).flat_map(|c| &program.classes[c].fields);
        let field = |name: &str| fields().find(|field| field.name == name);
        // A model field in a frame may stand for any other.
        let spares = |location: &Expr, name: &str| match &location.kind {
            ExprKind::Index(..) | ExprKind::Slice { .. } => true,
            _ => location.member_name().is_some_and(|own| own != name && field(own).is_some()),
        };
        let is_fixed = |name: &str| {
            program.method(owner).parameters.iter().any(|parameter| parameter.name == name)
                || field(name).is_some_and(|field| {
                    field.modifiers.has("final")
                        || frame.is_some_and(|all| all.children().iter().all(|at| spares(at, name)))
                })
        };
        is_defined_regardless(part.expr.as_ref()?, &is_fixed).then_some(owner)
    }
}

fn is_defined_regardless(expr: &Expr, is_fixed: &impl Fn(&str) -> bool) -> bool {
    let mut operands = expr.children().into_iter();
    match &expr.kind {
        ExprKind::Old(_) => true,
        ExprKind::Index(..)
        | ExprKind::Field(..)
        | ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..) => {
            operands.all(|operand| is_steady(operand, is_fixed))
        }
        ExprKind::Integer(..)
        | ExprKind::Literal(_)
        | ExprKind::Name(_)
        | ExprKind::Local(_)
        | ExprKind::Unary(..)
        | ExprKind::Binary(..)
        | ExprKind::Conditional(..)
        | ExprKind::Quantified(_) => operands.all(|each| is_defined_regardless(each, is_fixed)),
        _ => false,
    }
}

/// Whether its value is the same whatever the call does.
fn is_steady(expr: &Expr, is_fixed: &impl Fn(&str) -> bool) -> bool {
    match &expr.kind {
        ExprKind::Old(_) | ExprKind::Integer(..) | ExprKind::Literal(_) => true,
        ExprKind::Local(local) => local.binder != Binder::Member,
        ExprKind::Name(name) => is_fixed(name),
        ExprKind::Field(array, name) => name == "length" && is_steady(array, is_fixed),
        ExprKind::Unary(..) | ExprKind::Binary(..) => {
            expr.children().into_iter().all(|operand| is_steady(operand, is_fixed))
        }
        _ => false,
    }
}
