//! Finds a pool's *producers*, which make its objects, and its *helpers*, which bring them into a
//! state.

use super::draft::Draft;
use crate::java::{Bindings, ClassKind, Generic, MethodId};

/// These limits keep a unit small in a large program, where every class leads to every other. A
/// *level* counts the calls between a subject and an operand.
const MOST_IMPLEMENTATIONS: usize = 24;
const MOST_DISTANT_PRODUCERS: usize = 6;
const DEEPEST_HELPED_LEVEL: usize = 1;
const DEEPEST_LEVEL: usize = 8;
const MOST_ENTRIES_FOR_HELPERS: usize = 300;
const MOST_ENTRIES: usize = 1000;

/// Adds the constructors, factories and helpers of the classes that fit a pool.
pub fn supply(draft: &mut Draft<'_>, pool: usize) {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let (wanted, level) = (draft.schemas.wanted[pool].ty.clone(), draft.schemas.wanted[pool].level);
    draft.schemas.level = level + 1;
    let classes = match program.class_of(&wanted) {
        _ if level > DEEPEST_LEVEL || draft.entries.len() > MOST_ENTRIES => &[][..],
        // Any class would do for `Object`, and the unit's own is the one that `equals` wants.
        None if wanted.is_named("java.lang.Object") => {
            let is_used =
                draft.subjects.iter().any(|&each| draft.entries[each].callable.form.has_receiver());
            if is_used && draft.is_for_class { &[draft.class][..] } else { &[] }
        }
        // The JDK's implementations are enough. The program's would turn a method of plain values
        // into a unit of call sequences.
        None if draft.schemas.jdk_recipes(&wanted).is_some() => &[],
        _ => catalogue.descendants(&wanted),
    };
    let is_allowed = |class: &usize| {
        program.classes[*class].kind != ClassKind::Enum
            && catalogue.is_visible(*class, draft.scope.package)
            && !draft.schemas.wanted[pool].barred.contains(class)
    };
    let classes: Vec<_> = classes.iter().copied().filter(is_allowed).collect();
    for class in classes.into_iter().take(MOST_IMPLEMENTATIONS) {
        let Some(instance) = draft.scope.instance_for(class, &wanted) else { continue };
        let is_abstract = program.classes[class].modifiers.has("abstract");
        for id in program.methods_of(class) {
            let method = program.method(id);
            if method.is_constructor() && !is_abstract {
                let entry = draft.add(id, &instance, &Bindings::new());
                draft.schemas.wanted[pool].producers.extend(entry);
            } else if method.is_static() && catalogue.returning(&wanted).contains(&id) {
                add_producer(draft, pool, id);
            }
        }
        if level <= DEEPEST_HELPED_LEVEL && program.classes[class].kind != ClassKind::Record {
            add_helpers(draft, pool, class, &instance);
        }
    }
}

/// Adds methods of other classes, such as a builder's, for a pool that has found no producer.
pub fn supply_from_afar(draft: &mut Draft<'_>, pool: usize) {
    let catalogue = draft.scope.catalogue;
    let wanted = draft.schemas.wanted[pool].ty.clone();
    if draft.schemas.wanted[pool].level > DEEPEST_LEVEL || draft.entries.len() > MOST_ENTRIES {
        return;
    }
    // A builder is of no use without its setters, however deep it lies.
    draft.schemas.level = draft.schemas.wanted[pool].level.min(DEEPEST_HELPED_LEVEL);
    let enough = draft.schemas.wanted[pool].producers.len() + MOST_DISTANT_PRODUCERS;
    let own = catalogue.descendants(&wanted);
    for &id in catalogue.returning(&wanted) {
        let is_distant = !own.contains(&id.class) && !catalogue.is_excluded(id);
        if is_distant && draft.schemas.wanted[pool].producers.len() < enough {
            add_producer(draft, pool, id);
        }
    }
}

fn add_producer(draft: &mut Draft<'_>, pool: usize, id: MethodId) {
    let method = draft.scope.catalogue.program.method(id);
    let hints = draft.scope.hints(&method.result.generic, &draft.schemas.wanted[pool].ty);
    let owner = if method.is_static() {
        Ok(Generic::Other)
    } else {
        draft.scope.plain_instance(id.class, &hints)
    };
    if let Ok(entry) = owner.and_then(|owner| draft.add(id, &owner, &hints))
        && draft.gives(entry, pool)
    {
        draft.schemas.wanted[pool].producers.push(entry);
    }
}

fn add_helpers(draft: &mut Draft<'_>, pool: usize, class: usize, instance: &Generic) {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    for id in catalogue.instance_methods(class).filter(|&id| catalogue.may_help(id)) {
        let owner = program.view_as(instance, &program.classes[id.class].binary_name);
        if let Some(owner) = owner.filter(|_| draft.entries.len() < MOST_ENTRIES_FOR_HELPERS) {
            let entry = draft.add(id, &owner, &Bindings::new());
            draft.schemas.wanted[pool].helpers.extend(entry);
        }
    }
}
