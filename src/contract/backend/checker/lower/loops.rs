//! The loops that try a quantifier's variables with the values of their domains.

use super::arithmetic::exact;
use super::value::{Repr, Value};
use super::{Lowered, Lowering, Time, samples};
use crate::contract::model::domain::{Domain, Level, Limit, Side};
use crate::contract::model::{Expr, Quantified, Range};
use crate::contract::runtime::SNAPSHOTS;
use crate::contract::weave::{emit, open};
use crate::java::{BinaryOp, Primitive};
use crate::note::contract::Unchecked;
use std::sync::Arc;

/// How far a table for `\old` reaches past the range at entry, which a call often grows by one.
const TABLE_MARGIN: i64 = 1;

/// Writes what the innermost loop does.
type Body<'a, 'b> = &'b mut dyn FnMut(&mut Lowering<'a>) -> Lowered<()>;

/// The loops of nested quantifiers, for filling a table at entry.
pub(super) fn for_each_instance_at_entry<'a>(
    lower: &mut Lowering<'a>,
    quantifiers: &[Arc<Quantified>],
    body: Body<'a, '_>,
) -> Lowered<()> {
    let Some((outermost, inner)) = quantifiers.split_first() else { return body(lower) };
    let loops = Loops { when_undefined: "", margin: TABLE_MARGIN };
    let rest = &mut |lower: &mut Lowering<'a>| for_each_instance_at_entry(lower, inner, body);
    let plan = samples::plan(lower, outermost)?;
    loops.write(lower, &plan.levels, rest).map(drop)
}

/// How the loops of one quantifier behave.
pub struct Loops<'p> {
    /// The statement to run when the domain of a variable is undefined.
    pub when_undefined: &'p str,
    /// How far each interval is widened on both sides.
    pub margin: i64,
}

impl Loops<'_> {
    /// Writes nested loops around a body. Gives the number by which the first variable is shown.
    pub(super) fn write<'a>(
        &self,
        lower: &mut Lowering<'a>,
        levels: &[Level<'_>],
        body: Body<'a, '_>,
    ) -> Lowered<usize> {
        let Some((level, inner)) = levels.split_first() else { return body(lower).map(|()| 0) };
        let (variable, ty) = (level.variable, level.variable.ty.java());
        let (is_defined, label) = (lower.java.variable("boolean", "false"), lower.java.fresh());
        let mut shown = 0;
        lower.attempt("", |lower| {
            let current = self.open(lower, level, &is_defined)?;
            lower.java.spend_step();
            let value = Value::new(variable.id.java_name(&variable.name), Repr::of(ty));
            emit!(lower.java.code, "{0} {value} = ({0}) {current};", ty.text);
            shown = lower.show(&variable.text, &value, ty);
            lower.variables.insert(variable.id, value);
            self.write(lower, inner, body)?;
            lower.java.code.close();
            Ok(())
        })?;
        // `a != null && 0 <= i && i < a.length` is empty for a null array, and not undefined.
        open!(lower.java.code, "{label}: if (!{is_defined})");
        for guard in level.outer_guards.iter().filter(|_| self.margin == 0) {
            lower.attempt("", |lower| {
                emit!(lower.java.code, "if (!{}) break {label};", lower.primitive(guard)?);
                Ok(())
            })?;
        }
        lower.java.code.line(self.when_undefined);
        lower.java.code.close();
        Ok(shown)
    }

    /// Evaluates a domain, sets the flag `is_defined`, and opens the loop. Gives the current value.
    fn open(
        &self,
        lower: &mut Lowering<'_>,
        level: &Level<'_>,
        is_defined: &str,
    ) -> Lowered<String> {
        let ty = level.variable.ty.java();
        let range = ty.primitive().and_then(Range::of);
        let values = match &level.domain {
            Domain::Interval(lower_limit, upper_limit) => {
                let limits = [lower_limit.as_ref(), upper_limit.as_ref()];
                return self.open_interval(lower, limits, range.unwrap_or(Range::LONG), is_defined);
            }
            Domain::Booleans => "new java.lang.Object[] {false, true}".to_owned(),
            Domain::EnumConstants => format!("{}.values()", ty.text),
            Domain::Samples(lower_limit, upper_limit) => {
                let limits = [lower_limit.as_ref(), upper_limit.as_ref()];
                let ends = range.map(|range| self.ends(lower, limits, range)).transpose()?;
                samples::of(lower, level.variable, ends)
            }
            Domain::Members(collection) if collection.ty.is_typed_collection() => {
                let members = format!("{}.asList()", lower.value(collection)?);
                format!("{SNAPSHOTS}.members({members}, {})", !ty.may_be_mutable())
            }
            Domain::Members(collection) if collection.ty.is_spec_value() => {
                format!("{}.members()", lower.value(collection)?)
            }
            Domain::Members(collection) => {
                format!(
                    "{SNAPSHOTS}.members({}, {})",
                    lower.value(collection)?,
                    !ty.may_be_mutable()
                )
            }
            Domain::Points(points) => {
                let point = |point: &&Expr| match range {
                    Some(_) => Ok(format!("(long) {}", lower.primitive(point)?.saturated())),
                    None => Ok(lower.value(point)?.to_string()),
                };
                let values = points.iter().map(point).collect::<Lowered<Vec<_>>>()?.join(", ");
                let list = format!("java.util.Arrays.asList(new java.lang.Object[] {{{values}}})");
                format!("{SNAPSHOTS}.members({list}, {})", range.is_some())
            }
        };
        let java = &mut lower.java;
        let (values, member) = (java.variable("java.lang.Object[]", &values), java.fresh());
        emit!(java.code, "{is_defined} = true;");
        open!(java.code, "for (java.lang.Object {member} : {values})");
        if let (Domain::Samples(..), Some(_)) = (&level.domain, ty.primitive()) {
            return Ok(format!("({}) {member}", if range.is_some() { "long" } else { "double" }));
        }
        if let (Domain::Points(_), Some(Range { least, most })) = (&level.domain, range) {
            let word = java.variable("long", &format!("(java.lang.Long) {member}"));
            emit!(java.code, "if ({word} < {least}L || {word} > {most}L) continue;");
            return Ok(word);
        }
        // Members of another type are skipped. Unlike `instanceof`, a cast works for any generic type.
        emit!(java.code, "if ({member} == null) continue;");
        emit!(java.code, "try {{ var $member = ({}) {member}; }}", ty.text);
        emit!(java.code, "catch (java.lang.ClassCastException $other) {{ continue; }}");
        Ok(member)
    }

    /// Java for the first and the last value of an interval. The range is that of the variable's type.
    fn ends(
        &self,
        lower: &mut Lowering<'_>,
        [from, to]: [Option<&Limit<'_>>; 2],
        range: Range,
    ) -> Lowered<[String; 2]> {
        let mut end =
            |end: Option<&Limit<'_>>, side, extreme: i64, margin: i64| -> Lowered<String> {
                let Some(end) = end else { return Ok(format!("{extreme}L")) };
                let mut value = limit(lower, end, side)?;
                if margin != 0 {
                    value = exact(
                        &mut lower.java,
                        BinaryOp::Add,
                        &value,
                        &Value::constant(margin, Primitive::Int),
                    );
                }
                Ok(lower.java.variable(
                    "long",
                    &format!("{}({extreme}L, {})", tighter(side), value.saturated()),
                ))
            };
        let first = end(from, Side::Lower, range.least, -self.margin)?;
        Ok([first, end(to, Side::Upper, range.most, self.margin)?])
    }

    fn open_interval(
        &self,
        lower: &mut Lowering<'_>,
        limits: [Option<&Limit<'_>>; 2],
        range: Range,
        is_defined: &str,
    ) -> Lowered<String> {
        let [first, last] = self.ends(lower, limits, range)?;
        let current = lower.java.fresh();
        // The first test stops a counter that has wrapped past the greatest long.
        let has_not_wrapped = if range.most == i64::MAX {
            format!("{first} <= {current} && ")
        } else {
            String::new()
        };
        emit!(lower.java.code, "{is_defined} = true;");
        open!(
            lower.java.code,
            "for (long {current} = {first}; {has_not_wrapped}{current} <= {last}; {current}++)"
        );
        Ok(current)
    }
}

