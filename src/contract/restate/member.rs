//! Names, fields, elements and calls, as a test in another class must write them.

use super::number::{Java, Number, PRIMARY, UNARY};
use super::{Restater, Time};
use crate::contract::ast::Expr;
use crate::contract::lower::Range;
use crate::java::{Generic, Primitive, Program, Shape, Type, VariableKind};

const LENGTH: Number = Number::Int(Range { least: 0, most: i32::MAX as i64 });

/// A type for a variable outside the class or method whose type variables it may hold.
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

/// Reads a field, by the test's helper `field` where Java hides it. A static one needs no object.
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

impl<'a> Restater<'a> {
    /// What a factory returns stands for `this` in its class's invariants.
    pub(super) fn this(&self) -> Option<&'a str> {
        let method = self.subject.program.method(self.subject.method);
        let made = Some(self.subject.result).filter(|_| self.time == Time::Exit);
        if method.is_constructor() || method.is_static() { made } else { self.subject.receiver }
    }

    pub(super) fn field_of(
        &self,
        class: usize,
        index: usize,
        object: Option<&str>,
    ) -> Option<Java> {
        let program = self.subject.program;
        let text = field_access(program, self.subject.package, (class, index), object)?;
        let binds = if text.ends_with(')') { UNARY } else { PRIMARY };
        Some(Java::typed(&text, binds, &program.classes[class].fields[index].ty))
    }

    pub(super) fn name(
        &mut self,
        expr: &Expr,
        object: Option<&'a Expr>,
        name: &str,
    ) -> Option<Java> {
        let (typed, program) = (self.typed(expr.span)?, self.subject.program);
        if !typed.is_value {
            return Some(Java::new(&typed.ty.generic.raw_text(), PRIMARY));
        } else if name == "this" {
            return Some(Java::new(self.this().filter(|_| object.is_none())?, PRIMARY));
        } else if typed.variable == Some(VariableKind::Parameter) {
            let parameters = &self.part.scope.signature.parameters;
            let argument =
                self.subject.arguments.get(parameters.iter().position(|p| p.1 == name)?)?;
            let java = Java::typed(&argument.java, PRIMARY, &typed.ty);
            let known = argument.integer.map(|value| java.number.narrowed(Range::point(value)));
            return Some(Java { number: known.unwrap_or(java.number), ..java });
        } else if let Some(array) = object
            && matches!(self.typed(array.span)?.ty.shape, Shape::Array { .. })
        {
            return Some(self.value(array)?.dot(name).of(LENGTH));
        }
        let used = typed.member.as_ref()?;
        let is_hidden = self.contracts.members.find(program, used, name, false).is_some();
        if is_hidden || (self.time == Time::ExitLookingBack && !used.is_static) {
            return None;
        }
        let holder = self.holder(expr, object)?;
        let java = match program.find_member(used, name, false) {
            Some((class, index)) => self.field_of(class, index, Some(&holder))?,
            None => Java::typed(&format!("{holder}.{name}"), PRIMARY, &typed.ty),
        };
        Some(match (typed.constant, typed.ty.primitive()) {
            (Some(value), Some(ty)) if java.text.ends_with(')') => Java::integer(value, ty),
            (Some(value), _) => Java { number: java.number.narrowed(Range::point(value)), ..java },
            _ => java,
        })
    }

    /// What stands before the dot of a member.
    fn holder(&mut self, member: &Expr, object: Option<&'a Expr>) -> Option<String> {
        let (used, program) = (self.typed(member.span)?.member.as_ref()?, self.subject.program);
        match object {
            _ if used.is_static => Some(match program.class_index(&used.class) {
                Some(class) => program.classes[class].name.clone(),
                None => used.class.replace('$', "."),
            }),
            Some(object) => Some(self.value(object)?.within(PRIMARY)),
            None => self.this().map(str::to_owned),
        }
    }

    /// Inside `\old`, `deeper` tells how many more times the element will be indexed.
    pub(super) fn element(
        &mut self,
        expr: &Expr,
        array: &'a Expr,
        index: &'a Expr,
        deeper: usize,
    ) -> Option<Java> {
        let elements = match self.time {
            Time::ExitLookingBack => self.array_at_entry(array, deeper + 1)?,
            Time::Entry | Time::Exit => self.value(array)?,
        };
        let text =
            format!("{}[{}]", elements.within(PRIMARY), self.fitted(index, Primitive::Int)?.text);
        Some(Java::typed(&text, PRIMARY, &self.typed(expr.span)?.ty))
    }

    pub(super) fn call(
        &mut self,
        expr: &Expr,
        receiver: Option<&'a Expr>,
        name: &str,
        arguments: &'a [Expr],
    ) -> Option<Java> {
        let (typed, program) = (self.typed(expr.span)?, self.subject.program);
        let used = typed.member.as_ref()?;
        let is_closed = |(class, index): (usize, usize)| {
            let method = &program.classes[class].methods[index];
            !program.is_open_to(class, &method.modifiers, self.subject.package)
        };
        // The state of these is the same after the call as before.
        let is_timeless =
            ["java.lang.String", "java.lang.Math", "java.lang.Character"].contains(&&*used.class);
        if self.contracts.members.find(program, used, name, true).is_some()
            || program.find_member(used, name, true).is_some_and(is_closed)
            || (self.time == Time::ExitLookingBack && !is_timeless)
        {
            return None;
        }
        let text = format!(
            "{}.{name}({})",
            self.holder(expr, receiver)?,
            self.arguments(expr, arguments)?
        );
        let java = Java::typed(&text, PRIMARY, &typed.ty);
        Some(if is_timeless && name == "length" { java.of(LENGTH) } else { java })
    }

    pub(super) fn arguments(&mut self, call: &Expr, arguments: &'a [Expr]) -> Option<String> {
        let parameters = &self.typed(call.span)?.parameters;
        let passed = arguments.iter().zip(parameters).map(|(argument, parameter)| {
            let own = self.typed(argument.span)?.ty.primitive();
            match own.map(|own| parameter.unboxed().unwrap_or(own)) {
                Some(primitive) => self.fitted(argument, primitive),
                None => self.value(argument),
            }
            .map(|java| java.text)
        });
        Some(passed.collect::<Option<Vec<_>>>()?.join(", "))
    }
}
