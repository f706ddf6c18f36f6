//! Chooses the assertions whose failure says most about a condition.

use super::Restater;
use super::number::Number;
use crate::contract::ast::{BinaryOp, Expr, ExprKind, Quantifier, UnaryOp};
use crate::input::block;

impl<'a> Restater<'a> {
    pub(super) fn claims(&mut self, condition: &'a Expr) -> Option<Vec<String>> {
        let is_null = |expr: &Expr| matches!(&expr.kind, ExprKind::Literal(text) if text == "null");
        let (assertion, operand) = match &condition.kind {
            ExprKind::Binary(BinaryOp::And, left, right) => {
                return Some([self.claims(left)?, self.claims(right)?].concat());
            }
            ExprKind::Binary(BinaryOp::Implies, premise, conclusion) => {
                let header = format!("if ({}) {{", self.value(premise)?.text);
                return Some(block(&header, &self.claims(conclusion)?, &["}"]));
            }
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::Equivalent, left, right)
                if self.is_exact(left) && self.is_exact(right) =>
            {
                return self.equality(left, right);
            }
            ExprKind::Quantified(all)
                if all.quantifier == Quantifier::Forall
                    && let Some(loops) = self.for_each(all) =>
            {
                return Some(loops);
            }
            ExprKind::Binary(BinaryOp::Equal, object, other) if is_null(other) => {
                ("assertNull", &**object)
            }
            ExprKind::Binary(BinaryOp::NotEqual, object, other) if is_null(other) => {
                ("assertNotNull", &**object)
            }
            ExprKind::Unary(UnaryOp::Not, operand) => ("assertFalse", &**operand),
            _ => ("assertTrue", condition),
        };
        Some(vec![format!("{assertion}({});", self.value(operand)?.text)])
    }

    /// Whether `assertEquals` compares it as `==` does.
    fn is_exact(&self, expr: &Expr) -> bool {
        let primitive = self.typed(expr.span).and_then(|typed| typed.ty.primitive());
        primitive.is_some_and(|primitive| !primitive.is_floating())
    }

    /// The side that speaks of the result, or else the left one, is the actual value.
    fn equality(&mut self, left: &'a Expr, right: &'a Expr) -> Option<Vec<String>> {
        let has_result =
            |side: &Expr| side.descendants().any(|expr| matches!(expr.kind, ExprKind::Result));
        let is_reversed = has_result(right) && !has_result(left);
        let (actual, expected) = if is_reversed { (right, left) } else { (left, right) };
        let mut sides = [self.value(expected)?, self.value(actual)?];
        if sides.iter().any(|side| side.number == Number::Big) {
            sides = sides.map(|side| side.big());
        }
        Some(vec![format!("assertEquals({}, {});", sides[0].text, sides[1].text)])
    }
}
