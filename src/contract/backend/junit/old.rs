//! Values from before the call, which the test keeps in variables.

use super::java::{BIG, Java, Number, PRIMARY};
use super::operator::fitted;
use super::{Restater, Time, declarable, member};
use crate::contract::model::{Binder, Body, Expr, ExprKind, SpecType, Variable};
use crate::input::capitalised;
use crate::java::{BinaryOp, Shape, Type};

/// Whether an expression has a variable that only gets its value after the call.
pub fn varies(expr: &Expr) -> bool {
    expr.free_variables().any(|variable| variable.binder != Binder::Case)
}

/// `\old(expr)`
pub(super) fn value(cx: &mut Restater<'_>, expr: &Expr) -> Option<Java> {
    looking_back(cx, |cx| cx.value(expr))
}

/// Restates what stands inside `\old`.
pub(super) fn looking_back<'a, T>(
    cx: &mut Restater<'a>,
    work: impl FnOnce(&mut Restater<'a>) -> T,
) -> T {
    let time = if cx.time == Time::Entry { Time::Entry } else { Time::ExitLookingBack };
    cx.at(time, work)
}

/// An `old` variable of a spec case is declared in the test when it is first used.
pub(super) fn variable(cx: &mut Restater<'_>, variable: &Variable) -> Option<Java> {
    if let Some(known) = cx.variables.get(&variable.id) {
        return Some(known.clone());
    }
    let Restater { contracts, conjunct, .. } = *cx;
    let mut ids = contracts.methods.get(&conjunct.scope.method?)?.conjuncts.iter();
    let expr = ids.find_map(|&id| match &contracts.conjuncts[id].body {
        Body::Declaration(declared, value) if **declared == *variable => Some(value),
        _ => None,
    })?;
    let value = cx.at(Time::Entry, |cx| match &variable.ty {
        SpecType::Java(ty) if let Some(primitive) = ty.primitive() => fitted(cx, expr, primitive),
        SpecType::Java(_) | SpecType::Unbounded(_) => cx.value(expr),
    })?;
    let saved = save(cx, &variable.name, variable.ty.java(), &value);
    cx.variables.insert(variable.id, saved.clone());
    Some(saved)
}

/// An expression as it was before the call. With a depth above 0 it is an array, and is copied.
pub(super) fn at_entry(cx: &mut Restater<'_>, expr: &Expr, depth: usize) -> Option<Java> {
    let value = cx.at(Time::Entry, |cx| cx.value(expr))?;
    let may_change = |inner: &Expr| match &inner.kind {
        ExprKind::Field(field) => field.constant.is_none(),
        kind => matches!(
            kind,
            ExprKind::Index(..) | ExprKind::Call(_) | ExprKind::New(..) | ExprKind::Builtin(..)
        ),
    };
    if depth == 0 && !expr.descendants().any(may_change) {
        return Some(value);
    }
    copy(cx, expr.path().find_map(Expr::name).unwrap_or("value"), expr.java_type(), &value, depth)
}

/// Keeps a value in a variable that is named after a stem, as `oldBalance`.
pub(super) fn copy(
    cx: &mut Restater<'_>,
    stem: &str,
    ty: &Type,
    value: &Java,
    depth: usize,
) -> Option<Java> {
    let copy = match (depth, &ty.shape) {
        (0, _) => value.clone(),
        (1, _) => value.dot("clone()"),
        (2, Shape::Array { element }) => {
            let (row, whole) = (declarable(element), declarable(ty));
            let rows = Java::new(&format!("java.util.Arrays.stream({})", value.text), PRIMARY);
            rows.dot(&format!("map({row}::clone).toArray({whole}::new)"))
        }
        _ => return None,
    };
    Some(save(cx, &format!("old{}", capitalised(stem)), ty, &copy))
}

/// An array whose elements are read to some depth. Inside `\old`, it is a copy from before the call.
pub(super) fn array(cx: &mut Restater<'_>, array: &Expr, depth: usize) -> Option<Java> {
    match &array.kind {
        _ if cx.time != Time::ExitLookingBack => cx.value(array),
        _ if !varies(array) => at_entry(cx, array, depth),
        ExprKind::Index(rows, index) => member::element(cx, array.java_type(), rows, index, depth),
        _ => None,
    }
}

/// `\not_modified`, for single locations.
pub(super) fn are_unmodified(cx: &mut Restater<'_>, locations: &[Expr]) -> Option<Java> {
    let same =
        locations.iter().map(|it| Some(cx.value(it)?.join(BinaryOp::Equal, &value(cx, it)?)));
    let all = same.collect::<Option<Vec<_>>>()?.into_iter();
    all.reduce(|first, second| first.join(BinaryOp::And, &second))
}

/// Declares a variable before the call, unless one has that value already.
fn save(cx: &mut Restater<'_>, name: &str, ty: &Type, value: &Java) -> Java {
    if let Some(known) = cx.saved.get(&value.text) {
        return known.clone();
    }
    let declared = match value.number {
        Number::Big => BIG.to_owned(),
        Number::Long(_) if ty.primitive().is_some() => "long".to_owned(),
        _ => declarable(ty),
    };
    let name = cx.names.fresh(name);
    cx.before.push(format!("{declared} {name} = {};", value.text));
    let variable = Java::typed(&name, PRIMARY, ty);
    let number = match (variable.number, value.number) {
        (Number::None, _) => Number::None,
        (Number::Long(_), Number::Int(range)) => Number::Long(range),
        (_, number) => number,
    };
    cx.saved.entry(value.text.clone()).or_insert(variable.of(number)).clone()
}
