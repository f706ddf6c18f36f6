//! Finds a pool's *producers*, which make its objects, and its *helpers*, which bring them into a
//! state.

use super::draft::Draft;
use super::schemas::{Role, has_only_plain_values, takes_libraries, takes_subclasses};
use super::{elements, fields, hidden, stubs, vetting};
use crate::java::{Bindings, ClassKind, Generic, MethodId, is_of_jdk};

/// These limits keep a unit small in a large program, where every class leads to every other. A
/// *level* counts the calls between a subject and an operand.
const MOST_IMPLEMENTATIONS: usize = 24;
const MOST_DISTANT_PRODUCERS: usize = 6;
const DEEPEST_HELPED_LEVEL: usize = 1;
const DEEPEST_LEVEL: usize = 8;
const MOST_ENTRIES_FOR_HELPERS: usize = 300;
const MOST_ENTRIES: usize = 1000;

/// The same for libraries, whose code is not under test: a few ways to an object will do.
const MOST_LIBRARY_IMPLEMENTATIONS: usize = 6;
const MOST_PRODUCERS_OF_LIBRARY_CLASS: usize = 8;
const MOST_HELPERS_OF_LIBRARY_CLASS: usize = 16;
const DEEPEST_LIBRARY_LEVEL: usize = 4;

/// Beside a lambda, this many of the program's classes are used for a function of a library.
const MOST_IMPLEMENTATIONS_OF_FUNCTION: usize = 4;

/// The most generators and builders that a pool gets though it has other producers.
const MOST_FURTHER_PRODUCERS: usize = 10;

/// Adds the constructors, factories and helpers of the classes that fit a pool.
pub fn supply(draft: &mut Draft<'_>, pool: usize) {
    let program = draft.scope.catalogue.program;
    let (wanted, level) = (draft.schemas.wanted[pool].ty.clone(), draft.schemas.wanted[pool].level);
    draft.schemas.level = level + 1;
    match draft.schemas.wanted[pool].role {
        Role::View => return hidden::supply_views(draft, pool),
        _ if is_out_of_reach(draft, pool) => return,
        Role::Hidden(class) => return hidden::supply(draft, pool, class),
        Role::Any | Role::Receiver(_) | Role::OfLibrary => {}
    }
    let declared = program.own_or_library_class(&wanted).map(|class| &program.classes[class]);
    let is_function = declared.is_some_and(vetting::is_function);
    for class in implementations(draft, pool, is_function) {
        let Some(instance) = draft.scope.instance_for(class, &wanted) else {
            // A factory may fix the type arguments, as in `Builder<Object> newBuilder()`.
            add_producers(draft, pool, class, None);
            continue;
        };
        add_producers(draft, pool, class, Some(&instance));
        if level <= DEEPEST_HELPED_LEVEL
            && program.classes[class].kind != ClassKind::Record
            && !(is_function && program.is_library(class))
        {
            add_helpers(draft, pool, class, &instance);
        }
    }
    if is_function || is_left_to_callers(draft, pool) || needs_stub_to_be_sure(draft, pool) {
        stubs::supply(draft, pool);
    }
}

/// Whether a pool is for an argument that is a function in all but name, such as a source of the
/// time: its type has one method to implement, with a plain result, and no class that a caller could
/// make. Its factories mostly give one fixed behaviour.
fn is_left_to_callers(draft: &Draft<'_>, pool: usize) -> bool {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let wanted = &draft.schemas.wanted[pool];
    let is_at_hand = |&heir: &usize| {
        !program.classes[heir].modifiers.has("abstract")
            && catalogue.is_visible(heir, draft.scope.package)
    };
    let is_plain = |id: MethodId| {
        matches!(program.method(id).result.generic, Generic::Primitive(_))
            && !stubs::has_laws(draft, id)
    };
    wanted.role == Role::Any
        && wanted.level == 0
        && !catalogue.descendants(&wanted.ty).iter().any(is_at_hand)
        && program.class_of(&wanted.ty).is_some_and(
            |class| matches!(&catalogue.abstract_methods(class)[..], [only] if is_plain(only[0])),
        )
}

fn is_out_of_reach(draft: &Draft<'_>, pool: usize) -> bool {
    draft.schemas.wanted[pool].level > DEEPEST_LEVEL || draft.entries.len() > MOST_ENTRIES
}

