//! `jmlfuzz list`

use super::Exit;
use super::sources::Arguments;
use crate::project::Project;
use crate::report::print_listing;
use anyhow::Result;

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let project = Project::build(&arguments.options())?;
    arguments.enforce_strictness(&project)?;
    print_listing(&project);
    Ok(Exit::Clean)
}
