//! Compares jmlfuzz with Jazzer and Zest, and prints Markdown tables. See `bench/README.md`.

mod bugs;
mod common;
mod grammar;
mod jacoco;
mod jdk;
mod leaks;
mod limits;
mod machine;
mod maven;
mod measurement;
mod patterns;
mod process;
mod rates;
mod report;
mod rig;
mod subject;
mod tool;

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::rig::Rig;
use crate::subject::Subject;
use crate::tool::Tool;

const CONTRACT_SECONDS: u32 = 10;
const PARSER_SECONDS: u32 = 60;

#[derive(Parser)]
struct Options {
    /// What to measure
    #[arg(default_values = ["contracts", "bugs", "leaks", "parsers", "patterns", "grammar", "limits"])]
    parts: Vec<Part>,

    /// The tools to compare with the first; without-TECHNIQUE is jmlfuzz with that switched off
    #[arg(long, value_delimiter = ',', value_parser = Tool::parse)]
    #[arg(default_value = "jmlfuzz,jazzer,jazzer-tracing,zest")]
    tools: Vec<Tool>,

    /// Only the subjects whose name holds this; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,

    /// How many seeds each tool gets
    #[arg(long, default_value = "5")]
    seeds: NonZeroU32,

    /// For each run, instead of the usual time of its part
    #[arg(long)]
    seconds: Option<NonZeroU32>,

    /// The jmlfuzz to measure
    #[arg(long, default_value = common::BUILT_BINARY)]
    binary: PathBuf,

    /// For limits: a JMLKelinci project to measure instead of the examples
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,

    /// Cargo adds this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Contracts,
    Bugs,
    Leaks,
    Parsers,
    Patterns,
    Grammar,
    Limits,
}

impl Options {
    fn wants(&self, subject: &Subject) -> bool {
        self.only.is_empty() || self.only.iter().any(|text| subject.name.contains(text))
    }
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this program too, without `--bench`.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let options = Options::parse();
    let rig = Rig::new(&options.binary)?;
    println!("- CPU: {}", machine::cpu_model());
    println!("- JDK: {}", rig.jdk.version()?);
    println!("- Processes: {}", rig.placement);
    options.parts.iter().try_for_each(|part| match part {
        Part::Contracts => rates::compare(&rig, &options, &subject::contracts(), CONTRACT_SECONDS),
        Part::Parsers => rates::compare(&rig, &options, &subject::PARSERS, PARSER_SECONDS),
        Part::Bugs => bugs::compare(&rig, &options),
        Part::Leaks => leaks::compare(&rig, &options),
        Part::Patterns => patterns::measure(&rig),
        Part::Grammar => grammar::compare(&rig, &options),
        Part::Limits => limits::measure(&rig, &options),
    })
}
