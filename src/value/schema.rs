//! What can be called, and with which values.

use crate::java::{MethodId, Primitive, Shape, Type};
use std::sync::Arc;

/// The values that one operand can take.
#[derive(Clone, Debug)]
pub struct Schema {
    pub kind: Kind,
    pub nullable: bool,
    /// Its type in Java.
    pub java: String,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Primitive(Primitive),
    Boxed(Primitive),
    Enum(Vec<Constant>),
    String,
    /// An array of a primitive type.
    Packed(Primitive),
    Array(Box<Schema>),
    /// Made by an earlier call.
    Object,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    /// `String.hashCode` of its name, which stands for it in the encoding.
    pub hash: u32,
}

impl Schema {
    /// None for a type whose values cannot be generated. The elements of an array that may be
    /// null may be null too.
    pub fn of(ty: &Type, nullable: bool) -> Option<Self> {
        let kind = match &ty.shape {
            Shape::Primitive { primitive } => Kind::Primitive(*primitive),
            Shape::Boxed { primitive } => Kind::Boxed(*primitive),
            Shape::String => Kind::String,
            Shape::Enum { constants } if !constants.is_empty() => {
                Kind::Enum(constants.iter().map(|name| Constant::new(name)).collect())
            }
            Shape::Array { element } => match element.primitive() {
                Some(primitive) => Kind::Packed(primitive),
                None => Kind::Array(Self::of(element, nullable)?.into()),
            },
            _ => return None,
        };
        Some(Self { kind, nullable: nullable && ty.is_reference(), java: ty.text.clone() })
    }

    pub fn bytes() -> Self {
        Self { kind: Kind::Packed(Primitive::Byte), nullable: false, java: "byte[]".to_owned() }
    }

    pub fn object(class: &str) -> Self {
        Self { kind: Kind::Object, nullable: false, java: class.to_owned() }
    }

    /// The primitive type of a scalar, or of the elements of a string or a packed array.
    pub fn primitive(&self) -> Option<Primitive> {
        match self.kind {
            Kind::Primitive(primitive) | Kind::Boxed(primitive) | Kind::Packed(primitive) => {
                Some(primitive)
            }
            Kind::String => Some(Primitive::Char),
            Kind::Enum(_) | Kind::Array(_) | Kind::Object => None,
        }
    }
}

impl Constant {
    fn new(name: &str) -> Self {
        let hash = name
            .encode_utf16()
            .fold(0_u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        Self { name: name.to_owned(), hash }
    }
}

/// A method or constructor that an input can call.
#[derive(Debug)]
pub struct Callable {
    /// Among all callables of the program.
    pub index: usize,
    pub method: MethodId,
    /// A hash of its signature, which names it in the encoding.
    pub signature: u32,
    pub form: Form,
    pub class: String,
    pub name: String,
    /// The receiver, if it has one, and the parameters.
    pub operands: Vec<Schema>,
    /// False if it is only called to build a receiver.
    pub is_target: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Constructor,
    Static,
    Instance,
    /// A `main` that reads the file named by its argument.
    Driver,
    /// A `fuzzerTestOneInput(byte[])`.
    Harness,
}

impl Form {
    pub fn takes_raw_bytes(self) -> bool {
        matches!(self, Self::Driver | Self::Harness)
    }
}

impl Callable {
    /// The only callable of its program.
    pub fn driver(method: MethodId, form: Form, class: &str, name: &str) -> Self {
        let (class, name) = (class.to_owned(), name.to_owned());
        Self {
            index: 0,
            method,
            signature: 0,
            form,
            class,
            name,
            operands: vec![Schema::bytes()],
            is_target: true,
        }
    }
    pub fn needs_object(&self) -> bool {
        self.operands.iter().any(|operand| matches!(operand.kind, Kind::Object))
    }
}

/// The callables of one unit of search. A call names one by its index here.
#[derive(Clone, Debug)]
pub struct Menu {
    /// Those that need no object come first.
    pub callables: Vec<Arc<Callable>>,
    /// How many can start an input.
    pub openers: usize,
    /// The most elements of an array, or characters of a string.
    pub max_len: usize,
}

impl Menu {
    pub fn new(mut callables: Vec<Arc<Callable>>, max_len: usize) -> Self {
        callables.sort_by_key(|callable| callable.needs_object());
        let openers = callables.iter().filter(|callable| !callable.needs_object()).count();
        Self { callables, openers, max_len }
    }

    /// Whether an input is just bytes, for a driver.
    pub fn is_raw(&self) -> bool {
        self.callables[0].form.takes_raw_bytes()
    }

    /// The most calls in one input: one that builds a receiver, and one on it.
    pub fn max_calls(&self) -> usize {
        if self.openers < self.callables.len() { 2 } else { 1 }
    }

    /// The most bytes in an encoded input, which bounds nested arrays as a whole.
    pub fn max_bytes(&self) -> usize {
        Self::max_bytes_for(self.max_len)
    }

    pub fn max_bytes_for(max_len: usize) -> usize {
        64 * max_len.max(256)
    }
}
