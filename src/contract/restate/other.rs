//! A conjunct about two calls, as the assertion that follows both.

use super::number::{Java, Number};
use super::{Ending, Restated, Restater, Subject, Time};
use crate::contract::Contracts;
use crate::contract::ast::Expr;
use crate::contract::part::Role;
use crate::input::Names;
use crate::java::{ClassKind, Program, Shape, Type};

/// Records nest, and may hold themselves.
const DEEPEST: usize = 4;

impl Contracts {
    pub fn restate_for_pair(
        &self,
        site: usize,
        [first, second]: [Subject<'_>; 2],
        names: &mut Names,
    ) -> Option<Restated> {
        let part = self.parts.get(site.checked_sub(self.first_site)?)?;
        let mut restater = Restater::new(self, first, part, names, Time::Exit);
        restater.other = Some((second, false));
        let after = match part.role {
            Role::Relates => restater.claims(part.expr.as_ref()?)?,
            Role::SameOutput => vec![restater.likeness(part.expr.as_ref()?)?],
            _ => return None,
        };
        let before = restater.before;
        Some(Restated { guard: Some(Vec::new()), before, ending: Ending::Returns, after })
    }
}

impl<'a> Restater<'a> {
    pub(super) fn in_second_call(&mut self, expr: &'a Expr) -> Option<Java> {
        let (first, (second, _)) = (self.subject, self.other?);
        (self.subject, self.other) = (second, Some((first, true)));
        let value = self.value(expr);
        (self.subject, self.other) = (first, Some((second, false)));
        value
    }

    fn likeness(&mut self, expr: &'a Expr) -> Option<String> {
        let (program, ty) = (self.subject.program, &self.typed(expr.span)?.ty);
        let mut sides = [self.value(expr)?, self.in_second_call(expr)?];
        if sides.iter().any(|side| side.number == Number::Big) {
            sides = sides.map(|side| side.big());
        }
        let [first, second] = sides.map(|side| side.text);
        let mut element = ty;
        while let Shape::Array { element: inner } = &element.shape {
            element = inner;
        }
        equals_by_content(program, element, 0).then_some(())?;
        // JUnit 4 compares floating-point numbers only with a tolerance.
        let is_floating =
            |ty: &Type| ty.primitive().is_some_and(crate::java::Primitive::is_floating);
        let tolerance = |ty| if is_floating(ty) { ", 0" } else { "" };
        Some(match &ty.shape {
            Shape::Array { element } => {
                format!("assertArrayEquals({first}, {second}{});", tolerance(element))
            }
            _ => format!("assertEquals({first}, {second}{});", tolerance(ty)),
        })
    }
}

/// Where `equals` goes by identity, a test with it would fail even once the leak is fixed.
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
