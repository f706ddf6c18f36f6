//! The second call of a pair: `\other`, and the operands of `determines`.

use super::numeric::{as_wide, saturated};
use super::{DISTANCE, Lowered, Lowering, Repr};
use crate::contract::ast::{Expr, ExprKind, Problem};
use crate::contract::header::OTHER;
use crate::contract::part::Role;
use crate::java::{Span, VariableKind};

const LIKENESS: &str = "jmlfuzz.runtime.contract.Likeness";

impl<'a> Lowering<'a> {
    /// It goes by the place, since a quantifier's bounds are lowered apart from what is around them.
    pub(super) fn is_other(&self, place: Span) -> bool {
        self.is_mirrored || self.part.is_in_other(place)
    }

    pub(super) fn of_its_call(&self, expr: &Expr, name: &str) -> String {
        format!("{name}{}", if self.is_other(expr.span) { OTHER } else { "" })
    }

    /// The variable for a name, if that is the receiver or an argument of the second call.
    pub(super) fn operand_of_other(&self, expr: &Expr, name: &str) -> Lowered<Option<String>> {
        if !self.is_other(expr.span) {
            return Ok(None);
        }
        let is_parameter = self.typed(expr.span)?.variable == Some(VariableKind::Parameter);
        match (&expr.kind, name) {
            (ExprKind::Name(_), "this") => Ok(Some(OTHER.to_owned())),
            (_, "this" | "super") => Err(beyond_other(expr)),
            _ => Ok(is_parameter.then(|| self.of_its_call(expr, name))),
        }
    }

    /// What stands before a member of the second call's receiver. None for any other member.
    pub(super) fn receiver_of_other(
        &self,
        member: &Expr,
        object: Option<&Expr>,
    ) -> Lowered<Option<String>> {
        let used = self.typed(member.span).ok().and_then(|typed| typed.member.as_ref());
        let Some(used) = used.filter(|_| self.part.role.is_two_run()) else { return Ok(None) };
        if used.is_static {
            return self.refuse_static_state(member).map(|()| None);
        }
        match object.map(|object| (&object.kind, object.member_name())) {
            _ if !self.is_other(member.span) => Ok(None),
            None | Some((ExprKind::Name(_), Some("this"))) => Ok(Some(format!("{OTHER}."))),
            Some((_, Some("this" | "super"))) => Err(beyond_other(member)),
            Some(_) => Ok(None),
        }
    }

    /// There is only one of it, so it cannot be read as each call has left it.
    fn refuse_static_state(&self, member: &Expr) -> Lowered<()> {
        let (program, name) = (self.surroundings.program, member.member_name().unwrap_or_default());
        let Some(used) = &self.typed(member.span)?.member else { return Ok(()) };
        let is_state = match &member.kind {
            ExprKind::Call { arguments, .. } => {
                arguments.is_empty()
                    && self.is_other(member.span)
                    && program.find_member(used, name, true).is_some()
            }
            _ => match program.find_member(used, name, false) {
                Some((class, index)) => {
                    !program.classes[class].fields[index].modifiers.has("final")
                }
                None => self.declared_in_jml(member.span, name, false).is_some(),
            },
        };
        let message = format!("both calls share the static state behind `{name}`");
        if is_state { Err(Problem::unsupported(member.span.start, message)) } else { Ok(()) }
    }

    /// A long that is 0 if an expression is alike in both calls, and grows with their distance.
    pub(super) fn difference(&mut self, expr: &'a Expr) -> Lowered<String> {
        let first = self.value(expr)?;
        self.is_mirrored = true;
        let second = self.value(expr);
        self.is_mirrored = false;
        let second = second?;
        let (a, b, unit) = (&first.code, &second.code, format!("{DISTANCE}.UNIT"));
        let between = |a, b| format!("{DISTANCE}.between({a}, {b}, ~{})", expr.span.start);
        let (is_alike, gap) = match first.repr {
            Repr::Boolean => (format!("{a} == {b}"), unit),
            Repr::Integer(_) => {
                (format!("{a} == {b}"), between(saturated(&first), saturated(&second)))
            }
            Repr::Wide => (format!("{a}.compare({}) == 0", as_wide(&second)), unit),
            Repr::Floating(_) => {
                (format!("java.lang.Double.compare({a}, {b}) == 0"), between(a.clone(), b.clone()))
            }
            Repr::Reference if matches!(self.part.role, Role::SameInput) => {
                (format!("{LIKENESS}.ofInputs({a}, {b})"), unit)
            }
            Repr::Reference => (format!("{LIKENESS}.ofOutputs({a}, {b})"), unit),
        };
        Ok(format!("{is_alike} ? 0 : {gap}"))
    }
}

fn beyond_other(expr: &Expr) -> Problem {
    let message = "`super` and outer objects are not supported in the second call of a pair";
    Problem::unsupported(expr.span.start, message)
}
