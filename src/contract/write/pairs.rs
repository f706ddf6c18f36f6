//! Writes `given` and `relate` for each clause about two calls, and the hooks that choose among them.

use super::parts::PartWriter;
use super::{FRAME_PARAMETER, PARAMETERS, VALIDITY, Weaver};
use crate::contract::contract::Contract;
use crate::contract::header::{Moment, Signature, Visibility};
use crate::contract::lower::{FRAME, Surroundings};
use crate::contract::two_run::TwoRun;
use crate::java::MethodId;

pub const PAIRS: &str = "jmlfuzz.runtime.contract.Pairs";

const STAGES: [(Moment, &str); 2] = [(Moment::Entry, "given"), (Moment::Return, "relate")];

fn checker_name(stage: &str, clause: &TwoRun) -> String {
    format!("{stage}For{}", clause.claims[0])
}

impl Weaver<'_> {
    pub(super) fn write_two_runs(&mut self, id: MethodId, contract: &Contract) {
        for clause in contract.two_runs() {
            if self.is_checkable(clause) {
                self.write_two_run(id, clause);
            }
        }
    }

    /// Without all of its `\given` it would judge pairs that it says nothing about. What stops it
    /// becomes the problem of each part, so that there is one note.
    fn is_checkable(&mut self, clause: &TwoRun) -> bool {
        let parts = &self.surroundings.contracts.parts;
        let problem = |&id: &usize| parts[id].problem.as_ref();
        let of_claims = clause.claims.iter().map(problem).reduce(|all, next| next.and(all));
        let Some(obstacle) = clause.given.iter().find_map(problem).or(of_claims.flatten()) else {
            return true;
        };
        let others = clause.given.iter().chain(&clause.claims).filter(|id| problem(id).is_none());
        self.needs.problems.extend(others.map(|&id| (id, obstacle.clone())));
        false
    }

    fn write_two_run(&mut self, id: MethodId, clause: &TwoRun) {
        let mut parts = PartWriter::new(self.surroundings, &mut self.needs);
        let mut given =
            format!("int $applies = {PAIRS}.applies({});", parts.site(clause.claims[0]));
        for &part in &clause.given {
            if let Some(result) = parts.result(part, "$applies") {
                let next = format!("$f.require($applies, {}, {result})", parts.site(part));
                given += &format!("if ($applies != {FRAME}.NO) $applies = {next};");
            }
        }
        let relate =
            format!("int $applies = {VALIDITY}; {}", parts.clause(&clause.claims, "$applies"));
        let (slots, saves, counter) = (parts.slots.taken, &parts.saves, self.checking.counters);
        let given =
            format!("$f.reserve({slots}); {given} {saves} $f.enterCase($applies, {counter});");
        self.checking.counters += 1;

        let program = self.surroundings.program;
        let signature = &parts.part(clause.claims[0]).scope.signature;
        let code = self.edits.members_of(program, id.class);
        code.append(&parts.code);
        for ((moment, stage), statements) in STAGES.into_iter().zip([given, relate]) {
            let (visibility, name) =
                (Visibility::public_in(program, id.class), checker_name(stage, clause));
            let header = signature.at(moment).declare(visibility, "void", &name, &PARAMETERS);
            code.push(&format!("{header} {{ {statements} }}"));
        }
    }

    /// The agent calls these two on the first receiver of a pair.
    pub(super) fn write_pair_hooks(&mut self, id: MethodId, number: usize) {
        let Surroundings { program, contracts, .. } = self.surroundings;
        let described = contracts.two_run_clauses(program, id);
        let mut clauses: Vec<_> =
            contracts.two_runs_of(program, id).into_iter().enumerate().collect();
        clauses.retain(|(index, clause)| described[*index].is_checked && self.is_checkable(clause));
        if clauses.is_empty() || !program.is_nameable(id.class) {
            return;
        }
        let signature =
            Signature::of(program.method(id)).paired(&program.classes[id.class].ty.text);
        for (moment, stage) in STAGES {
            let (header, visibility) =
                (signature.at(moment), Visibility::public_in(program, id.class));
            let calls = clauses.iter().map(|(index, clause)| {
                let call = header.call(&checker_name(stage, clause), &["$f", "0"]);
                format!("if ($clause == {index}) {call};")
            });
            let leading = [FRAME_PARAMETER, "int $clause"];
            let header = header.declare(visibility, "void", &format!("{stage}{number}"), &leading);
            let hook = format!("{header} {{ {} }}", calls.collect::<String>());
            self.edits.members_of(program, id.class).push(&hook);
        }
    }
}
