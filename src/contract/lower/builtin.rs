//! The functions of JML that need the frame, or the contracts of another class.

use super::numeric::{Range, as_wide};
use super::{BUILTINS, FRAME, Lowered, Lowering, Repr, Time, Val};
use crate::contract::ast::{Expr, ExprKind, Problem};
use crate::contract::families::Phase;
use crate::contract::header::GENERATED;
use crate::contract::part::Role;
use crate::java::{Generic, Shape};

impl<'a> Lowering<'a> {
    pub(super) fn freshness(&mut self, expr: &Expr, objects: &'a [Expr]) -> Lowered<Val> {
        self.require_exit(expr)?;
        if matches!(self.part.role, Role::Constraint) {
            return Err(Problem::unsupported(
                expr.span.start,
                "`\\fresh` in a constraint is not supported",
            ));
        }
        self.all_of(objects, |lowering, object| {
            Ok(format!("$f.isFresh({})", lowering.value(object)?.code))
        })
    }

    pub(super) fn unmodified(&mut self, expr: &Expr, locations: &'a [Expr]) -> Lowered<Val> {
        self.require_exit(expr)?;
        self.all_of(locations, |lowering, location| match &location.kind {
            ExprKind::Slice { array, .. } if !lowering.varies(array) => {
                let (before, [now, first, last]) = (lowering.saved(array, 1)?.code, lowering.slice(location)?);
                Ok(format!("{before}.length == {now}.length && {BUILTINS}.agree({before}, {now}, {first}, {last})"))
            }
            _ => {
                let (before, now) = (lowering.old(location)?, lowering.value(location)?);
                Ok(match now.repr {
                    Repr::Wide => format!("{}.compare({}) == 0", as_wide(&before), now.code),
                    Repr::Floating(_) => format!("java.lang.Double.compare({}, {}) == 0", before.code, now.code),
                    _ => format!("{} == {}", before.code, now.code),
                })
            }
        })
    }

    fn require_exit(&self, expr: &Expr) -> Lowered<()> {
        self.require_past(expr)?;
        let problem =
            || Problem::unsupported(expr.span.start, "it is not supported inside `\\old`");
        (self.time == Time::Exit).then_some(()).ok_or_else(problem)
    }

    fn all_of(
        &mut self,
        operands: &'a [Expr],
        test: impl Fn(&mut Self, &'a Expr) -> Lowered<String>,
    ) -> Lowered<Val> {
        let all = self.variable("boolean", "true");
        for operand in operands {
            emit!(self, "if ({all}) {{");
            let holds = test(self, operand)?;
            emit!(self, "{all} = {holds}; }}");
        }
        Ok(Val::new(all, Repr::Boolean))
    }

    pub(super) fn invariant_for(&mut self, expr: &Expr, operand: &'a Expr) -> Lowered<Val> {
        let program = self.surroundings.program;
        if self.type_of(operand)?.shape == Shape::Null {
            return Ok(Val::new("true", Repr::Boolean));
        }
        let class = match &self.type_of(operand)?.generic {
            Generic::Class(class) => program.class_index(&class.binary_name),
            _ => None,
        };
        let Some(class) =
            class.filter(|&class| !self.surroundings.contracts.is_abandoned(program, class))
        else {
            return Err(Problem::unsupported(
                expr.span.start,
                "the invariants of its type are not known",
            ));
        };
        let object = self.value(operand)?.code;
        let result = self.variable("long", "0");
        if self.surroundings.families.dispatches(class) {
            let probe =
                self.variable(FRAME, &format!("{object} == null ? null : {FRAME}.probe({object})"));
            let check = format!("{object}.{GENERATED}{}({probe}, 0);", Phase::Invariants.name());
            emit!(
                self,
                "if ({probe} != null) try {{ {check} }} finally {{ {result} = {probe}.endProbe(); }}"
            );
        }
        let result = self.pass_on_cut(&result);
        Ok(self.temporary(&format!("{result} == 0"), Repr::Boolean))
    }

    pub(super) fn turns(&mut self, expr: &Expr) -> Lowered<Val> {
        let slot = self.slots.turns.filter(|_| self.time != Time::Entry);
        let slot = slot.ok_or_else(|| {
            Problem::unsupported(
                expr.span.start,
                "`\\count` is only supported in the clauses of a loop",
            )
        })?;
        Ok(self.temporary(
            &format!("$f.word($at + {slot})"),
            Repr::Integer(Range { least: 0, most: i32::MAX.into() }),
        ))
    }
}
