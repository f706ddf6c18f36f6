//! From a type without variables to the values that it can take.

use super::scope::Scope;
use crate::input::jdk::{self, Need, TypeArguments};
use crate::input::{Constant, Kind, Recipe, Schema};
use crate::java::{ClassKind, Generic, Primitive};
use crate::note::plan::Obstacle;
use std::collections::BTreeSet;

/// The most classes whose constants one operand can take. The encoding has one byte for the choice,
/// and a few show as much as many would.
const MOST_ENUMS: usize = 16;

/// Makes the schemas of one unit, and collects the types that they want objects of.
pub struct Schemas<'a> {
    scope: Scope<'a>,
    /// A schema's pool is an index into these.
    pub wanted: Vec<Wanted>,
    /// How many calls lie between a subject and the operands that are being planned.
    pub level: usize,
}

/// A type that operands want objects of. It becomes a pool of the call table.
pub struct Wanted {
    pub ty: Generic,
    /// For a receiver: the classes that override the method, and so would not run it.
    pub barred: BTreeSet<usize>,
    /// How many calls lie between a subject and the first operand that wanted the type.
    pub level: usize,
    /// The entries that make its objects.
    pub producers: Vec<usize>,
    /// The entries that bring its objects into a state.
    pub helpers: Vec<usize>,
}

impl<'a> Schemas<'a> {
    pub fn new(scope: Scope<'a>) -> Self {
        Self { scope, wanted: Vec::new(), level: 0 }
    }

    /// None if the type plainly has no values. `nullable` tells whether the value may be null,
    /// whether its elements may, and so on.
    pub fn schema(&mut self, ty: &Generic, nullable: &[bool]) -> Option<Schema> {
        if !self.scope.can_name(ty) {
            return None;
        }
        let kind = match ty {
            Generic::Primitive(primitive) => {
                return Some(Schema::new(Kind::Primitive(*primitive), primitive.name()));
            }
            Generic::Array(element) => match **element {
                Generic::Primitive(primitive) => Kind::Packed(primitive),
                _ => {
                    Kind::Array(self.schema(element, nullable.get(1..).unwrap_or_default())?.into())
                }
            },
            Generic::Class(class) => match (&class.constants, ty.unboxed()) {
                (Some(constants), _) if constants.is_empty() => return None,
                (Some(constants), _) => {
                    Kind::Enum(constants.iter().map(|name| Constant::new(name)).collect())
                }
                (_, Some(primitive)) => Kind::Boxed(primitive),
                _ if ty.is_named("java.lang.String") => Kind::String,
                _ => Kind::Object(self.recipes(ty)?),
            },
            _ => return None,
        };
        let has_pool = !matches!(kind, Kind::Boxed(_) | Kind::Enum(_));
        let mut schema = Schema::new(kind, &ty.text());
        schema.nullable = nullable.first() == Some(&true);
        schema.pool = has_pool.then(|| self.pool(ty, BTreeSet::new()));
        Some(schema)
    }

    /// The schema for a value whose type the agent only learns from the encoding.
    pub fn named_schema(&mut self, ty: &Generic) -> Option<Schema> {
        Some(self.schema(ty, &[])?.naming(&ty.runtime_name()))
    }

    /// The schema for a receiver, which is of none of the `barred` classes.
    pub fn receiver(&mut self, ty: &Generic, barred: BTreeSet<usize>) -> Result<Schema, Obstacle> {
        if ty.class().is_some_and(|class| class.constants.is_some()) {
            let schema = self.named_schema(ty);
            return schema.ok_or(Obstacle::EmptyEnum);
        }
        let mut schema = Schema::new(Kind::Object(self.constants(ty, &barred)), &ty.text());
        schema.pool = Some(self.pool(ty, barred));
        Ok(schema)
    }

    /// None if the type is not in the JDK's table, or its elements have no values.
    pub fn jdk_recipes(&mut self, ty: &Generic) -> Option<Vec<Recipe>> {
        jdk::recipes(&ty.class()?.binary_name, &mut ArgumentsOf { ty, schemas: self })
    }

