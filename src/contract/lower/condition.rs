//! Conditions: whether they hold, and for preconditions how far they are from holding.

use super::numeric::{as_wide, cast_to, floating_type, saturated};
use super::{COMPARISONS, DISTANCE, Lowered, Lowering, MATH, Repr, Val};
use crate::contract::ast::{BinaryOp, Expr, ExprKind, Quantifier, ShortCircuit, UnaryOp};
use crate::java::Primitive;

/// Added for each conjunct that was not reached. It exceeds the distance of any two longs, so
/// getting past a conjunct always counts as progress.
const UNREACHED: u64 = 1 << 43;

pub(super) struct Comparison {
    pub holds: Val,
    /// Java for how far apart the operands are.
    gap: String,
}

impl<'a> Lowering<'a> {
    pub(super) fn short_circuit(
        &mut self,
        expr: &Expr,
        rule: ShortCircuit,
        left: &'a Expr,
        right: &'a Expr,
    ) -> Lowered<Val> {
        let result = self.variable("boolean", &rule.result.to_string());
        let first = self.condition(left)?;
        self.count_trigger(expr, &first);
        emit!(self, "if ({first} != {}) {{", rule.left);
        let second = self.condition(right)?;
        emit!(self, "{result} = {}{second}; }}", if rule.negates_right { "!" } else { "" });
        Ok(Val::new(result, Repr::Boolean))
    }

    pub(super) fn comparison(
        &mut self,
        op: BinaryOp,
        left: &'a Expr,
        right: &'a Expr,
    ) -> Lowered<Comparison> {
        // The sites of the program's own comparisons are not negative.
        let (symbol, site) = (op.symbol(), format!("~{}", right.span.start));
        let by_identity = !op.is_order()
            && self.type_of(left)?.is_reference()
            && self.type_of(right)?.is_reference();
        let (first, second) = if by_identity {
            (self.value(left)?, self.value(right)?)
        } else {
            (self.primitive(left)?, self.primitive(right)?)
        };
        let is_number = |val: &Val| !matches!(val.repr, Repr::Boolean | Repr::Reference);
        let plain = format!("{} {symbol} {}", first.code, second.code);
        let (holds, log, operands) = if !is_number(&first) || !is_number(&second) {
            return Ok(Comparison {
                holds: self.temporary(&plain, Repr::Boolean),
                gap: format!("{DISTANCE}.UNIT"),
            });
        } else if let Some(ty) = floating_type(&first, &second) {
            let (a, b) = (cast_to(&first, ty).code, cast_to(&second, ty).code);
            (format!("{a} {symbol} {b}"), "floats", format!("{a}, {b}, {site}"))
        } else {
            let is_wide = first.repr == Repr::Wide || second.repr == Repr::Wide;
            let wide = format!("{}.compare({}) {symbol} 0", as_wide(&first), as_wide(&second));
            let operands = format!("{}, {}, {site}", saturated(&first), saturated(&second));
            (if is_wide { wide } else { plain }, "integers", operands)
        };
        emit!(self, "{COMPARISONS}.{log}({operands});");
        let gap = format!("{DISTANCE}.between({operands})");
        Ok(Comparison { holds: self.temporary(&holds, Repr::Boolean), gap })
    }

    pub(super) fn conditional(
        &mut self,
        expr: &Expr,
        test: &'a Expr,
        branches: [&'a Expr; 2],
    ) -> Lowered<Val> {
        let ty = self.type_of(expr)?;
        let test = self.condition(test)?;
        let mut lower = |branch: &'a Expr| {
            self.aside(|lowering| match ty.primitive() {
                Some(floating) if floating.is_floating() => {
                    Ok(cast_to(&lowering.primitive(branch)?, floating))
                }
                Some(_) => lowering.primitive(branch),
                None => lowering.converted(branch, ty),
            })
        };
        let (then, otherwise) = (lower(branches[0])?, lower(branches[1])?);
        let repr = match (then.1.repr, otherwise.1.repr) {
            (Repr::Integer(first), Repr::Integer(second)) => Repr::Integer(first.union(second)),
            (Repr::Wide, _) | (_, Repr::Wide) => Repr::Wide,
            _ => Repr::of(ty),
        };
        let (declared, initial) = repr.declaration(ty);
        let result = self.variable(declared, initial);
        let assign = |(code, val): (String, Val)| {
            let value = if repr == Repr::Wide { as_wide(&val) } else { val.code };
            format!("{{ {code} {result} = ({declared}) {value}; }}")
        };
        emit!(self, "if ({test}) {} else {}", assign(then), assign(otherwise));
        Ok(Val::new(result, repr))
    }

    /// A long that is 0 if a condition has the wanted value, and grows with its distance from it.
    pub(super) fn distance(&mut self, expr: &'a Expr, wanted: bool) -> Lowered<String> {
        if let ExprKind::Binary(op, left, right) = &expr.kind
            && let Some(rule) = op.short_circuit()
        {
            return self.short_circuit_distance(expr, rule, left, right, wanted);
        }
        let (holds, gap) = match &expr.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => return self.distance(operand, !wanted),
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                let Comparison { holds, gap } = self.comparison(*op, left, right)?;
                (holds.code, gap)
            }
            ExprKind::Quantified(quantified)
                if matches!(quantified.quantifier, Quantifier::Forall | Quantifier::Exists) =>
            {
                return self.quantifier_distance(expr, quantified, wanted);
            }
            ExprKind::Conditional(test, then, otherwise)
                if self.type_of(expr)?.primitive() == Some(Primitive::Boolean) =>
            {
                let (result, test) = (self.variable("long", "0"), self.condition(test)?);
                for (opening, branch) in
                    [(format!("if ({test})"), then), ("else".to_owned(), otherwise)]
                {
                    emit!(self, "{opening} {{");
                    let distance = self.distance(branch, wanted)?;
                    emit!(self, "{result} = {distance}; }}");
                }
                return Ok(result);
            }
            _ => (self.condition(expr)?, format!("{DISTANCE}.UNIT")),
        };
        Ok(self.variable("long", &format!("{holds} == {wanted} ? 0 : {gap}")))
    }

    fn short_circuit_distance(
        &mut self,
        expr: &Expr,
        rule: ShortCircuit,
        left: &'a Expr,
        right: &'a Expr,
        wanted: bool,
    ) -> Lowered<String> {
        let either_suffices = rule.result == wanted;
        let first = self.distance(left, rule.left == either_suffices)?;
        self.count_trigger(expr, &format!("({first} == 0) == {}", rule.left == either_suffices));
        let result = self.variable("long", &first);
        emit!(self, "if ({result} {} 0) {{", if either_suffices { "!=" } else { "==" });
        let second = self.distance(right, wanted != rule.negates_right)?;
        if either_suffices {
            emit!(self, "{result} = {MATH}.min({result}, {second}); }}");
        } else {
            let unreached = UNREACHED * right.conjuncts().len() as u64;
            emit!(
                self,
                "{result} = {second}; }} else {result} = {DISTANCE}.sum({result}, {unreached}L);"
            );
        }
        Ok(result)
    }
}
