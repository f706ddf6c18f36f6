//! Reaches the objects whose classes no caller can name: private and anonymous classes, and lambdas.
//! They are called through a *face*, which is the declared type of some method's result.

use super::draft::Draft;
use super::schemas::Role;
use super::{supply, vetting};
use crate::java::{Bindings, ClassKind, Generic, MethodId, Origin};
use crate::note::plan::Obstacle;

/// The most faces through which one method is called, and the most methods that give one face.
const MOST_FACES: usize = 2;
const MOST_PRODUCERS: usize = 12;

/// How far results are followed, as from a map to its entries and their iterator, and how many
/// methods that may add to a unit.
const DEEPEST_VIEW: usize = 3;
const MOST_VIEWS: usize = 96;

/// Adds a method of a hidden class as a subject, for receivers that turn out to be of that class.
pub fn add_subject(draft: &mut Draft<'_>, id: MethodId) -> Result<Vec<usize>, Obstacle> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let own = &program.classes[draft.class].ty;
    let mut bindings = Bindings::new();
    draft.scope.bind_variables(
        own.supertypes.iter().chain([&own.generic]),
        &Bindings::new(),
        &mut bindings,
    )?;
    let method = program.method(id);
    let declares = |name: &String| method.overrides.iter().any(|it| it.class == *name);
    let has_method = |face: &Generic| {
        program.own_or_library_class(face).is_some_and(|class| {
            let class = &program.classes[class];
            class.supertypes.iter().chain([&class.binary_name]).any(declares)
        })
    };
    let faces = own.supertypes.iter().map(|face| face.substitute(&bindings));
    let faces: Vec<_> = faces
        .filter(|face| {
            draft.scope.can_name(face) && has_method(face) && method.modifiers.has("public")
        })
        .filter(|face| {
            // The objects of an enum's hidden classes are its constants.
            face.class().is_some_and(|it| it.constants.is_some())
                || producers(draft, face, draft.class)
                    .iter()
                    .any(|&it| gives_exactly(draft, it, face))
        })
        .take(MOST_FACES)
        .collect();
    let mut entries = Vec::new();
    for face in faces {
        // The call has the result type that the face declares, which an override may have narrowed.
        let family: Vec<_> = program
            .own_or_library_class(&face)
            .into_iter()
            .flat_map(|it| catalogue.family(it))
            .collect();
        let of_face = program.own_or_library_overridden(id).find(|it| family.contains(&it.class));
        entries.push(draft.add_hidden(id, of_face, &face, bindings.clone())?);
    }
    if entries.is_empty() { Err(Obstacle::HiddenClass) } else { Ok(entries) }
}

fn gives_exactly(draft: &Draft<'_>, id: MethodId, face: &Generic) -> bool {
    let result = &draft.scope.catalogue.program.method(id).result.generic;
    face.class().is_some_and(|face| result.is_named(&face.binary_name))
}

/// The methods that may return an object of a hidden class. Only its own top-level class can make
/// one, and a method whose body has its declaration or its name is the likeliest.
fn producers(draft: &Draft<'_>, face: &Generic, hidden: usize) -> Vec<MethodId> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let (class, text) = (&program.classes[hidden], &program.file_of(hidden).text);
    let is_near = |id: &MethodId| {
        let result = program.method(*id).result.generic.class();
        !program.is_library(id.class)
            && program.top_level(id.class) == program.top_level(hidden)
            && !program.method(*id).is_private()
            && result.is_some_and(|result| class.supertypes.contains(&result.binary_name))
    };
    let mut near: Vec<_> = catalogue.returning(face).iter().copied().filter(is_near).collect();
    let mentions = |id: &MethodId| {
        program.method(*id).body.is_some_and(|body| {
            class.span.is_some_and(|span| body.contains(span.start))
                || (!class.name.is_empty() && body.of(text).contains(class.simple_name()))
        })
    };
    near.sort_by_key(|id| !mentions(id));
    near
}

/// Adds the producers of a pool whose objects are to be of a hidden class.
pub fn supply(draft: &mut Draft<'_>, pool: usize, hidden: usize) {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let face = draft.schemas.wanted[pool].ty.clone();
    for id in producers(draft, &face, hidden).into_iter().take(MOST_PRODUCERS) {
        // A method of another hidden class is called through the declaration that it overrides.
        let mut declarations = std::iter::once(id).chain(program.own_or_library_overridden(id));
        let visible = declarations.find(|it| catalogue.is_visible(it.class, draft.scope.package));
        if let Some(id) = visible {
            supply::add_producer(draft, pool, id);
        }
    }
}

