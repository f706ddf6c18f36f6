//! A value in generated code: the Java that names it, and how that Java holds it.

use crate::contract::model::{Range, SpecType};
use crate::contract::runtime::{RATIONAL, WIDE};
use crate::java::{Primitive, Type, integer_literal};
use std::fmt;

/// Its `Display` is a Java expression without effects, mostly the name of a temporary.
#[derive(Clone)]
pub struct Value {
    java: String,
    pub repr: Repr,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repr {
    Boolean,
    /// Some Java integer type, with a value that is known to lie in a range.
    Integer(Range),
    /// The agent's `Wide`, for an integer that may not fit a long.
    Wide,
    /// The agent's `Rational`, for a `\real`.
    Real,
    Floating(Primitive),
    Reference,
}

impl Repr {
    pub fn of(ty: &Type) -> Self {
        ty.primitive().map_or(Self::Reference, Self::of_primitive)
    }

    /// How a variable, a member or a parameter of a type is held.
    pub fn held(ty: &SpecType) -> Self {
        match ty {
            _ if ty.is_real() => Self::Real,
            SpecType::Unbounded(_) => Self::Wide,
            SpecType::Java(ty) => Self::of(ty),
        }
    }

    pub fn of_primitive(primitive: Primitive) -> Self {
        match Range::of(primitive) {
            Some(range) => Self::Integer(range),
            None if primitive.is_floating() => Self::Floating(primitive),
            None => Self::Boolean,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Integer(_))
    }

    /// The type of a variable that can hold such a value of a type, and a value to start it with.
    pub fn declaration(self, ty: &Type) -> (&str, &'static str) {
        match self {
            Self::Boolean => ("boolean", "false"),
            Self::Integer(_) => ("long", "0"),
            Self::Wide => (WIDE, "null"),
            Self::Real => (RATIONAL, "null"),
            Self::Floating(primitive) => (primitive.name(), "0"),
            Self::Reference => (&ty.text, "null"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.java)
    }
}

impl Value {
    pub fn new(java: impl Into<String>, repr: Repr) -> Self {
        Self { java: java.into(), repr }
    }

    pub fn constant(value: i64, ty: Primitive) -> Self {
        Self::new(format!("({})", integer_literal(value, ty)), Repr::Integer(Range::point(value)))
    }

    /// An integer as a `Wide`.
    pub fn wide(&self) -> Self {
        if self.repr == Repr::Wide {
            self.clone()
        } else {
            Self::new(format!("{WIDE}.of({self})"), Repr::Wide)
        }
    }

    /// Any number as a `Rational`. That throws for NaN and the infinities.
    pub fn real(&self) -> Self {
        if self.repr == Repr::Real {
            self.clone()
        } else {
            Self::new(format!("{RATIONAL}.of({self})"), Repr::Real)
        }
    }

    /// As a `Wide` or a `Rational`, if it is to be held in one of those.
    pub fn held_as(&self, repr: Repr) -> Self {
        match repr {
            Repr::Wide => self.wide(),
            Repr::Real => self.real(),
            Repr::Boolean | Repr::Integer(_) | Repr::Floating(_) | Repr::Reference => self.clone(),
        }
    }

    /// The long that is nearest to an integer. That will do for an index or a distance.
    pub fn saturated(&self) -> String {
        if self.repr == Repr::Wide { format!("{self}.saturated()") } else { self.to_string() }
    }

    /// Java's cast, which wraps.
    pub fn cast_to(&self, target: Primitive) -> Self {
        let source = match self.repr {
            // By way of a double, a float would be rounded twice.
            Repr::Wide | Repr::Real if target.is_floating() => {
                format!("{self}.to{}()", target.box_name())
            }
            Repr::Wide => format!("{self}.wrapped()"),
            Repr::Real => format!("{self}.truncated().wrapped()"),
            _ => self.to_string(),
        };
        let repr = match (self.repr, Range::of(target)) {
            (Repr::Integer(own), Some(limits)) if own.is_within(limits) => self.repr,
            _ => Repr::of_primitive(target),
        };
        Self::new(format!("(({}) {source})", target.name()), repr)
    }

    /// With the type that Java gives the expression, if the value is sure to fit it. So a `char`
    /// that is held in a long is printed as a character.
    pub fn as_declared(&self, ty: &Type) -> Self {
        let cast = ty.primitive().filter(|_| self.repr.is_integer()).map(|it| self.cast_to(it));
        cast.filter(|cast| cast.repr == self.repr).unwrap_or_else(|| self.clone())
    }
}
