//! Quantifiers: what each makes of its instances.

use super::loops::Loops;
use super::samples::IS_LEFT_OPEN;
use super::value::{Repr, Value};
use super::{Lowered, Lowering, condition, elements, samples};
use crate::contract::model::{Expr, Quantified, Quantifier, Range};
use crate::contract::runtime::{DISTANCE, EXPLANATION, LOC_SET, SEQ};
use crate::contract::weave::{emit, open};
use crate::java::{BinaryOp, Primitive};
use std::sync::Arc;

/// The distance of an `\exists` that has no instance at all.
const NO_INSTANCE: u64 = 1 << 47;

pub(super) fn value(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    quantified: &Arc<Quantified>,
) -> Lowered<Value> {
    match quantified.quantifier {
        Quantifier::Forall | Quantifier::Exists => {
            let when_empty = quantified.quantifier == Quantifier::Forall;
            let result = lower.java.variable("boolean", &when_empty.to_string());
            instances(lower, expr, quantified, Outcome::Truth(&result), |lower, body, label| {
                let holds = lower.primitive(body)?;
                emit!(
                    lower.java.code,
                    "if ({holds} != {when_empty}) {{ {result} = {}; break {label}; }}",
                    !when_empty
                );
                Ok(())
            })?;
            Ok(Value::new(result, Repr::Boolean))
        }
        Quantifier::Count => {
            let count = lower.java.variable("long", "0");
            instances(lower, expr, quantified, Outcome::Value, |lower, body, _| {
                emit!(lower.java.code, "if ({}) {count}++;", lower.primitive(body)?);
                Ok(())
            })?;
            Ok(Value::new(count, Repr::Integer(Range::INSTANCES)))
        }
        Quantifier::Union => {
            let union = lower.java.variable("var", &format!("new {LOC_SET}.Builder()"));
            instances(lower, expr, quantified, Outcome::Value, |lower, body, _| {
                emit!(lower.java.code, "{}.addTo({union});", lower.value(body)?);
                Ok(())
            })?;
            Ok(lower.java.temporary(&format!("{union}.build()"), Repr::Reference))
        }
        Quantifier::Sequence => {
            let sequence = lower.java.variable("var", &format!("new {SEQ}.Builder()"));
            instances(lower, expr, quantified, Outcome::Value, |lower, body, _| {
                emit!(lower.java.code, "{sequence}.add({});", elements::wrapped(lower, body)?);
                Ok(())
            })?;
            Ok(lower.java.temporary(&format!("{sequence}.build()"), Repr::Reference))
        }
        Quantifier::Sum | Quantifier::Product | Quantifier::Min | Quantifier::Max => {
            aggregate(lower, expr, quantified)
        }
    }
}

/// The distance of a `\forall` or an `\exists` from the wanted value.
pub(super) fn distance(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    quantified: &Arc<Quantified>,
    wanted: bool,
) -> Lowered<String> {
    let needs_all = (quantified.quantifier == Quantifier::Forall) == wanted;
    let result =
        lower.java.variable("long", &format!("{}L", if needs_all { 0 } else { NO_INSTANCE }));
    let is_decided = if needs_all { format!("{result} != 0") } else { "false".to_owned() };
    instances(
        lower,
        expr,
        quantified,
        Outcome::Distance { result: &result, is_decided: &is_decided },
        |lower, body, label| {
            let distance = condition::distance(lower, body, wanted)?;
            let code = &mut lower.java.code;
            if needs_all {
                // The search wants to know of all that is wrong, and a reader of the first.
                emit!(code, "{result} = {DISTANCE}.sum({result}, {distance});");
                emit!(code, "if ({result} != 0 && {EXPLANATION}.wanted()) break {label};");
            } else {
                emit!(code, "{result} = java.lang.Math.min({result}, {distance});");
                emit!(code, "if ({result} == 0) break {label};");
            }
            Ok(())
        },
    )?;
    Ok(result)
}

/// What a quantifier computes, with the Java variable that holds a condition's result.
#[derive(Clone, Copy)]
enum Outcome<'a> {
    Value,
    Truth(&'a str),
    /// The Java `is_decided` tells whether the instances have decided it though none has ended the loops.
    Distance {
        result: &'a str,
        is_decided: &'a str,
    },
}

