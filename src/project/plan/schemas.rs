//! From a type without variables to the values that it can take.

use super::draft::Draft;
use crate::input::{Constant, Kind, Recipe, Schema};
use crate::java::{ClassKind, Generic};
use std::collections::BTreeSet;

/// The encoding has one byte for the choice, and a few show as much as many would.
const MOST_ENUMS: usize = 16;

impl Draft<'_> {
    /// None if it is plain that there are no values. The flags tell whether it may be null, whether
    /// its elements may, and so on.
    pub fn schema(&mut self, ty: &Generic, nullable: &[bool]) -> Option<Schema> {
        if !self.can_name(ty) {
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
        let has_place = !matches!(kind, Kind::Boxed(_) | Kind::Enum(_));
        let mut schema = Schema::new(kind, &ty.text());
        schema.nullable = nullable.first() == Some(&true);
        schema.place = has_place.then(|| self.place(ty, BTreeSet::new()));
        Some(schema)
    }

    /// For a value whose type only the encoding tells.
    pub fn named_schema(&mut self, ty: &Generic) -> Option<Schema> {
        Some(self.schema(ty, &[])?.naming(&ty.runtime_name()))
    }

    pub fn receiver(&mut self, ty: &Generic, barred: BTreeSet<usize>) -> Result<Schema, String> {
        if ty.class().is_some_and(|class| class.constants.is_some()) {
            let schema = self.named_schema(ty);
            return schema.ok_or_else(|| "its enum has no constant".to_owned());
        }
        let mut schema = Schema::new(Kind::Object(self.constants(ty, &barred)), &ty.text());
        schema.place = Some(self.place(ty, barred));
        Ok(schema)
    }

    fn recipes(&mut self, ty: &Generic) -> Option<Vec<Recipe>> {
        match self.library_recipes(ty) {
            Some(recipes) => Some(recipes),
            None if self.catalogue.descendants(ty).is_empty() => None,
            None => Some(self.constants(ty, &BTreeSet::new())),
        }
    }

    /// The constants of the classes that fit a type.
    fn constants(&mut self, ty: &Generic, barred: &BTreeSet<usize>) -> Vec<Recipe> {
        let program = self.catalogue.program;
        let classes = self.catalogue.descendants(ty).iter().filter(|class| !barred.contains(class));
        let fitting =
            classes.filter(|&&class| program.is_subtype(&program.classes[class].ty.generic, ty));
        let schemas = fitting.filter_map(|&class| match program.classes[class].kind {
            ClassKind::Enum => self.named_schema(&program.classes[class].ty.generic),
            _ => self.instances(class),
        });
        schemas.map(|schema| Recipe { maker: None, parts: vec![schema] }).take(MOST_ENUMS).collect()
    }

    /// The objects that a class without a usable constructor offers in fields, as a singleton does.
    fn instances(&self, index: usize) -> Option<Schema> {
        let program = self.catalogue.program;
        let (class, ty) = (&program.classes[index], &program.classes[index].ty.generic);
        let mut methods = program.methods_of(index).map(|id| program.method(id));
        let can_be_built = !class.modifiers.has("abstract")
            && methods.any(|method| method.is_constructor() && !method.is_private());
        if can_be_built || !self.can_name(ty) {
            return None;
        }
        let is_near = program.package_of(index) == self.package;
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
