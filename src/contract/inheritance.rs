//! Which contracts a method answers for.

use super::Contracts;
use super::attach::{Declaration, Modifier};
use super::contract::Case;
use super::part::Part;
use crate::java::{MethodId, Program};

impl Contracts {
    /// The spec cases of a method's own contract, and those that it inherits.
    pub(super) fn cases_of(&self, program: &Program, id: MethodId) -> impl Iterator<Item = &Case> {
        program.lineage(id).flat_map(move |owner| self.cases_for(owner, id))
    }

    /// Those of one method's cases that bind another, which is that method or overrides it.
    pub(super) fn cases_for(&self, owner: MethodId, id: MethodId) -> impl Iterator<Item = &Case> {
        let cases = self.by_method.get(&owner).into_iter().flat_map(|contract| &contract.cases);
        cases.filter(move |case| owner == id || !case.binds_only_own_body)
    }

    /// The parts of a method's own contract and of those that it inherits, with their sites.
    pub(super) fn parts_of(
        &self,
        program: &Program,
        id: MethodId,
    ) -> impl Iterator<Item = (usize, &Part)> {
        let contracts = program.lineage(id).filter_map(|it| Some((it, self.by_method.get(&it)?)));
        let parts = contracts.flat_map(move |(owner, contract)| {
            let is_inherited = |part: usize| {
                let holds = |case: &Case| case.binds_only_own_body && case.parts.contains(&part);
                !self.parts[part].is_in_code() && !contract.cases.iter().any(holds)
            };
            contract.parts.clone().filter(move |&part| owner == id || is_inherited(part))
        });
        parts.map(|part| (self.first_site + part, &self.parts[part]))
    }

    /// Whether a method has a written contract, of its own or inherited.
    pub fn has_cases(&self, program: &Program, id: MethodId) -> bool {
        self.cases_of(program, id).next().is_some()
    }

    /// Whether the written cases only add to those of an overridden method that has no contract,
    /// and so accepts every call.
    pub(super) fn accepts_every_call(&self, program: &Program, id: MethodId) -> bool {
        let extends_the_unwritten = |id: MethodId| {
            let is_written =
                |other| program.lineage(other).any(|it| self.cases_for(it, id).next().is_some());
            program.overridden(id).any(|other| !other.is_some_and(is_written))
        };
        let only_adds = |owner: MethodId| {
            self.cases_for(owner, owner).next().is_none_or(|first| first.follows_also)
        };
        extends_the_unwritten(id)
            && program.lineage(id).filter(|&it| extends_the_unwritten(it)).all(only_adds)
    }

    /// The `skiprac` of a method, or of a class around it.
    pub(super) fn skiprac(&self, program: &Program, id: MethodId) -> Option<&Modifier> {
        let classes = program.enclosing(id.class).map(Declaration::Class);
        let mut scopes = std::iter::once(Declaration::Method(id)).chain(classes);
        scopes.find_map(|scope| self.attached.modifier(scope, "skiprac"))
    }
}
