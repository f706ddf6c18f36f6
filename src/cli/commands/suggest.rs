//! `jmlfuzz suggest`

use crate::cli::args::earlier;
use crate::cli::exit::Exit;
use crate::report::{print, print_suggestions, printable, suggestions_json};
use crate::store::write_export;
use crate::suggest::{self, Suggester};
use anyhow::Result;

const FILE: &str = "suggestions.json";

#[derive(clap::Args)]
pub struct Arguments {
    /// Add the clauses to the sources
    #[arg(long)]
    write: bool,
    /// The seed of the searches [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    common: earlier::Arguments,
}

pub fn run(Arguments { write, seed, common }: &Arguments) -> Result<Exit> {
    let files = common.files(None)?;
    let mut options = common.options(&files)?;
    let project = suggest::build(&options)?;
    let mut suggester =
        Suggester::start(&project, &files, seed.unwrap_or_else(|| fastrand::u64(..)))?;
    let suggestions = suggester.suggest(&mut options)?;
    print_suggestions(&suggestions);
    let is_earlier = |start: &str| start.contains("\"suggestions\": [");
    write_export(&common.outcome.output.join(FILE), &suggestions_json(&suggestions), is_earlier)?;
    if *write {
        for path in suggester.write(&options)? {
            print(&format!("Wrote {}", printable(&path.to_string_lossy())));
        }
    } else if suggestions.iter().any(|it| it.requires.is_some()) {
        print("`jmlfuzz suggest --write` adds the clauses to the sources.");
    }
    Ok(Exit::Clean)
}
