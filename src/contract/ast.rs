//! The syntax of JML's expressions. An expression's span is its identity within its file.

use crate::java::{Primitive, Span};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Integer(i64, Primitive),
    /// Any other literal, as Java text.
    Literal(String),
    /// A name that Java resolves; `this` and `super` too.
    Name(String),
    /// A variable that the specification declares.
    Local(Arc<Local>),
    Result,
    Old(Box<Expr>),
    /// Its operand in the second call of a pair.
    Other(Box<Expr>),
    Field(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call {
        receiver: Option<Box<Expr>>,
        name: String,
        arguments: Vec<Expr>,
    },
    /// An object with its arguments, or an array with its lengths.
    New(TypeName, Vec<Expr>),
    /// An array by its type and its elements.
    ArrayOf(TypeName, Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Cast(TypeName, Box<Expr>),
    InstanceOf(Box<Expr>, TypeName),
    /// Whether a `switch` on it takes the arm with these labels, which are Java text.
    IsCase(Box<Expr>, String),
    Quantified(Box<Quantified>),
    Let(Arc<Local>, Box<Expr>, Box<Expr>),
    Lambda(Vec<String>, Box<Expr>),
    MethodReference(Box<Expr>, String),
    /// Under `\java_math` (true) or `\bigint_math` (false).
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
    /// `x.*`
    AllFields(Box<Expr>),
    /// `a[i .. j]`. `a[*]` has neither end.
    Slice {
        array: Box<Expr>,
        first: Option<Box<Expr>>,
        last: Option<Box<Expr>>,
    },
    /// Of a ghost or model variable. With no value, it gets its type's default.
    Assignment(Box<Expr>, Option<Box<Expr>>),
    /// Well-formed, but beyond the checker, for the reason given.
    Unsupported(String),
}

#[derive(Clone, Debug)]
pub struct Quantified {
    pub quantifier: Quantifier,
    pub variables: Vec<Arc<Local>>,
    pub range: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Forall,
    Exists,
    Sum,
    Product,
    Min,
    Max,
    Count,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Local {
    pub name: String,
    pub ty: TypeName,
    /// Of its name, where it is declared.
    pub span: Span,
    pub binder: Binder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binder {
    Quantifier,
    Let,
    /// An `old` or `forall` declaration of a spec case.
    Case,
    Signals,
    /// A ghost or model declaration.
    Member,
}

impl Local {
    /// Unique in its file, since Java lets no local variable shadow another.
    pub fn java_name(&self) -> String {
        format!("{}${}", self.name, self.span.start)
    }
}

/// A type as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeName(pub String);

impl TypeName {
    pub fn is_bigint(&self) -> bool {
        self.0 == "\\bigint"
    }

    pub fn nearest_java(&self) -> &str {
        match self.0.as_str() {
            "\\bigint" => "long",
            "\\TYPE" => "java.lang.Class<?>",
            "\\datagroup" | "JMLDataGroup" | "org.jmlspecs.lang.JMLDataGroup" => "java.lang.Object",
            other => other,
        }
    }

    /// For an array type: the Java before and after the lengths in a `new` with so many.
    pub fn around_lengths(&self, lengths: usize) -> Option<(String, String)> {
        let element = self.0.strip_suffix("[]")?.trim_end_matches("[]");
        let unsized_rest = self.0.get(element.len() + 2 * lengths..)?;
        Some((format!("new {element}["), format!("]{unsized_rest}")))
    }

    /// Set for the types that only JML has, and that no Java type can stand for.
    pub fn problem(&self, offset: usize) -> Option<Problem> {
        let message = || format!("the type `{}` is not supported", self.0);
        self.nearest_java().contains('\\').then(|| Problem::unsupported(offset, message()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Negate,
    Plus,
    Complement,
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Not => "!",
            Self::Negate => "-",
            Self::Plus => "+",
            Self::Complement => "~",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Equivalent,
    Inequivalent,
    Implies,
    FollowsFrom,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl BinaryOp {
    /// Each with its symbol and its precedence; a higher one binds tighter.
    pub const ALL: [(Self, &'static str, u8); 23] = [
        (Self::Equivalent, "<==>", 1),
        (Self::Inequivalent, "<=!=>", 1),
        (Self::Implies, "==>", 2),
        (Self::FollowsFrom, "<==", 2),
        (Self::Or, "||", 3),
        (Self::And, "&&", 4),
        (Self::BitOr, "|", 5),
        (Self::BitXor, "^", 6),
        (Self::BitAnd, "&", 7),
        (Self::Equal, "==", 8),
        (Self::NotEqual, "!=", 8),
        (Self::Less, "<", 9),
        (Self::AtMost, "<=", 9),
        (Self::Greater, ">", 9),
        (Self::AtLeast, ">=", 9),
        (Self::ShiftLeft, "<<", 10),
        (Self::ShiftRight, ">>", 10),
        (Self::ShiftRightUnsigned, ">>>", 10),
        (Self::Add, "+", 11),
        (Self::Subtract, "-", 11),
        (Self::Multiply, "*", 12),
        (Self::Divide, "/", 12),
        (Self::Remainder, "%", 12),
    ];

    pub fn symbol(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn is_order(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }

    pub fn is_comparison(self) -> bool {
        self.is_order() || matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn can_overflow(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply)
    }

    /// Whether it is unbounded in JML.
    pub fn is_arithmetic(self) -> bool {
        self.can_overflow() || matches!(self, Self::Divide | Self::Remainder)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned)
    }

    /// For `||`, `&&`, `==>` and `<==`: the value of the left operand that settles the result,
    /// that result, and whether the right operand is negated otherwise.
    pub fn short_circuit(self) -> Option<ShortCircuit> {
        let (left, result, negates_right) = match self {
            Self::Or => (true, true, false),
            Self::And => (false, false, false),
            Self::Implies => (false, true, false),
            Self::FollowsFrom => (true, true, true),
            _ => return None,
        };
        Some(ShortCircuit { left, result, negates_right })
    }
}

#[derive(Clone, Copy)]
pub struct ShortCircuit {
    pub left: bool,
    pub result: bool,
    pub negates_right: bool,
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
            ExprKind::New(_, operands)
            | ExprKind::ArrayOf(_, operands)
            | ExprKind::Fresh(operands)
            | ExprKind::Unmodified(operands)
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

    /// The name of the field or method that this is a use of, if it may be one.
    pub fn member_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) | ExprKind::Field(_, name) | ExprKind::Call { name, .. } => {
                Some(name)
            }
            _ => None,
        }
    }

    /// What a field, an element or a call is selected from.
    pub fn base(&self) -> Option<&Self> {
        match &self.kind {
            ExprKind::Field(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::AllFields(base)
            | ExprKind::Slice { array: base, .. }
            | ExprKind::Call { receiver: Some(base), .. } => Some(base),
            _ => None,
        }
    }

    /// This expression, its base, the base of that, and so on.
    pub fn path(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |expr| expr.base())
    }

    /// The variables that this uses and does not declare.
    pub fn free_locals(&self) -> impl Iterator<Item = &Arc<Local>> {
        let used = self.descendants().filter_map(Self::as_local);
        used.filter(|local| !self.span.contains(local.span.start))
    }

    /// The operands of a chain of one operator, or else the expression itself.
    pub fn operands_of(&self, operator: BinaryOp) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Binary(op, left, right) if *op == operator => {
                let mut operands = left.operands_of(operator);
                operands.extend(right.operands_of(operator));
                operands
            }
            _ => vec![self],
        }
    }

    pub fn conjuncts(&self) -> Vec<&Self> {
        self.operands_of(BinaryOp::And)
    }
}

/// Why a piece of JML is not checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub offset: usize,
    pub message: String,
    /// Whether the JML is wrong, and not merely beyond the checker.
    pub is_mistake: bool,
}

impl Problem {
    pub fn mistake(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into(), is_mistake: true }
    }

    pub fn unsupported(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into(), is_mistake: false }
    }
}
