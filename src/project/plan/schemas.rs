//! From a type without variables to the values that it can take.

use super::constants::{class_literals, constants};
use super::scope::Scope;
use crate::contract::Nullable;
use crate::input::jdk::{self, Need, TypeArguments};
use crate::input::{Constant, Kind, Recipe, Schema};
use crate::java::{Generic, Primitive};
use crate::note::plan::Obstacle;
use std::collections::BTreeSet;

/// Makes the schemas of one unit, and collects the types that they want objects of.
pub struct Schemas<'a> {
    scope: Scope<'a>,
    /// The class that the unit is for.
    class: usize,
    /// A schema's pool is an index into these.
    pub wanted: Vec<Wanted>,
    /// How many calls lie between a subject and the operands that are being planned.
    pub level: usize,
}

/// A type that operands want objects of. It becomes a pool of the call table.
pub struct Wanted {
    pub ty: Generic,
    pub role: Role,
    /// How many calls lie between a subject and the first operand that wanted the type.
    pub level: usize,
    /// The entries that make its objects.
    pub producers: Vec<usize>,
    /// The entries that bring its objects into a state.
    pub helpers: Vec<usize>,
}

/// What the objects of a pool are for, which decides where they may come from.
#[derive(Clone, PartialEq, Eq)]
pub enum Role {
    /// An argument, or a receiver about which nothing more is known.
    Any,
    /// The receiver of a method that these classes override, and so would not run.
    Receiver(BTreeSet<usize>),
    /// The receiver of a method of this hidden class.
    Hidden(usize),
    /// The receiver of a library's method. It must come from the library: an object that the program
    /// has returned may be a part of its state.
    OfLibrary,
    /// Whatever the other calls of the unit return.
    View,
}

impl Role {
    pub fn bars(&self, class: usize) -> bool {
        matches!(self, Self::Receiver(barred) if barred.contains(&class))
    }
}

impl<'a> Schemas<'a> {
    pub fn new(scope: Scope<'a>, class: usize) -> Self {
        Self { scope, class, wanted: Vec::new(), level: 0 }
    }

    /// None if the type plainly has no values.
    pub fn schema(&mut self, ty: &Generic, nullable: &Nullable) -> Option<Schema> {
        if !self.scope.can_name(ty) {
            return None;
        }
        let kind = match ty {
            Generic::Primitive(primitive) => {
                return Some(Schema::new(Kind::Primitive(*primitive), primitive.name()));
            }
            Generic::Array(element) => match **element {
                Generic::Primitive(primitive) => Kind::Packed(primitive),
                _ => Kind::Array(self.schema(element, nullable.part(0))?.into()),
            },
            Generic::Class(class) => match (&class.constants, ty.unboxed()) {
                (Some(constants), _) if constants.is_empty() => return None,
                (Some(constants), _) => {
                    Kind::Enum(constants.iter().map(|name| Constant::new(name)).collect())
                }
                (_, Some(primitive)) => Kind::Boxed(primitive),
                _ if ty.is_named("java.lang.String") => Kind::String,
                _ => Kind::Object(self.recipes(ty, nullable)?),
            },
            _ => return None,
        };
        let has_pool = !matches!(kind, Kind::Boxed(_) | Kind::Enum(_));
        let mut schema = Schema::new(kind, &ty.text());
        schema.nullable = nullable.is_allowed;
        schema.pool = has_pool.then(|| self.pool(ty, Role::Any));
        Some(schema)
    }

    /// The schema for a value whose type the agent only learns from the encoding.
    pub fn named_schema(&mut self, ty: &Generic) -> Option<Schema> {
        Some(self.schema(ty, Nullable::nowhere())?.naming(&ty.runtime_name()))
    }

    /// The same, with a box for a primitive value.
    pub fn boxed_schema(&mut self, ty: &Generic, nullable: &Nullable) -> Option<Schema> {
        match ty {
            Generic::Primitive(primitive) => Some(Schema::boxed(*primitive)),
            _ => Some(self.schema(ty, nullable)?.naming(&ty.runtime_name())),
        }
    }

    pub fn receiver(&mut self, ty: &Generic, role: Role) -> Result<Schema, Obstacle> {
        if ty.class().is_some_and(|class| class.constants.is_some()) {
            let schema = self.named_schema(ty);
            return schema.ok_or(Obstacle::EmptyEnum);
        }
        let recipes = match &role {
            Role::Any => constants(self.scope, ty, &BTreeSet::new()),
            Role::Receiver(barred) => constants(self.scope, ty, barred),
            Role::Hidden(_) | Role::OfLibrary | Role::View => Vec::new(),
        };
        let mut schema = Schema::new(Kind::Object(recipes), &ty.text());
        schema.pool = Some(self.pool(ty, role));
        Ok(schema)
    }

    /// The index of the pool for a type, which is added if it is new.
    fn pool(&mut self, ty: &Generic, role: Role) -> usize {
        let known = self.wanted.iter().position(|wanted| wanted.ty == *ty && wanted.role == role);
        known.unwrap_or_else(|| {
            let (producers, helpers) = (Vec::new(), Vec::new());
            self.wanted.push(Wanted {
                ty: ty.clone(),
                role,
                level: self.level,
                producers,
                helpers,
            });
            self.wanted.len() - 1
        })
    }

