//! Reaches the objects that a program hands out only in a collection or an iterator, such as the
//! records of a parser.

use super::draft::Draft;
use super::supply::add_producer;
use crate::java::{Generic, Method, Program};

pub const ITERABLE: &str = "java.lang.Iterable";
pub const ITERATOR: &str = "java.util.Iterator";

const MOST_GIVERS: usize = 6;

/// The binary name of the program's class of which a method returns several objects. An abstract
/// class does not count: the container may always be empty, and a stub is sure to give an object.
pub fn class_in_result<'p>(program: &Program, method: &'p Method) -> Option<&'p str> {
    let result = &method.result.generic;
    let [element] = result.arguments() else { return None };
    let class = element.class().filter(|it| it.constants.is_none() && !method.is_private())?;
    let is_concrete = !program.classes[program.class_of(element)?].modifiers.has("abstract");
    let is_container = result.is_named(ITERATOR) || program.view_as(result, ITERABLE).is_some();
    (is_concrete && is_container).then_some(&class.binary_name)
}

/// Makes `next` a producer of a pool, on the iterators that the program's methods lead to.
pub fn supply(draft: &mut Draft<'_>, pool: usize) {
    let (catalogue, wanted) = (draft.scope.catalogue, &draft.schemas.wanted[pool]);
    let (element, mut givers) = (wanted.ty.clone(), catalogue.returning_many(&wanted.ty).to_vec());
    givers.retain(|&id| !catalogue.is_excluded(id));
    if givers.is_empty() {
        return;
    }
    draft.schemas.level = wanted.level + 1;
    let Some((next, iterators)) = add_step(draft, ITERATOR, "next", &element) else { return };
    let Some((open, iterables)) = add_step(draft, ITERABLE, "iterator", &element) else { return };
    givers.sort_by_key(|&id| catalogue.awkwardness(id));
    for &id in givers.iter().take(MOST_GIVERS) {
        add_producer(draft, iterators, id);
        add_producer(draft, iterables, id);
    }
    for (entry, pool) in [(open, iterators), (next, pool)] {
        if draft.gives(entry, pool) && !draft.schemas.wanted[pool].producers.contains(&entry) {
            draft.schemas.wanted[pool].producers.push(entry);
        }
    }
}

/// Adds a method of a container. Gives its entry, and the pool of its receivers.
fn add_step(
    draft: &mut Draft<'_>,
    class: &str,
    method: &str,
    element: &Generic,
) -> Option<(usize, usize)> {
    let program = draft.scope.catalogue.program;
    let mut methods = program.methods_of(program.own_or_library_index(class)?);
    let id = methods.find(|&id| program.method(id).name == method)?;
    let container = Generic::named(class, std::slice::from_ref(element));
    let entry = draft.add_view(id, &container, false).ok()?;
    let callable = &mut draft.entries[entry].callable;
    // The container is mostly one of the JDK's, and reading it changes nothing of the program's.
    callable.needs_own_receiver = false;
    Some((entry, callable.operands[0].pool?))
}
