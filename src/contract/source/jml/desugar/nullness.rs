//! Where null is allowed. An array has a rule for each level: itself, its elements, and so on.

use super::Reading;
use crate::contract::model::{Declaration, Nullable};
use crate::contract::source::jml::attach::TypePart;
use crate::java::{ClassKind, MethodId, Modifiers, Type};

/// From the strictest to the laxest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nullness {
    /// The fuzzer never passes null, and a null from the program is a finding.
    Forbidden,
    /// The fuzzer never passes null, and a null from the program is no finding: the generations of
    /// JML disagree, or say nothing.
    Unsettled,
    Allowed,
}

/// The levels at which a null is a finding.
pub fn forbidden(levels: Vec<Nullness>) -> impl Iterator<Item = usize> {
    let levels = levels.into_iter().enumerate();
    levels.filter(|&(_, rule)| rule == Nullness::Forbidden).map(|(level, _)| level)
}

/// The levels at which the fuzzer may pass null for a declaration, if there are any.
pub fn allowed(declaration: Declaration, levels: Vec<Nullness>) -> Option<(Declaration, Nullable)> {
    let mut nullable = None;
    for (level, _) in levels.into_iter().enumerate().filter(|(_, it)| *it == Nullness::Allowed) {
        nullable.get_or_insert_with(Nullable::default).allow(&vec![0; level]);
    }
    Some((declaration, nullable?))
}

/// For each level, the laxest rule of several declarations, as of a method and those it overrides.
fn laxest(declarations: impl Iterator<Item = Vec<Nullness>>) -> Vec<Nullness> {
    let both = |mut own: Vec<Nullness>, other: Vec<Nullness>| {
        for (own, other) in own.iter_mut().zip(other) {
            *own = other.max(*own);
        }
        own
    };
    declarations.reduce(both).unwrap_or_default()
}

#[derive(Clone, Copy)]
pub(super) struct NullRules<'a>(pub Reading<'a>);

impl NullRules<'_> {
    pub fn of_parameter(self, id: MethodId, index: usize) -> Vec<Nullness> {
        let program = self.0.program;
        let declared = program.lineage(id).map(|id| {
            let parameter = &program.method(id).parameters[index];
            self.of(Declaration::Parameter(id, index), &parameter.ty, &parameter.modifiers)
        });
        // A record's constructor takes whatever its components may hold.
        let (class, method) = (&program.classes[id.class], program.method(id));
        let component = (class.kind == ClassKind::Record && method.is_constructor())
            .then(|| class.fields.iter().position(|it| it.name == method.parameters[index].name));
        laxest(declared.chain(component.flatten().map(|index| self.of_field(id.class, index))))
    }

    pub fn of_result(self, id: MethodId) -> Vec<Nullness> {
        laxest(self.0.program.lineage(id).map(|id| {
            let method = self.0.program.method(id);
            self.of(Declaration::Method(id), &method.result, &method.modifiers)
        }))
    }

    pub fn of_field(self, class: usize, index: usize) -> Vec<Nullness> {
        let field = &self.0.program.classes[class].fields[index];
        self.of(Declaration::Field { class, index }, &field.ty, &field.modifiers)
    }

    fn of(self, declaration: Declaration, ty: &Type, java: &Modifiers) -> Vec<Nullness> {
        use Nullness::{Allowed, Forbidden, Unsettled};
        let Some(last) = ty.reference_levels().checked_sub(1) else { return Vec::new() };
        let by_default = self.is_nullable_by_default(declaration);
        let mut levels = vec![if by_default { Allowed } else { Unsettled }; last + 1];
        let written = |part| {
            let modifiers = self.0.attached.modifiers_of(declaration);
            let mut here =
                modifiers.filter(|it| it.type_part(&self.0.layers[it.file].code) == part);
            here.find_map(|modifier| match &*modifier.word {
                "nullable" => Some(Allowed),
                "non_null" => Some(Forbidden),
                _ => None,
            })
        };
        let on_brackets: Vec<_> = (0..=last).map(|at| written(TypePart::Brackets(at))).collect();
        let is_new_syntax = on_brackets.iter().any(Option::is_some);
        let usual = if by_default { Allowed } else { Forbidden };
        levels[0] = match written(TypePart::Whole) {
            Some(rule) if last == 0 || !ty.innermost_element().is_reference() => rule,
            Some(rule) if is_new_syntax => {
                levels[last] = rule;
                usual
            }
            // In old JML `nullable String[]` speaks of the array, and in new JML of its elements.
            Some(rule) => {
                levels[last] = rule.max(Unsettled);
                if rule == Forbidden && !by_default { Forbidden } else { Unsettled }
            }
            None if java.has("@Nullable") => Allowed,
            None if ["@NonNull", "@Nonnull", "@NotNull"].iter().any(|it| java.has(it)) => Forbidden,
            None => usual,
        };
        levels.into_iter().zip(on_brackets).map(|(rule, own)| own.unwrap_or(rule)).collect()
    }

    /// The nearest method or class that says so decides.
    fn is_nullable_by_default(self, declaration: Declaration) -> bool {
        let (class, method) = match declaration {
            Declaration::Method(id) | Declaration::Parameter(id, _) => (id.class, Some(id)),
            Declaration::Class(class) | Declaration::Field { class, .. } => (class, None),
        };
        let choice = |scope| {
            let has = |word| self.0.attached.modifiers_of(scope).any(|it| it.word == word);
            let is_nullable = has("nullable_by_default");
            (is_nullable || has("non_null_by_default")).then_some(is_nullable)
        };
        let nearest = Declaration::scopes(self.0.program, class, method).find_map(choice);
        nearest.unwrap_or(self.0.options.is_nullable_by_default)
    }
}
