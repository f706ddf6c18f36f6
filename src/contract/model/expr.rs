//! Typed expressions, in which a source has resolved every name and decided every mode.

use super::{Builtin, MemberRef, SpecType, StoreRef, Target, TriggerId, TypeName};
use crate::java::{BinaryOp, Primitive, Span, Type, UnaryOp, string_literal};
use crate::note::contract::Unchecked;
use std::fmt;
use std::sync::Arc;

/// Tells an expression from the others in its conjunct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExprId(pub usize);

#[derive(Debug)]
pub struct Expr {
    pub id: ExprId,
    /// Integer arithmetic is exact where this is unbounded, and wraps as Java's does elsewhere.
    pub ty: SpecType,
    /// What stands beside its value in a finding.
    pub text: String,
    /// Where in the clause's file it is written, if it is.
    pub span: Option<Span>,
    /// For an `==>` or a quantifier: its [`Trigger`](super::Trigger).
    pub trigger: Option<TriggerId>,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    Integer(i64, Primitive),
    Literal(Literal),
    This(Run),
    /// `super`, `Outer.this` or `Outer.super`, as Java writes it.
    OtherSelf(String),
    Result(Run),
    /// The index is None for a parameter of the method around a local class.
    Parameter {
        name: String,
        index: Option<usize>,
        run: Run,
    },
    /// A local variable of the code, with its value if it is an integer constant.
    Local {
        name: String,
        constant: Option<i64>,
    },
    /// A variable that the contract declares.
    Variable(Arc<Variable>),
    Field(Box<Field>),
    /// Of an array.
    Length(Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    /// `a[i .. j]`; `a[*]` has neither end. It stands only in a frame and in `\not_modified`.
    Slice {
        array: Box<Expr>,
        first: Option<Box<Expr>>,
        last: Option<Box<Expr>>,
    },
    Call(Box<Call>),
    Builtin(&'static Builtin, Vec<Argument>),
    New(TypeName, Vec<Argument>),
    /// `new int[n][]`, with its lengths.
    NewArray(TypeName, Vec<Expr>),
    /// `new int[] {a, b}`
    ArrayOf(Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// To the type of this expression.
    Cast(Box<Expr>),
    InstanceOf(Box<Expr>, TypeName),
    /// Whether a `switch` on the operand takes the arm with these labels, which are Java text.
    IsCase(Box<Expr>, String),
    Quantified(Arc<Quantified>),
    /// A variable, its value, and the expression in which it is known.
    Let(Arc<Variable>, Box<Expr>, Box<Expr>),
    /// The operand as it was when the call began.
    Old(Box<Expr>),
    /// Has the value of its operand. It is what is left of `\other(e)` or `\java_math(e)` once the
    /// effect has been applied to the names and types in `e`: findings quote it as a whole, and no
    /// quantifier takes its bounds from inside it.
    Group(Box<Expr>),
    /// A lambda or a method reference, or a name that only such Java has. It is passed on as text,
    /// and its operands tell what it uses.
    Verbatim {
        java: String,
        operands: Vec<Expr>,
    },
    /// A `\locset` with these locations.
    Locations(Vec<StoreRef>),
    /// Whether all these objects, or sets of locations, were made during the call.
    Fresh(Vec<Expr>),
    /// `\not_modified`
    Unmodified(Vec<Expr>),
    InvariantFor(Box<Expr>),
    /// `@Valid`: whether the operand, or each object in it, meets the constraints on its properties.
    Valid(Box<Expr>),
    /// `\count`: how often the body of the loop has been entered.
    Turns,
    /// Has no value that a back end could compute. It keeps the operands that were understood.
    Unsupported(Unchecked, Vec<Expr>),
}

/// The Java before and after the operand of an [`ExprKind::IsCase`].
pub fn around_selector(labels: &str) -> (&'static str, String) {
    ("switch (", format!(") {{ case {labels} -> true; default -> false; }}"))
}

/// Any literal but an integer or a character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    Null,
    Boolean(bool),
    /// With its sign and its suffix, as in `-1.5f`.
    Floating(String),
    String(Vec<u16>),
    /// `T.class`, by the text of `T`.
    Class(String),
}

impl fmt::Display for Literal {
    /// As Java.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Boolean(value) => write!(out, "{value}"),
            Self::Floating(text) => out.write_str(text),
            Self::String(units) => out.write_str(&string_literal(units.iter().copied())),
            Self::Class(ty) => write!(out, "{ty}.class"),
        }
    }
}

