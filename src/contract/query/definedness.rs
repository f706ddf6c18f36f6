//! Tells a postcondition that is undefined by its own mistake from one that a wrong result makes so.
//! `ensures a[n] > 0` for an `n` outside the array is undefined whatever the method does, so no fix
//! of the code could make a test of it pass.

use crate::contract::model::{
    Binder, Body, ConjunctId, Contracts, Expr, ExprKind, Receiver, Role, StoreRef,
};
use crate::java::{BinaryOp, MethodId, Program};

/// The method of a postcondition that does not speak of the result, and whose indices, divisors and
/// dereferences depend on nothing that the call may change. None for any other conjunct.
pub fn owner_if_beyond_repair(
    contracts: &Contracts,
    program: &Program,
    id: ConjunctId,
) -> Option<MethodId> {
    let conjunct = contracts.conjuncts.get(id).filter(|it| matches!(it.role, Role::Ensures))?;
    let owner = conjunct.scope.method.filter(|&owner| !program.method(owner).is_constructor())?;
    let cases = contracts.methods.get(&owner)?.cases_around(id);
    let frame = cases.iter().flat_map(|case| &case.assignable).next();
    let frame = frame.map(|&id| &contracts.conjuncts[id].body);

    let fields = || program.with_supertypes(owner.class).flat_map(|it| &program.classes[it].fields);
    let field = |name: &str| fields().find(|field| field.name == name);
    let spares = |location: &StoreRef, name: &str| match location {
        StoreRef::Elements(_) => true,
        // A model field in a frame may stand for any other.
        StoreRef::Field(_, own) => own != name && field(own).is_some(),
        StoreRef::AllFields(_)
        | StoreRef::Set(_)
        | StoreRef::Nothing(_)
        | StoreRef::Unsupported(_) => false,
    };
    let is_fixed = |name: &str| {
        field(name).is_some_and(|field| {
            field.modifiers.has("final")
                || matches!(frame, Some(Body::Frame(all)) if all.iter().all(|it| spares(it, name)))
        })
    };
    is_defined_regardless(conjunct.value()?, &is_fixed).then_some(owner)
}

/// Whether the call has no say in whether an expression is defined. `is_fixed` tells the fields
/// that the call cannot change. Where this is unsure, it says no.
fn is_defined_regardless(expr: &Expr, is_fixed: &impl Fn(&str) -> bool) -> bool {
    let mut operands = expr.children().into_iter();
    match &expr.kind {
        ExprKind::Old(_) => true,
        ExprKind::Field(field) if matches!(field.receiver, Receiver::Class(_)) => false,
        ExprKind::Index(..)
        | ExprKind::Field(_)
        | ExprKind::Length(_)
        | ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..) => {
            operands.all(|operand| is_steady(operand, is_fixed))
        }
        ExprKind::Integer(..)
        | ExprKind::Literal(_)
        | ExprKind::This(_)
        | ExprKind::Parameter { .. }
        | ExprKind::Local { .. }
        | ExprKind::Variable(_)
        | ExprKind::Unary(..)
        | ExprKind::Binary(..)
        | ExprKind::Conditional(..)
        | ExprKind::Quantified(_) => operands.all(|each| is_defined_regardless(each, is_fixed)),
        _ => false,
    }
}

/// Whether the value of an expression is the same whatever the call does.
fn is_steady(expr: &Expr, is_fixed: &impl Fn(&str) -> bool) -> bool {
    match &expr.kind {
        ExprKind::Old(_)
        | ExprKind::Integer(..)
        | ExprKind::Literal(_)
        | ExprKind::Parameter { .. } => true,
        ExprKind::Variable(variable) => variable.binder != Binder::Ghost,
        ExprKind::Field(field) => {
            matches!(field.receiver, Receiver::Implicit(_)) && is_fixed(&field.member.name)
        }
        ExprKind::Length(_) | ExprKind::Unary(..) | ExprKind::Binary(..) => {
            expr.children().into_iter().all(|operand| is_steady(operand, is_fixed))
        }
        _ => false,
    }
}
