//! Compares jmlfuzz with Jazzer and Zest, and prints Markdown tables. See `bench/README.md`.
//!
//! A *subject* is a program to fuzz, a *tool* is a fuzzer, and a *trial* is one run of a tool on a
//! subject. Every tool gets the same core, the same time and the same seeds.

mod bugs;
#[path = "../common/mod.rs"]
mod common;
mod dataset;
mod fuzz_tests;
mod grammar;
mod leaks;
mod limits;
mod machine;
mod measurement;
mod patterns;
mod rates;
mod rig;
mod scopes;
mod subject;
mod table;
mod techniques;
mod tool;

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::common::jmlfuzz;
use crate::rig::Rig;
use crate::techniques::Removal;
use crate::tool::Tool;

const CONTRACT_SECONDS: u32 = 10;
const PARSER_SECONDS: u32 = 60;

#[derive(Parser)]
struct Options {
    /// What to measure
    #[arg(default_values = ["contracts", "objects", "bugs", "leaks", "parsers", "patterns", "grammar", "scopes", "limits"])]
    parts: Vec<Part>,

    /// The tools to compare with the first; without-TECHNIQUE is jmlfuzz built without that
    #[arg(long, value_delimiter = ',', value_parser = Tool::parse)]
    #[arg(default_value = "jmlfuzz,jazzer,jazzer-tracing,zest")]
    tools: Vec<Tool>,

    /// Only the subjects whose name holds this; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,

    /// How many seeds each tool gets
    #[arg(long, default_value = "5")]
    seeds: NonZeroU32,

    /// How long each trial takes, instead of the usual time of its part
    #[arg(long)]
    seconds: Option<NonZeroU32>,

    /// The jmlfuzz to measure
    #[arg(long, default_value = jmlfuzz::BUILT_BINARY)]
    binary: PathBuf,

    /// For limits: a JMLKelinci project to measure instead of the examples
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,

    /// For dataset: a checkout of Java-JML
    #[arg(long, value_name = "FOLDER")]
    dataset: Option<PathBuf>,

    /// For fuzz-tests: a source file with a fuzz test, and the jars that it needs; may be repeated
    #[arg(long, value_name = "SOURCE=JARS", value_parser = fuzz_tests::FuzzTest::parse)]
    fuzz_test: Vec<fuzz_tests::FuzzTest>,

    /// `cargo bench` passes this flag to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    Contracts,
    Objects,
    Dataset,
    Bugs,
    Leaks,
    Parsers,
    FuzzTests,
    Patterns,
    Grammar,
    Scopes,
    Limits,
}

impl Options {
    /// The techniques for which a jmlfuzz without them must be built.
    fn removals(&self) -> Result<Vec<&'static Removal>> {
        let mut removals: Vec<_> = self.tools.iter().filter_map(|tool| tool.removal()).collect();
        if self.parts.contains(&Part::Leaks) {
            removals.push(Removal::of(leaks::TECHNIQUE)?);
        }
        Ok(removals)
    }

    fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|text| name.contains(text))
    }
}

fn main() -> Result<()> {
    if !common::is_benchmarking() {
        return Ok(());
    }
    let options = Options::parse();
    // All builds come first, so that none disturbs a measurement or fails after hours.
    options.removals()?.into_iter().try_for_each(Removal::build)?;
    let rig = Rig::new(&options.binary)?;
    println!("- CPU: {}", machine::cpu_model());
    println!("- JDK: {}", rig.jdk.version()?);
    println!("- Processes: {}", rig.placement);
    options.parts.iter().try_for_each(|part| match part {
        Part::Contracts => rates::compare(&rig, &options, &subject::contracts(), CONTRACT_SECONDS),
        Part::Objects => rates::compare(&rig, &options, &subject::OBJECTS, CONTRACT_SECONDS),
        Part::Dataset => dataset::measure(&rig, &options),
        Part::Parsers => rates::compare(&rig, &options, &subject::PARSERS, PARSER_SECONDS),
        Part::FuzzTests => fuzz_tests::compare(&rig, &options),
        Part::Bugs => bugs::compare(&rig, &options),
        Part::Leaks => leaks::compare(&rig, &options),
        Part::Patterns => patterns::measure(&rig),
        Part::Grammar => grammar::compare(&rig, &options),
        Part::Scopes => scopes::compare(&rig, &options),
        Part::Limits => limits::measure(&rig, &options),
    })
}
