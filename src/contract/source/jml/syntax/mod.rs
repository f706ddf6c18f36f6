//! What the parser makes: JML's clauses, statements and declarations as they are written.

mod expr;

pub use expr::{Expr, ExprKind, Local, Quantified, TypeName};

use crate::contract::model::{Behavior, Problem};
use crate::java::Span;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct SpecCase {
    pub behavior: Option<(Behavior, Span)>,
    pub clauses: Vec<Clause>,
    /// The cases between `{|` and `|}`.
    pub nested: Vec<SpecCase>,
    /// A `code` or `private` case binds no override.
    pub binds_only_own_body: bool,
    /// Whether an `also` comes before it.
    pub follows_also: bool,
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
    Measure(Expr),
    /// `diverges true`
    MayDiverge,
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
    /// Which inputs are valid.
    Validity,
    /// Which exceptions are allowed.
    Exceptions,
    /// Whether the method must end.
    Termination,
    /// What the method may change.
    Frame,
}

/// A clause, statement or declaration that is no part of a spec case.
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
    Axiom(Expr),
    /// An assignment to the model field.
    Represents(Expr),
    /// `in`: the data groups of the field before it.
    InGroups(Vec<String>),
    /// `maps`: the data groups that take in the object which a field refers to.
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
    /// An `assume` matters even if it is not understood, since what follows may rely on it.
    Assume(Result<Expr, Problem>),
    /// With the names of the variables that it may change, which are known even if it does not parse.
    Set(Vec<String>, Result<Expr, Problem>),
    LoopInvariant(Expr),
    Variant(Expr),
    /// None for `\everything`.
    LoopFrame(Option<Expr>),
}

#[derive(Debug)]
pub struct ModelMethod {
    /// Has the method's name and its result type.
    pub result: Arc<Local>,
    /// The span includes the angle brackets.
    pub type_parameters: Option<Span>,
    pub parameters: Vec<Arc<Local>>,
    pub body: Option<ModelBody>,
    /// Its own contract. Each case has only `requires` and `ensures` clauses.
    pub cases: Vec<SpecCase>,
}

#[derive(Debug)]
pub enum ModelBody {
    /// One expression, as an assignment to the result.
    Value(Expr),
    Java(JavaBlock),
}

/// The block of a model method, for javac to read.
#[derive(Clone, Debug)]
pub struct JavaBlock {
    pub span: Span,
    /// The pieces that only JML has, each with the Java that takes its place.
    pub replaced: Vec<(Span, String)>,
}

/// The JML before one Java member or statement, or at the end of a class or a block.
#[derive(Debug, Default)]
pub struct Annotation {
    pub modifiers: Vec<(String, Span)>,
    pub cases: Vec<SpecCase>,
    pub items: Vec<Item>,
    pub unchecked: Vec<(Span, Problem)>,
}
