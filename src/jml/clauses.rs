//! The syntax of JML's clauses, statements and declarations.

use super::ast::{Expr, Local, Problem, TypeName};
use super::keywords::Behavior;
use crate::java::Span;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct SpecCase {
    pub behavior: Option<(Behavior, Span)>,
    pub clauses: Vec<Clause>,
    /// The cases between `{|` and `|}`.
    pub nested: Vec<SpecCase>,
}

#[derive(Debug)]
pub struct Clause {
    pub span: Span,
    pub kind: ClauseKind,
}

#[derive(Debug)]
pub enum ClauseKind {
    Requires(Expr),
    Old(Arc<Local>, Expr),
    Ensures(Expr),
    Signals {
        exception: TypeName,
        variable: Option<Arc<Local>>,
        predicate: Option<Expr>,
    },
    SignalsOnly(Vec<TypeName>),
    /// None for `\everything`.
    Assignable(Option<Expr>),
    Relates {
        claim: Expr,
        given: Option<Expr>,
    },
    Determines {
        outputs: Vec<Expr>,
        inputs: Vec<Expr>,
    },
    Unchecked(Problem, Consequence),
}

/// What else is in doubt when a clause is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    None,
    Validity,
    Exceptions,
    Termination,
    Frame,
}

/// Something that stands on its own, and not in a spec case.
#[derive(Debug)]
pub struct Item {
    pub span: Span,
    pub is_static: bool,
    pub kind: ItemKind,
}

#[derive(Debug)]
pub enum ItemKind {
    Invariant(Expr),
    Constraint(Expr),
    Initially(Expr),
    /// An assignment to the model field.
    Represents(Expr),
    /// `in`: the data groups of the field before it.
    InGroups(Vec<String>),
    /// Data groups that take in what a field refers to.
    Maps {
        field: String,
        groups: Vec<String>,
    },
    Import,
    /// A ghost or model variable, and the assignment of its first value.
    Variable {
        local: Arc<Local>,
        is_ghost: bool,
        initial: Expr,
    },
    Method(ModelMethod),
    /// None for `unreachable`.
    Assert(Option<Expr>),
    Assume(Expr),
    /// The names are those of what it may change, known even if the rest is not understood.
    Set(Vec<String>, Result<Expr, Problem>),
    LoopInvariant(Expr),
    Variant(Expr),
    LoopFrame(Option<Expr>),
}

#[derive(Debug)]
pub struct ModelMethod {
    /// Has the method's name and its result type.
    pub result: Arc<Local>,
    /// With their angle brackets.
    pub type_parameters: Option<Span>,
    pub parameters: Vec<Arc<Local>>,
    pub body: Option<ModelBody>,
}

#[derive(Debug)]
pub enum ModelBody {
    /// An assignment to the result.
    Value(Expr),
    /// A block, for javac to read.
    Java(Span),
}

/// The JML before one Java member or statement, or at the end of a class or a block.
#[derive(Debug, Default)]
pub struct Annotation {
    pub modifiers: Vec<(String, Span)>,
    pub cases: Vec<SpecCase>,
    pub items: Vec<Item>,
    pub unchecked: Vec<(Span, Problem)>,
}
