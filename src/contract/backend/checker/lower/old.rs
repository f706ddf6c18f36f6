//! `\old`, and `old` declarations. What must be saved at entry depends on how the operand uses the
//! variables of the quantifiers around it:
//!
//! | Operand | Saved at entry |
//! |---|---|
//! | `\old(size)` | Its value |
//! | `\old(a[i])` | A copy of the array |
//! | `\old(set.contains(i))` | A copy of the collection |
//! | `\old(get(i))` | A table with its value for every `i` |

use super::arithmetic::converted;
use super::value::{Repr, Value};
use super::{Lowered, Lowering, Time, loops, operand};
use crate::contract::model::domain;
use crate::contract::model::{Binder, Call, Expr, ExprKind, Receiver, Variable};
use crate::contract::runtime::{CHECKED_CALL, ELEMENTS, RATIONAL, SNAPSHOTS, WIDE};
use crate::contract::weave::emit;
use crate::java::{Shape, Type};
use crate::note::contract::{Feature, Unchecked};
use std::collections::BTreeMap;
use std::mem::{replace, take};

const NO_VALUE: &str = "it had no value at entry";

/// Whether an expression uses something that has no value yet at entry.
pub fn varies(expr: &Expr) -> bool {
    is_only_known_later(expr) || expr.free_variables().any(|it| it.binder != Binder::Case)
}

/// Whether it uses the result or the state of the body, which no table can cover.
fn is_only_known_later(expr: &Expr) -> bool {
    expr.descendants().any(|inner| {
        matches!(inner.kind, ExprKind::Result(_) | ExprKind::Turns | ExprKind::Local { .. })
            || inner.as_variable().is_some_and(|it| it.binder == Binder::Ghost)
    })
}

pub(super) fn require_past(lower: &Lowering<'_>) -> Lowered<()> {
    if lower.conjunct.has_past() { Ok(()) } else { Err(Unchecked::NoEarlierState) }
}

/// `old T variable = value`
pub(super) fn declare(lower: &mut Lowering<'_>, variable: &Variable, value: &Expr) -> Lowered<()> {
    let slot = lower.slots.take();
    // The slot must not look filled if the value turns out to be undefined.
    emit!(lower.java.code, "$call.setState($at + {slot}, {CHECKED_CALL}.CUT);");
    let value = operand::initial_value(lower, variable, value)?;
    keep(lower, variable, slot, &value);
    Ok(())
}

/// Puts a variable into a slot, where later conjuncts find it.
pub(super) fn keep(lower: &mut Lowering<'_>, variable: &Variable, slot: usize, value: &Value) {
    store(lower, slot, &value.held_as(Repr::held(&variable.ty)));
    emit!(lower.java.code, "$call.setState($at + {slot}, 0);");
    lower.slots.variables.insert(variable.id, slot);
}

/// `\old(operand)`
pub(super) fn value(lower: &mut Lowering<'_>, operand: &Expr) -> Lowered<Value> {
    if lower.time != Time::Exit {
        return lower.value(operand);
    }
    require_past(lower)?;
    if !reads_only_copies(operand) {
        return tabulated(lower, operand);
    }
    lower.time = Time::ExitLookingBack;
    let value = lower.value(operand);
    lower.time = Time::Exit;
    value
}

