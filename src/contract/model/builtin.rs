//! The functions of JML that a static method of the agent's `Builtins` computes.
//!
//! To add one, add a row to [`Builtin::FUNCTIONS`] and the method to `Builtins.java`. javac takes
//! the types from that method. A function that needs more than its operands' values, as `\old` and
//! `\fresh` do, is a variant of `ExprKind` instead.

#[derive(Debug, PartialEq, Eq)]
pub struct Builtin {
    pub keyword: &'static str,
    pub operands: usize,
    pub method: &'static str,
}

const fn row(keyword: &'static str, operands: usize, method: &'static str) -> Builtin {
    Builtin { keyword, operands, method }
}

impl Builtin {
    /// Those that are written like a call, as in `\typeof(x)`.
    pub const FUNCTIONS: &[Self] = &[
        row("\\elemtype", 1, "elementType"),
        row("\\nonnullelements", 1, "hasNoNull"),
        row("\\typeof", 1, "typeOf"),
    ];

    // These have a syntax of their own.
    pub const TYPE: &Self = &row("\\type", 1, "type");
    pub const IS_SUBTYPE: &Self = &row("<:", 2, "isSubtype");
    /// In the body of a model method.
    pub const ASSUME: &Self = &row("assume", 1, "assume");

    pub fn function(keyword: &str) -> Option<&'static Self> {
        Self::FUNCTIONS.iter().find(|builtin| builtin.keyword == keyword)
    }
}