/// Has `each` write what is done with the body of every instance in the range. That code may decide
/// the quantifier, by a `break` to the label that it is given. If it never does and some instance
/// was undefined, so is the quantifier. A sampled one is left open instead.
fn instances<'a>(
    lower: &mut Lowering<'a>,
    expr: &Expr,
    quantified: &Arc<Quantified>,
    outcome: Outcome<'_>,
    mut each: impl FnMut(&mut Lowering<'a>, &Expr, &str) -> Lowered<()>,
) -> Lowered<()> {
    let plan = samples::plan(lower, quantified)?;
    let conditions = plan.conditions();
    let (undefined, label) = (lower.java.variable("boolean", "false"), lower.java.fresh());
    let note_undefined = format!("{undefined} = true;");
    let is_met = lower.java.variable("boolean", "false");
    open!(lower.java.code, "{label}:");
    lower.quantifiers.push(Arc::clone(quantified));
    let loops = Loops { when_undefined: &note_undefined, margin: 0 };
    let shown = loops.write(lower, &plan.levels, &mut |lower| {
        lower.attempt(&note_undefined, |lower| {
            for condition in &conditions {
                emit!(lower.java.code, "if (!{}) continue;", lower.primitive(condition)?);
            }
            emit!(lower.java.code, "{is_met} = true;");
            each(lower, plan.body, &label)
        })
    })?;
    lower.quantifiers.pop();
    match (outcome, plan.is_sampled()) {
        (Outcome::Truth(result), true) => samples::leave_open(lower, expr, result),
        (Outcome::Distance { result, is_decided }, true) => {
            emit!(
                lower.java.code,
                "if (!({is_decided})) {{ {result} = 0; {IS_LEFT_OPEN} = true; }}"
            );
        }
        (Outcome::Distance { is_decided, .. }, false) => {
            lower.java.give_up_if(&format!("{undefined} && !({is_decided})"));
        }
        (Outcome::Value | Outcome::Truth(_), _) => lower.java.give_up_if(&undefined),
    }
    // No single instance has decided it, so the values of the last one would mislead.
    emit!(lower.java.code, "{EXPLANATION}.forget({shown});");
    lower.java.code.close();
    lower.count_trigger(expr, &is_met);
    Ok(())
}

/// `\sum`, `\product`, `\min` and `\max`.
fn aggregate(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    quantified: &Arc<Quantified>,
) -> Lowered<Value> {
    let (ty, kind) = (expr.java_type(), quantified.quantifier);
    let primitive = ty.primitive().unwrap_or(Primitive::Long);
    let mut total = Value::new(lower.java.fresh(), Repr::Wide);
    let is_first = lower.java.variable("boolean", "true");
    // How the total is held depends on the body, so it is declared once the loops are written.
    let (loops, ()) = lower.aside(|lower| {
        instances(lower, expr, quantified, Outcome::Value, |lower, body, _| {
            let term = lower.primitive(body)?;
            total.repr =
                if expr.ty.is_real() { Repr::Real } else { total_repr(kind, term.repr, primitive) };
            emit!(lower.java.code, "{total} = {};", accumulate(kind, &total, &term, &is_first));
            emit!(lower.java.code, "{is_first} = false;");
            Ok(())
        })
    })?;
    let empty = value_when_empty(kind, quantified.body.java_type().unboxed().unwrap_or(primitive));
    let lacks_extreme =
        total.repr == Repr::Real && matches!(kind, Quantifier::Min | Quantifier::Max);
    let empty =
        Value::new(if lacks_extreme { "0" } else { &empty }, Repr::of(ty)).held_as(total.repr);
    emit!(lower.java.code, "{} {total} = {empty};", total.repr.declaration(ty).0);
    lower.java.code.append(&loops);
    if lacks_extreme {
        lower.undefined_if(&is_first, expr, "its range is empty");
    }
    Ok(if quantified.wraps && !expr.ty.is_real() { total.cast_to(primitive) } else { total })
}

fn total_repr(quantifier: Quantifier, term: Repr, ty: Primitive) -> Repr {
    match (quantifier, term) {
        (_, Repr::Floating(_)) => term,
        (Quantifier::Sum, Repr::Integer(range)) => {
            range.apply(BinaryOp::Multiply, Range::INSTANCES).map_or(Repr::Wide, Repr::Integer)
        }
        (Quantifier::Min | Quantifier::Max, Repr::Integer(range)) => {
            Repr::Integer(range.union(Range::of(ty).unwrap_or(Range::LONG)))
        }
        _ => Repr::Wide,
    }
}

/// Java for the total with one more term.
fn accumulate(quantifier: Quantifier, total: &Value, term: &Value, is_first: &str) -> String {
    let (name, beats) = if quantifier == Quantifier::Min { ("min", "<") } else { ("max", ">") };
    let wide = term.held_as(total.repr);
    match (quantifier, matches!(total.repr, Repr::Wide | Repr::Real)) {
        (Quantifier::Sum, true) => format!("{total}.add({wide})"),
        (Quantifier::Sum, false) => format!("{total} + {term}"),
        (Quantifier::Product, true) => format!("{total}.multiply({wide})"),
        (Quantifier::Product, false) => format!("{total} * {term}"),
        (_, true) => format!("{is_first} || {wide}.compare({total}) {beats} 0 ? {wide} : {total}"),
        (_, false) => format!("{is_first} ? {term} : java.lang.Math.{name}({total}, {term})"),
    }
}

/// As the JML Reference Manual defines them.
fn value_when_empty(quantifier: Quantifier, ty: Primitive) -> String {
    let constant = match (quantifier, ty.is_floating()) {
        (Quantifier::Min, true) => "POSITIVE_INFINITY",
        (Quantifier::Min, false) => "MAX_VALUE",
        (Quantifier::Max, true) => "NEGATIVE_INFINITY",
        (Quantifier::Max, false) => "MIN_VALUE",
        (Quantifier::Product, _) => return "1".to_owned(),
        _ => return "0".to_owned(),
    };
    format!("java.lang.{}.{constant}", ty.box_name())
}
