//! *Observers* are the getters and fields through which a test can see the state of an object, or
//! of a class, without changing it.

use crate::contract::field_access;
use crate::java::{ClassKind, Method, MethodId, Modifiers, Type, Variable, is_primitive_type};
use crate::project::Project;
use std::collections::BTreeSet;

/// The most readings of one object. More assertions would hide the point of a test.
const MOST_READINGS: usize = 16;

const GETTER_PREFIXES: [&str; 3] = ["get", "is", "has"];
const MEASURES: [&str; 3] = ["size", "length", "count"];

/// A method whose name starts with one of these words is no query, whatever it returns.
const ACTIONS: &str = "acquire add advance await cancel clear close commit consume create \
    decrement delete dequeue drain draw execute flush generate increment load move new next open \
    poll pop previous pull read release remove reset roll run send skip start step stop take tick \
    toggle try update write";

/// Which methods count as observers. Each includes those after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Also *queries*: the methods without parameters that give a plain value, such as `mean()`.
    Queries,
    /// Also the methods that are named like getters, and an object's `iterator` and `toString`.
    Names,
    OnlyPure,
}

/// How gladly a test uses a reading, the most gladly first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// A field, or its getter.
    Field,
    Getter,
    Query,
    /// It is deprecated or no part of the public API, and so is used only if no other will do.
    LastResort,
}

