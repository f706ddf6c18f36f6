//! What is still to be recorded and asked for one unit, and in which order.
//!
//! A *goal* is the other way of a decision that no run has taken: a branch, a hazard, or a turn in
//! a check. A *round* goes through the corpus once, and gives each goal a few more tries.

use super::credit::Account;
use crate::input::Input;
use crate::search::Search;
use crate::solver::path::{Graph, Question, padded};
use crate::worker::path::{Decision, Orders, Role, Site};
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::sync::Arc;

/// In each round, so many more entries are recorded for a comparison.
const RECORDINGS_PER_ROUND: u32 = 8;

/// In each round, a goal is tried on so many more paths of each *breadth*: with one variable, two,
/// up to four, or more. The paths that fail for want of a variable then leave tries for the others.
const TRIES_PER_ROUND: u32 = 3;
const BREADTHS: usize = 4;

/// In each round, so many entries count as promising in any case. Only a recording shows whether a
/// unit has a hazard or a check that is worth solving.
const SAMPLES_PER_ROUND: u32 = 2;

/// How many elements are added to the arrays of a padded input, by the number of the try.
const PADDINGS: [usize; 4] = [8, 4, 64, 16];

/// So many of the equalities before a blocked branch count as its gates, if they are among the
/// decisions just before it.
const MOST_GATES: usize = 3;
const LOOK_BACK: usize = 64;

/// Each holds a recorded path, which can take megabytes.
const MOST_WAITING_GOALS: usize = 256;

pub struct Recording {
    pub graph: Graph,
    pub encoded: Vec<u8>,
}

/// One way of a site: the orders and the first counter of its *other* way tell it from the others.
type Way = (Site, u32, Option<usize>);

#[derive(Clone)]
pub struct Goal {
    pub recording: Arc<Recording>,
    pub index: usize,
    /// Whether it is a branch that the search cares for, or compares values that are scrambled.
    pub is_promising: bool,
    /// Whether runs have taken it, and it is only wanted for a goal behind it.
    pub is_on_the_way: bool,
}

/// A question that was left undecided, and is to get more work.
pub struct Hard {
    pub goal: Goal,
    pub question: Question,
    pub level: u32,
}

/// An input that was made for a goal, and what that cost.
pub struct Proposal {
    pub goal: Goal,
    pub input: Input,
    pub paid: (Account, u64),
}

#[derive(Default)]
pub struct Agenda {
    /// Those that the search has been offered, and that are still to be looked at.
    pub proposals: Vec<Proposal>,
    pub hard: Vec<Hard>,
    /// By whether they are promising.
    goals: [VecDeque<Goal>; 2],
    /// The inputs to record, by whether they are promising.
    inputs: [VecDeque<Input>; 2],
    /// The entries of the corpus that this round has not sorted yet, and how many it knows of.
    unsorted: VecDeque<usize>,
    entries_known: usize,
    /// How many entries were recorded for the sake of each comparison.
    recordings: FxHashMap<i32, u32>,
    tries: FxHashMap<Way, [u32; BREADTHS]>,
    /// The hazards that were met, and the ways that checks have taken.
    taken: FxHashSet<Way>,
    samples: u32,
    /// The equalities that lay before a branch which no input could take, each with the most variables
    /// that it has been met with. With more of them, the branch may be possible.
    gates: FxHashMap<Site, usize>,
    round: u32,
    round_began_at: u64,
}

impl Goal {
    pub fn decision(&self) -> &Decision {
        &self.recording.graph.decisions[self.index]
    }
}

fn other_way(decision: &Decision) -> Way {
    (decision.site.clone(), decision.orders, decision.other_counters.first().copied())
}

/// Whether a branch has a way that no run of the search has taken.
pub fn is_open_branch(decision: &Decision, search: &Search<'_>) -> bool {
    let Decision { role, other_counters, .. } = decision;
    *role == Role::Branch
        && !other_counters.is_empty()
        && !other_counters.iter().any(|&counter| search.feedback().has_hit(counter))
}