/// Which call a name belongs to. Only a two-run clause has a second, inside `\other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    First,
    Second,
}

/// What stands before the dot of a field or a call.
#[derive(Debug)]
pub enum Receiver {
    /// Nothing does.
    Implicit(Run),
    /// The name of a class, as the contract's file can write it.
    Class(String),
    Object(Expr),
}

#[derive(Debug)]
pub struct Field {
    pub receiver: Receiver,
    pub member: MemberRef,
    /// Its value, if it is an integer constant.
    pub constant: Option<i64>,
}

#[derive(Debug)]
pub struct Call {
    pub receiver: Receiver,
    pub member: MemberRef,
    pub arguments: Vec<Argument>,
    /// Whether the receiver is a `java.util.Collection`.
    pub is_on_collection: bool,
}

#[derive(Debug)]
pub struct Argument {
    pub value: Expr,
    /// The type of the parameter that the value goes to. If the value does not fit that, the call
    /// is undefined.
    pub parameter: SpecType,
}

/// Tells a variable from the others in its file. Of two, the later one has the greater number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub usize);

#[derive(Debug)]
pub struct Variable {
    pub id: VariableId,
    pub name: String,
    /// What stands beside its value in a finding.
    pub text: String,
    pub ty: SpecType,
    pub binder: Binder,
}

impl PartialEq for Variable {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl VariableId {
    /// The name in generated Java, which lets no local variable shadow another.
    pub fn java_name(self, name: &str) -> String {
        format!("{name}${}", self.0)
    }
}

/// What declares a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binder {
    Quantifier,
    Let,
    /// An `old` or `forall` declaration of a spec case.
    Case,
    /// The exception in a `signals` clause.
    Signals,
    /// A ghost or model declaration.
    Ghost,
}

#[derive(Debug)]
pub struct Quantified {
    pub quantifier: Quantifier,
    pub variables: Vec<Arc<Variable>>,
    pub range: Option<Expr>,
    pub body: Expr,
    /// Whether a numeric result is cast to its Java type, as under `spec_java_math`.
    pub wraps: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Forall,
    Exists,
    Sum,
    Product,
    Min,
    Max,
    /// `\num_of`
    Count,
    /// `\infinite_union`
    Union,
    /// `\seq_def`
    Sequence,
}

impl Quantifier {
    pub fn is_logical(self) -> bool {
        matches!(self, Self::Forall | Self::Exists)
    }
}

impl Receiver {
    pub fn object(&self) -> Option<&Expr> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }
}

impl Expr {
    pub fn java_type(&self) -> &Type {
        self.ty.java()
    }

