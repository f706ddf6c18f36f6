//! `jmlfuzz run`

mod inputs;

use super::{Exit, sources};
use crate::campaign::{self, Results, Settings, Status};
use crate::interrupt;
use crate::note::NoteKind;
use crate::project::{self, Layout, Project};
use crate::report::{Live, print_notes, print_results, summary_json};
use crate::store::Store;
use anyhow::Result;
use clap::value_parser;
use std::path::PathBuf;
use std::time::Duration;

const DRIVER_BYTES: usize = 4096;

/// AFL's own limit.
const LONGEST_INPUT: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    sources: sources::Arguments,

    /// How long to fuzz, all targets together, as in 30s or 2d [default: until nothing new comes]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    time: Option<Duration>,

    /// How many inputs to run
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    runs: Option<u64>,

    /// The seed of the search; with --runs and -j 1 it repeats a run exactly [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// How many worker JVMs to use [default: the number of cores]
    #[arg(short = 'j', value_name = "N", value_parser = value_parser!(u16).range(1..))]
    workers: Option<u16>,

    /// Stop at the first finding
    #[arg(long)]
    fail_fast: bool,

    /// Exit with status 1 if there is a note of this kind; repeatable
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    fail_on: Vec<NoteKind>,

    /// A folder of inputs to start from [default: for a driver, its in_dir if there is one]
    #[expect(clippy::doc_markdown, reason = "this is the help text")]
    #[arg(short = 'i', value_name = "DIR")]
    seeds: Option<PathBuf>,

    /// The folder for inputs and summary.json; a second run resumes from it
    #[arg(short = 'o', value_name = "DIR", default_value = "fuzzer-out")]
    output: PathBuf,

    /// An argument for the JVMs that run the program; repeatable
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    jvm_arg: Vec<String>,

    /// How long an input may run, without checks, before it is called a hang
    #[arg(long, value_name = "DURATION", default_value = "20s", value_parser = parse_duration)]
    timeout: Duration,

    /// Allow this exception, and its subclasses, wherever no contract forbids it; repeatable
    #[arg(long, value_name = "CLASS")]
    allow_exception: Vec<String>,

    /// The most elements in an array, characters in a string, or bytes for a driver [default:
    /// 1024; for a driver 4096, or as many as its longest seed has]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=LONGEST_INPUT as i64))]
    max_len: Option<u32>,

    /// A dictionary in AFL's format, or a folder with one token in each file; repeatable
    #[arg(short = 'x', value_name = "FILE")]
    dictionary: Vec<PathBuf>,

    /// What decides whether an input is valid
    #[arg(long, value_name = "NAME", default_value = "embedded")]
    checker: Checker,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Checker {
    /// jmlfuzz's own
    Embedded,
    /// Nothing: all JML is ignored
    None,
}

fn parse_duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(Duration::ZERO) => Err("it must be longer than zero".to_owned()),
        parsed => parsed
            .map_err(|_| "write a number and a unit, as in 500ms, 30s, 5m, 2h or 2d".to_owned()),
    }
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    interrupt::install()?;
    let mut live = Live::new(&arguments.output);
    live.status("Compiling");
    let options = arguments.sources.options();
    let seeds = arguments.seeds(&options.layout)?;
    let project = Project::build(&arguments.options(options, &seeds)?)?;
    inputs::check_seeds(arguments.seeds.as_deref(), &seeds, &project)?;
    let mut strictness = Ok(());
    live.above(|| strictness = arguments.sources.enforce_strictness(&project));
    strictness?;
    let store = Store::open(&arguments.output)?;
    let settings = arguments.settings(project.targets.units.len(), seeds);

    live.above(|| print_notes(project.notes.iter(), true));
    live.announce(project.targets.all.len(), settings.workers, settings.seed);
    let results = campaign::run(&project, None, &settings, &store, &mut live)?;
    drop(live);
    print_results(&results, &project.notes);
    store.write_summary(&summary_json(&results))?;
    Ok(arguments.exit(&results))
}

impl Arguments {
    fn seeds(&self, layout: &Layout) -> Result<Vec<Vec<u8>>> {
        let usual = Some(layout.home.join("in_dir"))
            .filter(|folder| layout.driver.is_some() && folder.is_dir());
        self.seeds.clone().or(usual).map_or(Ok(Vec::new()), |folder| inputs::read_seeds(&folder))
    }

    fn options(&self, sources: project::Options, seeds: &[Vec<u8>]) -> Result<project::Options> {
        let is_driver = sources.layout.driver.is_some();
        Ok(project::Options {
            checks_contracts: self.checker != Checker::None,
            tokens: inputs::read_tokens(&self.dictionary)?,
            allowed_exceptions: self.allow_exception.clone(),
            jvm_args: self.jvm_arg.clone(),
            max_len: if is_driver {
                self.max_bytes(seeds)
            } else {
                self.max_len.map_or(sources.max_len, |most| most as usize)
            },
            ..sources
        })
    }

    fn max_bytes(&self, seeds: &[Vec<u8>]) -> usize {
        let longest_seed = seeds.iter().map(Vec::len).max().unwrap_or(0);
        self.max_len.map_or(longest_seed.clamp(DRIVER_BYTES, LONGEST_INPUT), |most| most as usize)
    }

    fn settings(&self, units: usize, seeds: Vec<Vec<u8>>) -> Settings {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Settings {
            time: self.time,
            runs: self.runs,
            seed: self.seed.unwrap_or_else(|| fastrand::u32(..).into()),
            // A unit is searched by one worker at a time.
            workers: self.workers.map_or_else(cores, usize::from).min(units),
            fail_fast: self.fail_fast,
            timeout: self.timeout,
            seeds,
        }
    }

    fn exit(&self, results: &Results) -> Exit {
        if !results.findings.is_empty()
            || results.notes.iter().any(|note| self.fail_on.contains(&note.kind))
        {
            Exit::Findings
        } else if results.targets.iter().any(|target| target.status == Status::Fuzzed) {
            Exit::Clean
        } else {
            Exit::NothingTested
        }
    }
}