/// An expression that reads a piece of state, such as `ledger.getOwner().getName()`.
pub struct Reading<'a> {
    pub java: String,
    pub ty: &'a Type,
    /// What it reads, named as a field would be.
    pub label: String,
    /// The methods that it calls, starting with the one on the object itself.
    pub calls: Vec<MethodId>,
    pub standing: Standing,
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
            let inners = part.into_iter().flat_map(|part| self.direct(part, Some(&outer.java)));
            for inner in inners.filter(|inner| inner.standing != Standing::Query) {
                deeper.push(Reading {
                    label: format!("{} {}", outer.label, inner.label),
                    calls: [&*outer.calls, &inner.calls].concat(),
                    standing: outer.standing.max(inner.standing),
                    ..inner
                });
            }
        }
        readings.append(&mut deeper);
        readings.sort_by_key(|reading| reading.standing == Standing::LastResort);
        readings.truncate(MOST_READINGS);
        readings
    }

    /// Whether some readings show each field of an object, so that its text would add nothing.
    pub fn show_all_of(self, class: usize, readings: &[Reading<'_>]) -> bool {
        let program = &self.project.program;
        let is_shown = |field: &Variable| {
            let mut shown = readings.iter().filter(|it| it.standing != Standing::LastResort);
            shown.any(|reading| shows(&reading.label, reading.ty, field))
        };
        let fields = program.with_supertypes(class).flat_map(|it| &program.classes[it].fields);
        !program.classes[class].modifiers.has("abstract")
            && fields.filter(|field| !field.modifiers.has("static")).all(is_shown)
    }

    /// Whether a method is taken to leave all state as it is.
    pub fn is_observer(self, id: MethodId) -> bool {
        let Project { program, contracts, .. } = self.project;
        let method = program.method(id);
        let is_named_so = || {
            property(&method.name) != method.name
                || MEASURES.contains(&&*method.name)
                || method.name == "toString"
                || self.is_of_field(id)
        };
        !method.is_constructor()
            && method.result.text != "void"
            && (contracts.is_pure(program, id) || (self.trust != Trust::OnlyPure && is_named_so()))
    }

    fn is_of_field(self, id: MethodId) -> bool {
        let program = &self.project.program;
        let Method { name, result, .. } = program.method(id);
        let mut fields = program.classes[id.class].fields.iter();
        fields.any(|field| field.name == *name || shows(property(name), result, field))
    }

    /// Where the author has marked the pure methods of a class, the others are no queries.
    fn is_query(self, id: MethodId) -> bool {
        let Project { program, contracts, .. } = self.project;
        let method = program.method(id);
        let verb = method.name.split(char::is_uppercase).next().unwrap_or_default();
        self.trust == Trust::Queries
            && !method.is_static()
            && is_plain(&method.result)
            && !ACTIONS.split(' ').any(|action| action == verb)
            && !program.methods_of(id.class).any(|other| contracts.is_pure(program, other))
    }

    /// Whether a member is no part of its class's API. In a class that is not public, all are.
    fn is_inner(self, class: usize, member: &Modifiers) -> bool {
        !member.has("public") && self.project.program.is_public(class)
    }

    /// A library's inner members are never read, since its next version may lack them.
    fn may_read(self, class: usize, owner: usize, member: &Modifiers) -> bool {
        let program = &self.project.program;
        program.is_open_to(owner, member, self.package)
            && !(program.classes[owner].is_class_file() && self.is_inner(class, member))
    }

    fn direct(self, class: usize, object: Option<&str>) -> Vec<Reading<'a>> {
        let (program, contracts) = (&self.project.program, &self.project.contracts);
        if object.is_some() && program.classes[class].kind == ClassKind::Enum {
            return Vec::new();
        }
        let (mut readings, mut hidden) = (self.getters(class, object), Vec::new());
        for owner in program.with_supertypes(class) {
            for (index, field) in program.classes[owner].fields.iter().enumerate() {
                let modifiers = &field.modifiers;
                if modifiers.has("static") != object.is_none() || is_constant(field) {
                    continue;
                }
                let is_shunned = self.is_inner(class, modifiers) || modifiers.has("@Deprecated");
                let standing = if is_shunned { Standing::LastResort } else { Standing::Field };
                let (label, calls) = (field.name.clone(), Vec::new());
                let reading = field_access(program, self.package, (owner, index), object)
                    .map(|java| Reading { java, ty: &field.ty, label, calls, standing });
                if self.may_read(class, owner, modifiers) {
                    readings.extend(reading);
                } else if contracts.exposes_field(owner, index) {
                    hidden.extend(reading.map(|it| Reading { standing: Standing::Field, ..it }));
                }
            }
        }
        // Reflection ties a test to the implementation, so it is a last resort.
        if readings.iter().all(|reading| reading.standing == Standing::Query) {
            readings.append(&mut hidden);
        }
        readings.sort_by_key(|reading| reading.standing);
        let mut labels = BTreeSet::new();
        readings.retain(|reading| labels.insert(reading.label.to_lowercase()));
        readings
    }

    fn getters(self, class: usize, object: Option<&str>) -> Vec<Reading<'a>> {
        let program = &self.project.program;
        let (mut readings, mut names) = (Vec::new(), BTreeSet::from(["hashCode", "toString"]));
        for id in program.with_supertypes(class).flat_map(|owner| program.methods_of(owner)) {
            let method = program.method(id);
            if method.is_static() != object.is_none()
                || !method.parameters.is_empty()
                || !self.may_read(class, id.class, &method.modifiers)
                || !names.insert(&method.name)
            {
                continue;
            }
            let is_shunned = self.is_inner(class, &method.modifiers) || program.is_deprecated(id);
            let standing = match (self.is_observer(id), is_shunned) {
                (true, true) => Standing::LastResort,
                (true, false) if self.is_of_field(id) => Standing::Field,
                (true, false) => Standing::Getter,
                (false, false) if self.is_query(id) => Standing::Query,
                (false, _) => continue,
            };
            let holder = object.unwrap_or(&program.classes[class].name);
            let (java, label) = (format!("{holder}.{}()", method.name), property(&method.name));
            let (ty, calls) = (&method.result, vec![id]);
            readings.push(Reading { java, ty, label: label.into(), calls, standing });
        }
        readings
    }
}

/// Whether a type is a primitive, an array of those, a string or an enum. A method that takes an
/// element out of its object mostly gives another type.
fn is_plain(ty: &Type) -> bool {
    is_primitive_type(ty.text.trim_end_matches("[]"))
        || ty.generic.is_named("java.lang.String")
        || ty.generic.class().is_some_and(|class| class.constants.is_some())
}

/// Whether a getter gives a field. `hasOwner()` does not give `owner`.
fn shows(label: &str, ty: &Type, field: &Variable) -> bool {
    label.eq_ignore_ascii_case(&field.name)
        && (ty.text == "boolean") == (field.ty.text == "boolean")
        && !is_constant(field)
}

fn is_constant(field: &Variable) -> bool {
    field.modifiers.has("static") && field.modifiers.has("final")
}

/// `Balance` for `getBalance`.
fn property(name: &str) -> &str {
    let rests = GETTER_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
    rests.into_iter().find(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name)
}