    /// Its operands, in the order in which they are written.
    pub fn children(&self) -> Vec<&Self> {
        fn values(arguments: &[Argument]) -> impl Iterator<Item = &Expr> {
            arguments.iter().map(|argument| &argument.value)
        }
        match &self.kind {
            ExprKind::Integer(..)
            | ExprKind::Literal(_)
            | ExprKind::This(_)
            | ExprKind::OtherSelf(_)
            | ExprKind::Result(_)
            | ExprKind::Parameter { .. }
            | ExprKind::Local { .. }
            | ExprKind::Variable(_)
            | ExprKind::Turns => Vec::new(),
            ExprKind::Length(operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Cast(operand)
            | ExprKind::InstanceOf(operand, _)
            | ExprKind::IsCase(operand, _)
            | ExprKind::Old(operand)
            | ExprKind::Group(operand)
            | ExprKind::Valid(operand)
            | ExprKind::InvariantFor(operand) => vec![operand],
            ExprKind::Index(first, second)
            | ExprKind::Binary(_, first, second)
            | ExprKind::Let(_, first, second) => vec![first, second],
            ExprKind::Conditional(test, then, otherwise) => vec![test, then, otherwise],
            ExprKind::Field(field) => field.receiver.object().into_iter().collect(),
            ExprKind::Call(call) => {
                call.receiver.object().into_iter().chain(values(&call.arguments)).collect()
            }
            ExprKind::Builtin(_, arguments) | ExprKind::New(_, arguments) => {
                values(arguments).collect()
            }
            ExprKind::Slice { array, first, last } => {
                [Some(&**array), first.as_deref(), last.as_deref()].into_iter().flatten().collect()
            }
            ExprKind::NewArray(_, operands)
            | ExprKind::ArrayOf(operands)
            | ExprKind::Verbatim { operands, .. }
            | ExprKind::Fresh(operands)
            | ExprKind::Unmodified(operands)
            | ExprKind::Unsupported(_, operands) => operands.iter().collect(),
            ExprKind::Locations(all) => all.iter().filter_map(StoreRef::operand).collect(),
            ExprKind::Quantified(all) => all.range.iter().chain([&all.body]).collect(),
        }
    }

    /// This expression and all inside it, each before its operands.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// This expression and those that it is selected from: `a.b[i]`, then `a.b`, then `a`.
    pub fn path(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |expr| match &expr.kind {
            ExprKind::Field(field) => field.receiver.object(),
            ExprKind::Call(call) => call.receiver.object(),
            ExprKind::Length(array) | ExprKind::Index(array, _) | ExprKind::Slice { array, .. } => {
                Some(array)
            }
            _ => None,
        })
    }

    pub fn as_variable(&self) -> Option<&Variable> {
        if let ExprKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    /// The field that this reads, or the method that it calls.
    pub fn member(&self) -> Option<&MemberRef> {
        match &self.kind {
            ExprKind::Field(field) => Some(&field.member),
            ExprKind::Call(call) => Some(&call.member),
            _ => None,
        }
    }

    /// Whether this is a use of a ghost or model member.
    pub fn is_spec_member(&self) -> bool {
        self.member().is_some_and(|member| matches!(member.target, Target::Spec(_)))
    }

    /// The Java name that this ends in: `b` for `a.b` and for `a.b()`.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Parameter { name, .. } | ExprKind::Local { name, .. } => Some(name),
            ExprKind::This(_) => Some("this"),
            ExprKind::Length(_) => Some("length"),
            _ => self.member().map(|member| &*member.name),
        }
    }

    pub fn mentions_result(&self) -> bool {
        self.descendants().any(|inner| matches!(inner.kind, ExprKind::Result(_)))
    }

    /// The variables that this uses and does not declare, once for each use.
    pub fn free_variables(&self) -> impl Iterator<Item = &Variable> {
        let mut declared = Vec::new();
        self.descendants().filter_map(move |expr| {
            match &expr.kind {
                ExprKind::Quantified(all) => declared.extend(all.variables.iter().map(|it| it.id)),
                ExprKind::Let(variable, ..) => declared.push(variable.id),
                _ => {}
            }
            expr.as_variable().filter(|variable| !declared.contains(&variable.id))
        })
    }

    /// The operands of a chain of one operator, or else the expression itself.
    pub fn operands_of(&self, operator: BinaryOp) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Binary(op, left, right) if *op == operator => {
                [left.operands_of(operator), right.operands_of(operator)].concat()
            }
            _ => vec![self],
        }
    }

    pub fn conjuncts(&self) -> Vec<&Self> {
        self.operands_of(BinaryOp::And)
    }
}
