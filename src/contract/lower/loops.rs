//! The loops that try a quantifier's variables with the values of their domains.

use super::numeric::{Range, constant, saturated};
use super::old::mentions_result;
use super::{BUDGET, CUT, Lowered, Lowering, MATH, Repr, SNAPSHOTS, Time, Val};
use crate::contract::ast::{BinaryOp, Expr, ExprKind, Local, Problem, Quantified};
use crate::contract::domain::{self, Domain, Level, Limit, Plan, Side};
use crate::java::{Primitive, Shape, Type};

/// How far a table for `\old` reaches past the range at entry, which a call often grows by one.
const TABLE_MARGIN: i64 = 1;

pub(super) type Body<'a, 'b> = &'b mut dyn FnMut(&mut Lowering<'a>) -> Lowered<()>;

/// How the loops of one quantifier behave.
pub(super) struct Loops<'p> {
    /// The statement to run when the domain of a variable is undefined.
    pub when_undefined: &'p str,
    pub margin: i64,
}

impl<'a> Lowering<'a> {
    pub(super) fn plan(&self, quantified: &'a Quantified) -> Lowered<Plan<'a>> {
        let (types, file) = (self.surroundings.types, self.part.scope.file);
        domain::plan(quantified, &|span| types.get(file, span)).map_err(|variable| {
            let message = format!("`{}` has no finite range", variable.name);
            Problem::unsupported(variable.span.start, message)
        })
    }

    pub(super) fn for_each_instance_at_entry(
        &mut self,
        quantifiers: &[&'a Expr],
        body: Body<'a, '_>,
    ) -> Lowered<()> {
        let Some((Expr { kind: ExprKind::Quantified(outermost), .. }, inner)) =
            quantifiers.split_first()
        else {
            return body(self);
        };
        let loops = Loops { when_undefined: "", margin: TABLE_MARGIN };
        let levels = self.plan(outermost)?.levels;
        self.for_each(&levels, &loops, &mut |lowering| {
            lowering.for_each_instance_at_entry(inner, body)
        })
        .map(drop)
    }

    /// Writes nested loops around a body. Gives the number that the first variable is shown by.
    pub(super) fn for_each(
        &mut self,
        levels: &[Level<'a>],
        loops: &Loops<'_>,
        body: Body<'a, '_>,
    ) -> Lowered<usize> {
        let Some((level, inner)) = levels.split_first() else { return body(self).map(|()| 0) };
        let (variable, ty) = (level.variable, &self.typed(level.variable.span)?.ty);
        let (defined, label) = (self.variable("boolean", "false"), self.fresh());
        let mut shown = 0;
        self.attempt("", |lowering| {
            let value = lowering.open_loop(level, ty, loops.margin, &defined)?;
            emit!(lowering, "if ({BUDGET}.instance()) {CUT}");
            shown = lowering.bind(variable, ty, &value);
            lowering.for_each(inner, loops, body)?;
            emit!(lowering, "}}");
            Ok(())
        })?;
        // `a != null && 0 <= i && i < a.length` is empty for a null array, and not undefined.
        emit!(self, "{label}: if (!{defined}) {{");
        for guard in level.outer_guards.iter().filter(|_| loops.margin == 0) {
            self.attempt("", |lowering| {
                let holds = lowering.condition(guard)?;
                emit!(lowering, "if (!{holds}) break {label};");
                Ok(())
            })?;
        }
        emit!(self, "{} }}", loops.when_undefined);
        Ok(shown)
    }

    fn bind(&mut self, variable: &Local, ty: &Type, value: &str) -> usize {
        let val = Val::new(variable.java_name(), Repr::of(ty));
        emit!(self, "{0} {1} = ({0}) {value};", ty.text, val.code);
        let shown = self.show(variable.span, &val, ty);
        self.locals.insert(variable.span, val);
        shown
    }

    /// Evaluates a domain, sets a flag, and opens the loop over it. Gives the current value.
    fn open_loop(
        &mut self,
        level: &Level<'a>,
        ty: &Type,
        margin: i64,
        defined: &str,
    ) -> Lowered<String> {
        let range = ty.primitive().and_then(Range::of);
        let by_value = !matches!(ty.shape, Shape::Object | Shape::Array { .. });
        let values = match &level.domain {
            Domain::Interval(lower, upper) => {
                let limits = (lower.as_ref(), upper.as_ref());
                return self.open_interval(limits, range.unwrap_or(Range::LONG), margin, defined);
            }
            Domain::Booleans => "new java.lang.Object[] {false, true}".to_owned(),
            Domain::EnumConstants => format!("{}.values()", ty.text),
            Domain::Members(collection) => {
                format!("{SNAPSHOTS}.members({}, {by_value})", self.value(collection)?.code)
            }
            Domain::Points(points) => {
                let values = points.iter().map(|point| self.point(point, range.is_some()));
                let values = values.collect::<Lowered<Vec<_>>>()?.join(", ");
                let list = format!("java.util.Arrays.asList(new java.lang.Object[] {{{values}}})");
                format!("{SNAPSHOTS}.members({list}, {})", range.is_some())
            }
        };
        let (values, member) = (self.variable("java.lang.Object[]", &values), self.fresh());
        emit!(self, "{defined} = true; for (java.lang.Object {member} : {values}) {{");
        if let (Domain::Points(_), Some(Range { least, most })) = (&level.domain, range) {
            let word = self.variable("long", &format!("(java.lang.Long) {member}"));
            emit!(self, "if ({word} < {least}L || {word} > {most}L) continue;");
            return Ok(word);
        }
        // Unlike `instanceof`, a cast works for any generic type.
        emit!(
            self,
            "if ({member} == null) continue; try {{ var $member = ({}) {member}; }}",
            ty.text
        );
        emit!(self, "catch (java.lang.ClassCastException $other) {{ continue; }}");
        Ok(member)
    }

    fn point(&mut self, point: &'a Expr, is_integer: bool) -> Lowered<String> {
        if is_integer {
            Ok(format!("(long) {}", saturated(&self.primitive(point)?)))
        } else {
            Ok(self.value(point)?.code)
        }
    }

    fn open_interval(
        &mut self,
        (lower, upper): (Option<&Limit<'a>>, Option<&Limit<'a>>),
        range: Range,
        margin: i64,
        defined: &str,
    ) -> Lowered<String> {
        let mut end = |limit: Option<&Limit<'a>>, side, extreme: i64| {
            let Some(limit) = limit else { return Ok(format!("{extreme}L")) };
            let (tighter, margin) =
                if side == Side::Lower { ("max", -margin) } else { ("min", margin) };
            let mut value = self.limit(limit, side)?;
            if margin != 0 {
                value = self.unbounded(BinaryOp::Add, &value, &constant(margin, Primitive::Int));
            }
            Ok(self
                .variable("long", &format!("{MATH}.{tighter}({extreme}L, {})", saturated(&value))))
        };
        let (first, last) =
            (end(lower, Side::Lower, range.least)?, end(upper, Side::Upper, range.most)?);
        let current = self.fresh();
        // The first test stops a counter that has wrapped past the greatest long.
        let wraps = if range.most == i64::MAX {
            format!("{first} <= {current} && ")
        } else {
            String::new()
        };
        let within = format!("{wraps}{current} <= {last}");
        emit!(self, "{defined} = true; for (long {current} = {first}; {within}; {current}++) {{");
        Ok(current)
    }

    fn limit(&mut self, limit: &Limit<'a>, side: Side) -> Lowered<Val> {
        match limit {
            Limit::Value(expr) => self.limit_value(expr, side),
            Limit::Sum(offset, terms) => {
                let mut sum = constant(*offset, Primitive::Int);
                for (subtracted, term) in terms {
                    let term = self.limit(term, side.flipped_if(*subtracted))?;
                    sum = self.unbounded(
                        if *subtracted { BinaryOp::Subtract } else { BinaryOp::Add },
                        &sum,
                        &term,
                    );
                }
                Ok(sum)
            }
            Limit::Tightest(limits) | Limit::Loosest(limits) if limits.len() == 1 => {
                self.limit(&limits[0], side)
            }
            Limit::Tightest(limits) => {
                let (result, keep) = self.extreme(side);
                // One may be undefined where another has already made the range empty.
                let any = self.variable("boolean", "false");
                for limit in limits {
                    self.attempt("", |lowering| {
                        let value = saturated(&lowering.limit(limit, side)?);
                        emit!(lowering, "{0} = {keep}({0}, {value}); {any} = true;", result.code);
                        Ok(())
                    })?;
                }
                self.give_up_if(&format!("!{any}"));
                Ok(result)
            }
            Limit::Loosest(limits) => {
                let (result, keep) = self.extreme(side.flipped_if(true));
                for limit in limits {
                    let value = saturated(&self.limit(limit, side)?);
                    emit!(self, "{0} = {keep}({0}, {value});", result.code);
                }
                Ok(result)
            }
        }
    }

    /// A variable that starts as the loosest limit of a side, and the function that tightens it.
    fn extreme(&mut self, side: Side) -> (Val, String) {
        let (start, keep) = if side == Side::Lower { (i64::MIN, "max") } else { (i64::MAX, "min") };
        let name = self.variable("long", &format!("{start}L"));
        (Val::new(name, Repr::Integer(Range::LONG)), format!("{MATH}.{keep}"))
    }

    fn limit_value(&mut self, expr: &'a Expr, side: Side) -> Lowered<Val> {
        if self.time == Time::Entry && mentions_result(expr) {
            return Err(Problem::unsupported(expr.span.start, "`\\result` has no value at entry"));
        }
        let val = self.primitive(expr)?;
        let Repr::Floating(_) = val.repr else { return Ok(val) };
        let outward = if side == Side::Lower { "floor" } else { "ceil" };
        Ok(self.temporary(
            &format!("(long) {MATH}.{outward}({})", val.code),
            Repr::Integer(Range::LONG),
        ))
    }
}