/// The function that gives the tighter of two limits on a side.
fn tighter(side: Side) -> &'static str {
    if side == Side::Lower { "java.lang.Math.max" } else { "java.lang.Math.min" }
}

fn limit(lower: &mut Lowering<'_>, whole: &Limit<'_>, side: Side) -> Lowered<Value> {
    // A variable that starts as the loosest limit of a side.
    let loosest = |lower: &mut Lowering<'_>, side| {
        let start = if side == Side::Lower { i64::MIN } else { i64::MAX };
        Value::new(lower.java.variable("long", &format!("{start}L")), Repr::Integer(Range::LONG))
    };
    match whole {
        Limit::Value(expr) if lower.time == Time::Entry && expr.mentions_result() => {
            Err(Unchecked::ResultAtEntry)
        }
        Limit::Value(expr) => {
            let value = lower.primitive(expr)?;
            let Repr::Floating(_) = value.repr else { return Ok(value) };
            let outward = if side == Side::Lower { "floor" } else { "ceil" };
            Ok(lower.java.temporary(
                &format!("(long) java.lang.Math.{outward}({value})"),
                Repr::Integer(Range::LONG),
            ))
        }
        Limit::Sum(offset, terms) => terms.iter().try_fold(
            Value::constant(*offset, Primitive::Int),
            |sum, (is_subtracted, term)| {
                let term = limit(lower, term, side.flipped_if(*is_subtracted))?;
                let op = if *is_subtracted { BinaryOp::Subtract } else { BinaryOp::Add };
                Ok(exact(&mut lower.java, op, &sum, &term))
            },
        ),
        Limit::Tightest(limits) | Limit::Loosest(limits) if limits.len() == 1 => {
            limit(lower, &limits[0], side)
        }
        Limit::Tightest(limits) => {
            // One limit may be undefined where another has already made the range empty.
            let (result, any) = (loosest(lower, side), lower.java.variable("boolean", "false"));
            for each in limits {
                lower.attempt("", |lower| {
                    let value = limit(lower, each, side)?.saturated();
                    emit!(lower.java.code, "{result} = {}({result}, {value});", tighter(side));
                    emit!(lower.java.code, "{any} = true;");
                    Ok(())
                })?;
            }
            lower.java.give_up_if(&format!("!{any}"));
            Ok(result)
        }
        Limit::Loosest(limits) => {
            let opposite = side.flipped_if(true);
            let result = loosest(lower, opposite);
            for each in limits {
                let value = limit(lower, each, side)?.saturated();
                emit!(lower.java.code, "{result} = {}({result}, {value});", tighter(opposite));
            }
            Ok(result)
        }
    }
}
