//! `set` statements, and the definitions of model fields and methods.

use super::numeric::{Range, constant, saturated};
use super::{CUT, Lowered, Lowering, Repr, Val};
use crate::contract::ast::{Expr, ExprKind, Local, Problem};
use crate::contract::members::{Member, MemberKind};
use crate::contract::typing::COMPUTED;
use crate::java::{Primitive, Type};

fn default_value(ty: &Type) -> Val {
    match Repr::of(ty) {
        Repr::Integer(_) => constant(0, Primitive::Int),
        Repr::Floating(primitive) => Val::new(format!("({}) 0", primitive.name()), Repr::of(ty)),
        repr => Val::new(repr.declaration(ty).1, repr),
    }
}

impl<'a> Lowering<'a> {
    /// Leaves the value in the agent's `Computed`.
    pub(super) fn definition(&mut self, expr: &'a Expr) -> Lowered<()> {
        let ExprKind::Assignment(target, Some(value)) = &expr.kind else {
            return Err(Problem::mistake(expr.span.start, "this defines nothing"));
        };
        let val = self.assigned(target, value)?;
        let carrier = if matches!(val.repr, Repr::Integer(_)) { "word" } else { "object" };
        emit!(self, "{COMPUTED}.{carrier} = {};", val.code);
        Ok(())
    }

    pub(super) fn update(&mut self, expr: &'a Expr) -> Lowered<()> {
        match &expr.kind {
            ExprKind::Assignment(target, value) => match (&target.kind, value) {
                (ExprKind::Local(local), _) => self.set_variable(local, value.as_deref()),
                (ExprKind::Index(array, index), Some(value)) if self.leads_through_ghost(array) => {
                    self.set_element(target, array, index, value)
                }
                (_, Some(value)) => self.set_field(target, value),
                (_, None) => Ok(()),
            },
            _ if expr.base().is_some_and(|receiver| self.leads_through_ghost(receiver)) => {
                self.compute(expr).map(drop)
            }
            _ => Err(beyond_ghosts(expr)),
        }
    }

    fn set_variable(&mut self, local: &Local, value: Option<&'a Expr>) -> Lowered<()> {
        let val = match value {
            Some(value) => self.initial_value(local, value)?,
            None => default_value(&self.typed(local.span)?.ty),
        };
        let slot =
            self.slots.variables.get(&local.span).copied().unwrap_or_else(|| self.slots.take());
        self.keep_variable(local, slot, &val);
        Ok(())
    }

    fn set_element(
        &mut self,
        target: &Expr,
        array: &'a Expr,
        index: &'a Expr,
        value: &'a Expr,
    ) -> Lowered<()> {
        let (elements, at) = (self.value(array)?.code, saturated(&self.primitive(index)?));
        self.check_index(target, &elements, &at);
        let val = self.assigned(target, value)?;
        emit!(self, "{elements}[(int) {at}] = {};", val.code);
        Ok(())
    }

    fn set_field(&mut self, target: &'a Expr, value: &'a Expr) -> Lowered<()> {
        let field = self.ghost_field(target).ok_or_else(|| beyond_ghosts(target))?;
        let (prefix, val) = (self.qualifier(target, target.base())?, self.assigned(target, value)?);
        emit!(self, "{prefix}{} = {};", field.java_name(), val.code);
        Ok(())
    }

    fn field_declared_in_jml(&self, expr: &Expr) -> Option<&'a Member> {
        let name = expr.member_name().filter(|_| !matches!(expr.kind, ExprKind::Call { .. }))?;
        self.declared_in_jml(expr.span, name, false)
    }

    fn ghost_field(&self, expr: &Expr) -> Option<&'a Member> {
        self.field_declared_in_jml(expr)
            .filter(|member| matches!(member.kind, MemberKind::Ghost { .. }))
    }

    fn leads_through_ghost(&self, expr: &Expr) -> bool {
        expr.path().any(|step| step.as_local().is_some() || self.ghost_field(step).is_some())
    }

    fn assigned(&mut self, target: &Expr, value: &'a Expr) -> Lowered<Val> {
        let declared =
            target.as_local().or_else(|| Some(&self.field_declared_in_jml(target)?.local));
        if declared.is_some_and(|local| local.ty.is_bigint()) {
            self.machine_word(value)
        } else {
            self.converted(value, self.type_of(target)?)
        }
    }

    /// A `\bigint` member or parameter is a long, so a larger value cannot be followed.
    pub(super) fn machine_word(&mut self, value: &'a Expr) -> Lowered<Val> {
        let val = self.primitive(value)?;
        if val.repr == Repr::Wide {
            emit!(self, "if (!{}.isWithin({}L, {}L)) {CUT}", val.code, i64::MIN, i64::MAX);
        }
        Ok(Val::new(self.variable("long", &saturated(&val)), Repr::Integer(Range::LONG)))
    }
}

fn beyond_ghosts(expr: &Expr) -> Problem {
    Problem::unsupported(expr.span.start, "`set` is only run where it changes a ghost variable")
}
