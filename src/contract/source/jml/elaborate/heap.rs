//! What heap specifications share with other syntax, and only their types tell apart.

use super::{Elaborator, frame, names};
use crate::contract::model::{Argument, Builtin, ExprKind, Literal, Run, SpecType};
use crate::contract::runtime::{REACHED, SEQ, TYPED_SEQ};
use crate::contract::source::jml::syntax::{self, ExprKind as Syntax};
use crate::note::contract::Unchecked;

/// `s[i]` and `s[i .. j]` for a sequence. None for an array.
pub(super) fn part_of_sequence(
    cx: &mut Elaborator<'_>,
    written: &syntax::Expr,
) -> Option<ExprKind> {
    let (whole, builtin) = match &written.kind {
        Syntax::Index(whole, _) => (whole, &Builtin::ELEMENT),
        Syntax::Slice { array, first: Some(_), last: Some(_) } => (array, &Builtin::SUBSEQUENCE),
        _ => return None,
    };
    let ty = &cx.names.typed(whole.span)?.ty;
    let builtin = match &*ty.text {
        SEQ => builtin,
        typed if typed.starts_with(TYPED_SEQ) && !ty.is_array() && *builtin == Builtin::ELEMENT => {
            &Builtin::TYPED_ELEMENT
        }
        _ => return None,
    };
    let parameters = [ty.into(), SpecType::named("long"), SpecType::named("long")];
    let operands = cx.all(written.children()).into_iter().zip(parameters);
    let arguments = operands.map(|(value, parameter)| Argument { value, parameter });
    Some(ExprKind::Builtin(builtin, arguments.collect()))
}

/// A set of locations as a value.
pub(super) fn locations(cx: &mut Elaborator<'_>, written: &syntax::Expr) -> ExprKind {
    match cx.run {
        Run::First => ExprKind::Locations(frame::store_refs(cx, written, true)),
        Run::Second => ExprKind::Unsupported(Unchecked::LocationsAsValue, Vec::new()),
    }
}

/// The agent finds the fields of a `\reach` by their names. A misspelt one would lead nowhere, and
/// make a true clause false.
pub(super) fn builtin(
    cx: &mut Elaborator<'_>,
    written: &syntax::Expr,
    builtin: &'static Builtin,
    operands: &[syntax::Expr],
) -> ExprKind {
    let fields = || cx.names.program.classes.iter().flat_map(|class| &class.fields);
    let mut links = operands.iter().skip(2).filter_map(|operand| match &operand.kind {
        Syntax::Literal(Literal::String(name)) => Some(String::from_utf16_lossy(name)),
        _ => None,
    });
    let is_link = |name: &String| fields().any(|it| it.name == *name && it.ty.is_reference());
    match links.find(|name| builtin.class == REACHED && !is_link(name)) {
        Some(name) => ExprKind::Unsupported(Unchecked::NoLink(name), Vec::new()),
        None => ExprKind::Builtin(builtin, names::arguments(cx, written, None, operands)),
    }
}
