//! `relates` and `determines`: their parts, and what they let differ between two calls.

use super::Contracts;
use super::ast::{Expr, ExprKind, Problem};
use super::contract::{Case, Contract, Desugarer};
use super::part::{PartId, PartMaker, Role, Scope};
use crate::java::{Location, MethodId, Program, Span};
use std::sync::Arc;

pub struct TwoRun {
    /// These decide whether a pair is compared.
    pub given: Vec<PartId>,
    /// These judge it. There is at least one.
    pub claims: Vec<PartId>,
    /// For the receiver, if there is one, and for each parameter: whether it may differ.
    pub is_free: Vec<bool>,
}

/// What the search and the reports know of such a clause.
pub struct TwoRunClause {
    /// The first conjunct that judges a pair, which so has a verdict for each.
    pub site: usize,
    /// Those that a pair must meet to be compared.
    pub given: Vec<usize>,
    pub is_free: Vec<bool>,
    pub is_checked: bool,
    /// Whether it is a `determines`, under which any other state may differ too.
    pub frees_all_state: bool,
    pub location: Location,
    pub text: String,
}

impl Desugarer<'_> {
    pub(super) fn relates(
        &mut self,
        clause: Span,
        claim: &Expr,
        given: Option<&Expr>,
    ) -> Option<TwoRun> {
        let others = given.into_iter().flat_map(Expr::descendants);
        let others: Vec<_> =
            others.filter(|expr| matches!(expr.kind, ExprKind::Other(_))).collect();
        let is_free = self.for_each_operand(|name| {
            name != "this"
                && others.iter().flat_map(|other| other.descendants()).any(|it| is_named(it, name))
        });
        if !others.is_empty() && !is_free.contains(&true) {
            let reason = "only parameters may differ, and `\\given` names none inside `\\other`";
            return self.refuse(clause, reason);
        }
        let mut maker = self.paired_maker(clause)?;
        let claims = maker.conjuncts(&Role::Relates, clause, claim);
        let given = given.map(|given| maker.conjuncts(&Role::Given, clause, given));
        Some(TwoRun { given: given.unwrap_or_default(), claims, is_free })
    }

    /// An operand that is listed by its name is built the same way twice, and needs no check.
    pub(super) fn determines(
        &mut self,
        clause: Span,
        outputs: Vec<Expr>,
        mut inputs: Vec<Expr>,
    ) -> Option<TwoRun> {
        let is_free = self.for_each_operand(|name| {
            inputs.extract_if(.., |input| is_named(input, name)).count() == 0
        });
        let mut maker = (!outputs.is_empty()).then(|| self.paired_maker(clause))??;
        let mut parts = |role: Role, operands: Vec<Expr>| {
            operands.into_iter().map(|each| maker.part(role.clone(), clause, Some(each))).collect()
        };
        let claims = parts(Role::SameOutput, outputs);
        Some(TwoRun { given: parts(Role::SameInput, inputs), claims, is_free })
    }

    fn for_each_operand(&self, test: impl FnMut(&str) -> bool) -> Vec<bool> {
        let signature = &self.maker.scope.signature;
        let parameters = signature.parameters.iter().map(|(_, name)| name.as_str());
        (!signature.is_static).then_some("this").into_iter().chain(parameters).map(test).collect()
    }

    fn paired_maker(&mut self, clause: Span) -> Option<PartMaker<'_>> {
        let scope = self.maker.scope.clone();
        let Some(receiver) = self.receiver.filter(|_| !scope.signature.is_constructor) else {
            let reason = "pairs are only made of the methods of a class that can be named";
            return self.refuse(clause, reason);
        };
        let signature = Arc::new(scope.signature.paired(receiver));
        Some(PartMaker { scope: Scope { signature, ..scope }, parts: self.maker.parts })
    }

    fn refuse<T>(&mut self, clause: Span, reason: &str) -> Option<T> {
        self.maker.unchecked(Role::Other, clause, Problem::unsupported(clause.start, reason));
        None
    }
}

fn is_named(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, ExprKind::Name(own) if own == name)
}

impl Contract {
    pub(super) fn two_runs(&self) -> Vec<&TwoRun> {
        fn within(cases: &[Case]) -> Vec<&TwoRun> {
            cases.iter().flat_map(|case| case.two_runs.iter().chain(within(&case.nested))).collect()
        }
        within(&self.cases)
    }
}

impl Contracts {
    /// A method's own and inherited ones. Saved pairs name a clause by its place among these.
    pub(super) fn two_runs_of(&self, program: &Program, id: MethodId) -> Vec<&TwoRun> {
        let contracts = program.lineage(id).filter_map(|owner| self.by_method.get(&owner));
        contracts.flat_map(Contract::two_runs).collect()
    }

    pub fn two_run_clauses(&self, program: &Program, id: MethodId) -> Vec<TwoRunClause> {
        let all = self.two_runs_of(program, id).into_iter();
        all.map(|clause| self.two_run_clause(program, clause)).collect()
    }

    /// Those of all methods that can be checked.
    pub fn checked_two_run_clauses(&self, program: &Program) -> Vec<TwoRunClause> {
        let all = self.by_method.values().flat_map(Contract::two_runs);
        let all = all.map(|clause| self.two_run_clause(program, clause));
        all.filter(|clause| clause.is_checked).collect()
    }

    fn two_run_clause(&self, program: &Program, clause: &TwoRun) -> TwoRunClause {
        let checked = clause.claims.iter().copied().find(|&id| self.is_checked(id));
        let first = &self.parts[clause.claims[0]];
        TwoRunClause {
            site: self.first_site + checked.unwrap_or(clause.claims[0]),
            given: clause.given.iter().map(|id| self.first_site + id).collect(),
            is_free: clause.is_free.clone(),
            is_checked: checked.is_some() && !self.is_abandoned(program, first.scope.class),
            frees_all_state: matches!(first.role, Role::SameOutput),
            location: program.files[first.scope.file].at_offset(first.clause.start),
            text: self.layers[first.scope.file].quote(first.clause),
        }
    }
}
