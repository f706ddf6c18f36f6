//! Writes the method of each conjunct, and the calls that judge its result.

use super::lower::{self, Slots};
use super::{Context, Output, body};
use crate::contract::model::{Body, Conjunct, ConjunctId, Moment, Signature};
use crate::contract::runtime::{BUILTINS, CHECKED_CALL, EXPLANATION};
use crate::contract::weave::{Code, Header, Mark, Visibility, emit};
use crate::note::contract::Unchecked;

/// The declaration of a checker. It takes `$call`, and then `more` before the method's own parameters.
pub fn declare(
    header: Header<'_>,
    visibility: Visibility,
    result: &str,
    name: &str,
    more: &[&str],
) -> String {
    header.declare(visibility, result, name, &[&[&*format!("{CHECKED_CALL} $call")], more].concat())
}

/// Java that tells whether a value is null, or holds a null so many levels down.
pub fn null_test(value: &str, level: usize) -> String {
    match level {
        0 => format!("{value} == null"),
        _ => format!("{BUILTINS}.holdsNull({value}, {level})"),
    }
}

/// Writes conjuncts that share their slots: those of one contract, of one class, or of one body.
pub(super) struct ConjunctWriter<'a> {
    pub cx: Context<'a>,
    pub out: &'a mut Output,
    pub slots: Slots,
    /// The methods written so far.
    pub members: Code,
    /// The statements that save values for `\old`. They must run at entry.
    pub saves: Code,
    /// For a clause in a body: the variables that it is passed, in place of the method's parameters.
    pub in_scope: Option<Signature>,
}

impl<'a> ConjunctWriter<'a> {
    pub fn new(cx: Context<'a>, out: &'a mut Output) -> Self {
        let (slots, members, saves) = Default::default();
        Self { cx, out, slots, members, saves, in_scope: None }
    }

    pub fn conjunct(&self, id: ConjunctId) -> &'a Conjunct {
        &self.cx.contracts.conjuncts[id]
    }

    pub fn is_checked(&self, id: ConjunctId) -> bool {
        self.cx.contracts.is_checked(id)
    }

    /// Writes a conjunct's methods, and gives Java for its result. None if it is not checked, or
    /// has nothing to check. Its `\old` values are only saved where the Java `applies` is not `NO`.
    pub fn result(&mut self, id: ConjunctId, applies: &str) -> Option<String> {
        let conjunct =
            Some(self.conjunct(id)).filter(|it| it.problem.is_none() && !it.allows_everything())?;
        if matches!(conjunct.body, Body::Unreachable) {
            return Some(format!("{EXPLANATION}.plainlyFalse()"));
        }
        let lowered = lower::conjunct(self.cx, self.out, &mut self.slots, conjunct);
        let lowered = lowered.map_err(|reason| self.out.refusals.push((id, reason))).ok()?;
        let signature = &conjunct.scope.signature.carried();
        let earlier = conjunct.past.map(|at| (at, body::variables_in_old(conjunct)));
        let mut write = |header: Header<'_>, name: &str, body: &Code| {
            let head = declare(header, Visibility::Private, "long", name, &["int $at"]);
            self.members.marked(Mark::Conjunct(id), |code| code.block(&head, body));
            header.call(name, &["$call", "$at"])
        };
        for (slot, body) in &lowered.saves {
            if let Some((at, variables)) = &earlier {
                let call = write(
                    Header::new(variables, Moment::Midway),
                    &format!("save{id}_{slot}"),
                    body,
                );
                let file = self.cx.program.classes[conjunct.scope.class].file;
                body::insert_save(self.out, (file, *at), id, *slot, &call);
                emit!(self.saves, "$call.setState($at + {slot}, {CHECKED_CALL}.CUT);");
                continue;
            }
            let call =
                write(Header::new(signature, Moment::Entry), &format!("save{id}_{slot}"), body);
            emit!(
                self.saves,
                "if ({applies} != {CHECKED_CALL}.NO) $call.saved($at + {slot}, {call});"
            );
        }
        let header = match &self.in_scope {
            Some(variables) => Header::new(variables, Moment::Midway),
            None => Header::new(signature, conjunct.role.moment()),
        };
        Some(write(header, &format!("conjunct{id}"), &lowered.body))
    }

    /// Judges the conjuncts of a clause up to the first that fails, for the case in `$applies`.
    pub fn clause(&mut self, conjuncts: &[ConjunctId], applies: &str) -> Code {
        self.clause_judged_by("$call.ensure($applies", conjuncts, applies)
    }

    /// The judge is the start of a call that tells whether to go on to the next conjunct.
    pub fn clause_judged_by(
        &mut self,
        judge: &str,
        conjuncts: &[ConjunctId],
        applies: &str,
    ) -> Code {
        let (mut code, mut after_unchecked) = (Code::default(), false);
        for &id in conjuncts {
            let Some(result) = self.result(id, applies) else {
                after_unchecked = true;
                continue;
            };
            if code.is_empty() {
                code.push("if (");
            } else {
                code.wrap(" && ");
            }
            code.push(&format!("{judge}, {id}, {result}, {after_unchecked})"));
            after_unchecked |= self.out.sampled.contains_key(&id);
        }
        if !code.is_empty() {
            code.line(") {}");
        }
        code
    }

    /// Whether the frame clauses that hold together forbid anything. Together they list all that
    /// may change, so if one of them is unchecked, the others are refused too.
    pub fn is_restrictive(&mut self, frame: &[ConjunctId]) -> bool {
        let (checked, unchecked): (Vec<_>, Vec<_>) =
            frame.iter().partition(|&&id| self.is_checked(id));
        let allows_everything = checked.iter().any(|&id| self.conjunct(id).allows_everything());
        if !allows_everything && !unchecked.is_empty() {
            self.out.refusals.extend(checked.into_iter().map(|id| (id, Unchecked::RestOfFrame)));
        }
        !allows_everything && !frame.is_empty() && unchecked.is_empty()
    }

    /// Adds the methods written so far to a class.
    pub fn add_members_to(&mut self, class: usize) {
        self.out.add_members(self.cx, class, &std::mem::take(&mut self.members));
    }
}
