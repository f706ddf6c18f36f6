//! The functions that start with a backslash.

use super::{Parsed, Parser};
use crate::contract::ast::{Expr, ExprKind};
use crate::contract::lexer::Token;

/// A call of one of the agent's `Builtins`.
pub(super) fn builtin(name: &str, arguments: Vec<Expr>) -> ExprKind {
    ExprKind::Call {
        receiver: None,
        name: format!("jmlfuzz.runtime.contract.Builtins.{name}"),
        arguments,
    }
}

impl Parser<'_> {
    /// After its name. None if it is no function that can be evaluated.
    pub(super) fn function(&mut self, name: Token<'_>) -> Parsed<Option<ExprKind>> {
        let unary: fn(Box<Expr>) -> ExprKind = match name.text {
            "\\fresh" => return Ok(Some(ExprKind::Fresh(self.arguments()?))),
            "\\not_modified" => return Ok(Some(ExprKind::Unmodified(self.arguments()?))),
            "\\type" => return self.type_literal().map(Some),
            "\\old" | "\\pre" => ExprKind::Old,
            "\\other" => ExprKind::Other,
            "\\invariant_for" => ExprKind::InvariantFor,
            "\\java_math" => |operand| ExprKind::Arithmetic { wraps: true, operand },
            "\\bigint_math" => |operand| ExprKind::Arithmetic { wraps: false, operand },
            "\\typeof" => |operand| builtin("typeOf", vec![*operand]),
            "\\elemtype" => |operand| builtin("elementType", vec![*operand]),
            "\\nonnullelements" => |operand| builtin("hasNoNull", vec![*operand]),
            _ => return Ok(None),
        };
        let changes_state = usize::from(matches!(name.text, "\\old" | "\\pre" | "\\other"));
        self.state_changes += changes_state;
        let arguments = self.arguments();
        self.state_changes -= changes_state;
        Ok(Some(match <[Expr; 1]>::try_from(arguments?) {
            Ok([operand]) => unary(operand.into()),
            Err(_) => {
                ExprKind::Unsupported(format!("`{}` is only supported with one operand", name.text))
            }
        }))
    }

    fn type_literal(&mut self) -> Parsed<ExprKind> {
        self.expect("(")?;
        let first = self.peek();
        let ty = self.type_name()?;
        let class = self.node(first, ExprKind::Literal(format!("{}.class", ty.0)));
        self.expect(")")?;
        Ok(if ty.0.contains(['<', '\\']) {
            ExprKind::Unsupported(format!("`{}` has no class at run time", ty.0))
        } else {
            builtin("type", vec![class])
        })
    }
}
