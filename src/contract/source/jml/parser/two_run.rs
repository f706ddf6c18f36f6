//! The clauses that speak of two calls.

use super::clause::not_checked;
use super::{Parsed, Parser};
use crate::contract::source::jml::syntax::{ClauseKind, Expr, ExprKind};

impl Parser<'_> {
    pub(super) fn relates(&mut self) -> Parsed<ClauseKind> {
        let claim = self.expression()?;
        let given = if self.eat("\\given") { Some(self.expression()?) } else { None };
        Ok(ClauseKind::Relates { claim, given })
    }

    /// What is declassified may show in the outputs, just as what follows `\by`.
    pub(super) fn determines(&mut self) -> Parsed<ClauseKind> {
        let outputs = self.observed()?;
        self.expect("\\by")?;
        let mut inputs = if self.eat("\\itself") {
            outputs.iter().filter(|output| is_known_before_call(output)).cloned().collect()
        } else {
            self.observed()?
        };
        while self.eat("\\declassifies") {
            inputs.extend(self.observed()?);
        }
        if self.at("\\erases") || self.at("\\new_objects") {
            return Err(not_checked(self.peek()));
        }
        Ok(ClauseKind::Determines { outputs, inputs })
    }

    /// An array is compared by its content, so `a[*]` is as good as `a`.
    fn observed(&mut self) -> Parsed<Vec<Expr>> {
        if self.eat("\\nothing") {
            return Ok(Vec::new());
        }
        self.comma_separated(|parser| {
            let expr = parser.expression()?;
            Ok(match expr.kind {
                ExprKind::Slice { array, first: None, last: None } => *array,
                _ => expr,
            })
        })
    }
}

fn is_known_before_call(expr: &Expr) -> bool {
    !expr.descendants().any(|inner| matches!(inner.kind, ExprKind::Result))
}
