//! Variables, fields, elements, calls and new objects.

use super::arithmetic::{converted, passed};
use super::value::{Repr, Value};
use super::{Lowered, Lowering, Time, comparison_key, elements, old};
use crate::contract::backend::checker::cases::admission_name;
use crate::contract::backend::checker::members::java_use;
use crate::contract::model::{
    Argument, Binder, Builtin, Call, Expr, ExprKind, Field, MemberRef, Range, Receiver, Role, Run,
    Target, TypeName, Variable,
};
use crate::contract::runtime::{CHECKED_CALL, COMPARISONS, DEFINEDNESS, GENERATED};
use crate::contract::weave::{emit, of_run, open};
use crate::java::{Shape, Type, around_lengths};
use crate::note::contract::Unchecked;

fn constant(expr: &Expr, value: Option<i64>) -> Option<Value> {
    Some(Value::constant(value?, expr.java_type().primitive()?))
}

/// A local variable of the code. It does not exist yet at entry.
pub(super) fn local(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    name: &str,
    value: Option<i64>,
) -> Lowered<Value> {
    match constant(expr, value) {
        Some(constant) => Ok(constant),
        None if lower.time == Time::Entry => Err(Unchecked::UnknownValue(name.to_owned())),
        None => Ok(lower.java.temporary(name, Repr::of(expr.java_type()))),
    }
}

pub(super) fn variable(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    variable: &Variable,
) -> Lowered<Value> {
    if let Some(value) = lower.variables.get(&variable.id) {
        return Ok(value.clone());
    }
    let is_ghost = variable.binder == Binder::Ghost;
    if is_ghost {
        lower.cx.availability.check_ghost(lower.conjunct.scope.method, &variable.name)?;
    }
    let slot = lower
        .slots
        .variables
        .get(&variable.id)
        .filter(|_| !(is_ghost && lower.time == Time::Entry));
    let &slot = slot.ok_or_else(|| Unchecked::UnknownValue(variable.name.clone()))?;
    let repr = Repr::held(&expr.ty);
    Ok(old::load(lower, slot, repr, expr))
}

/// The value that an `old`, `\let` or ghost variable is given.
pub(super) fn initial_value(
    lower: &mut Lowering<'_>,
    variable: &Variable,
    value: &Expr,
) -> Lowered<Value> {
    if variable.ty.is_real() {
        return Ok(lower.primitive(value)?.real());
    } else if variable.ty.is_unbounded() {
        return lower.primitive(value);
    }
    let ty = variable.ty.java();
    let value = converted(lower, value, ty)?;
    Ok(Value::new(lower.java.variable(&ty.text, &value.to_string()), value.repr))
}

pub(super) fn turns(lower: &mut Lowering<'_>) -> Lowered<Value> {
    let slot = lower
        .slots
        .turns
        .filter(|_| lower.time != Time::Entry)
        .ok_or(Unchecked::CountOutsideLoop)?;
    Ok(lower.java.temporary(&format!("$call.word($at + {slot})"), Repr::Integer(Range::LENGTH)))
}

pub(super) fn field(lower: &mut Lowering<'_>, expr: &Expr, field: &Field) -> Lowered<Value> {
    if let Some(constant) = constant(expr, field.constant) {
        return Ok(constant);
    }
    let qualifier = qualifier(lower, expr, &field.receiver, &field.member)?;
    let name = java_use(lower.cx, lower.out, lower.conjunct.scope.class, &field.member)?;
    Ok(lower.java.temporary(&format!("{qualifier}{name}"), Repr::held(&expr.ty)))
}

pub(super) fn length(lower: &mut Lowering<'_>, expr: &Expr, array: &Expr) -> Lowered<Value> {
    let array = lower.value(array)?;
    lower.undefined_if(&format!("{array} == null"), expr, "its object is null");
    Ok(lower.java.temporary(&format!("{array}.length"), Repr::Integer(Range::LENGTH)))
}

/// Evaluates a receiver, and gives the Java before the name of the member, with its dot.
pub(super) fn qualifier(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    receiver: &Receiver,
    member: &MemberRef,
) -> Lowered<String> {
    let object = match receiver {
        Receiver::Implicit(Run::Second) if !member.is_static => of_run("", Run::Second),
        Receiver::Implicit(_) => return Ok(String::new()),
        Receiver::Class(name) | Receiver::Object(Expr { kind: ExprKind::OtherSelf(name), .. }) => {
            name.clone()
        }
        Receiver::Object(Expr { kind: ExprKind::This(Run::First), .. }) => "this".to_owned(),
        Receiver::Object(Expr { kind: ExprKind::This(Run::Second), .. }) => of_run("", Run::Second),
        Receiver::Object(object) => {
            let object = lower.value(object)?;
            if !member.is_static {
                lower.undefined_if(&format!("{object} == null"), expr, "its object is null");
            }
            object.to_string()
        }
    };
    Ok(object + ".")
}

