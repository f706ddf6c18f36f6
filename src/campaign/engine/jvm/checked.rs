//! Whether the check behind an earlier finding still runs. If not, a passing input proves nothing.

use crate::contract::{self, Counting, Owned, Written, WrittenClause};
use crate::finding::FindingKind;
use crate::hash::stable_hash;
use crate::java::Location;
use crate::note::NoteKind;
use crate::project::Project;
use crate::store::{Record, UncheckedPart};

/// What this build does not check. A record keeps the digests, so that a later run sees what is new.
pub fn unchecked_parts(project: &Project) -> Vec<UncheckedPart> {
    let inventory = contract::inventory(&project.contracts, &project.program);
    let of_clauses = inventory.iter().flat_map(|owned| {
        let unchecked = clauses(owned).filter(|(_, clause)| clause.problem.is_some());
        unchecked.map(|(location, clause)| {
            let name = format!("{} {} {}", owned.owner, clause.text, conjunct_ids(clause).len());
            let owner = Some(owned.owner.clone());
            UncheckedPart { location: location.clone(), owner, digest: stable_hash(&name) }
        })
    });
    let notes = project.notes.iter().filter(|note| note.kind() == NoteKind::Uninstrumented);
    let of_code = notes.filter_map(|note| {
        let (location, digest) = (note.location.clone()?, stable_hash(&note.message()));
        Some(UncheckedPart { location, owner: None, digest })
    });
    of_clauses.chain(of_code).collect()
}

/// False if something that bears on the finding has become unchecked since it was found, unless the
/// finding's own clause is recognisably not among that.
pub fn is_still_checked(project: &Project, record: &Record) -> bool {
    let mut new = unchecked_parts(project);
    new.retain(|part| part.bears_on(record) && !record.unchecked.contains(&part.digest));
    if new.iter().any(|part| part.owner.is_none()) {
        false
    } else if lies_in_code(record) {
        new.iter().all(|part| part.owner.as_ref() != Some(&record.target))
    } else {
        new.is_empty() || has_its_clause(project, record, &new)
    }
}

/// Whether the conjunct that failed is still checked, in a contract whose preconditions are all
/// checked too. Many methods may have a conjunct with the same text. So the conjunct must also lie
/// nearer to the finding's line than any part that has become unchecked, unless it is in the target's
/// contract and no unchecked clause has that text.
fn has_its_clause(project: &Project, record: &Record, new: &[UncheckedPart]) -> bool {
    let distance = |at: &Location| {
        let lines = at.line.zip(record.line).filter(|_| at.file == record.file);
        lines.map_or(usize::MAX, |(line, then)| line.abs_diff(then))
    };
    let nearest_new = new.iter().map(|part| distance(&part.location)).min().unwrap_or(usize::MAX);
    let has_failed = |&conjunct_id: &usize| has_failed(project, record, conjunct_id);
    let is_decided = |(_, written): &(Location, Written)| match written {
        Written::Case(case) => case.is_decided,
        Written::Clause(_) => true,
    };
    let inventory = contract::inventory(&project.contracts, &project.program);
    let may_be_unchecked = inventory.iter().flat_map(clauses).any(|(_, clause)| {
        let failed = record.facts.conjunct.as_ref();
        clause.problem.is_some() && failed.is_some_and(|failed| clause.text.contains(failed))
    });
    inventory.iter().filter(|owned| owned.written.iter().all(is_decided)).any(|owned| {
        let mut same =
            clauses(owned).filter(|(_, clause)| conjunct_ids(clause).iter().any(has_failed));
        let is_sure = owned.owner == record.target && !may_be_unchecked;
        same.any(|(at, _)| is_sure || distance(at) < nearest_new)
    })
}

/// Whether the finding may have come from the contract of a method that its target calls. Only such a
/// check is lost when the call moves to another thread or into a static initialiser.
pub fn is_of_callee(project: &Project, record: &Record) -> bool {
    let inventory = contract::inventory(&project.contracts, &project.program);
    let is_at_its_line = |(at, _): (&Location, &WrittenClause)| *at == record.location();
    let has_its_text = |(_, clause): (&Location, &WrittenClause)| {
        conjunct_ids(clause).iter().any(|&conjunct_id| has_failed(project, record, conjunct_id))
    };
    // The clauses of a class are checked around the target's own call too.
    let (own, others): (Vec<_>, Vec<_>) =
        inventory.iter().partition(|it| it.owner == record.target || !it.owner.contains('#'));
    let (mut own, mut others) =
        (own.into_iter().flat_map(clauses), others.into_iter().flat_map(clauses));
    // Texts such as `pure` repeat. So where a callee has the text too, only the line tells that the
    // clause is the target's own.
    let is_of_callee = if others.clone().any(has_its_text) {
        !own.any(|clause| is_at_its_line(clause) && has_its_text(clause))
    } else {
        others.any(is_at_its_line) && !own.any(|it| is_at_its_line(it) || has_its_text(it))
    };
    is_of_callee && !lies_in_code(record)
}

/// Whether a conjunct is the one that failed in a finding.
fn has_failed(project: &Project, record: &Record, conjunct_id: usize) -> bool {
    project
        .conjunct(conjunct_id)
        .is_some_and(|conjunct| record.facts.conjunct == Some(conjunct.text))
}

/// Whether no clause failed, but the code itself. Only the target's own contract bears on that.
fn lies_in_code(record: &Record) -> bool {
    use FindingKind::{Difference, Exception, Exit, Hang, Law, Overflow};
    matches!(record.known_kind(), Some(Difference | Exception | Hang | Exit | Law | Overflow))
}

fn clauses(owned: &Owned) -> impl Iterator<Item = (&Location, &WrittenClause)> + Clone {
    owned.written.iter().filter_map(|(location, written)| match written {
        Written::Clause(clause) => Some((location, clause)),
        Written::Case(_) => None,
    })
}

/// The conjuncts of a clause that are checked.
fn conjunct_ids(clause: &WrittenClause) -> &[usize] {
    if let Counting::Conjuncts(conjunct_ids) = &clause.counting { conjunct_ids } else { &[] }
}
