//! `jmlfuzz merge`

use super::run::{Ended, conclude};
use crate::campaign::{self, Settings};
use crate::cli::Exit;
use crate::cli::args::earlier;
use crate::error::setup_error;
use crate::interrupt;
use crate::report::{Circumstances, Details, print, printable};
use crate::store::{
    MERGED_NODE, RecordedOptions, Register, RunningNode, Survey, all_saved, open_findings,
};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(clap::Args)]
pub struct Arguments {
    /// Other output folders, whose nodes join those of -o; they are only read
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,

    #[command(flatten)]
    common: earlier::Arguments,
}

/// The record holds the options that later commands need to build the same program.
pub fn run(Arguments { folders, common }: &Arguments, record: &RecordedOptions) -> Result<Exit> {
    let (output, started) = (&common.outcome.output, SystemTime::now());
    RunningNode::check_claim(output, MERGED_NODE)?;
    let (mut gathered, mut survey) = (all_saved(output)?, Survey::of(output)?);
    let checks = &common.program.checks();
    let mut gathered_findings = open_findings(output, checks)?;
    let mut read = vec![output.canonicalize().ok()];
    for folder in folders {
        if !read.contains(&folder.canonicalize().ok()) {
            read.push(folder.canonicalize().ok());
            let (saved, Survey { nodes, notes }) = (all_saved(folder)?, Survey::of(folder)?);
            if saved.is_empty() && nodes.is_empty() {
                return Err(nothing_in(folder));
            }
            gathered.extend(saved);
            gathered_findings.extend(open_findings(folder, checks)?);
            survey.nodes.extend(nodes);
            survey.notes.extend(notes);
        }
    }
    if gathered.is_empty() && survey.nodes.is_empty() {
        return Err(nothing_in(output));
    }
    let register = Register::of(&survey)?;
    survey.nodes.retain(|node| node.name != MERGED_NODE);

    let files = gathered.len();
    let settings = Settings {
        gathered,
        gathered_findings,
        only_replays: true,
        register,
        ..Settings::new(common.program.timeout)
    };
    let ended = common.with_program(&settings.gathered, |ready, live| {
        let (project, has_driver) = (ready.project, ready.project.targets.has_driver());
        let node =
            RunningNode::claim(output, &common.program.identity(Some(MERGED_NODE), has_driver))?;
        node.write_options(record)?;
        node.store.records.set_origin(ready.origin());
        let mut results = campaign::fuzz_project(project, ready.workers, &settings, &node, live)?;
        ensure!(!interrupt::requested(), "interrupted before every input had run");
        let kept = results.kept_inputs;
        results.notes.extend(ready.late_notes().chain(survey.notes));
        campaign::add_nodes(&mut results, &survey.nodes);
        let queue = output.join(if has_driver { "" } else { "*" }).join(MERGED_NODE).join("queue");
        let (queue, nodes) = (printable(&queue.to_string_lossy()), results.nodes.join(", "));
        print(&format!("Kept {kept} of {files} inputs in {queue}, from {nodes}"));
        let circumstances = Circumstances {
            project: Some(project),
            has_external_checker: ready.workers.external_checker.is_some(),
            started,
            fail_on: &common.outcome.fail_on,
        };
        let details = Details::of(&results, &circumstances);
        Ok(Ended { node, results, details, already_shown: ready.known.to_vec(), error: None })
    })?;
    conclude(ended, &common.outcome)
}

fn nothing_in(folder: &Path) -> anyhow::Error {
    let cause = format!("no input is saved in {}", folder.display());
    setup_error(cause, "do a `jmlfuzz run` first, or name the output folders to merge")
}
