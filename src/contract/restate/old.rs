//! Values from before the call, which the test keeps in variables.

use super::number::{BIG, Java, Number, PRIMARY};
use super::{Restater, Time, declarable};
use crate::contract::ast::{BinaryOp, Binder, Expr, ExprKind, Local};
use crate::contract::part::Role;
use crate::input::capitalised;
use crate::java::{Shape, Type, VariableKind};

/// Whether an expression has a variable that only gets its value after the call.
pub fn varies(expr: &Expr) -> bool {
    expr.free_locals().any(|local| local.binder != Binder::Case)
}

impl<'a> Restater<'a> {
    fn in_time<T>(&mut self, time: Time, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.time, time);
        let result = work(self);
        self.time = outer;
        result
    }

    pub(super) fn old(&mut self, expr: &'a Expr) -> Option<Java> {
        let time = if self.time == Time::Entry { Time::Entry } else { Time::ExitLookingBack };
        self.in_time(time, |restater| restater.value(expr))
    }

    /// A variable of a spec case is declared when it is first used.
    pub(super) fn local(&mut self, local: &Local) -> Option<Java> {
        if let Some(known) = self.locals.get(&local.span) {
            return Some(known.clone());
        }
        let own = self.contracts.by_method.get(&self.part.scope.method?)?.parts.clone();
        let declares = |role: &Role| matches!(role, Role::Old(declared) if **declared == *local);
        let part = self.contracts.parts[own].iter().find(|part| declares(&part.role))?;
        let (expr, ty) = (part.expr.as_ref()?, &self.typed(local.span)?.ty);
        let value = self.in_time(Time::Entry, |restater| match ty.primitive() {
            Some(primitive) if !local.ty.is_bigint() => restater.fitted(expr, primitive),
            _ => restater.value(expr),
        })?;
        let variable = self.save(&local.name, ty, &value);
        self.locals.insert(local.span, variable.clone());
        Some(variable)
    }

    /// An array is copied down to some depth.
    pub(super) fn at_entry(&mut self, expr: &'a Expr, depth: usize) -> Option<Java> {
        let value = self.in_time(Time::Entry, |restater| restater.value(expr))?;
        if depth == 0 && expr.descendants().all(|inner| self.cannot_change(inner)) {
            return Some(value);
        }
        let stem = expr.path().find_map(Expr::member_name).unwrap_or("value");
        self.copy(stem, &self.typed(expr.span)?.ty, &value, depth)
    }

    pub(super) fn copy(
        &mut self,
        stem: &str,
        ty: &Type,
        value: &Java,
        depth: usize,
    ) -> Option<Java> {
        let copy = match (depth, &ty.shape) {
            (0, _) => value.clone(),
            (1, _) => value.dot("clone()"),
            (2, Shape::Array { element }) => {
                let (row, whole) = (declarable(element), declarable(ty));
                let rows = Java::new(&format!("java.util.Arrays.stream({})", value.text), PRIMARY);
                rows.dot(&format!("map({row}::clone).toArray({whole}::new)"))
            }
            _ => return None,
        };
        Some(self.save(&format!("old{}", capitalised(stem)), ty, &copy))
    }

    pub(super) fn array_at_entry(&mut self, array: &'a Expr, depth: usize) -> Option<Java> {
        match &array.kind {
            _ if !varies(array) => self.at_entry(array, depth),
            ExprKind::Index(rows, index) => self.element(array, rows, index, depth),
            _ => None,
        }
    }

    /// `\not_modified`, for single locations.
    pub(super) fn unmodified(&mut self, locations: &'a [Expr]) -> Option<Java> {
        let same = locations.iter().map(|location| {
            Some(self.value(location)?.join(BinaryOp::Equal, &self.old(location)?))
        });
        let all = same.collect::<Option<Vec<_>>>()?.into_iter();
        all.reduce(|first, second| first.join(BinaryOp::And, &second))
    }

    fn cannot_change(&self, expr: &Expr) -> bool {
        let Some(typed) = self.typed(expr.span) else { return false };
        match &expr.kind {
            ExprKind::Field(array, _)
                if self
                    .typed(array.span)
                    .is_some_and(|array| matches!(array.ty.shape, Shape::Array { .. })) =>
            {
                true
            }
            ExprKind::Name(name) | ExprKind::Field(_, name) => {
                name == "this"
                    || !typed.is_value
                    || typed.constant.is_some()
                    || typed.variable == Some(VariableKind::Parameter)
            }
            ExprKind::Index(..) | ExprKind::Call { .. } | ExprKind::New(..) => false,
            _ => true,
        }
    }

    fn save(&mut self, name: &str, ty: &Type, value: &Java) -> Java {
        if let Some(known) = self.saved.get(&value.text) {
            return known.clone();
        }
        let declared = match value.number {
            Number::Big => BIG.to_owned(),
            Number::Long(_) if ty.primitive().is_some() => "long".to_owned(),
            _ => declarable(ty),
        };
        let name = self.names.fresh(name);
        self.before.push(format!("{declared} {name} = {};", value.text));
        let variable = Java::typed(&name, PRIMARY, ty);
        let number = match (variable.number, value.number) {
            (Number::None, _) => Number::None,
            (Number::Long(_), Number::Int(range)) => Number::Long(range),
            (_, number) => number,
        };
        self.saved.entry(value.text.clone()).or_insert(variable.of(number)).clone()
    }
}
