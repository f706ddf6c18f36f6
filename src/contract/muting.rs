//! Which parts are left out of the run that confirms a failed clause. A specification that calls
//! code can change what the program does next, as by consuming a stream or reordering a map.

use super::Contracts;
use super::ast::{Binder, Expr, ExprKind};
use super::part::{Part, PartId, Role};
use crate::java::Program;
use std::collections::BTreeSet;

impl Contracts {
    /// Whether a part is left out unless it is needed. That goes for one that uses an `old`
    /// variable too, since the variable may have been left out.
    pub(super) fn can_be_muted(&self, part: &Part) -> bool {
        let may_run_code = |expr: &Expr| match &expr.kind {
            ExprKind::Call { .. } | ExprKind::New(..) | ExprKind::InvariantFor(_) => true,
            ExprKind::Local(local) => local.binder == Binder::Case,
            _ => self.names_a_member(expr),
        };
        let is_a_piece = matches!(part.role, Role::Definition | Role::Assignable | Role::LoopFrame);
        !is_a_piece && !part.role.is_two_run() && part.descendants().any(may_run_code)
    }

    fn names_a_member(&self, expr: &Expr) -> bool {
        expr.member_name().is_some_and(|name| self.members.named(name).next().is_some())
    }

    /// Whether the evaluation of any clause might change what the program does.
    pub fn may_interfere(&self) -> bool {
        self.parts.iter().any(|part| part.problem.is_none() && self.can_be_muted(part))
    }

    /// The sites that must be evaluated for the failure of one to show.
    pub fn sites_needed_by(&self, program: &Program, site: usize) -> Vec<usize> {
        let Some(failed) = site.checked_sub(self.first_site).filter(|&id| id < self.parts.len())
        else {
            return Vec::new();
        };
        let (mut needed, mut pending) = (BTreeSet::new(), self.judged_together(program, failed));
        while let Some(next) = pending.pop() {
            if needed.insert(next) {
                let part = &self.parts[next];
                pending
                    .extend((0..self.parts.len()).filter(|&id| self.uses(part, &self.parts[id])));
            }
        }
        needed.into_iter().map(|id| self.first_site + id).collect()
    }

    /// A precondition fails only if that of each spec case does, and a frame is all its clauses.
    fn judged_together(&self, program: &Program, id: PartId) -> Vec<PartId> {
        let part = &self.parts[id];
        let is_related = |other: &Part| {
            let methods = part.scope.method.zip(other.scope.method);
            methods.is_some_and(|(own, its)| program.method(own).name == program.method(its).name)
        };
        let joins = |other: &Part| match part.role {
            Role::Assignable | Role::LoopFrame => {
                matches!(other.role, Role::Assignable | Role::LoopFrame) && is_related(other)
            }
            _ => part.role.is_precondition() && other.role.is_precondition() && is_related(other),
        };
        (0..self.parts.len()).filter(|&other| other == id || joins(&self.parts[other])).collect()
    }

    fn uses(&self, user: &Part, part: &Part) -> bool {
        // A frame is about ghost fields too, whether it names any or not.
        let is_frame = matches!(user.role, Role::Assignable | Role::LoopFrame | Role::Pure);
        (is_frame && matches!(part.role, Role::Set(_)))
            || user.descendants().any(|expr| match (&part.role, &expr.kind) {
                (Role::Old(declared), ExprKind::Local(local)) => {
                    declared.span == local.span && part.scope.file == user.scope.file
                }
                (Role::Set(_), ExprKind::Local(local)) => local.binder == Binder::Member,
                (Role::Set(_), _) => self.names_a_member(expr),
                (Role::Invariant, ExprKind::InvariantFor(_)) => true,
                _ => false,
            })
    }
}