/// Inside `\old`, `deeper` tells how many more times the element will be indexed.
pub(super) fn element(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    array: &Expr,
    index: &Expr,
    deeper: usize,
) -> Lowered<Value> {
    let array = match lower.time {
        Time::ExitLookingBack => old::array_at_entry(lower, array, deeper + 1)?,
        Time::Entry | Time::Exit => lower.value(array)?,
    };
    let element = checked_element(lower, expr, &array, index)?;
    Ok(lower.java.temporary(&element, Repr::of(expr.java_type())))
}

/// Evaluates an index, and gives Java for the element once that is known to exist.
pub(super) fn checked_element(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    array: &Value,
    index: &Expr,
) -> Lowered<String> {
    let at = lower.primitive(index)?.saturated();
    lower.undefined_if(&format!("{array} == null"), expr, "the array is null");
    lower.undefined_if(
        &format!("{at} < 0 || {at} >= {array}.length"),
        expr,
        "the index is out of bounds",
    );
    Ok(format!("{array}[(int) {at}]"))
}

pub(super) fn call(lower: &mut Lowering<'_>, expr: &Expr, call: &Call) -> Lowered<Value> {
    if lower.time == Time::ExitLookingBack
        && let Some((collection, member)) = old::membership_test(call)
    {
        return old::was_member(lower, collection, member);
    }
    let qualifier = qualifier(lower, expr, &call.receiver, &call.member)?;
    let passed = arguments(lower, &call.arguments)?;
    check_admission(lower, expr, call, &qualifier, &passed);
    let mut repr = Repr::held(&expr.ty);
    let is_string = |expr: &Expr| expr.java_type().shape == Shape::String;
    if call.receiver.object().is_some_and(is_string) {
        let text = qualifier.trim_end_matches('.');
        match (&*call.member.name, &passed[..]) {
            ("length", []) => repr = Repr::Integer(Range::LENGTH),
            ("charAt", [at]) => {
                lower.undefined_if(
                    &format!("{at} < 0 || {at} >= {text}.length()"),
                    expr,
                    "the index is out of bounds",
                );
            }
            // For `equals`, `startsWith` and the like, the search learns the other string.
            (_, [other]) if is_string(&call.arguments[0].value) => {
                emit!(
                    lower.java.code,
                    "{COMPARISONS}.objects({text}, {other}, {});",
                    comparison_key(expr).end
                );
            }
            _ => {}
        }
    }
    let name = java_use(lower.cx, lower.out, lower.conjunct.scope.class, &call.member)?;
    let java = format!("{qualifier}{name}({})", passed.join(", "));
    if expr.java_type().shape == Shape::Void {
        emit!(lower.java.code, "{java};");
        return Ok(Value::new("null", repr));
    } else if expr.ty.is_typed_collection() {
        // `\seq.empty()` takes its type from where it stands.
        return Ok(Value::new(lower.java.variable(&expr.java_type().text, &java), repr));
    }
    Ok(lower.java.temporary(&java, repr))
}

/// Now and then, asks whether a call meets the precondition of its method. If it does not, the
/// clause is ill-defined.
fn check_admission(
    lower: &mut Lowering<'_>,
    expr: &Expr,
    call: &Call,
    qualifier: &str,
    passed: &[String],
) {
    let (program, contracts) = (lower.cx.program, lower.cx.contracts);
    let Target::Method(callee) = call.member.target else { return };
    let parameters = &program.method(callee).parameters;
    // The checker of a varargs method takes the array.
    let is_spread = parameters.len() != call.arguments.len()
        || (parameters.last().zip(call.arguments.last()))
            .is_some_and(|(last, given)| last.ty.is_array() && !given.value.java_type().is_array());
    if is_spread
        || !contracts.conjuncts_of(program, callee).any(|it| matches!(it.role, Role::Requires))
        || contracts.is_doubted(program, callee)
        || contracts.accepts_every_call(program, callee)
    {
        return;
    }
    lower.out.admissions.insert(callee);
    let (id, shown) = (lower.conjunct.id, lower.number_of(&expr.text));
    let sample = lower.java.variable(CHECKED_CALL, &format!("{DEFINEDNESS}.sample({id})"));
    let operands = [std::slice::from_ref(&sample), passed].concat().join(", ");
    let code = &mut lower.java.code;
    open!(code, "if ({sample} != null) try");
    emit!(code, "{qualifier}{GENERATED}{}({operands});", admission_name(callee));
    code.chain("finally");
    emit!(code, "{DEFINEDNESS}.judge({id}, {shown});");
    code.close();
}

