//! Which conjuncts are left out of the run that confirms a failure. A clause that calls code can
//! change what the program does next, as by consuming a stream or reordering a map. So a failure is
//! only a finding if it also happens with all such clauses *muted*, but for those that it needs.

use crate::contract::model::{Binder, Body, Conjunct, ConjunctId, Contracts, Expr, ExprKind, Role};
use crate::java::Program;
use std::collections::BTreeSet;

/// Whether a conjunct is left out unless it is needed. That also goes for one which uses an `old`
/// variable, since the declaration may have been left out.
pub fn can_be_muted(conjunct: &Conjunct) -> bool {
    let may_run_code = |expr: &Expr| match &expr.kind {
        ExprKind::Call(_)
        | ExprKind::Builtin(..)
        | ExprKind::New(..)
        | ExprKind::NewArray(..)
        | ExprKind::InvariantFor(_) => true,
        ExprKind::Variable(variable) => variable.binder == Binder::Case,
        _ => expr.is_spec_member(),
    };
    // Leaving out one of these would not make a clause hold, but change what it says.
    let is_a_piece = conjunct.role.is_frame() || matches!(conjunct.role, Role::Definition);
    !is_a_piece && !conjunct.role.is_two_run() && conjunct.descendants().any(may_run_code)
}

/// Whether the evaluation of any clause might change what the program does.
pub fn may_interfere(contracts: &Contracts) -> bool {
    contracts.conjuncts.all().any(|it| it.problem.is_none() && can_be_muted(it))
}

/// The conjuncts that must be evaluated for the failure of one to show.
pub fn needed_by(contracts: &Contracts, program: &Program, id: ConjunctId) -> Vec<ConjunctId> {
    let Some(failed) = contracts.conjuncts.get(id) else { return Vec::new() };
    let together = contracts.conjuncts.all().filter(|it| are_judged_together(program, failed, it));
    let (mut needed, mut pending) = (BTreeSet::new(), together.collect::<Vec<_>>());
    while let Some(next) = pending.pop() {
        if needed.insert(next.id) {
            pending.extend(contracts.conjuncts.all().filter(|it| uses(next, it)));
        }
    }
    needed.into_iter().collect()
}

/// A precondition fails only if that of each spec case does, and a frame is all of its clauses.
/// Methods of one name are taken to override each other.
fn are_judged_together(program: &Program, one: &Conjunct, other: &Conjunct) -> bool {
    let both = |test: fn(&Role) -> bool| test(&one.role) && test(&other.role);
    let name = |it: &Conjunct| it.scope.method.map(|id| &program.method(id).name);
    one.id == other.id
        || ((both(Role::is_frame) || both(Role::is_precondition)) && name(one) == name(other))
}

fn uses(user: &Conjunct, other: &Conjunct) -> bool {
    let mut exprs = user.descendants();
    match (&other.role, &other.body) {
        (_, Body::Declaration(declared, _)) => {
            user.clause.file == other.clause.file
                && exprs.any(|it| it.as_variable() == Some(declared))
        }
        // A frame is about ghost fields too, whether it names any or not.
        (Role::Set(_), _) if user.role.is_frame() || matches!(user.role, Role::Pure) => true,
        (Role::Set(_), _) => exprs.any(|it| {
            it.is_spec_member() || it.as_variable().is_some_and(|it| it.binder == Binder::Ghost)
        }),
        (Role::Invariant, _) => exprs.any(|it| matches!(it.kind, ExprKind::InvariantFor(_))),
        _ => false,
    }
}
