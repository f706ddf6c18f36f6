//! Which conjuncts are left out of the run that confirms a failure. A clause that calls code can
//! change what the program does next, as by consuming a stream or reordering a map. So a failure is
//! only a finding if it also happens with all such clauses *muted*, but for those that it needs.

use crate::contract::model::{
    Binder, Body, Conjunct, ConjunctId, Contracts, Expr, ExprKind, Role, VariableId,
};
use crate::java::{FileId, Program};
use std::collections::{BTreeSet, HashMap};

/// Whether a conjunct is left out unless it is needed. That also goes for one which uses an `old`
/// variable, since the declaration may have been left out.
pub fn can_be_muted(conjunct: &Conjunct) -> bool {
    let may_run_code = |expr: &Expr| match &expr.kind {
        ExprKind::Call(_)
        | ExprKind::Builtin(..)
        | ExprKind::New(..)
        | ExprKind::NewArray(..)
        | ExprKind::Valid(_)
        | ExprKind::InvariantFor(_) => true,
        ExprKind::Variable(variable) => variable.binder == Binder::Case,
        _ => expr.is_spec_member(),
    };
    // Leaving out one of these would not make a clause hold, but change what it says.
    let is_a_piece =
        conjunct.role.is_frame() || matches!(conjunct.role, Role::Definition | Role::Property);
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
    let mut providers = Providers::of(contracts);
    while let Some(next) = pending.pop() {
        if needed.insert(next.id) {
            providers.take_for(next, &mut pending);
        }
    }
    needed.into_iter().collect()
}

/// A precondition fails only if that of each spec case does, and a frame is all of its clauses.
/// Methods of one name are taken to override each other.
fn are_judged_together(program: &Program, one: &Conjunct, other: &Conjunct) -> bool {
    let both = |test: fn(&Role) -> bool| test(&one.role) && test(&other.role);
    let name = |it: &Conjunct| it.scope.method.map(|id| &program.method(id).name);
    // A model method's contract is only judged where some other clause calls the method.
    let may_call = || other.is_of_model_method() || other.descendants().any(Expr::is_spec_member);
    one.id == other.id
        || (one.is_of_model_method() && may_call())
        || ((both(Role::is_frame) || both(Role::is_precondition)) && name(one) == name(other))
}

/// The conjuncts that others may rely on. Each is handed out once, so a search takes linear time.
#[derive(Default)]
struct Providers<'a> {
    declarations: HashMap<(FileId, VariableId), Vec<&'a Conjunct>>,
    sets: Vec<&'a Conjunct>,
    invariants: Vec<&'a Conjunct>,
}

impl<'a> Providers<'a> {
    fn of(contracts: &'a Contracts) -> Self {
        let mut all = Self::default();
        for it in contracts.conjuncts.all() {
            match (&it.role, &it.body) {
                (_, Body::Declaration(declared, _)) => {
                    all.declarations.entry((it.clause.file, declared.id)).or_default().push(it);
                }
                (Role::Set(_), _) => all.sets.push(it),
                (Role::Invariant, _) => all.invariants.push(it),
                _ => {}
            }
        }
        all
    }

    /// Moves those that a conjunct uses into a list.
    fn take_for(&mut self, user: &Conjunct, found: &mut Vec<&'a Conjunct>) {
        // A frame is about ghost fields too, whether it names any or not.
        let mut reads_ghosts = user.role.is_frame() || matches!(user.role, Role::Pure);
        for expr in user.descendants() {
            reads_ghosts |= expr.is_spec_member();
            if let Some(variable) = expr.as_variable() {
                reads_ghosts |= variable.binder == Binder::Ghost;
                found.extend(
                    self.declarations
                        .remove(&(user.clause.file, variable.id))
                        .into_iter()
                        .flatten(),
                );
            } else if matches!(expr.kind, ExprKind::InvariantFor(_)) {
                found.append(&mut self.invariants);
            }
        }
        if reads_ghosts {
            found.append(&mut self.sets);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::model::SpecType;
    use crate::contract::model::build::{example, expr, i, int, parameter};

    #[test]
    fn a_failure_needs_what_its_conjunct_uses_and_what_that_uses() {
        let is_valid = ExprKind::InvariantFor(parameter("a").into());
        let (program, mut contracts) = example([
            (Role::Ensures, expr("\\invariant_for(a)", SpecType::named("boolean"), is_valid)),
            (Role::Invariant, i()),
            (Role::Old, int(0)),
            (Role::Set(Vec::new()), int(0)),
            (Role::Pure, int(0)),
        ]);
        let ExprKind::Variable(variable) = i().kind else { panic!("`i` is a variable") };
        contracts.conjuncts[2].body = Body::Declaration(variable, int(0));
        assert_eq!(needed_by(&contracts, &program, 0), [0, 1, 2]);
        assert_eq!(needed_by(&contracts, &program, 4), [3, 4]);
    }
}
