//! The arguments of the commands that go on from an earlier run, and the inputs that it saved.

use super::program::Ready;
use super::{outcome, program};
use crate::campaign::{CommandTarget, not_replayable};
use crate::cli::exit::handle_signals;
use crate::error::setup_error;
use crate::input::Input;
use crate::note::Note;
use crate::project::{Options, Project};
use crate::report::{Live, print, printable};
use crate::store::{
    LARGEST_FILE, OpenFinding, SavedInput, all_saved, open_findings, saved_finding, unit_of,
};
use crate::user_file;
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| {
    let help = "Use these sources, and none of the latest run's options; repeatable";
    paths.long("sources").required(false).num_args(1).help(help)
}))]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    pub outcome: outcome::Arguments,

    #[command(flatten)]
    pub program: program::Arguments,
}

impl Arguments {
    /// The input that a file name or a finding's id stands for. Without a name, all that are saved.
    pub fn files(&self, name: Option<&Path>) -> Result<Vec<SavedInput>> {
        let output = &self.outcome.output;
        name.map_or_else(|| saved_inputs(output), |name| Ok(vec![named_input(name, output)?]))
    }

    /// The findings of all nodes that are still open.
    pub fn open_findings(&self) -> Result<Vec<OpenFinding>> {
        open_findings(&self.outcome.output, &self.program.checks())
    }

    /// A note on each open finding whose input cannot be run on a project.
    pub fn notes_on_open_findings(&self, project: &Project) -> Result<Vec<Note>> {
        Ok(not_replayable(project, &self.open_findings()?))
    }

    /// Builds the program that the files are for, and keeps it ready while `work` runs.
    pub fn with_program<T>(
        &self,
        files: &[SavedInput],
        work: impl FnOnce(&Ready<'_>, &mut Live<'_>) -> Result<T>,
    ) -> Result<T> {
        self.program.with_program(&self.options(files)?, &mut self.outcome.live(), work)
    }

    /// How to build the program that the files are for.
    pub fn options(&self, files: &[SavedInput]) -> Result<Options> {
        if self.program.command.is_given() {
            let help = "replay, reduce, explain, status and report work for a command";
            return Err(setup_error(
                "this needs Java sources, and the run is of a --command",
                help,
            ));
        }
        handle_signals()?;
        let (output, mut options) = (&self.outcome.output, self.program.options()?);
        self.program.make_room(&mut options, &contents(files));
        check_sources(&options.layout.sources, output)?;
        if !options.targets.is_empty() {
            let targets = printable(&options.targets.join(", "));
            print(&format!("Keeping to {targets}; --target '*' takes all targets"));
        }
        Ok(options)
    }

    /// The command that the files are for, and those of the files that are in its grammar.
    pub fn command_target(&self, files: &[SavedInput]) -> Result<(CommandTarget, Vec<Input>)> {
        handle_signals()?;
        let max_len = self.program.max_bytes(&contents(files));
        let target = self.program.command_target(&self.program.grammars()?, max_len)?;
        let inputs =
            files.iter().filter_map(|file| target.unit.table.codec().read_seed(&file.bytes));
        let inputs: Vec<_> = inputs.collect();
        if inputs.is_empty() && !files.is_empty() {
            let help = "`jmlfuzz grammar match` tells where a file leaves it";
            return Err(setup_error("no input at hand is in the command's grammar", help));
        }
        Ok((target, inputs))
    }
}

fn contents(files: &[SavedInput]) -> Vec<Vec<u8>> {
    files.iter().map(|file| file.bytes.clone()).collect()
}

fn named_input(name: &Path, output: &Path) -> Result<SavedInput> {
    let by_id = || saved_finding(output, name.to_str()?);
    let path = if name.exists() { Some(name.to_owned()) } else { by_id() };
    let path = path.ok_or_else(|| {
        let (name, output) = (name.display(), output.display());
        let cause = format!("{name} is neither a file nor the id of a finding in {output}");
        setup_error(cause, "summary.json lists the ids; -o names another output folder")
    })?;
    let bytes = user_file::read(&path, "an input", LARGEST_FILE, "name a single file")?;
    Ok(SavedInput { unit: unit_of(output, &path), bytes, is_of_finding: false })
}

fn saved_inputs(output: &Path) -> Result<Vec<SavedInput>> {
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