impl Agenda {
    fn most_tries(&self) -> u32 {
        TRIES_PER_ROUND * (self.round + 1)
    }

    pub fn is_open(&self, decision: &Decision, search: &Search<'_>) -> bool {
        match decision.role {
            Role::Given => false,
            Role::Branch => is_open_branch(decision, search),
            Role::Check | Role::Hazard => {
                !self.taken.contains(&(decision.site.clone(), decision.orders, None))
            }
        }
    }

    /// Takes in the new entries of the corpus. Once all is done, a new round starts when the unit's
    /// effort has tripled.
    pub fn catch_up(&mut self, search: &Search<'_>, effort: u64) {
        let is_done =
            self.unsorted.is_empty() && self.inputs[1].is_empty() && self.goals[1].is_empty();
        if self.entries_known == 0 {
            self.round_began_at = effort;
        } else if is_done && effort > 3 * self.round_began_at {
            (self.round, self.round_began_at, self.entries_known) = (self.round + 1, effort, 0);
            self.inputs[0].clear();
        }
        // The first entries are the simplest, and their paths the shortest.
        self.unsorted.extend(self.entries_known..search.entry_count());
        self.entries_known = self.entries_known.max(search.entry_count());
    }

    /// Whether there is an input to record. One is promising if it has made a comparison whose
    /// operands were never equal. The corpus keeps each input as small as it can, so larger versions
    /// are recorded too.
    pub fn has_input(&mut self, search: &Search<'_>, rng: &mut Rng, is_promising: bool) -> bool {
        while self.inputs[1].is_empty()
            && let Some((input, sites)) =
                self.unsorted.pop_front().and_then(|at| search.open_comparisons(at))
        {
            let most = RECORDINGS_PER_ROUND * (self.round + 1);
            let count = |site| *self.recordings.entry(site).and_modify(|it| *it += 1).or_insert(1);
            let fewest = sites.into_iter().map(count).min().filter(|&count| count <= most);
            let padding =
                PADDINGS[(fewest.unwrap_or(1) + self.round - 1) as usize % PADDINGS.len()];
            let longer = padded(&search.unit.table, input, padding);
            let mut versions = vec![longer, search.with_others_first(input, rng)];
            versions.retain(|version| version != input);
            let is_sample = self.samples < SAMPLES_PER_ROUND * (self.round + 1);
            self.samples += u32::from(is_sample);
            self.inputs[usize::from(fewest.is_some() || is_sample)]
                .extend([input.clone()].into_iter().chain(versions));
        }
        !self.inputs[usize::from(is_promising)].is_empty()
    }

    pub fn take_input(&mut self, is_promising: bool) -> Option<Input> {
        self.inputs[usize::from(is_promising)].pop_front()
    }

    pub fn add_input(&mut self, input: Input, is_promising: bool) {
        self.inputs[usize::from(is_promising)].push_front(input);
    }

    /// Makes one goal for each open way of a path. Where a loop has passed a site many times, the
    /// tries take turns with its first visit, its last, and one between. Tells whether any is
    /// promising.
    pub fn add_goals(&mut self, recording: &Arc<Recording>, search: &Search<'_>) -> bool {
        let graph = &recording.graph;
        self.note_taken(graph);
        let mut visits: FxHashMap<Way, Vec<usize>> = FxHashMap::default();
        for (index, decision) in graph.decisions.iter().enumerate() {
            let is_worth_it = if decision.role == Role::Branch {
                graph.depends_on_input(index)
            } else {
                graph.is_computed(index)
            };
            let is_gate =
                decision.orders != Orders::EQUAL && self.gates.contains_key(&decision.site);
            if is_worth_it && (is_gate || self.is_open(decision, search)) {
                visits.entry(other_way(decision)).or_default().push(index);
            }
        }
        let mut visits: Vec<_> = visits.into_iter().collect();
        visits.sort_by_key(|(_, indices)| indices[0]);
        let mut has_promise = false;
        for (way, indices) in visits {
            let tries = self.tries.get(&way).map_or(0, |tries| tries.iter().sum::<u32>() as usize);
            let index = indices[[0, indices.len() - 1, tries % indices.len()][tries % 3]];
            let is_promising = match (graph.decisions[index].role, way.2) {
                (Role::Branch, Some(counter)) => search.cares_for(counter),
                _ => graph.is_scrambled(index),
            };
            let is_on_the_way = !self.is_open(&graph.decisions[index], search);
            has_promise |= is_promising && !is_on_the_way;
            let queue = &mut self.goals[usize::from(is_promising)];
            // The deepest goal of the latest path comes first.
            queue.push_front(Goal {
                recording: Arc::clone(recording),
                index,
                is_promising,
                is_on_the_way,
            });
            queue.truncate(MOST_WAITING_GOALS);
        }
        has_promise
    }