/// Whether all the state that an expression reaches by way of a variable can be copied at entry.
fn reads_only_copies(expr: &Expr) -> bool {
    let is_immutable = |ty: &Type| matches!(ty.shape, Shape::String | Shape::Boxed { .. });
    let is_allowed = match &expr.kind {
        _ if !varies(expr) => return true,
        ExprKind::Index(array, _) => !varies(array) || matches!(array.kind, ExprKind::Index(..)),
        ExprKind::Call(call) => match &call.receiver {
            Receiver::Object(object) => {
                is_immutable(object.java_type())
                    || object.ty.is_spec_value()
                    || membership_test(call).is_some()
            }
            Receiver::Class(_) => is_immutable(&Type::named(&call.member.class)),
            Receiver::Implicit(_) => false,
        },
        ExprKind::Field(field) => field.receiver.object().is_some_and(|it| it.ty.is_spec_value()),
        ExprKind::Builtin(builtin, _) => builtin.is_timeless(),
        ExprKind::Locations(_)
        | ExprKind::New(..)
        | ExprKind::NewArray(..)
        | ExprKind::Verbatim { .. }
        | ExprKind::Valid(_)
        | ExprKind::InvariantFor(_) => false,
        ExprKind::Integer(..)
        | ExprKind::Literal(_)
        | ExprKind::This(_)
        | ExprKind::OtherSelf(_)
        | ExprKind::Result(_)
        | ExprKind::Parameter { .. }
        | ExprKind::Local { .. }
        | ExprKind::Variable(_)
        | ExprKind::Length(_)
        | ExprKind::Slice { .. }
        | ExprKind::ArrayOf(_)
        | ExprKind::Unary(..)
        | ExprKind::Binary(..)
        | ExprKind::Conditional(..)
        | ExprKind::Cast(_)
        | ExprKind::InstanceOf(..)
        | ExprKind::IsCase(..)
        | ExprKind::Quantified(_)
        | ExprKind::Let(..)
        | ExprKind::Old(_)
        | ExprKind::Group(_)
        | ExprKind::Fresh(_)
        | ExprKind::Unmodified(_)
        | ExprKind::Turns
        | ExprKind::Unsupported(..) => true,
    };
    is_allowed && expr.children().into_iter().all(reads_only_copies)
}

/// The collection and the value in `c.contains(x)` or `m.containsKey(x)`, if the collection is the
/// same for every instance and the value cannot change.
pub fn membership_test(call: &Call) -> Option<(&Expr, &Expr)> {
    let (Some(collection), [member]) = (call.receiver.object(), &call.arguments[..]) else {
        return None;
    };
    let is_test = call.member.class.starts_with("java.util.")
        && (call.member.name == "containsKey"
            || (call.member.name == "contains" && call.is_on_collection));
    (is_test && !member.value.java_type().may_be_mutable() && !varies(collection))
        .then_some((collection, &member.value))
}

pub(super) fn was_member(
    lower: &mut Lowering<'_>,
    collection: &Expr,
    member: &Expr,
) -> Lowered<Value> {
    let (slot, _) = at_entry(lower, |lower| {
        Ok(Value::new(
            format!("{SNAPSHOTS}.membership({})", lower.value(collection)?),
            Repr::Reference,
        ))
    })?;
    check_saved(lower, slot, collection);
    let member = converted(lower, member, member.java_type())?;
    let test = format!("((java.util.Collection<?>) $call.object($at + {slot})).contains({member})");
    Ok(lower.java.temporary(&test, Repr::Boolean))
}

/// An array as it was at entry, with its rows down to a depth.
pub(super) fn array_at_entry(
    lower: &mut Lowering<'_>,
    array: &Expr,
    depth: usize,
) -> Lowered<Value> {
    match &array.kind {
        ExprKind::Index(rows, index) if varies(array) => {
            operand::element(lower, array, rows, index, depth)
        }
        _ => saved(lower, array, depth),
    }
}

/// Has an expression evaluated at entry. With a depth above 0 it is an array, and is copied.
pub(super) fn saved(lower: &mut Lowering<'_>, expr: &Expr, depth: usize) -> Lowered<Value> {
    let (slot, repr) = at_entry(lower, |lower| {
        let value = lower.value(expr)?;
        Ok(if depth == 0 {
            value
        } else {
            Value::new(format!("{SNAPSHOTS}.array({value}, {depth})"), value.repr)
        })
    })?;
    Ok(load(lower, slot, repr, expr))
}

/// Writes a method that runs at entry and puts a value into a new slot.
fn at_entry<'a>(
    lower: &mut Lowering<'a>,
    write: impl FnOnce(&mut Lowering<'a>) -> Lowered<Value>,
) -> Lowered<(usize, Repr)> {
    let slot = lower.slots.take();
    let outer = (replace(&mut lower.time, Time::Entry), take(&mut lower.variables));
    let mut repr = Repr::Reference;
    let body = lower.method_body(|lower| {
        let value = write(lower)?;
        store(lower, slot, &value);
        repr = value.repr;
        Ok("0".to_owned())
    })?;
    (lower.time, lower.variables) = outer;
    lower.saves.push((slot, body));
    Ok((slot, repr))
}

