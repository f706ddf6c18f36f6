//! `jmlfuzz explain`: finds out which parts of a failing input matter, by replacing one part at a time
//! and running the program on the result.
//!
//! This folder only makes the samples and counts their outcomes. An engine runs them, as a [`Judge`].
//! The structs are stored as JSON, so their fields are part of the format.

mod arguments;
mod shape;

use crate::finding::Finding;
use crate::input::Input;
use crate::project::Unit;
use anyhow::Result;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

/// How a variant of the failing input ran.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SampleOutcome {
    /// The failure that is being explained.
    Same,
    /// Another failure, which may hide the one in question.
    Other,
    Passed,
    /// The variant was invalid, or gave no result.
    Unknown,
}

pub trait Judge {
    /// Runs the inputs, and gives one outcome for each.
    fn judge(&mut self, inputs: &[Input]) -> Result<Vec<SampleOutcome>>;
    /// How many samples to take for one question, such as whether an argument matters.
    fn samples(&self) -> usize;
    /// False once the time for sampling is up.
    fn has_patience(&self) -> bool;
}

/// The outcomes of the samples that were valid.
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

/// The pattern behind the failure, for an operand that has a grammar.
#[derive(Serialize, Deserialize)]
pub struct Shape {
    pub parameter: String,
    pub pattern: String,
    /// The outcomes of new inputs that have the pattern, and of those that lack it.
    pub holding: Tally,
    pub lacking: Tally,
}

#[derive(Serialize, Deserialize)]
pub struct CallRole {
    pub name: String,
    /// Whether the failure goes away without this call. None for the call that fails.
    pub is_needed: Option<bool>,
    pub arguments: Vec<ArgumentRole>,
}

#[derive(Serialize, Deserialize)]
pub struct ArgumentRole {
    pub name: String,
    /// The outcomes with other values for this argument.
    pub others: Tally,
    /// The least and the greatest value that failed, for a number.
    pub range: Option<[String; 2]>,
    /// The least and the greatest length that failed, for an array or a string.
    pub lengths: Option<[usize; 2]>,
    /// For each of an array's first elements, whether every other value of that element failed too.
    pub free_elements: Vec<bool>,
}

impl Tally {
    fn add(&mut self, outcomes: &[SampleOutcome]) {
        let count = |wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count() as u64;
        self.same += count(SampleOutcome::Same);
        self.other += count(SampleOutcome::Other);
        self.passed += count(SampleOutcome::Passed);
    }

    pub fn valid(self) -> u64 {
        self.same + self.other + self.passed
    }
}

impl Explanation {
    /// The pattern that `--pattern ID` stands for: that of the last operand whose text matters.
    pub fn pattern(&self) -> Option<&str> {
        let telling = self.shapes.iter().rfind(|shape| shape.lacking.valid() > 0);
        Some(&telling.or(self.shapes.last())?.pattern)
    }
}

/// The seed is fixed, so the same input gets the same explanation.
pub fn explain(
    finding: &Finding,
    unit: &Unit,
    input: &Input,
    judge: &mut impl Judge,
) -> Result<Explanation> {
    let (id, java, mut rng) = (finding.id.clone(), finding.java.clone(), Rng::with_seed(0));
    let mut explanation =
        Explanation { id, java, shapes: Vec::new(), calls: Vec::new(), caveats: Vec::new() };
    if judge.judge(std::slice::from_ref(input))? != [SampleOutcome::Same] {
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
