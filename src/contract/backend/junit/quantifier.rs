//! Quantifiers, as streams or as loops.

use super::java::{BIG, Java, Number, PRIMARY};
use super::operator::fitted;
use super::{Restater, assertion, declarable};
use crate::contract::model::domain::{Domain, Level, Limit, Plan, Side, plan};
use crate::contract::model::{Expr, ExprKind, Quantified, Quantifier, Range};
use crate::input::block;
use crate::java::{BinaryOp, Primitive, Type};

/// One variable of a quantifier.
struct Loop {
    name: String,
    values: Values,
    /// What must hold for an instance to count, once this variable has its value.
    condition: Option<Java>,
}

enum Values {
    Interval {
        ty: Primitive,
        first: String,
        end: Java,
        includes_end: bool,
    },
    /// An expression for a stream.
    Objects(String),
}

impl Loop {
    fn stream(&self) -> Java {
        let all = match &self.values {
            Values::Interval { ty, first, end, includes_end } => {
                let class = if *ty == Primitive::Long { "LongStream" } else { "IntStream" };
                let closed = if *includes_end { "Closed" } else { "" };
                format!("java.util.stream.{class}.range{closed}({first}, {})", end.text)
            }
            Values::Objects(stream) => stream.clone(),
        };
        let all = Java::new(&all, PRIMARY);
        self.condition.as_ref().map_or(all.clone(), |holds| self.apply(&all, "filter", holds))
    }

    fn apply(&self, stream: &Java, method: &str, body: &Java) -> Java {
        stream.dot(&format!("{method}({} -> {})", self.name, body.text))
    }

    /// `\sum`, `\product`, `\min` or `\max` of a term.
    fn aggregate(&self, quantifier: Quantifier, term: &Java, ty: &Type) -> Option<Java> {
        let is_long = matches!(self.values, Values::Interval { ty: Primitive::Long, .. });
        let longs = self.apply(&self.stream(), if is_long { "map" } else { "mapToLong" }, term);
        let (range, class) = (term.number.range(), ty.primitive()?.box_name());
        let sums = range.and_then(|range| range.apply(BinaryOp::Multiply, Range::INSTANCES));
        let extreme = |method: &str, empty: &str| {
            let number = Number::Long(range?.union(Range::of(ty.primitive()?)?));
            Some(longs.dot(&format!("{method}().orElse({class}.{empty})")).of(number))
        };
        let (start, operation) = match (quantifier, sums) {
            _ if term.number == Number::None => return None,
            (Quantifier::Min, _) => return extreme("min", "MAX_VALUE"),
            (Quantifier::Max, _) => return extreme("max", "MIN_VALUE"),
            (Quantifier::Product, _) => ("ONE", "multiply"),
            (_, Some(sums)) => return Some(longs.dot("sum()").of(Number::Long(sums))),
            (_, None) => ("ZERO", "add"),
        };
        let method = if matches!(self.values, Values::Objects(_)) { "map" } else { "mapToObj" };
        let terms = self.apply(&self.stream(), method, &term.big());
        Some(terms.dot(&format!("reduce({BIG}.{start}, {BIG}::{operation})")).of(Number::Big))
    }
}

pub(super) fn as_stream(cx: &mut Restater<'_>, quantified: &Quantified, ty: &Type) -> Option<Java> {
    let plan = plan(quantified).ok()?;
    let loops = loops(cx, &plan)?;
    let mut value = cx.value(plan.body)?;
    for (depth, each) in loops.iter().rev().enumerate() {
        cx.names.release(&each.name);
        value = match quantified.quantifier {
            Quantifier::Forall => each.apply(&each.stream(), "allMatch", &value),
            Quantifier::Exists => each.apply(&each.stream(), "anyMatch", &value),
            Quantifier::Count if depth == 0 => {
                let instances = each.apply(&each.stream(), "filter", &value);
                instances.dot("count()").of(Number::Long(Range::INSTANCES))
            }
            other => each.aggregate(other, &value, ty)?,
        };
    }
    Some(if quantified.wraps && value.number != Number::None { value.cast(ty) } else { value })
}

/// A `\forall` as `for` loops around assertions. None if it holds another quantifier, whose lambda
/// could not use the variables of the loops.
pub(super) fn as_loops(cx: &mut Restater<'_>, quantified: &Quantified) -> Option<Vec<String>> {
    let plan = plan(quantified).ok()?;
    let mut inside = plan.ranges.iter().chain([&plan.body]).flat_map(|expr| expr.descendants());
    let is_simple = !inside.any(|expr| matches!(expr.kind, ExprKind::Quantified(_)))
        && plan.levels.iter().all(|level| matches!(level.domain, Domain::Interval(..)));
    let loops = is_simple.then(|| loops(cx, &plan))??;
    let mut lines = assertion::for_condition(cx, plan.body)?;
    for Loop { name, values, condition } in loops.iter().rev() {
        cx.names.release(name);
        let Values::Interval { ty, first, end, includes_end } = values else { return None };
        if let Some(holds) = condition {
            lines = block(&format!("if ({}) {{", holds.text), &lines, &["}"]);
        }
        let order = if *includes_end { BinaryOp::AtMost } else { BinaryOp::Less };
        let test = Java::new(name, PRIMARY).join(order, end).text;
        let header = format!("for ({} {name} = {first}; {test}; {name}++) {{", ty.name());
        lines = block(&header, &lines, &["}"]);
    }
    Some(lines)
}

