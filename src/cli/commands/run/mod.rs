//! `jmlfuzz run`

mod dictionary_files;
mod each;
mod inputs;
mod node;

use crate::campaign::Trial;
use crate::campaign::{self, Address, Results, Servers, Settings};
use crate::cli::Exit;
use crate::cli::args::command;
use crate::cli::args::program::{self, parse_duration};
use crate::cli::args::{outcome, patterns};
use crate::cli::exit::handle_signals;
use crate::error::setup_error;
use crate::input::Dictionary;
use crate::interrupt;
use crate::jvm::Port;
use crate::note::{CampaignNote, Note};
use crate::project::GrammarFor;
use crate::report::{Circumstances, Details, Live, print_results, summary_json};
use crate::store::{CheckOptions, Identity, RecordedOptions, Register, RunningNode};
use anyhow::Result;
use clap::Args;
use clap::value_parser;
use node::Role;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

#[derive(Clone, clap::Args)]
#[command(mut_arg("paths", |paths| paths.required(false).required_unless_present_any(["connect", "command", "each"])))]
#[command(mut_arg("old", |old| old.hide(true)))]
pub struct Arguments {
    #[command(flatten)]
    program: program::Arguments,

    #[command(flatten)]
    pub outcome: outcome::Arguments,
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

    /// The loopback port of the first worker; the others follow it [default: free ports]
    #[arg(long, value_name = "PORT", value_parser = value_parser!(u16).range(1..))]
    base_port: Option<u16>,

    #[command(flatten)]
    node: node::Arguments,

    /// Fuzz only the methods that have changed since this Git revision, and those that reach them
    #[arg(long, value_name = "REV", conflicts_with_all = ["driver", "command", "connect"])]
    changed: Option<String>,

    /// Stop at the first finding
    #[arg(long)]
    fail_fast: bool,

    /// Fuzz only the inputs of the grammar that satisfy this: finding ids and patterns, with and, or
    /// and not
    #[arg(long, value_name = "EXPR", requires = "grammar", allow_hyphen_values = true)]
    pattern: Option<String>,

    /// Do not solve for the preconditions and branches that the search misses [default: solve, with Z3 if it is on PATH]
    #[arg(long)]
    no_solver: bool,

    /// A folder of inputs to start from, with its subfolders [default: for a driver, its in_dir if there is one]
    #[expect(clippy::doc_markdown, reason = "this is the help text")]
    #[arg(short = 'i', value_name = "DIR")]
    seeds: Option<PathBuf>,

    /// A dictionary in AFL's format, FILE@LEVEL for its tokens up to a level, or a folder with one token in each file; repeatable
    #[arg(short = 'x', value_name = "FILE")]
    dictionary: Vec<PathBuf>,

    /// Judge each of these submissions apart, against the specification that PATH holds
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["old", "command", "connect"])]
    each: Vec<PathBuf>,
    /// Fuzz the driver of running Kelinci servers, instead of sources; a list, or repeatable
    #[arg(long, value_name = "HOST:PORT", value_parser = parse_address, value_delimiter = ',')]
    #[arg(conflicts_with_all = ["paths", "driver", "target", "checker", "jvm_arg", "allow_exception", "base_port", "command", "grammar", "old"])]
    connect: Vec<Address>,
}

/// For the commands that take the options of `run`, but only for Java sources.
pub fn hiding_other_modes() -> impl Fn(clap::Arg) -> clap::Arg {
    let of_commands = command::Arguments::augment_args(clap::Command::new("command"));
    move |arg| {
        let is_for_commands = of_commands.get_arguments().any(|it| it.get_id() == arg.get_id());
        let is_hidden = arg.is_hide_set()
            || is_for_commands
            || ["connect", "each"].contains(&arg.get_id().as_str());
        arg.hide(is_hidden)
    }
}

fn parse_address(text: &str) -> Result<Address, String> {
    let parts = text
        .rsplit_once(':')
        .and_then(|(host, port)| Some((host.trim_matches(['[', ']']), port.parse().ok()?)));
    match parts {
        Some((host, port)) if !host.is_empty() => Ok(Address { host: host.to_owned(), port }),
        _ => Err("write a host and a port, as in localhost:7007".to_owned()),
    }
}

/// A campaign that is over, and whose results are still to be stored and printed.
pub struct Ended {
    pub node: RunningNode,
    pub results: Results,
    pub details: Details,
    /// The notes that have been printed.
    pub already_shown: Vec<Note>,
    /// An error that cut the run short, but leaves its results valid.
    pub error: Option<anyhow::Error>,
}

/// The record holds the options that later commands need to build the same program.
pub fn run(arguments: &Arguments, record: &RecordedOptions) -> Result<Exit> {
    handle_signals()?;
    if !arguments.each.is_empty() {
        return each::run(arguments, record);
    }
    let (role, mut live) = (arguments.node.role()?, arguments.outcome.live());
    let ended = if arguments.program.command.is_given() {
        fuzz_command(arguments, &role, record, &mut live)?
    } else if arguments.connect.is_empty() {
        fuzz_sources(arguments, &role, record, &mut live, false)?
    } else {
        fuzz_servers(arguments, &role, &mut live)?
    };
    drop(live);
    conclude(ended, &arguments.outcome)
}

