//! The values of a type that Java can simply name: enum constants, static final fields, and class
//! literals.

use super::scope::Scope;
use super::vetting;
use crate::input::{Constant, Kind, Recipe, Schema};
use crate::java::{ClassKind, Generic, Method, Primitive, Program};
use std::collections::BTreeSet;

/// The most classes whose constants one operand can take, and the most class literals of the
/// program's. The encoding has one byte for the choice, and a few show as much as many would.
const MOST_CLASSES: usize = 16;

/// For a `Class<?>`, beside the program's own: a class of each kind.
const CLASSES_OF_JDK: [&str; 10] = [
    "java.lang.Object",
    "java.lang.String",
    "java.lang.Integer",
    "java.lang.Number",
    "java.lang.Comparable",
    "java.lang.Deprecated",
    "java.util.List",
    "java.util.ArrayList",
    "java.util.HashMap",
    "java.util.Properties",
];

/// Recipes for the constants that fit a type, and are of none of the `barred` classes.
pub fn constants(scope: Scope<'_>, ty: &Generic, barred: &BTreeSet<usize>) -> Vec<Recipe> {
    let (catalogue, program) = (scope.catalogue, scope.catalogue.program);
    let enums = catalogue.descendants(ty).iter().filter_map(|&class| {
        let own = &program.classes[class].ty.generic;
        let names = own.class()?.constants.as_ref()?;
        let fits = !barred.contains(&class) && scope.can_name(own) && program.is_subtype(own, ty);
        fits.then(|| (class, names.iter().map(String::as_str).collect()))
    });
    let is_offered = |&&(class, index): &&(usize, usize)| {
        let field = &program.classes[class].fields[index];
        let own = &field.ty.generic;
        program.is_open_to(class, &field.modifiers, scope.package)
            && catalogue.is_visible(class, scope.package)
            && !field.modifiers.has("@Deprecated")
            && program.is_subtype(own, ty)
            && program
                .own_or_library_class(own)
                .is_some_and(|of| !barred.contains(&of) && may_share(program, of))
    };
    let fields: Vec<_> = catalogue.constants(ty).iter().filter(is_offered).collect();
    let of_holders = fields.chunk_by(|one, next| one.0 == next.0).map(|fields| {
        let names =
            fields.iter().map(|&&(class, index)| &*program.classes[class].fields[index].name);
        (fields[0].0, names.collect())
    });
    let mut all: Vec<(usize, Vec<&str>)> = enums.chain(of_holders).collect();
    all.retain(|(_, names)| !names.is_empty());
    // A type's own constants come before those that other classes hold.
    all.sort_by_key(|(class, _)| !catalogue.descendants(ty).contains(class));
    let schema = |(class, names): (usize, Vec<&str>)| {
        let class = &program.classes[class];
        let kind = Kind::Enum(names.into_iter().map(Constant::new).collect());
        Schema::new(kind, &class.name).naming(&class.binary_name)
    };
    all.into_iter().take(MOST_CLASSES).map(schema).map(as_recipe).collect()
}

/// Whether inputs may use the constants of a class. A test that changed a constant would change it
/// for all later tests, so that is only risked where there is no other object, as for a singleton.
fn may_share(program: &Program, index: usize) -> bool {
    let class = &program.classes[index];
    let open = || class.methods.iter().filter(|method| !method.is_private());
    let can_be_built = !class.modifiers.has("abstract") && open().any(Method::is_constructor);
    let has_setter = open()
        .any(|it| !it.is_static() && !it.is_constructor() && it.result.generic == Generic::Other);
    let has_open_field = class
        .fields
        .iter()
        .any(|field| !["static", "final", "private"].iter().any(|word| field.modifiers.has(word)));
    class.kind != ClassKind::Enum
        && (!program.is_library(index) || vetting::may_build(class))
        && !(can_be_built && (has_setter || has_open_field))
}

/// Recipes for the class literals that fit a `Class<argument>`. `near` is the class under test.
pub fn class_literals(scope: Scope<'_>, argument: &Generic, near: usize) -> Vec<Recipe> {
    let (catalogue, program) = (scope.catalogue, scope.catalogue.program);
    let declared = |&class: &usize| program.classes[class].ty.generic.raw();
    let is_raw = |ty: &Generic| *ty == ty.raw();
    let object = Generic::named("java.lang.Object", &[]);
    let mut types: Vec<_> = match argument {
        Generic::Super(bound) if is_raw(bound) => {
            program.ancestry(bound).iter().map(Generic::raw).chain([object]).collect()
        }
        Generic::Super(_) => vec![object],
        Generic::Extends(bound) if **bound != object => {
            let heirs =
                catalogue.descendants(bound).iter().map(|&it| &program.classes[it].ty.generic);
            let heirs = heirs.filter(|heir| is_raw(heir) && program.is_subtype(heir, bound));
            let known = any_classes().filter(|it| {
                it.unboxed().is_some() || it.class().is_some_and(|it| it.constants.is_some())
            });
            let known = known.filter(|it| program.is_subtype(it, bound));
            heirs.cloned().chain(known).chain(Some((**bound).clone()).filter(is_raw)).collect()
        }
        Generic::Any | Generic::Extends(_) => {
            let beside = (near..program.classes.len()).chain(0..near);
            let own = beside.filter(|&class| catalogue.is_visible(class, scope.package));
            any_classes().chain(own.take(MOST_CLASSES / 2).map(|class| declared(&class))).collect()
        }
        exact => Vec::from_iter(Some(exact.clone()).filter(is_raw)),
    };
    let mut seen = BTreeSet::new();
    types.retain(|ty| scope.can_name(ty) && !ty.has_variables() && seen.insert(ty.text()));
    types.iter().take(2 * MOST_CLASSES).map(Schema::class_literal).map(as_recipe).collect()
}

fn any_classes() -> impl Iterator<Item = Generic> {
    let int = Generic::Primitive(Primitive::Int);
    let strings = Generic::Array(Generic::named("java.lang.String", &[]).into());
    let others =
        [int.clone(), Generic::Array(int.into()), strings, Generic::day_of_week(), Generic::Other];
    CLASSES_OF_JDK.iter().map(|name| Generic::named(name, &[])).chain(others)
}

fn as_recipe(schema: Schema) -> Recipe {
    Recipe { maker: None, parts: vec![schema] }
}
