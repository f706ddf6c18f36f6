//! Where null is allowed. An array has a rule for each level: itself, its elements, and so on.

use super::Contracts;
use super::attach::{Declaration, Modifier};
use crate::java::{ClassKind, MethodId, Modifiers, Program, Shape, Type};

/// In the order of what they let through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nullness {
    /// Null is never passed, and is a fault.
    Forbidden,
    /// Null is never passed, and is no fault: the generations of JML disagree, or say nothing.
    Unsettled,
    Allowed,
}

/// What a modifier is written before.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Type,
    /// The brackets of this level.
    Brackets(usize),
    TypeArgument,
}

impl Position {
    fn of(modifier: &Modifier, code: &str) -> Self {
        let (mut open, mut brackets, mut is_own) = (0, 0, true);
        for byte in code[..modifier.span.start].bytes().rev() {
            match byte {
                b'(' | b';' | b'{' | b'}' => break,
                b'>' => open += 1,
                b'<' if open == 0 => return Self::TypeArgument,
                b'<' => open -= 1,
                b',' if open == 0 => is_own = false,
                b'[' if open == 0 && is_own => brackets += 1,
                _ => {}
            }
        }
        let rest = code[modifier.span.end..].trim_start();
        if rest.starts_with(['[', '.']) { Self::Brackets(brackets) } else { Self::Type }
    }
}

/// How many levels of a type are references.
fn levels_of(ty: &Type) -> usize {
    match &ty.shape {
        Shape::Array { element } => 1 + levels_of(element),
        _ => ty.is_reference().into(),
    }
}

fn holds_objects(ty: &Type) -> bool {
    match &ty.shape {
        Shape::Array { element } => holds_objects(element),
        _ => ty.is_reference(),
    }
}

/// The levels at which null is a fault.
pub(super) fn forbidden(levels: Vec<Nullness>) -> impl Iterator<Item = usize> {
    let levels = levels.into_iter().enumerate();
    levels.filter(|&(_, rule)| rule == Nullness::Forbidden).map(|(level, _)| level)
}

/// What any of several declarations lets through.
fn laxest(declarations: impl Iterator<Item = Vec<Nullness>>) -> Vec<Nullness> {
    let both = |mut own: Vec<Nullness>, other: Vec<Nullness>| {
        for (own, other) in own.iter_mut().zip(other) {
            *own = other.max(*own);
        }
        own
    };
    declarations.reduce(both).unwrap_or_default()
}

impl Contracts {
    /// For each level of an argument, whether the method's contract lets it be null.
    pub fn nullable_levels(&self, program: &Program, id: MethodId, parameter: usize) -> Vec<bool> {
        let levels = self.parameter_nullness(program, id, parameter);
        levels.into_iter().map(|rule| rule == Nullness::Allowed).collect()
    }

    /// A record's constructor takes what its components may hold.
    pub(super) fn parameter_nullness(
        &self,
        program: &Program,
        id: MethodId,
        index: usize,
    ) -> Vec<Nullness> {
        let declared = program.lineage(id).map(|id| {
            let parameter = &program.method(id).parameters[index];
            let declaration = Declaration::Parameter(id, index);
            self.nullness(program, declaration, &parameter.ty, &parameter.modifiers)
        });
        let (class, method) = (&program.classes[id.class], program.method(id));
        let component = (class.fields.iter())
            .position(|field| field.name == method.parameters[index].name)
            .filter(|_| class.kind == ClassKind::Record && method.is_constructor());
        laxest(declared.chain(component.map(|index| self.field_nullness(program, id.class, index))))
    }

    pub(super) fn result_nullness(&self, program: &Program, id: MethodId) -> Vec<Nullness> {
        laxest(program.lineage(id).map(|id| {
            let method = program.method(id);
            self.nullness(program, Declaration::Method(id), &method.result, &method.modifiers)
        }))
    }

    pub(super) fn field_nullness(
        &self,
        program: &Program,
        class: usize,
        index: usize,
    ) -> Vec<Nullness> {
        let field = &program.classes[class].fields[index];
        self.nullness(program, Declaration::Field { class, index }, &field.ty, &field.modifiers)
    }

    fn nullness(
        &self,
        program: &Program,
        declaration: Declaration,
        ty: &Type,
        java: &Modifiers,
    ) -> Vec<Nullness> {
        use Nullness::{Allowed, Forbidden, Unsettled};
        let by_default = self.is_nullable_by_default(program, declaration);
        let mut levels = vec![if by_default { Allowed } else { Unsettled }; levels_of(ty)];
        let Some(last) = levels.len().checked_sub(1) else { return levels };
        let written = |position| {
            let modifiers = self.attached.modifiers.get(&declaration).into_iter().flatten();
            let mut here =
                modifiers.filter(|it| Position::of(it, &self.layers[it.file].code) == position);
            here.find_map(|modifier| match &*modifier.word {
                "nullable" => Some(Allowed),
                "non_null" => Some(Forbidden),
                _ => None,
            })
        };
        let on_brackets: Vec<_> = (0..=last).map(|at| written(Position::Brackets(at))).collect();
        let is_new_syntax = on_brackets.iter().any(Option::is_some);
        let usual = if by_default { Allowed } else { Forbidden };
        levels[0] = match written(Position::Type) {
            Some(rule) if last == 0 || !holds_objects(ty) => rule,
            Some(rule) if is_new_syntax => {
                levels[last] = rule;
                usual
            }
            // Old JML reads it as a word on the array, and new JML as one on the elements.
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

    fn is_nullable_by_default(&self, program: &Program, declaration: Declaration) -> bool {
        let (class, method) = match declaration {
            Declaration::Method(id) | Declaration::Parameter(id, _) => (id.class, Some(id)),
            Declaration::Class(class) | Declaration::Field { class, .. } => (class, None),
        };
        let classes = program.enclosing(class).map(Declaration::Class);
        let mut scopes = method.map(Declaration::Method).into_iter().chain(classes);
        scopes
            .find_map(|it| self.attached.choice(it, "nullable_by_default", "non_null_by_default"))
            .unwrap_or(self.is_nullable_by_default)
    }
}

/// Whether a modifier says that a local variable itself is never null.
pub(super) fn forbids_null_in_local(modifier: &Modifier, code: &str) -> bool {
    modifier.word == "non_null"
        && matches!(Position::of(modifier, code), Position::Type | Position::Brackets(0))
}

/// Java that tells whether a value is null, or holds null so many levels down.
pub(super) fn null_test(value: &str, level: usize) -> String {
    match level {
        0 => format!("{value} == null"),
        _ => format!("{}.holdsNull({value}, {level})", super::lower::BUILTINS),
    }
}
