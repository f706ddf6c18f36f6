//! The statements of a method's body. The agent's `Statements` writes these as JSON.

use super::Span;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Body {
    /// Each before those inside it.
    pub blocks: Vec<Block>,
    /// The statements that an `if`, an `else` or a loop governs.
    pub branches: Vec<Span>,
    /// What is inside one is not described.
    pub lambdas: Vec<Span>,
    pub loops: Vec<Loop>,
    pub locals: Vec<LocalVariable>,
}

/// One that a statement declares, with a type whose values may be null.
#[derive(Clone, Debug, Deserialize)]
pub struct LocalVariable {
    /// Of its declaration, modifiers included.
    pub start: usize,
    pub name: Span,
    /// What it is given, as far as that can be null.
    pub values: Vec<Span>,
}

/// A list of statements: in braces, or after a `case`.
#[derive(Debug, Deserialize)]
pub struct Block {
    pub span: Span,
    pub statements: Vec<Span>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Loop {
    /// With its labels.
    pub span: Span,
    /// The offset after those.
    pub keyword: usize,
    pub kind: LoopKind,
    /// None if it has none, or just `true`.
    pub test: Option<Span>,
    pub body: Span,
    /// The statements that leave this loop for what follows it.
    pub breaks: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum LoopKind {
    #[serde(rename = "WHILE_LOOP", alias = "FOR_LOOP")]
    TestFirst,
    #[serde(rename = "DO_WHILE_LOOP")]
    TestLast,
    #[serde(rename = "ENHANCED_FOR_LOOP")]
    ForEach,
}
