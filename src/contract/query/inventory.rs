//! Every written clause and spec case: whether it is checked, and under which numbers the workers
//! count it.

use crate::contract::model::{
    Body, Clause, ClauseId, Conjunct, ConjunctId, Contracts, LoopSpec, Point, Role, SpecCase,
};
use crate::java::{FileId, Location, MethodId, Program, Span};
use crate::note::contract::Unchecked;
use std::collections::{BTreeMap, HashSet};

/// The JML of one method or class, or what belongs to neither in one file.
pub struct Owned {
    pub owner: String,
    /// In the order of the source.
    pub written: Vec<(Location, Written)>,
}

pub enum Written {
    Case(WrittenCase),
    Clause(WrittenClause),
}

/// A spec case without nested ones.
pub struct WrittenCase {
    /// As in `2.1`, for the first case nested in the second.
    pub number: String,
    /// The conjuncts of its own `requires`, after those of the cases around it.
    pub needs: Vec<String>,
    /// False if one of those is not checked, so that it is unknown whether the case applies.
    pub is_decided: bool,
    /// The number under which the workers count how often it applies.
    pub counted_as: Option<ConjunctId>,
}

pub struct WrittenClause {
    pub text: String,
    pub is_precondition: bool,
    /// Whether it is an `unreachable` statement.
    pub is_unreachable: bool,
    /// Why some or all of it is not checked.
    pub problem: Option<Unchecked>,
    pub counting: Counting,
}

pub enum Counting {
    /// Its conjuncts, which are evaluated up to the first that fails.
    Conjuncts(Vec<ConjunctId>),
    /// It takes effect, and has no counter.
    Uncounted(Uncounted),
    Unchecked,
}

/// Why a clause has no counter.
#[derive(derive_more::Display)]
pub enum Uncounted {
    #[display("it declares or computes something, and claims nothing")]
    NoClaim,
    #[display("it forbids nothing")]
    AllowsEverything,
    #[display("it is judged as one with the other clauses of its frame")]
    PartOfFrame,
}

/// A clause as `list` shows it.
pub struct ClauseStatus {
    pub location: Location,
    pub text: String,
    /// Why some or all of it is not checked.
    pub problem: Option<Unchecked>,
    pub partly_checked: bool,
}

/// The clauses that some conjuncts come from, in the order of the source.
pub fn statuses<'c>(
    program: &Program,
    conjuncts: impl Iterator<Item = &'c Conjunct>,
) -> Vec<ClauseStatus> {
    let mut clauses = BTreeMap::new();
    for conjunct @ Conjunct { clause, problem, .. } in conjuncts.filter(|it| it.clause.is_listed())
    {
        let status = clauses.entry(clause.key()).or_insert_with(|| ClauseStatus {
            location: clause.location(program),
            text: clause.text.to_string(),
            problem: None,
            partly_checked: false,
        });
        status.partly_checked |= problem.is_none();
        status.problem = status.problem.take().or_else(|| conjunct.shortfall());
    }
    clauses.into_values().collect()
}

/// How many clauses are written in all the sources, and how many of those are checked in full.
pub fn clause_counts(contracts: &Contracts, program: &Program) -> (usize, usize) {
    let clauses = statuses(program, contracts.conjuncts.all());
    (
        clauses.len() + contracts.strays.len(),
        clauses.iter().filter(|it| it.problem.is_none()).count(),
    )
}

/// A file, an offset, and for a clause its key. So a case sorts before the clause that it starts with.
type Order = (FileId, usize, Option<(FileId, Span, ClauseId)>);

type InOrder = BTreeMap<Order, (Location, Written)>;

fn order(clause: &Clause) -> Order {
    (clause.file, clause.span.start, Some(clause.key()))
}

pub fn inventory(contracts: &Contracts, program: &Program) -> Vec<Owned> {
    let mut survey = Survey { contracts, frames: HashSet::new(), owners: BTreeMap::new(), program };
    for (&id, spec) in &contracts.methods {
        survey.add_cases(id, &spec.cases, &Outer::default());
        for point in &spec.points {
            if let Point::Loop(LoopSpec { frame, .. }) | Point::BlockFrame(_, frame) = point {
                survey.add_frame(frame);
            }
        }
    }
    let mut clauses: BTreeMap<_, Vec<&Conjunct>> = BTreeMap::new();
    for conjunct in contracts.conjuncts.all().filter(|it| it.clause.is_listed()) {
        let Conjunct { scope, clause, .. } = conjunct;
        clauses.entry(((scope.class, scope.method), order(clause))).or_default().push(conjunct);
    }
    for ((owner, order), conjuncts) in clauses {
        let clause =
            (conjuncts[0].clause.location(program), Written::Clause(survey.clause(&conjuncts)));
        survey.owners.entry(owner).or_default().insert(order, clause);
    }
    let owned = survey.owners.into_iter().map(|((class, method), written)| {
        let of_class = || program.classes[class].binary_name.replace('$', ".");
        let owner = method.map_or_else(of_class, |id| program.display_name(id));
        Owned { owner, written: written.into_values().collect() }
    });
    owned.chain(strays(contracts, program)).collect()
}