/// Stores and prints the results, and chooses the exit status.
pub fn conclude(ended: Ended, outcome: &outcome::Arguments) -> Result<Exit> {
    let Ended { node, mut results, mut details, already_shown, error } = ended;
    let (was_stopped, is_terminated) = (interrupt::requested(), interrupt::is_terminated());
    let exit = if !results.findings.is_empty() {
        Exit::Findings
    } else if is_terminated {
        // What has not been tested or replayed yet is no verdict, and a scheduler should try again.
        Exit::Terminated
    } else if !results.unsettled.is_empty() {
        Exit::Findings
    } else {
        outcome.exit(&[], &results.notes, !details.has_tested_nothing())
    };
    if is_terminated {
        let note = Note::new(CampaignNote::Terminated { node: node.name().to_owned() }, None);
        details.add_note(&note, false);
        results.notes.push(note);
    }
    // The results are stored before they are printed, since a stalled reader would block the printing.
    let summary = summary_json(&results, was_stopped);
    let stored = node.finish(&summary, &details.to_json()?, was_stopped);
    print_results(&results, &already_shown, outcome.verbosity());
    outcome::print_unsettled(&results.unsettled);
    stored.and(error.map_or(Ok(()), Err))?;
    Ok(exit)
}

fn fuzz_sources(
    arguments: &Arguments,
    role: &Role,
    record: &RecordedOptions,
    live: &mut Live<'_>,
    makes_mutants: bool,
) -> Result<Ended> {
    let circumstances = arguments.circumstances();
    let mut options = arguments.program.options()?;
    arguments.narrow(&mut options.grammars)?;
    options.changed_since.clone_from(&arguments.changed);
    options.makes_mutants = makes_mutants;
    let layout = &options.layout;
    let identity = arguments.program.identity(role.node.as_deref(), layout.driver.is_some());
    RunningNode::check_claim(&arguments.outcome.output, &identity.node)?;
    let seeds = arguments.seeds(layout.driver.as_ref().map(|_| &*layout.home))?;
    (options.tokens, options.shard) =
        (dictionary_files::read_tokens(&arguments.dictionary)?, role.shard);
    // The JIT is tuned to the length of the search. A run of a small method takes about a microsecond.
    options.search_time = arguments.time.or(arguments.runs.map(Duration::from_micros));
    arguments.program.make_room(&mut options, &seeds);
    let mut settings = arguments.settings(role, seeds)?;
    let time_for_mutants = settings.time.filter(|_| makes_mutants).map(|time| time * 2 / 3);
    settings.time =
        settings.time.map(|time| time.saturating_sub(time_for_mutants.unwrap_or_default()));

    options.has_spare_core = settings.has_spare_core();
    arguments.program.with_program(&options, live, |ready, live| {
        let project = ready.project;
        if makes_mutants && settings.time.is_none() && settings.runs.is_none() {
            settings.time = Some(Trial::time_for_original(project));
        }
        let settings = &settings;
        let units: Vec<_> = project.targets.every_unit().collect();
        let unfit = inputs::check_seeds(arguments.seeds.as_deref(), &settings.seeds, &units)?;
        let node = arguments.claim(&identity, role, settings)?;
        node.write_options(record)?;
        node.store.records.set_origin(ready.origin());
        Live::announce(project.targets.all.len(), settings, role.shard);
        let mut results = campaign::fuzz_project(project, ready.workers, settings, &node, live)?;
        results.notes.extend(ready.late_notes().chain(unfit));
        if makes_mutants {
            let trial = Trial { project, workers: ready.workers, settings, time: time_for_mutants };
            results.mutants = Some(trial.run(&node.store.inputs)?);
        }
        let has_external_checker = ready.workers.external_checker.is_some();
        let details = Details::of(
            &results,
            &Circumstances { project: Some(project), has_external_checker, ..circumstances },
        );
        Ok(Ended { node, results, details, already_shown: ready.known.to_vec(), error: None })
    })
}

fn fuzz_command(
    arguments: &Arguments,
    role: &Role,
    record: &RecordedOptions,
    live: &mut Live<'_>,
) -> Result<Ended> {
    let (circumstances, program) = (arguments.circumstances(), &arguments.program);
    let (mut grammars, seeds) = (program.grammars()?, arguments.seeds(None)?);
    arguments.narrow(&mut grammars)?;
    // Unlike a driver's, this limit ignores the seeds: the N-th generated input must not depend on them.
    let target = program.command_target(&grammars, program.max_bytes(&[]))?;
    target.command.check_program()?;
    let unfit = inputs::check_seeds(arguments.seeds.as_deref(), &seeds, &[&target.unit])?;
    let settings = arguments.settings(role, seeds)?;
    let identity = Identity::new(role.node.as_deref(), true, target.checks());
    let node = arguments.claim(&identity, role, &settings)?;
    node.write_options(record)?;
    Live::announce(1, &settings, role.shard);
    let mut results = target.fuzz(&settings, &node, live)?;
    results.notes.extend(unfit);
    let details = Details::of(&results, &circumstances);
    Ok(Ended { node, results, details, already_shown: Vec::new(), error: None })
}

