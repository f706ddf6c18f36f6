//! `jmlfuzz replay` and `jmlfuzz reduce`

use super::Exit;
use super::earlier;
use super::program::Ready;
use crate::campaign::Rerunner;
use crate::error::setup_error;
use crate::report::{Live, print, print_calls, print_rerun};
use crate::store::{Saved, Store, default_node};
use crate::value::Strings;
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Replay {
    /// The id of a finding, or a file that holds an input [default: all that is saved]
    #[arg(value_name = "ID|FILE")]
    input: Option<PathBuf>,

    /// Then run it without checks, once a Java debugger has attached to this port of 127.0.0.1
    #[arg(
        long,
        value_name = "PORT",
        requires = "input",
        conflicts_with = "command",
        require_equals = true
    )]
    #[arg(num_args = 0..=1, default_missing_value = "5005")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    debug: Option<u16>,

    #[command(flatten)]
    common: earlier::Arguments,
}

#[derive(clap::Args)]
pub struct Reduce {
    /// A file that holds a failing input, or the id of a finding
    #[arg(value_name = "FILE")]
    input: PathBuf,

    #[command(flatten)]
    common: earlier::Arguments,
}

/// What becomes of an input that fails.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    AsItIs,
    Shrunk,
}

pub fn replay(Replay { input, debug, common }: &Replay) -> Result<Exit> {
    match input {
        Some(name) => rerun(common, Some(name), Treatment::AsItIs, *debug),
        None => rerun(common, None, Treatment::Shrunk, None),
    }
}

pub fn reduce(Reduce { input, common }: &Reduce) -> Result<Exit> {
    rerun(common, Some(input), Treatment::Shrunk, None)
}

fn rerun(
    common: &earlier::Arguments,
    name: Option<&Path>,
    treatment: Treatment,
    debug: Option<u16>,
) -> Result<Exit> {
    let files = common.files(name)?;
    if common.program.command.is_given() {
        return rerun_command(common, &files, treatment);
    }
    common.with_program(&files, |ready, live| {
        let Ready { project, workers, known, .. } = *ready;
        let inputs: Vec<_> =
            files.iter().filter_map(|file| file.decode(&project.targets)).collect();
        match (name, &inputs[..]) {
            (Some(name), []) => return Err(unfit(name)),
            (Some(_), [(unit, input)]) if treatment == Treatment::AsItIs => {
                live.above(|| print_calls(&unit.menu.to_java(input, Strings::Literals)));
            }
            _ => {}
        }
        let open =
            || Store::open(&common.outcome.output, default_node(project.targets.has_driver()));
        let shrinks = treatment == Treatment::Shrunk;
        let store = shrinks.then(open).transpose()?;
        let timeout = common.program.timeout;
        let rerunner = Rerunner { project, workers, timeout, shrinks, store: store.as_ref() };
        live.status("Running");
        let mut rerun = rerunner.rerun(&inputs, live)?;
        live.finish();
        rerun.notes.extend(ready.closing_note());
        if name.is_none() {
            rerun.note_untested(project);
        }
        print_rerun(&rerun, files.len() - inputs.len());
        if let (Some(port), Some((unit, input))) = (debug, rerun.valid.first()) {
            print(&format!("Waiting for a debugger at 127.0.0.1:{port}"));
            rerunner.debug(unit, input, port)?;
        }
        let notes = [known, &rerun.notes].concat();
        Ok(common.outcome.exit(&rerun.findings, &notes, !rerun.valid.is_empty()))
    })
}

fn rerun_command(
    common: &earlier::Arguments,
    files: &[Saved],
    treatment: Treatment,
) -> Result<Exit> {
    let (output, (subject, inputs)) = (&common.outcome.output, common.subject(files)?);
    let store = (treatment == Treatment::Shrunk).then(|| Store::open(output, default_node(true)));
    let rerun = subject.rerun(&inputs, store.transpose()?.as_ref(), &mut Live::new(output))?;
    print_rerun(&rerun, files.len() - inputs.len());
    Ok(common.outcome.exit(&rerun.findings, &rerun.notes, !rerun.valid.is_empty()))
}

fn unfit(name: &Path) -> anyhow::Error {
    setup_error(
        format!("{} fits no target of the sources as they are now", name.display()),
        "a method that it calls may have changed, or a grammar; a driver's input needs --driver, and a long one --max-len",
    )
}
