//! The program under test, as javac describes it.

mod access;
mod body;
mod declarations;
mod generic;
mod jdk_throws;
mod literal;
mod source;
mod subtyping;
mod syntax;
mod types;
mod words;

pub use body::{Body, LocalVariable, Loop, LoopKind};
pub use declarations::{
    Class, ClassKind, Method, MethodId, Modifiers, Nesting, Origin, Program, Variable,
};
pub use generic::{Bindings, Generic};
pub use literal::{char_literal, string_literal};
pub use source::{CompileError, Excerpt, FileId, Location, SourceFile, Span};
pub use syntax::Syntax;
pub use types::{MemberUse, Primitive, Shape, Type, TypedExpression, VariableKind};
pub use words::{is_primitive_type, is_reserved, simple_name, without_type_arguments};
