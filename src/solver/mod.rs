//! Asks Z3 for arguments that meet a spec case, or for the reason that there are none. [`path`] asks
//! for inputs that take the code another way.
//!
//! Invariant: a model is only a proposal, which the real checker judges. A refutation is sound within
//! the bounds that it states.

mod arguments;
mod inline;
mod numbers;
pub mod path;
mod script;
mod translate;
mod z3;

pub use arguments::{Model, apply};
pub use z3::{Allowance, Answer, EFFORT_PER_WORK, Z3};

use crate::formula::Conjunct;
use crate::input::Schema;
use anyhow::Result;
use script::{TRUE, Truth};
use std::fmt::Write;
use translate::Translator;

/// How far arrays, quantifiers and loops are unrolled in each attempt. The first attempts give short
/// scripts and short inputs.
const REACHES: [usize; 3] = [8, 40, 130];
const MOST_MODELS: usize = 6;

/// The search waits for all models, so those after the first get less than a second's worth of work.
const WORK_FOR_MORE_MODELS: u64 = 1_500_000;

pub enum Solution {
    /// Values for the arguments. Each model differs from the others.
    Models(Vec<Model>),
    Refuted(Refutation),
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// The numbers of conjuncts that cannot hold together. If Z3 had the time, none is superfluous.
    pub conflict: Vec<usize>,
    /// None if the conflict holds for arguments of any size.
    pub bounds: Option<Bounds>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The greatest length of an array or a string.
    pub longest: usize,
    /// The limit on the turns of a quantifier or a loop, and on a computed index.
    pub reach: usize,
}

/// A spec case within some bounds.
struct Problem {
    script: String,
    variables: Vec<String>,
    /// Each with its number. Beyond the bounds a conjunct counts as true, so that a refutation which
    /// does not assert the bounds holds without them.
    conjuncts: Vec<(usize, Truth)>,
    is_within_bounds: Truth,
    bounds: Bounds,
}

impl Problem {
    /// None if it would be too long.
    fn new(case: &[Conjunct], schemas: &[Schema], bounds: Bounds) -> Option<Self> {
        let mut translator = Translator::new(schemas, bounds.reach);
        let (mut conjuncts, mut are_exact) = (Vec::new(), TRUE);
        for Conjunct { id, term } in case {
            let (holds, is_exact) = translator.conjunct(term);
            conjuncts.push((*id, translator.script.implies(&is_exact, &holds)));
            are_exact = translator.script.and(&are_exact, &is_exact);
        }
        let Translator { mut script, arguments, .. } = translator;
        let are_short = arguments.are_short(&mut script, bounds.longest);
        let is_within_bounds = script.and(&are_exact, &are_short);
        let is_usable = !script.is_too_long();
        is_usable.then(|| Self {
            script: script.text + &assertions(&arguments.facts),
            variables: arguments.variables.into_keys().collect(),
            conjuncts,
            is_within_bounds,
            bounds,
        })
    }

    fn asserting(&self, conjuncts: &[(usize, Truth)], is_bounded: bool) -> String {
        let bounds = is_bounded.then_some(&self.is_within_bounds);
        self.script.clone() + &assertions(conjuncts.iter().map(|(_, holds)| holds).chain(bounds))
    }
}

fn assertions<'t>(truths: impl IntoIterator<Item = &'t Truth>) -> String {
    truths.into_iter().fold(String::new(), |mut text, truth| {
        let _ = writeln!(text, "(assert {truth})");
        text
    })
}

/// The search for the models of one spec case.
pub struct Solver<'a> {
    pub z3: &'a Z3,
    pub allowance: Allowance,
    /// Another seed gives other models, and may find one sooner.
    pub seed: u32,
}

impl Solver<'_> {
    /// The schemas are those of the parameters. No array may be longer than `max_len`.
    pub fn solve(
        &mut self,
        case: &[Conjunct],
        schemas: &[Schema],
        max_len: usize,
    ) -> Result<Solution> {
        let mut refuted = None;
        for reach in REACHES {
            let is_last = reach == REACHES[REACHES.len() - 1];
            let bounds =
                Bounds { longest: if is_last { max_len } else { reach.min(max_len) }, reach };
            let Some(problem) = Problem::new(case, schemas, bounds) else { break };
            tracing::debug!(
                reach,
                conjuncts = case.len(),
                bytes = problem.script.len(),
                "asking Z3"
            );
            match self.models(&problem)? {
                Some(models) if models.is_empty() => {}
                models => return Ok(models.map_or(Solution::Undecided, Solution::Models)),
            }
            if problem.is_within_bounds == TRUE
                || self.refutes(&problem, &problem.conjuncts, false)?
            {
                return self.refutation(&problem, false);
            }
            refuted = Some(problem);
        }
        refuted.map_or(Ok(Solution::Undecided), |problem| self.refutation(&problem, true))
    }

    /// None if Z3 cannot tell whether there are any.
    fn models(&mut self, problem: &Problem) -> Result<Option<Vec<Model>>> {
        let variables: Vec<_> = problem.variables.iter().map(String::as_str).collect();
        let (mut script, mut models) = (problem.asserting(&problem.conjuncts, true), Vec::new());
        let mut withheld = 0;
        while models.len() < MOST_MODELS {
            let seed = self.seed.wrapping_mul(MOST_MODELS as u32).wrapping_add(models.len() as u32);
            let model = match self.z3.check(&script, &variables, seed, &mut self.allowance)? {
                Answer::Satisfiable(model) => model,
                Answer::Unknown if models.is_empty() => return Ok(None),
                _ => break,
            };
            script += "(assert (or false";
            for (name, (bits, width)) in &model {
                write!(script, " (distinct {name} (_ bv{bits} {width}))")?;
            }
            script += "))\n";
            models.push(model);
            let spare = self.allowance.work.saturating_sub(WORK_FOR_MORE_MODELS);
            (withheld, self.allowance.work) = (withheld + spare, self.allowance.work - spare);
        }
        self.allowance.work += withheld;
        Ok(Some(models))
    }

    fn refutes(
        &mut self,
        problem: &Problem,
        conjuncts: &[(usize, Truth)],
        is_bounded: bool,
    ) -> Result<bool> {
        let script = problem.asserting(conjuncts, is_bounded);
        Ok(matches!(self.z3.check(&script, &[], 0, &mut self.allowance)?, Answer::Unsatisfiable))
    }

    /// Leaves out each conjunct without which the rest still cannot hold.
    fn refutation(&mut self, problem: &Problem, is_bounded: bool) -> Result<Solution> {
        let mut needed = problem.conjuncts.clone();
        for index in (0..needed.len()).rev() {
            let mut others = needed.clone();
            others.remove(index);
            if !others.is_empty() && self.refutes(problem, &others, is_bounded)? {
                needed = others;
            }
        }
        let conflict = needed.into_iter().map(|(id, _)| id).collect();
        Ok(Solution::Refuted(Refutation { conflict, bounds: is_bounded.then_some(problem.bounds) }))
    }
}

#[cfg(test)]
mod slow_tests;
