//! The typed model of a program's contracts: what every source makes and every back end reads.
//!
//! Invariant: the model is complete in itself. Names are resolved, each expression has its type,
//! and the text that reports quote is stored with it. So no reader of the model needs a source
//! file, and a contract can be built that was never written as JML (the tests of each
//! back end do that).

#[cfg(test)]
pub mod build;
mod builtin;
mod conjunct;
pub mod domain;
mod expr;
mod frame;
mod law;
mod member;
mod nullable;
pub mod outside;
mod range;
pub mod sampling;
mod spec;
mod types;

pub use builtin::Builtin;
pub use conjunct::{
    Body, Clause, ClauseId, ClauseIds, Conjunct, ConjunctId, Conjuncts, JavaPiece, Moment, Origin,
    Problem, Role, Scope, Trigger, TriggerId, TriggerKind,
};
pub use expr::{
    Argument, Binder, Call, Expr, ExprId, ExprKind, Field, Literal, Quantified, Quantifier,
    Receiver, Run, Variable, VariableId, around_selector,
};
pub use frame::{DataGroups, Holder, StoreRef};
pub use law::Law;
pub use member::{Member, MemberKind, MemberRef, Target};
pub use nullable::Nullable;
pub use range::Range;
pub use spec::{
    AnnotatedClass, AnnotatedMethod, Behavior, ClassClauses, ClassSpec, LoopSpec, MethodSpec,
    Point, Position, Signals, SpecCase, TwoRun,
};
pub use types::{Parameter, Signature, SpecType, TypeName};

use crate::java::{FileId, MethodId, Program};
use crate::note::contract::Unchecked;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// All the contracts of a program. Classes are named by their index in [`Program::classes`].
#[derive(Default)]
pub struct Contracts {
    pub conjuncts: Conjuncts,
    pub clause_ids: ClauseIds,
    /// By the index in [`Expr::trigger`].
    pub triggers: Vec<Trigger>,
    pub methods: BTreeMap<MethodId, MethodSpec>,
    pub classes: BTreeMap<usize, ClassSpec>,
    /// The ghost and model members, by the index in [`Target::Spec`].
    pub members: Vec<Member>,
    /// The `represents` clauses of all classes.
    pub represents: Vec<ConjunctId>,
    pub groups: DataGroups,
    pub modifiers: BTreeSet<(Declaration, Modifier)>,
    /// For each parameter, result or field that may be null, or may hold null.
    pub nullable: HashMap<Declaration, Nullable>,
    /// Whether the JDK's laws count.
    pub has_laws: bool,
    /// Clauses that belong to no method or class, or that could not be read at all.
    pub strays: Vec<(Clause, Problem)>,
    /// The unchecked `assume` statements at places that javac knows to be out of reach.
    pub unreachable: BTreeSet<ConjunctId>,
    /// The files whose checks do not compile, and which therefore run without any.
    pub abandoned: BTreeMap<FileId, Unchecked>,
    /// The files whose contracts may stand in another file that could not be read.
    pub doubted: BTreeSet<FileId>,
}

/// A Java declaration that can carry modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Declaration {
    Class(usize),
    Field { class: usize, index: usize },
    Method(MethodId),
    Parameter(MethodId, usize),
}

impl Declaration {
    /// A method, if one is given, and then the classes around it, innermost first.
    pub fn scopes(
        program: &Program,
        class: usize,
        method: Option<MethodId>,
    ) -> impl Iterator<Item = Self> {
        method.map(Self::Method).into_iter().chain(program.enclosing(class).map(Self::Class))
    }
}

/// The modifiers that back ends must know of. A source turns the others into conjuncts or types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Modifier {
    /// `spec_public` or `spec_protected`: contracts may use the member though Java hides it.
    SpecPublic,
    /// The method may leave its object's invariants broken.
    Helper,
    /// Only preconditions are checked.
    SkipRac,
    /// Integer overflow in the code is a finding.
    CodeSafeMath,
    /// Integer overflow in the code is no finding, even with `--check-overflow`.
    CodeJavaMath,
}