/// The classes whose objects a pool is to have, abstract ones with factories included.
fn implementations(draft: &mut Draft<'_>, pool: usize, is_function: bool) -> Vec<usize> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let (ty, level) = (draft.schemas.wanted[pool].ty.clone(), draft.schemas.wanted[pool].level);
    let classes = if ty.is_named("java.lang.Object") {
        // Any class would do for `Object`, and the unit's own is the one that `equals` wants.
        let is_used =
            draft.subjects.iter().any(|&each| draft.entries[each].callable.form.has_receiver());
        if is_used && draft.is_for_class { &[draft.class][..] } else { &[] }
    } else if takes_subclasses(&ty) {
        catalogue.descendants(&ty)
    } else {
        &[]
    };
    let role = &draft.schemas.wanted[pool].role;
    let is_allowed = |class: &usize| {
        program.classes[*class].kind != ClassKind::Enum
            && catalogue.is_visible(*class, draft.scope.package)
            && !role.bars(*class)
    };
    let (mut of_libraries, mut own): (Vec<_>, Vec<_>) =
        classes.iter().copied().filter(is_allowed).partition(|&class| program.is_library(class));
    let is_lambda_enough = is_function && program.class_of(&ty).is_none();
    own.truncate(match role {
        Role::OfLibrary => 0,
        _ if is_lambda_enough => MOST_IMPLEMENTATIONS_OF_FUNCTION,
        _ => MOST_IMPLEMENTATIONS,
    });
    of_libraries.retain(|&class| {
        let is_itself = ty.is_named(&program.classes[class].binary_name);
        level <= DEEPEST_LIBRARY_LEVEL
            && takes_libraries(&ty)
            && vetting::may_build(&program.classes[class])
            && (is_itself || !is_function)
    });
    // The wanted class comes first, and then its nearest subclasses.
    of_libraries.sort_by_key(|&class| program.classes[class].supertypes.len());
    own.extend(of_libraries.into_iter().take(MOST_LIBRARY_IMPLEMENTATIONS));
    own
}

/// Adds the constructors of a class, if `instance` is its type, and its factories.
fn add_producers(draft: &mut Draft<'_>, pool: usize, class: usize, instance: Option<&Generic>) {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let returning = catalogue.returning(&draft.schemas.wanted[pool].ty);
    let declared = &program.classes[class];
    let mut methods: Vec<_> = program.methods_of(class).collect();
    let mut enough = usize::MAX;
    if program.is_library(class) {
        methods.retain(|&id| vetting::may_call(declared, program.method(id)));
        methods.sort_by_key(|&id| catalogue.awkwardness(id));
        enough = draft.schemas.wanted[pool].producers.len() + MOST_PRODUCERS_OF_LIBRARY_CLASS;
    }
    for id in methods {
        let method = program.method(id);
        match instance {
            _ if draft.schemas.wanted[pool].producers.len() >= enough => break,
            Some(instance) if method.is_constructor() && !declared.modifiers.has("abstract") => {
                let entry = draft.add(id, instance, &Bindings::new());
                draft.schemas.wanted[pool].producers.extend(entry);
            }
            _ if method.is_static() && returning.binary_search(&id).is_ok() => {
                add_producer(draft, pool, id);
            }
            _ => {}
        }
    }
}

/// Whether a pool is for a method of an abstract class that each object at hand may override.
fn needs_stub_to_be_sure(draft: &Draft<'_>, pool: usize) -> bool {
    let (program, wanted) = (draft.scope.catalogue.program, &draft.schemas.wanted[pool]);
    let Role::Receiver(barred) = &wanted.role else { return false };
    let is_concrete = |&entry: &usize| {
        let made = draft.entries[entry].result.as_ref().and_then(|ty| program.class_of(ty));
        made.is_some_and(|class| !program.classes[class].modifiers.has("abstract"))
    };
    // Nothing tells which methods the anonymous classes in a jar override.
    (!barred.is_empty() || program.classes[draft.class].is_class_file())
        && !wanted.producers.iter().any(is_concrete)
}

/// Adds methods of other classes, such as a builder's, for a pool that has found no producer.
pub fn supply_from_afar(draft: &mut Draft<'_>, pool: usize) {
    let candidates = distant_producers(draft, pool);
    add_distant(draft, pool, candidates, MOST_DISTANT_PRODUCERS);
    if takes_distant_results(draft, pool) {
        elements::supply(draft, pool);
    }
}

/// Adds generators, the factories of classes such as `Lists`, and builders, whether or not the pool
/// has other producers. They lead to objects that no constructor does.
pub fn supply_further(draft: &mut Draft<'_>, pool: usize) {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let wanted = &draft.schemas.wanted[pool];
    let name = wanted.ty.raw_text();
    let is_companion = |id: &MethodId| program.classes[id.class].name.starts_with(&name);
    let is_builder = |id: &MethodId| {
        is_companion(id)
            && (program.classes[id.class].name.ends_with("Builder")
                || program.method(*id).name == "build")
    };
    let mut candidates = distant_producers(draft, pool);
    candidates.retain(|id| program.method(*id).is_static() || is_builder(id));
    // A user's generator is no target, or else is near the class under test.
    let is_far = |id: &MethodId| program.package_of(id.class) != program.package_of(draft.class);
    candidates.sort_by_key(|id| {
        (
            program.is_library(id.class),
            !is_builder(id),
            !is_companion(id) && is_far(id),
            catalogue.awkwardness(*id),
        )
    });
    let is_starved = wanted.producers.is_empty();
    if wanted.level <= DEEPEST_HELPED_LEVEL || is_starved {
        add_distant(draft, pool, candidates, MOST_FURTHER_PRODUCERS);
    }
}

