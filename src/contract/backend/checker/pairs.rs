//! Writes `given` and `relate` for each two-run clause, and the hooks that choose among the clauses.

use super::conjuncts::{ConjunctWriter, declare};
use super::{Context, Output, VALIDITY};
use crate::contract::model::{Contracts, MethodSpec, Moment, Problem, Signature, TwoRun};
use crate::contract::runtime::{CHECKED_CALL, PAIRS};
use crate::contract::weave::{Code, Header, Visibility, emit};
use crate::java::MethodId;

/// `given` runs before both calls, and `relate` after both.
const GIVEN: (Moment, &str) = (Moment::Entry, "given");
const RELATE: (Moment, &str) = (Moment::Return, "relate");

fn checker_name(stage: &str, clause: &TwoRun) -> String {
    format!("{stage}For{}", clause.claims[0])
}

/// What keeps a whole clause from being checked: that no claim is, or that some of its `\given` is
/// not. It would then judge pairs about which it says nothing.
fn obstacle<'a>(contracts: &'a Contracts, clause: &TwoRun) -> Option<&'a Problem> {
    let problem = |&id: &usize| contracts.conjuncts[id].problem.as_ref();
    let of_claims = clause.claims.iter().map(problem).reduce(|all, next| next.and(all));
    clause.given.iter().find_map(problem).or(of_claims.flatten())
}

/// Gives the obstacle of a clause to each of its conjuncts that has no problem of its own, so that
/// none is checked, and the clause gets one note.
pub(super) fn share_obstacles(contracts: &mut Contracts) {
    let mut shared = Vec::new();
    for clause in contracts.methods.values().flat_map(MethodSpec::two_runs) {
        if let Some(problem) = obstacle(contracts, clause) {
            shared
                .extend(clause.given.iter().chain(&clause.claims).map(|&id| (id, problem.clone())));
        }
    }
    for (id, problem) in shared {
        contracts.conjuncts[id].problem.get_or_insert(problem);
    }
}

pub(super) fn write_checkers(cx: Context<'_>, out: &mut Output, id: MethodId, spec: &MethodSpec) {
    for clause in spec.two_runs().into_iter().filter(|it| obstacle(cx.contracts, it).is_none()) {
        write_checker(cx, out, id, clause);
    }
}

fn write_checker(cx: Context<'_>, out: &mut Output, id: MethodId, clause: &TwoRun) {
    let mut writer = ConjunctWriter::new(cx, out);
    let mut selection =
        Code::statement(&format!("int $applies = {PAIRS}.applies({});", clause.claims[0]));
    for &id in &clause.given {
        if let Some(result) = writer.result(id, "$applies") {
            emit!(
                selection,
                "if ($applies != {CHECKED_CALL}.NO) $applies = $call.require($applies, {id}, {result});"
            );
        }
    }
    let mut relate = Code::statement(&format!("int $applies = {VALIDITY};"));
    relate.append(&writer.clause(&clause.claims, "$applies"));
    let mut given = Code::statement(&format!("$call.reserve({});", writer.slots.taken));
    given.append(&selection);
    given.append(&writer.saves);
    emit!(given, "$call.enterCase($applies, {});", writer.out.next_counter());

    let signature = &writer.conjunct(clause.claims[0]).scope.signature;
    let visibility = Visibility::public_in(cx.program, id.class);
    for ((moment, stage), statements) in [(GIVEN, given), (RELATE, relate)] {
        let name = checker_name(stage, clause);
        let head = declare(Header::new(signature, moment), visibility, "void", &name, &["int $at"]);
        writer.members.block(&head, &statements);
    }
    writer.add_members_to(id.class);
}

/// The agent calls these two on the first receiver of a pair, with the index of the clause.
pub(super) fn write_hooks(cx: Context<'_>, out: &mut Output, id: MethodId, number: usize) {
    let Context { program, contracts, .. } = cx;
    let mut clauses: Vec<_> = contracts.two_runs_of(program, id).into_iter().enumerate().collect();
    clauses.retain(|(_, clause)| obstacle(contracts, clause).is_none());
    if clauses.is_empty() || !program.is_nameable(id.class) {
        return;
    }
    let signature = Signature::of(program.method(id)).paired(&program.classes[id.class].ty);
    let (code, visibility) =
        (out.edits.members_of(program, id.class), Visibility::public_in(program, id.class));
    for (moment, stage) in [GIVEN, RELATE] {
        let header = Header::new(&signature, moment);
        code.open(&declare(
            header,
            visibility,
            "void",
            &format!("{stage}{number}"),
            &["int $clause"],
        ));
        for (index, clause) in &clauses {
            emit!(
                code,
                "if ($clause == {index}) {};",
                header.call(&checker_name(stage, clause), &["$call", "0"])
            );
        }
        code.close();
    }
}