/// Adds the methods of what the subjects return. For a lambda in the sources they become subjects,
/// since a lambda is no target of its own. The methods of a jar's hidden classes, and of nested
/// classes that `--target` has left out, only lead the search on.
pub fn add_views(draft: &mut Draft<'_>) {
    let program = draft.scope.catalogue.program;
    let is_compiled = program.classes[draft.class].is_class_file();
    let has_lambda = |id: MethodId| {
        let body = program.method(id).body.map(|body| body.of(&program.file_of(id.class).text));
        program.method(id).origin == Origin::Source
            && body.is_some_and(|it| it.contains("->") || it.contains("::"))
    };
    let (mut givers, mut seen, first_view) =
        (draft.subjects.clone(), Vec::new(), draft.entries.len());
    for depth in 0..DEEPEST_VIEW {
        for entry in std::mem::take(&mut givers) {
            let Some(face) = draft.entries[entry].result.clone().filter(|it| !seen.contains(it))
            else {
                continue;
            };
            let Some(class) = program.own_or_library_class(&face) else { continue };
            let (methods, is_tested) = match of_nested_class(draft, class) {
                nested if !nested.is_empty() => (nested, false),
                _ if is_compiled => (of_hidden_heirs(draft, class), false),
                _ if has_lambda(draft.entries[entry].callable.method)
                    || (depth > 0 && draft.subjects.contains(&entry)) =>
                {
                    (of_lambdas(draft, class), true)
                }
                _ => continue,
            };
            for id in methods {
                let added = (draft.entries.len() < first_view + MOST_VIEWS)
                    .then(|| draft.add_view(id, &face, is_tested).ok())
                    .flatten();
                givers.extend(added);
                (if is_tested { &mut draft.subjects } else { &mut draft.views }).extend(added);
            }
            seen.push(face);
        }
    }
}

/// The methods of a class without targets that is nested in the unit's class. Such a class is often
/// a step of a fluent call, and leaves its work to the private methods of the outer class.
fn of_nested_class(draft: &Draft<'_>, class: usize) -> Vec<MethodId> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let is_nested = !program.is_library(class) && program.top_level(class) == draft.class;
    if !is_nested || class == draft.class || catalogue.has_targets(class) {
        return Vec::new();
    }
    let is_worthwhile = |&id: &MethodId| {
        id.class == class && catalogue.may_help(id) && vetting::may_use_through(program.method(id))
    };
    catalogue.instance_methods(class).filter(is_worthwhile).collect()
}

/// The method that a lambda of an interface implements, if there is just one.
fn of_lambdas(draft: &Draft<'_>, class: usize) -> Vec<MethodId> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let declared = &program.classes[class];
    let is_plain = !program.is_library(class) || vetting::is_function(declared);
    match &catalogue.abstract_methods(class)[..] {
        [only]
            if declared.kind == ClassKind::Interface
                && is_plain
                && !catalogue.is_excluded(only[0]) =>
        {
            vec![only[0]]
        }
        _ => Vec::new(),
    }
}

/// The methods of a type that is extended by a hidden class inside the unit's class.
fn of_hidden_heirs(draft: &Draft<'_>, class: usize) -> Vec<MethodId> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let is_hidden_heir = |&heir: &usize| {
        !program.is_library(heir)
            && !catalogue.is_visible(heir, draft.scope.package)
            && program.top_level(heir) == program.top_level(draft.class)
    };
    // The methods of the unit's own class are called anyway.
    if class == draft.class
        || !catalogue.descendants(&program.classes[class].ty.generic).iter().any(is_hidden_heir)
    {
        return Vec::new();
    }
    let is_worthwhile = |&id: &MethodId| {
        let (class, method) = (&program.classes[id.class], program.method(id));
        if !program.is_library(id.class) {
            return catalogue.may_help(id) && vetting::may_use_through(method);
        }
        let may_wait = class.binary_name.starts_with("java.util.concurrent.");
        vetting::may_use_through(method)
            && !may_wait
            && (!method.has_body() || method.name == "remove")
    };
    catalogue.instance_methods(class).filter(is_worthwhile).collect()
}

/// Makes the calls that are already there the producers of a pool of views.
pub fn supply_views(draft: &mut Draft<'_>, pool: usize) {
    debug_assert!(draft.schemas.wanted[pool].role == Role::View);
    let givers = (0..draft.entries.len()).filter(|&entry| draft.gives(entry, pool));
    draft.schemas.wanted[pool].producers = givers.collect();
}
