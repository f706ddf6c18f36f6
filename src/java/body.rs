//! The statements of a method's body. The agent's `Statements` writes these as JSON.

use super::Span;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Body {
    /// A block comes before the blocks inside it.
    pub blocks: Vec<Block>,
    /// The statements that an `if`, an `else` or a loop governs.
    pub branches: Vec<Span>,
    /// The statements inside a lambda are not described.
    pub lambdas: Vec<Span>,
    pub loops: Vec<Loop>,
    pub locals: Vec<LocalVariable>,
}

/// A local variable of a reference type.
#[derive(Clone, Debug, Deserialize)]
pub struct LocalVariable {
    /// Where its declaration starts, modifiers included.
    pub start: usize,
    pub name: Span,
    /// The expressions that are assigned to it, but for those that are never null, such as `new`.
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
    /// The whole loop, with its labels.
    pub span: Span,
    /// The offset of its `for`, `while` or `do`.
    pub keyword: usize,
    pub kind: LoopKind,
    /// None if the loop has no test, or just `true`.
    pub test: Option<Span>,
    pub body: Span,
    /// The `break` statements that end this loop.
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