impl Contracts {
    /// Whether nothing is known so far that keeps a conjunct from being checked.
    pub fn is_checked(&self, id: ConjunctId) -> bool {
        self.conjuncts[id].problem.is_none()
    }

    pub fn is_abandoned(&self, program: &Program, class: usize) -> bool {
        self.abandoned.contains_key(&program.classes[class].file)
    }

    /// How many numbers the workers need for the conjuncts and the triggers.
    pub fn counted(&self) -> usize {
        self.conjuncts.ids().len() + self.triggers.len()
    }

    /// The number under which the workers count a trigger. It follows those of the conjuncts, and so
    /// is only settled once all sources have run.
    pub fn trigger_number(&self, trigger: TriggerId) -> ConjunctId {
        self.conjuncts.next_id() + trigger.0
    }

    pub fn has_modifier(&self, declaration: Declaration, modifier: Modifier) -> bool {
        self.modifiers.contains(&(declaration, modifier))
    }

    /// Whether a field is `spec_public` or `spec_protected`.
    pub fn exposes_field(&self, class: usize, index: usize) -> bool {
        self.has_modifier(Declaration::Field { class, index }, Modifier::SpecPublic)
    }

    /// Whether a method, or a class around it, is `skiprac`.
    pub fn is_skipped(&self, program: &Program, id: MethodId) -> bool {
        Declaration::scopes(program, id.class, Some(id))
            .any(|scope| self.has_modifier(scope, Modifier::SkipRac))
    }

    /// Where in a parameter, a method's result or a field the contract allows null.
    pub fn nullable(&self, declaration: Declaration) -> &Nullable {
        self.nullable.get(&declaration).unwrap_or(Nullable::nowhere())
    }

    /// Whether a method has JML of its own, before it or in its body.
    pub fn is_written_for(&self, id: MethodId) -> bool {
        self.methods.get(&id).is_some_and(|spec| spec.cases.len() + spec.points.len() > 0)
    }

    /// Whether some class has an invariant, or a field that must not be null.
    pub fn has_object_invariants(&self) -> bool {
        self.classes.values().any(|spec| spec.of_objects.binds_methods())
    }

    /// Whether an assignment to a field of a class could break a clause that cannot be checked
    /// right after it: a static one, or a constraint.
    pub fn forbids_assignment(&self, program: &Program, class: usize, is_static: bool) -> bool {
        self.has_static_clauses(program, class)
            || (is_static && self.classes.values().any(|spec| spec.of_class.has_claims()))
            || self.of_family(program, class).any(|spec| !spec.of_objects.constraints.is_empty())
    }

    /// Whether a class, or one above or below it, has a static invariant or constraint.
    pub fn has_static_clauses(&self, program: &Program, class: usize) -> bool {
        self.of_family(program, class).any(|spec| spec.of_class.has_claims())
    }

    fn of_family(&self, program: &Program, class: usize) -> impl Iterator<Item = &ClassSpec> {
        let extends = |heir, ancestor| program.with_supertypes(heir).any(|it| it == ancestor);
        let family = self
            .classes
            .iter()
            .filter(move |(other, _)| extends(**other, class) || extends(class, **other));
        family.map(|(_, spec)| spec)
    }

    /// Whether some promise of a method cannot be checked, so that a stub may break it unseen.
    pub fn has_unchecked_promise(&self, program: &Program, id: MethodId) -> bool {
        self.is_doubted(program, id)
            || self.conjuncts_of(program, id).any(|it| it.problem.is_some())
    }

