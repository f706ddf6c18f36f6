//! `jmlfuzz grammar`

use crate::cli::Exit;
use crate::cli::args::outcome::DEFAULT_OUTPUT;
use crate::cli::args::patterns;
use crate::error::setup_error;
use crate::grammar::{Grammar, Rejection};
use crate::project::{DRIVER_BYTES, LONGEST_INPUT};
use crate::report::{print, print_bytes, printable};
use crate::store::LARGEST_FILE;
use crate::user_file;
use anyhow::Result;
use clap::value_parser;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Print the grammar of the inputs that satisfy a pattern expression
    #[command(mut_arg("pattern", |pattern| pattern.required(true)))]
    Specialize(Language),
    /// Produce inputs, as `run --command` does
    Generate(Generate),
    /// Tell which files are in a grammar; exit with status 1 if some are not
    Match {
        #[command(flatten)]
        language: Language,
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct Language {
    /// A grammar in JSON
    #[arg(value_name = "GRAMMAR")]
    grammar: PathBuf,

    /// Only the inputs that satisfy this: finding ids and patterns, with and, or and not
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pattern: Option<String>,

    /// The output folder that has the findings which --pattern names
    #[arg(short = 'o', value_name = "DIR", default_value = DEFAULT_OUTPUT)]
    output: PathBuf,
}

#[derive(clap::Args)]
pub struct Generate {
    #[command(flatten)]
    language: Language,

    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,

    /// How many inputs to produce; a line break follows each on the standard output
    #[arg(long, value_name = "N", default_value = "10")]
    count: u64,

    /// Produce only the input with this number, counting from 0, and add no line break
    #[arg(long, value_name = "N", conflicts_with = "count")]
    index: Option<u64>,

    /// The most bytes in an input
    #[arg(long, value_name = "N", default_value_t = DRIVER_BYTES as u32)]
    #[arg(value_parser = value_parser!(u32).range(1..=LONGEST_INPUT as i64))]
    max_len: u32,

    /// Write each input to a file in this folder, named for the seed and its number
    #[arg(long, value_name = "DIR")]
    dest: Option<PathBuf>,
}

pub fn run(action: &Action) -> Result<Exit> {
    match action {
        Action::Specialize(language) => drop(print_bytes(language.read()?.to_json().as_bytes())?),
        Action::Generate(arguments) => generate(arguments)?,
        Action::Match { language, files } => return recognise(&language.read()?, files),
    }
    Ok(Exit::Clean)
}

impl Language {
    fn read(&self) -> Result<Grammar> {
        let grammar = Grammar::read(&self.grammar)?;
        match &self.pattern {
            Some(expression) => patterns::specialize(&grammar, expression, &self.output),
            None => Ok(grammar),
        }
    }
}

fn generate(Generate { language, seed, count, index, max_len, dest }: &Generate) -> Result<()> {
    let (grammar, max_len) = (language.read()?, *max_len as usize);
    grammar.check_length(max_len)?;
    let is_terminal = io::stdout().is_terminal();
    for number in index.iter().copied().chain(0..if index.is_some() { 0 } else { *count }) {
        let mut text = grammar.generate_nth(*seed, number, max_len).text;
        if let Some(folder) = dest {
            write_new(folder, &format!("{seed}-{number:06}"), &text)?;
            continue;
        } else if is_terminal {
            text = printable(&String::from_utf8_lossy(&text)).into_bytes();
        }
        text.extend((index.is_none() || is_terminal).then_some(b'\n'));
        if !print_bytes(&text)? {
            break;
        }
    }
    Ok(())
}

fn write_new(folder: &Path, name: &str, text: &[u8]) -> Result<()> {
    let path = folder.join(name);
    let is_as_long =
        path.metadata().is_ok_and(|old| old.is_file() && old.len() == text.len() as u64);
    if is_as_long && fs::read(&path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    let written =
        fs::create_dir_all(folder).and_then(|()| File::create_new(&path)?.write_all(text));
    written.map_err(|error| {
        let help = "name a new folder with --dest; no file is ever replaced";
        setup_error(format!("cannot write {}: {error}", path.display()), help)
    })
}

fn recognise(grammar: &Grammar, files: &[PathBuf]) -> Result<Exit> {
    let mut exit = Exit::Clean;
    for file in files {
        let name = printable(&file.to_string_lossy());
        let text =
            user_file::read(file, "an input", LARGEST_FILE, "name files, each with one input")?;
        match grammar.parse_file(&text) {
            Ok(_) => print(&format!("{name}: matches")),
            Err(rejection @ Rejection::TooCostly) => {
                return Err(setup_error(format!("{name}: {rejection}"), "try a part of it"));
            }
            Err(rejection) => {
                print(&format!("{name}: does not match: {rejection}"));
                exit = Exit::Findings;
            }
        }
    }
    Ok(exit)
}
