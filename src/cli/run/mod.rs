//! `jmlfuzz run`

mod inputs;

use super::{Exit, sources};
use crate::campaign::{self, OpenJmlReferee, Results, Server, Settings, Status};
use crate::error::setup_error;
use crate::interrupt;
use crate::note::{Note, NoteKind};
use crate::project::{self, Project};
use crate::rac::OpenJml;
use crate::report::{Live, print_notes, print_results, summary_json};
use crate::store::Store;
use crate::value::Dictionary;
use crate::worker::Referee;
use anyhow::Result;
use clap::value_parser;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DRIVER_BYTES: usize = 4096;

/// AFL's own limit.
const LONGEST_INPUT: usize = 1 << 20;

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of the command line")]
#[command(mut_arg("paths", |paths| paths.required(false).required_unless_present("connect")))]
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
    #[arg(short = 'j', value_name = "N", value_parser = value_parser!(u16).range(1..=i16::MAX.into()))]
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

    /// The most calls in one input [default: 256]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i16::MAX.into()))]
    max_calls: Option<u16>,

    /// Report integer overflow in the program's code, unless a class or method is code_java_math
    #[expect(clippy::doc_markdown, reason = "this is the help text")]
    #[arg(long)]
    check_overflow: bool,

    /// Let generated calls start processes, use the network, and write or delete any file
    #[arg(long)]
    allow_side_effects: bool,

    /// A dictionary in AFL's format, or a folder with one token in each file; repeatable
    #[arg(short = 'x', value_name = "FILE")]
    dictionary: Vec<PathBuf>,

    /// What decides whether an input is valid
    #[arg(long, value_name = "NAME", default_value = "embedded")]
    checker: Checker,

    /// Where OpenJML is installed [default: $OPENJML, $OJ, or on PATH]
    #[arg(long, value_name = "PATH")]
    openjml: Option<PathBuf>,

    /// Start a new OpenJML process for each input, as JMLKelinci does
    #[arg(long)]
    rac_per_input: bool,

    /// Fuzz the driver of a running Kelinci server, instead of sources
    #[arg(long, value_name = "HOST:PORT", value_parser = parse_address)]
    #[arg(conflicts_with_all = ["paths", "driver", "target", "checker", "jvm_arg", "allow_exception"])]
    connect: Option<(String, u16)>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Checker {
    /// jmlfuzz's own
    Embedded,
    /// OpenJML's runtime assertion checker, in a process of its own
    Openjml,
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

fn parse_address(text: &str) -> Result<(String, u16), String> {
    let parts = text
        .rsplit_once(':')
        .and_then(|(host, port)| Some((host.trim_matches(['[', ']']), port.parse().ok()?)));
    match parts {
        Some((host, port)) if !host.is_empty() => Ok((host.to_owned(), port)),
        _ => Err("write a host and a port, as in localhost:7007".to_owned()),
    }
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    interrupt::install()?;
    let mut live = Live::new(&arguments.output);
    let (store, results, already_shown) = match &arguments.connect {
        Some(address) => fuzz_server(arguments, address, &mut live)?,
        None => fuzz_sources(arguments, &mut live)?,
    };
    drop(live);
    print_results(&results, &already_shown);
    store.write_summary(&summary_json(&results))?;
    Ok(arguments.exit(&results))
}

/// Gives the notes that it has printed too.
fn fuzz_sources(arguments: &Arguments, live: &mut Live<'_>) -> Result<(Store, Results, Vec<Note>)> {
    live.status("Compiling");
    let options = arguments.sources.options();
    let seeds = arguments.seeds(options.layout.driver.as_ref().map(|_| &*options.layout.home))?;
    let options = arguments.options(options, &seeds)?;
    let openjml = arguments.openjml()?;
    let project = Project::build(&options)?;
    inputs::check_seeds(arguments.seeds.as_deref(), &seeds, &project)?;
    live.above(|| arguments.sources.enforce_strictness(&project))?;
    let start = |openjml| {
        OpenJmlReferee::start(&openjml, &project, &options.layout, arguments.rac_per_input)
    };
    let (referee, warnings) = openjml.map(start).transpose()?.unzip();
    let store = Store::open(&arguments.output)?;
    let settings = arguments.settings(project.targets.units.len(), seeds);

    let warnings = warnings.unwrap_or_default();
    let known = [&project.notes[..], &warnings].concat();
    live.above(|| print_notes(known.iter(), true));
    live.announce(project.targets.all.len(), settings.workers, settings.seed);
    let deciding = referee.as_ref().map(|referee| referee as &dyn Referee);
    let mut results = campaign::run(&project, deciding, &settings, &store, live)?;
    results
        .notes
        .extend(warnings.into_iter().chain(referee.and_then(|referee| referee.closing_note())));
    Ok((store, results, known))
}

fn fuzz_server(
    arguments: &Arguments,
    (host, port): &(String, u16),
    live: &mut Live<'_>,
) -> Result<(Store, Results, Vec<Note>)> {
    let seeds = arguments.seeds(Some(Path::new(".")))?;
    let dictionary = Dictionary::of_tokens(&inputs::read_tokens(&arguments.dictionary)?);
    let server = Server {
        host: host.clone(),
        port: *port,
        max_len: arguments.max_bytes(&seeds),
        dictionary,
    };
    let (store, settings) = (Store::open(&arguments.output)?, arguments.settings(1, seeds));
    live.announce(1, settings.workers, settings.seed);
    let results = campaign::run_remote(&server, &settings, &store, live)?;
    Ok((store, results, Vec::new()))
}

impl Arguments {
    fn openjml(&self) -> Result<Option<OpenJml>> {
        if self.checker == Checker::Openjml {
            return OpenJml::find(self.openjml.as_deref()).map(Some);
        } else if self.openjml.is_some() || self.rac_per_input {
            return Err(setup_error(
                "--openjml and --rac-per-input have no effect on this checker",
                "add --checker openjml",
            ));
        }
        Ok(None)
    }

    /// A driver has a home, with its usual folder of seeds.
    fn seeds(&self, home: Option<&Path>) -> Result<Vec<Vec<u8>>> {
        let usual = home.map(|home| home.join("in_dir")).filter(|folder| folder.is_dir());
        self.seeds.clone().or(usual).map_or(Ok(Vec::new()), |folder| inputs::read_seeds(&folder))
    }

    fn options(&self, sources: project::Options, seeds: &[Vec<u8>]) -> Result<project::Options> {
        let is_driver = sources.layout.driver.is_some();
        Ok(project::Options {
            checks_overflow: self.check_overflow,
            allows_side_effects: self.allow_side_effects,
            max_calls: self.max_calls.map_or(sources::DEFAULT_MAX_CALLS, usize::from),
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