fn store(lower: &mut Lowering<'_>, slot: usize, value: &Value) {
    let setter = if value.repr.is_integer() { "setWord" } else { "setObject" };
    emit!(lower.java.code, "$call.{setter}($at + {slot}, {value});");
}

/// The value of an expression from the slot that holds it.
pub(super) fn load(lower: &mut Lowering<'_>, slot: usize, repr: Repr, expr: &Expr) -> Value {
    check_saved(lower, slot, expr);
    if repr.is_integer() {
        lower.java.temporary(&format!("$call.word($at + {slot})"), repr)
    } else {
        unboxed(lower, &format!("$call.object($at + {slot})"), repr, expr.java_type())
    }
}

fn check_saved(lower: &mut Lowering<'_>, slot: usize, expr: &Expr) {
    let state = lower.java.pass_on_cut(&format!("$call.state($at + {slot})"));
    lower.undefined_if(&format!("{state} != 0"), expr, NO_VALUE);
}

fn unboxed(lower: &mut Lowering<'_>, object: &str, repr: Repr, ty: &Type) -> Value {
    let class = match repr {
        Repr::Boolean => "java.lang.Boolean",
        Repr::Integer(_) => "java.lang.Long",
        Repr::Floating(primitive) => &format!("java.lang.{}", primitive.box_name()),
        Repr::Wide => WIDE,
        Repr::Real => RATIONAL,
        Repr::Reference => &ty.text,
    };
    Value::new(lower.java.variable(repr.declaration(ty).0, &format!("({class}) {object}")), repr)
}

fn tabulated(lower: &mut Lowering<'_>, operand: &Expr) -> Lowered<Value> {
    if is_only_known_later(operand) {
        return Err(Unchecked::LateValueInOld);
    }
    let (quantifiers, key_at_exit) = (lower.quantifiers.clone(), table_key(lower, operand)?);
    let mut repr = Repr::Reference;
    let filled = at_entry(lower, |lower| {
        let table = lower.java.temporary(&format!("{SNAPSHOTS}.table()"), Repr::Reference);
        loops::for_each_instance_at_entry(lower, &quantifiers, &mut |lower| {
            let put = format!("{table}.put({}, ", table_key(lower, operand)?);
            lower.attempt(&format!("{put}{SNAPSHOTS}.UNDEFINED);"), |lower| {
                let value = lower.value(operand)?;
                repr = value.repr;
                emit!(
                    lower.java.code,
                    "{put}{}{value});",
                    if repr.is_integer() { "(long) " } else { "" }
                );
                Ok(())
            })
        })?;
        Ok(table)
    });
    let (slot, _) = filled.map_err(|_| Unchecked::RangeUnknownAtEntry)?;
    check_saved(lower, slot, operand);
    let table =
        lower.java.variable("var", &format!("(java.util.Map<?, ?>) $call.object($at + {slot})"));
    let key = lower.java.variable("var", &key_at_exit);
    // The range has grown since the entry, so this instance was never evaluated. A sample can be spared.
    let is_new = format!("!{table}.containsKey({key})");
    if quantifiers.last().is_some_and(|it| domain::plan(it).is_err()) {
        lower.java.give_up_if(&is_new);
    } else {
        lower.java.cut_if(&is_new);
    }
    let value = lower.java.variable("java.lang.Object", &format!("{table}.get({key})"));
    lower.undefined_if(&format!("{value} == {SNAPSHOTS}.UNDEFINED"), operand, NO_VALUE);
    Ok(unboxed(lower, &value, repr, operand.java_type()))
}

/// The current values of the quantified variables that an operand uses, as one object.
fn table_key(lower: &Lowering<'_>, operand: &Expr) -> Lowered<String> {
    let mut values = BTreeMap::new();
    for variable in operand.free_variables().filter(|it| it.binder != Binder::Case) {
        let ty = variable.ty.java();
        let value =
            lower.variables.get(&variable.id).filter(|_| variable.binder == Binder::Quantifier);
        let value = value.ok_or_else(|| Feature::OldOver(variable.name.clone()))?;
        let by_identity = ty.may_be_mutable().then(|| format!("{ELEMENTS}.key({value})"));
        values
            .insert(variable.id, by_identity.unwrap_or_else(|| value.as_declared(ty).to_string()));
    }
    Ok(format!("{SNAPSHOTS}.key({})", values.into_values().collect::<Vec<_>>().join(", ")))
}
