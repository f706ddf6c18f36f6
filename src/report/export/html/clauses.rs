//! Which contracts the page shows, and what it says about all of them.

use crate::report::details::{Case, Checks, Clause, Contract, Details, Entry};
use serde::Serialize;

const MOST_ENTRIES: usize = 4000;

#[derive(Serialize)]
pub struct Clauses<'a> {
    /// Contracts with failures or gaps come first.
    contracts: Vec<Shown<'a>>,
    /// How many contracts there was no room for.
    left_out: usize,
    /// The clauses that a run should get to check.
    all: usize,
    /// The clauses that are checked in full and gave a verdict.
    checked: usize,
    /// The numbers of the other clauses, by the reason why they are not in `checked`.
    others: Vec<(&'static str, usize)>,
    uncounted: usize,
    cases: usize,
    never_entered: Vec<(&'a str, &'a Case)>,
}

#[derive(Serialize)]
struct Shown<'a> {
    owner: &'a str,
    entries: Vec<(&'a Entry, Standing)>,
    gaps: usize,
    failing: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Standing {
    Exercised,
    /// The clause or the spec case could have been exercised, but no input got there.
    Never,
    Partly,
    Unchecked,
    Uncounted,
    /// An `unreachable` that was not reached. Nothing counts the calls that kept clear of it.
    Avoided,
}

impl Standing {
    fn of(entry: &Entry) -> Self {
        match entry {
            Entry::Case(case) => match case.entered {
                None => Self::Uncounted,
                Some(0) => Self::Never,
                Some(_) => Self::Exercised,
            },
            Entry::Clause(clause) => match clause.checks {
                Checks::Unchecked => Self::Unchecked,
                Checks::Counted { verdicts: 0, .. } if clause.is_unreachable => Self::Avoided,
                Checks::Counted { verdicts: 0, .. } => Self::Never,
                _ if clause.problem.is_some() => Self::Partly,
                Checks::Uncounted { .. } => Self::Uncounted,
                Checks::Counted { .. } => Self::Exercised,
            },
        }
    }

    fn is_gap(self) -> bool {
        matches!(self, Self::Never | Self::Partly | Self::Unchecked)
    }
}

impl<'a> Clauses<'a> {
    pub fn of(details: &'a Details) -> Self {
        let (mut standings, mut cases) = (Vec::new(), Vec::new());
        for contract in &details.contracts {
            for entry in &contract.entries {
                match entry {
                    Entry::Case(case) => cases.push((contract.owner.as_str(), case)),
                    Entry::Clause(_) => standings.push(Standing::of(entry)),
                }
            }
        }
        let count = |wanted| standings.iter().filter(|&&standing| standing == wanted).count();
        let uncounted = count(Standing::Uncounted) + count(Standing::Avoided);
        let others = [
            ("never checked", Standing::Never),
            ("partly checked", Standing::Partly),
            ("unchecked", Standing::Unchecked),
        ];
        let mut contracts: Vec<_> = details.contracts.iter().map(Shown::of).collect();
        contracts.sort_by_key(|shown| (shown.failing == 0, shown.gaps == 0));
        let mut room = MOST_ENTRIES;
        contracts.retain(|shown| {
            room.checked_sub(shown.entries.len()).map(|left| room = left).is_some()
        });
        Self {
            left_out: details.contracts.len() - contracts.len(),
            contracts,
            all: standings.len() - uncounted,
            uncounted,
            checked: count(Standing::Exercised),
            others: others
                .map(|(words, standing)| (words, count(standing)))
                .into_iter()
                .filter(|&(_, count)| count > 0)
                .collect(),
            cases: cases.len(),
            never_entered: cases.into_iter().filter(|(_, case)| case.entered == Some(0)).collect(),
        }
    }
}

impl<'a> Shown<'a> {
    fn of(Contract { owner, entries }: &'a Contract) -> Self {
        let has_failed = |entry: &&Entry| {
            matches!(
                entry,
                Entry::Clause(Clause {
                    is_precondition: false,
                    checks: Checks::Counted { failed: 1.., .. },
                    ..
                })
            )
        };
        let failing = entries.iter().filter(has_failed).count();
        let entries: Vec<_> = entries.iter().map(|entry| (entry, Standing::of(entry))).collect();
        let gaps = entries.iter().filter(|(_, standing)| standing.is_gap()).count();
        Self { owner, entries, gaps, failing }
    }
}
