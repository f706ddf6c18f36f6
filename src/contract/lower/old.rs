//! `\old`, and `old` declarations.
//!
//! An operand that is the same for every instance of the quantifiers around it is evaluated once,
//! at entry. One that only indexes arrays by their variables reads copies of those arrays, and
//! one that asks whether a collection held them reads a copy of that. Any other is evaluated at
//! entry for every instance, into a table.

use super::numeric::{as_declared, as_wide};
use super::{CUT, FRAME, Lowered, Lowering, Repr, SNAPSHOTS, Save, Time, Val, WIDE};
use crate::contract::ast::{Binder, Expr, ExprKind, Local, Problem};
use crate::java::{Shape, Span, Type, VariableKind};
use std::collections::BTreeMap;

pub fn mentions_result(expr: &Expr) -> bool {
    expr.descendants().any(|inner| matches!(inner.kind, ExprKind::Result))
}

pub fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Integer(..) | ExprKind::Literal(_))
}

fn boxed_type(repr: Repr, ty: &Type) -> String {
    match repr {
        Repr::Boolean => "java.lang.Boolean".to_owned(),
        Repr::Integer(_) => "java.lang.Long".to_owned(),
        Repr::Floating(primitive) => format!("java.lang.{}", primitive.box_name()),
        Repr::Wide => WIDE.to_owned(),
        Repr::Reference => ty.text.clone(),
    }
}

impl<'a> Lowering<'a> {
    /// Whether an expression uses a variable that has no value yet at entry.
    pub(super) fn varies(&self, expr: &Expr) -> bool {
        mentions_result(expr)
            || self.mentions_the_body(expr)
            || expr.free_locals().any(|local| local.binder != Binder::Case)
    }

    fn mentions_the_body(&self, expr: &Expr) -> bool {
        expr.descendants().any(|inner| match &inner.kind {
            ExprKind::Turns => true,
            ExprKind::Local(local) => local.binder == Binder::Member,
            ExprKind::Name(_) => self
                .typed(inner.span)
                .is_ok_and(|typed| typed.variable == Some(VariableKind::Local)),
            _ => false,
        })
    }

    pub(super) fn declare_old(&mut self, local: &Local, value: &'a Expr) -> Lowered<()> {
        let slot = self.slots.take();
        emit!(self, "$f.setState($at + {slot}, {FRAME}.CUT);");
        let val = self.initial_value(local, value)?;
        self.keep_variable(local, slot, &val);
        Ok(())
    }

    pub(super) fn keep_variable(&mut self, local: &Local, slot: usize, val: &Val) {
        if local.ty.is_bigint() {
            self.store(slot, &Val::new(as_wide(val), Repr::Wide));
        } else {
            self.store(slot, val);
        }
        emit!(self, "$f.setState($at + {slot}, 0);");
        self.slots.variables.insert(local.span, slot);
    }

    pub(super) fn require_past(&self, expr: &Expr) -> Lowered<()> {
        let problem = || {
            Problem::unsupported(expr.span.start, "there is no earlier state for it to speak of")
        };
        self.part.has_past().then_some(()).ok_or_else(problem)
    }

    pub(super) fn old(&mut self, operand: &'a Expr) -> Lowered<Val> {
        if self.time != Time::Exit {
            return self.value(operand);
        }
        self.require_past(operand)?;
        if !self.reads_only_copies(operand)? {
            return self.tabulated(operand);
        }
        self.time = Time::ExitLookingBack;
        let val = self.value(operand);
        self.time = Time::Exit;
        val
    }

