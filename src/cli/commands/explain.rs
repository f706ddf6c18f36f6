//! `jmlfuzz explain`

use crate::campaign::{Rerunner, Shrinking};
use crate::cli::Exit;
use crate::cli::args::earlier;
use crate::cli::args::program::Ready;
use crate::error::setup_error;
use crate::explain::Explanation;
use crate::interrupt;
use crate::progress;
use crate::report::{Live, Verbosity, print_explanation};
use crate::store::{Register, SavedInput, write_explanation};
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The id of a finding, or a file that holds a failing input [default: all findings]
    #[arg(value_name = "ID|FILE")]
    input: Option<PathBuf>,

    #[command(flatten)]
    common: earlier::Arguments,
}

pub fn run(Arguments { input, common }: &Arguments) -> Result<Exit> {
    let mut files = common.files(input.as_deref())?;
    files.retain(|file| input.is_some() || file.is_of_finding);
    // A finding's input is shrunk already, and is the one that the report shows.
    let shrinks = input.as_ref().is_some_and(|file| file.exists());
    let id = input.as_ref().and_then(|id| id.to_str()).filter(|_| !shrinks);
    let explanations = if common.program.command.is_given() {
        let (target, inputs) = common.command_target(&files)?;
        let _step = progress::step("Sampling inputs");
        target.explain(&inputs, shrinks, &mut Live::new(&common.outcome.output, Verbosity::ALL))?
    } else {
        explain_calls(common, &files, id, shrinks)?
    };
    ensure!(!interrupt::requested(), "interrupted before the samples were taken");
    if explanations.is_empty() {
        let cause = match input {
            Some(name) => {
                format!("{} does not fail now, so there is nothing to explain", name.display())
            }
            None => "no saved input fails now, so there is nothing to explain".to_owned(),
        };
        return Err(setup_error(cause, "`jmlfuzz replay` shows what becomes of an input"));
    }
    for explanation in &explanations {
        write_explanation(&common.outcome.output, explanation)?;
        print_explanation(explanation);
    }
    Ok(Exit::Clean)
}

fn explain_calls(
    common: &earlier::Arguments,
    files: &[SavedInput],
    id: Option<&str>,
    shrinks: bool,
) -> Result<Vec<Explanation>> {
    common.with_program(files, |ready, live| {
        let Ready { project, workers, .. } = *ready;
        let inputs: Vec<_> =
            files.iter().filter_map(|file| file.decode(&project.targets)).collect();
        let timeout = common.program.timeout;
        let shrinking = if shrinks { Shrinking::THOROUGH } else { Shrinking::OFF };
        let register = &Register::read(&common.outcome.output)?;
        let rerunner = Rerunner { project, workers, timeout, shrinking, store: None, register };
        live.verbosity = Verbosity::ALL;
        let rerun = rerunner.rerun(&inputs, Vec::new(), live)?;
        // After an edit of its line, the same failure has another id.
        let id = id.filter(|id| rerun.witnessed().any(|(finding, _)| finding.id == *id));
        let found = rerun.witnessed();
        let wanted = found.filter(|(finding, _)| id.is_none_or(|id| finding.id == id));
        wanted.map(|(finding, (unit, witness))| rerunner.explain(finding, unit, witness)).collect()
    })
}
