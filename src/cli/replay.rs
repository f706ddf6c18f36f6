//! `jmlfuzz replay` and `jmlfuzz reduce`

use super::{Exit, outcome, program};
use crate::campaign::{OpenJmlReferee, Rerunner};
use crate::error::setup_error;
use crate::interrupt;
use crate::project::{Project, Unit};
use crate::report::{Live, print, print_calls, print_notes, print_rerun};
use crate::store::{Saved, Store, all_saved, saved_finding};
use crate::value::{Input, Strings};
use crate::worker::{Referee, Workers};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Replay {
    /// The id of a finding, or a file that holds an input [default: all that is saved]
    #[arg(value_name = "ID|FILE")]
    input: Option<PathBuf>,

    /// Then run it without checks, once a Java debugger has attached to this port of 127.0.0.1
    #[arg(long, value_name = "PORT", requires = "input", require_equals = true)]
    #[arg(num_args = 0..=1, default_missing_value = "5005")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    debug: Option<u16>,

    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub struct Reduce {
    /// A file that holds a failing input, or the id of a finding
    #[arg(value_name = "FILE")]
    input: PathBuf,

    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| {
    let help = "Use these sources, and none of the latest run's options; repeatable";
    paths.long("sources").required(false).num_args(1).help(help)
}))]
struct Common {
    #[command(flatten)]
    outcome: outcome::Arguments,

    #[command(flatten)]
    program: program::Arguments,
}

/// What becomes of an input that fails.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    AsItIs,
    Shrunk,
}

pub fn replay(Replay { input, debug, common }: &Replay) -> Result<Exit> {
    match input {
        Some(name) => common.rerun(Some(name), Treatment::AsItIs, *debug),
        None => common.rerun(None, Treatment::Shrunk, None),
    }
}

pub fn reduce(Reduce { input, common }: &Reduce) -> Result<Exit> {
    common.rerun(Some(input), Treatment::Shrunk, None)
}

impl Common {
    fn rerun(&self, name: Option<&Path>, treatment: Treatment, debug: Option<u16>) -> Result<Exit> {
        interrupt::install()?;
        let output = &self.outcome.output;
        let files = match name {
            Some(name) => vec![named_input(name, output)?],
            None => saved_inputs(output)?,
        };
        let contents: Vec<_> = files.iter().map(|file| file.bytes.clone()).collect();
        let (options, openjml) = (self.program.options(&contents), self.program.openjml()?);
        check_sources(&options.layout.sources, output)?;
        let mut live = Live::new(output);
        live.status("Compiling");
        let project = Project::build(&options)?;
        live.above(|| self.program.sources.enforce_strictness(&project))?;
        let (referee, warnings) =
            self.program.referee(openjml.as_ref(), &project, &options.layout)?;
        let known = [&project.notes[..], &warnings].concat();
        live.above(|| print_notes(known.iter(), true));

        let inputs: Vec<_> = files.iter().filter_map(|file| decode(&project, file)).collect();
        match (name, &inputs[..]) {
            (Some(name), []) => return Err(unfit(name)),
            (Some(_), [(unit, input)]) if treatment == Treatment::AsItIs => {
                live.above(|| print_calls(&unit.menu.to_java(input, Strings::Literals)));
            }
            _ => {}
        }
        let store = (treatment == Treatment::Shrunk).then(|| Store::open(output)).transpose()?;
        let deciding = referee.as_ref().map(|referee| referee as &dyn Referee);
        let rerunner = Rerunner {
            project: &project,
            workers: Workers { image: &project.image, referee: deciding },
            timeout: self.program.timeout,
            store: store.as_ref(),
        };
        live.status("Running");
        let mut rerun = rerunner.rerun(&inputs, &mut live)?;
        drop(live);
        rerun.notes.extend(referee.as_ref().and_then(OpenJmlReferee::closing_note));
        print_rerun(&rerun, files.len() - inputs.len());
        if let (Some(port), Some((unit, input))) = (debug, rerun.valid.first()) {
            print(&format!("Waiting for a debugger at 127.0.0.1:{port}"));
            rerunner.debug(unit, input, port)?;
        }
        let notes = [known, rerun.notes].concat();
        Ok(self.outcome.exit(&rerun.findings, &notes, !rerun.valid.is_empty()))
    }
}

fn named_input(name: &Path, output: &Path) -> Result<Saved> {
    let by_id = || saved_finding(output, name.to_str()?);
    let path = if name.exists() { Some(name.to_owned()) } else { by_id() };
    let path = path.ok_or_else(|| {
        let (name, output) = (name.display(), output.display());
        let cause = format!("{name} is neither a file nor the id of a finding in {output}");
        setup_error(cause, "summary.json lists the ids; -o names another output folder")
    })?;
    let bytes = fs::read(&path).map_err(|error| {
        setup_error(format!("cannot read {}: {error}", path.display()), "name a single file")
    })?;
    Ok(Saved { node: None, bytes })
}

fn saved_inputs(output: &Path) -> Result<Vec<Saved>> {
    let saved = all_saved(output)?;
    if saved.is_empty() {
        let cause = format!("no input is saved in {}", output.display());
        return Err(setup_error(cause, "do a `jmlfuzz run` first, or name its folder with -o"));
    }
    Ok(saved)
}

fn check_sources(sources: &[PathBuf], output: &Path) -> Result<()> {
    let cause = match sources.iter().find(|path| !path.exists()) {
        Some(missing) => format!("the sources {} are not there", missing.display()),
        None if sources.is_empty() => format!("no run in {} names the sources", output.display()),
        None => return Ok(()),
    };
    Err(setup_error(cause, "work in the folder where the run was started, or give --sources"))
}

/// A saved input belongs to the unit whose folder holds it, or else to any that it fits.
fn decode<'p>(project: &'p Project, file: &Saved) -> Option<(&'p Unit, Input)> {
    let units = &project.targets.units;
    let owner = units.iter().filter(|unit| file.node.as_ref() == Some(&unit.folder));
    // Any bytes fit a driver, but those of generated calls lie one folder deeper.
    let depth = |folder: &Path| folder.components().count();
    let others = units
        .iter()
        .filter(|unit| file.node.as_ref().is_none_or(|node| depth(node) == depth(&unit.folder)));
    owner.chain(others).find_map(|unit| {
        let is_whole = !unit.menu.is_raw() || file.bytes.len() <= unit.menu.max_len;
        Some((unit, unit.menu.decode_exactly(&file.bytes).filter(|_| is_whole)?))
    })
}

fn unfit(name: &Path) -> anyhow::Error {
    setup_error(
        format!("{} fits no target of the sources as they are now", name.display()),
        "a method that it calls may have changed; a driver's input needs --driver, and a long one --max-len",
    )
}