    pub fn members_named(&self, name: &str) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| member.name == name)
    }

    /// The contracts of a method and of those that it overrides, each with its method.
    pub fn inherited_specs(
        &self,
        program: &Program,
        id: MethodId,
    ) -> impl Iterator<Item = (MethodId, &MethodSpec)> {
        program.lineage(id).filter_map(|owner| Some((owner, self.methods.get(&owner)?)))
    }

    /// The spec cases that a method answers for: its own, and those that it inherits.
    pub fn cases_of(&self, program: &Program, id: MethodId) -> impl Iterator<Item = &SpecCase> {
        program.lineage(id).flat_map(move |owner| self.cases_binding(owner, id))
    }

    /// The cases of `owner` that bind `id`, which is the same method or overrides it.
    pub fn cases_binding(&self, owner: MethodId, id: MethodId) -> impl Iterator<Item = &SpecCase> {
        let cases = self.methods.get(&owner).into_iter().flat_map(|spec| &spec.cases);
        cases.filter(move |case| owner == id || !case.binds_only_own_body)
    }

    /// Whether a method has a written contract, of its own or inherited.
    pub fn has_cases(&self, program: &Program, id: MethodId) -> bool {
        self.cases_of(program, id).next().is_some()
    }

    /// The conjuncts that a method answers for. It does not inherit those in another's body.
    pub fn conjuncts_of(&self, program: &Program, id: MethodId) -> impl Iterator<Item = &Conjunct> {
        self.inherited_specs(program, id).flat_map(move |(owner, spec)| {
            let is_inherited = move |conjunct: &Conjunct| {
                let mut private = spec.cases.iter().filter(|case| case.binds_only_own_body);
                !conjunct.is_in_code() && !private.any(|case| case.conjuncts.contains(&conjunct.id))
            };
            let all = spec.conjuncts.iter().map(|&id| &self.conjuncts[id]);
            all.filter(move |conjunct| owner == id || is_inherited(conjunct))
        })
    }

    /// The conjuncts that stand among the members of a class.
    pub fn conjuncts_of_class(&self, class: usize) -> impl Iterator<Item = &Conjunct> {
        let ids = self.classes.get(&class).into_iter().flat_map(|spec| &spec.conjuncts);
        ids.map(|&id| &self.conjuncts[id])
    }

    pub fn precondition_conjuncts(&self, program: &Program, id: MethodId) -> Vec<ConjunctId> {
        let all = self.conjuncts_of(program, id);
        all.filter(|it| it.role.is_precondition()).map(|it| it.id).collect()
    }

    /// A method's own and inherited two-run clauses. A saved pair names its clause by the index here.
    pub fn two_runs_of(&self, program: &Program, id: MethodId) -> Vec<&TwoRun> {
        self.inherited_specs(program, id).flat_map(|(_, spec)| spec.two_runs()).collect()
    }

    /// Whether the written cases only add, by `also`, to those of an overridden method that has no
    /// contract. That method accepts every call, so its override must too.
    pub fn accepts_every_call(&self, program: &Program, id: MethodId) -> bool {
        let overrides_unspecified = |id: MethodId| {
            let is_specified = |other| {
                program.lineage(other).any(|owner| self.cases_binding(owner, id).next().is_some())
            };
            program.overridden(id).any(|other| !other.is_some_and(is_specified))
        };
        let only_adds = |owner: MethodId| {
            self.cases_binding(owner, owner).next().is_none_or(|first| first.follows_also)
        };
        overrides_unspecified(id)
            && program.lineage(id).filter(|&owner| overrides_unspecified(owner)).all(only_adds)
    }

    pub fn is_pure(&self, program: &Program, id: MethodId) -> bool {
        self.inherited_specs(program, id).any(|(_, spec)| spec.purity.is_some())
    }

    pub fn may_diverge(&self, program: &Program, id: MethodId) -> bool {
        self.inherited_specs(program, id).any(|(_, spec)| spec.may_diverge)
    }

    /// Whether a method may have a precondition that no worker knows of.
    pub fn is_doubted(&self, program: &Program, id: MethodId) -> bool {
        program.lineage(id).any(|id| {
            self.is_abandoned(program, id.class)
                || self.doubted.contains(&program.classes[id.class].file)
        })
    }

    /// Whether a class has an instance invariant or an `initially` clause of its own.
    pub fn speaks_of_new_objects(&self, class: usize) -> bool {
        let spec = self.classes.get(&class);
        spec.is_some_and(|own| own.of_objects.invariants.len() + own.of_objects.initially.len() > 0)
    }
}
