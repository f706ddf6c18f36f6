//! `jmlfuzz replay` and `jmlfuzz reduce`

use crate::campaign::{Rerun, Rerunner, Shrinking};
use crate::cli::Exit;
use crate::cli::args::program::Ready;
use crate::cli::args::{earlier, outcome};
use crate::error::setup_error;
use crate::input::Strings;
use crate::note::Note;
use crate::progress;
use crate::report::{print, print_calls, print_rerun};
use crate::store::{Identity, OpenFinding, Register, SavedInput, Store, open_findings};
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
        return rerun_command(common, name, &files, treatment);
    }
    let earlier = asked_for(common.open_findings()?, name);
    let register = &Register::read(&common.outcome.output)?;
    common.with_program(&files, |ready, live| {
        let Ready { project, workers, known, .. } = *ready;
        let decoded: Vec<_> = files.iter().map(|file| file.decode_all(&project.targets)).collect();
        let unfitting = decoded.iter().filter(|inputs| inputs.is_empty()).count();
        let mut inputs = decoded.concat();
        for unit in project.targets.units.iter().filter(|_| name.is_none()) {
            inputs.extend(unit.seeds.iter().map(|seed| (unit, seed.clone())));
        }
        match (name, &inputs[..]) {
            (Some(name), []) => return Err(unfit(name)),
            // The values that a provider gives are only known once the input has run.
            (Some(_), [(unit, input)])
                if treatment == Treatment::AsItIs && !unit.table.lacks_consumed_values(input) =>
            {
                print_calls(&unit.table.printer().to_java(input, Strings::Literals));
            }
            _ => {}
        }
        let identity = common.program.identity(None, project.targets.has_driver());
        let open = || Store::beside_runs(&common.outcome.output, &identity);
        let shrinks = treatment == Treatment::Shrunk;
        let store = shrinks
            .then(open)
            .transpose()?
            .inspect(|store| store.records.set_origin(ready.origin()));
        let timeout = common.program.timeout;
        let shrinking = if shrinks { Shrinking::THOROUGH } else { Shrinking::OFF };
        let rerunner =
            Rerunner { project, workers, timeout, shrinking, store: store.as_ref(), register };
        live.verbosity.shows_all |= name.is_some();
        let mut rerun = rerunner.rerun(&inputs, earlier, live)?;
        rerun.notes.extend(ready.closing_note());
        if name.is_none() {
            rerun.note_untested(project);
        }
        print_rerun(&rerun, unfitting, live.verbosity);
        if let (Some(port), Some((unit, input))) = (debug, rerun.valid.first()) {
            print(&format!("Waiting for a debugger at 127.0.0.1:{port}"));
            rerunner.debug(unit, input, port)?;
        }
        Ok(conclude(common, &rerun, known))
    })
}

fn rerun_command(
    common: &earlier::Arguments,
    name: Option<&Path>,
    files: &[SavedInput],
    treatment: Treatment,
) -> Result<Exit> {
    let (output, (target, inputs)) = (&common.outcome.output, common.command_target(files)?);
    let identity = Identity::new(None, true, target.checks());
    let store = (treatment == Treatment::Shrunk).then(|| Store::beside_runs(output, &identity));
    let earlier = asked_for(open_findings(output, &identity.checks)?, name);
    let _step = progress::step("Running the saved inputs");
    let (store, register, mut live) =
        (store.transpose()?, Register::read(output)?, common.outcome.live());
    live.verbosity.shows_all |= name.is_some();
    let rerun = target.rerun(&inputs, earlier, (store.as_ref(), &register), &mut live)?;
    print_rerun(&rerun, files.len() - inputs.len(), live.verbosity);
    Ok(conclude(common, &rerun, &[]))
}

/// The open finding that the user has named by its id, or all of them if no input is named.
fn asked_for(mut open: Vec<OpenFinding>, name: Option<&Path>) -> Vec<OpenFinding> {
    open.retain(|each| name.is_none_or(|id| id == Path::new(&each.record.id)));
    open
}

fn conclude(common: &earlier::Arguments, rerun: &Rerun<'_>, known: &[Note]) -> Exit {
    outcome::print_unsettled(&rerun.unsettled);
    if !rerun.unsettled.is_empty() {
        return Exit::Findings;
    }
    common.outcome.exit(&rerun.findings, &[known, &rerun.notes].concat(), !rerun.valid.is_empty())
}

fn unfit(name: &Path) -> anyhow::Error {
    setup_error(
        format!("{} fits no target of the sources as they are now", name.display()),
        "a method that it calls may have changed, or a grammar; a driver's input needs --driver, and a long one --max-len",
    )
}