    /// None if the type plainly has no values. Without recipes, it may still get some from calls.
    fn recipes(&mut self, ty: &Generic, nullable: &Nullable) -> Option<Vec<Recipe>> {
        let name = &*ty.class()?.binary_name;
        let literals_of = |argument| class_literals(self.scope, argument, self.class);
        let mut recipes = match name {
            "java.lang.Class" => {
                return Some(literals_of(ty.arguments().first().unwrap_or(&Generic::Any)))
                    .filter(|it| !it.is_empty());
            }
            "java.lang.reflect.Type" => literals_of(&Generic::Any),
            _ => Vec::new(),
        };
        if !jdk::needs_wildcards(name) || ty.arguments().iter().all(|it| *it == Generic::Any) {
            recipes.extend(
                jdk::recipes(name, &mut ArgumentsOf { ty, nullable, schemas: self })
                    .into_iter()
                    .flatten(),
            );
        }
        if name == "java.lang.Object" && self.scope.catalogue.mixes_types {
            recipes.push(Recipe { maker: None, parts: vec![Schema::boxed(Primitive::Double)] });
        }
        if takes_subclasses(ty) {
            recipes.extend(constants(self.scope, ty, &BTreeSet::new()));
        } else if recipes.is_empty() {
            return None;
        }
        Some(recipes)
    }
}

/// Whether the program's own subclasses of a type are used for it. They are not for the JDK's
/// collections and values: those are enough, and the program's would turn a method of plain
/// values into a unit of call sequences.
pub fn takes_subclasses(ty: &Generic) -> bool {
    let Some(class) = ty.class() else { return false };
    let is_ordered = ["java.util.Comparator", "java.lang.Comparable", "java.io.Serializable"];
    !jdk::excludes_subclasses(&class.binary_name)
        || (is_ordered.contains(&&*class.binary_name) && !is_plain(&argument(ty, 0)))
}

/// Whether the constructors, factories and constants of libraries are used for a type.
pub fn takes_libraries(ty: &Generic) -> bool {
    ty.class().is_some_and(|class| !jdk::is_complete(&class.binary_name))
}

/// Whether no call is ever made just to get a value of a type.
pub fn has_only_plain_values(ty: &Generic) -> bool {
    !takes_subclasses(ty) || !takes_libraries(ty) || is_plain(ty) || ty.is_named("java.lang.Class")
}

/// Tells the JDK's table about the type arguments of `ty`.
struct ArgumentsOf<'s, 'a> {
    ty: &'s Generic,
    nullable: &'s Nullable,
    schemas: &'s mut Schemas<'a>,
}

impl TypeArguments for ArgumentsOf<'_, '_> {
    fn schema(&mut self, index: usize) -> Option<Schema> {
        let catalogue = self.schemas.scope.catalogue;
        let is_mixed = catalogue.mixes_types
            && self.ty.arguments().is_empty()
            && self.ty.raw_text().ends_with("List");
        let ty = if is_mixed {
            Generic::named("java.lang.Object", &[])
        } else {
            argument(self.ty, index)
        };
        self.schemas.boxed_schema(&ty, self.nullable.part(index))
    }

    fn class_literal(&self) -> Option<Schema> {
        let first = argument(self.ty, 0);
        (first == first.raw()).then(|| Schema::class_literal(&first))
    }

    fn meet(&self, need: Need) -> bool {
        let (program, first) = (self.schemas.scope.catalogue.program, argument(self.ty, 0));
        match need {
            Need::Nothing => true,
            Need::StableHash => has_stable_hash(&first),
            Need::Order => {
                let supertype = Generic::Super(first.clone().into());
                program.is_subtype(&first, &Generic::named("java.lang.Comparable", &[supertype]))
            }
            Need::NoOrder => !self.meet(Need::Order),
            Need::Enum => first.class().is_some_and(|class| class.constants.is_some()),
            Need::PlainSubtype => is_plain(&first) && program.is_subtype(&first, self.ty),
        }
    }
}

/// A type that fits one of a type's arguments. A raw type or a bare `?` gets `Integer`.
pub fn argument(ty: &Generic, index: usize) -> Generic {
    match ty.class().and_then(|class| class.arguments.get(index)) {
        Some(Generic::Extends(bound) | Generic::Super(bound)) => (**bound).clone(),
        None | Some(Generic::Any)
            if index == 0
                && ty.raw_text().starts_with("java.util.Enum")
                && !ty.is_named("java.util.Enumeration") =>
        {
            Generic::day_of_week()
        }
        None | Some(Generic::Any) => Generic::boxed(Primitive::Int),
        Some(exact) => exact.clone(),
    }
}

/// Whether a hash table with such keys has the same order in every JVM.
fn has_stable_hash(ty: &Generic) -> bool {
    ty.unboxed().is_some() || ty.is_named("java.lang.String")
}

/// Whether a type is a box, `String` or an enum.
pub fn is_plain(ty: &Generic) -> bool {
    has_stable_hash(ty) || ty.class().is_some_and(|class| class.constants.is_some())
}
