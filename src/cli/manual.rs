//! `jmlfuzz completions` and `jmlfuzz man`

use super::{Cli, Exit};
use crate::error::setup_error;
use crate::report::print;
use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use std::fs;
use std::path::Path;

pub fn completions(shell: Shell) -> Exit {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "jmlfuzz", &mut script);
    print(String::from_utf8_lossy(&script).trim_end());
    Exit::Clean
}

pub fn pages(folder: &Path) -> Result<Exit> {
    let write = |()| clap_mangen::generate_to(Cli::command(), folder);
    fs::create_dir_all(folder).and_then(write).map_err(|error| {
        let cause = format!("cannot write to {}: {error}", folder.display());
        setup_error(cause, "name a folder of your own, such as ~/.local/share/man/man1")
    })?;
    Ok(Exit::Clean)
}
