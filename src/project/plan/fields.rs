//! Plans the assignments to public fields, which any client may make.

use super::draft::{Draft, Entry};
use super::schemas::Role;
use crate::contract::Declaration;
use crate::input::{Callable, Form};
use crate::java::{Bindings, Generic};

/// Adds an assignment for each field that a class declares: for its objects of a type, or else for
/// the class itself. Gives their entries.
pub fn add_assignments(
    draft: &mut Draft<'_>,
    class: usize,
    object: Option<&Generic>,
) -> Vec<usize> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let fields = program.classes[class].fields.iter().enumerate();
    let open: Vec<_> = fields
        .filter(|(_, field)| {
            let has = |word| field.modifiers.has(word);
            has("public") && !has("final") && has("static") == object.is_none()
        })
        .collect();
    if open.is_empty()
        || !catalogue.is_visible(class, draft.scope.package)
        || catalogue.contracts.forbids_assignment(program, class, object.is_none())
    {
        return Vec::new();
    }
    open.into_iter().filter_map(|(index, _)| add(draft, class, index, object)).collect()
}

fn add(
    draft: &mut Draft<'_>,
    class: usize,
    index: usize,
    object: Option<&Generic>,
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
    let form = if object.is_some() { Form::Assignment } else { Form::StaticAssignment };
    let (operand_names, operands) = operands.into_iter().unzip();
    let near = program.methods_of(class).next()?;
    let callable = Callable {
        operands,
        operand_names,
        is_target: false,
        ..Callable::driver(near, form, &declared.name, &field.name)
    };
    let on = object.map(Generic::text).unwrap_or_default();
    let identity = format!("{}#{} = {} on {on}", declared.binary_name, field.name, ty.text());
    Some(draft.insert(Entry { identity, callable, result: None }))
}
