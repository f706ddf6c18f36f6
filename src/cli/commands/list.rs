//! `jmlfuzz list`

use crate::cli::Exit;
use crate::cli::args::sources;
use crate::project::Project;
use crate::report::{print_checkers, print_listing};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    sources: sources::Arguments,

    /// Print the sources with the Java that is generated to check their contracts
    #[arg(long)]
    checkers: bool,
}

pub fn run(Arguments { sources, checkers }: &Arguments) -> Result<Exit> {
    let project = Project::build(&sources.options())?;
    sources.enforce_strictness(&project)?;
    if *checkers {
        print_checkers(&project);
    } else {
        print_listing(&project);
    }
    Ok(Exit::Clean)
}
