//! What was tried for each branch, and how that gets into the results.

use crate::campaign::Results;
use crate::note::{CampaignNote, Note};
use crate::search::Search;
use crate::worker::Tried;
use crate::worker::path::{Decision, Role, Site};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The most telling outcome for each way of a site, by the counters of that way.
#[derive(Default)]
pub struct Outcomes(FxHashMap<(Site, Vec<usize>), Tried>);

impl Outcomes {
    pub fn add(&mut self, decision: &Decision, tried: Tried) {
        if decision.role == Role::Branch {
            let key = (decision.site.clone(), decision.other_counters.clone());
            let known = self.0.entry(key).or_insert(tried);
            *known = tried.max(*known);
        }
    }

    pub fn complete(&self, results: &mut Results, searches: &[&Search<'_>], is_wanted: bool) {
        let is_hit = |&counter: &usize| searches.iter().any(|it| it.feedback().has_hit(counter));
        let mut by_line: BTreeMap<(&str, usize), BTreeSet<Tried>> = BTreeMap::new();
        for ((site, counters), &tried) in &self.0 {
            let tried = if counters.iter().any(is_hit) { Tried::Solved } else { tried };
            by_line.entry((&site.class, site.line)).or_default().insert(tried);
        }
        let mut lacking = 0;
        for class in &mut results.coverage {
            for (&number, line) in class.lines.iter().filter(|(_, line)| line.branches.missed > 0) {
                let mut tried =
                    by_line.get(&(class.name.as_str(), number)).cloned().unwrap_or_default();
                // A branch that was taken in the end explains nothing beside one that was not.
                if tried.len() > 1 {
                    tried.remove(&Tried::Solved);
                } else if tried.is_empty() {
                    let unsolved = if is_wanted { Tried::NoTurn } else { Tried::SolverOff };
                    tried.insert(if line.instructions.covered == 0 {
                        Tried::NotReached
                    } else {
                        unsolved
                    });
                }
                lacking += usize::from(tried.contains(&Tried::LacksZ3));
                class.tried.insert(number, tried);
            }
        }
        if lacking > 0 {
            results.notes.push(Note::new(CampaignNote::Z3CouldHelp { lines: lacking }, None));
        }
    }
}
