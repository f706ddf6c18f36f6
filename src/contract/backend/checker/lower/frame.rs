//! What a call may change and has changed: the locations of a frame, `\fresh` and `\not_modified`.

use super::value::{Repr, Value};
use super::{Lowered, Lowering, Time, old};
use crate::contract::model::{Expr, ExprKind, Holder, Role, StoreRef};
use crate::contract::runtime::{BUILTINS, LOC_SET};
use crate::contract::weave::{emit, open};
use crate::note::contract::{Feature, Unchecked};

/// The name by which the agent's `Locations` knows `x.*`.
const ALL_FIELDS: &str = "*";

/// Where the locations of a frame condition go.
const FRAME: &str = "$call.listing";

pub(super) fn list(lower: &mut Lowering<'_>, locations: &[StoreRef]) -> Lowered<()> {
    list_into(lower, FRAME, locations)
}

pub(super) fn location_set(lower: &mut Lowering<'_>, locations: &[StoreRef]) -> Lowered<Value> {
    let builder = lower.java.variable("var", &format!("new {LOC_SET}.Builder()"));
    list_into(lower, &builder, locations)?;
    Ok(lower.java.temporary(&format!("{builder}.build()"), Repr::Reference))
}

/// A location that is undefined, as `x.f` for a null `x`, adds nothing.
fn list_into(lower: &mut Lowering<'_>, into: &str, locations: &[StoreRef]) -> Lowered<()> {
    for location in locations.iter().filter(|it| !matches!(it, StoreRef::Nothing(_))) {
        let own_steps = usize::from(matches!(location, StoreRef::Elements(_)));
        let way = location.operand().into_iter().flat_map(Expr::path).skip(own_steps);
        let slices: Vec<_> =
            way.filter(|step| matches!(step.kind, ExprKind::Slice { .. })).collect();
        list_through(lower, into, location, &slices)?;
    }
    Ok(())
}

/// Loops over the slices on the way to a location, as over the rows in `rows[*].cells[*]`. The
/// slice that is written first comes last.
fn list_through(
    lower: &mut Lowering<'_>,
    into: &str,
    location: &StoreRef,
    slices: &[&Expr],
) -> Lowered<()> {
    lower.attempt("", |lower| {
        let Some((slice, later)) = slices.split_last() else { return list_one(lower, into, location) };
        let [array, first, last] = bounds(lower, slice)?;
        let at = lower.java.fresh();
        open!(lower.java.code, "for (long {at} = java.lang.Math.max({first}, 0); {at} <= {last} && {at} < {array}.length; {at}++)");
        lower.java.spend_step();
        let element = lower.java.temporary(&format!("{array}[(int) {at}]"), Repr::Reference);
        lower.elements.insert(slice.id, element);
        list_through(lower, into, location, later)?;
        lower.java.code.close();
        Ok(())
    })
}

fn list_one(lower: &mut Lowering<'_>, into: &str, location: &StoreRef) -> Lowered<()> {
    let (holder, name) = match location {
        StoreRef::Field(holder, name) => (holder, &**name),
        StoreRef::AllFields(holder) => (holder, ALL_FIELDS),
        StoreRef::Set(set) => {
            emit!(lower.java.code, "{}.addTo({into});", lower.value(set)?);
            return Ok(());
        }
        // In KeY, `a[*]` is the same set as `a.*`.
        StoreRef::Elements(Expr {
            kind: ExprKind::Slice { array, first: None, last: None },
            ..
        }) if into != FRAME => {
            let array = lower.value(array)?;
            emit!(lower.java.code, "if ({array} != null) {into}.field({array}, \"{ALL_FIELDS}\");");
            return Ok(());
        }
        StoreRef::Elements(elements) => {
            emit!(lower.java.code, "{into}.elements({});", bounds(lower, elements)?.join(", "));
            return Ok(());
        }
        StoreRef::Nothing(_) => return Ok(()),
        StoreRef::Unsupported(reason) => return Err(reason.clone()),
    };
    let object = match holder {
        Holder::This => "this".to_owned(),
        Holder::Outer(class) => format!("{class}.this"),
        Holder::Static => "null".to_owned(),
        Holder::Object(expr) => {
            let object = lower.value(expr)?;
            lower.java.give_up_if(&format!("{object} == null"));
            if expr.java_type().is_array() && into == FRAME {
                emit!(lower.java.code, "{into}.elements({object}, 0, {});", i32::MAX);
            }
            object.to_string()
        }
    };
    let groups = &lower.cx.contracts.groups;
    let fields = groups.closure(name);
    for field in &fields {
        emit!(lower.java.code, "{into}.field({object}, \"{field}\");");
    }
    for field in groups.mapped(|group| name == ALL_FIELDS || fields.contains(group)) {
        if into != FRAME {
            return Err(Feature::MappedLocations.into());
        }
        emit!(lower.java.code, "{into}.reachable({object}, \"{field}\");");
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
    all_of(lower, objects, |lower, object| {
        let value = lower.value(object)?;
        Ok(if object.ty.is_location_set() {
            format!("{value}.isFreshIn($call)")
        } else {
            format!("$call.isFresh({value})")
        })
    })
}

pub(super) fn are_unmodified(lower: &mut Lowering<'_>, locations: &[Expr]) -> Lowered<Value> {
    require_exit(lower)?;
    all_of(lower, locations, |lower, location| {
        if location.ty.is_location_set() {
            return Err(Unchecked::LocationsAsValue);
        }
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
            Repr::Wide | Repr::Real => format!("{}.compare({now}) == 0", before.held_as(now.repr)),
            Repr::Floating(_) => format!("java.lang.Double.compare({before}, {now}) == 0"),
            Repr::Reference if location.ty.is_spec_value() => format!("{before}.equals({now})"),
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