fn strays(contracts: &Contracts, program: &Program) -> impl Iterator<Item = Owned> {
    let mut by_file: BTreeMap<FileId, InOrder> = BTreeMap::new();
    for (clause, problem) in &contracts.strays {
        let (source, span) = (&program.files[clause.file], clause.span);
        // A comment that is almost JML has no text as a clause.
        let text = if clause.text.is_empty() {
            source.line(source.line_of(span.start)).trim()
        } else {
            &clause.text
        };
        let written = Written::Clause(WrittenClause {
            text: text.to_owned(),
            is_precondition: false,
            is_unreachable: false,
            problem: Some(problem.reason.clone()),
            counting: Counting::Unchecked,
        });
        by_file
            .entry(clause.file)
            .or_default()
            .insert(order(clause), (clause.location(program), written));
    }
    by_file.into_iter().map(|(file, written)| Owned {
        owner: program.files[file].at_line(None).file,
        written: written.into_values().collect(),
    })
}

struct Survey<'a> {
    contracts: &'a Contracts,
    program: &'a Program,
    /// The first clause of each frame, under which the whole frame is counted.
    frames: HashSet<ConjunctId>,
    owners: BTreeMap<(usize, Option<MethodId>), InOrder>,
}

/// What a nested case takes over from the cases around it.
#[derive(Default)]
struct Outer {
    numbers: Vec<String>,
    entry: Vec<ConjunctId>,
    frame: Vec<ConjunctId>,
}

impl Survey<'_> {
    fn add_cases(&mut self, method: MethodId, cases: &[SpecCase], outer: &Outer) {
        for (index, case) in cases.iter().enumerate() {
            let own = Outer {
                numbers: [&outer.numbers[..], &[(index + 1).to_string()]].concat(),
                entry: [&outer.entry[..], &case.entry].concat(),
                frame: [&outer.frame[..], &case.assignable].concat(),
            };
            if case.nested.is_empty() {
                self.add_frame(&own.frame);
                self.add_innermost(method, case, &own);
            } else {
                self.add_cases(method, &case.nested, &own);
            }
        }
    }

    fn add_innermost(&mut self, method: MethodId, case: &SpecCase, own: &Outer) {
        let Self { contracts, program, .. } = *self;
        let Some((file, start)) = case.start else { return };
        let entry = own.entry.iter().map(|&id| &contracts.conjuncts[id]);
        let written = Written::Case(WrittenCase {
            number: own.numbers.join("."),
            needs: entry
                .filter(|it| matches!(it.role, Role::Requires))
                .map(|it| it.text.to_string())
                .collect(),
            is_decided: own.entry.iter().all(|&id| contracts.is_checked(id)),
            counted_as: case.counted_as.filter(|_| !contracts.is_abandoned(program, method.class)),
        });
        self.owners
            .entry((method.class, Some(method)))
            .or_default()
            .insert((file, start, None), (program.files[file].at_offset(start), written));
    }

    /// Clauses that hold together are judged as one, unless one of them allows everything.
    fn add_frame(&mut self, clauses: &[ConjunctId]) {
        if !clauses.iter().any(|&id| self.contracts.conjuncts[id].allows_everything()) {
            self.frames.extend(clauses.first());
        }
    }

    fn clause(&self, conjuncts: &[&Conjunct]) -> WrittenClause {
        let first = conjuncts[0];
        let judging =
            conjuncts.iter().filter(|it| it.problem.is_none() && !it.role.selects_pairs());
        let checked: Vec<_> = judging.map(|it| it.id).collect();
        let counting = match &first.role {
            _ if checked.is_empty() => Counting::Unchecked,
            Role::Set(_) | Role::Definition | Role::Declaration | Role::Other => {
                Counting::Uncounted(Uncounted::NoClaim)
            }
            _ if first.allows_everything() => Counting::Uncounted(Uncounted::AllowsEverything),
            role if role.is_frame() && !self.frames.contains(&first.id) => {
                Counting::Uncounted(Uncounted::PartOfFrame)
            }
            _ => Counting::Conjuncts(checked),
        };
        let abandoned = self.contracts.abandoned.get(&self.program.classes[first.scope.class].file);
        let own_problem = || conjuncts.iter().find_map(|it| it.shortfall());
        WrittenClause {
            text: first.clause.text.to_string(),
            is_precondition: first.role.is_precondition(),
            is_unreachable: matches!((&first.role, &first.body), (Role::Assert, Body::Unreachable)),
            problem: abandoned.cloned().or_else(own_problem),
            counting,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::model::build::{example, int};
    use crate::contract::query::claims;

    #[test]
    fn two_clauses_at_one_place_stay_two() {
        let (program, contracts) = example([(Role::Ensures, int(1)), (Role::Ensures, int(2))]);
        assert_eq!(clause_counts(&contracts, &program), (2, 2));
        assert_eq!(inventory(&contracts, &program)[0].written.len(), 2);
        assert_eq!(claims(&contracts, &program).len(), 2);
    }
}
