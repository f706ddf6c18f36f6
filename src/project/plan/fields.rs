//! Plans the assignments to public fields, which any client may make, and under `--any-state` to the
//! other fields of the sources too.

use super::draft::{Draft, Entry};
use super::schemas::Role;
use crate::contract::Declaration;
use crate::input::{Callable, Form};
use crate::java::{Bindings, ClassKind, Generic, Variable};

/// Adds an assignment for each field that a class declares: for its objects of a type, or else for
/// the class itself. Gives their entries.
pub fn add_assignments(
    draft: &mut Draft<'_>,
    class: usize,
    object: Option<&Generic>,
) -> Vec<usize> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let (declared, is_static) = (&program.classes[class], object.is_none());
    // Only the invariants of objects are required afterwards.
    let is_forced = catalogue.tries_any_state
        && !is_static
        && declared.kind == ClassKind::Class
        && !declared.is_class_file()
        && !catalogue.contracts.has_static_clauses(program, class);
    let can_be_set = |&index: &usize| {
        let Variable { modifiers, ty, .. } = &declared.fields[index];
        // javac may have copied the value of a final number or string into the code.
        let is_forcible = is_forced && (!modifiers.has("final") || ty.may_be_mutable());
        modifiers.has("static") == is_static
            && (is_forcible || (modifiers.has("public") && !modifiers.has("final")))
    };
    let open: Vec<_> = (0..declared.fields.len()).filter(can_be_set).collect();
    if open.is_empty()
        || !catalogue.is_visible(class, draft.scope.package)
        || (!is_forced && catalogue.contracts.forbids_assignment(program, class, is_static))
    {
        return Vec::new();
    }
    let form = match object {
        None => Form::StaticAssignment,
        Some(_) if is_forced => Form::ForcedAssignment,
        Some(_) => Form::Assignment,
    };
    open.into_iter().filter_map(|index| add(draft, (class, index), object, form)).collect()
}

fn add(
    draft: &mut Draft<'_>,
    (class, index): (usize, usize),
    object: Option<&Generic>,
    form: Form,
) -> Option<usize> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let (declared, mut bindings) = (&program.classes[class], Bindings::new());
    let field = &declared.fields[index];
    let mut operands = Vec::new();
    // The receiver has the declaring class for its type, since a subclass may hide the field.
    let view = object.and_then(|object| program.view_as(object, &declared.binary_name));
    if let Some(object) = object {
        let view = view.as_ref().filter(|it| !it.arguments().iter().any(Generic::is_wildcard))?;
        let mut heirs = catalogue.descendants(view).iter().filter(|&&heir| heir != class);
        if heirs.any(|&heir| program.classes[heir].fields.iter().any(|it| it.name == field.name)) {
            return None;
        }
        declared.ty.generic.unify(view, &mut bindings);
        operands.push(("this".to_owned(), draft.schemas.receiver(object, Role::Any).ok()?));
    }
    let ty = field.ty.generic.substitute(&bindings);
    let nullable = catalogue.contracts.nullable(Declaration::Field { class, index });
    operands.push((
        field.name.clone(),
        draft.schemas.schema(&ty, nullable)?.naming(&ty.runtime_name()),
    ));

    let (operand_names, operands) = operands.into_iter().unzip();
    let near = program.methods_of(class).next()?;
    let callable = Callable {
        operands,
        operand_names,
        is_target: false,
        ..Callable::driver(near, form, &declared.name, &field.name)
    };
    let on = object.map(Generic::text).unwrap_or_default();
    let sign = if form == Form::ForcedAssignment { ":=" } else { "=" };
    let identity = format!("{}#{} {sign} {} on {on}", declared.binary_name, field.name, ty.text());
    Some(draft.insert(Entry { identity, callable, result: None }))
}