pub(super) fn builtin(
    lower: &mut Lowering<'_>,
    builtin: &Builtin,
    operands: &[Argument],
    repr: Repr,
) -> Lowered<Value> {
    let (plain, of_any_type) = operands.split_at(builtin.first_element.min(operands.len()));
    let mut passed = arguments(lower, plain)?;
    for element in of_any_type {
        passed.push(elements::wrapped(lower, &element.value)?);
    }
    let Builtin { class, method, .. } = builtin;
    Ok(lower.java.temporary(&format!("{class}.{method}({})", passed.join(", ")), repr))
}

pub(super) fn new_object(
    lower: &mut Lowering<'_>,
    class: &TypeName,
    operands: &[Argument],
) -> Lowered<Value> {
    let passed = arguments(lower, operands)?.join(", ");
    Ok(lower.java.temporary(&format!("new {}({passed})", class.written), Repr::Reference))
}

pub(super) fn new_array(
    lower: &mut Lowering<'_>,
    ty: &TypeName,
    lengths: &[Expr],
) -> Lowered<Value> {
    let (opening, closing) = around_lengths(&ty.written, lengths.len()).ok_or(Unchecked::NoType)?;
    let lengths = lengths.iter().map(|it| Ok(converted(lower, it, it.java_type())?.to_string()));
    let lengths = lengths.collect::<Lowered<Vec<_>>>()?.join("][");
    Ok(lower.java.temporary(&format!("{opening}{lengths}{closing}"), Repr::Reference))
}

pub(super) fn array_of(lower: &mut Lowering<'_>, ty: &Type, elements: &[Expr]) -> Lowered<Value> {
    let Shape::Array { element } = &ty.shape else { return Err(Unchecked::NoType) };
    let values = elements.iter().map(|it| Ok(converted(lower, it, element)?.to_string()));
    let values = values.collect::<Lowered<Vec<_>>>()?.join(", ");
    Ok(lower.java.temporary(&format!("new {} {{{values}}}", ty.text), Repr::Reference))
}

fn arguments(lower: &mut Lowering<'_>, arguments: &[Argument]) -> Lowered<Vec<String>> {
    let argument = |Argument { value, parameter }: &Argument| match &value.kind {
        ExprKind::Verbatim { java, .. } => {
            let foreign = value.descendants().find(|inner| !means_the_same_in_java(lower, inner));
            match foreign.map(|it| &it.kind) {
                None => Ok(java.clone()),
                Some(ExprKind::Unsupported(reason, _)) => Err(reason.clone()),
                Some(_) => Err(Unchecked::JmlInsideLambda),
            }
        }
        _ => Ok(passed(lower, value, parameter)?.to_string()),
    };
    arguments.iter().map(argument).collect()
}

/// A lambda is not lowered, and so may hold only what javac reads as JML does.
fn means_the_same_in_java(lower: &Lowering<'_>, expr: &Expr) -> bool {
    match &expr.kind {
        _ if expr.ty.is_spec_value() => false,
        ExprKind::Binary(op, ..) => {
            op.is_in_java() && !(op.can_overflow() && expr.ty.is_unbounded())
        }
        ExprKind::Variable(it) => lower
            .variables
            .get(&it.id)
            .is_some_and(|value| value.to_string() == it.id.java_name(&it.name)),
        ExprKind::Field(_) | ExprKind::Call(_) => !expr.is_spec_member(),
        ExprKind::Integer(..)
        | ExprKind::Literal(_)
        | ExprKind::This(_)
        | ExprKind::OtherSelf(_)
        | ExprKind::Result(_)
        | ExprKind::Parameter { .. }
        | ExprKind::Local { .. }
        | ExprKind::Length(_)
        | ExprKind::Index(..)
        | ExprKind::Builtin(..)
        | ExprKind::New(..)
        | ExprKind::NewArray(..)
        | ExprKind::ArrayOf(_)
        | ExprKind::Unary(..)
        | ExprKind::Conditional(..)
        | ExprKind::Cast(_)
        | ExprKind::InstanceOf(..)
        | ExprKind::IsCase(..)
        | ExprKind::Group(_)
        | ExprKind::Verbatim { .. } => true,
        ExprKind::Slice { .. }
        | ExprKind::Quantified(_)
        | ExprKind::Let(..)
        | ExprKind::Old(_)
        | ExprKind::Locations(_)
        | ExprKind::Fresh(_)
        | ExprKind::Unmodified(_)
        | ExprKind::InvariantFor(_)
        | ExprKind::Valid(_)
        | ExprKind::Turns
        | ExprKind::Unsupported(..) => false,
    }
}
