//! JaCoCo's counters. The agent's `BranchCounter` writes them as JSON, and `details.json` stores
//! them in the same form.

use crate::jvm::Reply;
use anyhow::Result;
use derive_more::Display;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::Sum;
use std::ops::Add;

/// Stored as a pair, since there are two for each line of a program.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub struct Counter {
    pub missed: u32,
    pub covered: u32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Counters {
    pub instructions: Counter,
    pub branches: Counter,
    pub lines: Counter,
    pub complexity: Counter,
    pub methods: Counter,
    pub classes: Counter,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ClassCoverage {
    /// With slashes, as in a class file.
    pub name: String,
    /// The name of its source file, if it was compiled with that.
    pub source: Option<String>,
    /// False if it was too large for JaCoCo's probes. All of it then counts as missed.
    pub is_measured: bool,
    pub counters: Counters,
    pub methods: Vec<MethodCoverage>,
    /// The lines that have code, by their numbers.
    pub lines: BTreeMap<usize, LineCoverage>,
    /// For the lines with a missed branch. A run that only replays inputs has tried nothing.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tried: BTreeMap<usize, BTreeSet<Tried>>,
}

/// What was done about a missed branch. Of two outcomes for one branch, the later one tells more.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tried {
    #[display("no kept input got past this line")]
    NotReached,
    #[display("only the search was tried, because of --no-solver")]
    SolverOff,
    #[display("only the search was tried: the solver had no turn for it")]
    NoTurn,
    #[display("in the recorded runs, it did not depend on the input in a way that can be solved")]
    Concrete,
    #[display("no input takes it on the paths that were recorded")]
    Impossible,
    #[display("its path is too long for the solver")]
    TooLarge,
    #[display("Z3 could help, and is not installed")]
    LacksZ3,
    #[display("Z3 could not be run, or its answer could not be read")]
    Z3Failed,
    #[display("minimising its distance numerically found no input")]
    NotMinimised,
    #[display("Z3 found no answer in the time that it had")]
    Undecided,
    #[display("the solver proposed inputs, but their runs went another way")]
    Diverged,
    #[display(
        "a run did take an open branch here; either it then threw, which JaCoCo does not credit, or \
         the solver had no turn for the line's other branches"
    )]
    Solved,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MethodCoverage {
    pub name: String,
    pub descriptor: String,
    pub line: Option<usize>,
    pub counters: Counters,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct LineCoverage {
    pub instructions: Counter,
    pub branches: Counter,
}

impl ClassCoverage {
    pub fn read_all(reply: &mut Reply) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        struct Coverage {
            classes: Vec<ClassCoverage>,
        }
        Ok(reply.json::<Coverage>()?.classes)
    }

    pub fn package(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(package, _)| package)
    }
}

impl Sum for Counters {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |total, next| Self {
            instructions: total.instructions + next.instructions,
            branches: total.branches + next.branches,
            lines: total.lines + next.lines,
            complexity: total.complexity + next.complexity,
            methods: total.methods + next.methods,
            classes: total.classes + next.classes,
        })
    }
}

impl Counter {
    pub fn total(self) -> u64 {
        u64::from(self.missed) + u64::from(self.covered)
    }
}

impl Add for Counter {
    type Output = Self;

    /// Saturates, since a counter may have been read from any file.
    fn add(self, other: Self) -> Self {
        Self {
            missed: self.missed.saturating_add(other.missed),
            covered: self.covered.saturating_add(other.covered),
        }
    }
}

impl Sum for Counter {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}

impl From<[u32; 2]> for Counter {
    fn from([missed, covered]: [u32; 2]) -> Self {
        Self { missed, covered }
    }
}

impl From<Counter> for [u32; 2] {
    fn from(counter: Counter) -> Self {
        [counter.missed, counter.covered]
    }
}
