//! Ghost and model members: those that only specifications can use.

use super::ast::{Expr, ExprKind, Local};
use super::header::GENERATED;
use super::part::{Part, PartId, Role};
use super::typing::Types;
use crate::java::{MemberUse, MethodId, Program};
use std::collections::HashSet;
use std::sync::Arc;

pub struct Member {
    pub class: usize,
    /// Its name, and its type or that of its result.
    pub local: Arc<Local>,
    pub is_static: bool,
    pub declaration: PartId,
    pub kind: MemberKind,
}

pub enum MemberKind {
    Ghost { initial: Option<PartId> },
    ModelField,
    Method { parameters: Vec<Arc<Local>>, body: Option<PartId> },
}

#[derive(Default)]
pub struct Members {
    pub all: Vec<Member>,
    pub represents: Vec<PartId>,
}

impl Member {
    /// In the copy that runs, where it must hide nothing from the program's own code.
    pub fn java_name(&self) -> String {
        match self.kind {
            MemberKind::Ghost { .. } => format!("{GENERATED}ghost${}", self.local.name),
            MemberKind::ModelField => format!("{GENERATED}model{}", self.declaration),
            MemberKind::Method { .. } => format!("{GENERATED}method${}", self.local.name),
        }
    }

    /// What stands for its name where it is used.
    pub fn java_use(&self) -> String {
        self.java_name() + if matches!(self.kind, MemberKind::ModelField) { "()" } else { "" }
    }

    fn arity(&self) -> Option<usize> {
        match &self.kind {
            MemberKind::Method { parameters, .. } => Some(parameters.len()),
            _ => None,
        }
    }
}

impl Members {
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Member> {
        self.all.iter().filter(move |member| member.local.name == name)
    }

    /// The one that javac has resolved a name to, if that is no member of the program's own.
    pub fn find(
        &self,
        program: &Program,
        used: &MemberUse,
        name: &str,
        is_call: bool,
    ) -> Option<&Member> {
        let class = program.class_index(&used.class)?;
        let arity = is_call.then_some(used.parameters.len());
        let found =
            self.named(name).find(|member| member.class == class && member.arity() == arity)?;
        program.find_member(used, name, is_call).is_none().then_some(found)
    }

    /// The model field that a `represents` clause defines.
    pub fn represented<'p>(
        &self,
        program: &Program,
        types: &Types,
        part: &'p Part,
    ) -> Option<(&Member, &'p Expr)> {
        let ExprKind::Assignment(target, _) = &part.expr.as_ref()?.kind else { return None };
        let used = types.get(part.scope.file, target.span)?.member.as_ref()?;
        let member = self.find(program, used, target.member_name()?, false)?;
        matches!(member.kind, MemberKind::ModelField).then_some((member, target))
    }
}

/// Which ghost and model variables have a value that a check can rely on.
pub struct Availability<'a> {
    parts: &'a [Part],
    members: &'a Members,
    /// The names in each `set` that is not run, with no method and with the one that holds it.
    missed: HashSet<(Option<MethodId>, &'a str)>,
    /// The declarations of the model fields that some class defines.
    represented: HashSet<PartId>,
}

impl<'a> Availability<'a> {
    pub fn new(program: &Program, parts: &'a [Part], members: &'a Members, types: &Types) -> Self {
        let mut missed = HashSet::new();
        for part in parts.iter().filter(|part| part.problem.is_some()) {
            let Role::Set(names) = &part.role else { continue };
            missed.extend(names.iter().map(|name| (part.scope.method, name.as_str())));
            if part.ghost_variable().is_none() {
                missed.extend(names.iter().map(|name| (None, name.as_str())));
            }
        }
        let definitions =
            members.represents.iter().map(|&id| &parts[id]).filter(|part| part.problem.is_none());
        let represented = definitions
            .filter_map(|part| Some(members.represented(program, types, part)?.0.declaration));
        Self { parts, members, missed, represented: represented.collect() }
    }

    /// Why a member cannot be used.
    pub fn lack(&self, member: &Member) -> Option<String> {
        let name = &member.local.name;
        let has_body = |other: &Member| {
            let MemberKind::Method { body: Some(body), .. } = other.kind else { return false };
            self.parts[body].problem.is_none() && other.arity() == member.arity()
        };
        match member.kind {
            _ if self.parts[member.declaration].problem.is_some() => Some(undeclared(name)),
            MemberKind::Ghost { .. } => self.lack_of_variable(None, name),
            MemberKind::ModelField if !self.represented.contains(&member.declaration) => {
                Some(format!(
                    "the model field `{name}` has no `represents` clause that can be evaluated"
                ))
            }
            MemberKind::Method { .. } if !self.members.named(name).any(has_body) => {
                Some(format!("the model method `{name}` has no body that can be run"))
            }
            _ => None,
        }
    }

    /// The same for a ghost variable of a method, or with none a field.
    pub fn lack_of_variable(&self, method: Option<MethodId>, name: &str) -> Option<String> {
        self.missed
            .contains(&(method, name))
            .then(|| format!("an assignment to the ghost variable `{name}` is not run"))
    }
}

pub fn undeclared(name: &str) -> String {
    format!("the declaration of `{name}` is not supported")
}
