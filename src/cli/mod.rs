//! The command line: arguments in, calls out, and an exit status.

mod doctor;
mod list;
mod run;
mod sources;

use crate::error::SetupError;
use crate::report::printable;
use clap::{Parser, Subcommand};
use console::style;
use std::io::Write;
use std::process::ExitCode;

const EXIT_STATUSES: &str = "Exit status:
  0  nothing was found
  1  there are findings
  2  the command or the set-up is wrong
  3  nothing was tested, because no target got a valid input";

#[derive(Clone, Copy)]
enum Exit {
    Clean = 0,
    Findings = 1,
    Setup = 2,
    NothingTested = 3,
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
    Run(run::Arguments),
    /// Show the targets, and which of their clauses will be checked
    List(sources::Arguments),
    /// Check the JDK, and look for optional programs
    Doctor,
}

/// Runs the command that the process's arguments name.
#[must_use]
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(arguments) => run::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Doctor => Ok(doctor::run()),
    };
    let exit = result.unwrap_or_else(|error| {
        let _ = writeln!(
            std::io::stderr(),
            "{} {}",
            style("error:").for_stderr().red().bold(),
            describe(&error)
        );
        Exit::Setup
    });
    ExitCode::from(exit as u8)
}

/// The cause, and the remedy if one is known.
fn describe(error: &anyhow::Error) -> String {
    let cause: Vec<_> = format!("{error:#}").lines().map(printable).collect();
    match error.downcast_ref::<SetupError>() {
        Some(setup) => format!("{}\n  help: {}", cause.join("\n"), printable(&setup.help)),
        None => cause.join("\n"),
    }
}
