//! The command line: arguments in, calls out, and an exit status.

mod bridge;
mod command;
mod dismiss;
mod doctor;
mod earlier;
mod explain;
mod grammar;
mod instrument;
mod junit;
mod layers;
mod list;
mod manual;
mod merge;
mod outcome;
mod patterns;
mod program;
mod replay;
mod report;
mod run;
mod runrac;
mod serve;
mod sources;
mod status;

use crate::error::SetupError;
use crate::report::printable;
use clap::{Parser, Subcommand};
use console::style;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXIT_STATUSES: &str = "Exit status:
    0  nothing was found
    1  there are findings, or open ones that could not be replayed
    2  the command or the set-up is wrong
    3  nothing was tested, because no target got a valid input
  143  SIGTERM or SIGHUP stopped a run that had found nothing yet";

/// The name of a link to the binary, and the command that it then stands for.
const LINKS: [(&str, &str); 2] = [("interface", "bridge"), ("runrac", "runrac")];

#[derive(Clone, Copy)]
enum Exit {
    Clean = 0,
    Findings = 1,
    Setup = 2,
    NothingTested = 3,
    /// What a shell or a scheduler reports for a process that SIGTERM ended.
    Terminated = 143,
}

/// A coverage-guided fuzzer for Java with JML contracts.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Fuzz Java sources against their contracts
    #[command(after_help = EXIT_STATUSES)]
    Run(Box<run::Arguments>),
    /// Show the targets, and which of their clauses will be checked
    List(sources::Arguments),
    /// Run saved inputs again, against the sources as they are now
    #[command(after_help = EXIT_STATUSES)]
    Replay(Box<replay::Replay>),
    /// Shrink a failing input, and save the result
    #[command(after_help = EXIT_STATUSES)]
    Reduce(Box<replay::Reduce>),
    /// Close an open finding that can no longer be replayed, as when its method was removed
    Dismiss(dismiss::Arguments),
    /// Show what in a failing input matters
    Explain(Box<explain::Arguments>),
    /// Write JUnit tests for the saved inputs and the findings
    Junit(Box<junit::Arguments>),
    /// Write a report on the latest run: HTML, SARIF, JUnit XML or JaCoCo XML
    Report(report::Arguments),
    /// Show how the nodes of a campaign are getting on, and what they have found
    Status(status::Arguments),
    /// Join the work of all nodes: one small corpus, and one summary
    #[command(after_help = EXIT_STATUSES)]
    Merge(Box<merge::Arguments>),
    /// Narrow a grammar by patterns, generate its inputs, or recognise them
    #[command(subcommand)]
    Grammar(grammar::Action),
    /// Check the JDK, and look for optional programs
    Doctor,
    /// Add AFL's coverage probes and a Kelinci server to compiled classes
    Instrument(instrument::Arguments),
    /// Start the Kelinci server in instrumented classes
    Serve(serve::Arguments),
    /// Pass afl-fuzz's inputs to a Kelinci server, in the place of Kelinci's `interface`
    #[command(after_help = bridge::EXIT_STATUSES)]
    Bridge(bridge::Arguments),
    /// Run a class that OpenJML compiled, in the place of JMLKelinci's `runrac`
    Runrac(runrac::Arguments),
    /// Print a script that completes jmlfuzz's options in a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages to a folder
    Man {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

/// Runs the command that the process's arguments name.
#[must_use]
pub fn main() -> ExitCode {
    dispatch().unwrap_or_else(|error| {
        let _ = writeln!(
            std::io::stderr(),
            "{} {}",
            style("error:").for_stderr().red().bold(),
            describe(&error)
        );
        ExitCode::from(Exit::Setup as u8)
    })
}

fn dispatch() -> anyhow::Result<ExitCode> {
    crate::debug_log::start()?;
    let layers::Layered { words, record } = layers::complete(command_line())?;
    let exit = match Cli::parse_from(words).command {
        Command::Run(arguments) => run::run(&arguments, &record)?,
        Command::List(arguments) => list::run(&arguments)?,
        Command::Replay(arguments) => replay::replay(&arguments)?,
        Command::Reduce(arguments) => replay::reduce(&arguments)?,
        Command::Dismiss(arguments) => dismiss::run(&arguments)?,
        Command::Explain(arguments) => explain::run(&arguments)?,
        Command::Grammar(action) => grammar::run(&action)?,
        Command::Junit(arguments) => junit::run(&arguments)?,
        Command::Report(arguments) => report::run(&arguments)?,
        Command::Status(arguments) => status::run(&arguments)?,
        Command::Merge(arguments) => merge::run(&arguments, &record)?,
        Command::Doctor => doctor::run(),
        Command::Instrument(arguments) => instrument::run(&arguments)?,
        Command::Serve(arguments) => serve::run(&arguments)?,
        Command::Bridge(arguments) => bridge::run(&arguments)?,
        Command::Runrac(arguments) => return runrac::run(&arguments),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { folder } => manual::pages(&folder)?,
    };
    Ok(ExitCode::from(exit as u8))
}

/// The process's arguments, with the ways of calling Kelinci's programs turned into our own.
fn command_line() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let called = words.first().and_then(|program| Path::new(program).file_name());
    if let Some((_, command)) = LINKS.iter().find(|(link, _)| called == Some(link.as_ref())) {
        words.splice(..1, ["jmlfuzz".into(), command.into()]);
    }
    if words.get(1).is_some_and(|command| command == "serve") {
        serve::respell_flags(&mut words[2..]);
    }
    words
}

/// The cause, and the remedy if one is known.
fn describe(error: &anyhow::Error) -> String {
    let cause: Vec<_> = format!("{error:#}").lines().map(printable).collect();
    match error.downcast_ref::<SetupError>() {
        Some(setup) => format!("{}\n  help: {}", cause.join("\n"), printable(&setup.help)),
        None => cause.join("\n"),
    }
}
