//! *Observers* are the getters and fields through which a test can see the state of an object, or
//! of a class, without changing it.

use crate::contract::field_access;
use crate::java::{ClassKind, MethodId, Modifiers, Type, Variable};
use crate::project::Project;
use std::collections::BTreeSet;

/// The most readings of one object. More assertions would hide the point of a test.
const MOST_READINGS: usize = 16;

const GETTER_PREFIXES: [&str; 3] = ["get", "is", "has"];
const MEASURES: [&str; 3] = ["size", "length", "count"];

/// Which methods count as observers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Pure methods, and those that are named like getters.
    Names,
    OnlyPure,
}

/// An expression that reads a piece of state, such as `ledger.getOwner().getName()`.
pub struct Reading<'a> {
    pub java: String,
    pub ty: &'a Type,
    /// What it reads, named as a field would be.
    pub label: String,
    /// The methods that it calls, starting with the one on the object itself.
    pub calls: Vec<MethodId>,
}

#[derive(Clone, Copy)]
pub struct Observers<'a> {
    pub project: &'a Project,
    /// The package of the test.
    pub package: &'a str,
    pub trust: Trust,
}

impl<'a> Observers<'a> {
    /// The readings of an object, two levels deep. Without an object, they read the class's static
    /// state.
    pub fn readings(self, class: usize, object: Option<&str>) -> Vec<Reading<'a>> {
        let program = &self.project.program;
        let (mut readings, mut deeper) = (self.direct(class, object), Vec::new());
        for outer in &readings {
            let part = program.class_of(&outer.ty.generic);
            let part = part.filter(|&part| part != class && !outer.java.starts_with('('));
            for inner in part.iter().flat_map(|&part| self.direct(part, Some(&outer.java))) {
                let label = format!("{} {}", outer.label, inner.label);
                deeper.push(Reading {
                    label,
                    calls: [&*outer.calls, &inner.calls].concat(),
                    ..inner
                });
            }
        }
        readings.append(&mut deeper);
        readings.truncate(MOST_READINGS);
        readings
    }

    /// Whether a method is taken to leave all state as it is.
    pub fn is_observer(self, id: MethodId) -> bool {
        let Project { program, contracts, .. } = self.project;
        let method = program.method(id);
        let is_named_so = || {
            let mut fields = program.classes[id.class].fields.iter();
            property(&method.name) != method.name
                || MEASURES.contains(&&*method.name)
                || method.name == "toString"
                || fields.any(|field| field.name == method.name)
        };
        !method.is_constructor()
            && method.result.text != "void"
            && (contracts.is_pure(program, id) || (self.trust == Trust::Names && is_named_so()))
    }

    fn direct(self, class: usize, object: Option<&str>) -> Vec<Reading<'a>> {
        let (program, contracts) = (&self.project.program, &self.project.contracts);
        if object.is_some() && program.classes[class].kind == ClassKind::Enum {
            return Vec::new();
        }
        let (mut readings, mut labels, mut printed) = (Vec::new(), BTreeSet::new(), None);
        let fits = |modifiers: &Modifiers| modifiers.has("static") == object.is_none();
        for id in program.with_supertypes(class).flat_map(|owner| program.methods_of(owner)) {
            let method = program.method(id);
            if fits(&method.modifiers)
                && method.parameters.is_empty()
                && program.is_open_to(id.class, &method.modifiers, self.package)
                && self.is_observer(id)
                && method.name != "hashCode"
                && labels.insert(property(&method.name).to_lowercase())
            {
                let holder = object.unwrap_or(&program.classes[class].name);
                let (java, label) = (format!("{holder}.{}()", method.name), property(&method.name));
                let reading =
                    Reading { java, ty: &method.result, label: label.into(), calls: vec![id] };
                if method.name == "toString" {
                    printed = Some(Reading { label: "text".to_owned(), ..reading });
                } else {
                    readings.push(reading);
                }
            }
        }
        let mut hidden = Vec::new();
        for owner in program.with_supertypes(class) {
            for (index, field) in program.classes[owner].fields.iter().enumerate() {
                if !fits(&field.modifiers)
                    || is_constant(field)
                    || !labels.insert(field.name.to_lowercase())
                {
                    continue;
                }
                let java = field_access(program, self.package, (owner, index), object);
                let label = field.name.clone();
                let reading =
                    java.map(|java| Reading { java, ty: &field.ty, label, calls: Vec::new() });
                if program.is_open_to(owner, &field.modifiers, self.package) {
                    readings.extend(reading);
                } else if contracts.exposes_field(owner, index) {
                    hidden.extend(reading);
                }
            }
        }
        // Reflection and formatting tie a test to the implementation, so they are a last resort.
        let choices = [readings, hidden, Vec::from_iter(printed)];
        choices.into_iter().find(|choice| !choice.is_empty()).unwrap_or_default()
    }
}

fn is_constant(field: &Variable) -> bool {
    field.modifiers.has("static") && field.modifiers.has("final")
}

/// `Balance` for `getBalance`.
fn property(name: &str) -> &str {
    let rests = GETTER_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
    rests.into_iter().find(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name)
}