fn fuzz_servers(arguments: &Arguments, role: &Role, live: &mut Live<'_>) -> Result<Ended> {
    let circumstances = arguments.circumstances();
    let seeds = arguments.seeds(Some(Path::new(".")))?;
    let servers = Servers {
        addresses: arguments.connect.clone(),
        max_len: arguments.program.max_bytes(&seeds),
        dictionary: Dictionary::of_tokens(&dictionary_files::read_tokens(&arguments.dictionary)?),
    };
    let settings =
        Settings { workers: servers.addresses.len(), ..arguments.settings(role, seeds)? };
    let checks = CheckOptions::new(&["--connect".to_owned()], &[]);
    let identity = Identity::new(role.node.as_deref(), true, checks);
    let node = arguments.claim(&identity, role, &settings)?;
    Live::announce(1, &settings, role.shard);
    let (results, error) = campaign::fuzz_servers(&servers, &settings, &node, live)?;
    let details = Details::of(&results, &circumstances);
    Ok(Ended { node, results, details, already_shown: Vec::new(), error })
}

impl Arguments {
    /// Fuzzes the sources as `run` does, and then their mutants.
    pub fn mutate(&self, record: &RecordedOptions) -> Result<Ended> {
        if self.program.command.is_given()
            || self.program.old.is_some()
            || !self.connect.is_empty()
            || !self.each.is_empty()
        {
            return Err(setup_error(
                "mutate is for the sources of one program",
                "leave out --command, --connect, --each and --old",
            ));
        }
        fuzz_sources(self, &self.node.role()?, record, &mut self.outcome.live(), true)
    }

    /// The circumstances of a run that starts now, and has no program yet.
    fn circumstances(&self) -> Circumstances<'_> {
        let fail_on = &self.outcome.fail_on;
        Circumstances {
            project: None,
            has_external_checker: false,
            started: SystemTime::now(),
            fail_on,
        }
    }

    /// Applies `--pattern`.
    fn narrow(&self, grammars: &mut [GrammarFor]) -> Result<()> {
        let (Some(expression), Some(first)) = (&self.pattern, grammars.first()) else {
            return Ok(());
        };
        if !grammars.iter().all(|other| Arc::ptr_eq(&other.grammar, &first.grammar)) {
            let help = "give only that one, or write it with `jmlfuzz grammar specialize`";
            return Err(setup_error("--pattern is for one grammar, and there are several", help));
        }
        let narrow =
            Arc::new(patterns::specialize(&first.grammar, expression, &self.outcome.output)?);
        for given in grammars {
            (given.grammar, given.has_pattern) = (Arc::clone(&narrow), true);
        }
        Ok(())
    }

    /// Without `-i`, a driver's seeds are in the folder `in_dir` of its home, if there is one.
    fn seeds(&self, home: Option<&Path>) -> Result<Vec<Vec<u8>>> {
        let usual = home.map(|home| home.join("in_dir")).filter(|folder| folder.is_dir());
        self.seeds.clone().or(usual).map_or(Ok(Vec::new()), |folder| inputs::read_seeds(&folder))
    }

    fn claim(&self, identity: &Identity, role: &Role, settings: &Settings) -> Result<RunningNode> {
        let node = RunningNode::claim(&self.outcome.output, identity)?;
        let shard = role.shard.map(|shard| (shard.index, shard.count));
        node.publish(|status| (status.shard, status.workers) = (shard, settings.workers))?;
        Ok(node)
    }

    fn settings(&self, role: &Role, seeds: Vec<Vec<u8>>) -> Result<Settings> {
        let usual = Settings::new(self.program.timeout);
        let workers = self.workers.map_or(usual.workers, usize::from);
        Ok(Settings {
            time: self.time,
            runs: self.runs,
            seed: self.seed.unwrap_or_else(|| fastrand::u32(..).into()),
            named_node: role.node.clone(),
            workers,
            ports: self.base_port.map_or(Ok(Vec::new()), |first| ports(first, workers))?,
            fail_fast: self.fail_fast,
            register: Register::read(&self.outcome.output)?,
            uses_solver: !self.no_solver,
            seeds,
            ..usual
        })
    }
}

/// The ports are held for the whole run, so that a worker which is started again finds its own free.
fn ports(first: u16, workers: usize) -> Result<Vec<Port>> {
    let numbers = first..=u16::MAX;
    if numbers.len() < workers {
        let cause = format!("{workers} ports from {first} would go beyond {}", u16::MAX);
        return Err(setup_error(cause, "choose a lower --base-port"));
    }
    numbers.take(workers).map(Port::open).collect()
}
