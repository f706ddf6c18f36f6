//! Quantifiers without a finite range: where their samples come from, and how they end undecided.

use super::{Lowered, Lowering, Time};
use crate::contract::model::domain::{self, Plan};
use crate::contract::model::sampling::{favourable_value, may_be_sampled};
use crate::contract::model::{Expr, ExprKind, Quantified, Run, SpecType, Variable};
use crate::contract::runtime::SAMPLES;
use crate::contract::weave::emit;
use crate::java::{Primitive, Type};
use crate::note::contract::Unchecked;
use std::sync::Arc;

/// The Java variable that tells whether some quantifier was left open.
pub const IS_LEFT_OPEN: &str = "$isLeftOpen";

/// How many samples a variable gets, by the number of variables that its conjunct quantifies over.
/// Their product is the cost of each call.
const MOST_SAMPLES: [usize; 3] = [48, 15, 6];

pub(super) fn plan<'e>(lower: &mut Lowering<'_>, all: &'e Quantified) -> Lowered<Plan<'e>> {
    let name = match domain::plan(all) {
        Ok(plan) => return Ok(plan),
        Err(unbounded) => unbounded.name.clone(),
    };
    // What is saved for `\old` is a plain value, which cannot say that it is in doubt.
    let is_it = |it: &Expr| matches!(&it.kind, ExprKind::Quantified(own) if std::ptr::eq(Arc::as_ptr(own), all));
    let mut saved = lower.conjunct.descendants().filter(|it| matches!(it.kind, ExprKind::Old(_)));
    let may_sample =
        may_be_sampled(lower.conjunct) && !saved.any(|old| old.descendants().any(is_it));
    // The log of writes does not know which strings and boxes are old.
    let may_be_value =
        |ty: &Type| ty.is_reference() && lower.cx.program.class_of(&ty.generic).is_none();
    let asks_age = all.variables.iter().any(|it| may_be_value(it.ty.java()))
        && lower.conjunct.descendants().any(|it| matches!(it.kind, ExprKind::Fresh(_)));
    let plan = (may_sample && !asks_age).then(|| domain::sampling_plan(all)).flatten();
    let plan = plan.ok_or_else(|| Unchecked::NoFiniteRange(name.clone()))?;
    lower.out.sampled.entry(lower.conjunct.id).or_insert(name);
    Ok(plan)
}

/// Java for an array of a variable's samples. An integer comes with the ends of its interval.
pub(super) fn of(lower: &Lowering<'_>, variable: &Variable, ends: Option<[String; 2]>) -> String {
    let quantified = lower.conjunct.descendants().map(|expr| match &expr.kind {
        ExprKind::Quantified(all) => all.variables.len(),
        _ => 0,
    });
    let most = MOST_SAMPLES[quantified.sum::<usize>().clamp(1, MOST_SAMPLES.len()) - 1];
    let rest = format!("{most}, new java.lang.Object[] {{{}}}", roots(lower, variable).join(", "));
    let ty = variable.ty.java();
    match (ends, ty.primitive()) {
        (Some([first, last]), _) => format!("{SAMPLES}.integers({first}, {last}, {rest})"),
        (None, Some(Primitive::Float)) => {
            format!("{SAMPLES}.floats(java.lang.Float.MAX_VALUE, {rest})")
        }
        (None, Some(_)) => format!("{SAMPLES}.floats(java.lang.Double.MAX_VALUE, {rest})"),
        (None, None) => format!("{SAMPLES}.objects({}.class, {rest})", ty.generic.raw_text()),
    }
}

/// What the conjunct can see, with the likeliest source of a counterexample first.
fn roots(lower: &Lowering<'_>, variable: &Variable) -> Vec<String> {
    let (conjunct, is_later) = (lower.conjunct, lower.time != Time::Entry);
    let outer = lower.quantifiers.iter().flat_map(|it| &it.variables);
    // A number would be boxed, and that box is no object of the program's.
    let is_of_use = |ty: &SpecType| ty.java().is_reference() || !variable.ty.java().is_reference();
    let outer = outer.take_while(|it| it.id != variable.id).filter(|it| is_of_use(&it.ty));
    let bound = outer.filter_map(|it| Some(lower.variables.get(&it.id)?.to_string()));
    let named =
        conjunct.descendants().filter(|it| is_of_use(&it.ty)).filter_map(|expr| match &expr.kind {
            ExprKind::Parameter { name, run: Run::First, .. } => Some(name.clone()),
            ExprKind::Local { name, .. } if is_later => Some(name.clone()),
            ExprKind::Result(Run::First) if is_later => Some("$result".to_owned()),
            ExprKind::Integer(value, _) => Some(format!("{value}L")),
            ExprKind::Field(field) => field.constant.map(|value| format!("{value}L")),
            _ => None,
        });
    let signature = &conjunct.scope.signature;
    let parameters =
        signature.parameters.iter().filter(|it| !conjunct.is_in_code() && is_of_use(&it.ty));
    let has_object = !signature.is_static && (is_later || !signature.is_constructor);
    let mut roots = Vec::new();
    for root in bound.chain(named).chain(parameters.map(|it| it.name.clone())) {
        if !roots.contains(&root) {
            roots.push(root);
        }
    }
    roots.extend(has_object.then(|| "this".to_owned()));
    roots
}

/// For a quantifier that no sample has decided: gives it the value that favours its conjunct.
pub(super) fn leave_open(lower: &mut Lowering<'_>, quantifier: &Expr, result: &str) {
    if let Some(value) = favourable_value(lower.conjunct, quantifier) {
        emit!(lower.java.code, "{result} = {value}; {IS_LEFT_OPEN} = true;");
    } else {
        // The test keeps javac from taking what follows for unreachable.
        emit!(lower.java.code, "if (true) return {SAMPLES}.UNDECIDED;");
    }
}
