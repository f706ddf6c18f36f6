//! `jmlfuzz run`

mod inputs;

use super::program::{self, parse_duration};
use super::{Exit, outcome};
use crate::campaign::{self, Results, Server, Settings};
use crate::interrupt;
use crate::note::Note;
use crate::report::{Circumstances, Details, Live, print_results, summary_json};
use crate::store::Store;
use crate::value::Dictionary;
use anyhow::Result;
use clap::value_parser;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| paths.required(false).required_unless_present("connect")))]
pub struct Arguments {
    #[command(flatten)]
    program: program::Arguments,

    #[command(flatten)]
    outcome: outcome::Arguments,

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

    /// A folder of inputs to start from [default: for a driver, its in_dir if there is one]
    #[expect(clippy::doc_markdown, reason = "this is the help text")]
    #[arg(short = 'i', value_name = "DIR")]
    seeds: Option<PathBuf>,

    /// A dictionary in AFL's format, or a folder with one token in each file; repeatable
    #[arg(short = 'x', value_name = "FILE")]
    dictionary: Vec<PathBuf>,

    /// Fuzz the driver of a running Kelinci server, instead of sources
    #[arg(long, value_name = "HOST:PORT", value_parser = parse_address)]
    #[arg(conflicts_with_all = ["paths", "driver", "target", "checker", "jvm_arg", "allow_exception"])]
    connect: Option<(String, u16)>,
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

struct Ended {
    store: Store,
    results: Results,
    details: Details,
    /// The notes that have been printed.
    already_shown: Vec<Note>,
}

/// The record holds the options that later commands need to build the same program.
pub fn run(arguments: &Arguments, record: &str) -> Result<Exit> {
    interrupt::install()?;
    let mut live = Live::new(&arguments.outcome.output);
    let Ended { store, results, details, already_shown } = match &arguments.connect {
        Some(address) => fuzz_server(arguments, address, &mut live)?,
        None => fuzz_sources(arguments, record, &mut live)?,
    };
    drop(live);
    print_results(&results, &already_shown);
    store.write_summary(&summary_json(&results))?;
    store.write_details(&details.to_json()?)?;
    Ok(arguments.outcome.exit(&results.findings, &results.notes, details.is_tested()))
}

fn fuzz_sources(arguments: &Arguments, record: &str, live: &mut Live<'_>) -> Result<Ended> {
    let circumstances = arguments.circumstances();
    let mut options = arguments.program.options();
    let layout = &options.layout;
    let seeds = arguments.seeds(layout.driver.as_ref().map(|_| &*layout.home))?;
    options.tokens = inputs::read_tokens(&arguments.dictionary)?;
    arguments.program.make_room(&mut options, &seeds);
    arguments.program.with_program(&options, live, |ready, live| {
        let project = ready.project;
        inputs::check_seeds(arguments.seeds.as_deref(), &seeds, project)?;
        let store = Store::open(&arguments.outcome.output)?;
        store.write_options(record)?;
        let settings = arguments.settings(project.targets.units.len(), seeds);
        live.announce(project.targets.all.len(), settings.workers, settings.seed);
        let mut results = campaign::run(project, ready.workers.referee, &settings, &store, live)?;
        let warnings = &ready.known[project.notes.len()..];
        results.notes.extend(warnings.iter().cloned().chain(ready.closing_note()));
        let is_refereed = ready.workers.referee.is_some();
        let details = Details::of(
            &results,
            &Circumstances { project: Some(project), is_refereed, ..circumstances },
        );
        Ok(Ended { store, results, details, already_shown: ready.known.to_vec() })
    })
}

fn fuzz_server(
    arguments: &Arguments,
    (host, port): &(String, u16),
    live: &mut Live<'_>,
) -> Result<Ended> {
    let circumstances = arguments.circumstances();
    let seeds = arguments.seeds(Some(Path::new(".")))?;
    let dictionary = Dictionary::of_tokens(&inputs::read_tokens(&arguments.dictionary)?);
    let server = Server {
        host: host.clone(),
        port: *port,
        max_len: arguments.program.max_bytes(&seeds),
        dictionary,
    };
    let (store, settings) = (Store::open(&arguments.outcome.output)?, arguments.settings(1, seeds));
    live.announce(1, settings.workers, settings.seed);
    let results = campaign::run_remote(&server, &settings, &store, live)?;
    let details = Details::of(&results, &circumstances);
    Ok(Ended { store, results, details, already_shown: Vec::new() })
}

impl Arguments {
    /// Those of a run that starts now, and has no program yet.
    fn circumstances(&self) -> Circumstances<'_> {
        let fail_on = &self.outcome.fail_on;
        Circumstances { project: None, is_refereed: false, started: SystemTime::now(), fail_on }
    }

    /// A driver has a home, with its usual folder of seeds.
    fn seeds(&self, home: Option<&Path>) -> Result<Vec<Vec<u8>>> {
        let usual = home.map(|home| home.join("in_dir")).filter(|folder| folder.is_dir());
        self.seeds.clone().or(usual).map_or(Ok(Vec::new()), |folder| inputs::read_seeds(&folder))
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
            timeout: self.program.timeout,
            seeds,
        }
    }
}
