//! `jmlfuzz accept`

use crate::cli::Exit;
use crate::cli::args::outcome::DEFAULT_OUTPUT;
use crate::error::setup_error;
use crate::report::{counted, print, printable};
use crate::store::{ACCEPTED_FILE, Acceptance, Register, Survey, not_open};
use anyhow::Result;
use std::path::PathBuf;

/// So many characters of a message are enough to recognise a finding by.
const LONGEST_MESSAGE: usize = 160;

#[derive(clap::Args)]
pub struct Arguments {
    /// The ids of open findings
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<String>,

    /// Accept every open finding
    #[arg(long, conflicts_with = "ids")]
    all: bool,

    /// The reason, which is kept beside each finding and shown in reports
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<String>,

    /// The output folder that has the findings
    #[arg(short = 'o', value_name = "DIR", default_value = DEFAULT_OUTPUT)]
    output: PathBuf,
}

pub fn run(Arguments { ids, all, why, output }: &Arguments) -> Result<Exit> {
    let survey = Survey::of(output)?;
    if survey.nodes.is_empty() {
        let cause = format!("no campaign has started in {}", output.display());
        return Err(setup_error(cause, "do a `jmlfuzz run` first, or name its folder with -o"));
    }
    let (register, mut chosen) = (Register::of(&survey)?, survey.records());
    chosen.retain(|it| {
        it.state.is_open() && (ids.contains(&it.id) || (*all && !register.accepts(it)))
    });
    if let Some(id) = ids.iter().find(|&id| chosen.iter().all(|record| record.id != *id)) {
        return Err(not_open(id, output));
    }
    let (mut accepted, why) = (register.accepted, printable(why.as_deref().unwrap_or_default()));
    for record in &chosen {
        // The arguments of a command may hold a password, and the file is for all to read.
        let target = record.target.split(' ').next().unwrap_or_default();
        let message: String = record.message.chars().take(LONGEST_MESSAGE).collect();
        let about = printable(&format!("{target}: {message}"));
        accepted.add(Acceptance::new(record.lasting_id(), &record.kind, &about, &why));
    }
    if chosen.is_empty() {
        print("No open finding is left to accept");
    } else {
        accepted.write()?;
        print(&format!(
            "Accepted {} in {ACCEPTED_FILE}; commit that file",
            counted(chosen.len(), "finding")
        ));
    }
    Ok(Exit::Clean)
}
