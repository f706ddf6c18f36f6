//! Every written clause and spec case, with the sites under which the workers count it.

use super::Contracts;
use super::contract::Case;
use super::part::{Part, PartId, Role};
use super::points::Point;
use crate::java::{FileId, Location, MethodId, Program, Span};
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
    /// False if one of those is not checked, so that the case only may apply.
    pub is_decided: bool,
    pub site: Option<usize>,
}

pub struct WrittenClause {
    pub text: String,
    pub is_precondition: bool,
    /// Whether it says that it is never reached.
    pub is_unreachable: bool,
    /// Why some or all of it is not checked.
    pub problem: Option<String>,
    pub counting: Counting,
}

pub enum Counting {
    /// Its conjuncts, which are evaluated up to the first that fails.
    Sites(Vec<usize>),
    /// It takes effect, and has no counter for this reason.
    Uncounted(&'static str),
    Unchecked,
}

/// A case sorts before the clause that it starts with.
type Position = (FileId, usize, Option<Span>);

impl Contracts {
    pub fn inventory(&self, program: &Program) -> Vec<Owned> {
        let mut clauses: BTreeMap<_, Vec<PartId>> = BTreeMap::new();
        for (id, part) in self.parts.iter().enumerate().filter(|(_, part)| !part.role.is_implicit())
        {
            let owner = (part.scope.class, part.scope.method);
            clauses.entry((owner, part.scope.file, part.clause)).or_default().push(id);
        }
        let mut survey =
            Survey { contracts: self, program, frames: HashSet::new(), owners: BTreeMap::new() };
        for (&id, contract) in &self.by_method {
            survey.add_cases(id, &contract.cases, &Outer::default());
            for point in &contract.points {
                if let Point::Loop(own) = point {
                    survey.add_frame(&own.frame);
                }
            }
        }
        for ((owner, file, span), parts) in clauses {
            let clause = Written::Clause(survey.clause(&parts));
            survey.owners.entry(owner).or_default().insert((file, span.start, Some(span)), clause);
        }
        let owned = survey.owners.into_iter().map(|((class, method), written)| {
            let owner = method.map_or_else(
                || program.classes[class].binary_name.replace('$', "."),
                |id| program.display_name(id),
            );
            placed(program, owner, written)
        });
        owned.chain(self.strays(program)).collect()
    }

    fn strays(&self, program: &Program) -> impl Iterator<Item = Owned> {
        let mut by_file: BTreeMap<FileId, BTreeMap<Position, Written>> = BTreeMap::new();
        for &(file, span, ref problem) in &self.attached.unchecked {
            let quote = self.layers[file].quote(span);
            let source = &program.files[file];
            let clause = WrittenClause {
                text: if quote.is_empty() {
                    source.line(source.line_of(span.start)).trim().to_owned()
                } else {
                    quote
                },
                is_precondition: false,
                is_unreachable: false,
                problem: Some(problem.message.clone()),
                counting: Counting::Unchecked,
            };
            by_file
                .entry(file)
                .or_default()
                .insert((file, span.start, Some(span)), Written::Clause(clause));
        }
        by_file
            .into_iter()
            .map(|(file, written)| placed(program, program.files[file].at_line(None).file, written))
    }
}

fn placed(program: &Program, owner: String, written: BTreeMap<Position, Written>) -> Owned {
    let place =
        |((file, start, _), each): (Position, _)| (program.files[file].at_offset(start), each);
    Owned { owner, written: written.into_iter().map(place).collect() }
}

struct Survey<'a> {
    contracts: &'a Contracts,
    program: &'a Program,
    /// The frame clauses under which a frame is counted.
    frames: HashSet<PartId>,
    owners: BTreeMap<(usize, Option<MethodId>), BTreeMap<Position, Written>>,
}

/// What a nested case takes over from those around it.
#[derive(Default)]
struct Outer {
    numbers: Vec<String>,
    entry: Vec<PartId>,
    frame: Vec<PartId>,
}

impl Survey<'_> {
    fn add_cases(&mut self, method: MethodId, cases: &[Case], outer: &Outer) {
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

    fn add_innermost(&mut self, method: MethodId, case: &Case, own: &Outer) {
        let Self { contracts, program, .. } = *self;
        let Some((file, start)) = case.start else { return };
        let requires = own
            .entry
            .iter()
            .map(|&id| &contracts.parts[id])
            .filter(|part| matches!(part.role, Role::Requires));
        let quote = |part: &Part| {
            contracts.layers[file].quote(part.expr.as_ref().map_or(part.clause, |expr| expr.span))
        };
        let counted = case.first_part.filter(|_| !contracts.is_abandoned(program, method.class));
        let written = WrittenCase {
            number: own.numbers.join("."),
            needs: requires.map(quote).collect(),
            is_decided: own.entry.iter().all(|&id| contracts.is_checked(id)),
            site: counted.map(|part| contracts.first_site + part),
        };
        self.owners
            .entry((method.class, Some(method)))
            .or_default()
            .insert((file, start, None), Written::Case(written));
    }

    /// Clauses that hold together are judged as one, unless one of them allows everything.
    fn add_frame(&mut self, clauses: &[PartId]) {
        if clauses.iter().all(|&id| self.contracts.parts[id].expr.is_some()) {
            self.frames.extend(clauses.first());
        }
    }

    fn clause(&self, ids: &[PartId]) -> WrittenClause {
        let Self { contracts, program, .. } = *self;
        let first = &contracts.parts[ids[0]];
        let abandoned = contracts.abandoned.get(&program.classes[first.scope.class].file);
        let problem =
            || ids.iter().find_map(|&id| Some(&contracts.parts[id].problem.as_ref()?.message));
        let judges =
            |id: PartId| contracts.is_checked(id) && !contracts.parts[id].role.selects_pairs();
        let checked: Vec<_> = ids.iter().filter(|&&id| abandoned.is_none() && judges(id)).collect();
        let leads_its_frame = || self.frames.contains(&ids[0]);
        let counting = match first.role {
            _ if checked.is_empty() => Counting::Unchecked,
            Role::Set(_)
            | Role::Definition
            | Role::JavaBody(_)
            | Role::Declaration
            | Role::Other => {
                Counting::Uncounted("it declares or computes something, and claims nothing")
            }
            Role::Assignable | Role::LoopFrame if first.expr.is_none() => {
                Counting::Uncounted("it forbids nothing")
            }
            Role::Assignable | Role::LoopFrame if !leads_its_frame() => {
                Counting::Uncounted("it is judged as one with the other clauses of its frame")
            }
            _ => Counting::Sites(checked.into_iter().map(|id| contracts.first_site + id).collect()),
        };
        WrittenClause {
            text: contracts.layers[first.scope.file].quote(first.clause),
            is_precondition: first.role.is_precondition(),
            is_unreachable: matches!((&first.role, &first.expr), (Role::Assert, None)),
            problem: abandoned.or_else(problem).cloned(),
            counting,
        }
    }
}
