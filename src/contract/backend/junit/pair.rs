//! A conjunct of a two-run clause, as the assertion that follows both calls.

use super::{Restater, assertion};
use crate::contract::model::{Body, Run};
use crate::java::{ClassKind, Primitive, Program, Shape, Type};

/// How far records are followed into their components. They may hold themselves.
const DEEPEST: usize = 4;

pub(super) fn assertions(cx: &mut Restater<'_>) -> Option<Vec<String>> {
    let conjunct = cx.conjunct;
    if !conjunct.role.is_two_run() || conjunct.role.selects_pairs() {
        return None;
    }
    let [first, second] = match &conjunct.body {
        Body::Value(claim) => return assertion::for_condition(cx, claim),
        Body::Alike(both) => &**both,
        Body::Pending
        | Body::Unparsed
        | Body::Implied
        | Body::Everything
        | Body::Unreachable
        | Body::Declaration(..)
        | Body::Assignment { .. }
        | Body::Frame(_)
        | Body::Java(_) => return None,
    };
    let ty = first.java_type();
    let [first, second] = assertion::comparable(cx, [first, second])?;
    let (assertion, compared) = match &ty.shape {
        Shape::Array { element } => ("assertArrayEquals", &**element),
        _ => ("assertEquals", ty),
    };
    // JUnit 4 compares floating-point numbers only with a tolerance.
    let tolerance =
        if compared.primitive().is_some_and(Primitive::is_floating) { ", 0" } else { "" };
    equals_by_content(cx.call(Run::First).program, ty.innermost_element(), 0)
        .then(|| vec![format!("{assertion}({first}, {second}{tolerance});")])
}

/// Whether a type's `equals` compares content. Where it compares identity, a test with it would
/// fail even once the bug is fixed.
fn equals_by_content(program: &Program, ty: &Type, depth: usize) -> bool {
    const VALUES: [&str; 7] = [
        "java.util.List",
        "java.util.ArrayList",
        "java.util.Set",
        "java.util.Map",
        "java.util.Optional",
        "java.math.",
        "java.time.",
    ];
    let Some(index) = program.class_of(&ty.generic).filter(|_| ty.shape == Shape::Object) else {
        let is_value = || {
            VALUES.iter().any(|start| ty.text.starts_with(start))
                && !ty.text.contains('[')
                && !ty.generic.any(&|part| {
                    program
                        .class_of(part)
                        .is_some_and(|class| !has_equals(program, class, depth + 1))
                })
        };
        return match ty.shape {
            Shape::Array { .. } => false,
            Shape::Object => is_value(),
            _ => true,
        };
    };
    has_equals(program, index, depth)
}

fn has_equals(program: &Program, index: usize, depth: usize) -> bool {
    let class = &program.classes[index];
    let is_written =
        program.with_supertypes(index).flat_map(|class| program.methods_of(class)).any(|id| {
            let method = program.method(id);
            method.name == "equals"
                && method.descriptor == "(Ljava/lang/Object;)Z"
                && method.body.is_some()
        });
    let mut components = class.fields.iter().filter(|field| !field.modifiers.has("static"));
    is_written
        || class.kind == ClassKind::Enum
        || (class.kind == ClassKind::Record
            && depth < DEEPEST
            && components.all(|field| equals_by_content(program, &field.ty, depth + 1)))
}
