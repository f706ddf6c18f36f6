//! Says why a subject cannot be called.

use super::depths::{Depths, complete, pools_of_calls};
use super::draft::{Draft, no_value_for};
use super::schemas::Role;
use crate::input::Schema;
use crate::java::MethodId;
use crate::note::plan::{Obstacle, Unbuildable};

/// Why an entry cannot be called.
pub fn obstacle(draft: &Draft<'_>, entry: usize, depths: &Depths) -> Obstacle {
    let callable = &draft.entries[entry].callable;
    let starved =
        |operand: &Schema| pools_of_calls(operand).find(|&pool| depths.pools[pool].is_none());
    let found = callable
        .operands
        .iter()
        .enumerate()
        .find_map(|(index, operand)| Some((index, starved(operand)?)));
    let Some((index, pool)) = found else { return Obstacle::NoObject };
    let method = draft.scope.catalogue.program.method(callable.method);
    match (index + method.parameters.len()).checked_sub(callable.operands.len()) {
        Some(parameter) => {
            no_value_for(&method.parameters[parameter], Some(&draft.schemas.wanted[pool].ty))
        }
        None => why_unbuilt(draft, pool),
    }
}

/// Why no receiver can be built.
fn why_unbuilt(draft: &Draft<'_>, pool: usize) -> Obstacle {
    let (program, wanted) = (draft.scope.catalogue.program, &draft.schemas.wanted[pool]);
    if let Role::Hidden(_) = wanted.role {
        return Obstacle::HiddenClass;
    }
    let Some(index) = program.class_of(&wanted.ty) else { return Obstacle::Unknown };
    let class = &program.classes[index];
    let mut producers = program.methods_of(index).filter(|&id| {
        let method = program.method(id);
        let is_factory =
            method.is_static() && program.class_of(&method.result.generic) == Some(index);
        !method.is_private()
            && (is_factory || method.is_constructor() && !class.modifiers.has("abstract"))
    });
    let reason = match producers.next() {
        Some(producer) => Unbuildable::Producer(why_uncalled(draft, producer).into()),
        None if matches!(&wanted.role, Role::Receiver(barred) if !barred.is_empty()) => {
            Unbuildable::Overridden
        }
        None if class.modifiers.has("abstract") => Unbuildable::Abstract,
        None => Unbuildable::PrivateConstructors,
    };
    Obstacle::NoReceiver { class: class.simple_name().to_owned(), reason }
}

/// Why a constructor or a factory cannot be called. Its only receiver is an outer object.
fn why_uncalled(draft: &Draft<'_>, producer: MethodId) -> Obstacle {
    let mut own = Draft::new(draft.scope.catalogue, producer.class, true);
    own.add_subject(producer).err().unwrap_or_else(|| {
        let depths = complete(&mut own);
        obstacle(&own, own.subjects[0], &depths)
    })
}
