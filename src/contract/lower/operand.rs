//! Variables, fields, elements and calls.

use super::numeric::{Range, constant, saturated};
use super::{COMPARISONS, Lowered, Lowering, Repr, Time, Val};
use crate::contract::ast::{Binder, Expr, ExprKind, Local, Problem, TypeName};
use crate::contract::members::MemberKind;
use crate::contract::typing::{is_java_operator, write_java};
use crate::contract::weave::Code;
use crate::java::{Primitive, Shape, Type, VariableKind};

const LENGTHS: Repr = Repr::Integer(Range { least: 0, most: i32::MAX as i64 });

impl<'a> Lowering<'a> {
    pub(super) fn local(&mut self, expr: &Expr, local: &Local) -> Lowered<Val> {
        if let Some(val) = self.locals.get(&local.span) {
            return Ok(val.clone());
        }
        let is_ghost = local.binder == Binder::Member;
        if let Some(lack) = self
            .surroundings
            .availability
            .lack_of_variable(self.part.scope.method, &local.name)
            .filter(|_| is_ghost)
        {
            return Err(Problem::unsupported(expr.span.start, lack));
        }
        let slot = self
            .slots
            .variables
            .get(&local.span)
            .filter(|_| !(is_ghost && self.time == Time::Entry));
        let &slot = slot.ok_or_else(|| not_known_here(expr, &local.name))?;
        let ty = self.type_of(expr)?;
        let repr = if local.ty.is_bigint() { Repr::Wide } else { Repr::of(ty) };
        Ok(self.load(slot, repr, ty, expr.span))
    }

    /// The value that an `old` or `\let` variable starts with.
    pub(super) fn initial_value(&mut self, local: &Local, value: &'a Expr) -> Lowered<Val> {
        if local.ty.is_bigint() {
            return self.primitive(value);
        }
        let ty = &self.typed(local.span)?.ty;
        let val = self.converted(value, ty)?;
        Ok(Val::new(self.variable(&ty.text, &val.code), val.repr))
    }

    pub(super) fn field(
        &mut self,
        expr: &Expr,
        object: Option<&'a Expr>,
        name: &str,
    ) -> Lowered<Val> {
        let typed = self.typed(expr.span)?;
        if let (Some(value), Some(ty)) = (typed.constant, typed.ty.primitive()) {
            return Ok(constant(value, ty));
        }
        if typed.variable == Some(VariableKind::Local) && self.time == Time::Entry {
            return Err(not_known_here(expr, name));
        }
        if let Some(operand) = self.operand_of_other(expr, name)? {
            return Ok(Val::new(operand, Repr::of(&typed.ty)));
        }
        let prefix = self.qualifier(expr, object)?;
        let is_length = match object {
            Some(array) => matches!(self.type_of(array)?.shape, Shape::Array { .. }),
            None => false,
        };
        let member = self.member_use(expr.span, name, false)?;
        let repr = if is_length { LENGTHS } else { Repr::of(&typed.ty) };
        Ok(self.temporary(&format!("{prefix}{member}"), repr))
    }

    /// What comes before the name of a member, with its dot.
    pub(super) fn qualifier(&mut self, member: &Expr, object: Option<&'a Expr>) -> Lowered<String> {
        if let Some(receiver) = self.receiver_of_other(member, object)? {
            return Ok(receiver);
        }
        let Some(object) = object else { return Ok(String::new()) };
        let is_self = matches!(&object.kind, ExprKind::Name(name) | ExprKind::Field(_, name) if name == "this" || name == "super");
        if is_self || !self.typed(object.span)?.is_value {
            return Ok(plain_java(object) + ".");
        }
        let code = self.value(object)?.code;
        if !self.typed(member.span)?.member.as_ref().is_some_and(|member| member.is_static) {
            self.undefined_if(&format!("{code} == null"), member.span, "its object is null");
        }
        Ok(code + ".")
    }

    /// Inside `\old`, `deeper` tells how many more times the element will be indexed.
    pub(super) fn element(
        &mut self,
        expr: &Expr,
        array: &'a Expr,
        index: &'a Expr,
        deeper: usize,
    ) -> Lowered<Val> {
        let elements = match self.time {
            Time::ExitLookingBack => self.array_at_entry(array, deeper + 1)?,
            Time::Entry | Time::Exit => self.value(array)?,
        };
        let (elements, at) = (elements.code, saturated(&self.primitive(index)?));
        self.check_index(expr, &elements, &at);
        Ok(self.temporary(&format!("{elements}[(int) {at}]"), Repr::of(self.type_of(expr)?)))
    }

    pub(super) fn check_index(&mut self, expr: &Expr, elements: &str, at: &str) {
        self.undefined_if(&format!("{elements} == null"), expr.span, "the array is null");
        let outside = format!("{at} < 0 || {at} >= {elements}.length");
        self.undefined_if(&outside, expr.span, "the index is out of bounds");
    }

