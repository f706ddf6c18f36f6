//! The values that an operand can take.

use super::codec;
use super::maker::Maker;
use crate::grammar::Grammar;
use crate::java::Primitive;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Schema {
    pub kind: Kind,
    pub nullable: bool,
    /// Its type in Java, with qualified names.
    pub java: String,
    /// The entry of its table that tells which earlier results can stand here, if any can.
    pub place: Option<usize>,
    /// For a part of a recipe: the least and the greatest integer. Others count as the nearest.
    pub range: Option<(i64, i64)>,
    /// For a string or an array of bytes that is a whole operand.
    pub(super) grammar: Option<Arc<Grammar>>,
    /// The bytes that start the encoding of a value written out in this place.
    pub(super) head: Vec<u8>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Primitive(Primitive),
    Boxed(Primitive),
    /// The constants of an enum, or static final fields that serve as such.
    Enum(Vec<Constant>),
    String,
    /// An array of a primitive type.
    Packed(Primitive),
    Array(Box<Schema>),
    /// Made by an earlier call, or by one of these. The first is the simplest.
    Object(Vec<Recipe>),
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    /// `String.hashCode` of its name, which stands for it in the encoding.
    pub hash: u32,
}

/// One way to get a value without calling the program.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// None if the only part is the value itself, as an `Integer` is for a `Number`.
    pub maker: Option<Maker>,
    pub parts: Vec<Schema>,
}

impl Schema {
    pub fn new(kind: Kind, java: &str) -> Self {
        let head = codec::head(&kind);
        Self {
            kind,
            nullable: false,
            java: java.to_owned(),
            place: None,
            range: None,
            grammar: None,
            head,
        }
    }

    pub fn bytes() -> Self {
        Self::new(Kind::Packed(Primitive::Byte), "byte[]")
    }

    pub fn boxed(primitive: Primitive) -> Self {
        Self::new(Kind::Boxed(primitive), &format!("java.lang.{}", primitive.box_name()))
    }

    pub fn string() -> Self {
        Self::new(Kind::String, "java.lang.String")
    }

    /// For a place whose declared type does not tell the agent which array or enum to make.
    pub fn naming(mut self, runtime_name: &str) -> Self {
        if matches!(self.kind, Kind::Enum(_) | Kind::Packed(_) | Kind::Array(_)) {
            self.head = codec::naming_head(runtime_name);
        }
        self
    }

    /// The primitive type of a scalar, or of the elements of a string or a packed array.
    pub fn primitive(&self) -> Option<Primitive> {
        match self.kind {
            Kind::Primitive(primitive) | Kind::Boxed(primitive) | Kind::Packed(primitive) => {
                Some(primitive)
            }
            Kind::String => Some(Primitive::Char),
            Kind::Enum(_) | Kind::Array(_) | Kind::Object(_) => None,
        }
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self.kind, Kind::Primitive(_))
    }

    pub(super) fn clamp(&self, scalar: i64) -> i64 {
        self.range.map_or(scalar, |(least, most)| scalar.clamp(least, most))
    }

    /// Whether only a call can give a value that is not null.
    pub fn needs_call(&self) -> bool {
        matches!(&self.kind, Kind::Object(recipes) if recipes.is_empty())
    }

    /// Whether the counter of a loop can stand here.
    pub(super) fn can_count(&self) -> bool {
        matches!(self.kind, Kind::Primitive(Primitive::Int) | Kind::Boxed(Primitive::Int))
    }

    /// Whether it matters if two places have one value or equal ones.
    pub fn is_mutable(&self) -> bool {
        match &self.kind {
            Kind::Packed(_) | Kind::Array(_) => true,
            Kind::Object(recipes) => {
                recipes.first().and_then(|first| first.maker).is_some_and(Maker::is_mutable)
            }
            _ => false,
        }
    }

    /// Visits this schema and those inside it.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        match &self.kind {
            Kind::Array(element) => element.visit(visitor),
            Kind::Object(recipes) => {
                for part in recipes.iter().flat_map(|recipe| &recipe.parts) {
                    part.visit(visitor);
                }
            }
            _ => {}
        }
    }
}

impl Recipe {
    /// Whether the parts of the other would do for this one, as for two kinds of list.
    pub(super) fn has_parts_of(&self, other: &Self) -> bool {
        let key = |part: &'_ Schema| (part.java.clone(), part.range);
        self.parts.iter().map(key).eq(other.parts.iter().map(key))
    }
}

impl Constant {
    pub fn new(name: &str) -> Self {
        let hash = name
            .encode_utf16()
            .fold(0_u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        Self { name: name.to_owned(), hash }
    }
}
