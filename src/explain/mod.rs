//! What in a failing input matters. Parts of it are replaced by others, and the program is asked.

mod arguments;
mod shape;

use crate::finding::Finding;
use crate::input::Input;
use crate::project::Unit;
use anyhow::Result;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Same,
    /// Another failure, which may hide the one in question.
    Other,
    Passed,
    /// It was invalid, or gave no result.
    Unknown,
}

pub trait Judge {
    /// One for each input.
    fn judge(&mut self, inputs: &[Input]) -> Result<Vec<Verdict>>;
    /// How many inputs one question is worth.
    fn samples(&self) -> usize;
    fn has_patience(&self) -> bool;
}

/// Of valid inputs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub same: u64,
    pub other: u64,
    pub passed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Explanation {
    pub id: String,
    /// The input that is explained.
    pub java: Vec<String>,
    pub shapes: Vec<Shape>,
    pub calls: Vec<CallRole>,
    /// What the figures leave out.
    pub caveats: Vec<String>,
}

/// Of an operand with a grammar.
#[derive(Serialize, Deserialize)]
pub struct Shape {
    pub parameter: String,
    pub pattern: String,
    /// On new inputs with the pattern, and without.
    pub holding: Tally,
    pub lacking: Tally,
}

#[derive(Serialize, Deserialize)]
pub struct CallRole {
    pub name: String,
    /// None for the call that fails.
    pub is_needed: Option<bool>,
    pub arguments: Vec<ArgumentRole>,
}

#[derive(Serialize, Deserialize)]
pub struct ArgumentRole {
    pub name: String,
    /// On other values.
    pub others: Tally,
    /// The least and the greatest that failed: numbers, or else lengths.
    pub range: Option<[String; 2]>,
    pub lengths: Option<[usize; 2]>,
    /// For each of its first elements, whether all other values of it failed too.
    pub free_elements: Vec<bool>,
}

impl Tally {
    fn add(&mut self, verdicts: &[Verdict]) {
        let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count() as u64;
        self.same += count(Verdict::Same);
        self.other += count(Verdict::Other);
        self.passed += count(Verdict::Passed);
    }

    pub fn valid(self) -> u64 {
        self.same + self.other + self.passed
    }
}

impl Explanation {
    /// That of the last text that matters, for `--pattern`.
    pub fn pattern(&self) -> Option<&str> {
        let telling = self.shapes.iter().rfind(|shape| shape.lacking.valid() > 0);
        Some(&telling.or(self.shapes.last())?.pattern)
    }
}

/// The same input gets the same explanation.
pub fn explain(
    finding: &Finding,
    unit: &Unit,
    input: &Input,
    judge: &mut impl Judge,
) -> Result<Explanation> {
    let (id, java, mut rng) = (finding.id.clone(), finding.java.clone(), Rng::with_seed(0));
    let mut explanation =
        Explanation { id, java, shapes: Vec::new(), calls: Vec::new(), caveats: Vec::new() };
    if judge.judge(std::slice::from_ref(input))? != [Verdict::Same] {
        let caveat = "Nothing was sampled, since the input does not fail each time it is run.";
        explanation.caveats.push(caveat.to_owned());
        return Ok(explanation);
    }
    for spot in unit.table.sentences(input) {
        let mut finder = shape::Finder { table: &unit.table, input, spot, judge, rng: &mut rng };
        let pattern = finder.pattern()?;
        explanation.shapes.push(finder.measure(&pattern)?);
    }
    explanation.calls = arguments::roles(unit, input, judge, &mut rng)?;
    if !judge.has_patience() {
        let caveat = "Sampling was cut short, so more may be free than is shown.";
        explanation.caveats.push(caveat.to_owned());
    }
    Ok(explanation)
}
