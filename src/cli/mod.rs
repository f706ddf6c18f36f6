//! The command line: arguments in, calls out, and an exit status.
//!
//! This folder holds no logic of fuzzing. It parses and checks what the user has typed, calls the
//! other modules, and maps their results to an [`Exit`].

mod args;
mod commands;
mod exit;

use crate::error::{NothingToFuzz, SetupError};
use crate::report::{Ticker, print_warning, printable};
use args::layers;
use clap::{Parser, Subcommand};
use commands::{
    accept, bridge, diff, dismiss, doctor, explain, grammar, instrument, junit, list, manual,
    merge, mutate, replay, report, run, runrac, serve, status, suggest,
};
use console::style;
use exit::Exit;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Starts the first line of an error on the standard error, where the cause follows.
const ERROR_LABEL: &str = "error:";

/// Called through a link with the name of one of Kelinci's programs, jmlfuzz runs this command.
const LINKS: [(&str, &str); 2] = [("interface", "bridge"), ("runrac", "runrac")];

/// A coverage-guided fuzzer for Java with JML contracts.
#[derive(Parser)]
#[command(version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Fuzz Java sources against their contracts
    #[command(after_help = exit::HELP)]
    Run(Box<run::Arguments>),
    /// Run the same calls on two versions, and report where they differ
    #[command(after_help = exit::HELP)]
    Diff(Box<diff::Arguments>),
    /// Tell whether the contracts would notice a wrong program
    #[command(after_help = exit::HELP)]
    Mutate(Box<mutate::Arguments>),
    /// Propose the missing preconditions for the latest run's exceptions and refusals
    Suggest(Box<suggest::Arguments>),
    /// Show the targets, and which of their clauses will be checked
    List(list::Arguments),
    /// Run saved inputs again, against the sources as they are now
    #[command(after_help = exit::HELP)]
    Replay(Box<replay::Replay>),
    /// Shrink a failing input, and save the result
    #[command(after_help = exit::HELP)]
    Reduce(Box<replay::Reduce>),
    /// Record known findings in jmlfuzz-accepted.txt, so that they fail nothing
    Accept(accept::Arguments),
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
    #[command(after_help = exit::HELP)]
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
    #[command(after_help = exit::BRIDGE_HELP)]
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
    let exit = dispatch().unwrap_or_else(|error| {
        if error.is::<NothingToFuzz>() {
            print_warning(&error.to_string());
            return Exit::NothingTested;
        }
        let _ = writeln!(
            std::io::stderr(),
            "{} {}",
            style(ERROR_LABEL).for_stderr().red().bold(),
            describe(&error)
        );
        Exit::Setup
    });
    exit.into()
}

fn dispatch() -> anyhow::Result<Exit> {
    crate::debug_log::start()?;
    let layers::Layered { words, record } = layers::complete(command_line())?;
    let (command, _ticker) = (Cli::parse_from(words).command, Ticker::start());
    Ok(match command {
        Command::Run(arguments) => run::run(&arguments, &record)?,
        Command::Diff(arguments) => run::run(&arguments.run, &record)?,
        Command::Mutate(arguments) => mutate::run(&arguments, &record)?,
        Command::Suggest(arguments) => suggest::run(&arguments)?,
        Command::List(arguments) => list::run(&arguments)?,
        Command::Replay(arguments) => replay::replay(&arguments)?,
        Command::Reduce(arguments) => replay::reduce(&arguments)?,
        Command::Accept(arguments) => accept::run(&arguments)?,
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
        Command::Runrac(arguments) => runrac::run(&arguments)?,
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { folder } => manual::pages(&folder)?,
    })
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

/// An error's cause, and its remedy if one is known.
fn describe(error: &anyhow::Error) -> String {
    let cause: Vec<_> = format!("{error:#}").lines().map(printable).collect();
    match error.downcast_ref::<SetupError>() {
        Some(setup) => format!("{}\n  help: {}", cause.join("\n"), printable(&setup.help)),
        None => cause.join("\n"),
    }
}
