//! Finds the calls that make objects of a type, and those that bring them into a state.

use super::draft::Draft;
use crate::java::{Bindings, ClassKind, Generic, MethodId};

/// These keep a unit small in a large program, where every class leads to every other.
const MOST_IMPLEMENTATIONS: usize = 24;
const MOST_DISTANT_MAKERS: usize = 6;
const DEEPEST_HELPED_LEVEL: usize = 1;
const DEEPEST_LEVEL: usize = 8;
const MOST_ENTRIES_FOR_HELPERS: usize = 300;
const MOST_ENTRIES: usize = 1000;

impl Draft<'_> {
    /// Adds the constructors, factories and methods of the classes that fit a place.
    pub fn supply(&mut self, place: usize) {
        let (catalogue, program) = (self.catalogue, self.catalogue.program);
        let (wanted, level) = (self.wanted[place].ty.clone(), self.wanted[place].level);
        self.level = level + 1;
        let classes = match program.class_of(&wanted) {
            _ if level > DEEPEST_LEVEL || self.entries.len() > MOST_ENTRIES => &[][..],
            // Any class would do, and the unit's own is the one that `equals` wants.
            None if wanted.is_named("java.lang.Object") => {
                let is_used = self
                    .subjects
                    .iter()
                    .any(|&each| self.entries[each].callable.form.has_receiver());
                if is_used && self.is_for_class { &[self.class][..] } else { &[] }
            }
            // The program's implementations would drag a method of plain values into sequences.
            None if self.library_recipes(&wanted).is_some() => &[],
            _ => catalogue.descendants(&wanted),
        };
        let is_allowed = |class: &usize| {
            program.classes[*class].kind != ClassKind::Enum
                && catalogue.is_visible(*class, self.package)
                && !self.wanted[place].barred.contains(class)
        };
        let classes: Vec<_> = classes.iter().copied().filter(is_allowed).collect();
        for class in classes.into_iter().take(MOST_IMPLEMENTATIONS) {
            let Some(instance) = self.instance_for(class, &wanted) else { continue };
            let is_abstract = program.classes[class].modifiers.has("abstract");
            for id in program.methods_of(class) {
                let method = program.method(id);
                if method.is_constructor() && !is_abstract {
                    let entry = self.add(id, &instance, &Bindings::new());
                    self.wanted[place].makers.extend(entry);
                } else if method.is_static() && catalogue.returning(&wanted).contains(&id) {
                    self.add_maker(place, id);
                }
            }
            if level <= DEEPEST_HELPED_LEVEL && program.classes[class].kind != ClassKind::Record {
                self.add_helpers(place, class, &instance);
            }
        }
    }

    /// Adds methods of other classes, such as a builder's, for a place that has found no maker.
    pub fn supply_from_afar(&mut self, place: usize) {
        let catalogue = self.catalogue;
        let wanted = self.wanted[place].ty.clone();
        if self.wanted[place].level > DEEPEST_LEVEL || self.entries.len() > MOST_ENTRIES {
            return;
        }
        // A builder is of no use without its setters, however deep it lies.
        self.level = self.wanted[place].level.min(DEEPEST_HELPED_LEVEL);
        let enough = self.wanted[place].makers.len() + MOST_DISTANT_MAKERS;
        let own = catalogue.descendants(&wanted);
        for &id in catalogue.returning(&wanted) {
            let is_distant = !own.contains(&id.class) && !catalogue.is_excluded(id);
            if is_distant && self.wanted[place].makers.len() < enough {
                self.add_maker(place, id);
            }
        }
    }

    fn add_maker(&mut self, place: usize, id: MethodId) {
        let method = self.catalogue.program.method(id);
        let hints = self.hints(&method.result.generic, &self.wanted[place].ty);
        let owner = if method.is_static() {
            Ok(Generic::Other)
        } else {
            self.plain_instance(id.class, &hints)
        };
        if let Ok(entry) = owner.and_then(|owner| self.add(id, &owner, &hints))
            && self.gives(entry, place)
        {
            self.wanted[place].makers.push(entry);
        }
    }

    fn add_helpers(&mut self, place: usize, class: usize, instance: &Generic) {
        let (catalogue, program) = (self.catalogue, self.catalogue.program);
        for id in catalogue.instance_methods(class).filter(|&id| catalogue.may_help(id)) {
            let owner = program.view_as(instance, &program.classes[id.class].binary_name);
            if let Some(owner) = owner.filter(|_| self.entries.len() < MOST_ENTRIES_FOR_HELPERS) {
                let entry = self.add(id, &owner, &Bindings::new());
                self.wanted[place].helpers.extend(entry);
            }
        }
    }

    /// Whether the result of a callable can stand in a place.
    pub fn gives(&self, entry: usize, place: usize) -> bool {
        let (program, wanted) = (self.catalogue.program, &self.wanted[place]);
        self.entries[entry].result.as_ref().is_some_and(|result| match program.class_of(result) {
            Some(class) => {
                !wanted.barred.contains(&class) && program.is_subtype(result, &wanted.ty)
            }
            None => *result == wanted.ty,
        })
    }
}
