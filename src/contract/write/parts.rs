//! Writes the method of each part, and the calls that judge their results.

use super::PARAMETERS;
use crate::contract::ast::Problem;
use crate::contract::header::{Header, Moment, Signature, Visibility};
use crate::contract::lower::{EXPLANATION, FRAME, Lowering, Needs, Slots, Surroundings};
use crate::contract::part::{Part, PartId};
use crate::contract::weave::{Code, Mark};

/// Writes parts that share their slots.
pub struct PartWriter<'a> {
    pub surroundings: Surroundings<'a>,
    pub needs: &'a mut Needs,
    pub slots: Slots,
    /// The members written so far.
    pub code: Code,
    /// The statements that must run at entry.
    pub saves: String,
    /// In a body: the variables that the parts being written are passed.
    pub in_scope: Option<Signature>,
}

impl<'a> PartWriter<'a> {
    pub fn new(surroundings: Surroundings<'a>, needs: &'a mut Needs) -> Self {
        Self {
            surroundings,
            needs,
            slots: Slots::default(),
            code: Code::default(),
            saves: String::new(),
            in_scope: None,
        }
    }

    pub fn part(&self, id: PartId) -> &'a Part {
        &self.surroundings.contracts.parts[id]
    }

    pub fn site(&self, id: PartId) -> usize {
        self.surroundings.contracts.first_site + id
    }

    pub fn lowering(&mut self, id: PartId) -> Lowering<'_> {
        Lowering::new(self.surroundings, self.needs, &mut self.slots, id)
    }

    /// Writes a part's methods, and gives Java for its result. None if it is not checked.
    pub fn result(&mut self, id: PartId, applies: &str) -> Option<String> {
        let part = self.part(id);
        if part.problem.is_some() {
            return None;
        }
        let Some(expr) = &part.expr else { return Some(format!("{EXPLANATION}.plainlyFalse()")) };
        let lowered = self.lowering(id).body(expr);
        let (body, saves) =
            lowered.map_err(|problem| self.needs.problems.push((id, problem))).ok()?;
        for save in saves {
            let header = part.scope.signature.at(Moment::Entry);
            let call = write_method(
                &mut self.code,
                id,
                header,
                &format!("save{id}_{}", save.slot),
                &save.body,
            );
            self.saves +=
                &format!("if ({applies} != {FRAME}.NO) $f.saved($at + {}, {call});", save.slot);
        }
        let header =
            self.in_scope.as_ref().map_or(part.header(), |signature| signature.at(Moment::Midway));
        Some(write_method(&mut self.code, id, header, &format!("part{id}"), &body))
    }

    /// Judges the conjuncts of a clause up to the first that fails.
    pub fn clause(&mut self, conjuncts: &[PartId], applies: &str) -> String {
        self.clause_judged_by("$f.ensure($applies", conjuncts, applies)
    }

    /// The judge is the start of a call.
    pub fn clause_judged_by(&mut self, judge: &str, conjuncts: &[PartId], applies: &str) -> String {
        let mut after_unchecked = false;
        let mut judgements = Vec::new();
        for &id in conjuncts {
            match self.result(id, applies) {
                Some(result) => judgements
                    .push(format!("{judge}, {}, {result}, {after_unchecked})", self.site(id))),
                None => after_unchecked = true,
            }
        }
        if judgements.is_empty() {
            String::new()
        } else {
            format!("if ({}) {{}}", judgements.join(" && "))
        }
    }

    /// Whether the frame clauses that hold together forbid anything. Only all of them say what.
    pub fn is_restrictive(&mut self, frame: &[PartId]) -> bool {
        let (checked, unchecked): (Vec<_>, Vec<_>) =
            frame.iter().partition(|&&id| self.part(id).problem.is_none());
        if checked.iter().any(|&id| self.part(id).expr.is_none()) {
            return false;
        }
        for &id in checked.iter().filter(|_| !unchecked.is_empty()) {
            self.refuse(id, "another clause of the same frame is not checked");
        }
        !frame.is_empty() && unchecked.is_empty()
    }

    pub fn refuse(&mut self, id: PartId, reason: &str) {
        self.needs.problems.push((id, Problem::unsupported(self.part(id).clause.start, reason)));
    }
}

/// Gives the call of it.
fn write_method(
    code: &mut Code,
    part: PartId,
    header: Header<'_>,
    name: &str,
    body: &str,
) -> String {
    code.marked(Mark::Part(part), |code| {
        code.push(&header.declare(Visibility::Private, "long", name, &PARAMETERS));
        code.push(body);
    });
    header.call(name, &["$f", "$at"])
}
