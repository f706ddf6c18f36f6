//! Finds the pattern behind a failing sentence, after Gopinath and others: first the subtrees whose
//! content does not matter, and then the lowest part that fails wherever it stands.

use super::{Judge, Shape, Tally};
use crate::grammar::{Expression, Grammar, Pattern, Sentence};
use crate::input::{CallTable, Input, SentenceAt};
use anyhow::Result;
use fastrand::Rng;

/// Sampling starts with this few inputs and doubles, since the first few refute most guesses.
const FIRST_ROUND: usize = 2;

/// Invalid inputs give no answer, so up to this many inputs are tried for each sample that is needed.
const MOST_TRIES: usize = 4;

/// A guess stands if no sample passed, and at least one in this many failed in the same way.
const LEAST_SUPPORT: usize = 10;

pub struct Finder<'a, J> {
    pub table: &'a CallTable,
    pub input: &'a Input,
    pub spot: SentenceAt<'a>,
    pub judge: &'a mut J,
    pub rng: &'a mut Rng,
}

impl<J: Judge> Finder<'_, J> {
    pub fn pattern(&mut self) -> Result<Pattern> {
        let (grammar, mut pattern, mut at) =
            (self.spot.grammar, Pattern::of(&self.spot.sentence), 0);
        while at < pattern.nodes() {
            if let Some(wider) = pattern.with_hole(grammar, at)
                && self.always_fails(|rng| wider.instance(grammar, rng))?
            {
                pattern = wider;
            }
            at += 1;
        }
        while let Some(part) = self.failing_part(&pattern)? {
            pattern = part;
        }
        Ok(pattern)
    }

    fn failing_part(&mut self, pattern: &Pattern) -> Result<Option<Pattern>> {
        let (grammar, max_len) = (self.spot.grammar, self.table.max_len);
        for part in pattern.parts(grammar) {
            if let Some(holding) = grammar.specialize(&Expression::Holds(part.clone()))?
                && self.always_fails(|rng| holding.generate(rng, max_len))?
            {
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    /// Counts the failures among new inputs with and without the pattern. The pattern is written out
    /// and parsed again, so that the figures are those of what a user would give to `--pattern`.
    pub fn measure(&mut self, pattern: &Pattern) -> Result<Shape> {
        let (grammar, max_len) = (self.spot.grammar, self.table.max_len);
        let written = pattern.written(grammar);
        let holds = Expression::written(grammar, &written)?;
        let samples = self.judge.samples() as u64;
        let mut tally = |narrow: Option<Grammar>| match narrow {
            Some(narrow) => self.sample(|rng| narrow.generate(rng, max_len), Tally::valid, samples),
            None => Ok(Tally::default()),
        };
        let holding = tally(grammar.specialize(&holds)?)?;
        let lacking = tally(grammar.specialize(&Expression::Not(holds.into()))?)?;
        let callable = &self.table.callables[self.input.calls[self.spot.call].callable];
        let parameter = callable.operand_names[self.spot.operand].clone();
        Ok(Shape { parameter, pattern: written, holding, lacking })
    }

    fn always_fails(&mut self, make: impl FnMut(&mut Rng) -> Sentence) -> Result<bool> {
        let samples = self.judge.samples();
        if !self.judge.has_patience() {
            return Ok(false);
        }
        let answers = |tally: Tally| if tally.passed > 0 { u64::MAX } else { tally.same };
        let tally = self.sample(make, answers, samples as u64)?;
        Ok(tally.passed == 0 && tally.same as usize * LEAST_SUPPORT >= samples)
    }

    /// Takes samples until `answers` says that the tally holds the wanted number.
    fn sample(
        &mut self,
        mut make: impl FnMut(&mut Rng) -> Sentence,
        answers: impl Fn(Tally) -> u64,
        wanted: u64,
    ) -> Result<Tally> {
        let (mut tally, mut tried) = (Tally::default(), 0);
        while answers(tally) < wanted && tried < MOST_TRIES * wanted as usize {
            let count = tried.max(FIRST_ROUND).min((wanted - answers(tally)) as usize);
            let fitting = (0..count).map(|_| make(self.rng));
            let fitting = fitting.filter(|sentence| sentence.text.len() <= self.table.max_len);
            let mut inputs: Vec<_> = fitting.map(|it| self.spot.replaced(self.input, it)).collect();
            inputs.retain(|input| self.table.is_whole_pair(input) == self.input.is_pair());
            tally.add(&self.judge.judge(&inputs)?);
            tried += count;
            if !self.judge.has_patience() && tried >= wanted as usize / LEAST_SUPPORT {
                break;
            }
        }
        Ok(tally)
    }
}
