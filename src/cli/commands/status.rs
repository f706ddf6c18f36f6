//! `jmlfuzz status`

use crate::cli::Exit;
use crate::cli::args::outcome::DEFAULT_OUTPUT;
use crate::error::setup_error;
use crate::report::{describe_status, print};
use crate::store::{Life, Register, Survey};
use anyhow::Result;
use console::Term;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

const REFRESH: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Arguments {
    /// The output folder of the campaign
    #[arg(short = 'o', value_name = "DIR", default_value = DEFAULT_OUTPUT)]
    output: PathBuf,

    /// Show it again every two seconds, until no node is running
    #[arg(long)]
    watch: bool,
}

pub fn run(Arguments { output, watch }: &Arguments) -> Result<Exit> {
    let terminal = Term::stdout();
    loop {
        let survey = Survey::of(output)?;
        if survey.nodes.is_empty() {
            let cause = format!("no campaign has started in {}", output.display());
            return Err(setup_error(cause, "do a `jmlfuzz run` first, or name its folder with -o"));
        }
        if *watch && terminal.is_term() {
            terminal.clear_screen()?;
        }
        print(&describe_status(&survey, &Register::of(&survey)?));
        if !*watch || survey.nodes.iter().all(|node| node.life != Life::Running) {
            return Ok(Exit::Clean);
        }
        print("");
        thread::sleep(REFRESH);
    }
}
