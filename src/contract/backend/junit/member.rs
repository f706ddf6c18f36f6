//! Fields, elements and calls, as a test in another class must write them.

use super::java::{Java, Number, PRIMARY, UNARY};
use super::operator::fitted;
use super::{Restater, TestedCall, Time, old};
use crate::contract::model::{
    Argument, Call, Expr, Field, MemberRef, Range, Receiver, Run, Target,
};
use crate::java::{Generic, Primitive, Program, Type};

pub const LENGTH: Number = Number::Int(Range::LENGTH);

/// The text of a type for a variable of a test, which knows no type variables: `List<?>` for `List<T>`.
pub fn declarable(ty: &Type) -> String {
    fn erased(ty: &Generic) -> String {
        match ty {
            Generic::Array(element) => format!("{}[]", erased(element)),
            Generic::Variable { bounds, .. } => {
                bounds.first().map_or("java.lang.Object".to_owned(), erased)
            }
            Generic::Class(class) if !class.arguments.is_empty() && class.outer.is_none() => {
                format!("{}<{}>", class.name, vec!["?"; class.arguments.len()].join(", "))
            }
            _ => ty.raw_text(),
        }
    }
    if ty.generic.has_variables() { erased(&ty.generic) } else { ty.text.clone() }
}

/// Java that reads a field from a test in a package. Where Java hides the field, that calls the
/// test's helper `field`, which uses reflection. A static field needs no object.
pub fn field_access(
    program: &Program,
    package: &str,
    (class, index): (usize, usize),
    object: Option<&str>,
) -> Option<String> {
    let (owner, field) = (&program.classes[class], &program.classes[class].fields[index]);
    let object = if field.modifiers.has("static") { None } else { Some(object?) };
    if program.is_open_to(class, &field.modifiers, package) {
        return Some(format!("{}.{}", object.unwrap_or(&owner.name), field.name));
    }
    let (ty, object) = (declarable(&field.ty), object.unwrap_or("null"));
    Some(format!("({ty}) field({}.class, {object}, \"{}\")", owner.name, field.name))
}

pub fn field_of(
    call: TestedCall<'_>,
    class: usize,
    index: usize,
    object: Option<&str>,
) -> Option<Java> {
    let text = field_access(call.program, call.package, (class, index), object)?;
    let binds = if text.ends_with(')') { UNARY } else { PRIMARY };
    Some(Java::typed(&text, binds, &call.program.classes[class].fields[index].ty))
}

pub(super) fn field(cx: &mut Restater<'_>, ty: &Type, field: &Field) -> Option<Java> {
    let member = &field.member;
    if matches!(member.target, Target::Spec(_))
        || (cx.time == Time::ExitLookingBack && !member.is_static)
    {
        return None;
    }
    let holder = holder(cx, &field.receiver, member)?;
    let java = match member.target {
        Target::Field { class, index } => {
            field_of(cx.call(Run::First), class, index, Some(&holder))?
        }
        _ => Java::typed(&format!("{holder}.{}", member.name), PRIMARY, ty),
    };
    Some(match field.constant.zip(ty.primitive()) {
        // The value of a hidden constant reads better than reflection.
        Some((value, primitive)) if java.binds != PRIMARY => Java::integer(value, primitive),
        _ => java.known_as(field.constant),
    })
}

/// What stands before the dot of a member.
fn holder(cx: &mut Restater<'_>, receiver: &Receiver, member: &MemberRef) -> Option<String> {
    let program = cx.call(Run::First).program;
    match receiver {
        Receiver::Object(object) if !member.is_static => Some(cx.value(object)?.within(PRIMARY)),
        Receiver::Implicit(run) if !member.is_static => cx.this(*run).map(str::to_owned),
        Receiver::Object(_) | Receiver::Implicit(_) | Receiver::Class(_) => {
            let own =
                program.class_index(&member.class).map(|class| program.classes[class].name.clone());
            Some(own.unwrap_or_else(|| member.class.replace('$', ".")))
        }
    }
}

/// Inside `\old`, `deeper` tells how many more times the element will be indexed.
pub(super) fn element(
    cx: &mut Restater<'_>,
    ty: &Type,
    array: &Expr,
    index: &Expr,
    deeper: usize,
) -> Option<Java> {
    let array = old::array(cx, array, deeper + 1)?;
    let text = format!("{}[{}]", array.within(PRIMARY), fitted(cx, index, Primitive::Int)?.text);
    Some(Java::typed(&text, PRIMARY, ty))
}

pub(super) fn call(cx: &mut Restater<'_>, ty: &Type, call: &Call) -> Option<Java> {
    let (TestedCall { program, package, .. }, member) = (cx.call(Run::First), &call.member);
    let is_visible = match member.target {
        Target::Method(id) => program.is_open_to(id.class, &program.method(id).modifiers, package),
        Target::Library => !member.class.starts_with(crate::jvm::Names::AGENT_PACKAGE),
        Target::Spec(_) | Target::Field { .. } => false,
    };
    // A method of these classes gives after the call what it would have given before.
    let is_timeless =
        ["java.lang.String", "java.lang.Math", "java.lang.Character"].contains(&&*member.class);
    if !is_visible || (cx.time == Time::ExitLookingBack && !is_timeless) {
        return None;
    }
    let text = format!(
        "{}.{}({})",
        holder(cx, &call.receiver, member)?,
        member.name,
        arguments(cx, &call.arguments)?
    );
    let java = Java::typed(&text, PRIMARY, ty);
    Some(if is_timeless && member.name == "length" { java.of(LENGTH) } else { java })
}

pub(super) fn arguments(cx: &mut Restater<'_>, arguments: &[Argument]) -> Option<String> {
    let passed = arguments.iter().map(|Argument { value, parameter }| {
        let java = match value.java_type().primitive() {
            Some(own) => fitted(cx, value, parameter.java().unboxed().unwrap_or(own)),
            None => cx.value(value),
        };
        Some(java?.text)
    });
    Some(passed.collect::<Option<Vec<_>>>()?.join(", "))
}
