//! `jmlfuzz run`

use super::{Exit, sources};
use crate::campaign::{self, Results, Settings, Status};
use crate::error::setup_error;
use crate::interrupt;
use crate::note::NoteKind;
use crate::project::{self, Project};
use crate::report::{Live, print_notes, print_results, summary_json};
use crate::store::{Store, read_inputs};
use anyhow::Result;
use clap::value_parser;
use std::path::{Path, PathBuf};
use std::time::Duration;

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

    /// A folder of saved inputs to start from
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

    /// The most elements in an array, or characters in a string
    #[arg(long, value_name = "N", default_value_t = sources::DEFAULT_MAX_LEN, value_parser = value_parser!(u32).range(1..=1 << 20))]
    max_len: u32,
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
    let project = Project::build(&project::Options {
        allowed_exceptions: arguments.allow_exception.clone(),
        jvm_args: arguments.jvm_arg.clone(),
        max_len: arguments.max_len as usize,
        ..arguments.sources.options()
    })?;
    let mut strictness = Ok(());
    live.above(|| strictness = arguments.sources.enforce_strictness(&project));
    strictness?;
    let store = Store::open(&arguments.output)?;
    let settings = arguments.settings(&project)?;

    live.above(|| print_notes(project.notes.iter(), true));
    live.announce(project.targets.all.len(), settings.workers, settings.seed);
    let results = campaign::run(&project, &settings, &store, &mut live)?;
    drop(live);
    print_results(&results, &project.notes);
    store.write_summary(&summary_json(&results))?;
    Ok(arguments.exit(&results))
}

impl Arguments {
    fn settings(&self, project: &Project) -> Result<Settings> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Settings {
            time: self.time,
            runs: self.runs,
            seed: self.seed.unwrap_or_else(|| fastrand::u32(..).into()),
            // A unit is searched by one worker at a time.
            workers: self.workers.map_or_else(cores, usize::from).min(project.targets.units.len()),
            fail_fast: self.fail_fast,
            timeout: self.timeout,
            seeds: self
                .seeds
                .as_deref()
                .map_or(Ok(Vec::new()), |folder| read_seeds(folder, project))?,
        })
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

fn read_seeds(folder: &Path, project: &Project) -> Result<Vec<Vec<u8>>> {
    let help = "-i takes a folder of inputs that jmlfuzz saved, such as a queue/ folder";
    let files = read_inputs(folder)
        .map_err(|error| setup_error(format!("cannot read {}: {error}", folder.display()), help))?;
    let seeds: Vec<_> = files.into_iter().map(|(_, content)| content).collect();
    let fits = |seed: &Vec<u8>| {
        project.targets.units.iter().any(|unit| unit.menu.decode_exactly(seed).is_some())
    };
    if seeds.is_empty() || seeds.iter().any(fits) {
        return Ok(seeds);
    }
    Err(setup_error(format!("no file in {} is an input for any target", folder.display()), help))
}
