//! Which solver gets a question, and with how much work.

use crate::solver::path::{Assignment, Question, ask_z3, minimise};
use crate::solver::{Allowance, Answer, EFFORT_PER_WORK, Solver, Z3};
use crate::worker::Tried;
use fastrand::Rng;
use std::time::{Duration, Instant};

/// The most effort of a question's first level, which settles most. The next gets as much as a
/// checksum needs, and each later one twice as much again.
const QUICK: u64 = 75_000_000;
const THOROUGH: u64 = 1_500_000_000;
const MOST_DOUBLINGS: u32 = 5;

/// The effort of evaluating one node, where many are functions such as `sin`.
const EFFORT_PER_NODE: u64 = 12;

/// The minimiser does not look at the clock, and so gets its work in portions.
const NODES_PER_PORTION: u64 = 8_000_000;

/// Z3 would take longer to read a larger question than a level allows.
const LARGEST_QUESTION: usize = 50_000;

pub fn most_effort(level: u32) -> u64 {
    if level == 0 { QUICK } else { THOROUGH << (level - 1).min(MOST_DOUBLINGS) }
}

pub struct Asker<'a> {
    pub z3: Option<&'a Z3>,
    pub rng: &'a mut Rng,
    pub max_len: usize,
    /// When the run ends, or the credit.
    pub deadline: Option<Instant>,
    /// What the questions so far have taken.
    pub effort: u64,
}

impl Asker<'_> {
    pub fn ask(&mut self, question: &Question, level: u32) -> Result<Assignment, Tried> {
        if question.size() > LARGEST_QUESTION {
            return Err(Tried::TooLarge);
        }
        let z3 = self.z3.filter(|_| question.suits_z3());
        let mut effort = most_effort(level);
        if question.has_floats() {
            // Z3 needs long even to start on floating numbers.
            let z3_follows = z3.is_some() && level > 0;
            effort /= if z3_follows { 2 } else { 1 };
            match self.minimise(question, effort) {
                None if z3_follows => {}
                found => return found.ok_or(Tried::NotMinimised),
            }
        }
        let work = effort / EFFORT_PER_WORK;
        let allowance = Allowance::of(work, self.time_left());
        // With seed 0, Z3 tries false bits first, which gives small numbers.
        let seed = if level > 1 { self.rng.u32(1..1 << 20) } else { 0 };
        let mut solver = Solver { z3: z3.ok_or(Tried::LacksZ3)?, allowance, seed };
        let answer = ask_z3(&mut solver, question, self.max_len);
        self.effort += (work - solver.allowance.work) * EFFORT_PER_WORK;
        match answer {
            Ok(Answer::Satisfiable(assignment)) => Ok(assignment),
            Ok(Answer::Unsatisfiable) => Err(Tried::Impossible),
            Ok(Answer::Unknown) => Err(Tried::Undecided),
            Err(error) => {
                tracing::debug!("Z3 failed: {error:#}");
                Err(Tried::Z3Failed)
            }
        }
    }

    fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    fn minimise(&mut self, question: &Question, effort: u64) -> Option<Assignment> {
        let mut left = effort / EFFORT_PER_NODE;
        while left > 0 && self.time_left() != Some(Duration::ZERO) && !crate::interrupt::requested()
        {
            let portion = left.min(NODES_PER_PORTION);
            let mut unused = portion;
            let found = minimise(question, self.rng, &mut unused);
            self.effort += (portion - unused) * EFFORT_PER_NODE;
            if found.is_some() {
                return found;
            }
            left -= portion;
        }
        None
    }
}