    /// The index of the pool for a type, which is added if it is new.
    fn pool(&mut self, ty: &Generic, barred: BTreeSet<usize>) -> usize {
        let known =
            self.wanted.iter().position(|wanted| wanted.ty == *ty && wanted.barred == barred);
        known.unwrap_or_else(|| {
            let (producers, helpers) = (Vec::new(), Vec::new());
            self.wanted.push(Wanted {
                ty: ty.clone(),
                barred,
                level: self.level,
                producers,
                helpers,
            });
            self.wanted.len() - 1
        })
    }

    fn recipes(&mut self, ty: &Generic) -> Option<Vec<Recipe>> {
        match self.jdk_recipes(ty) {
            Some(recipes) => Some(recipes),
            None if self.scope.catalogue.descendants(ty).is_empty() => None,
            None => Some(self.constants(ty, &BTreeSet::new())),
        }
    }

    /// Recipes for the constants of the program's classes that fit a type.
    fn constants(&mut self, ty: &Generic, barred: &BTreeSet<usize>) -> Vec<Recipe> {
        let program = self.scope.catalogue.program;
        let classes =
            self.scope.catalogue.descendants(ty).iter().filter(|class| !barred.contains(class));
        let fitting =
            classes.filter(|&&class| program.is_subtype(&program.classes[class].ty.generic, ty));
        let schemas = fitting.filter_map(|&class| match program.classes[class].kind {
            ClassKind::Enum => self.named_schema(&program.classes[class].ty.generic),
            _ => self.instances(class),
        });
        schemas.map(|schema| Recipe { maker: None, parts: vec![schema] }).take(MOST_ENUMS).collect()
    }

    /// The objects that a class without a usable constructor offers in static fields, as a
    /// singleton does.
    fn instances(&self, index: usize) -> Option<Schema> {
        let program = self.scope.catalogue.program;
        let (class, ty) = (&program.classes[index], &program.classes[index].ty.generic);
        let mut methods = program.methods_of(index).map(|id| program.method(id));
        let can_be_built = !class.modifiers.has("abstract")
            && methods.any(|method| method.is_constructor() && !method.is_private());
        if can_be_built || !self.scope.can_name(ty) {
            return None;
        }
        let is_near = program.package_of(index) == self.scope.package;
        let offered = class.fields.iter().filter(|field| {
            let has = |word| field.modifiers.has(word);
            let is_visible = has("public") || (is_near && !has("private"));
            has("static") && has("final") && is_visible && field.ty.generic == *ty
        });
        let constants: Vec<_> = offered.map(|field| Constant::new(&field.name)).collect();
        (!constants.is_empty())
            .then(|| Schema::new(Kind::Enum(constants), &ty.text()).naming(&ty.runtime_name()))
    }
}

/// Tells the JDK's table about the type arguments of `ty`.
struct ArgumentsOf<'s, 'a> {
    ty: &'s Generic,
    schemas: &'s mut Schemas<'a>,
}

impl TypeArguments for ArgumentsOf<'_, '_> {
    fn schema(&mut self, index: usize) -> Option<Schema> {
        self.schemas.named_schema(&argument(self.ty, index))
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
            Need::Plain => is_plain(&first),
            Need::PlainSubtype => is_plain(&first) && program.is_subtype(&first, self.ty),
        }
    }
}

/// A type that fits one of a type's arguments. A raw type or a bare `?` gets `Integer`.
fn argument(ty: &Generic, index: usize) -> Generic {
    match ty.class().and_then(|class| class.arguments.get(index)) {
        Some(Generic::Extends(bound) | Generic::Super(bound)) => (**bound).clone(),
        None | Some(Generic::Any) => Generic::boxed(Primitive::Int),
        Some(exact) => exact.clone(),
    }
}

/// Whether a hash table with such keys has the same order in every JVM.
fn has_stable_hash(ty: &Generic) -> bool {
    ty.unboxed().is_some() || ty.is_named("java.lang.String")
}

/// Whether a type is a box, `String` or an enum.
fn is_plain(ty: &Generic) -> bool {
    has_stable_hash(ty) || ty.class().is_some_and(|class| class.constants.is_some())
}
