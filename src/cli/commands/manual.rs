//! `jmlfuzz completions` and `jmlfuzz man`

use crate::cli::{Cli, Exit};
use crate::error::setup_error;
use crate::report::print;
use crate::store::{read_start, refuse_unless, visible_entries};
use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use std::fs;
use std::path::Path;

/// The generator starts each page with the same definitions and then the title. So a file with the
/// same first bytes is an earlier version of the page, and may be replaced.
const PREAMBLE_BYTES: usize = 48;

pub fn completions(shell: Shell) -> Exit {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "jmlfuzz", &mut script);
    print(String::from_utf8_lossy(&script).trim_end());
    Exit::Clean
}

pub fn pages(folder: &Path) -> Result<Exit> {
    let unwritable = |error| {
        let cause = format!("cannot write to {}: {error}", folder.display());
        setup_error(cause, "name a folder of your own, such as ~/.local/share/man/man1")
    };
    // The generator replaces whatever is there, so it gets a folder of its own.
    let staged = fs::create_dir_all(folder).and_then(|()| tempfile::tempdir_in(folder));
    let staged = staged.map_err(unwritable)?;
    clap_mangen::generate_to(Cli::command(), &staged).map_err(unwritable)?;
    let pages = visible_entries(staged.path())?;
    let dest = |page: &Path| folder.join(page.file_name().unwrap_or_default());
    for page in &pages {
        let (old, new) = (dest(page), fs::read(page)?);
        let is_own =
            || read_start(&old, PREAMBLE_BYTES).is_ok_and(|start| start == new[..PREAMBLE_BYTES]);
        refuse_unless(&old, is_own)?;
    }
    pages.iter().try_for_each(|page| fs::rename(page, dest(page))).map_err(unwritable)?;
    Ok(Exit::Clean)
}