    /// For a branch that cannot be taken on this path.
    pub fn note_blocked(&mut self, graph: &Graph, branch: usize) {
        let earlier = graph.decisions[..branch].iter().enumerate().rev().take(LOOK_BACK);
        let equalities = earlier.filter(|&(index, decision)| {
            decision.role == Role::Branch
                && decision.orders == Orders::EQUAL
                && graph.is_computed(index)
        });
        for (index, decision) in equalities.take(MOST_GATES) {
            self.gates.entry(decision.site.clone()).or_insert_with(|| {
                graph.slice(index).map_or(0, |question| question.variable_count())
            });
        }
    }

    fn note_taken(&mut self, graph: &Graph) {
        let checks = graph.decisions.iter().filter(|decision| decision.role == Role::Check);
        let turns = checks.map(|it| (it.site.clone(), Orders::ALL - it.orders, None));
        let met = graph.hazards_met.iter().map(|&index| &graph.decisions[index]);
        self.taken.extend(turns.chain(met.map(|it| (it.site.clone(), it.orders, None))));
    }

    /// Whether there is a goal that is still open and has tries left.
    pub fn has_goal(&mut self, search: &Search<'_>, is_promising: bool) -> bool {
        let queue = usize::from(is_promising);
        while let Some(goal) = self.goals[queue].front() {
            let tries = self.tries.get(&other_way(goal.decision())).copied().unwrap_or_default();
            if tries.iter().any(|&tries| tries < self.most_tries())
                && (goal.is_on_the_way || self.is_open(goal.decision(), search))
            {
                return true;
            }
            self.goals[queue].pop_front();
        }
        false
    }

    pub fn take_goal(&mut self, is_promising: bool) -> Option<Goal> {
        self.goals[usize::from(is_promising)].pop_front()
    }

    /// Counts tries for a question, and tells whether there was one left.
    pub fn use_tries(&mut self, goal: &Goal, question: &Question, count: u32) -> bool {
        if let Some(most) = self.gates.get_mut(&goal.decision().site).filter(|_| goal.is_on_the_way)
        {
            let is_wider = question.variable_count() > *most;
            *most = question.variable_count().max(*most);
            if !is_wider {
                return false;
            }
        }
        let breadth = question.variable_count().next_power_of_two().ilog2() as usize;
        let most = self.most_tries();
        let tries = &mut self.tries.entry(other_way(goal.decision())).or_default()
            [breadth.min(BREADTHS - 1)];
        let was_left = *tries < most;
        *tries = most.min(*tries + count);
        was_left
    }

    /// Sorts the hard questions that are still open, so that the next is the last.
    pub fn next_hard(&mut self, search: &Search<'_>) -> Option<&Hard> {
        let mut hard = std::mem::take(&mut self.hard);
        hard.retain(|it| it.goal.is_on_the_way || self.is_open(it.goal.decision(), search));
        let is_branch = |it: &Hard| it.goal.decision().role == Role::Branch;
        hard.sort_by_key(|it| {
            (!it.goal.is_promising, it.level, !is_branch(it), it.question.size())
        });
        hard.truncate(MOST_WAITING_GOALS);
        hard.reverse();
        self.hard = hard;
        self.hard.last()
    }
}
