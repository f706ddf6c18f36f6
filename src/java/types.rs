//! Java's types, and the types of expressions.

use super::{FileId, Generic, Span};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    pub const ALL: [Self; 8] = [
        Self::Boolean,
        Self::Byte,
        Self::Short,
        Self::Char,
        Self::Int,
        Self::Long,
        Self::Float,
        Self::Double,
    ];

    pub fn descriptor(self) -> char {
        match self {
            Self::Boolean => 'Z',
            Self::Byte => 'B',
            Self::Short => 'S',
            Self::Char => 'C',
            Self::Int => 'I',
            Self::Long => 'J',
            Self::Float => 'F',
            Self::Double => 'D',
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Byte => "byte",
            Self::Short => "short",
            Self::Char => "char",
            Self::Int => "int",
            Self::Long => "long",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    pub fn box_name(self) -> &'static str {
        match self {
            Self::Boolean => "Boolean",
            Self::Byte => "Byte",
            Self::Short => "Short",
            Self::Char => "Character",
            Self::Int => "Integer",
            Self::Long => "Long",
            Self::Float => "Float",
            Self::Double => "Double",
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Boolean | Self::Byte => 1,
            Self::Short | Self::Char => 2,
            Self::Int | Self::Float => 4,
            Self::Long | Self::Double => 8,
        }
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> Option<(i64, i64)> {
        match self {
            Self::Byte => Some((i8::MIN.into(), i8::MAX.into())),
            Self::Short => Some((i16::MIN.into(), i16::MAX.into())),
            Self::Char => Some((0, u16::MAX.into())),
            Self::Int => Some((i32::MIN.into(), i32::MAX.into())),
            Self::Long => Some((i64::MIN, i64::MAX)),
            Self::Boolean | Self::Float | Self::Double => None,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Type {
    /// As it can be written in a declaration.
    pub text: String,
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(default)]
    pub generic: Generic,
    /// All that it extends, direct or not. This is only filled for [`Class::ty`](super::Class::ty).
    #[serde(default)]
    pub supertypes: Vec<Generic>,
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.shape == other.shape
    }
}

/// The kind of a type, as far as its values need different handling.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Shape {
    Void,
    Null,
    Primitive { primitive: Primitive },
    Boxed { primitive: Primitive },
    String,
    Enum { constants: Vec<String> },
    Array { element: Box<Type> },
    Object,
}

impl Type {
    /// A type that javac has not resolved, as far as its text tells: `int[]` and
    /// `java.lang.String` get their shapes, and an enum is taken for any other class.
    pub fn named(text: &str) -> Self {
        let find = |is_it: &dyn Fn(&Primitive) -> bool| Primitive::ALL.into_iter().find(is_it);
        let in_java_lang = text.strip_prefix("java.lang.");
        let shape = if let Some(element) = text.strip_suffix("[]") {
            Shape::Array { element: Self::named(element).into() }
        } else if let Some(primitive) = find(&|it| it.name() == text) {
            Shape::Primitive { primitive }
        } else if let Some(primitive) = find(&|it| Some(it.box_name()) == in_java_lang) {
            Shape::Boxed { primitive }
        } else if in_java_lang == Some("String") {
            Shape::String
        } else {
            Shape::Object
        };
        Self { text: text.to_owned(), shape, generic: Generic::Other, supertypes: Vec::new() }
    }

    pub fn primitive(&self) -> Option<Primitive> {
        match self.shape {
            Shape::Primitive { primitive } => Some(primitive),
            _ => None,
        }
    }

    /// The primitive type that this is, or unboxes to.
    pub fn unboxed(&self) -> Option<Primitive> {
        match self.shape {
            Shape::Primitive { primitive } | Shape::Boxed { primitive } => Some(primitive),
            _ => None,
        }
    }

    pub fn is_array(&self) -> bool {
        matches!(self.shape, Shape::Array { .. })
    }

    /// `int` for `int[][]`, and for `int` itself.
    pub fn innermost_element(&self) -> &Self {
        if let Shape::Array { element } = &self.shape { element.innermost_element() } else { self }
    }

    /// How many levels of a value may be null: 1 for `String` and `int[]`, 2 for `String[]`.
    pub fn reference_levels(&self) -> usize {
        match &self.shape {
            Shape::Array { element } => 1 + element.reference_levels(),
            _ => self.is_reference().into(),
        }
    }

    /// Whether a value may have state that changes, unlike a number, a string or an enum constant.
    pub fn may_be_mutable(&self) -> bool {
        matches!(self.shape, Shape::Object | Shape::Array { .. })
    }

    pub fn is_reference(&self) -> bool {
        !matches!(self.shape, Shape::Void | Shape::Primitive { .. })
    }
}

/// What javac knows about one expression.
#[derive(Clone, Debug, Deserialize)]
pub struct TypedExpression {
    pub file: FileId,
    pub span: Span,
    #[serde(rename = "type")]
    pub ty: Type,
    /// False for the name of a class or a package.
    pub is_value: bool,
    #[serde(default)]
    pub is_collection: bool,
    /// The value, if this names an integer constant.
    pub constant: Option<i64>,
    /// For a call: the parameter that each argument goes to.
    #[serde(default)]
    pub parameters: Vec<Type>,
    /// The field or method that is named.
    pub member: Option<MemberUse>,
    /// The variable that is named, if it is no field.
    pub variable: Option<VariableKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VariableKind {
    Parameter,
    Local,
}

#[derive(Clone, Debug, Deserialize)]
pub struct MemberUse {
    pub class: String,
    pub is_static: bool,
    /// The erased types of a method's parameters.
    pub parameters: Vec<String>,
}
