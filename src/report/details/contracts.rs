//! Joins the written clauses and spec cases with the counts of their conjuncts.

use super::{Case, Checks, Clause, Contract, Entry};
use crate::contract::{self, Counting, Owned, Written, WrittenCase, WrittenClause};
use crate::note::contract::Unchecked;
use crate::project::Project;
use crate::worker::ConjunctCounts;

pub fn counted(project: &Project, counts: &[ConjunctCounts]) -> Vec<Contract> {
    let stubs = project
        .stubs
        .iter()
        .flat_map(|stubs| contract::inventory(&stubs.contracts, &stubs.program));
    let all = contract::inventory(&project.contracts, &project.program)
        .into_iter()
        .chain(stubs.map(as_stub));
    all.map(|owned| contract(owned, counts)).collect()
}

/// Marks the contract of a stub in a JMLKelinci project's `jml` folder. A stub may have the same name
/// as the method that it stands for.
fn as_stub(mut owned: Owned) -> Owned {
    owned.owner += " in jml/";
    for (_, written) in &mut owned.written {
        if let Written::Clause(clause) = written
            && !clause.is_precondition
        {
            clause.counting = Counting::Unchecked;
            clause.problem.get_or_insert(Unchecked::InStub);
        }
    }
    owned
}

fn contract(Owned { owner, written }: Owned, counts: &[ConjunctCounts]) -> Contract {
    let entries = written.into_iter().map(|(location, written)| {
        let place = location.into();
        match written {
            Written::Case(WrittenCase { number, needs, is_decided, counted_as }) => {
                let entered = counted_as.map(|id| counts[id].entered);
                Entry::Case(Case { place, number, needs, is_decided, entered })
            }
            Written::Clause(WrittenClause {
                text,
                is_precondition,
                is_unreachable,
                problem,
                counting,
            }) => {
                let checks = checks(counting, counts);
                Entry::Clause(Clause {
                    place,
                    text,
                    is_precondition,
                    is_unreachable,
                    problem: problem.map(|reason| reason.to_string()),
                    checks,
                })
            }
        }
    });
    Contract { owner, entries: entries.collect() }
}

/// A clause has a verdict once one of its conjuncts has failed, or all have held.
fn checks(counting: Counting, counts: &[ConjunctCounts]) -> Checks {
    match counting {
        Counting::Unchecked => Checks::Unchecked,
        Counting::Uncounted(reason) => Checks::Uncounted { reason: reason.to_string() },
        Counting::Conjuncts(ids) => {
            let conjuncts = || ids.iter().map(|&id| counts[id]);
            let held = conjuncts().map(|own| own.judged.saturating_sub(own.failed)).min();
            let failed = conjuncts().map(|own| own.failed).sum();
            let cut = conjuncts().map(|own| own.cut).sum();
            Checks::Counted { verdicts: held.unwrap_or(0) + failed, failed, cut }
        }
    }
}
