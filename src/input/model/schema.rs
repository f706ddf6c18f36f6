//! The values that an operand can take.

use super::Value;
use crate::grammar::Grammar;
use crate::input::codec::{self, Tag};
use crate::input::jdk::Maker;
use crate::java::{Generic, Primitive};
use std::mem::discriminant;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Schema {
    pub kind: Kind,
    pub nullable: bool,
    /// The Java type, with qualified names.
    pub java: String,
    /// The index of the call table's pool that says which earlier results fit here, if any do.
    pub pool: Option<usize>,
    /// For a part of a recipe or an argument of a library: the least and the greatest integer, such
    /// as 1 and 12 for a month. A value outside counts as the nearer end.
    pub range: Option<(i64, i64)>,
    /// Only a string or a `byte[]` that is a whole operand can have a grammar.
    pub grammar: Option<Arc<Grammar>>,
    /// The bytes that start the encoding of a value which is neither null nor a result.
    pub head: Vec<u8>,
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
    /// The result of an earlier call, or built by one of these recipes. The first is the simplest.
    Object(Vec<Recipe>),
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    /// `String.hashCode` of the name, which stands for the constant in the encoding.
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
            pool: None,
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

    /// The one value of a class literal, such as `int.class`.
    pub fn class_literal(ty: &Generic) -> Self {
        let is_reference = matches!(ty, Generic::Class(_) | Generic::Array(_));
        let name = if is_reference { ty.runtime_name() } else { ty.text() };
        let schema = Self::new(Kind::Enum(vec![Constant::new("class")]), &ty.raw_text());
        Self { head: codec::naming_head(Tag::Class, &name), ..schema }
    }

    pub fn string() -> Self {
        Self::new(Kind::String, "java.lang.String")
    }

    /// Makes the encoding name the class of an array or an enum. The agent needs that where the
    /// declared type does not tell it, as for an `int[]` that is passed as an `Object`.
    pub fn naming(mut self, runtime_name: &str) -> Self {
        if matches!(self.kind, Kind::Enum(_) | Kind::Packed(_) | Kind::Array(_)) {
            self.head = codec::naming_head(Tag::Named, runtime_name);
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

    pub fn clamp(&self, scalar: i64) -> i64 {
        self.range.map_or(scalar, |(least, most)| scalar.clamp(least, most))
    }

    /// Whether only a call can give a value that is not null.
    pub fn needs_call(&self) -> bool {
        matches!(&self.kind, Kind::Object(recipes) if recipes.is_empty())
    }

    /// Whether the counter of a loop can stand in this operand.
    pub fn can_count(&self) -> bool {
        matches!(self.kind, Kind::Primitive(Primitive::Int) | Kind::Boxed(Primitive::Int))
            && self.range.is_none()
    }

    /// Whether the program can tell one shared value from two equal ones, by changing it.
    pub fn is_mutable(&self) -> bool {
        match &self.kind {
            Kind::Packed(_) | Kind::Array(_) => true,
            Kind::Object(recipes) => recipes
                .first()
                .and_then(|first| first.maker)
                .is_some_and(|maker| maker.entry().is_mutable),
            _ => false,
        }
    }

    /// Whether the values name files, which a call may change.
    pub fn is_file(&self) -> bool {
        ["java.io.File", "java.nio.file.Path"].contains(&&*self.java)
    }

    /// Whether the operand is a `String` or a `byte[]`.
    pub fn can_have_grammar(&self) -> bool {
        matches!(self.kind, Kind::String | Kind::Packed(Primitive::Byte))
    }

    /// The characters or the bytes that the program gets for a sentence.
    pub fn spell(&self, text: &[u8]) -> Vec<i64> {
        match self.kind {
            Kind::String => units(&String::from_utf8_lossy(text)),
            _ => text.iter().map(|&byte| (byte as i8).into()).collect(),
        }
    }

    /// The value for decoded characters or bytes. With a grammar, a text outside it stands for the
    /// smallest sentence.
    pub fn value_of(&self, scalars: Vec<i64>) -> Value {
        let Some(grammar) = &self.grammar else { return Value::Scalars(scalars) };
        let text = match self.kind {
            Kind::String => utf8(&scalars),
            _ => scalars.iter().map(|&byte| byte as u8).collect(),
        };
        grammar.parse(&text).unwrap_or_else(|_| grammar.smallest()).into()
    }

    /// Whether a value of another schema means the same under this one. The name of the type does not
    /// tell: two operands of one type may have other recipes, constants or grammars.
    pub fn takes(&self, other: &Self, value: &Value) -> bool {
        let grammar = |schema: &Self| schema.grammar.as_ref().map(Arc::as_ptr);
        (&self.java, &self.head, self.nullable) == (&other.java, &other.head, other.nullable)
            && grammar(self) == grammar(other)
            && match (&self.kind, &other.kind, value) {
                (Kind::Object(own), Kind::Object(others), Value::Made(index, parts)) => {
                    let (own, other) = (own.get(usize::from(*index)), &others[usize::from(*index)]);
                    own.is_some_and(|own| own.maker == other.maker && own.takes(other, parts))
                }
                (Kind::Array(own), Kind::Array(other), Value::Items(items)) => {
                    items.iter().all(|item| own.takes(other, item))
                }
                (Kind::Enum(own), Kind::Enum(others), &Value::Scalar(index)) => {
                    own.get(index as usize).is_some_and(|it| it.hash == others[index as usize].hash)
                }
                (own, other, _) => discriminant(own) == discriminant(other),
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
    /// Whether the parts of `other` would do for this recipe, as for two kinds of list.
    pub fn takes(&self, other: &Self, parts: &[Value]) -> bool {
        let mut all = self.parts.iter().zip(&other.parts).zip(parts);
        self.parts.len() == parts.len()
            && all.all(|((own, other), part)| own.range == other.range && own.takes(other, part))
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

/// The UTF-16 code units of a text, as a string in an input holds them.
pub fn units(text: &str) -> Vec<i64> {
    text.encode_utf16().map(i64::from).collect()
}

/// The UTF-8 of a string's UTF-16 code units.
pub fn utf8(units: &[i64]) -> Vec<u8> {
    let units: Vec<_> = units.iter().map(|&unit| unit as u16).collect();
    String::from_utf16_lossy(&units).into_bytes()
}
