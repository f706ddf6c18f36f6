//! What a call may change and has changed: the locations of a frame, `\fresh` and `\not_modified`.

use super::value::{Repr, Value};
use super::{Lowered, Lowering, Time, old};
use crate::contract::model::{Expr, ExprKind, Holder, Role, StoreRef};
use crate::contract::runtime::BUILTINS;
use crate::contract::weave::{emit, open};
use crate::note::contract::{Feature, Unchecked};

/// The name by which the agent's `Locations` knows `x.*`.
const ALL_FIELDS: &str = "*";

/// Adds locations to `$call.listing`. One that is undefined, as `x.f` for a null `x`, adds nothing.
pub(super) fn list(lower: &mut Lowering<'_>, locations: &[StoreRef]) -> Lowered<()> {
    for location in locations.iter().filter(|it| !matches!(it, StoreRef::Nothing(_))) {
        let own_steps = usize::from(matches!(location, StoreRef::Elements(_)));
        let way = location.operand().into_iter().flat_map(Expr::path).skip(own_steps);
        let slices: Vec<_> =
            way.filter(|step| matches!(step.kind, ExprKind::Slice { .. })).collect();
        list_through(lower, location, &slices)?;
    }
    Ok(())
}

/// Loops over the slices on the way to a location, as over the rows in `rows[*].cells[*]`. The
/// slice that is written first comes last.
fn list_through(lower: &mut Lowering<'_>, location: &StoreRef, slices: &[&Expr]) -> Lowered<()> {
    lower.attempt("", |lower| {
        let Some((slice, later)) = slices.split_last() else { return list_one(lower, location) };
        let [array, first, last] = bounds(lower, slice)?;
        let at = lower.java.fresh();
        open!(lower.java.code, "for (long {at} = java.lang.Math.max({first}, 0); {at} <= {last} && {at} < {array}.length; {at}++)");
        lower.java.spend_step();
        let element = lower.java.temporary(&format!("{array}[(int) {at}]"), Repr::Reference);
        lower.elements.insert(slice.id, element);
        list_through(lower, location, later)?;
        lower.java.code.close();
        Ok(())
    })
}

fn list_one(lower: &mut Lowering<'_>, location: &StoreRef) -> Lowered<()> {
    let (holder, name) = match location {
        StoreRef::Field(holder, name) => (holder, &**name),
        StoreRef::AllFields(holder) => (holder, ALL_FIELDS),
        StoreRef::Elements(elements) => {
            emit!(
                lower.java.code,
                "$call.listing.elements({});",
                bounds(lower, elements)?.join(", ")
            );
            return Ok(());
        }
        StoreRef::Nothing(_) => return Ok(()),
        StoreRef::Unsupported(reason) => return Err(reason.clone()),
    };
    let object = match holder {
        Holder::This => "this".to_owned(),
        Holder::Outer(class) => format!("{class}.this"),
        Holder::Static => "null".to_owned(),
        Holder::Object(object) => {
            let object = lower.value(object)?;
            lower.java.give_up_if(&format!("{object} == null"));
            object.to_string()
        }
    };
    let groups = &lower.cx.contracts.groups;
    let fields = groups.closure(name);
    for field in &fields {
        emit!(lower.java.code, "$call.listing.field({object}, \"{field}\");");
    }
    for field in groups.mapped(|group| name == ALL_FIELDS || fields.contains(group)) {
        emit!(lower.java.code, "$call.listing.reachable({object}, \"{field}\");");
    }
    Ok(())
}

/// Java for the array of a slice or an element, and for its first and its last index.
fn bounds(lower: &mut Lowering<'_>, expr: &Expr) -> Lowered<[String; 3]> {
    let (array, first, last) = match &expr.kind {
        ExprKind::Slice { array, first, last } => (array, first.as_deref(), last.as_deref()),
        ExprKind::Index(array, index) => (array, Some(&**index), Some(&**index)),
        _ => return Err(Unchecked::NoLocation),
    };
    let array = lower.value(array)?.to_string();
    lower.undefined_if(&format!("{array} == null"), expr, "the array is null");
    let mut end = |end: Option<&Expr>, otherwise: i32| -> Lowered<String> {
        end.map_or(Ok(otherwise.to_string()), |end| Ok(lower.primitive(end)?.saturated()))
    };
    Ok([array, end(first, 0)?, end(last, i32::MAX)?])
}

pub(super) fn are_fresh(lower: &mut Lowering<'_>, objects: &[Expr]) -> Lowered<Value> {
    require_exit(lower)?;
    // The log of writes, which knows what is new, is only started for a method's own clauses.
    if matches!(lower.conjunct.role, Role::Constraint) {
        return Err(Feature::FreshInConstraint.into());
    }
    all_of(lower, objects, |lower, object| Ok(format!("$call.isFresh({})", lower.value(object)?)))
}

pub(super) fn are_unmodified(lower: &mut Lowering<'_>, locations: &[Expr]) -> Lowered<Value> {
    require_exit(lower)?;
    all_of(lower, locations, |lower, location| {
        if let ExprKind::Slice { array, .. } = &location.kind
            && !old::varies(array)
        {
            let (before, [now, first, last]) =
                (old::saved(lower, array, 1)?, bounds(lower, location)?);
            let agree = format!("{BUILTINS}.agree({before}, {now}, {first}, {last})");
            return Ok(format!("{before}.length == {now}.length && {agree}"));
        }
        let (before, now) = (old::value(lower, location)?, lower.value(location)?);
        Ok(match now.repr {
            Repr::Wide => format!("{}.compare({now}) == 0", before.wide()),
            Repr::Floating(_) => format!("java.lang.Double.compare({before}, {now}) == 0"),
            Repr::Boolean | Repr::Integer(_) | Repr::Reference => format!("{before} == {now}"),
        })
    })
}

fn require_exit(lower: &Lowering<'_>) -> Lowered<()> {
    old::require_past(lower)?;
    if lower.time == Time::Exit { Ok(()) } else { Err(Unchecked::InsideOld) }
}

fn all_of(
    lower: &mut Lowering<'_>,
    operands: &[Expr],
    test: impl Fn(&mut Lowering<'_>, &Expr) -> Lowered<String>,
) -> Lowered<Value> {
    let all = lower.java.variable("boolean", "true");
    for operand in operands {
        open!(lower.java.code, "if ({all})");
        emit!(lower.java.code, "{all} = {};", test(lower, operand)?);
        lower.java.code.close();
    }
    Ok(Value::new(all, Repr::Boolean))
}