fn loops(cx: &mut Restater<'_>, plan: &Plan<'_>) -> Option<Vec<Loop>> {
    // In `a != null && 0 <= i && i < a.length`, the bound would be evaluated before its guard.
    if !plan.levels.first()?.outer_guards.is_empty() {
        return None;
    }
    let mut conditions: Vec<_> = plan.ranges.iter().flat_map(|range| range.conjuncts()).collect();
    let mut all_loops = Vec::new();
    for (index, level) in plan.levels.iter().enumerate() {
        let name = cx.names.fresh(&level.variable.name);
        let values = values(cx, level, &name)?;
        let inner = &plan.levels[index + 1..];
        let waits = |expr: &Expr| {
            expr.free_variables().any(|local| inner.iter().any(|level| level.variable == local))
        };
        let own: Vec<_> = conditions.extract_if(.., |condition| !waits(condition)).collect();
        let tested = own.into_iter().filter(|condition| !is_bound(level, condition));
        let tested = tested.collect::<Vec<_>>().into_iter().map(|each| cx.value(each));
        let all = tested.collect::<Option<Vec<_>>>()?.into_iter();
        let condition = all.reduce(|first, second| first.join(BinaryOp::And, &second));
        all_loops.push(Loop { name, values, condition });
    }
    Some(all_loops)
}

/// Whether a condition says no more than the interval of a variable does.
fn is_bound(level: &Level<'_>, condition: &Expr) -> bool {
    let ExprKind::Binary(op, left, right) = &condition.kind else { return false };
    let bounds = |variable: &Expr, bound: &Expr| {
        let ty = bound.java_type().unboxed();
        variable.as_variable() == Some(level.variable)
            && bound.free_variables().all(|local| local != level.variable)
            && ty.is_some_and(|ty| ty.range().is_some())
    };
    matches!(level.domain, Domain::Interval(..))
        && op.is_order()
        && (bounds(left, right) || bounds(right, left))
}

/// Also makes the variable known under its name in the test.
fn values(cx: &mut Restater<'_>, level: &Level<'_>, name: &str) -> Option<Values> {
    let ty = level.variable.ty.java();
    let mut variable = Java::typed(name, PRIMARY, ty);
    let values = match &level.domain {
        Domain::Interval(Some(lower), Some(upper)) => {
            let ty = ty.primitive().filter(|ty| ty.bytes() >= 4)?;
            let first = limit(cx, lower, Side::Lower, ty, 0)?;
            let includes_end = !matches!(single(upper), Limit::Sum(-1, _));
            let end = limit(cx, upper, Side::Upper, ty, (!includes_end).into())?;
            let (least, most) = (first.number.range()?.least, end.number.range()?.most);
            let most = most.saturating_sub((!includes_end).into()).max(least);
            variable.number = variable.number.narrowed(Range { least, most });
            Values::Interval { ty, first: first.text, end, includes_end }
        }
        Domain::Members(collection) => Values::Objects(cx.value(collection)?.dot("stream()").text),
        Domain::Booleans => Values::Objects("java.util.stream.Stream.of(false, true)".to_owned()),
        Domain::EnumConstants => {
            Values::Objects(format!("java.util.Arrays.stream({}.values())", declarable(ty)))
        }
        Domain::Interval(..) | Domain::Points(_) | Domain::Samples(..) => return None,
    };
    cx.variables.insert(level.variable.id, variable);
    Some(values)
}

/// `extra` is added to a limit that is one sum: it turns `i <= n - 1` back into `i < n`.
fn limit(
    cx: &mut Restater<'_>,
    whole: &Limit<'_>,
    side: Side,
    ty: Primitive,
    extra: i64,
) -> Option<Java> {
    match single(whole) {
        Limit::Value(expr) => fitted(cx, expr, ty),
        Limit::Sum(offset, terms) => sum(cx, offset + extra, terms, side, ty),
        choice @ (Limit::Tightest(all) | Limit::Loosest(all)) => {
            let is_least = matches!(choice, Limit::Tightest(_)) == (side == Side::Upper);
            let method = if is_least { "min" } else { "max" };
            let number = if ty == Primitive::Long {
                Number::Long(Range::LONG)
            } else {
                Number::Int(Range::INT)
            };
            let all = all.iter().map(|each| limit(cx, each, side, ty, 0));
            all.collect::<Option<Vec<_>>>()?.into_iter().reduce(|first, second| {
                Java::new(&format!("Math.{method}({}, {})", first.text, second.text), PRIMARY)
                    .of(number)
            })
        }
    }
}

fn sum(
    cx: &mut Restater<'_>,
    mut offset: i64,
    terms: &[(bool, Limit<'_>)],
    side: Side,
    ty: Primitive,
) -> Option<Java> {
    let operator = |is_subtracted| if is_subtracted { BinaryOp::Subtract } else { BinaryOp::Add };
    let mut total: Option<Java> = None;
    for (is_subtracted, term) in terms {
        if let Limit::Value(Expr { kind: ExprKind::Integer(value, Primitive::Int), .. }) = term {
            offset += if *is_subtracted { -value } else { *value };
            continue;
        }
        let term = limit(cx, term, side.flipped_if(*is_subtracted), ty, 0)?;
        let start = total.or_else(|| is_subtracted.then(|| Java::integer(0, Primitive::Int)));
        total = Some(
            start.map_or(term.clone(), |start| start.fittingly(operator(*is_subtracted), &term)),
        );
    }
    Some(match total {
        Some(total) if offset == 0 => total,
        Some(total) => {
            total.fittingly(operator(offset < 0), &Java::integer(offset.abs(), Primitive::Int))
        }
        None => Java::integer(offset, Primitive::Int),
    })
}

/// A choice of one limit is that limit.
fn single<'l, 'e>(limit: &'l Limit<'e>) -> &'l Limit<'e> {
    match limit {
        Limit::Tightest(all) | Limit::Loosest(all) if all.len() == 1 => single(&all[0]),
        _ => limit,
    }
}
