//! `jmlfuzz dismiss`

use crate::cli::Exit;
use crate::cli::args::outcome::DEFAULT_OUTPUT;
use crate::report::{print, printable};
use crate::store::dismiss;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The ids of open findings. One that fails again is opened again
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,

    /// The output folder that has the findings
    #[arg(short = 'o', value_name = "DIR", default_value = DEFAULT_OUTPUT)]
    output: PathBuf,
}

pub fn run(Arguments { ids, output }: &Arguments) -> Result<Exit> {
    for record in dismiss(output, ids)? {
        print(&printable(&format!(
            "Dismissed {} of {}: {}",
            record.id, record.target, record.message
        )));
    }
    Ok(Exit::Clean)
}