/// Whether a pool may take what the methods of other classes return.
fn takes_distant_results(draft: &Draft<'_>, pool: usize) -> bool {
    let (program, wanted) = (draft.scope.catalogue.program, &draft.schemas.wanted[pool]);
    let is_open = match &wanted.role {
        // Such a result may be of a class that overrides the method, and has contracts of its own.
        Role::Receiver(barred) => {
            barred.iter().all(|&class| program.classes[class].is_class_file())
        }
        Role::Any | Role::OfLibrary => !has_only_plain_values(&wanted.ty),
        Role::Hidden(_) | Role::View => false,
    };
    is_open && !is_out_of_reach(draft, pool)
}

/// The methods that return a pool's type, and are declared neither in it nor in a subclass.
fn distant_producers(draft: &Draft<'_>, pool: usize) -> Vec<MethodId> {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let wanted = &draft.schemas.wanted[pool];
    if !takes_distant_results(draft, pool) {
        return Vec::new();
    }
    let family = catalogue.descendants(&wanted.ty);
    let is_usable = |id: &MethodId| {
        let (class, method) = (&program.classes[id.class], program.method(*id));
        if program.is_library(id.class) {
            // What an object of the JDK returns mostly belongs to that object.
            let builds = method.is_static()
                || class.name.ends_with("Builder")
                || !is_of_jdk(&class.binary_name);
            let made = program.own_or_library_class(&method.result.generic);
            builds
                && made.is_some_and(|made| vetting::may_build(&program.classes[made]))
                && wanted.level <= DEEPEST_LIBRARY_LEVEL
                && takes_libraries(&wanted.ty)
                && vetting::may_call(class, method)
        } else {
            !catalogue.is_excluded(*id) && wanted.role != Role::OfLibrary
        }
    };
    let returning = catalogue.returning(&wanted.ty).iter().copied();
    returning.filter(|id| !family.contains(&id.class) && is_usable(id)).collect()
}

fn add_distant(draft: &mut Draft<'_>, pool: usize, candidates: Vec<MethodId>, most: usize) {
    let enough = draft.schemas.wanted[pool].producers.len() + most;
    let level = draft.schemas.wanted[pool].level;
    for id in candidates {
        // A builder is of no use without its setters, however deep it lies.
        let is_static = draft.scope.catalogue.program.method(id).is_static();
        draft.schemas.level = if is_static { level + 1 } else { level.min(DEEPEST_HELPED_LEVEL) };
        if draft.schemas.wanted[pool].producers.len() < enough {
            add_producer(draft, pool, id);
        }
    }
}

pub fn add_producer(draft: &mut Draft<'_>, pool: usize, id: MethodId) {
    let (catalogue, wanted) = (draft.scope.catalogue, &draft.schemas.wanted[pool].ty);
    let method = catalogue.program.method(id);
    let hints = draft.scope.hints(&method.result.generic, wanted);
    let owners = if method.is_static() {
        vec![Generic::Other]
    } else {
        draft.scope.instances(id.class, &hints)
    };
    for owner in owners {
        if draft.scope.result(id, &owner, &hints).is_some_and(|ty| draft.fits(&ty, id, pool))
            && let Ok(entry) = draft.add(id, &owner, &hints)
            && !draft.schemas.wanted[pool].producers.contains(&entry)
        {
            draft.schemas.wanted[pool].producers.push(entry);
        }
    }
}

fn add_helpers(draft: &mut Draft<'_>, pool: usize, class: usize, instance: &Generic) {
    let (catalogue, program) = (draft.scope.catalogue, draft.scope.catalogue.program);
    let helpers = catalogue.instance_methods(class).filter(|&id| catalogue.may_help(id));
    let (mut of_libraries, own): (Vec<_>, Vec<_>) =
        helpers.partition(|id| program.is_library(id.class));
    of_libraries.sort_by_key(|&id| catalogue.awkwardness(id));
    of_libraries.truncate(MOST_HELPERS_OF_LIBRARY_CLASS);
    // A builder is of no use without its setters, however late it is found.
    let is_builder = program.classes[class].name.ends_with("Builder");
    let most = if is_builder { MOST_ENTRIES } else { MOST_ENTRIES_FOR_HELPERS };
    for id in own.into_iter().chain(of_libraries) {
        // A method that a library or a hidden class declares is called on the subclass.
        let is_seen =
            !program.is_library(id.class) && catalogue.is_visible(id.class, draft.scope.package);
        let owner = if is_seen {
            program.view_as(instance, &program.classes[id.class].binary_name)
        } else {
            Some(instance.clone())
        };
        if let Some(owner) = owner.filter(|_| draft.entries.len() < most) {
            let entry = draft.add(id, &owner, &Bindings::new());
            draft.schemas.wanted[pool].helpers.extend(entry);
        }
    }
    for class in catalogue.family(class).filter(|&class| !program.is_library(class)) {
        let assignments = fields::add_assignments(draft, class, Some(instance));
        draft.schemas.wanted[pool].helpers.extend(assignments);
    }
}