    /// Whether the only state that an expression reads by a varying route can be copied.
    fn reads_only_copies(&self, expr: &Expr) -> Lowered<bool> {
        if !self.varies(expr) {
            return Ok(true);
        }
        let is_immutable = |object: &Expr| {
            let shape = &self.type_of(object)?.shape;
            Ok(matches!(shape, Shape::String | Shape::Boxed { .. }))
        };
        let allowed = match &expr.kind {
            ExprKind::Index(array, _) => {
                !self.varies(array) || matches!(array.kind, ExprKind::Index(..))
            }
            ExprKind::Field(array, _) => matches!(self.type_of(array)?.shape, Shape::Array { .. }),
            ExprKind::Call { receiver: Some(object), .. } => {
                is_immutable(object)? || self.membership_test(expr)?.is_some()
            }
            ExprKind::Call { .. }
            | ExprKind::New(..)
            | ExprKind::Lambda(..)
            | ExprKind::InvariantFor(_) => false,
            _ => true,
        };
        expr.children()
            .into_iter()
            .try_fold(allowed, |all, child| Ok(all && self.reads_only_copies(child)?))
    }

    /// The collection and the value in `c.contains(x)` or `m.containsKey(x)`, if the first is the
    /// same for every instance and the second cannot change.
    pub(super) fn membership_test<'e>(
        &self,
        call: &'e Expr,
    ) -> Lowered<Option<(&'e Expr, &'e Expr)>> {
        let ExprKind::Call { receiver: Some(collection), name, arguments } = &call.kind else {
            return Ok(None);
        };
        let used = self.typed(call.span)?.member.as_ref();
        let ([member], true) =
            (&arguments[..], used.is_some_and(|it| it.class.starts_with("java.util.")))
        else {
            return Ok(None);
        };
        let is_test = name == "containsKey"
            || (name == "contains" && self.typed(collection.span)?.is_collection);
        let is_value = !matches!(self.type_of(member)?.shape, Shape::Object | Shape::Array { .. });
        Ok((is_test && is_value && !self.varies(collection)).then_some((collection, member)))
    }

    pub(super) fn was_member(&mut self, collection: &'a Expr, member: &'a Expr) -> Lowered<Val> {
        let (slot, _) = self.at_entry(|lowering| {
            let collection = lowering.value(collection)?.code;
            Ok(Val::new(format!("{SNAPSHOTS}.membership({collection})"), Repr::Reference))
        })?;
        self.check_saved(slot, collection.span);
        let member = self.converted(member, self.type_of(member)?)?.code;
        let test =
            format!("((java.util.Collection<?>) $f.object($at + {slot})).contains({member})");
        Ok(self.temporary(&test, Repr::Boolean))
    }

    /// An array as it was at entry, down to a depth.
    pub(super) fn array_at_entry(&mut self, array: &'a Expr, depth: usize) -> Lowered<Val> {
        match &array.kind {
            ExprKind::Index(rows, index) if self.varies(array) => {
                self.element(array, rows, index, depth)
            }
            _ => self.saved(array, depth),
        }
    }

    /// Has an expression evaluated at entry, and copied to a depth if it is an array.
    pub(super) fn saved(&mut self, expr: &'a Expr, depth: usize) -> Lowered<Val> {
        let (slot, repr) = self.at_entry(|lowering| {
            let val = lowering.value(expr)?;
            Ok(if depth == 0 {
                val
            } else {
                Val::new(format!("{SNAPSHOTS}.array({}, {depth})", val.code), val.repr)
            })
        })?;
        Ok(self.load(slot, repr, self.type_of(expr)?, expr.span))
    }

    fn at_entry(
        &mut self,
        write: impl FnOnce(&mut Self) -> Lowered<Val>,
    ) -> Lowered<(usize, Repr)> {
        let slot = self.slots.take();
        let time = std::mem::replace(&mut self.time, Time::Entry);
        let locals = std::mem::take(&mut self.locals);
        let mut repr = Repr::Reference;
        let body = self.method_body(|lowering| {
            let val = write(lowering)?;
            lowering.store(slot, &val);
            repr = val.repr;
            Ok("0".to_owned())
        });
        (self.time, self.locals) = (time, locals);
        self.saves.push(Save { slot, body: body? });
        Ok((slot, repr))
    }

    fn store(&mut self, slot: usize, val: &Val) {
        if let Repr::Integer(_) = val.repr {
            emit!(self, "$f.setWord($at + {slot}, {});", val.code);
        } else {
            emit!(self, "$f.setObject($at + {slot}, {});", val.code);
        }
    }

    pub(super) fn load(&mut self, slot: usize, repr: Repr, ty: &Type, span: Span) -> Val {
        self.check_saved(slot, span);
        match repr {
            Repr::Integer(_) => self.temporary(&format!("$f.word($at + {slot})"), repr),
            _ => self.unboxed(&format!("$f.object($at + {slot})"), repr, ty),
        }
    }

    fn check_saved(&mut self, slot: usize, span: Span) {
        let state = self.pass_on_cut(&format!("$f.state($at + {slot})"));
        self.undefined_if(&format!("{state} != 0"), span, "it had no value at entry");
    }

    fn unboxed(&mut self, object: &str, repr: Repr, ty: &Type) -> Val {
        let value = format!("({}) {object}", boxed_type(repr, ty));
        Val::new(self.variable(repr.declaration(ty).0, &value), repr)
    }

    fn tabulated(&mut self, operand: &'a Expr) -> Lowered<Val> {
        if mentions_result(operand) || self.mentions_the_body(operand) {
            return Err(Problem::unsupported(
                operand.span.start,
                "inside `\\old`, `\\result` and local variables are only supported as indices",
            ));
        }
        let quantifiers = self.quantifiers.clone();
        let mut repr = Repr::Reference;
        let key_at_exit = self.table_key(operand)?;
        let unknown_at_entry = |_| {
            let message =
                "this `\\old` needs the quantifier's range at entry, where it is not known";
            Problem::unsupported(operand.span.start, message)
        };
        let (slot, _) = self
            .at_entry(|lowering| {
                let table = lowering.temporary(&format!("{SNAPSHOTS}.table()"), Repr::Reference);
                lowering.for_each_instance_at_entry(&quantifiers, &mut |lowering| {
                    let put = format!("{}.put({}, ", table.code, lowering.table_key(operand)?);
                    lowering.attempt(&format!("{put}{SNAPSHOTS}.UNDEFINED);"), |lowering| {
                        let val = lowering.value(operand)?;
                        let widen =
                            if matches!(val.repr, Repr::Integer(_)) { "(long) " } else { "" };
                        emit!(lowering, "{put}{widen}{});", val.code);
                        repr = val.repr;
                        Ok(())
                    })
                })?;
                Ok(table)
            })
            .map_err(unknown_at_entry)?;
        self.check_saved(slot, operand.span);
        let table = self.variable("var", &format!("(java.util.Map<?, ?>) $f.object($at + {slot})"));
        let key = self.variable("var", &key_at_exit);
        // The range has grown since the entry, so this instance was never evaluated.
        emit!(self, "if (!{table}.containsKey({key})) {CUT}");
        let value = self.variable("java.lang.Object", &format!("{table}.get({key})"));
        self.undefined_if(
            &format!("{value} == {SNAPSHOTS}.UNDEFINED"),
            operand.span,
            "it had no value at entry",
        );
        Ok(self.unboxed(&value, repr, self.type_of(operand)?))
    }

    fn table_key(&mut self, operand: &Expr) -> Lowered<String> {
        let varying = operand.free_locals().filter(|local| local.binder != Binder::Case);
        let mut parts = BTreeMap::new();
        for local in varying {
            let ty = &self.typed(local.span)?.ty;
            let is_value_like = !matches!(ty.shape, Shape::Object | Shape::Array { .. });
            let Some(val) = self
                .locals
                .get(&local.span)
                .filter(|_| is_value_like && local.binder == Binder::Quantifier)
            else {
                let message =
                    format!("`\\old` of an expression over `{}` is not supported", local.name);
                return Err(Problem::unsupported(operand.span.start, message));
            };
            parts.insert(local.span, as_declared(val, ty));
        }
        Ok(format!("{SNAPSHOTS}.key({})", parts.into_values().collect::<Vec<_>>().join(", ")))
    }
}
