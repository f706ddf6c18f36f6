//! The seeds and the dictionaries that a run is given.

use crate::error::setup_error;
use crate::note::{Note, NoteKind};
use crate::project::Unit;
use crate::store::{read_inputs, refuse_huge};
use crate::value::parse_tokens;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::{fs, io};

const SEED_HELP: &str = "-i takes a folder of files for a driver, or of inputs that jmlfuzz saved";
const GRAMMAR_HELP: &str =
    "a seed must be within --max-len and the grammar, which `jmlfuzz grammar match` tells";
const TOKEN_HELP: &str =
    r#"write one token on each line, as "text" or name="text", with \\, \" and \xNN as escapes"#;

fn contents(folder: &Path) -> io::Result<Vec<Vec<u8>>> {
    Ok(read_inputs(folder)?.into_iter().map(|(_, content)| content).collect())
}

pub fn read_seeds(folder: &Path) -> Result<Vec<Vec<u8>>> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .try_for_each(|file| refuse_huge(&file.path()))?;
    contents(folder).map_err(|error| {
        setup_error(format!("cannot read {}: {error}", folder.display()), SEED_HELP)
    })
}

/// Gives a note on those that a grammar keeps out.
pub fn check_seeds(
    folder: Option<&Path>,
    seeds: &[Vec<u8>],
    units: &[&Unit],
) -> Result<Option<Note>> {
    let has_grammar = units.iter().any(|unit| unit.menu.has_grammar);
    let fits = |seed: &&Vec<u8>| units.iter().any(|unit| unit.menu.read_seed(seed).is_some());
    let fitting = seeds.iter().filter(fits).take(if has_grammar { usize::MAX } else { 1 }).count();
    if let Some(folder) = folder.filter(|_| fitting == 0 && !seeds.is_empty()) {
        let cause = format!("no file in {} is an input for any target", folder.display());
        return Err(setup_error(cause, if has_grammar { GRAMMAR_HELP } else { SEED_HELP }));
    }
    let (unfit, all) = (seeds.len() - fitting, seeds.len());
    let message = format!("{unfit} of {all} seeds did not fit; {GRAMMAR_HELP}");
    Ok((has_grammar && unfit > 0).then(|| Note::new(NoteKind::Skipped, None, message)))
}

pub fn read_tokens(paths: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    let mut tokens = Vec::new();
    for path in paths {
        let unreadable =
            |error| setup_error(format!("cannot read {}: {error}", path.display()), "correct -x");
        let malformed = |line| {
            setup_error(
                format!("{}:{line}: this is no token of an AFL dictionary", path.display()),
                TOKEN_HELP,
            )
        };
        tokens.extend(if path.is_dir() {
            contents(path).map_err(unreadable)?
        } else {
            parse_tokens(&fs::read(path).map_err(unreadable)?).map_err(malformed)?
        });
    }
    Ok(tokens)
}
