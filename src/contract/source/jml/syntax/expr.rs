//! The syntax of JML's expressions.

use crate::contract::model::{Binder, Builtin, Literal, Problem, Quantifier, SpecType, VariableId};
use crate::contract::runtime::{LOC_SET, SEQ, SPEC_MAP};
use crate::java::{BinaryOp, Primitive, Span, UnaryOp};
use crate::note::contract::{Feature, Unchecked};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Integer(i64, Primitive),
    Literal(Literal),
    /// A name that javac resolves. `this` and `super` count as names.
    Name(String),
    /// A variable that the specification declares.
    Local(Arc<Local>),
    Result,
    Old(Box<Expr>),
    /// `\old(operand, label)`. KeY's `\before` has no label, and means the start of its block.
    OldAt(Box<Expr>, Option<String>),
    /// `\other`: the operand in the second call of a pair.
    Other(Box<Expr>),
    Field(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call {
        receiver: Option<Box<Expr>>,
        name: String,
        arguments: Vec<Expr>,
    },
    Builtin(&'static Builtin, Vec<Expr>),
    /// An object with its constructor's arguments, or an array with its lengths.
    New(TypeName, Vec<Expr>),
    /// `new int[] {a, b}`
    ArrayOf(TypeName, Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Cast(TypeName, Box<Expr>),
    InstanceOf(Box<Expr>, TypeName),
    /// Whether a `switch` on the operand takes the arm with these labels, which are Java text.
    IsCase(Box<Expr>, String),
    Quantified(Box<Quantified>),
    Let(Arc<Local>, Box<Expr>, Box<Expr>),
    Lambda(Vec<String>, Box<Expr>),
    MethodReference(Box<Expr>, String),
    /// `\java_math` if it wraps, else `\bigint_math`.
    Arithmetic {
        wraps: bool,
        operand: Box<Expr>,
    },
    Fresh(Vec<Expr>),
    /// `\not_modified`
    Unmodified(Vec<Expr>),
    InvariantFor(Box<Expr>),
    /// `\count`: how often the body of the loop has been entered.
    Turns,
    /// The list of an `assignable` clause.
    Locations(Vec<Expr>),
    /// A `\locset` as a value. If it unfolds, an item that holds such a set stands for what is in it.
    LocationSet {
        items: Vec<Expr>,
        unfolds: bool,
    },
    /// `x.*`
    AllFields(Box<Expr>),
    /// `a[i .. j]`. `a[*]` has neither end.
    Slice {
        array: Box<Expr>,
        first: Option<Box<Expr>>,
        last: Option<Box<Expr>>,
    },
    /// To a ghost or model variable. The value is missing in a declaration without one.
    Assignment(Box<Expr>, Option<Box<Expr>>),
    /// Well-formed, but beyond the checker, for the reason given.
    Unsupported(Unchecked),
}

#[derive(Clone, Debug)]
pub struct Quantified {
    pub quantifier: Quantifier,
    pub variables: Vec<Arc<Local>>,
    pub range: Option<Expr>,
    pub body: Expr,
}

/// A variable that JML declares.
#[derive(Debug, PartialEq, Eq)]
pub struct Local {
    pub name: String,
    pub ty: TypeName,
    /// The place of its name in the declaration.
    pub span: Span,
    pub binder: Binder,
}

impl Local {
    pub fn id(&self) -> VariableId {
        VariableId(self.span.start)
    }

    pub fn java_name(&self) -> String {
        self.id().java_name(&self.name)
    }
}

/// A type as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeName(pub String);

impl TypeName {
    pub fn is_unbounded(&self) -> bool {
        self.unresolved().is_unbounded()
    }

    /// The type itself, or the Java type that stands for one of JML's own.
    pub fn nearest_java(&self) -> &str {
        match self.0.as_str() {
            "\\bigint" => "long",
            "\\real" => "double",
            "\\seq" => SEQ,
            "\\locset" => LOC_SET,
            "\\map" => SPEC_MAP,
            "\\TYPE" => "java.lang.Class<?>",
            "\\datagroup" | "JMLDataGroup" | "org.jmlspecs.lang.JMLDataGroup" => "java.lang.Object",
            other => other,
        }
    }

    /// The type as far as it is known without javac.
    pub fn unresolved(&self) -> SpecType {
        match self.0.as_str() {
            "\\bigint" => SpecType::bigint(),
            "\\real" => SpecType::real(),
            _ => SpecType::named(self.nearest_java()),
        }
    }

    /// Some for a type such as `\string`, for which no Java type stands.
    pub fn problem(&self, offset: usize) -> Option<Problem> {
        let problem = || Problem::unsupported(offset, Feature::Type(self.0.clone()));
        self.nearest_java().contains('\\').then(problem)
    }
}

impl Expr {
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Integer(..)
            | ExprKind::Literal(_)
            | ExprKind::Name(_)
            | ExprKind::Local(_)
            | ExprKind::Result
            | ExprKind::Turns
            | ExprKind::Unsupported(_) => Vec::new(),
            ExprKind::Old(operand)
            | ExprKind::Other(operand)
            | ExprKind::OldAt(operand, _)
            | ExprKind::Field(operand, _)
            | ExprKind::Unary(_, operand)
            | ExprKind::Cast(_, operand)
            | ExprKind::InstanceOf(operand, _)
            | ExprKind::IsCase(operand, _)
            | ExprKind::Lambda(_, operand)
            | ExprKind::InvariantFor(operand)
            | ExprKind::AllFields(operand)
            | ExprKind::MethodReference(operand, _)
            | ExprKind::Arithmetic { operand, .. } => vec![operand],
            ExprKind::Index(first, second)
            | ExprKind::Binary(_, first, second)
            | ExprKind::Let(_, first, second) => vec![first, second],
            ExprKind::Call { receiver, arguments, .. } => {
                receiver.as_deref().into_iter().chain(arguments).collect()
            }
            ExprKind::Slice { array, first, last } => [Some(array), first.as_ref(), last.as_ref()]
                .into_iter()
                .flatten()
                .map(|e| &**e)
                .collect(),
            ExprKind::Assignment(target, value) => {
                [&**target].into_iter().chain(value.as_deref()).collect()
            }
            ExprKind::Builtin(_, operands)
            | ExprKind::New(_, operands)
            | ExprKind::ArrayOf(_, operands)
            | ExprKind::Fresh(operands)
            | ExprKind::Unmodified(operands)
            | ExprKind::LocationSet { items: operands, .. }
            | ExprKind::Locations(operands) => operands.iter().collect(),
            ExprKind::Conditional(test, then, otherwise) => vec![test, then, otherwise],
            ExprKind::Quantified(all) => all.range.iter().chain([&all.body]).collect(),
        }
    }

    /// This expression and all inside it, each before its children.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    pub fn as_local(&self) -> Option<&Arc<Local>> {
        match &self.kind {
            ExprKind::Local(local) => Some(local),
            _ => None,
        }
    }

    /// The name of the field or method that this may be a use of.
    pub fn member_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) | ExprKind::Field(_, name) | ExprKind::Call { name, .. } => {
                Some(name)
            }
            _ => None,
        }
    }

    /// The variables that this uses and does not declare.
    pub fn free_locals(&self) -> impl Iterator<Item = &Arc<Local>> {
        let used = self.descendants().filter_map(Self::as_local);
        used.filter(|local| !self.span.contains(local.span.start))
    }

    /// The operands of a chain of `&&`, or else the expression itself.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Binary(BinaryOp::And, left, right) => {
                [left.conjuncts(), right.conjuncts()].concat()
            }
            _ => vec![self],
        }
    }
}
