//! The program under test, as javac describes it, and what jmlfuzz must know of Java itself.
//!
//! Invariant: javac is the only Java parser. These types are read from the JSON of the agent's
//! `compiler` package, and all their offsets count the bytes of [`SourceFile::text`].

mod access;
mod annotation;
mod body;
mod declarations;
pub mod frameworks;
mod generic;
mod jdk_throws;
mod library;
mod literal;
mod operator;
mod source;
mod subtyping;
mod syntax;
mod types;
mod words;

pub use annotation::{Annotation, Annotations, Applied, Element};
pub use body::{Body, LocalVariable, Loop, LoopKind};
pub use declarations::{
    Class, ClassKind, Method, MethodId, Modifiers, Nesting, Origin, Overridden, Program, Variable,
};
pub use generic::{Bindings, Generic};
pub use library::{Classes, is_of_jdk};
pub use literal::{char_literal, integer_literal, string_literal};
pub use operator::{BinaryOp, UnaryOp};
pub use source::{CompileError, Excerpt, FileId, Location, SourceFile, Span};
pub use syntax::Syntax;
pub use types::{MemberUse, Primitive, Shape, Type, TypedExpression, VariableKind};
pub use words::{
    around_lengths, is_primitive_type, is_reserved, simple_name, without_type_arguments,
};
