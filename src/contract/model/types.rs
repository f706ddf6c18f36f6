//! The types in contracts, and the variables that a contract can see.

use crate::contract::runtime::{
    LOC_SET, RATIONAL, REACHED, SEQ, SPEC_MAP, TYPED_MAP, TYPED_SEQ, TYPED_SET, WIDE,
};
use crate::java::{Method, Primitive, Type};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum SpecType {
    Java(Arc<Type>),
    /// A mathematical number: a `\bigint`, a `\real`, or the result of arithmetic that does not wrap,
    /// as `a + b` in a clause. It holds the type that Java would give the expression.
    Unbounded(Arc<Type>),
}

impl SpecType {
    /// The Java type with this text: see [`Type::named`].
    pub fn named(text: &str) -> Self {
        Self::Java(Type::named(text).into())
    }

    pub fn bigint() -> Self {
        Self::Unbounded(Type::named("long").into())
    }

    pub fn real() -> Self {
        Self::Unbounded(Type::named("double").into())
    }

    /// The nearest Java type, by which javac chooses among overloads and promotes operands.
    pub fn java(&self) -> &Type {
        let (Self::Java(ty) | Self::Unbounded(ty)) = self;
        ty
    }

    /// Whether it is one of JML's own types that `==` compares by content, such as `\seq`.
    pub fn is_spec_value(&self) -> bool {
        [LOC_SET, REACHED, SEQ, SPEC_MAP].contains(&self.raw_name()) || self.is_typed_collection()
    }

    /// Whether it is one of OpenJML's `\seq<T>`, `\set<T>` and `\map<K, V>`.
    pub fn is_typed_collection(&self) -> bool {
        [TYPED_MAP, TYPED_SEQ, TYPED_SET].contains(&self.raw_name())
    }

    /// Without the type arguments, unless it is an array.
    fn raw_name(&self) -> &str {
        let text = &self.java().text;
        text.split_once('<').filter(|_| text.ends_with('>')).map_or(text, |(raw, _)| raw)
    }

    /// The Java type of a ghost or model member of this type in the copy that runs.
    pub fn carrier(&self) -> &str {
        match self {
            _ if self.is_real() => RATIONAL,
            Self::Unbounded(_) => WIDE,
            Self::Java(ty) => &ty.text,
        }
    }

    pub fn is_location_set(&self) -> bool {
        self.java().text == LOC_SET
    }

    /// Java for the value of a ghost variable of one of JML's own types before its first `set`.
    pub fn empty_value(&self) -> Option<String> {
        match self {
            Self::Unbounded(_) => Some(format!("{}.of(0)", self.carrier())),
            _ if self.is_typed_collection() => Some(format!("{}.empty()", self.raw_name())),
            Self::Java(ty) => self.is_spec_value().then(|| format!("{}.EMPTY", ty.text)),
        }
    }

    pub fn is_unbounded(&self) -> bool {
        matches!(self, Self::Unbounded(_))
    }

    pub fn is_real(&self) -> bool {
        self.is_unbounded() && self.java().primitive().is_some_and(Primitive::is_floating)
    }
}

impl From<&Type> for SpecType {
    fn from(ty: &Type) -> Self {
        Self::Java(ty.clone().into())
    }
}

/// A class that a clause names, as after `instanceof` or in `signals_only`.
#[derive(Clone, Debug)]
pub struct TypeName {
    /// For Java in the file of the contract, where its imports hold.
    pub written: String,
    /// For Java in another file, such as a test.
    pub qualified: String,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub ty: SpecType,
}

/// What is in scope for a clause, apart from the members of its class.
#[derive(Clone, Default)]
pub struct Signature {
    pub is_static: bool,
    pub is_constructor: bool,
    /// Declarations such as `E extends Number`. For a constructor, those of its class follow.
    pub type_parameters: Vec<String>,
    /// How many of the type parameters the method declares itself.
    pub own_type_parameters: usize,
    pub parameters: Vec<Parameter>,
    pub result: Option<SpecType>,
    /// For a two-run clause, which also sees a second call: the type of that call's receiver.
    pub paired_with: Option<SpecType>,
}

impl Signature {
    pub fn of(method: &Method) -> Self {
        let parameters = method.parameters.iter();
        let parameters =
            parameters.map(|it| Parameter { name: it.name.clone(), ty: (&it.ty).into() });
        Self {
            is_static: method.is_static(),
            is_constructor: method.is_constructor(),
            type_parameters: method.type_parameters.clone(),
            own_type_parameters: method.own_type_parameters,
            parameters: parameters.collect(),
            result: (method.result.text != "void").then(|| (&method.result).into()),
            paired_with: None,
        }
    }

    /// For a clause that speaks of a class or of its objects.
    pub fn of_class(is_static: bool) -> Self {
        Self { is_static, ..Self::default() }
    }

    /// With the [carrier](SpecType::carrier) of each type that a model method has from JML.
    pub fn carried(&self) -> Self {
        let mut carried = self.clone();
        let types = carried.parameters.iter_mut().map(|it| &mut it.ty).chain(&mut carried.result);
        for ty in types.filter(|it| it.is_unbounded()) {
            *ty = SpecType::named(ty.carrier());
        }
        carried
    }

    pub fn paired(&self, receiver: &Type) -> Self {
        Self { paired_with: Some(receiver.into()), ..self.clone() }
    }
}
