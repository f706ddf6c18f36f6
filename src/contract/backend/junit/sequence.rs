//! The sequences that a test can see: those of the elements of an `int[]` or a `long[]`.

use super::java::{Java, PRIMARY};
use super::{Restater, old};
use crate::contract::model::{Builtin, Expr, ExprKind};
use crate::java::{Primitive, Shape};

#[derive(Clone, Copy)]
pub(super) enum Order {
    Same,
    Any,
}

/// Whether two sequences have the same elements.
pub(super) fn are_alike(cx: &mut Restater<'_>, sides: [&Expr; 2], order: Order) -> Option<Java> {
    let [first, second] = sides.map(|side| {
        let array = elements(cx, side)?.text;
        Some(match order {
            Order::Same => array,
            Order::Any => format!("java.util.Arrays.stream({array}).sorted().toArray()"),
        })
    });
    Some(Java::new(&format!("java.util.Arrays.equals({}, {})", first?, second?), PRIMARY))
}

/// The array that holds a sequence.
fn elements(cx: &mut Restater<'_>, sequence: &Expr) -> Option<Java> {
    match &sequence.kind {
        ExprKind::Group(inner) => elements(cx, inner),
        ExprKind::Old(inner) => old::looking_back(cx, |cx| elements(cx, inner)),
        ExprKind::Builtin(builtin, arguments) if **builtin == Builtin::OF_ARRAY => {
            let array = &arguments.first()?.value;
            let Shape::Array { element } = &array.java_type().shape else { return None };
            element.primitive().filter(|it| matches!(it, Primitive::Int | Primitive::Long))?;
            old::array(cx, array, 1)
        }
        _ => None,
    }
}