    pub(super) fn call(
        &mut self,
        expr: &'a Expr,
        receiver: Option<&'a Expr>,
        name: &str,
        arguments: &'a [Expr],
    ) -> Lowered<Val> {
        if self.time == Time::ExitLookingBack
            && let Some((collection, member)) = self.membership_test(expr)?
        {
            return self.was_member(collection, member);
        }
        let prefix = self.qualifier(expr, receiver)?;
        let passed = self.arguments(expr, arguments)?;
        self.check_admission(expr, arguments, &prefix, &passed)?;
        let mut repr = Repr::of(self.type_of(expr)?);
        if let Some(receiver) = receiver
            && self.typed(receiver.span)?.is_value
            && self.type_of(receiver)?.shape == Shape::String
        {
            match (name, &passed[..]) {
                ("length", []) => repr = LENGTHS,
                ("charAt", [at]) => {
                    let outside = format!("{at} < 0 || {at} >= {prefix}length()");
                    self.undefined_if(&outside, expr.span, "the index is out of bounds");
                }
                (_, [other]) if self.type_of(&arguments[0])?.shape == Shape::String => {
                    let text = prefix.trim_end_matches('.');
                    emit!(self, "{COMPARISONS}.objects({text}, {other}, {});", expr.span.end);
                }
                _ => {}
            }
        }
        let call =
            format!("{prefix}{}({})", self.member_use(expr.span, name, true)?, passed.join(", "));
        if self.type_of(expr)?.shape == Shape::Void {
            emit!(self, "{call};");
            return Ok(Val::new("null", repr));
        }
        Ok(self.temporary(&call, repr))
    }

    pub(super) fn creation(
        &mut self,
        expr: &Expr,
        ty: &TypeName,
        arguments: &'a [Expr],
    ) -> Lowered<Val> {
        let java = match ty.around_lengths(arguments.len()) {
            Some((opening, closing)) => {
                let lengths = arguments
                    .iter()
                    .map(|length| Ok(self.converted(length, self.type_of(length)?)?.code));
                opening + &lengths.collect::<Lowered<Vec<_>>>()?.join("][") + &closing
            }
            None => format!("new {}({})", ty.0, self.arguments(expr, arguments)?.join(", ")),
        };
        Ok(self.temporary(&java, Repr::Reference))
    }

    pub(super) fn array_of(&mut self, expr: &Expr, elements: &'a [Expr]) -> Lowered<Val> {
        let ty = self.type_of(expr)?;
        let Shape::Array { element } = &ty.shape else {
            return Err(Problem::mistake(expr.span.start, "this is no array type"));
        };
        let values = elements.iter().map(|value| Ok(self.converted(value, element)?.code));
        let values = values.collect::<Lowered<Vec<_>>>()?;
        Ok(self.temporary(&format!("new {} {{{}}}", ty.text, values.join(", ")), Repr::Reference))
    }

    fn arguments(&mut self, call: &Expr, arguments: &'a [Expr]) -> Lowered<Vec<String>> {
        let parameters = &self.typed(call.span)?.parameters;
        let callee =
            call.member_name().and_then(|name| self.declared_in_jml(call.span, name, true));
        let is_bigint = |index: usize| match callee.map(|callee| &callee.kind) {
            Some(MemberKind::Method { parameters, .. }) => parameters[index].ty.is_bigint(),
            _ => false,
        };
        let passed = arguments.iter().zip(parameters).enumerate().map(|(index, (argument, ty))| {
            if is_bigint(index) {
                Ok(self.machine_word(argument)?.code)
            } else {
                self.argument(argument, ty)
            }
        });
        passed.collect()
    }

    fn argument(&mut self, argument: &'a Expr, parameter: &Type) -> Lowered<String> {
        if !matches!(argument.kind, ExprKind::Lambda(..) | ExprKind::MethodReference(..)) {
            return Ok(self.converted(argument, parameter)?.code);
        }
        if self.is_other(argument.span) {
            let message = "a lambda in the second call of a pair is not supported";
            return Err(Problem::unsupported(argument.span.start, message));
        }
        for inner in argument.descendants() {
            if !self.means_the_same_in_java(inner) {
                let message = "in a lambda, JML's operators, variables and unbounded arithmetic are not supported";
                return Err(Problem::unsupported(inner.span.start, message));
            }
        }
        Ok(plain_java(argument))
    }

    fn means_the_same_in_java(&self, expr: &Expr) -> bool {
        let is_integer = || {
            let ty = self.type_of(expr).ok().and_then(Type::primitive);
            ty.and_then(Primitive::range).is_some()
        };
        match &expr.kind {
            ExprKind::Binary(op, ..) => {
                is_java_operator(*op) && (self.wraps || !op.can_overflow() || !is_integer())
            }
            ExprKind::Local(local) => {
                self.locals.get(&local.span).is_some_and(|val| val.code == local.java_name())
            }
            ExprKind::Old(_)
            | ExprKind::Other(_)
            | ExprKind::Quantified(_)
            | ExprKind::Let(..)
            | ExprKind::Fresh(_)
            | ExprKind::Unmodified(_)
            | ExprKind::InvariantFor(_)
            | ExprKind::Turns
            | ExprKind::Slice { .. }
            | ExprKind::AllFields(_) => false,
            kind => {
                let is_call = matches!(kind, ExprKind::Call { .. });
                expr.member_name()
                    .and_then(|name| self.declared_in_jml(expr.span, name, is_call))
                    .is_none()
            }
        }
    }
}

fn not_known_here(expr: &Expr, name: &str) -> Problem {
    Problem::unsupported(expr.span.start, format!("the value of `{name}` is not known here"))
}

fn plain_java(expr: &Expr) -> String {
    let mut code = Code::default();
    write_java(&mut code, expr);
    code.text
}
